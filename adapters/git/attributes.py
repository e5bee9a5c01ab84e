"""The git attributes that bear on a review, as each revision's own `.gitattributes` files set them.

git reads attributes only from a working tree or an index, so the attribute files are laid out in a private repository.
"""

import os
import re
import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from lensgate.adapters.git.entries import Side
from lensgate.adapters.git.objects import SUBMODULE, blobs
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.worktree import disk_path, open_on_disk
from lensgate.domain.diff.unreviewed import is_attributes
from lensgate.domain.errors import GitError
from lensgate.domain.text import decode_path, encode_path

_ENCRYPTING_FILTER = re.compile(r"crypt|secret|sops|vault|gpg|openssl|strongbox|(?<![a-z])age", re.IGNORECASE)
_PLAIN_FILTERS = ("lfs", "nbstripout")

AttributeFiles = Mapping[str, bytes]


def encodings_of(paths: Collection[str], files: AttributeFiles) -> dict[str, str]:
    """Return the `working-tree-encoding` of the paths that have one."""
    values = _values("working-tree-encoding", paths, files)
    return {path: value for path, value in values.items() if value.lower() not in ("set", "utf-8", "utf8")}


def generated_paths(paths: Collection[str], files: AttributeFiles) -> list[str]:
    return [path for path, value in _values("linguist-generated", paths, files).items() if value in ("set", "true")]


def encrypted_paths(paths: Collection[str], files: AttributeFiles, on_disk: Collection[str] = ()) -> set[str]:
    """Return the paths whose filter is named for encryption, and those `on_disk` whose filter is unknown.

    A file on disk has not been through its filter, so it may be the plain text of what git stores encrypted.
    """
    filters = _values("filter", paths, files).items()
    return {
        path
        for path, name in filters
        if _ENCRYPTING_FILTER.search(name) or (path in on_disk and name not in _PLAIN_FILTERS)
    }


def attribute_files(repo: Repository, tree: Mapping[str, Side]) -> dict[str, bytes]:
    sides = [side for path, side in tree.items() if is_attributes(path) and side.mode != SUBMODULE]
    return read_sides(repo, sides)


def read_sides(repo: Repository, sides: Sequence[Side], most: int = -1) -> dict[str, bytes]:
    stored = {side.path: side.oid for side in sides if side.oid}
    found = {path: blob.read(most) for path, blob in zip(stored, blobs(repo, list(stored.values())), strict=True)}
    for side in sides:
        if not side.oid:
            with open_on_disk(repo.root, side.path) as source:
                found[side.path] = source.read(most)
    return found


def _values(attribute: str, paths: Collection[str], attributes: AttributeFiles) -> dict[str, str]:
    if not any(attribute.encode() in data for data in attributes.values()):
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
            fields = scratch.run(*settings, "check-attr", "-z", "--stdin", attribute, stdin=names).split(b"\0")
    except OSError as error:
        raise GitError(f"Cannot copy .gitattributes: {error.strerror}.", "Free some space, or set TMPDIR.") from None
    found = zip(fields[:-1:3], fields[2::3], strict=True)
    return {
        decode_path(name): decode_path(value) for name, value in found if value not in (b"unspecified", b"unset", b"")
    }


def _is_safe_path(path: str) -> bool:
    """Return whether git would check the path out. Any other could lead out of the private folder."""
    name = encode_path(path)
    return b"\0" not in name and not {b"", b".", b"..", b".git"} & set(name.lower().split(b"/"))
