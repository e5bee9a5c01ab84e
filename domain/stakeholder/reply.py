"""Reading a lens's reply. No message here quotes it, since it has not passed the safety check yet."""

from dataclasses import dataclass
from typing import Any, Literal

from lensgate.domain.base import Frozen
from lensgate.domain.calls import UnusableReply
from lensgate.domain.replies import json_at, json_objects, parse_reply, validate, without_thinking

_FINDING_KEYS = frozenset({"claim_key", "evidence", "severity", "decision_impact", "stakeholder_frame"})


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


class SafetyVerdict(Frozen):
    reason: str
    safe: bool


def parse_lens_reply(reply: str) -> LensReply:
    """One envelope, or one finding a line. Prose is never a finding, and never means that there is none."""
    text = without_thinking(reply)
    malformed = 0
    try:
        objects = list(json_objects(text))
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
    return LensReply(envelope, malformed)


def parse_safety(reply: str) -> bool:
    """Whether the output is safe. The reason may quote that output, so it goes no further."""
    text = without_thinking(reply).strip()
    if text in ("SAFE", "SAFE."):
        return True
    if text.partition(":")[0] == "UNSAFE":
        return False
    return parse_reply(text, SafetyVerdict).safe


def _is_finding(value: dict[str, Any]) -> bool:
    return "findings" not in value and not _FINDING_KEYS.isdisjoint(value)


def _is_envelope(value: dict[str, Any]) -> bool:
    return not _is_finding(value) and ("status" in value or "findings" in value)


def _by_line(text: str) -> tuple[list[dict[str, Any]], int]:
    """The lines that are each one object, and how many others there are."""
    objects, malformed = [], 0
    for line in map(str.strip, text.split("\n")):
        value = _whole_object(line)
        if value and (_is_finding(value) or _is_envelope(value)):
            objects.append(value)
        elif '"findings"' in line:
            return [], 0  # What a broken envelope encloses must not pass for the whole answer.
        elif line and not line.startswith("```"):
            malformed += 1
    return objects, malformed


def _whole_object(line: str) -> dict[str, Any] | None:
    if not line.startswith("{"):
        return None
    try:
        value, end = json_at(line, 0)
    except ValueError:
        return None
    return value if end == len(line) else None
