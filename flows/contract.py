"""The contract panel: the checks once, then every judge side by side."""

from datetime import UTC, datetime

from lensgate.adapters.contract.checks import load_check_result, run_check, store_check_result
from lensgate.adapters.contract.environment import secrets_set_by
from lensgate.adapters.contract.workspace import ChecksCannotRun, Workspace, workspace
from lensgate.domain.contract.result import CheckResult, ContractResult
from lensgate.domain.contract.terms import Check
from lensgate.domain.result import PanelCoverage
from lensgate.flows.context import RunContext, gather_or_cancel
from lensgate.stages.contract.judge import check_stage, judge_calls, judgement, not_run, surroundings
from lensgate.stages.contract.verdict import contract_coverage, contract_verdict, nothing_to_judge
from lensgate.stages.pipeline import JUDGE_CONTEXT


async def contract_panel(run: RunContext) -> tuple[ContractResult, PanelCoverage] | None:
    job, settings = run.job, run.job.config.contract
    if job.contract is None:
        return None
    if job.change.is_empty:
        return nothing_to_judge(job.contract.title, settings.veto), PanelCoverage()
    with run.gateway.reserve_budget():
        # Read before any check runs, since one that runs in place may rewrite files.
        around = await run.engine.step(JUDGE_CONTEXT, lambda: surroundings(run.code, job.change, job.config))
        checks = await _checks(run)
        calls = judge_calls(job, job.contract, checks, around)
        outcomes = await gather_or_cancel(run.ask(call) for call in calls)
    judges = [judgement(*each) for each in zip(settings.lenses, calls, outcomes, strict=True)]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    result = contract_verdict(job.contract.title, checks, judges, settings.veto, now)
    return result, contract_coverage(result, job.change)


async def _checks(run: RunContext) -> list[CheckResult]:
    """Run the checks in order and in one folder, so that a test can use what the build before it made."""
    checks = run.job.config.checks
    results = {check: result for check in checks if (result := load_check_result(run.folder, check))}
    if pending := [check for check in checks if check not in results]:
        try:
            async with workspace(run.job, run.folder) as place:
                for check in pending:
                    results[check] = await _check(run, check, place)
        except ChecksCannotRun as obstacle:
            results |= {check: not_run(check, str(obstacle)) for check in pending}
    return [results[check] for check in checks]


async def _check(run: RunContext, check: Check, place: Workspace) -> CheckResult:
    async def work() -> CheckResult:
        result = await run_check(
            check, place.folder, place.environment, [*place.secrets, *secrets_set_by(check.command)]
        )
        store_check_result(run.folder, check, result)
        return result

    stage = check_stage(check)
    name = f"{stage.name}:{check.name}"
    run.progress.started(name)
    result = await run.engine.async_step(stage, work, check.name)
    # A check that fails has given its answer, so the step has not failed.
    run.progress.finished(name, None)
    return result
