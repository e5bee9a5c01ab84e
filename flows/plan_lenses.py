"""What is settled before any lens runs: which lenses, with what context, on which models."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.domain.calls import Call
from lensgate.domain.change import Change
from lensgate.domain.job import Job
from lensgate.domain.ports import Asker
from lensgate.domain.result import CoverageStatus
from lensgate.domain.settings import Config
from lensgate.domain.stakeholder.context import check_keys
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.questions import questions
from lensgate.domain.text import did_you_mean
from lensgate.stages.stakeholder.analyse import lens_call
from lensgate.stages.stakeholder.bundle import build_bundles
from lensgate.stages.stakeholder.packing import BundleError
from lensgate.stages.stakeholder.preflight import Preflight, answer_problem, preflight
from lensgate.stages.stakeholder.route import (
    LensChoice,
    Routed,
    isolation_problem,
    lens_endpoints,
    lens_roles,
    route,
    trigger_values,
)


async def plan_lenses(
    choice: LensChoice, change: Change, config: Config, code: CodeReader, asker: Asker | None
) -> tuple[StakeholderPlan | None, list[str]]:
    """Route, confirm and preflight. The plan is None when no lens was selected and none was bypassed."""
    check_keys(choice.context, config.stakeholder_lenses.values())
    routed = route(choice, change, config.stakeholder_lenses, config.lens_policy)
    accepted, notices = await _confirm(routed.recommended, choice.yes, asker)
    notices += _unused_flag_notices(choice, routed, config)
    selections = sorted((*routed.selected, *accepted), key=lambda each: (not each.mandatory, each.lens.lens))
    if not selections and not routed.bypass:
        return None, notices

    async def check(typed: Mapping[str, str]) -> Preflight:
        return await asyncio.to_thread(preflight, selections, typed, config.product_context, change, code)

    checked = await check(choice.context)
    asked = questions(checked.selections)
    if asker and asked:
        answers = await asker.answer(asked, partial(answer_problem, code))
        checked = await check({**choice.context, **{q.item: answers[q.item] for q in asked if answers.get(q.item)}})
    missing = {item for selection in checked.selections for item in selection.missing}
    routing: Literal["mandatory", "named"] = "named" if choice.names else "mandatory"
    plan = StakeholderPlan(
        routing=choice.group or routing,
        selections=checked.selections,
        bypass=routed.bypass,
        context=checked.context,
        questions=tuple(question for question in asked if question.item in missing),
        questions_asked=len(asked) if asker else 0,
        allow_degraded_isolation=choice.allow_degraded_isolation,
    )
    return plan, [*notices, *checked.notices]


def models_needed(plan: StakeholderPlan, config: Config) -> set[str]:
    roles = [role for selection in plan.selections for role in lens_roles(selection.lens)]
    return set(map(config.model, roles + ["synthesis"] * (len(plan.selections) > 1)))


@dataclass(frozen=True)
class LensPreview:
    """What one lens would be asked and shown, or why it would give no result."""

    selection: Selection
    calls: Sequence[Call[Any]] = ()
    read: dict[str, CoverageStatus] = field(default_factory=dict)
    problem: str | None = None


def preview_lenses(job: Job, code: CodeReader) -> list[LensPreview]:
    """For a dry run: nothing is written, and no key is needed."""
    plan = job.stakeholder
    return [_rehearse(job, plan, selection, code) for selection in plan.selections] if plan else []


def _rehearse(job: Job, plan: StakeholderPlan, selection: Selection, code: CodeReader) -> LensPreview:
    endpoints = lens_endpoints(job, selection.lens)
    if problem := isolation_problem(endpoints, selection.mandatory, plan.allow_degraded_isolation):
        return LensPreview(selection, problem=problem)
    if selection.missing:
        return LensPreview(selection, problem=f"It lacks {', '.join(selection.missing)}.")
    try:
        evidence = build_bundles(job, selection, plan.context, endpoints[0], code)
    except BundleError as obstacle:
        return LensPreview(selection, problem=f"{obstacle.why} {obstacle.remedy}")
    calls = [lens_call(selection, bundle, endpoints[0]) for bundle in evidence.bundles]
    return LensPreview(selection, calls, evidence.read, next(filter(None, map(endpoint_problem, endpoints)), None))


async def _confirm(
    recommended: Sequence[Selection], yes: bool, asker: Asker | None
) -> tuple[Sequence[Selection], list[str]]:
    if not recommended:
        return (), []
    names = ", ".join(selection.lens.lens for selection in recommended)
    if yes or not asker:
        why = "--yes was given" if yes else "there is nobody to ask"
        return recommended, [f"Running the recommended lenses without confirmation, as {why}: {names}."]
    if await asker.confirm(recommended):
        return recommended, []
    return (), [f"The recommended lenses were declined: {names}."]


def _unused_flag_notices(choice: LensChoice, routed: Routed, config: Config) -> list[str]:
    """A flag that did nothing is said to have done nothing."""
    notices = []
    if choice.bypass_reason and not routed.bypass:
        notices.append("No mandatory rule matches this change, so --no-mandatory-lenses bypassed nothing.")
    if choice.group == "recommended" and not routed.selected and not routed.recommended:
        notices.append("No READY lens is recommended for this change.")
    if choice.surfaces and choice.group != "recommended":
        notices.append("--surface has an effect only with --lenses recommended.")
    ready = [lens for lens in config.stakeholder_lenses.values() if lens.status == "READY"]
    known = {surface for lens in ready for surface in trigger_values(lens, "user_declared")}
    unknown = [surface for surface in choice.surfaces if surface not in known]
    return notices + [
        f"No READY lens answers to --surface {each}. {did_you_mean(each, known)}".strip() for each in unknown
    ]
