"""The folder of `--relay`. Its files decide a review, so none of them may come from the reviewed change."""

import os
from pathlib import Path

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.home import as_store_error, write_private
from lensgate.domain.change import Change
from lensgate.domain.errors import StoreError, UsageError

_IGNORE = b"# Requests and replies of `lensgate --relay`. They are never committed or reviewed.\n*\n"
_REMEDY = "Give --relay a new folder, best outside the repository."


def open_relay_folder(given: str | Path, *, create: bool = True) -> Path:
    """Check the folder, make it owner-only and have git ignore it. Return its real path."""
    named = Path(given).expanduser().absolute()
    folder = named.resolve()
    links = [step.parent.resolve() / step.name for step in (named, *named.parents) if step.is_symlink()]
    if any(map(_is_tracked, (folder, *links))):
        raise UsageError(f"{given} holds tracked files, so a change could bring its own answers.", _REMEDY)
    try:
        with as_store_error(folder):
            if folder.exists() and not _is_ours(folder):
                raise UsageError(f"{given} holds other files, which would be hidden from git and the review.", _REMEDY)
            if create:
                write_private(folder / ".gitignore", _IGNORE)
                folder.chmod(0o700)
    except StoreError as error:
        raise UsageError(f"--relay cannot use {given}. {error.message}", _REMEDY) from None
    return folder


def require_outside_change(folder: Path, change: Change, root: Path) -> None:
    """Refuse a folder that the change writes to. Its files are untracked if the change was applied as a patch."""
    if any((root / file.path).resolve().is_relative_to(folder) for file in change.files):
        raise UsageError(f"The change has files in {folder}, so it could bring its own answers.", _REMEDY)


def _is_tracked(path: Path) -> bool:
    """Ask the repository that holds the path, which may be a submodule of the reviewed one."""
    start = path if path.is_dir() and not path.is_symlink() else path.parent
    repo = Repository.find(start) if os.path.lexists(path) else None
    if repo is None or repo.bare or not path.is_relative_to(repo.root):
        return False
    return path == repo.root or bool(repo.run("ls-files", "-z", "--", str(path.relative_to(repo.root))))


def _is_ours(folder: Path) -> bool:
    ignore = folder / ".gitignore"
    if ignore.exists():
        return ignore.read_bytes() == _IGNORE
    return all(path.name.endswith((".request.md", ".reply.json")) for path in folder.iterdir())
