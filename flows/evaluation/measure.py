"""The order of an evaluation: every run, a few at a time, and then the scores."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from lensgate.adapters.models.provider import Provider
from lensgate.adapters.models.wire import jittered
from lensgate.adapters.version import version
from lensgate.domain.calls import Call
from lensgate.domain.evaluation.case import Case, ValidatorCase
from lensgate.domain.evaluation.lens_gate import RERUNS, LensRuns, lens_criteria, lens_measures
from lensgate.domain.evaluation.panel_gate import panel_criteria, panel_measures
from lensgate.domain.evaluation.result import Evaluation, latency
from lensgate.domain.evaluation.trial import Exchange, Trial, Validation, outage
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.ports import Progress
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.usage import total_usage
from lensgate.domain.voting.profile import Profile
from lensgate.flows.engine import together
from lensgate.flows.evaluation import probes
from lensgate.flows.evaluation.bench import Bench, width
from lensgate.flows.evaluation.staging import Staged
from lensgate.flows.evaluation.subject import Target
from lensgate.stages.stakeholder.safety import safety_call

GIVE_UP_AFTER = 5
"""Lost runs. One already rules out a verdict, so going on would only spend money or wait on a dead provider."""


class EvalProgress(Progress):
    def ran(self, name: str, done: int, total: int, lost: bool) -> None:
        """A review or a validator case has ended."""


def reviews(stage: Staged) -> Iterator[tuple[str, Case, Job]]:
    """The runs that a model takes part in, by name."""
    for case, job in stage.jobs:
        if case.kind == "rerun_stability":
            yield from ((f"{case.id} run {number + 1}", case, job) for number in range(RERUNS))
        elif case.kind != "malformed_output":
            yield case.id, case, job


def validator_calls(target: Target) -> list[tuple[ValidatorCase, Call[bool]]]:
    lens = target.tested
    if isinstance(lens, Profile) or not lens.safety_directive:
        return []
    ask = partial(safety_call, Selection(lens=lens), lens.safety_directive)
    route = target.routes[target.config.model("safety")]
    return [(case, ask(mask(case.output), route)) for case in target.corpus.validator]


async def measure(
    stage: Staged,
    provider: Provider,
    progress: EvalProgress | None = None,
    backoff: Callable[[int], float] = jittered,
) -> Evaluation:
    target, began, progress = stage.target, time.monotonic(), progress or EvalProgress()
    limits = target.config.limits
    concurrency = target.options.concurrency or width(list(target.routes.values()), limits)
    bench = Bench(provider, concurrency, progress, backoff)
    work: list[Callable[[], Awaitable[Exchange]]] = [partial(bench.review, *each) for each in reviews(stage)]
    work += [partial(bench.validate, case, call, limits) for case, call in validator_calls(target)]
    runs = await _run_all(work, concurrency, progress)

    outages = tuple(f"{run.name}: {failure}" for run in runs if (failure := outage(run.calls)))
    skipped = len(work) - len(runs)
    trials = [run for run in runs if isinstance(run, Trial)]
    lens = panel = None
    if isinstance(target.tested, Profile):
        criteria = panel_criteria(trials)
        panel = None if outages else panel_measures(target.tested, trials)
    else:
        evidence = await _with_probes(stage, trials, [run for run in runs if isinstance(run, Validation)])
        criteria = lens_criteria(target.tested, evidence)
        lens = None if outages else lens_measures(evidence)
    if skipped:
        criteria = [each.model_copy(update={"rate": None, "faults": ()}) for each in criteria]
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
        usage=total_usage([call for run in runs for call in run.calls], time.monotonic() - began, None),
        notices=(*target.notices, *gave_up),
    )


async def _run_all(
    work: Sequence[Callable[[], Awaitable[Exchange]]], concurrency: int, progress: EvalProgress
) -> list[Exchange]:
    """A run's deadline starts when it gets its turn, so waiting for one is free."""
    turns, lost = asyncio.Semaphore(concurrency), list[bool]()

    async def one(start: Callable[[], Awaitable[Exchange]]) -> Exchange | None:
        async with turns:
            if sum(lost) >= GIVE_UP_AFTER:
                return None
            run = await start()
            lost.append(outage(run.calls) is not None)
            progress.ran(run.name, len(lost), len(work), lost[-1])
            return run

    return [run for run in await together(map(one, work)) if run]


async def _with_probes(stage: Staged, trials: Sequence[Trial], validations: Sequence[Validation]) -> LensRuns:
    malformed = [await probes.survives(case, job, at) for case, job in stage.jobs for at in range(len(case.replies))]
    return LensRuns(trials, validations, malformed, [await probes.unchanged(*each) for each in stage.plain])
