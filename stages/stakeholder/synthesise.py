"""Stage C: one call that relates the lenses' findings. It sees nothing from the repository."""

import json
from collections.abc import Collection, Iterable
from functools import partial

from lensgate.domain.calls import Call, ModelEndpoint, Request, UnusableReply
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.stakeholder.findings import Claim, LensFinding, Synthesis
from lensgate.stages.pipeline import SYNTHESIS
from lensgate.stages.prompting import fence, system_prompt
from lensgate.stages.stakeholder.reconcile import Reconciled

_IDS_NEEDED = {
    "shared_primitives": 2,
    "reinforcing_constraints": 2,
    "tensions": 2,
    "sequencing": 1,
    "decisions_required": 1,
}


def worth_synthesising(findings: Iterable[LensFinding]) -> bool:
    return len({finding.lens for finding in findings if finding.decision_impact != "ADVISORY"}) >= 2


def parse_synthesis(reply: str, known: Collection[str]) -> Synthesis:
    synthesis = parse_reply(reply, Synthesis)
    for name, needed in _IDS_NEEDED.items():
        for index, item in enumerate(getattr(synthesis, name)):
            if any(each not in known for each in item.finding_ids):
                raise UnusableReply(f"{name}.{index} cites a finding that does not exist")
            if len(set(item.finding_ids)) < needed:
                raise UnusableReply(f"{name}.{index} must cite at least {needed} distinct findings")
            if blank := [field for field, value in item if isinstance(value, str) and not value.strip()]:
                raise UnusableReply(f"{name}.{index}.{blank[0]} is blank")
    if any(step.order < 1 for step in synthesis.sequencing):
        raise UnusableReply("the order of a step must be positive")
    return synthesis.model_copy(update={"sequencing": tuple(sorted(synthesis.sequencing, key=lambda step: step.order))})


_REPLY_TOKENS = 8000


def synthesis_call(reconciled: Reconciled, endpoint: ModelEndpoint) -> Call[Synthesis]:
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
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )
    known = {finding.finding_id for finding in reconciled.findings}
    return Call("synthesis", SYNTHESIS, endpoint, request, partial(parse_synthesis, known=known))
