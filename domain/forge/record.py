"""A request's memory, as it is kept in our comments. It holds technical findings only, and no voter's reasoning."""

import base64
import re
import zlib
from collections.abc import Collection, Sequence

from lensgate.domain.decision_rules import DecisionScope
from lensgate.domain.forge.markers import FindingMarker
from lensgate.domain.voting.carrying import as_carried, blocks_undecided
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.memory import Memory

_LONGEST_TEXT = 2000
_LARGEST_UNPACKED = 16 << 20
_COMMENT_ROOM = 6000
_CLAIM = re.compile(r"^\*\*[^*\n]+:\*\* (.+)\n+<sub>[^\n·]*· ([^\n·<]+)", re.MULTILINE)
_LEVEL = re.compile(r"\*\*Votes:\*\* (high|medium|low) confidence")
_ID = re.compile(r"\*\*Id:\*\* `([\w-]+)`")


def pack(memory: Memory, room: int, commented: Collection[str] = ()) -> str:
    """Return the memory in at most `room` characters. `commented` has the ids of findings with a copy on their line.

    Blocking findings with no such copy go in first. The record counts the blocking ones that do not fit.
    """

    def rank(finding: Finding) -> tuple[bool, bool, bool]:
        return not blocks_undecided(finding), finding.id in commented, finding.late

    findings = sorted(map(_public, memory.findings), key=rank)
    blocking = sum(map(blocks_undecided, findings))

    def packed(size: int) -> str:
        part = {"findings": tuple(findings[:size]), "read": memory.read[: max(size - len(findings), 0)]}
        return _encode(memory.model_copy(update=part | {"left_out": max(blocking - size, 0)}))

    fits, too_many = 0, len(findings) + len(memory.read)
    if len(whole := packed(too_many)) <= room:
        return whole
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        fits, too_many = (middle, too_many) if len(packed(middle)) <= room else (fits, middle)
    return packed(fits)


def pack_finding(finding: Finding) -> str:
    """Return a finding's record for its own comment. It names no run, so an unchanged finding needs no edit."""
    trace = finding.trace and finding.trace.model_copy(update={"run": ""})
    one = as_carried(finding).model_copy(update={"trace": trace})
    return text if len(text := _encode(Memory(findings=(_public(one),)))) <= _COMMENT_ROOM else ""


def unpack(text: str) -> Memory | None:
    """Return a packed memory, or None if there is none or it is damaged."""
    try:
        return Memory.model_validate_json(zlib.decompressobj().decompress(base64.b64decode(text), _LARGEST_UNPACKED))
    except (ValueError, zlib.error):
        return None


def finding_in(marker: FindingMarker, text: str) -> Finding:
    """Return the finding that a comment is about. One with no record, as from release 0.1.0, is read from its text."""
    if (memory := unpack(marker.record)) and memory.findings:
        return memory.findings[0]
    claim, level, name = _CLAIM.search(text), _LEVEL.search(text), _ID.search(text)
    summary, category = (re.sub(r"\\(.)", r"\1", each).strip() for each in (claim.groups() if claim else ("", "other")))
    told = {"summary": summary, "category": category, "confidence": level[1] if level else "high"}
    about = {"id": name[1] if name else marker.fingerprint[:8], "recommendation": "", "evidence": ""}
    gating = DecisionScope.read(marker.code_digest).gating
    return Finding.model_validate(dict(marker) | told | about | {"gating": gating})


def _public(finding: Finding) -> Finding:
    texts = {name: getattr(finding, name)[:_LONGEST_TEXT] for name in ("summary", "recommendation", "evidence")}
    return finding.model_copy(update=texts | {"votes": _tallies(finding.votes)})


def _tallies(votes: Sequence[Vote]) -> tuple[Vote, ...]:
    same = {"lens", "lens_version", "model", "keep", "severity", "error_kind"}
    return tuple(Vote(**vote.model_dump(include=same), error=vote.error_kind) for vote in votes)


def _encode(memory: Memory) -> str:
    return base64.b64encode(zlib.compress(memory.model_dump_json(exclude_defaults=True).encode(), 9)).decode()
