"""A dry run: the requests that a review would start with are built and sized, and none is sent."""

from typing import Any

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.store.answers import Answers
from lensgate.domain.calls import Call
from lensgate.domain.cost import cost_usd
from lensgate.domain.coverage import coverage
from lensgate.domain.job import Job
from lensgate.domain.panel import Account
from lensgate.domain.preview import PlannedCall, PlannedLens, Preview
from lensgate.domain.voting.verdicts import Reading, settle
from lensgate.flows import contract, stakeholder_plan
from lensgate.stages.decide import profile_run
from lensgate.stages.routes import route_problems
from lensgate.stages.voting.find import Finder


def preview(job: Job) -> Preview:
    code = CodeReader(job.change.revision, job.config.exclude)
    calls: list[Call[Any]] = []
    profiles, accounts = {}, []
    for profile in job.profiles:
        finder = Finder(job, profile, code)
        parts = finder.parts() if job.change.readable else []
        finds = [finder.call(part, can_halve=False) for part in parts]
        readings = [Reading(part) for part in parts]
        oversize = [Reading(part, dropped=1) for part, call in zip(parts, finds, strict=True) if not _fits(call)]
        profiles[profile.id] = profile_run(job, profile, readings)
        accounts.append(settle(profile, [*readings, *oversize], []).account)
        calls += finds
    if job.stakeholder:
        calls += stakeholder_plan.planned_calls(job, code)
    if job.contract:
        calls += contract.planned_calls(job)

    cache = Answers(None, read_cache=job.use_cache, write_cache=False)
    planned = tuple(_planned(call, cache) for call in calls)
    unpaid = [call for call in planned if call.fits and not call.cached]
    read_all = Account(read={file.path: "reviewed" for file in job.change.readable})
    return Preview(
        origin=job.change.origin,
        nothing_to_review=job.nothing_to_review,
        profiles=profiles,
        lenses=_lenses(job),
        bypass=job.stakeholder.bypass if job.stakeholder else None,
        questions=job.stakeholder.questions if job.stakeholder else (),
        coverage=coverage(job.change.files, accounts, [read_all] if any(call.fits for call in planned) else []),
        calls=planned,
        input_tokens=sum(call.input_tokens for call in unpaid),
        input_cost_usd=_total([call.input_cost_usd for call in unpaid]),
        max_cost_usd=_total([call.max_cost_usd for call in unpaid]),
        notices=(*job.notices, *route_problems(job)),
    )


def _fits(call: Call[Any]) -> bool:
    return call.request.room(call.route) >= 0


def _planned(call: Call[Any], cache: Answers) -> PlannedCall:
    request, price = call.request, call.route.price
    return PlannedCall(
        name=call.name,
        model=call.route.model,
        input_tokens=request.input_tokens,
        max_output_tokens=request.max_tokens,
        cached=cache.has(request.key(call.route)),
        fits=_fits(call),
        input_cost_usd=cost_usd(price, request.input_tokens, 0) if price else None,
        max_cost_usd=cost_usd(price, request.input_tokens, request.max_tokens) if price else None,
    )


def _lenses(job: Job) -> tuple[PlannedLens, ...]:
    planned = []
    for selection in job.stakeholder.selections if job.stakeholder else ():
        model = job.config.model(selection.lens.lens)
        route = job.routes.get(model)
        planned.append(
            PlannedLens(
                lens=selection.lens.lens,
                mandatory=selection.mandatory,
                model=model,
                isolation=route.isolation if route else "tool-free",
                reasons=selection.reasons,
                missing=selection.missing,
            )
        )
    return tuple(planned)


def _total(costs: list[float | None]) -> float | None:
    return None if None in costs else sum(cost or 0 for cost in costs)
