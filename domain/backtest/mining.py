"""Find in commit messages which commits were later named as the cause of a bug, and which never were."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from pathlib import PurePosixPath
from typing import NamedTuple

from lensgate.domain.backtest.case import Commit, Evidence
from lensgate.domain.binary import has_source_name
from lensgate.domain.surrounding_code import is_test

_ABBREVIATED = 7
_REFERENCE = (
    r"(?:(?:https?://\S{1,200}?/commits?/|(?<![\w/@]))(?P<sha>[0-9a-f]{7,64})"
    r"|(?:https?://\S{1,200}?/(?:pull|merge_requests)/|(?<![\w/])[#!])(?P<number>\d{1,9}))\b"
)
_NOUNS = r"[\s:(\[`]*(?:(?:the|a|changes?|commit|pr|pull request|merge request|in|from|of)[\s:(\[`]+){0,4}"
_CAUSES = (
    r"regress(?:ion|ed)\s+(?:from|in|since|by|with|after|of)|brok(?:e|en)\s+(?:in|by|since|with)"
    r"|(?:introduced|caused)\s+(?:in|by|with)|(?:bug|fallout)\s+from"
)
_CLAIMS: tuple[tuple[Evidence, re.Pattern[str]], ...] = (
    ("revert", re.compile(rf"\breverts?\b{_NOUNS}{_REFERENCE}")),
    ("named", re.compile(rf"\b(?:{_CAUSES})\b{_NOUNS}{_REFERENCE}")),
    (
        "named",
        re.compile(rf"{_REFERENCE}[)\]`]?\s+(?:broke|(?:introduced|caused)\s+an?\s+(?:\w+\s+)?(?:bug|regression))"),
    ),
    # A number after `Fixes` is a ticket that the commit closes, so only a commit's id counts there.
    ("named", re.compile(r"\bfixes:?\s+(?:commit\s+)?(?P<sha>[0-9a-f]{7,64})\b")),
)
_ANY_REFERENCE = re.compile(_REFERENCE)
_OWN_NUMBER = re.compile(r"\AMerge pull request #(\d+)|\A.*\(#(\d+)\)$|^See merge request \S*!(\d+)$", re.MULTILINE)
_CLOSED_NUMBER = re.compile(r"^(?:closes|fixes|resolves):? #(\d+)", re.MULTILINE | re.IGNORECASE)
_FIX = re.compile(r"\b(?:fix(?:e[sd])?|bug(?:fix)?|regress(?:ion|ed)|crash(?:es)?|broke|broken)\b", re.IGNORECASE)
_CHORE = re.compile(
    r"\b(?:typos?|spelling|docs?|documentation|comments?|lint\w*|style|format(?:ting)?|warnings?|tests?|testing|ci"
    r"|unused|deprecat\w+|temporar\w+)\b",
    re.IGNORECASE,
)
# Features are "introduced in" a commit too, so a message must also say that something was wrong.
_FAULT = re.compile(r"\b(?:fix|bug|regress|revert|crash|broke|fail|fallout|error|incorrect|wrong|leak|race)")
_NOT_CODE = (".md", ".rst", ".txt", ".yml", ".yaml", ".json", ".toml", ".xml", ".lock")


class Link(NamedTuple):
    """A fix, and the earlier commit that it holds responsible."""

    culprit: Commit
    fix: Commit
    evidence: Evidence


def is_product_code(path: str) -> bool:
    """Whether a path holds code that ships, as opposed to tests, documents and settings."""
    return has_source_name(path) and not is_test(path) and PurePosixPath(path).suffix.lower() not in _NOT_CODE


def looks_like_fix(commit: Commit) -> bool:
    return len(commit.parents) == 1 and bool(_FIX.search(commit.subject)) and not _CHORE.search(commit.subject)


class History:
    """A branch's commits, each before its parents, indexed by the ways in which messages refer to them."""

    def __init__(self, commits: Sequence[Commit]) -> None:
        self.commits = commits
        self.by_id = {commit.id: commit for commit in commits}
        self._position = {commit.id: position for position, commit in enumerate(commits)}
        self._by_prefix: defaultdict[str, list[Commit]] = defaultdict(list)
        self._by_request: defaultdict[str, list[Commit]] = defaultdict(list)
        self._by_ticket: defaultdict[str, list[Commit]] = defaultdict(list)
        self._numbered: set[str] = set()
        for commit in commits:
            self._by_prefix[commit.id[:_ABBREVIATED]].append(commit)
            if own := _OWN_NUMBER.search(commit.message):
                self._by_request[own[1] or own[2] or own[3]].append(commit)
                self._numbered.add(commit.id)
            for number in set(_CLOSED_NUMBER.findall(commit.message)):
                self._by_ticket[number].append(commit)
        self._merged_by = self._find_merges()

    def named_links(self) -> Iterator[Link]:
        """Yield each claim that a commit brought in a bug, the newest first."""
        for fix in self.commits:
            text = fix.message.lower()
            if not (_FAULT.search(text) and _ANY_REFERENCE.search(text)) or _CHORE.search(fix.subject):
                continue
            for evidence, pattern in _CLAIMS:
                for match in pattern.finditer(text):
                    if (culprit := self._referent(match, fix)) and self.escaped(culprit, fix):
                        yield Link(culprit, fix, evidence)

    def escaped(self, culprit: Commit, fix: Commit) -> bool:
        """Whether a commit was merged before its fix. Root commits have no diff, and undoing a revert mends nothing."""
        merged_apart = culprit.id in self._numbered or self._merged_by[culprit.id] != self._merged_by[fix.id]
        return merged_apart and bool(culprit.parents) and not _is_revert(culprit)

    def ordinary(self, blamed: Set[str]) -> list[Commit]:
        """Return the merged changes that are no revert, are not in `blamed`, and that no later message mentions."""
        suspects = set(blamed)
        for commit in self.commits:
            mentioned = (self._referent(match, commit) for match in _ANY_REFERENCE.finditer(commit.message.lower()))
            suspects.update(each.id for each in mentioned if each and self.escaped(each, commit))
        suspects |= {self._merged_by[each] for each in suspects}
        return [each for each in self.commits if self._is_change(each) and each.id not in suspects]

    def _is_change(self, commit: Commit) -> bool:
        """Whether a commit is a whole pull request, or was made on the branch itself."""
        direct = len(commit.parents) == 1 and self._merged_by[commit.id] == commit.id
        return (direct or commit.id in self._numbered) and bool(commit.parents) and not _is_revert(commit)

    def _referent(self, match: re.Match[str], source: Commit) -> Commit | None:
        """Return the one earlier commit that a reference means, or None if there is none or it is ambiguous."""
        if sha := match["sha"]:
            found = [each for each in self._by_prefix.get(sha[:_ABBREVIATED], ()) if each.id.startswith(sha)]
        else:
            found = self._by_request.get(match["number"]) or self._by_ticket.get(match["number"], [])
        earlier = [each for each in found if self._position[each.id] > self._position[source.id]]
        return earlier[0] if len(earlier) == 1 else None

    def _find_merges(self) -> dict[str, str]:
        """Map each commit to the one on the first-parent line that brought it in, which may be itself."""
        mainline = list(self.commits[:1])
        while mainline and mainline[-1].parents:
            mainline.append(self.by_id[mainline[-1].parents[0]])
        merged_by: dict[str, str] = {}
        for merge in reversed(mainline):
            pending = [merge.id]
            while pending:
                if (commit := pending.pop()) not in merged_by:
                    merged_by[commit] = merge.id
                    pending += self.by_id[commit].parents
        return merged_by


def evenly_spaced(commits: Sequence[Commit], count: int) -> list[Commit]:
    """Return up to `count` commits from the middles of equal stretches, so that nobody chooses the controls."""
    count = min(count, len(commits))
    return [commits[(2 * index + 1) * len(commits) // (2 * count)] for index in range(count)]


def _is_revert(commit: Commit) -> bool:
    return 'Revert "' in commit.message or "This reverts commit" in commit.message
