"""One lens, from its bundles to its outcome. Nothing that it writes is stored or shown until it has passed."""

from collections.abc import Callable
from functools import partial

from lensgate.adapters.models.catalog import route_problem
from lensgate.adapters.store.bundles import BundleFolder
from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.job import Job
from lensgate.domain.stakeholder.bundle import Bundle
from lensgate.domain.stakeholder.context import optional
from lensgate.domain.stakeholder.outcome import LensOutcome, Reading, answered, conclude, failed, no_result, unsafe
from lensgate.domain.stakeholder.packing import CannotShow
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.questions import how_to_supply
from lensgate.domain.stakeholder.result import LensRun, Safety
from lensgate.domain.stakeholder.sifting import sift
from lensgate.flows.engine import together
from lensgate.flows.run import Run
from lensgate.stages.stakeholder.analyse import lens_call
from lensgate.stages.stakeholder.bundle import BUNDLE, Evidence, build_bundles
from lensgate.stages.stakeholder.isolation import isolation_of, isolation_problem, lens_routes, role_route
from lensgate.stages.stakeholder.safety import safety_call


async def run_lens(run: Run, plan: StakeholderPlan, selection: Selection, folder: BundleFolder) -> LensOutcome:
    job, lens = run.job, selection.lens
    routes = lens_routes(job, lens)
    record = _not_run(job, plan, selection)
    if problem := isolation_problem(routes, selection.mandatory, plan.allow_degraded_isolation):
        return _unavailable(record, problem, retryable=False)
    if problem := next(filter(None, map(route_problem, routes)), None):
        return _unavailable(record, problem, retryable=not selection.missing)
    if selection.missing:
        why = f"Required evidence is missing: {', '.join(selection.missing)}."
        return _insufficient(record, why, " ".join(map(how_to_supply, selection.missing)))
    build = partial(build_bundles, job, selection, plan.context, routes[0], run.code)
    evidence = await run.step(BUNDLE, partial(_or_obstacle, build), lens.lens)
    if isinstance(evidence, CannotShow):
        return _insufficient(record, evidence.why, evidence.remedy, too_large=evidence.too_large)
    # Not in the step's thread, which a cancellation would leave free to write after the purge.
    for bundle in evidence.bundles:
        folder.write(bundle)
    readings = await together(_read(run, selection, bundle) for bundle in evidence.bundles)
    return conclude(record.model_copy(update={"omissions": evidence.omissions}), selection, readings, evidence.read)


async def _read(run: Run, selection: Selection, bundle: Bundle) -> Reading:
    """Stage A and the safety check, with one more try after an unsafe answer."""
    lens, directive = selection.lens, selection.lens.safety_directive
    route = role_route(run.job, lens.lens)
    first = lens_call(selection, bundle, route)
    safety: Safety = "not_run" if directive else "not_required"
    for again in (False, True):
        call = lens_call(selection, bundle, route, again=True) if again else first
        if isinstance(answer := await run.ask(call), Failure):
            return failed(answer, safety)
        if directive:
            check = safety_call(selection, directive, answer.text, role_route(run.job, "safety"))
            if isinstance(verdict := await run.ask(check), Failure):
                return failed(verdict, safety, validator=True)
            if not verdict.value:
                continue
            run.gateway.keep(check, verdict)
            safety = "passed_on_retry" if again else "passed"
        reading = answered(answer.value, sift(answer.value.envelope.findings, lens, bundle.shown()), safety)
        if reading.status != "MALFORMED_OUTPUT":
            # Under the first call in any case, as that is what a repeated review asks.
            run.gateway.keep(first, answer)
            if again:
                run.gateway.keep(call, answer)
        return reading
    return unsafe()


def _or_obstacle(build: Callable[[], Evidence]) -> Evidence | CannotShow:
    """As a value: an exception would fail the task, and carry file names to a Prefect server."""
    try:
        return build()
    except CannotShow as obstacle:
        return obstacle


def _not_run(job: Job, plan: StakeholderPlan, selection: Selection) -> LensRun:
    lens = selection.lens
    routes = lens_routes(job, lens)
    supplied = {item.name for item in plan.context}
    return LensRun(
        lens=lens.lens,
        mandatory=selection.mandatory,
        status="LENS_AGENT_UNAVAILABLE",
        lens_version=lens.version,
        model=routes[0].model,
        isolation=isolation_of(routes),
        escalation_policy=lens.escalation_policy,
        reasons=selection.reasons,
        disclaimer=lens.scope_disclaimer,
        missing_required=selection.missing,
        missing_optional=tuple(name for name in optional(lens) if name not in supplied),
        safety="not_run" if lens.safety_directive else "not_required",
    )


def _unavailable(record: LensRun, problem: str, *, retryable: bool) -> LensOutcome:
    record = record.model_copy(update={"detail": problem})
    return LensOutcome(record, gaps=(no_result(record, retryable=retryable),))


def _insufficient(record: LensRun, why: str, remedy: str, *, too_large: bool = False) -> LensOutcome:
    record = record.model_copy(
        update={
            "status": "INSUFFICIENT_EVIDENCE",
            "detail": f"{why} {remedy}",
            "why_insufficient": why,
            "what_would_make_actionable": remedy,
        }
    )
    return LensOutcome(record, gaps=(no_result(record, failures=(FailureKind.TOO_LARGE,) * too_large),))
