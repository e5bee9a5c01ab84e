"""The stakeholder panel: each lens alone, then reconciliation by code, then synthesis."""

from contextlib import ExitStack

from lensgate.adapters.store.bundles import BundleFolder, bundle_folder
from lensgate.domain.calls import Failure
from lensgate.domain.gaps import Gap
from lensgate.domain.result import PanelCoverage
from lensgate.domain.stakeholder.bundle import Bundle
from lensgate.domain.stakeholder.findings import Synthesis
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.result import Safety, StakeholderResult
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.pipeline import BUNDLE, RECONCILE, SAFETY
from lensgate.stages.stakeholder.analyse import lens_call, safety_call
from lensgate.stages.stakeholder.bundle import bundles_or_error
from lensgate.stages.stakeholder.filter_findings import filter_findings
from lensgate.stages.stakeholder.outcome import (
    BundleResult,
    LensOutcome,
    answered,
    failed,
    merge_bundle_results,
    needs_plain_reply,
    unsafe,
    with_plain_reply,
)
from lensgate.stages.stakeholder.packing import BundleError
from lensgate.stages.stakeholder.reconcile import Reconciled, reconcile
from lensgate.stages.stakeholder.record import cannot_run, initial_record, insufficient, panel_result
from lensgate.stages.stakeholder.route import role_endpoint
from lensgate.stages.stakeholder.synthesise import cannot_synthesise, synthesis_call, synthesis_gap, worth_synthesising


async def stakeholder_panel(run: RunContext) -> tuple[StakeholderResult, PanelCoverage] | None:
    if (plan := run.job.stakeholder) is None:
        return None
    with bundle_folder(run.job.run_id) as folder:
        outcomes = await _run_lenses(run, plan, folder)
        findings = [finding for outcome in outcomes for finding in outcome.findings]
        reconciled = await run.engine.step(RECONCILE, lambda: reconcile(findings))
        synthesis = await _synthesise(run, plan, reconciled) if worth_synthesising(reconciled.findings) else None
    return panel_result(plan, outcomes, reconciled, synthesis, folder.notices)


async def _run_lenses(run: RunContext, plan: StakeholderPlan, folder: BundleFolder) -> list[LensOutcome]:
    mandatory = [selection for selection in plan.selections if selection.mandatory]
    optional = [selection for selection in plan.selections if not selection.mandatory]
    with ExitStack() as hold:
        if mandatory:
            hold.enter_context(run.gateway.reserve_budget())

        async def gating() -> list[LensOutcome]:
            # Released as soon as these end, since the optional lenses may be waiting for it.
            with hold:
                return await gather_or_cancel(_run_lens(run, plan, selection, folder) for selection in mandatory)

        async def advisory() -> list[LensOutcome]:
            return await gather_or_cancel(_run_lens(run, plan, selection, folder) for selection in optional)

        first, second = await gather_or_cancel([gating(), advisory()])
    return first + second


async def _run_lens(run: RunContext, plan: StakeholderPlan, selection: Selection, folder: BundleFolder) -> LensOutcome:
    job = run.job
    record = initial_record(job, plan, selection)
    if outcome := cannot_run(record, plan, selection, job):
        return outcome
    built = await run.engine.step(BUNDLE, lambda: bundles_or_error(job, plan, selection, run.code), selection.lens.lens)
    if isinstance(built, BundleError):
        return insufficient(record, built.why, built.remedy, too_large=built.too_large)
    # Not in the step's thread, which a cancellation would leave free to write after the purge.
    for bundle in built.bundles:
        folder.write(bundle)
    results = await gather_or_cancel(_review_bundle(run, selection, bundle) for bundle in built.bundles)
    record = record.model_copy(update={"omissions": built.omissions})
    return merge_bundle_results(record, selection, results, built.read)


async def _review_bundle(run: RunContext, selection: Selection, bundle: Bundle) -> BundleResult:
    result = await _analyse_and_check(run, selection, bundle, plain_only=False)
    if needs_plain_reply(selection, result):
        return with_plain_reply(result, await _analyse_and_check(run, selection, bundle, plain_only=True))
    return result


async def _analyse_and_check(
    run: RunContext, selection: Selection, bundle: Bundle, *, plain_only: bool
) -> BundleResult:
    """Run Stage A and the safety check on one bundle, with one more try after an unsafe answer."""
    lens, directive = selection.lens, selection.lens.safety_directive
    endpoint = role_endpoint(run.job, lens.lens)
    first = lens_call(selection, bundle, endpoint, plain_only=plain_only)
    safety: Safety = "not_run" if directive else "not_required"
    for again in map(bool, range(1 + SAFETY.reruns_if_rejected)):
        call = lens_call(selection, bundle, endpoint, again=True, plain_only=plain_only) if again else first
        if isinstance(answer := await run.ask(call), Failure):
            return failed(answer, safety)
        if directive:
            check = safety_call(selection, directive, answer.text, role_endpoint(run.job, "safety"))
            if isinstance(verdict := await run.ask(check), Failure):
                return failed(verdict, safety, validator=True)
            if not verdict.value:
                continue
            run.gateway.commit_answer(check, verdict)
            safety = "passed_on_retry" if again else "passed"
        result = answered(answer.value, filter_findings(answer.value.envelope.findings, lens, bundle.shown()), safety)
        if result.status != "MALFORMED_OUTPUT":
            # Cache the safe answer under the first request's key, so that the next review finds it.
            run.gateway.commit_answer(first, answer)
            if again:
                run.gateway.commit_answer(call, answer)
        return result
    return unsafe()


async def _synthesise(run: RunContext, plan: StakeholderPlan, reconciled: Reconciled) -> Synthesis | Gap:
    """Run Stage C. If it fails, return a gap, and the findings stand."""
    endpoint = role_endpoint(run.job, "synthesis")
    if gap := cannot_synthesise(endpoint, plan.allow_degraded_isolation):
        return gap
    answer = await run.ask(synthesis_call(reconciled, endpoint))
    return synthesis_gap(answer) if isinstance(answer, Failure) else answer.value
