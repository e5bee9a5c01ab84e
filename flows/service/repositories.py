"""Opening the repository that a `repository` parameter names."""

from pathlib import Path

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.mirror import mirror, mirror_folder
from lensgate.domain.errors import UsageError
from lensgate.domain.parameter_rules import check_repository, is_folder


def open_or_mirror(repository: str, *wanted: str | None) -> Repository:
    """Open a folder where it is, or update and open the mirror of an address."""
    check_repository(repository)
    if not is_folder(repository):
        return mirror(repository, *wanted)
    repo = Repository.find(Path(repository)) if Path(repository).is_dir() else None
    if repo is None:
        raise UsageError(f"{repository} is not a git repository.", "Give a path that every worker has, or a URL.")
    return repo


def folder_of(repository: str) -> Path:
    """Return the folder that `open_or_mirror` would open, without fetching."""
    return (open_or_mirror(repository).root if is_folder(repository) else mirror_folder(repository)).resolve()
