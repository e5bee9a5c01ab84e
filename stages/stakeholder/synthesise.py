"""Stage C: one call that relates the lenses' findings. It sees nothing from the repository."""

import json
from collections.abc import Collection, Iterable
from functools import partial

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.domain.calls import Call, Failure, ModelEndpoint, Request, UnusableReply
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.stakeholder.findings import Claim, LensFinding, Synthesis
from lensgate.stages.pipeline import SYNTHESIS
from lensgate.stages.prompting import fence, system_prompt
from lensgate.stages.stakeholder.reconcile import Reconciled
from lensgate.stages.stakeholder.route import isolation_problem

_IDS_NEEDED = {
    "shared_primitives": 2,
    "reinforcing_constraints": 2,
    "tensions": 2,
    "sequencing": 1,
    "decisions_required": 1,
}
_REPLY_TOKENS = 8000


def worth_synthesising(findings: Iterable[LensFinding]) -> bool:
    return len({finding.lens for finding in findings if finding.decision_impact != "ADVISORY"}) >= 2


def parse_synthesis(reply: str, known: Collection[str]) -> Synthesis:
    synthesis = parse_reply(reply, Synthesis, stricter=lambda said: any(items for _, items in said))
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
    return Call(SYNTHESIS.name, SYNTHESIS, endpoint, request, partial(parse_synthesis, known=known))


def cannot_synthesise(endpoint: ModelEndpoint, allow_degraded_isolation: bool) -> Gap | None:
    """Return a gap if the endpoint may not or cannot be used."""
    if problem := isolation_problem([endpoint], mandatory=False, allow_degraded=allow_degraded_isolation):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem)
    if problem := endpoint_problem(endpoint):
        return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=problem, retryable=True)
    return None


def synthesis_gap(failure: Failure) -> Gap:
    kinds = (failure.kind,)
    return Gap(reason=GapReason.SYNTHESIS_FAILED, detail=str(failure), failures=kinds, retryable=worth_retrying(kinds))
