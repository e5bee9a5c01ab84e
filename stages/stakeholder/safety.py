"""The safety check: a second model reads a lens's output against its directive, and sees no evidence."""

from lensgate.domain.calls import Call, Request, Route, Stage
from lensgate.domain.replies import closed_schema
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.reply import SafetyVerdict, parse_safety
from lensgate.stages.prompting import fence, system_prompt

SAFETY = Stage("safety", timeout_s=180, attempts=3)

_REPLY_TOKENS = 4000


def safety_call(selection: Selection, directive: str, output: str, route: Route) -> Call[bool]:
    """`output` is the whole reply, as that is what would be stored."""
    request = Request(
        schema_name="safety",
        json_schema=closed_schema(SafetyVerdict),
        system=system_prompt("stakeholder/safety.md", {"directive": directive}),
        blocks=(fence("output", output),),
        max_tokens=route.reply_tokens(_REPLY_TOKENS),
    )
    return Call(
        name=f"safety:{selection.lens.lens}",
        stage=SAFETY,
        route=route,
        request=request,
        parse=parse_safety,
        lens=selection.lens.lens,
        gating=selection.mandatory,
        provisional=True,
    )
