"""Give a diff's paths the form that rules are written for: plain, and relative to the root."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from lensgate.domain.diff.headers import is_outside
from lensgate.domain.diff.patch import Patch

_DEEPEST_FOLDER = 40


def with_plain_paths(patches: Sequence[Patch], root: str | None) -> list[Patch]:
    """A path stays outside only if neither the repository's root nor a compared folder holds it."""
    folders = {folder for patch in patches for folder in patch.folders}

    def plain(name: str | None) -> str | None:
        return name and _relative(posixpath.normpath(name), root, folders)

    return [replace(patch, old=plain(patch.old), new=plain(patch.new)) for patch in patches]


def _relative(path: str, root: str | None, folders: set[str]) -> str:
    if not is_outside(path):
        return path
    if root:
        whole, inside = "/" + posixpath.normpath(posixpath.join(root, path)).lstrip("/"), root.rstrip("/") + "/"
        if whole.startswith(inside) and whole != inside:
            return whole.removeprefix(inside)
    parts = path.split("/", _DEEPEST_FOLDER)
    return next(("/".join(parts[at:]) for at in range(1, len(parts)) if "/".join(parts[:at]) in folders), path)
