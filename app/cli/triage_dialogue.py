"""The dialogue of `lensgate triage`. It scrolls and takes whole lines, so it suits any terminal and a screen reader."""

import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lensgate.cli.console import say, terminal_width, wants_color
from lensgate.cli.decision_messages import show_decision, show_next_steps
from lensgate.commands.decide import DecisionInput, check_sharing, record_decision
from lensgate.commands.session import DecisionSession
from lensgate.commands.todos import TodoPlace
from lensgate.domain.decisions import Disposition
from lensgate.domain.errors import LensgateError
from lensgate.domain.triage import FindingGroup, entries, id_of, is_decided, needs_reason, undecided_groups, weight_of
from lensgate.reports.content.words import count
from lensgate.reports.triage import render_group

_DECISIONS: dict[str, Disposition] = {"f": "fix_now", "t": "track", "d": "defer", "a": "accept_risk", "x": "dismiss"}
_SINGLE_CHOICES = {key: name.replace("_", " ") for key, name in _DECISIONS.items()}
_BATCH_CHOICES = {"t": "track all", "x": "dismiss all"}
_COMMON_CHOICES = {"m": "more", "s": "skip", "q": "quit"}
_HELP = """\
Type a letter and Enter. Each decision is saved at once.
All but "fix now" clear the finding until its code changes.
"fix now" and "track" create a task."""


class _Quit(Exception):
    pass


class TriageDialogue:
    def __init__(self, session: DecisionSession, place: TodoPlace, *, share: bool) -> None:
        self._session, self._place, self._share = session, place, share
        self._decided = 0
        self._without_todo: list[str] = []
        self._color = wants_color(sys.stderr)

    def run(self) -> None:
        if self._share:
            check_sharing(self._session)
        findings, run = self._session.findings(), self._session.result.run_id
        groups, done = undecided_groups(findings), sum(map(is_decided, findings))
        if not findings:
            say(f"Run {run} has no findings to decide.")
            return
        say(f"Run {run}: {count(len(findings) - done, 'finding')} to decide" + (f", {done} decided." if done else "."))
        say(_HELP if groups else "To change a decision, use `lensgate decide`.")
        try:
            for number, group in enumerate(groups, 1):
                self._decide(group, f"{number} of {len(groups)}")
        except _Quit:
            pass
        finally:
            left = len(findings) - done - self._decided
            again = " `lensgate triage` takes up the rest." if left else ""
            say(f"\nDecided {count(self._decided, 'finding')}, and {left} left.{again}" if groups else "")
            show_next_steps(self._session, shared=self._share and self._decided > 0)
        if self._without_todo:
            raise LensgateError(
                f"The decisions are stored, but there is no task for {', '.join(self._without_todo)}.",
                "Remove the cause, and repeat each decision with `lensgate decide`.",
            )

    def _decide(self, group: FindingGroup, step: str) -> None:
        batch = group.weight == "advisory" and len(entries(group.findings)) > 1
        apart = {"o": "one by one"} if group.weight != "material" and len(group.findings) > 1 else {}
        self._show(group, step, more=False)
        while (key := self._choose(apart | (_BATCH_CHOICES if batch else _SINGLE_CHOICES) | _COMMON_CHOICES)) != "s":
            if key == "m":
                self._show(group, step, more=True)
            elif key == "o":
                parts = entries(group.findings) if batch else [(each,) for each in group.findings]
                for number, part in enumerate(parts, 1):
                    position = f"{'Advisory' if batch else 'Profile'} {number} of {len(parts)}"
                    self._decide(FindingGroup(weight_of(part[0]), part), position)
                return
            elif (reason := _ask_reason(group, _DECISIONS[key])) is not None:
                self._save(group, DecisionInput(_DECISIONS[key], reason, share=self._share))
                return

    def _show(self, group: FindingGroup, step: str, *, more: bool) -> None:
        text = render_group(group, step, self._session.result, more=more, color=self._color, width=terminal_width())
        print(f"\n{text}", file=sys.stderr, flush=True)

    def _choose(self, options: Mapping[str, str]) -> str:
        """Prompt until one of the options is typed, and return its key. Enter alone decides nothing."""
        rows, used = [""], 0
        for key, name in options.items():
            size = len(name) + 6
            if used + size > terminal_width():
                rows, used = [*rows, ""], 0
            rows[-1] += (f"[\x1b[1;36m{key}\x1b[0m]" if self._color else f"[{key}]") + f" {name}  "
            used += size
        by_word = {name: key for key, name in options.items()} | {key: key for key in options}
        menu = "\n".join(map(str.rstrip, rows))
        while (typed := _read(f"{menu}\n> ").lower().replace("_", " ")) not in by_word:
            say(f"Type one of {', '.join(options)}.")
        if by_word[typed] == "q":
            raise _Quit
        return by_word[typed]

    def _save(self, group: FindingGroup, choice: DecisionInput) -> None:
        with _defer_interrupt():
            recorded = record_decision(self._session, group, choice, self._place)
            self._decided += len(group.findings)
            show_decision(recorded, choice)
            self._without_todo += [id_of(each.todo.findings[0]) for each in recorded.todos if each.status == "failed"]


def _ask_reason(group: FindingGroup, disposition: Disposition) -> str | None:
    """Ask for a reason. Return None if a required one is left empty, to go back to the choices."""
    if disposition == "fix_now":
        return ""
    if needs_reason(group, disposition):
        return _read("Reason (required; Enter goes back): ") or None
    return _read("Reason (optional): ")


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline()
    if not line:
        raise _Quit
    return line.decode(sys.stdin.encoding, "replace").strip()


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    """Hold back a first Ctrl-C until the block ends, so that no decision is left without its to-do."""
    pressed = []

    def later(*_: object) -> None:
        pressed.append(True)
        signal.signal(signal.SIGINT, before)

    before = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, later)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt
