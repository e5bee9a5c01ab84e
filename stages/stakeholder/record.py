"""The record of each lens before it runs, and of the whole panel afterwards."""

from collections.abc import Sequence
from typing import Literal

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.domain.calls import FailureKind
from lensgate.domain.gaps import Gap
from lensgate.domain.job import Job
from lensgate.domain.result import CoverageStatus, PanelCoverage
from lensgate.domain.stakeholder.context import optional_items
from lensgate.domain.stakeholder.findings import Synthesis
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.questions import how_to_supply
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from lensgate.stages.stakeholder.outcome import LensOutcome, no_result
from lensgate.stages.stakeholder.reconcile import Reconciled
from lensgate.stages.stakeholder.route import binary_only_problem, isolation_of, isolation_problem, lens_endpoints


def cannot_run(record: LensRun, plan: StakeholderPlan, selection: Selection, job: Job) -> LensOutcome | None:
    """Return the outcome of a lens that lacks a usable model or its required evidence."""
    endpoints = lens_endpoints(job, selection.lens)
    if problem := isolation_problem(endpoints, selection.mandatory, plan.allow_degraded_isolation):
        return _unavailable(record, problem, retryable=False)
    if problem := next(filter(None, map(endpoint_problem, endpoints)), None):
        return _unavailable(record, problem, retryable=not selection.missing)
    if selection.missing:
        why = f"Required evidence is missing: {', '.join(selection.missing)}."
        return insufficient(record, why, " ".join(map(how_to_supply, selection.missing)))
    if problem := binary_only_problem(job, selection):
        return insufficient(record, problem, "Have a person check them, then pass --no-mandatory-lenses REASON.")
    return None


def initial_record(job: Job, plan: StakeholderPlan, selection: Selection) -> LensRun:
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
        missing_optional=tuple(name for name in optional_items(lens) if name not in supplied),
        safety="not_run" if lens.safety_directive else "not_required",
    )


def _unavailable(record: LensRun, problem: str, *, retryable: bool) -> LensOutcome:
    record = record.model_copy(update={"detail": problem})
    return LensOutcome(record, gaps=(no_result(record, retryable=retryable),))


def insufficient(record: LensRun, why: str, remedy: str, *, too_large: bool = False) -> LensOutcome:
    record = record.model_copy(
        update={
            "status": "INSUFFICIENT_EVIDENCE",
            "detail": f"{why} {remedy}",
            "why_insufficient": why,
            "what_would_make_actionable": remedy,
        }
    )
    return LensOutcome(record, gaps=(no_result(record, failures=(FailureKind.TOO_LARGE,) if too_large else ()),))


def panel_result(
    plan: StakeholderPlan,
    outcomes: Sequence[LensOutcome],
    reconciled: Reconciled,
    synthesis: Synthesis | Gap | None,
    purge_notices: Sequence[str],
) -> tuple[StakeholderResult, PanelCoverage]:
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
    return result, PanelCoverage(tuple(gaps), _read(outcomes), (*notices, *purge_notices))


def _policy(
    plan: StakeholderPlan, lenses: Sequence[LensRun]
) -> Literal["satisfied", "bypassed", "not_satisfied", "not_applicable"]:
    if plan.bypass:
        return "bypassed"
    if not (mandatory := [lens for lens in lenses if lens.mandatory]):
        return "not_applicable"
    return "satisfied" if all(lens.has_result for lens in mandatory) else "not_satisfied"


def _read(outcomes: Sequence[LensOutcome]) -> dict[str, CoverageStatus]:
    """Return the most that any one lens saw of each file."""
    read: dict[str, CoverageStatus] = {}
    for outcome in outcomes:
        read |= {path: status for path, status in outcome.read.items() if read.get(path) != "reviewed"}
    return read
