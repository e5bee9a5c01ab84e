"""Check an external diff against the repository's HEAD for changes that it does not show."""

import os
from collections.abc import Mapping, Sequence

from lensgate.adapters.git.attributes import attribute_files, encodings_of, encrypted_paths, read_sides
from lensgate.adapters.git.entries import Side
from lensgate.adapters.git.objects import REGULAR, SYMLINK
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.trees import link_targets
from lensgate.domain.binary import SAMPLE_BYTES, classify
from lensgate.domain.diff.headers import is_outside
from lensgate.domain.diff.patch import Patch
from lensgate.domain.diff.paths import with_plain_paths
from lensgate.domain.diff.series import squash
from lensgate.domain.diff.unreviewed import is_attributes, linked_names, withhold_unread
from lensgate.domain.diff.working_tree_encoding import to_review
from lensgate.domain.text import decode_path, encode_path


def plain_patches(repo: Repository | None, read: Sequence[Patch]) -> list[Patch]:
    """Return one patch for each path."""
    return squash(with_plain_paths(read, decode_path(os.fsencode(repo.root)) if repo else None))


def check_external_diff(
    repo: Repository | None,
    tree: Mapping[str, Side],
    patches: list[Patch],
    exclude: Sequence[str],
    trusted: Mapping[str, bytes],
) -> tuple[list[Patch], list[str]]:
    """Return the patches, sorted, with any untouched file that needs review; and the paths that could not be placed.

    `tree` is HEAD's, and `trusted` holds the base branch's attribute files.
    """
    unplaced = [
        patch.path
        for patch in patches
        if is_outside(patch.path) or (tree and patch.hunks and patch.kind == "modified" and patch.path not in tree)
    ]
    linked = _mark_linked(patches, tree, link_targets(repo, tree) if repo else {}, exclude)
    withhold_unread([*patches, *linked], exclude)
    if repo:
        _withhold_unreadable(repo, tree, [*patches, *linked])
    patches = patches + [patch for patch in linked if patch.content == "withheld"]
    patches += _withhold_encoded(patches, tree, attribute_files(repo, tree) if repo else {})
    # `git diff` shows an encrypted file's plain text, through its diff driver.
    encrypted = encrypted_paths({name for patch in patches for name in (patch.old, patch.new) if name}, trusted)
    for patch in patches:
        if patch.old in encrypted or patch.new in encrypted:
            patch.withhold("filter")
    return sorted(patches, key=lambda patch: patch.path), unplaced


def _mark_linked(
    patches: Sequence[Patch], tree: Mapping[str, Side], old: Mapping[str, str], exclude: Sequence[str]
) -> list[Patch]:
    """Give each patch its links. Return a patch for each untouched file that gets a new one."""
    touched = {name for patch in patches for name in (patch.new, None if patch.copied else patch.old) if name}
    targets = {path: target for path, target in old.items() if path not in touched}
    for patch in patches:
        if patch.new and (patch.new_mode == SYMLINK or (patch.new_mode is None and patch.old in old)):
            targets[patch.new] = patch.new_text().strip("\r\n") or old.get(patch.old or "", ".")
    paths = (tree.keys() - touched) | {patch.new for patch in patches if patch.new}
    links = linked_names(paths, targets, touched, exclude)
    for patch in patches:
        patch.links = links.pop(patch.path, ())
    return [Patch(path, path, links=names) for path, names in links.items()]


def _withhold_unreadable(repo: Repository, tree: Mapping[str, Side], patches: Sequence[Patch]) -> None:
    """Withhold the files that get a new name or mode, under which their committed content cannot be shown."""
    moved = [
        (patch, tree[patch.old or ""])
        for patch in patches
        if patch.new
        and patch.old in tree
        and (patch.links or (patch.old, patch.old_mode) != (patch.new, patch.new_mode))
    ]
    starts = read_sides(repo, [side for _, side in moved if side.mode in REGULAR], SAMPLE_BYTES)
    for patch, side in moved:
        names, executable = [patch.path, *patch.links], (patch.new_mode or side.mode) == "100755"
        if classify(names, starts.get(side.path, b""), executable=executable) == "withheld":
            patch.withhold("bytes")


def _withhold_encoded(patches: Sequence[Patch], tree: Mapping[str, Side], old: Mapping[str, bytes]) -> list[Patch]:
    """Withhold patches whose text differs from a checkout's. Return patches for files with only a new encoding."""
    new = dict(old)
    for patch in patches:
        if patch.new and is_attributes(patch.new):
            new[patch.new] = old.get(patch.old or "", b"") + b"\n" + encode_path(patch.new_text())
    named = {name for patch in patches for name in (patch.old, patch.new) if name}
    others = [path for path, entry in tree.items() if entry.mode in REGULAR and path not in named] if new != old else []
    before, after = encodings_of([*named, *others], old), encodings_of([*named, *others], new)
    for patch in patches:
        if patch.new and patch.content == "text" and (encoding := after.get(patch.new)):
            shown = patch.new_text().encode()
            unshown = patch.old is not None and before.get(patch.old) != encoding
            if unshown or to_review([patch.new, *patch.links], shown, encoding) != shown:
                patch.withhold()
    return [Patch(path, path, content="withheld") for path in others if before.get(path) != after.get(path)]
