"""The `sweep` deployment: start a review for each change that has had none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from prefect import get_run_logger
from prefect.client.orchestration import PrefectClient, get_client
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from lensgate.adapters.mirror import pin
from lensgate.adapters.store import claims
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.options import ReviewOptions
from lensgate.domain.sweep import Standing, SweepBudget, Target, round_robin
from lensgate.domain.voting.profile import Severity
from lensgate.flows.prefect.states import details, explain, failed_state, log_details
from lensgate.flows.prefect.tasks import REVIEW_FLOW, TrackedEngine
from lensgate.flows.service import dispatch
from lensgate.flows.service.parameters import Amount, Count, Model, Name, RunLimits, Source, review_options
from lensgate.flows.service.schedules import deployed_flow
from lensgate.flows.service.targets import Survey, survey
from lensgate.reports.content.words import count, series
from lensgate.stages.pipeline import FETCH


@deployed_flow("lensgate-sweep")
async def sweep(
    repositories: list[Source] | None = None,
    branches: list[str] | None = None,
    requests: bool = False,
    max_runs: Count = 10,
    budget_usd: Amount | None = None,
    profiles: list[Name] | None = None,
    lenses: list[Name] | None = None,
    model: Model | None = None,
    limits: RunLimits | None = None,
    batch: bool = False,
    post: bool = False,
    publish_report: bool = False,
    block_at: Severity | None = None,
    max_attempts: Count = 3,
) -> State[Any]:
    """Start a review for each branch or request that has changed since its last one.

    Args:
        repositories: Absolute paths on the workers, or https or ssh addresses without credentials.
        branches: Globs of the branches, local or on origin, to compare with the default one, such as feature/*.
        requests: Review the open pull or merge requests that are not drafts.
        max_runs: The most reviews that one sweep starts. The rest wait for the next.
        budget_usd: The most that the reviews of one sweep may cost together.
        profiles: Voting profiles, or "none". By default, the configured ones.
        lenses: Stakeholder lenses, or "recommended" or "all". Mandatory ones always run.
        model: For every role that has no model of its own. The workers' forbid_models applies.
        limits: For each review, in place of the configured ones.
        batch: Send calls to Claude as Message Batches: half the price, and up to a day for each round.
        post: Post each request's result on it.
        publish_report: Add each report, which quotes code and findings, as an artifact on this server.
        block_at: Let advisory profiles block, from this severity up.
        max_attempts: The most attempts at a review that an outage or a lost worker left unfinished.
    """
    if not repositories:
        return Completed(name="Idle", message="No repositories are set in this deployment's parameters.")
    if not (branches or requests):
        return Failed(name="Invalid", message="Nothing is selected. Set `branches`, or `requests`, or both.")
    try:
        options = replace(review_options(profiles, lenses, model, limits, block_at), post=post)
        surveys, incomplete = await _survey_all(list(dict.fromkeys(repositories)), branches or [], requests, options)
        shared = {"profiles": profiles, "lenses": lenses, "model": model, "batch": batch, "block_at": block_at}
        allowance = SweepBudget(max_runs, budget_usd, limits.max_cost_usd if limits else None, max_attempts)
        counts = await _start_all(surveys, allowance, options, shared | {"publish_report": publish_report})
    except Exception as error:  # noqa: BLE001 - Prefect would send its text, and those of its causes, to the server
        return failed_state(error, flow_run.id)
    return _final_state(counts, list(surveys.values()), incomplete)


def _final_state(counts: Counter[str], surveys: Sequence[Survey], incomplete: Sequence[str]) -> State[Any]:
    parts = [", ".join(f"{counts[each]} {each}" for each in ("started", "revived", "already claimed", "deferred"))]
    if outage := counts["retried"] + counts["waiting"]:
        how = f"{counts['retried']} retried, {counts['waiting']} deferred"
        parts.append(f"An outage left {count(outage, 'head')} unreviewed: {how}")
    if counts["stuck"]:
        parts.append(f"Unreviewed, and no sweep will retry: {count(counts['stuck'], 'head')}")
    if unmatched := Counter(pattern for each in surveys for pattern in each.unmatched):
        where = (f"`{pattern}` in {count(n, 'repository', 'repositories')}" for pattern, n in unmatched.items())
        parts.append(f"Warning: no branch matches {series(list(where))}")
    if incomplete:
        parts.append(f"Not fully swept: {', '.join(incomplete)}")
    if incomplete or counts["stuck"]:
        return Failed(message=". ".join([*parts, "See the log."]))
    return Completed(name="NothingMatched" if unmatched and not counts else "Swept", message=". ".join(parts) + ".")


async def _survey_all(
    repositories: Sequence[str], branches: Sequence[str], requests: bool, options: ReviewOptions
) -> tuple[dict[str, Survey], list[str]]:
    engine, surveys, incomplete = TrackedEngine(), {}, []
    for repository in repositories:
        problems: Sequence[Exception]
        try:
            work = partial(survey, repository, branches, requests, options)
            surveys[repository] = await engine.step(FETCH, work, repository)
            problems = surveys[repository].problems
        except (LensgateError, OSError) as error:
            problems = [error]
        if repository in surveys and (patterns := surveys[repository].unmatched):
            get_run_logger().warning("%s: no branch matches %s.", repository, ", ".join(patterns))
        if problems:
            incomplete.append(repository)
            where = log_details(flow_run.id, "\n".join([repository, *dict.fromkeys(map(details, problems))]))
            get_run_logger().error("%s: %s %s", repository, " ".join(dict.fromkeys(map(explain, problems))), where)
    return surveys, incomplete


async def _start_all(
    surveys: dict[str, Survey], allowance: SweepBudget, options: ReviewOptions, parameters: dict[str, Any]
) -> Counter[str]:
    counts = Counter[str]()
    async with get_client() as client:
        try:
            deployment = await client.read_deployment_by_name(f"{REVIEW_FLOW}/review")
        except ObjectNotFound:
            raise UsageError("The review deployment is missing.") from None
        with claims.claims_lock():
            targets = round_robin(each.targets for each in surveys.values())
            earlier = {target.key: run for target in targets if (run := claims.claimed_run(target))}
            known = await dispatch.read_runs(client, list(earlier.values()))
            for target in targets:
                if run := earlier.get(target.key):
                    counts[await _follow_up(client, known.get(run), target, allowance)] += 1
                elif allowance.take(target):
                    cost = allowance.cost_limit(target)
                    limits = {**options.limits, **({"max_cost_usd": cost} if cost else {})}
                    own = {"limits": limits, "post": options.post and target.request is not None}
                    pin(surveys[target.repository].repo.root, target.key, target.head)
                    run = await dispatch.start(client, deployment.id, target, parameters | own)
                    get_run_logger().info("Started %s as run %s.", target.name, run)
                    counts["started"] += 1
                else:
                    counts["deferred"] += 1
    return counts


async def _follow_up(client: PrefectClient, run: FlowRun | None, target: Target, allowance: SweepBudget) -> str:
    """Restart an earlier sweep's run if it needs that and the budget allows. Return what to count it as."""
    standing = dispatch.standing(run, allowance.max_attempts) if run else Standing.CLAIMED
    if run is None or standing is Standing.CLAIMED:
        return "already claimed"
    if standing is Standing.STUCK:
        attempts = count(run.run_count, "attempt")
        get_run_logger().error(
            "%s is unreviewed after %s. Open run %s to see why, and Retry.", run.name, attempts, run.id
        )
        return "stuck"
    if not allowance.take(target):
        return "waiting" if standing is Standing.OUTAGE else "deferred"
    await dispatch.restart(client, run, allowance.cost_limit(target))
    get_run_logger().info("Restarted %s, run %s.", run.name, run.id)
    return "retried" if standing is Standing.OUTAGE else "revived"
