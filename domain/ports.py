"""How a review talks to whoever started it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lensgate.domain.calls import Failure
from lensgate.domain.job import Job
from lensgate.domain.stakeholder.plan import Question, Selection

Objection = Callable[[str, str], str | None]
"""Given an item and an answer, why that answer would not count."""


class Progress:
    """Hears what a review is doing. This one ignores it; subclasses show it."""

    def announce(self, job: Job) -> None:
        """Called once, before the first model call."""

    def started(self, name: str) -> None:
        """A model call or a check was queued."""

    def finished(self, name: str, failure: Failure | None) -> None: ...


class Asker(Protocol):
    """A person who can be asked. Only the orchestrator ever holds one."""

    async def confirm(self, recommended: Sequence[Selection]) -> bool:
        """Whether to run these optional lenses."""

    async def answer(self, questions: Sequence[Question], objection: Objection) -> dict[str, str]:
        """Answers by `Question.item`. Those left unanswered are absent."""
