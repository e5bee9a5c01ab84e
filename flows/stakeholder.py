"""The stakeholder panel: each lens alone, then reconciliation by code, then synthesis."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Literal

from lensgate.adapters.models.catalog import route_problem
from lensgate.adapters.store.bundles import BundleFolder, bundle_folder
from lensgate.domain.calls import Failure
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.panel import Account
from lensgate.domain.result import CoverageStatus
from lensgate.domain.stakeholder.findings import Synthesis
from lensgate.domain.stakeholder.outcome import LensOutcome
from lensgate.domain.stakeholder.plan import StakeholderPlan
from lensgate.domain.stakeholder.reconcile import Reconciled, reconcile
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from lensgate.domain.stakeholder.synthesis import worth_synthesising
from lensgate.flows.engine import together
from lensgate.flows.run import Run
from lensgate.flows.stakeholder_lens import run_lens
from lensgate.stages.stakeholder.isolation import isolation_problem, role_route
from lensgate.stages.stakeholder.synthesise import synthesis_call


async def stakeholder_panel(run: Run) -> tuple[StakeholderResult, Account]:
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
    return result, Account(tuple(gaps), _read(outcomes), (*notices, *folder.notices))


async def _run_lenses(run: Run, plan: StakeholderPlan, folder: BundleFolder) -> list[LensOutcome]:
    mandatory = [selection for selection in plan.selections if selection.mandatory]
    optional = [selection for selection in plan.selections if not selection.mandatory]
    with ExitStack() as hold:
        if mandatory:
            hold.enter_context(run.gateway.gating_work())

        async def gating() -> list[LensOutcome]:
            # Released as soon as these end, since the optional lenses may be waiting for it.
            with hold:
                return await together(run_lens(run, plan, selection, folder) for selection in mandatory)

        async def advisory() -> list[LensOutcome]:
            return await together(run_lens(run, plan, selection, folder) for selection in optional)

        first, second = await together([gating(), advisory()])
    return first + second


async def _synthesise(run: Run, plan: StakeholderPlan, reconciled: Reconciled) -> Synthesis | Gap:
    """A synthesis that fails is set aside, and the findings stand."""
    route = role_route(run.job, "synthesis")
    if problem := isolation_problem([route], mandatory=False, allow_degraded=plan.allow_degraded_isolation):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem)
    if problem := route_problem(route):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem, retryable=True)
    answer = await run.ask(synthesis_call(reconciled, route))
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
