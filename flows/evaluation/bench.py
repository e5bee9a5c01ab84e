"""Running one job with nothing remembered: no cache, no run folder, no events and nobody's decisions."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import Provider, Reply
from lensgate.adapters.models.wire import jittered
from lensgate.adapters.store.answers import Answers
from lensgate.adapters.store.runs import new_run_id
from lensgate.domain.calls import Call, CallFailed, Request, Route
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.trial import Sent, Trial, Validation
from lensgate.domain.job import Job
from lensgate.domain.ports import Progress
from lensgate.domain.settings import Limits
from lensgate.flows.review import Setting, convene
from lensgate.stages.decide import decide

_SERIAL_VENDORS = ("local", "ollama_chat")


def no_memory() -> Answers:
    return Answers(None, read_cache=False, write_cache=False)


def width(routes: list[Route], limits: Limits) -> int:
    """A model on this machine answers one call at a time, and the others would time out in its queue."""
    return 1 if any(route.vendor in _SERIAL_VENDORS for route in routes) else limits.concurrency


@dataclass
class _Witness:
    """Notes what one run sends and gets."""

    provider: Provider
    sent: list[Sent] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    async def complete(self, route: Route, request: Request, timeout_s: float) -> Reply:
        self.sent.append(Sent(route, request))
        reply = await self.provider.complete(route, request, timeout_s)
        self.replies.append(reply.text)
        return reply

    async def aclose(self) -> None:
        """The provider outlives the run."""


class Bench:
    """All its runs share one provider, and `concurrency` calls in flight."""

    def __init__(
        self,
        provider: Provider,
        concurrency: int,
        progress: Progress | None = None,
        backoff: Callable[[int], float] = jittered,
    ) -> None:
        self.concurrency = concurrency
        self._provider = provider
        self._progress = progress or Progress()
        self._backoff = backoff
        self._slots = asyncio.Semaphore(concurrency)

    async def review(self, name: str, case: Case, job: Job) -> Trial:
        witness = _Witness(self._provider)
        job = job.model_copy(update={"run_id": new_run_id()})
        setting = Setting(progress=self._progress, connect=partial(self._gateway, witness))
        # Only a contract's checks write to the run's folder.
        run, panels = await convene(job, setting, no_memory(), Path(job.root or ""))
        result = await asyncio.to_thread(decide, job, panels, run.code, (), 1, None)
        sent, replies = tuple(witness.sent), tuple(witness.replies)
        return Trial(name=name, sent=sent, replies=replies, calls=result.meta.calls, case=case, result=result)

    async def validate(self, case: ValidatorCase, call: Call[bool], limits: Limits) -> Validation:
        witness = _Witness(self._provider)
        async with self._gateway(witness, limits, no_memory()) as gateway:
            try:
                safe = (await gateway.ask(call)).value
            except CallFailed:
                safe = None  # Its record says why.
        return Validation(name=case.id, sent=tuple(witness.sent), calls=tuple(gateway.records), case=case, safe=safe)

    def _gateway(self, witness: _Witness, limits: Limits, answers: Answers) -> Gateway:
        # A run has the model for only its share of the time, so its deadline grows by as much.
        shared = {"concurrency": self.concurrency, "deadline_s": limits.deadline_s * self.concurrency}
        return Gateway(
            limits.model_copy(update=shared),
            answers,
            providers=lambda _: witness,
            slot=lambda _: self._slots,
            backoff=self._backoff,
        )
