"""Run jobs and single calls for a measurement: with no run folder, no events and nobody's decisions."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import Provider, Reply
from lensgate.adapters.models.retries import jittered_backoff
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.runs import new_run_id
from lensgate.domain.calls import Call, CallFailed, CallRecord, ModelEndpoint, Request
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.trial import SentRequest, Trial, ValidatorTrial
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.domain.settings import Limits
from lensgate.flows.attempt import Attempt
from lensgate.flows.context import Runtime
from lensgate.flows.review import run_panels

T = TypeVar("T")

_SERIAL_VENDORS = ("local", "ollama_chat")


def uncached_answers() -> AnswerStore:
    return AnswerStore(None, read_cache=False, write_cache=False)


def usable_concurrency(endpoints: list[ModelEndpoint], limits: Limits) -> int:
    """Return how many calls to run at once. A local model answers one at a time, and others would time out."""
    return 1 if any(endpoint.vendor in _SERIAL_VENDORS for endpoint in endpoints) else limits.concurrency


@dataclass
class _RecordingProvider:
    """Records one run's requests and replies."""

    provider: Provider
    sample: str = ""
    """Keeps a relay from answering two runs of one case with one file."""
    sent: list[SentRequest] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        self.sent.append(SentRequest(endpoint, request))
        reply = await self.provider.complete(endpoint, request.model_copy(update={"sample": self.sample}), timeout_s)
        self.replies.append(reply.text)
        return reply

    async def aclose(self) -> None:
        """Leave the provider open, as it outlives the run."""


class CaseRunner:
    """Runs cases through one provider, with at most `concurrency` calls in flight among them."""

    def __init__(
        self,
        provider: Provider,
        concurrency: int,
        progress: Progress | None = None,
        backoff: Callable[[int], float] = jittered_backoff,
        answers: AnswerStore | None = None,
    ) -> None:
        """Without `answers`, nothing is read from the cache or stored in it."""
        self._answers = answers or uncached_answers()
        self.concurrency = concurrency
        self._provider = provider
        self._progress = progress or Progress()
        self._backoff = backoff
        self._slots = asyncio.Semaphore(concurrency)

    async def run(self, job: Job, recorder: _RecordingProvider | None = None) -> ReviewResult:
        runtime = Runtime(progress=self._progress, connect=partial(self._gateway, recorder))
        # Only a contract's checks write to the run's folder.
        attempt = Attempt(self._answers, Path(job.root or ""))
        return await run_panels(job.model_copy(update={"run_id": new_run_id()}), runtime, attempt)

    async def ask(
        self, call: Call[T], limits: Limits, recorder: _RecordingProvider | None = None
    ) -> tuple[T | None, tuple[CallRecord, ...]]:
        """Return one call's answer and its record. The answer is None if it failed, and the record says why."""
        async with self._gateway(recorder, limits, self._answers) as gateway:
            try:
                value = (await gateway.ask(call)).value
            except CallFailed:
                value = None
        return value, tuple(gateway.records)

    async def review(self, name: str, case: Case, job: Job) -> Trial:
        recorder = _RecordingProvider(self._provider, sample=name)
        result = await self.run(job, recorder)
        sent, replies = tuple(recorder.sent), tuple(recorder.replies)
        return Trial(name=name, sent=sent, replies=replies, calls=result.meta.calls, case=case, result=result)

    async def validate(self, case: ValidatorCase, call: Call[bool], limits: Limits) -> ValidatorTrial:
        recorder = _RecordingProvider(self._provider)
        safe, calls = await self.ask(call, limits, recorder)
        return ValidatorTrial(name=case.id, sent=tuple(recorder.sent), calls=calls, case=case, safe=safe)

    def _gateway(self, recorder: _RecordingProvider | None, limits: Limits, answers: AnswerStore) -> Gateway:
        provider = recorder or _RecordingProvider(self._provider)  # The gateway closes what it is given.
        # A run has the model for only its share of the time, so its deadline grows by as much.
        shared = {"concurrency": self.concurrency, "deadline_s": limits.deadline_s * self.concurrency}
        gateway = Gateway(
            limits.model_copy(update=shared),
            answers,
            providers=lambda _: provider,
            slot=lambda _: self._slots,
            backoff=self._backoff,
        )
        gateway.progress = self._progress
        return gateway
