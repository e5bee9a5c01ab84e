"""Normalise a diff's paths and make them relative to the root, as path rules expect."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from lensgate.domain.diff.headers import is_outside
from lensgate.domain.diff.patch import Patch

_DEEPEST_FOLDER = 40


def with_plain_paths(patches: Sequence[Patch], root: str | None) -> list[Patch]:
    """Normalise every path. One that is in neither the root nor a compared folder stays outside."""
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
