"""Stage C: one call that relates the lenses' findings. It sees nothing from the repository."""

import json
from functools import partial

from lensgate.domain.calls import Call, Request, Route, Stage
from lensgate.domain.replies import closed_schema
from lensgate.domain.stakeholder.findings import Claim, Synthesis
from lensgate.domain.stakeholder.reconcile import Reconciled
from lensgate.domain.stakeholder.synthesis import parse_synthesis
from lensgate.stages.prompting import fence, system_prompt

SYNTHESIS = Stage("synthesis", timeout_s=300, attempts=3)

_REPLY_TOKENS = 8000


def synthesis_call(reconciled: Reconciled, route: Route) -> Call[Synthesis]:
    # Only what the lenses wrote: the excerpt, which code cut from the repository, stays behind.
    fields = {"finding_id", "lens", *Claim.model_fields}
    lists = {
        "findings": [each.model_dump(include=fields, exclude_none=True) for each in reconciled.findings],
        "clusters": [each.model_dump() for each in reconciled.clusters],
        "contradictions": [each.model_dump() for each in reconciled.contradictions],
    }
    request = Request(
        schema_name="synthesis",
        json_schema=closed_schema(Synthesis),
        system=system_prompt("stakeholder/synthesis.md"),
        blocks=tuple(fence(label, json.dumps(items, ensure_ascii=False)) for label, items in lists.items()),
        max_tokens=route.reply_tokens(_REPLY_TOKENS),
    )
    known = {finding.finding_id for finding in reconciled.findings}
    return Call("synthesis", SYNTHESIS, route, request, partial(parse_synthesis, known=known))
