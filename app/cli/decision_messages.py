"""The messages that `decide` and `triage` print once a decision is stored."""

from lensgate.cli.console import emit, say
from lensgate.commands.decide import DecisionInput, DecisionResult, shared_file
from lensgate.commands.session import DecisionSession
from lensgate.domain.masking import mask
from lensgate.domain.triage import decidable, id_of
from lensgate.reports.content.words import clip, count
from lensgate.reports.safe import one_line
from lensgate.reports.todos import claim_of, place_of, todo_item

_DONE = {
    "fix_now": "To fix now",
    "track": "Tracked",
    "defer": "Deferred",
    "accept_risk": "Risk accepted",
    "dismiss": "Dismissed",
}
_TODO_MESSAGES = {
    "added": "Added a task to {}.",
    "known": "{} has this task already.",
    "on_forge": "The task is at {}",
    "no_target": "No task target is set. Create TODOS.md, or set `todo_target` in .lensgate/lens-policy.yaml.",
    "failed": "error: The task above was not created. {}",
}


def show_decision(recorded: DecisionResult, choice: DecisionInput) -> int:
    """Print what was decided, and return how many to-dos failed. An unsaved to-do is printed, to be pasted."""
    until = f" until {choice.until}" if choice.until else ""
    for finding in recorded.decided:
        place, claim = (clip(one_line(mask(text)), 200) for text in (place_of(finding), claim_of(finding)))
        say(f"{_DONE[choice.disposition]}{until}: {id_of(finding)} at {place}\n  {claim}")
    for report in recorded.todos:
        if report.status in ("no_target", "failed"):
            emit(todo_item(report.todo))
        say(_TODO_MESSAGES[report.status].format(report.detail))
    for notice in recorded.notices:
        say(notice)
    return sum(report.status == "failed" for report in recorded.todos)


def show_next_steps(session: DecisionSession, *, shared: bool) -> None:

    before = any(finding.gating for finding in decidable(session.result))
    if gating := sum(finding.gating for finding in session.findings()):
        say(f"{count(gating, 'finding')} of this run still {'blocks' if gating == 1 else 'block'}.")
    elif before:
        say("No finding of this run blocks any more.")
    if shared:
        say(
            f"Wrote {shared_file(session)}. It counts once it is on the base branch.\n"
            "Merge it as a change of its own: a change cannot clear its own findings."
        )
    elif session.from_file:
        say("This holds for reviews on this machine. To reach others, use --share.")
    if not session.from_file:
        calls = "asks only for what is missing" if session.result.retryable else "makes no model calls"
        say(f"To decide the run again, which {calls}:\n  lensgate retry {session.result.run_id}")
