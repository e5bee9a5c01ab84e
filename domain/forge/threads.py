"""Match comment threads to findings, and tell what became of the findings that are no longer reported."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from lensgate.domain.decision_rules import claim_of
from lensgate.domain.forge.markers import FindingMarker, State, marker_of
from lensgate.domain.forge.record import finding_in
from lensgate.domain.forge.request import Account, Anchor, Comment
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.carrying import told_apart
from lensgate.domain.voting.findings import Finding

_BETWEEN_PARTS = re.compile(r"(?:\r?\n){2}---(?:\r?\n){2}(?=<!-- lensgate:finding )")


@dataclass(frozen=True)
class Thread:
    """One finding's part of a comment. Findings on one line share a comment, and each part has its own marker."""

    comment: Comment
    marker: FindingMarker
    part: str

    @cached_property
    def finding(self) -> Finding:
        return finding_in(self.marker, self.part)

    def is_about(self, other: Finding) -> bool:
        """Whether it holds this very finding. Two reviews at once can post different claims under one id."""
        return other.id in self._ids and (not self.marker.record or claim_of(self.finding) == claim_of(other))

    @cached_property
    def _ids(self) -> tuple[str, str]:
        return self.finding.id, told_apart(self.finding).id


def own_threads(comments: Iterable[Comment], me: Account) -> list[Thread]:
    ours = (each for each in comments if each.on_line and each.author.id == me.id)
    parts = ((each, part) for each in ours for part in _BETWEEN_PARTS.split(each.body))
    return [Thread(each, marker, part) for each, part in parts if (marker := marker_of(part, FindingMarker))]


def join_parts(parts: Iterable[str]) -> str:
    return "\n\n---\n\n".join(part.strip() for part in parts)


def marker_for(finding: Finding) -> FindingMarker:
    return FindingMarker(
        **{name: getattr(finding, name) for name in FindingMarker.model_fields.keys() - {"state", "record"}}
    )


def anchor_of(finding: Finding) -> Anchor | None:
    if finding.side == "file":
        return None
    line = None if finding.side == "removed" else finding.line
    return Anchor(path=finding.file, old_path=finding.old_file or finding.file, line=line, old_line=finding.old_line)


_MATCH_KEYS: tuple[Callable[[FindingMarker], object], ...] = (
    lambda each: (each.id, each.state),
    lambda each: (each.code_digest, each.line),
    lambda each: each.code_digest,
    lambda each: each.line,
    lambda _: None,
)


def match_threads(findings: Sequence[Finding], threads: Sequence[Thread]) -> tuple[dict[str, Thread], list[Thread]]:
    """Return each finding's thread, by the finding's id, and the threads left over.

    Identical lines share a fingerprint and have a thread each, so the closest pairs are made first.
    """
    paired: dict[str, Thread] = {}
    left = sorted(threads, key=lambda thread: (thread.marker.state != "open", thread.marker.line))
    for finding in findings:
        if thread := next((each for each in left if each.marker.record and each.is_about(finding)), None):
            paired[finding.id] = thread
            left.remove(thread)
    for likeness in _MATCH_KEYS:
        alike = defaultdict(list)
        for thread in reversed(left):
            alike[thread.marker.fingerprint, likeness(thread.marker)].append(thread)
        for finding in sorted(findings, key=lambda each: each.line):
            if finding.id not in paired and (found := alike[finding.fingerprint, likeness(marker_for(finding))]):
                paired[finding.id] = found.pop()
        left = [thread for group in alike.values() for thread in reversed(group)]
    return paired, left


def closed_states(result: ReviewResult) -> dict[str, State]:
    """Return, by id, the state of each earlier finding that this review retired. Not finding one again retires none."""
    return {each.id: "fixed" if each.history == "fixed" else "gone" for each in (*result.fixed, *result.outdated)}
