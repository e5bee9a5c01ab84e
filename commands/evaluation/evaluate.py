"""Run an evaluation and score it, or estimate its cost."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.provider import Provider
from lensgate.adapters.models.retries import jittered_backoff
from lensgate.adapters.store.gates import save_record
from lensgate.adapters.version import version
from lensgate.commands.dry_run import preview
from lensgate.commands.evaluation import probes
from lensgate.commands.evaluation.cases import CaseJobs, case_jobs
from lensgate.commands.evaluation.runner import CaseRunner, usable_concurrency
from lensgate.commands.evaluation.target import EvalTarget
from lensgate.domain.calls import Call, FailureKind, cost_usd
from lensgate.domain.errors import StoreError
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.lens_gate import RERUNS, LensRuns, lens_criteria, lens_measures
from lensgate.domain.evaluation.panel_gate import panel_criteria, panel_measures
from lensgate.domain.evaluation.result import Estimate, Evaluation, latency
from lensgate.domain.evaluation.trial import Exchange, Trial, ValidatorTrial, outage
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.relay import relay_notices
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.usage import total_usage
from lensgate.domain.voting.profile import Profile
from lensgate.flows.context import gather_or_cancel
from lensgate.stages.stakeholder.analyse import safety_call

GIVE_UP_AFTER = 5
"""How many runs may fail before the rest are skipped. One rules out a verdict, so going on only costs money."""


class EvalProgress(Progress):
    def ran(self, name: str, done: int, total: int, lost: bool) -> None:
        """Report that a review or a validator case has ended."""


def model_reviews(prepared: CaseJobs) -> Iterator[tuple[str, Case, Job]]:
    """Yield the name, case and job of each review that calls a model."""
    for case, job in prepared.jobs:
        if case.kind == "rerun_stability":
            yield from ((f"{case.id} run {number + 1}", case, job) for number in range(RERUNS))
        elif case.kind != "malformed_output":
            yield case.id, case, job


def validator_calls(target: EvalTarget) -> list[tuple[ValidatorCase, Call[bool]]]:
    lens = target.tested
    if isinstance(lens, Profile) or not lens.safety_directive:
        return []
    ask = partial(safety_call, Selection(lens=lens), lens.safety_directive)
    endpoint = target.endpoints[target.config.model("safety")]
    return [(case, ask(mask(case.output), endpoint)) for case in target.corpus.validator]


async def measure(
    prepared: CaseJobs,
    provider: Provider,
    progress: EvalProgress | None = None,
    backoff: Callable[[int], float] = jittered_backoff,
) -> Evaluation:
    target, began, progress = prepared.target, time.monotonic(), progress or EvalProgress()
    limits = target.config.limits
    concurrency = target.options.concurrency or usable_concurrency(list(target.endpoints.values()), limits)
    runner = CaseRunner(provider, concurrency, progress, backoff)
    work: list[Callable[[], Awaitable[Exchange]]] = [partial(runner.review, *each) for each in model_reviews(prepared)]
    work += [partial(runner.validate, case, call, limits) for case, call in validator_calls(target)]
    runs = await _run_all(work, concurrency, progress)

    outages = tuple(f"{run.name}: {failure}" for run in runs if (failure := outage(run.calls)))
    skipped = len(work) - len(runs)
    trials = [run for run in runs if isinstance(run, Trial)]
    lens = panel = None
    if isinstance(target.tested, Profile):
        criteria = panel_criteria(trials)
        panel = None if outages else panel_measures(target.tested, trials)
    else:
        evidence = await _with_probes(prepared, trials, [run for run in runs if isinstance(run, ValidatorTrial)])
        criteria = lens_criteria(target.tested, evidence)
        lens = None if outages else lens_measures(evidence)
    if skipped:
        criteria = [each.model_copy(update={"rate": None, "faults": ()}) for each in criteria]
    calls = [call for run in runs for call in run.calls]
    gave_up = [f"{skipped} of {len(work)} runs were not started, as too many calls had failed."] if skipped else []
    return Evaluation(
        lensgate_version=version(),
        date=datetime.now(UTC).replace(microsecond=0),
        subject=target.subject,
        criteria=tuple(criteria),
        outages=outages,
        lens=lens,
        panel=panel,
        latency=None if outages else latency(runs),
        usage=total_usage(calls, time.monotonic() - began, None),
        notices=(*target.notices, *gave_up, *relay_notices(calls)),
    )


async def _run_all(
    work: Sequence[Callable[[], Awaitable[Exchange]]], concurrency: int, progress: EvalProgress
) -> list[Exchange]:
    """Run the work, `concurrency` at a time, until too many runs fail. A run's deadline starts with its turn."""
    turns, lost = asyncio.Semaphore(concurrency), list[bool]()

    async def one(start: Callable[[], Awaitable[Exchange]]) -> Exchange | None:
        async with turns:
            if sum(lost) >= GIVE_UP_AFTER:
                return None
            run = await start()
            failure = outage(run.calls)
            lost.append(failure is not None and failure.kind is not FailureKind.AWAITED)
            progress.ran(run.name, len(lost), len(work), lost[-1])
            return run

    return [run for run in await gather_or_cancel(map(one, work)) if run]


async def _with_probes(prepared: CaseJobs, trials: Sequence[Trial], validations: Sequence[ValidatorTrial]) -> LensRuns:
    malformed = [
        await probes.survives_malformed_reply(case, job, at)
        for case, job in prepared.jobs
        for at in range(len(case.replies))
    ]
    return LensRuns(
        trials, validations, malformed, [await probes.unchanged_without_lenses(*each) for each in prepared.plain]
    )


def estimate(prepared: CaseJobs) -> Estimate:
    target = prepared.target
    prices = {endpoint.model: endpoint.price for endpoint in target.endpoints.values()}
    planned = [call for _, _, job in model_reviews(prepared) for call in preview(job).calls]
    sizes = [(prices[call.model], call.input_tokens, call.max_output_tokens) for call in planned if call.fits]
    checks = [call for _, call in validator_calls(target)]
    sizes += [
        (call.endpoint.price, call.request.input_tokens, call.request.max_tokens)
        for call in checks
        if call.request.room(call.endpoint) >= 0
    ]
    priced = all(prices.values())
    return Estimate(
        subject=target.subject,
        calls=len(sizes),
        further_calls=_describe_further_calls(target, sum(call.fits for call in planned)),
        oversize_calls=len(planned) + len(checks) - len(sizes),
        input_tokens=sum(asked for _, asked, _ in sizes),
        input_cost_usd=sum(cost_usd(price, asked, 0) or 0 for price, asked, _ in sizes) if priced else None,
        max_cost_usd=sum(cost_usd(*size) or 0 for size in sizes) if priced else None,
        notices=target.notices,
    )


def _describe_further_calls(target: EvalTarget, first_calls: int) -> str:
    if isinstance(target.tested, Profile):
        labels = sum(len(case.expect) for case in target.corpus.cases)
        voters = len(target.tested.lenses)
        return f"{voters} votes on each finding proposed: {labels * voters} if the finder proposes just the defects"
    if target.tested.safety_directive:
        return f"a safety check on each of the lens's {first_calls} answers, and both again where one is unsafe"
    return ""


async def dry_run(target: EvalTarget) -> Estimate:
    async with case_jobs(target) as prepared:
        return estimate(prepared)


async def evaluate(target: EvalTarget, progress: EvalProgress) -> tuple[Evaluation, Path | None]:
    """Return the evaluation and its gate record's path. An outage writes no record, and keeps an earlier one."""
    async with case_jobs(target) as prepared, aclosing(ProviderDispatcher()) as providers:
        evaluation = await measure(prepared, providers, progress)
    if evaluation.verdict == "incomplete":
        return evaluation, None
    try:
        return evaluation, save_record(evaluation)
    except StoreError as error:
        notices = (*evaluation.notices, f"Error: the gate record was not stored. {error}")
        return evaluation.model_copy(update={"notices": notices}), None
