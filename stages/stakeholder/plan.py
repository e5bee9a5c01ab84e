"""Planning the lenses before any runs: which ones, with what context, on which models."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.change import Change
from lensgate.domain.interaction import Asker
from lensgate.domain.settings import Config
from lensgate.domain.stakeholder.plan import Selection, StakeholderPlan
from lensgate.domain.stakeholder.questions import top_questions
from lensgate.domain.text import LOOSE_CUTOFF, suggest
from lensgate.stages.stakeholder.preflight import Preflight, answer_problem, preflight
from lensgate.stages.stakeholder.route import LensChoice, Routed, lens_roles, trigger_values


async def plan_lenses(
    choice: LensChoice, routed: Routed, change: Change, config: Config, code: CodeReader, asker: Asker | None
) -> tuple[StakeholderPlan | None, list[str]]:
    """Confirm the routed lenses and gather their context. The plan is None when none was selected or bypassed."""
    accepted, notices = await _confirm(routed.recommended, choice.yes, asker)
    notices += _unused_flag_notices(choice, routed, config)
    selections = sorted((*routed.selected, *accepted), key=lambda each: (not each.mandatory, each.lens.lens))
    if not selections and not routed.bypass:
        return None, notices

    async def check(typed: Mapping[str, str]) -> Preflight:
        return await asyncio.to_thread(preflight, selections, typed, config.product_context, change, code)

    checked = await check(choice.context)
    asked = top_questions(checked.selections)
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
    if len(plan.selections) > 1:
        roles.append("synthesis")
    return set(map(config.model, roles))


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
    """Return a notice for each lens flag that had no effect."""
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
        f"No READY lens answers to --surface {each}. {suggest(each, known, '', LOOSE_CUTOFF)}".strip()
        for each in unknown
    ]
