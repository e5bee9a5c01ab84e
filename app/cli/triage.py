"""`lensgate triage`."""

from typing import Annotated

import typer

from lensgate.cli import decision_flags as flags


def triage(
    run: Annotated[
        str | None, typer.Argument(help="A run's id, or a JSON result's file. By default, this project's latest.")
    ] = None,
    share: flags.Share = False,
    repo: flags.Repo = None,
    plan: flags.Plan = None,
    request: flags.Request = None,
) -> None:
    """Walk through a run's undecided findings, with their evidence. Each decision is saved as it is made."""
    from lensgate.cli.console import interactive
    from lensgate.domain.errors import UsageError

    if not interactive():
        raise UsageError(
            "triage needs a terminal with someone at it.",
            'In a script or in CI, use `lensgate decide ID DECISION --reason "…"`.',
        )

    from lensgate.cli.triage_dialogue import TriageDialogue
    from lensgate.commands.session import open_session
    from lensgate.commands.todos import TodoPlace

    TriageDialogue(open_session(run, None, repo), TodoPlace(plan, request), share=share).run()
