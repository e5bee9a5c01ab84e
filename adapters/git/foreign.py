"""Check an external diff against the repository's HEAD for changes that it does not show."""

import os
from collections.abc import Mapping, Sequence

from lensgate.adapters.git.encodings import attribute_files, encodings_of, read_sides
from lensgate.adapters.git.entries import Side
from lensgate.adapters.git.objects import REGULAR, SYMLINK, TreeEntry, list_tree
from lensgate.adapters.git.repository import Repository
from lensgate.domain.binary import SAMPLE_BYTES, has_source_name, is_binary
from lensgate.domain.diff.headers import is_outside
from lensgate.domain.diff.patch import Patch
from lensgate.domain.diff.paths import with_plain_paths
from lensgate.domain.diff.series import squash
from lensgate.domain.diff.unreviewed import is_attributes, mark_linked, withhold_unread
from lensgate.domain.diff.working_tree_encoding import to_review
from lensgate.domain.text import decode_path, encode_path


def check_external_diff(
    repo: Repository | None, read: Sequence[Patch], exclude: Sequence[str]
) -> tuple[list[Patch], list[str]]:
    """Return one patch for each path, sorted, and the paths that could not be placed."""
    patches = squash(with_plain_paths(read, decode_path(os.fsencode(repo.root)) if repo else None))
    tree = list_tree(repo, head) if repo and (head := repo.head()) else {}
    unplaced = [
        patch.path
        for patch in patches
        if is_outside(patch.path) or (tree and patch.hunks and patch.kind == "modified" and patch.path not in tree)
    ]
    links = {patch.path: _added(patch).strip("\r\n") for patch in patches if patch.new and patch.new_mode == SYMLINK}
    mark_linked(patches, links, exclude)
    withhold_unread(patches, exclude, _binaries(repo, tree, patches) if repo else ())
    patches += _withhold_encoded(patches, tree, attribute_files(repo, tree) if repo else {})
    return sorted(patches, key=lambda patch: patch.path), unplaced


def _added(patch: Patch) -> str:
    """Return the lines that the hunks show of the new file."""
    return "\n".join(line for hunk in patch.hunks for line in hunk.side("+"))


def _binaries(repo: Repository, tree: Mapping[str, TreeEntry], patches: Sequence[Patch]) -> set[str]:
    """Return the binary files among those whose name or mode changes."""
    moved = {patch.old for patch in patches if patch.new and (patch.old, patch.old_mode) != (patch.new, patch.new_mode)}
    sides = [Side(path, *tree[path]) for path in tree.keys() & moved if path and not has_source_name(path)]
    heads = read_sides(repo, [side for side in sides if side.mode in REGULAR], SAMPLE_BYTES)
    return {path for path, head in heads.items() if is_binary(path, head)}


def _withhold_encoded(patches: Sequence[Patch], tree: Mapping[str, TreeEntry], old: Mapping[str, bytes]) -> list[Patch]:
    """Withhold patches whose text differs from a checkout's. Return patches for files with only a new encoding."""
    new = dict(old)
    for patch in patches:
        if patch.new and is_attributes(patch.new):
            new[patch.new] = old.get(patch.old or "", b"") + b"\n" + encode_path(_added(patch))
    named = {name for patch in patches for name in (patch.old, patch.new) if name}
    others = [path for path, entry in tree.items() if entry.mode in REGULAR and path not in named] if new != old else []
    before, after = encodings_of([*named, *others], old), encodings_of([*named, *others], new)
    for patch in patches:
        if patch.new and patch.content == "text" and (encoding := after.get(patch.new)):
            shown = _added(patch).encode()
            unshown = patch.old is not None and before.get(patch.old) != encoding
            if unshown or to_review(shown, encoding) != shown:
                patch.content = "withheld"
    return [Patch(path, path, content="withheld") for path in others if before.get(path) != after.get(path)]
