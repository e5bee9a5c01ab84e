"""Review and judge each case of a backtest, or only size its requests."""

import asyncio
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from typing import Any

from lensgate.adapters.models.budget import CallMeter, CallScheduler, Ticket, estimate
from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.provider import Provider, Reply
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.version import version
from lensgate.commands.backtest.target import BacktestTarget, PreparedCase
from lensgate.commands.dry_run import preview
from lensgate.commands.evaluation.runner import CaseRunner, usable_concurrency
from lensgate.domain.backtest import scoring
from lensgate.domain.backtest.result import Backtest, BacktestPlan, CaseResult, PlannedCase
from lensgate.domain.calls import Call, CallRecord, Failure, ModelEndpoint, Request, Stage, cost_usd
from lensgate.domain.errors import StoreError
from lensgate.domain.job import Job
from lensgate.domain.relay import is_awaited, relay_notices
from lensgate.domain.result import Usage
from lensgate.domain.settings import Limits
from lensgate.domain.usage import total_usage
from lensgate.flows.context import gather_or_cancel
from lensgate.stages.backtest.catch import catch_call
from lensgate.stages.backtest.plain import plain_call


async def backtest(target: BacktestTarget, on_result: Callable[[CaseResult], None]) -> Backtest:
    """Measure every case. A failed call leaves its own case unmeasured, and never stops the others."""
    options, began = target.options, time.monotonic()
    concurrency = min(
        usable_concurrency(list(each.job.endpoints.values()), each.job.config.limits) for each in target.cases
    )
    concurrency = options.concurrency or concurrency
    answers = AnswerStore(None, read_cache=not options.no_cache, write_cache=not options.no_cache)
    turns = asyncio.Semaphore(concurrency)  # A review's deadline starts when it gets its turn.
    async with aclosing(_CostLimitedProvider(ProviderDispatcher(), options.max_cost_usd)) as provider:
        scorer = _CaseScorer(CaseRunner(provider, concurrency, answers=answers), answers, options.plain)

        async def one(prepared: PreparedCase) -> CaseResult:
            async with turns:
                result = await scorer.measure(prepared)
            on_result(result)
            return result

        cases = await gather_or_cancel(map(one, target.cases))
    rules = scoring.PLAIN_RULES if options.plain else scoring.PANEL_RULES
    return Backtest(
        lensgate_version=version(),
        date=datetime.now(UTC).replace(microsecond=0),
        setup=target.setup,
        scores=scoring.scores(cases, rules),
        splits=scoring.splits(cases, rules),
        discarded=None if options.plain else scoring.vote_effect(cases),
        per_review=scoring.review_cost(cases),
        spent=total_usage(
            [call for call in scorer.calls if call.answered or is_awaited(call)], time.monotonic() - began, None
        ),
        cases=tuple(cases),
        notices=(*target.notices, *sorted(scorer.notices), *relay_notices(scorer.calls)),
    )


class _CaseScorer:
    def __init__(self, runner: CaseRunner, answers: AnswerStore, plain: bool) -> None:
        self.calls: list[CallRecord] = []
        self.notices: set[str] = set()
        self._runner = runner
        self._answers = answers
        self._plain = plain

    async def measure(self, prepared: PreparedCase) -> CaseResult:
        """Review a case, and judge it as soon as its own review is complete."""
        job, fix = prepared.job, prepared.fix
        facts = await (self._plain_review(job) if self._plain else self._panel_review(job))
        case = CaseResult(**dict(prepared.case), **facts)
        if case.failures or not fix:
            return case
        if unknown := sorted(case.overrule.keys() - {finding.id for finding in case.findings}):
            self.notices.add(f"{case.name} overrules {', '.join(unknown)}, which this review did not propose.")
        if not case.findings:
            return case
        call = catch_call(fix, case.findings, job.endpoints[job.config.model("catch")])
        ruling, calls = await self._runner.ask(call, job.config.limits)
        judged: dict[str, object] = {"judge_usage": self._usage(calls), "failures": _failures(calls)}
        if ruling is not None:
            findings = scoring.with_catches(case.findings, ruling.catches, case.overrule)
            judged |= {"findings": tuple(findings), "explanation": ruling.explanation}
        return case.model_copy(update=judged)

    async def _panel_review(self, job: Job) -> dict[str, Any]:
        result = await self._runner.run(job)
        self.notices.update(result.meta.notices)
        return {
            "findings": scoring.findings_of(result, job.profiles),
            "failures": scoring.failures_of(result),
            "gaps": result.meta.incomplete,
            "usage": self._usage(result.meta.calls),
        }

    async def _plain_review(self, job: Job) -> dict[str, Any]:
        findings, calls = await self._runner.ask(plain_call(job), job.config.limits)
        return {"findings": findings or (), "failures": _failures(calls), "usage": self._usage(calls)}

    def _usage(self, calls: Sequence[CallRecord]) -> Usage:
        """Total the calls at what their answers first cost, so that a resumed backtest gives the same figures."""
        self.calls += calls
        return total_usage([self._as_first_paid(call) for call in calls], 0, None)

    def _as_first_paid(self, call: CallRecord) -> CallRecord:
        with suppress(StoreError):  # The gateway has given a notice.
            if call.source == "cache" and (stored := self._answers.get("cache", call.key)):
                return call.model_copy(update={"source": "run", **stored.paid.model_dump()})
        return call


def _failures(calls: Sequence[CallRecord]) -> tuple[Failure, ...]:
    return tuple(call.failure for call in calls if call.failure)


class _CostLimitedProvider:
    """Holds all the reviews to one cost limit. Each review's gateway sees only what that review spends."""

    def __init__(self, provider: Provider, max_cost_usd: float | None) -> None:
        self._provider = provider
        limits = Limits(concurrency=sys.maxsize, max_tokens=sys.maxsize, max_cost_usd=max_cost_usd)
        self._scheduler = CallScheduler(limits)

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        call = Call("backtest", Stage("backtest"), endpoint, request, str)
        ticket = Ticket(estimate(call), gating=True)
        async with self._scheduler.turn(ticket):
            reply = await self._provider.complete(endpoint, request, timeout_s)
            self._scheduler.charge(ticket, CallMeter(call).add(reply))
        return reply

    async def aclose(self) -> None:
        await self._provider.aclose()


def dry_run(target: BacktestTarget) -> BacktestPlan:
    cases = tuple(_planned(each, target.options.plain) for each in target.cases)
    return BacktestPlan(setup=target.setup, cases=cases, notices=target.notices)


def _planned(prepared: PreparedCase, plain: bool) -> PlannedCase:
    if plain:
        call = plain_call(prepared.job)
        price, tokens = call.endpoint.price, call.request.input_tokens
        calls, least, most = 1, cost_usd(price, tokens, 0), cost_usd(price, tokens, call.request.max_tokens)
    else:
        plan = preview(prepared.job)
        calls = sum(each.fits and not each.cached for each in plan.calls)
        tokens, least, most = plan.input_tokens, plan.input_cost_usd, plan.max_cost_usd
    return PlannedCase(**dict(prepared.case), calls=calls, input_tokens=tokens, input_cost_usd=least, max_cost_usd=most)
