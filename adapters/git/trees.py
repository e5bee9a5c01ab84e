"""What the rest of the repository means for a changed file: its attributes, and the symlinks that lead to it."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from lensgate.adapters.git.attributes import attribute_files, encodings_of, encrypted_paths, read_sides
from lensgate.adapters.git.entries import DiffEntry, Side
from lensgate.adapters.git.objects import REGULAR, SYMLINK
from lensgate.adapters.git.repository import Repository
from lensgate.domain.diff.unreviewed import linked_names
from lensgate.domain.text import decode_path

_LONGEST_LINK = 4096


class FileFacts(NamedTuple):
    """Each is by path, for the files that it applies to."""

    old_encodings: Mapping[str, str] = {}
    new_encodings: Mapping[str, str] = {}
    links: Mapping[str, tuple[str, ...]] = {}
    encrypted: Collection[str] = ()


def read_facts(
    repo: Repository,
    old: Mapping[str, Side],
    entries: Sequence[DiffEntry],
    exclude: Sequence[str],
    trusted: Mapping[str, bytes],
) -> tuple[FileFacts, list[DiffEntry]]:
    """Return the facts, and an entry for each untouched file that gets another encoding or a new link.

    `old` is the tree before the change, and `trusted` holds the base branch's attribute files.
    """
    touched = {side.path for entry in entries for side in entry.sides}
    untouched = {path: side for path, side in old.items() if path not in touched}
    new = untouched | {side.path: side for _, side in entries if side}
    links = linked_names(new, link_targets(repo, new), touched, exclude)
    old_files, new_files = attribute_files(repo, old), attribute_files(repo, new)
    others = [path for path, side in untouched.items() if side.mode in REGULAR] if old_files != new_files else []
    paths = {*touched, *links, *others}
    before = encodings_of(paths, old_files)
    after = before if old_files == new_files else encodings_of(paths, new_files)
    on_disk = {path for path, side in new.items() if side.oid is None}
    # The change's own attributes count only on disk, so that a newly encrypted file is not sent either.
    encrypted = encrypted_paths(paths, trusted, on_disk) | encrypted_paths(on_disk, new_files)
    affected = (path for path in paths - touched if path in links or before.get(path) != after.get(path))
    return FileFacts(before, after, links, encrypted), [DiffEntry(old[path], old[path]) for path in affected]


def link_targets(repo: Repository, tree: Mapping[str, Side]) -> dict[str, str]:
    links = read_sides(repo, [side for side in tree.values() if side.mode == SYMLINK], _LONGEST_LINK)
    return {path: decode_path(target) for path, target in links.items()}
