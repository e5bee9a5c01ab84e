"""Interfaces through which a review reports progress and asks the user questions."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lensgate.domain.calls import Failure
from lensgate.domain.job import Job
from lensgate.domain.stakeholder.plan import Question, Selection

AnswerCheck = Callable[[str, str], str | None]
"""Takes an item and an answer, and returns why the answer is unusable, or None."""


class Progress:
    """Receives progress events and ignores them. Subclasses display them."""

    def announce(self, job: Job) -> None:
        """Called once, before the first model call."""

    def started(self, name: str) -> None:
        """A model call or a check was queued."""

    def throttled(self, vendor: str, wait_s: float, concurrency: int) -> None:
        """A provider's calls are paused, and will then go on with this many at once."""

    def finished(self, name: str, failure: Failure | None) -> None: ...


class Asker(Protocol):
    """Puts questions to a person. Only the orchestrator holds one."""

    async def confirm(self, recommended: Sequence[Selection]) -> bool:
        """Ask whether to run these optional lenses."""

    async def answer(self, questions: Sequence[Question], objection: AnswerCheck) -> dict[str, str]:
        """Return the answers by `Question.item`, leaving out those not given."""
