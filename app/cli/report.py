"""`lensgate report`."""

from typing import Annotated

import typer

from lensgate.cli import flags


def report(
    run: Annotated[
        str | None, typer.Argument(help="A run's id, or a JSON result's file. By default, this project's latest.")
    ] = None,
    format: flags.Format = "text",
    output: flags.Outputs = None,
    explain: flags.Explain = False,
    repo: flags.Repo = None,
) -> None:
    """Show a stored result again, in any format."""
    from lensgate.cli.output import ReportOutput
    from lensgate.commands.stored import load_result

    ReportOutput.from_flags(format, output, explain).show(load_result(run, repo=repo))
