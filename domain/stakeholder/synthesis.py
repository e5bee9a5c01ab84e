"""What Stage C may say. It relates findings by id, and can neither add one nor change one."""

from collections.abc import Collection, Iterable

from lensgate.domain.calls import UnusableReply
from lensgate.domain.replies import parse_reply
from lensgate.domain.stakeholder.findings import LensFinding, Synthesis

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
