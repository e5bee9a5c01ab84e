"""`lensgate init`."""

from pathlib import Path
from typing import Annotated

import typer


def init(
    repo: Annotated[Path, typer.Option(metavar="DIR", help="A folder of the repository.")] = Path(),
) -> None:
    """Write a commented .lensgate/ folder. Overwrites nothing and switches nothing on."""
    from lensgate.adapters.config.scaffold import starter_files, write_new
    from lensgate.adapters.git.repository import Repository
    from lensgate.cli.console import emit, say
    from lensgate.domain.errors import UsageError

    found = Repository.find(repo)
    if found and found.bare:
        raise UsageError(f"{found.root} has no working tree.", "Run this in a checkout.")
    root = found.root if found else repo.absolute()
    for path, written in write_new(root, starter_files()):
        emit(f"Wrote {path}" if written else f"Kept {path}, which exists")
    say(f"Edit the files in {root / '.lensgate'}, then check them with `lensgate lenses validate`.")
    if found:
        say("They apply to your own reviews while uncommitted, and to everyone's once they are on the base branch.")
    else:
        say("This is not a git repository, so commands read them only with `--config .lensgate`.")
