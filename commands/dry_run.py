"""A dry run: the requests that a review would start with are built and sized, and none is sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.models.answer_cache import is_cached
from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.store.answers import AnswerStore
from lensgate.domain.calls import Call, Failure, FailureKind, cost_usd
from lensgate.domain.job import Job
from lensgate.domain.preview import PlannedCall, PlannedLens, Preview
from lensgate.domain.result import CoverageStatus, PanelCoverage
from lensgate.domain.settings import Limits
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.stages.choose_models import endpoint_problems
from lensgate.stages.conclude import coverage, profile_run
from lensgate.stages.contract.judge import planned_calls
from lensgate.stages.stakeholder.analyse import lens_call
from lensgate.stages.stakeholder.bundle import bundles_or_error
from lensgate.stages.stakeholder.packing import BundleError
from lensgate.stages.stakeholder.route import binary_only_problem, isolation_of, isolation_problem, lens_endpoints
from lensgate.stages.voting.find import Finder
from lensgate.stages.voting.tally import PartResult, tally_profile

_TOO_LARGE = Failure(kind=FailureKind.TOO_LARGE, detail="")


@dataclass(frozen=True)
class LensPreview:
    """What one lens would be asked and shown, or why it would give no result."""

    selection: Selection
    calls: Sequence[Call[Any]] = ()
    read: dict[str, CoverageStatus] = field(default_factory=dict)
    problem: str | None = None


def preview_lenses(job: Job, code: CodeReader) -> list[LensPreview]:
    """Preview each selected lens. Nothing is written, and no key is needed."""
    plan = job.stakeholder
    return [_preview_lens(job, plan, selection, code) for selection in plan.selections] if plan else []


def _preview_lens(job: Job, plan: StakeholderPlan, selection: Selection, code: CodeReader) -> LensPreview:
    endpoints = lens_endpoints(job, selection.lens)
    if problem := isolation_problem(endpoints, selection.mandatory, plan.allow_degraded_isolation):
        return LensPreview(selection, problem=problem)
    if selection.missing:
        return LensPreview(selection, problem=f"It lacks {', '.join(selection.missing)}.")
    if problem := binary_only_problem(job, selection):
        return LensPreview(selection, problem=problem)
    if isinstance(evidence := bundles_or_error(job, plan, selection, code), BundleError):
        return LensPreview(selection, problem=f"{evidence.why} {evidence.remedy}")
    calls = [lens_call(selection, bundle, endpoints[0]) for bundle in evidence.bundles]
    return LensPreview(selection, calls, evidence.read, next(filter(None, map(endpoint_problem, endpoints)), None))


def preview(job: Job) -> Preview:
    code = CodeReader(job.change.revision, job.config.exclude)
    calls: list[Call[Any]] = []
    profiles, voting = {}, []
    for profile in job.profiles:
        finder = Finder(job, profile, code)
        parts = finder.parts()
        finds = [finder.rounds(part, can_halve=False).call for part in parts]
        results = [
            PartResult(part, failure=None if _fits(call) else _TOO_LARGE)
            for part, call in zip(parts, finds, strict=True)
        ]
        profiles[profile.id] = profile_run(job, profile, results)
        voting.append(tally_profile(profile, results, []))
        again = (each.rounds(part, can_halve=False).call for part in parts if (each := finder.second_pass(part, ())))
        calls += [*finds, *again]
    lenses = preview_lenses(job, code)
    judges = planned_calls(job)
    calls += [*(call for lens in lenses for call in lens.calls), *judges]
    others = [PanelCoverage(read=lens.read) for lens in lenses]
    if any(map(_fits, judges)):
        others.append(PanelCoverage(read={file.path: "reviewed" for file in job.change.readable}))

    cache = AnswerStore(None, read_cache=job.use_cache, write_cache=False)
    planned = tuple(planned_call(call, cache) for call in calls)
    unpaid = [call for call in planned if call.fits and not call.cached]
    return Preview(
        origin=job.change.origin,
        nothing_to_review=job.nothing_to_review,
        profiles=profiles,
        house_rules=tuple(each.path for each in job.house_rules),
        lenses=tuple(_lens(job, lens) for lens in lenses),
        bypass=job.stakeholder.bypass if job.stakeholder else None,
        questions=job.stakeholder.questions if job.stakeholder else (),
        coverage=coverage(job.change.files, voting, others),
        calls=planned,
        input_tokens=sum(call.input_tokens for call in unpaid),
        input_cost_usd=_total([call.input_cost_usd for call in unpaid]),
        max_cost_usd=_total([call.max_cost_usd for call in unpaid]),
        limit_warning=_limit_warning(unpaid, job.config.limits),
        notices=(*job.notices, *endpoint_problems(job)),
    )


def _fits(call: Call[Any]) -> bool:
    return call.request.room(call.endpoint) >= 0


def planned_call(call: Call[Any], cache: AnswerStore) -> PlannedCall:
    request, price = call.request, call.endpoint.price
    return PlannedCall(
        name=call.name,
        model=call.endpoint.model,
        input_tokens=request.input_tokens,
        max_output_tokens=request.max_tokens,
        cached=is_cached(call, cache),
        fits=_fits(call),
        input_cost_usd=cost_usd(price, request.input_tokens, 0) if price else None,
        max_cost_usd=cost_usd(price, request.input_tokens, request.max_tokens) if price else None,
    )


def _lens(job: Job, previewed: LensPreview) -> PlannedLens:
    selection = previewed.selection
    endpoints = lens_endpoints(job, selection.lens)
    return PlannedLens(
        lens=selection.lens.lens,
        mandatory=selection.mandatory,
        model=endpoints[0].model,
        isolation=isolation_of(endpoints),
        reasons=selection.reasons,
        missing=selection.missing,
        problem=previewed.problem,
    )


def _limit_warning(calls: list[PlannedCall], limits: Limits) -> str | None:
    """Warn if the limits would stop a call. One starts only if its longest reply would be within them."""
    tokens = sum(call.input_tokens for call in calls) + max((call.max_output_tokens for call in calls), default=0)
    if tokens > limits.max_tokens:
        return f"These calls need room for {tokens:,} tokens, and max_tokens is {limits.max_tokens:,}."
    longest = max(((call.max_cost_usd or 0) - (call.input_cost_usd or 0) for call in calls), default=0)
    cost = sum(call.input_cost_usd or 0 for call in calls) + longest
    if limits.max_cost_usd is not None and cost > limits.max_cost_usd:
        return f"These calls need room for ${cost:.2f}, and max_cost_usd is {limits.max_cost_usd:g}."
    return None


def _total(costs: list[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0 for cost in costs)
