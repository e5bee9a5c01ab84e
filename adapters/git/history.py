"""Read a repository's history: commits with their messages, and which commit last wrote a line."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from lensgate.adapters.git.entries import commit_entries
from lensgate.adapters.git.repository import Repository
from lensgate.domain.backtest.case import Commit
from lensgate.domain.change import CommitMessage
from lensgate.domain.masking import mask
from lensgate.domain.text import encode_path

_MOST_MESSAGES = 20
_BLAMED = re.compile(rb"^([0-9a-f]{40,64}) (\d+) \d+", re.MULTILINE)


class BlamedLine(NamedTuple):
    commit: str
    line: int
    """Its number in that commit."""


def read_commits(repo: Repository, *revisions: str) -> list[Commit]:
    """Return the commits that `git rev-list` selects, each before its parents. Their messages are not masked."""
    listing = repo.run("rev-list", "--date-order", "--encoding=UTF-8", "--format=%ct %P%n%B%x00", *revisions, "--")
    commits = []
    for record in listing.decode(errors="replace").split("\0\n")[:-1]:
        header, facts, message = record.split("\n", 2)
        time, *parents = facts.split()
        text = message.replace("\r\n", "\n").strip()
        commits.append(Commit(header.removeprefix("commit "), tuple(parents), int(time), text))
    return commits


def read_commit(repo: Repository, ref: str) -> Commit:
    return read_commits(repo, "--no-walk", repo.resolve(ref))[0]


def commit_messages(repo: Repository, base: str, head: str) -> tuple[CommitMessage, ...]:
    """Return the masked messages of the latest commits after `base`, oldest first, each with the paths it changes."""
    commits = read_commits(
        repo, "--min-parents=1", "--max-parents=1", f"--max-count={_MOST_MESSAGES}", f"{base}..{head}"
    )
    return tuple(
        CommitMessage(text=mask(commit.message), paths=tuple(sorted(changed_paths(repo, commit))))
        for commit in reversed(commits)
    )


def is_shallow(repo: Repository) -> bool:
    return repo.run("rev-parse", "--is-shallow-repository").strip() == b"true"


def is_ancestor(repo: Repository, earlier: Commit, later: Commit) -> bool:
    """Whether `later` is `earlier`, or descends from it."""
    return repo.attempt("merge-base", "--is-ancestor", earlier.id, later.id).returncode == 0


def changed_paths(repo: Repository, commit: Commit) -> set[str]:
    """Return the paths that differ from the first parent."""
    return {side.path for entry in commit_entries(repo, commit.parents[0], commit.id) for side in entry.sides}


def blame(repo: Repository, revisions: str, path: str, lines: Iterable[int]) -> list[BlamedLine]:
    """Return where each line last changed, whitespace aside. In a range, older lines fall to the range's start."""
    if not (ranges := [f"-L{line},{line}" for line in lines]):
        return []
    output = repo.run("blame", "--porcelain", "-w", *ranges, revisions, "--", os.fsdecode(encode_path(path)))
    return [BlamedLine(commit.decode(), int(line)) for commit, line in _BLAMED.findall(output)]
