"""`lensgate doctor`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def doctor(
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Try only this model.")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="What to print.")] = "text",
    repo: Annotated[Path | None, typer.Option(metavar="DIR", help="The repository.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="DIR", help="Read this folder in place of .lensgate/.")] = None,
) -> None:
    """Check the configuration, git, the store, agent programs and each model in use.

    Each model gets six small votes with known answers. Exits 1 if a check fails, as for a model that is unreachable,
    ignores the schema, or keeps or rejects everything.
    """
    from lensgate.cli.console import emit
    from lensgate.cli.progress import show_progress
    from lensgate.cli.running import until_interrupted
    from lensgate.commands.doctor import checkup
    from lensgate.reports.evaluation.checkup import render_checkup

    with show_progress(notices=False) as progress:
        result = until_interrupted(checkup(repo=repo, config_dir=config, model=model, progress=progress))
    emit(render_checkup(result, format))
    raise typer.Exit(0 if result.healthy else 1)
