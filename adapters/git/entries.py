"""List changed files with git's plumbing, which ignores diff settings and attributes."""

from typing import NamedTuple

from lensgate.adapters.git.objects import list_tree
from lensgate.adapters.git.process import GitRunner
from lensgate.domain.errors import UsageError
from lensgate.domain.text import decode_path

RAW = ("--raw", "-z", "--no-abbrev", "--find-renames", "-l2000", "--no-ext-diff", "--no-textconv")


class Side(NamedTuple):
    """A file before or after the change."""

    path: str
    mode: str
    oid: str | None
    """None for content that is only on disk."""
    to_lf: bool = False
    """Whether git would turn the CRLF on disk into LF when committing."""

    @property
    def executable(self) -> bool:
        return self.mode == "100755"


class DiffEntry(NamedTuple):
    old: Side | None
    new: Side | None

    @property
    def sides(self) -> list[Side]:
        return [side for side in (self.old, self.new) if side]

    @property
    def path(self) -> str:
        return self.sides[-1].path


def tree_sides(repo: GitRunner, commit: str | None) -> dict[str, Side]:
    return {path: Side(path, *entry) for path, entry in list_tree(repo, commit).items()} if commit else {}


def commit_entries(repo: GitRunner, base: str, head: str) -> list[DiffEntry]:
    return parse_raw(repo.run("diff-tree", "-r", *RAW, "--ignore-submodules=none", base, head, "--"))


def staged_entries(repo: GitRunner, base: str | None) -> list[DiffEntry]:
    options = ("--cached", "--ita-invisible-in-index", "--ignore-submodules=none")
    return parse_raw(repo.run("diff-index", *RAW, *options, base or repo.empty_tree(), "--"))


def merged_paths(repo: GitRunner, head: str, other: str) -> set[str]:
    """Return the paths that a staged merge of `other` concerns: those that it changed, and those that are staged."""
    fork = repo.run("merge-base", head, other, ok=(0, 1)).decode().strip() or repo.empty_tree()
    entries = [*commit_entries(repo, fork, other), *staged_entries(repo, head)]
    return {side.path for entry in entries for side in entry.sides}


def parse_raw(output: bytes) -> list[DiffEntry]:
    entries = []
    fields = iter(output.split(b"\0")[:-1])
    for record in fields:
        old_mode, new_mode, old_oid, new_oid, status = record[1:].decode().split()
        old_path = decode_path(next(fields))
        new_path = decode_path(next(fields)) if status.startswith("R") else old_path
        if status == "U":
            raise UsageError(f"{old_path} has an unresolved merge conflict.", "Resolve it and `git add` it first.")
        entries.append(DiffEntry(_side(old_path, old_mode, old_oid), _side(new_path, new_mode, new_oid)))
    return entries


def _side(path: str, mode: str, oid: str) -> Side | None:
    return Side(path, mode, oid if oid.strip("0") else None) if mode != "000000" else None
