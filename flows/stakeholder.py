"""The stakeholder panel: each lens alone, then reconciliation by code, then synthesis."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Literal

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.store.bundles import BundleFolder, bundle_folder
from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.job import Job
from lensgate.domain.result import CoverageStatus, PanelCoverage
from lensgate.domain.stakeholder.bundle import Bundle
from lensgate.domain.stakeholder.context import optional
from lensgate.domain.stakeholder.findings import Synthesis
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.questions import how_to_supply
from lensgate.domain.stakeholder.result import LensRun, Safety, StakeholderResult
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.stakeholder.analyse import lens_call, safety_call
from lensgate.stages.stakeholder.bundle import BUNDLE, LensBundles, build_bundles
from lensgate.stages.stakeholder.filter_findings import filter_findings
from lensgate.stages.stakeholder.outcome import (
    BundleResult,
    LensOutcome,
    answered,
    failed,
    merge_bundle_results,
    no_result,
    unsafe,
)
from lensgate.stages.stakeholder.packing import BundleError
from lensgate.stages.stakeholder.reconcile import Reconciled, reconcile
from lensgate.stages.stakeholder.route import isolation_of, isolation_problem, lens_endpoints, role_endpoint
from lensgate.stages.stakeholder.synthesise import synthesis_call, worth_synthesising


async def run_lens(run: RunContext, plan: StakeholderPlan, selection: Selection, folder: BundleFolder) -> LensOutcome:
    job, lens = run.job, selection.lens
    endpoints = lens_endpoints(job, lens)
    record = _initial_record(job, plan, selection)
    if problem := isolation_problem(endpoints, selection.mandatory, plan.allow_degraded_isolation):
        return _unavailable(record, problem, retryable=False)
    if problem := next(filter(None, map(endpoint_problem, endpoints)), None):
        return _unavailable(record, problem, retryable=not selection.missing)
    if selection.missing:
        why = f"Required evidence is missing: {', '.join(selection.missing)}."
        return _insufficient(record, why, " ".join(map(how_to_supply, selection.missing)))
    build = partial(build_bundles, job, selection, plan.context, endpoints[0], run.code)
    evidence = await run.step(BUNDLE, partial(_bundles_or_error, build), lens.lens)
    if isinstance(evidence, BundleError):
        return _insufficient(record, evidence.why, evidence.remedy, too_large=evidence.too_large)
    # Not in the step's thread, which a cancellation would leave free to write after the purge.
    for bundle in evidence.bundles:
        folder.write(bundle)
    readings = await gather_or_cancel(_analyse_and_check(run, selection, bundle) for bundle in evidence.bundles)
    return merge_bundle_results(
        record.model_copy(update={"omissions": evidence.omissions}), selection, readings, evidence.read
    )


async def _analyse_and_check(run: RunContext, selection: Selection, bundle: Bundle) -> BundleResult:
    """Stage A and the safety check, with one more try after an unsafe answer."""
    lens, directive = selection.lens, selection.lens.safety_directive
    endpoint = role_endpoint(run.job, lens.lens)
    first = lens_call(selection, bundle, endpoint)
    safety: Safety = "not_run" if directive else "not_required"
    for again in (False, True):
        call = lens_call(selection, bundle, endpoint, again=True) if again else first
        if isinstance(answer := await run.ask(call), Failure):
            return failed(answer, safety)
        if directive:
            check = safety_call(selection, directive, answer.text, role_endpoint(run.job, "safety"))
            if isinstance(verdict := await run.ask(check), Failure):
                return failed(verdict, safety, validator=True)
            if not verdict.value:
                continue
            run.gateway.keep(check, verdict)
            safety = "passed_on_retry" if again else "passed"
        reading = answered(answer.value, filter_findings(answer.value.envelope.findings, lens, bundle.shown()), safety)
        if reading.status != "MALFORMED_OUTPUT":
            # Under the first call in any case, as that is what a repeated review asks.
            run.gateway.keep(first, answer)
            if again:
                run.gateway.keep(call, answer)
        return reading
    return unsafe()


def _bundles_or_error(build: Callable[[], LensBundles]) -> LensBundles | BundleError:
    """As a value: an exception would fail the task, and carry file names to a Prefect server."""
    try:
        return build()
    except BundleError as obstacle:
        return obstacle


def _initial_record(job: Job, plan: StakeholderPlan, selection: Selection) -> LensRun:
    lens = selection.lens
    endpoints = lens_endpoints(job, lens)
    supplied = {item.name for item in plan.context}
    return LensRun(
        lens=lens.lens,
        mandatory=selection.mandatory,
        status="LENS_AGENT_UNAVAILABLE",
        lens_version=lens.version,
        model=endpoints[0].model,
        isolation=isolation_of(endpoints),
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


async def stakeholder_panel(run: RunContext) -> tuple[StakeholderResult, PanelCoverage]:
    plan = run.job.stakeholder or StakeholderPlan(routing="mandatory")
    with bundle_folder(run.job.run_id) as folder:
        outcomes = await _run_lenses(run, plan, folder)
        reconciled = reconcile(finding for outcome in outcomes for finding in outcome.findings)
        synthesis = await _synthesise(run, plan, reconciled) if worth_synthesising(reconciled.findings) else None
    lenses = tuple(outcome.run for outcome in outcomes)
    result = StakeholderResult(
        lenses=lenses,
        findings=reconciled.findings,
        clusters=reconciled.clusters,
        contradictions=reconciled.contradictions,
        synthesis=synthesis if isinstance(synthesis, Synthesis) else None,
        synthesis_error=synthesis.detail if isinstance(synthesis, Gap) else None,
        routing=plan.routing,
        mandatory_policy=_policy(plan, lenses),
        bypass=plan.bypass,
        context=tuple(item.model_copy(update={"text": ""}) for item in plan.context),
        questions=plan.questions,
        questions_asked=plan.questions_asked,
    )
    gaps = [gap for outcome in outcomes for gap in outcome.gaps] + ([synthesis] if isinstance(synthesis, Gap) else [])
    notices = tuple(
        f"Isolation was not enforced for {lens.lens}: it ran on a route that may use tools."
        for lens in lenses
        if lens.isolation == "behavioral" and lens.bundles
    )
    return result, PanelCoverage(tuple(gaps), _read(outcomes), (*notices, *folder.notices))


async def _run_lenses(run: RunContext, plan: StakeholderPlan, folder: BundleFolder) -> list[LensOutcome]:
    mandatory = [selection for selection in plan.selections if selection.mandatory]
    optional = [selection for selection in plan.selections if not selection.mandatory]
    with ExitStack() as hold:
        if mandatory:
            hold.enter_context(run.gateway.reserve_budget())

        async def gating() -> list[LensOutcome]:
            # Released as soon as these end, since the optional lenses may be waiting for it.
            with hold:
                return await gather_or_cancel(run_lens(run, plan, selection, folder) for selection in mandatory)

        async def advisory() -> list[LensOutcome]:
            return await gather_or_cancel(run_lens(run, plan, selection, folder) for selection in optional)

        first, second = await gather_or_cancel([gating(), advisory()])
    return first + second


async def _synthesise(run: RunContext, plan: StakeholderPlan, reconciled: Reconciled) -> Synthesis | Gap:
    """A synthesis that fails is set aside, and the findings stand."""
    endpoint = role_endpoint(run.job, "synthesis")
    if problem := isolation_problem([endpoint], mandatory=False, allow_degraded=plan.allow_degraded_isolation):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem)
    if problem := endpoint_problem(endpoint):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem, retryable=True)
    answer = await run.ask(synthesis_call(reconciled, endpoint))
    if not isinstance(answer, Failure):
        return answer.value
    kinds = (answer.kind,)
    return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=str(answer), failures=kinds, retryable=worth_retrying(kinds))


def _policy(
    plan: StakeholderPlan, lenses: Sequence[LensRun]
) -> Literal["satisfied", "bypassed", "not_satisfied", "not_applicable"]:
    if plan.bypass:
        return "bypassed"
    if not (mandatory := [lens for lens in lenses if lens.mandatory]):
        return "not_applicable"
    return "satisfied" if all(lens.has_result for lens in mandatory) else "not_satisfied"


def _read(outcomes: Sequence[LensOutcome]) -> dict[str, CoverageStatus]:
    """The most that any one lens saw of each file."""
    read: dict[str, CoverageStatus] = {}
    for outcome in outcomes:
        read |= {path: status for path, status in outcome.read.items() if read.get(path) != "reviewed"}
    return read
