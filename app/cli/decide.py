"""`lensgate decide`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lensgate.cli import decision_flags as flags

if TYPE_CHECKING:
    from lensgate.commands.session import DecisionSession


def decide(
    words: Annotated[
        list[str],
        Argument(
            metavar="ID DECISION",
            help="A finding's id or fingerprint, or the start of one; then fix_now, track, defer, accept_risk or "
            "dismiss. Several ids may be given if all are advisory.",
        ),
    ],
    reason: Annotated[str, Option(metavar="TEXT", help="Why. A blocking finding needs one, except for fix_now.")] = "",
    until: Annotated[str | None, Option(metavar="DATE", help="The last day that it holds, in UTC.")] = None,
    share: flags.Share = False,
    revoke: Annotated[bool, Option("--revoke", help="Withdraw the finding's decisions. Give only ID.")] = False,
    run: flags.Run = None,
    file: flags.From = None,
    repo: flags.Repo = None,
    plan: flags.Plan = None,
    request: flags.Request = None,
) -> None:
    """Decide on a finding. Any decision but fix_now clears it while its code is unchanged."""
    from lensgate.cli.decision_messages import show_decision, show_next_steps
    from lensgate.commands.decide import DecisionInput, find_group, record_decision
    from lensgate.commands.session import open_session, today
    from lensgate.commands.todos import TodoPlace
    from lensgate.domain.errors import LensgateError, UsageError
    from lensgate.domain.triage import parse_disposition, parse_until

    if revoke:
        if until is not None or len(words) > 1:
            raise UsageError("--revoke takes one id, and no decision or date.", "Write `lensgate decide ID --revoke`.")
        _revoke(open_session(run, file, repo), words, reason)
        return
    if len(words) < 2:
        raise UsageError(
            "Give a finding's id and a decision.",
            "Write `lensgate decide ID DECISION`, with fix_now, track, defer, accept_risk or dismiss.",
        )
    last_day = None if until is None else parse_until(until, today())
    choice = DecisionInput(parse_disposition(words[-1]), reason, last_day, share)
    session = open_session(run, file, repo)
    recorded = record_decision(session, find_group(session, words[:-1]), choice, TodoPlace(plan, request))
    failed = show_decision(recorded, choice)
    show_next_steps(session, shared=share)
    if failed:
        raise LensgateError("The decision is stored, but its task is not.", "Remove the cause and repeat the command.")


def _revoke(session: "DecisionSession", names: list[str], reason: str) -> None:
    from lensgate.cli.console import say
    from lensgate.cli.decision_messages import show_next_steps
    from lensgate.commands.decide import find_group, revoke, shared_file
    from lensgate.domain.triage import id_of

    group = find_group(session, names)
    done = revoke(session, group, reason)
    say(f"Withdrew what was decided on {', '.join(map(id_of, group.findings))}.")
    if done.shared:
        say(
            f"Removed it from {shared_file(session)}. If the base branch has it, it holds until this removal is merged "
            "there, and in a retry of a run that began before that."
        )
    for notice in done.notices:
        say(notice)
    if not session.from_file:
        show_next_steps(session, shared=False)
