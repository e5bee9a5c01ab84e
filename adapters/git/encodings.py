"""The `working-tree-encoding` of files before and after a change.

git reads attributes only from a working tree or an index, so the attribute files are laid out in a private repository.
"""

import os
import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.git.entries import DiffEntry, Side
from lensgate.adapters.git.objects import REGULAR, SUBMODULE, TreeEntry, blobs, list_tree
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.worktree import disk_path, open_on_disk
from lensgate.domain.diff.unreviewed import is_attributes
from lensgate.domain.errors import GitError
from lensgate.domain.text import decode_path, encode_path

_ATTRIBUTE = "working-tree-encoding"
_NONE = (b"unspecified", b"unset", b"set", b"", b"utf-8", b"utf8")


class Encodings(NamedTuple):
    """The old and new encodings by path, for the files that have one."""

    old: Mapping[str, str] = {}
    new: Mapping[str, str] = {}


def read_encodings(
    repo: Repository, base: str | None, entries: Sequence[DiffEntry]
) -> tuple[Encodings, list[DiffEntry]]:
    """Return the encodings, and an entry for each file whose only change is its encoding."""
    tree = list_tree(repo, base) if base else {}
    touched = {side.path for entry in entries for side in entry.sides}
    old = attribute_files(repo, tree)
    changed = [new for _, new in entries if new and is_attributes(new.path) and new.mode != SUBMODULE]
    new = {path: data for path, data in old.items() if path not in touched} | read_sides(repo, changed)
    untouched = (path for path, entry in tree.items() if entry.mode in REGULAR and path not in touched)
    others = list(untouched) if old != new else []
    paths = [*touched, *others]
    before = encodings_of(paths, old)
    after = before if old == new else encodings_of(paths, new)
    sides = (Side(path, *tree[path]) for path in others if before.get(path) != after.get(path))
    return Encodings(before, after), [DiffEntry(side, side) for side in sides]


def attribute_files(repo: Repository, tree: Mapping[str, TreeEntry]) -> dict[str, bytes]:
    sides = [Side(path, *entry) for path, entry in tree.items() if is_attributes(path) and entry.mode != SUBMODULE]
    return read_sides(repo, sides)


def read_sides(repo: Repository, sides: Sequence[Side], most: int = -1) -> dict[str, bytes]:
    stored = {side.path: side.oid for side in sides if side.oid}
    found = {path: blob.read(most) for path, blob in zip(stored, blobs(repo, list(stored.values())), strict=True)}
    for side in sides:
        if not side.oid:
            with open_on_disk(repo.root, side.path) as source:
                found[side.path] = source.read(most)
    return found


def encodings_of(paths: Collection[str], attributes: Mapping[str, bytes]) -> dict[str, str]:
    if not any(_ATTRIBUTE.encode() in data for data in attributes.values()):
        return {}
    names = b"".join(encode_path(path) + b"\0" for path in paths if _is_safe_path(path))
    try:
        with tempfile.TemporaryDirectory(prefix="lensgate-") as folder:
            scratch = Repository(Path(folder), env={"GIT_ATTR_NOSYSTEM": "1"})
            scratch.run("init", "--quiet", "--template=")
            for path in filter(_is_safe_path, attributes):
                place = disk_path(scratch.root, path)
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(attributes[path])
            settings = ("-c", f"core.attributesFile={os.devnull}")
            fields = scratch.run(*settings, "check-attr", "-z", "--stdin", _ATTRIBUTE, stdin=names).split(b"\0")
    except OSError as error:
        raise GitError(f"Cannot copy .gitattributes: {error.strerror}.", "Free some space, or set TMPDIR.") from None
    found = zip(fields[:-1:3], fields[2::3], strict=True)
    return {decode_path(name): decode_path(value) for name, value in found if value.lower() not in _NONE}


def _is_safe_path(path: str) -> bool:
    """Return whether git would check the path out. Any other could lead out of the private folder."""
    name = encode_path(path)
    return b"\0" not in name and not {b"", b".", b"..", b".git"} & set(name.lower().split(b"/"))
