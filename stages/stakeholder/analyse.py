"""Stage A, in which one lens reads one bundle, and the safety check of its answer: their calls and replies."""

from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args

from lensgate.domain.base import Frozen
from lensgate.domain.calls import Call, ModelEndpoint, Request, UnusableReply
from lensgate.domain.code_format import format_path
from lensgate.domain.replies import (
    NOT_PLAIN,
    REMINDER,
    closed_schema,
    field_names,
    json_objects,
    parse_reply,
    validate,
    whole_object,
    without_fence,
    without_thinking,
)
from lensgate.domain.stakeholder.bundle import Bundle, EvidenceSource
from lensgate.domain.stakeholder.findings import Claim
from lensgate.domain.stakeholder.lens import StakeholderLens
from lensgate.domain.stakeholder.plan import Selection
from lensgate.stages.pipeline import ANALYSE, SAFETY
from lensgate.stages.prompting import fence, system_prompt
from lensgate.stages.stakeholder.filter_findings import thresholds

_FINDING_KEYS = frozenset({"claim_key", "evidence", "severity", "decision_impact", "stakeholder_frame"})
_REPLY_TOKENS = 16_000
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_SAFETY_REPLY_TOKENS = 4000


class Envelope(Frozen):
    status: Literal["FINDINGS", "NO_MATERIAL_FINDINGS", "INSUFFICIENT_EVIDENCE"]
    findings: tuple[Any, ...] = ()
    """Each is validated alone, later, so that a bad one does not take the others with it."""
    missing_required: tuple[str, ...] | None = None
    missing_optional: tuple[str, ...] | None = None
    why_insufficient: str | None = None
    what_would_make_actionable: str | None = None


@dataclass(frozen=True)
class LensReply:
    envelope: Envelope
    malformed_lines: int = 0
    recovered: bool = False
    """The reply held more than its findings, so it does not show that there are no others."""


class SafetyVerdict(Frozen):
    reason: str
    safe: bool


def parse_lens_reply(reply: str, *, plain_only: bool = False) -> LensReply:
    """Parse one envelope, or one finding a line. Prose is never a finding, and never means that there is none.

    A reply that holds more than that counts only if it lacks evidence or, unless `plain_only`, has a finding.
    """
    text = without_thinking(reply)
    malformed = 0
    try:
        objects = list(json_objects(text, _FINDING_KEYS | {"status", "findings"}))
    except UnusableReply:
        objects, malformed = _by_line(text)
        if not any(map(_is_finding, objects)):
            raise UnusableReply("the reply's JSON is broken") from None
    else:
        objects = [each for each in objects if _is_finding(each) or _is_envelope(each)]
        if any(map(_is_finding, objects)) and (lines := _by_line(text))[0] == objects:
            malformed = lines[1]
    loose = tuple(filter(_is_finding, objects))
    envelopes = [validate(each, Envelope) for each in objects if _is_envelope(each)]
    if not envelopes and not loose:
        raise UnusableReply("the reply holds no JSON answer")
    envelope = envelopes[0] if envelopes else Envelope(status="FINDINGS")
    if any(other != envelope for other in envelopes) or (loose and envelope.findings):
        raise UnusableReply("the reply holds two different answers")
    if loose:
        envelope = envelope.model_copy(update={"findings": loose})
    if envelope.status == "FINDINGS" and not envelope.findings:
        raise UnusableReply("the reply announces findings and gives none")
    recovered = not _is_plain(text)
    if recovered and envelope.status != "INSUFFICIENT_EVIDENCE" and (plain_only or not envelope.findings):
        raise UnusableReply(NOT_PLAIN)
    return LensReply(envelope, malformed, recovered)


def _is_plain(text: str) -> bool:
    text = without_fence(text)
    objects = (
        [whole]
        if (whole := whole_object(text))
        else [whole_object(line.strip()) for line in text.split("\n") if line.strip()]
    )
    return all(each and (_is_finding(each) or each.keys() <= field_names(Envelope)) for each in objects)


def parse_safety(reply: str) -> bool:
    """Return whether the output is safe. The reason is dropped, as it may quote that output."""
    text = without_thinking(reply).strip()
    if text in ("SAFE", "SAFE."):
        return True
    if text.partition(":")[0] == "UNSAFE":
        return False
    return parse_reply(text, SafetyVerdict, stricter=lambda verdict: not verdict.safe).safe


def _is_finding(value: dict[str, Any]) -> bool:
    return "findings" not in value and not _FINDING_KEYS.isdisjoint(value)


def _is_envelope(value: dict[str, Any]) -> bool:
    return not _is_finding(value) and ("status" in value or "findings" in value)


def _by_line(text: str) -> tuple[list[dict[str, Any]], int]:
    """Return the lines that are each one object, and the number of other lines."""
    objects, malformed = [], 0
    for line in map(str.strip, text.split("\n")):
        value = whole_object(line)
        if value and (_is_finding(value) or _is_envelope(value)):
            objects.append(value)
        elif '"findings"' in line:
            return [], 0  # What a broken envelope encloses must not pass for the whole answer.
        elif line and not line.startswith("```"):
            malformed += 1
    return objects, malformed


def lens_call(
    selection: Selection, bundle: Bundle, endpoint: ModelEndpoint, *, again: bool = False, plain_only: bool = False
) -> Call[LensReply]:
    """Build a lens's call. `again` follows an unsafe answer: it repeats the directive, and never that answer."""
    lens, blocks = selection.lens, (*_blocks(bundle), *([REMINDER] if plain_only else []))
    return Call(
        name=f"{ANALYSE.name}:{lens.lens}" + (f":{bundle.part}" if bundle.parts > 1 else ""),
        stage=ANALYSE,
        endpoint=endpoint,
        request=lens_request(lens, blocks, endpoint, again=again),
        parse=partial(parse_lens_reply, plain_only=plain_only),
        lens=lens.lens,
        gating=selection.mandatory,
        provisional=True,
    )


def lens_request(lens: StakeholderLens, blocks: tuple[str, ...], endpoint: ModelEndpoint, *, again: bool) -> Request:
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
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )


def _blocks(bundle: Bundle) -> tuple[str, ...]:
    """Render a bundle without the run's id or the time, so that the same change makes the same request."""
    context = [f"{name}: {value}" for name, value in bundle.context.items()]
    limits = [f"Optional, and not supplied: {', '.join(bundle.optional_missing)}"] if bundle.optional_missing else []
    if bundle.parts > 1:
        limits.append(f"This is part {bundle.part} of {bundle.parts} of the change. Judge this part alone.")
    limits += [f"{format_path(each.path or each.name)}: {each.reason}" for each in bundle.omissions]
    texts = {"context": "\n".join(context)}
    for source in get_args(EvidenceSource):
        texts[source] = "\n\n".join(item.content for item in bundle.evidence if item.source == source)
    texts["not_shown"] = "\n".join(limits)
    return tuple(fence(label, text) for label, text in texts.items() if text)


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _schema(lens: StakeholderLens) -> dict[str, Any]:
    """Return the reply's schema. Findings come before the status, so that a model looks before it concludes."""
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


def safety_call(selection: Selection, directive: str, output: str, endpoint: ModelEndpoint) -> Call[bool]:
    """Build the safety check's call. `output` is the lens's whole reply, as that is what would be stored."""
    request = Request(
        schema_name="safety",
        json_schema=closed_schema(SafetyVerdict),
        system=system_prompt("stakeholder/safety.md", {"directive": directive}),
        blocks=(fence("output", output),),
        max_tokens=endpoint.reply_tokens(_SAFETY_REPLY_TOKENS),
    )
    return Call(
        name=f"{SAFETY.name}:{selection.lens.lens}",
        stage=SAFETY,
        endpoint=endpoint,
        request=request,
        parse=parse_safety,
        lens=selection.lens.lens,
        gating=selection.mandatory,
        provisional=True,
    )
