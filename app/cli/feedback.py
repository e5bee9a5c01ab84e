"""`lensgate feedback`."""

from typing import Annotated, Literal

from typer import Argument, Option

from lensgate.cli import decision_flags as flags


def feedback(
    finding: Annotated[
        str | None, Argument(metavar="[ID]", help="A finding, kept or not. Leave it out with --lens.")
    ] = None,
    validity: Annotated[
        Literal["confirmed", "refuted", "unsure"] | None, Option(help="Whether the finding is true.")
    ] = None,
    relevance: Annotated[Literal["relevant", "irrelevant"] | None, Option(help="Whether it matters.")] = None,
    outcome: Annotated[Literal["fixed", "incident", "no_effect"] | None, Option(help="What came of it.")] = None,
    routing: Annotated[
        Literal["right", "unneeded", "missed"] | None, Option(help="Whether the lens should have run.")
    ] = None,
    lens: Annotated[str | None, Option(metavar="NAME", help="The stakeholder lens, for --routing.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Stored with the labels.")] = "",
    run: flags.Run = None,
    file: flags.From = None,
    repo: flags.Repo = None,
) -> None:
    """Say whether a finding was right, or a lens was needed. This feeds the statistics and clears nothing."""
    from lensgate.cli.console import say
    from lensgate.commands.feedback import FeedbackLabels, give_feedback
    from lensgate.commands.session import open_session

    labels = FeedbackLabels(validity, relevance, routing, outcome)
    about, notices = give_feedback(open_session(run, file, repo), finding, lens, labels, note)
    say(f"Recorded for {about}: {', '.join(f'{name} {value}' for name, value in labels.given().items())}.")
    for notice in notices:
        say(notice)
