"""Find changes that bring unreviewed content into use: content that was excluded, or taken for binary."""

import posixpath
from collections.abc import Collection, Mapping, Sequence

from lensgate.domain.binary import has_binary_name
from lensgate.domain.diff.patch import Patch

_DEEPEST_FOLDER = 100


def is_attributes(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitattributes"


def mark_linked(patches: Sequence[Patch], targets: Mapping[str, str], exclude: Sequence[str]) -> None:
    """Bring under review the changed files that a changed symlink leads to. `targets` is by the symlink's path."""
    if not targets:
        return
    excluded: dict[str, list[Patch]] = {}
    links = []
    for patch in patches:
        if patch.new and patch.is_excluded(exclude):
            parts = patch.new.split("/", _DEEPEST_FOLDER)
            for depth in range(len(parts)):
                excluded.setdefault("/".join(parts[: depth + 1]), []).append(patch)
        elif patch.path in targets:
            links.append(patch.path)
    while links:
        link = links.pop()
        for patch in excluded.pop(posixpath.normpath(posixpath.join(posixpath.dirname(link), targets[link])), []):
            patch.linked = True
            if patch.path in targets:
                links.append(patch.path)


def withhold_unread(patches: Sequence[Patch], exclude: Sequence[str], binaries: Collection[str]) -> None:
    """Mark as withheld the files that the diff shows too little of. `binaries` are old paths known to be binary."""
    # One line of .gitattributes makes git call any file binary.
    attributes = any(is_attributes(name) for patch in patches for name in (patch.old, patch.new) if name)
    for patch in patches:
        if patch.new is None:
            continue
        executable = patch.new_mode == "100755"
        if patch.content == "binary":
            doubted = not patch.inspected and (attributes or executable or not has_binary_name(patch.new))
        elif patch.old and (has_binary_name(patch.old) or patch.old in binaries):
            doubted = _loses_binary_name(patch.old, patch.new) or (executable and patch.old_mode != patch.new_mode)
        else:
            doubted = False
        if doubted or (patch.content == "text" and patch.old != patch.new and patch.leaves_exclusion(exclude)):
            patch.content = "withheld"


def _loses_binary_name(old: str, new: str) -> bool:
    return not has_binary_name(new) and posixpath.basename(old) != posixpath.basename(new)
