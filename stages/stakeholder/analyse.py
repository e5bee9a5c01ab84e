"""Stage A: one lens reads one bundle."""

from copy import deepcopy
from typing import Any, get_args

from lensgate.domain.calls import Call, Request, Route, Stage
from lensgate.domain.listing import shown_path
from lensgate.domain.replies import closed_schema
from lensgate.domain.stakeholder.bundle import Bundle, EvidenceSource
from lensgate.domain.stakeholder.findings import Claim
from lensgate.domain.stakeholder.lens import StakeholderLens
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.reply import LensReply, parse_lens_reply
from lensgate.domain.stakeholder.sifting import thresholds
from lensgate.stages.prompting import fence, system_prompt

ANALYSE = Stage("lens", timeout_s=600, attempts=3)

_REPLY_TOKENS = 16_000
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def lens_call(selection: Selection, bundle: Bundle, route: Route, *, again: bool = False) -> Call[LensReply]:
    """`again`: the first answer was unsafe. It is not shown to the model, which only gets the directive once more."""
    lens = selection.lens
    return Call(
        name=f"lens:{lens.lens}" + (f":{bundle.part}" if bundle.parts > 1 else ""),
        stage=ANALYSE,
        route=route,
        request=lens_request(lens, _blocks(bundle), route, again=again),
        parse=parse_lens_reply,
        lens=lens.lens,
        gating=selection.mandatory,
        provisional=True,
    )


def lens_request(lens: StakeholderLens, blocks: tuple[str, ...], route: Route, *, again: bool) -> Request:
    impacts, strengths = thresholds(lens)
    directive = lens.safety_directive
    system = system_prompt(
        "stakeholder/rules.md",
        {
            "prompt": lens.prompt.strip(),
            "ranking": lens.ranking,
            "safety": f"Safety rule, for every field: {directive}\n" if directive else "",
            "impacts": " or ".join(impacts),
            "strengths": " or ".join(strengths),
        },
    )
    if again and directive:
        system += "\n\n" + system_prompt("stakeholder/rules_retry.md", {"directive": directive})
    return Request(
        schema_name="lens_findings",
        json_schema=_schema(lens),
        system=system,
        blocks=blocks,
        max_tokens=route.reply_tokens(_REPLY_TOKENS),
    )


def _blocks(bundle: Bundle) -> tuple[str, ...]:
    """Neither the run's id nor the time is sent, so that the same change makes the same request."""
    context = [f"{name}: {value}" for name, value in bundle.context.items()]
    limits = [f"Optional, and not supplied: {', '.join(bundle.optional_missing)}"] * bool(bundle.optional_missing)
    if bundle.parts > 1:
        limits.append(f"This is part {bundle.part} of {bundle.parts} of the change. Judge this part alone.")
    limits += [f"{shown_path(each.path or each.name)}: {each.reason}" for each in bundle.omissions]
    texts = {"context": "\n".join(context)}
    for source in get_args(EvidenceSource):
        texts[source] = "\n\n".join(item.content for item in bundle.evidence if item.source == source)
    texts["not_shown"] = "\n".join(limits)
    return tuple(fence(label, text) for label, text in texts.items() if text)


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _schema(lens: StakeholderLens) -> dict[str, Any]:
    """Findings come before the status, so that a model commits to none before it has looked."""
    fields = deepcopy(closed_schema(Claim))["properties"]
    fields["severity"] = _TEXT | {"enum": list(lens.severity)}
    fields["middle_fields"] = _closed(dict.fromkeys(lens.middle_fields, _TEXT))
    fields["evidence"]["properties"]["kind"]["enum"] = list(lens.allowed_evidence_kinds)
    return _closed(
        {
            "findings": {"type": "array", "items": _closed(fields)},
            "status": _TEXT | {"enum": ["FINDINGS", "NO_MATERIAL_FINDINGS", "INSUFFICIENT_EVIDENCE"]},
            "missing_required": _TEXTS,
            "missing_optional": _TEXTS,
            "why_insufficient": _TEXT,
            "what_would_make_actionable": _TEXT,
        }
    )
