"""Progress on stderr: live at a terminal, plain lines anywhere else."""

import math
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from lensgate.cli.console import is_terminal, say
from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job

_QUIET_S = 5
_FAILURES_SHOWN = 10


def introduction(job: Job) -> str:
    """Describe the base, files and models, so that the user sees what is about to leave the machine and where to."""
    origin, files = job.change.origin, job.change.readable
    head = {"worktree": "the working tree", "staged": "the index"}.get(origin.source) or origin.name or origin.head_ref
    base = f" against {origin.base_ref} ({origin.base[:8]})" if origin.base_ref and origin.base else ""
    names = ", ".join(file.path for file in files[:5]) + (f" and {len(files) - 5} more" if len(files) > 5 else "")
    panels = [
        *(profile.id for profile in job.profiles),
        *(selection.lens.lens for selection in (job.stakeholder.selections if job.stakeholder else ())),
        *(["contract"] if job.contract else []),
    ]
    rows = {"files": names, "panels": ", ".join(panels), "models": ", ".join(job.endpoints), "run": job.run_id}
    return "\n".join([f"Reviewing {head}{base}", *(f"  {label:<7}{text}" for label, text in rows.items() if text)])


class PlainProgress(Progress):
    def __init__(self, *, notices: bool) -> None:
        self._notices = notices
        self._queued: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._failed = 0
        self._shown_at = time.monotonic()
        self._throttled_at = -math.inf

    def announce(self, job: Job) -> None:
        say(introduction(job))
        for notice in job.notices if self._notices else ():
            say(f"notice: {notice}")

    def started(self, name: str) -> None:
        self._queued[name.partition(":")[0]] += 1

    def throttled(self, vendor: str, wait_s: float, concurrency: int) -> None:
        # A long wait is always shown, as silence would look like a hang.
        if wait_s >= _QUIET_S or time.monotonic() - self._throttled_at >= _QUIET_S:
            self._throttled_at = time.monotonic()
            say(f"  {vendor} is throttling: waiting {max(wait_s, 1):.0f} s, then {concurrency} at a time")

    def finished(self, name: str, failure: Failure | None) -> None:
        self._done[name.partition(":")[0]] += 1
        if failure and failure.kind is FailureKind.AWAITED:
            failure = None
        self._failed += failure is not None
        if failure and self._failed <= _FAILURES_SHOWN:
            say(f"  {name}: {failure.kind.replace('_', ' ')}")
        self._tick()

    def status(self) -> str:
        counts = [f"{stage} {self._done[stage]}/{total}" for stage, total in dict(self._queued).items()]
        return ", ".join(counts + ([f"{self._failed} failed"] if self._failed else [])) or "starting"

    def _tick(self) -> None:
        if time.monotonic() - self._shown_at >= _QUIET_S:
            self._shown_at = time.monotonic()
            say(f"  {self.status()}")


class _LiveProgress(PlainProgress):
    def _tick(self) -> None:
        """Print nothing: the live display polls `status` itself."""


@contextmanager
def show_progress(*, notices: bool) -> Iterator[Progress]:
    """Show progress while the block runs. Set `notices` to print them too, if no person will read the report."""
    if not is_terminal(sys.stderr):
        yield PlainProgress(notices=notices)
        return

    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    progress, spinner, began = _LiveProgress(notices=notices), Spinner("dots"), time.monotonic()

    def frame() -> Spinner:
        spinner.update(text=Text(f"{progress.status()}  ({time.monotonic() - began:.0f} s)"))
        return spinner

    with Live(get_renderable=frame, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield progress
