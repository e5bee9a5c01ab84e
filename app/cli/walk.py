"""The dialogue of `lensgate triage`. It scrolls and takes whole lines, so it suits any terminal and a screen reader."""

import shutil
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lensgate.cli.console import say, wants_color
from lensgate.cli.receipts import show_next, show_receipt
from lensgate.commands.decide import DecisionInput, check_sharing, record_decision
from lensgate.commands.session import DecisionSession
from lensgate.commands.todos import TaskPlace
from lensgate.domain.decisions import Disposition
from lensgate.domain.errors import LensgateError
from lensgate.domain.triage import FindingGroup, agenda, id_of, is_decided, needs_reason
from lensgate.reports.content.words import count
from lensgate.reports.triage import screen

_DECISIONS: dict[str, Disposition] = {"f": "fix_now", "t": "track", "d": "defer", "a": "accept_risk", "x": "dismiss"}
_ONE = {"f": "fix now", "t": "track", "d": "defer", "a": "accept risk", "x": "dismiss"}
_BATCH = {"o": "one by one", "t": "track all", "x": "dismiss all"}
_ALWAYS = {"m": "more", "s": "skip", "q": "quit"}
_HELP = """\
Type a letter and Enter. Each decision is saved at once.
All but "fix now" clear the finding until its code changes.
"fix now" and "track" create a task."""


class _Quit(Exception):
    pass


class Walk:
    def __init__(self, session: DecisionSession, place: TaskPlace, *, share: bool) -> None:
        self._desk, self._place, self._share = session, place, share
        self._decided = 0
        self._without_task: list[str] = []
        self._color = wants_color(sys.stderr)

    def run(self) -> None:
        if self._share:
            check_sharing(self._desk)
        findings, run = self._desk.findings(), self._desk.result.run_id
        matters, done = agenda(findings), sum(map(is_decided, findings))
        if not findings:
            say(f"Run {run} has no findings to decide.")
            return
        say(f"Run {run}: {count(len(findings) - done, 'finding')} to decide" + (f", {done} decided." if done else "."))
        say(_HELP if matters else "To change a decision, use `lensgate decide`.")
        try:
            for number, group in enumerate(matters, 1):
                self._settle(group, f"{number} of {len(matters)}")
        except _Quit:
            pass
        finally:
            left = len(findings) - done - self._decided
            again = " `lensgate triage` takes up the rest." if left else ""
            say(f"\nDecided {count(self._decided, 'finding')}, and {left} left.{again}" if matters else "")
            show_next(self._desk, shared=self._share and self._decided > 0)
        if self._without_task:
            raise LensgateError(
                f"The decisions are stored, but there is no task for {', '.join(self._without_task)}.",
                "Remove the cause, and repeat each decision with `lensgate decide`.",
            )

    def _settle(self, group: FindingGroup, step: str) -> None:
        batch = group.weight == "advisory" and len(group.findings) > 1
        self._show(group, step, more=False)
        while (key := self._choose((_BATCH if batch else _ONE) | _ALWAYS)) != "s":
            if key == "m":
                self._show(group, step, more=True)
            elif key == "o":
                for number, finding in enumerate(group.findings, 1):
                    self._settle(FindingGroup("advisory", (finding,)), f"Advisory {number} of {len(group.findings)}")
                return
            elif (reason := _reason(group, _DECISIONS[key])) is not None:
                self._save(group, DecisionInput(_DECISIONS[key], reason, share=self._share))
                return

    def _show(self, group: FindingGroup, step: str, *, more: bool) -> None:
        text = screen(group, step, self._desk.result, more=more, color=self._color, width=_width())
        print(f"\n{text}", file=sys.stderr, flush=True)

    def _choose(self, options: Mapping[str, str]) -> str:
        """Enter alone decides nothing."""
        rows, used = [""], 0
        for key, name in options.items():
            size = len(name) + 6
            if used + size > _width():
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
        with _finishing():
            receipt = record_decision(self._desk, group, choice, self._place)
            self._decided += len(group.findings)
            show_receipt(receipt, choice)
            self._without_task += [id_of(each.task.findings[0]) for each in receipt.tasks if each.status == "failed"]


def _reason(group: FindingGroup, disposition: Disposition) -> str | None:
    """None leads back to the choices."""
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


def _width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


@contextmanager
def _finishing() -> Iterator[None]:
    """A first Ctrl-C waits for the save, or a decision could be left without its task. A second does not."""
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
