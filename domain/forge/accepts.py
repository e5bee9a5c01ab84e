"""`/lensgate accept ID REASON`, and the record of which code each id stood on, and when."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.decisions import Decision
from lensgate.domain.forge.markers import Sighting
from lensgate.domain.forge.request import Comment
from lensgate.domain.masking import mask
from lensgate.domain.result import ReviewResult

MAX_SIGHTINGS = 200
"""They fill about half of GitHub's largest comment."""
_MAX_REASON = 500
_COMMAND = re.compile(r"/lensgate[ \t]+accept(?:[ \t]+(\S+)(.*))?", re.IGNORECASE)


class Accept(NamedTuple):
    finding: str
    reason: str


def accepts_in(body: str) -> list[Accept]:
    """A comment must open with its commands, one a line. Further down, one may be a quotation or an example."""
    found = []
    for line in filter(None, map(str.strip, body.split("\n"))):
        if (command := _COMMAND.fullmatch(line)) is None:
            break
        reason = " ".join(mask(command[2] or "").split())[:_MAX_REASON]
        found.append(Accept((command[1] or "").strip("`:,"), reason if any(map(str.isalnum, reason)) else ""))
    return found


def decision_for(accept: Accept, comment: Comment, sightings: Iterable[Sighting]) -> Decision | None:
    """Bound to the code that the request showed for this id when the comment was written. None if it showed none."""
    name, moment = _name(accept.finding), int(comment.created_at.timestamp())
    for each in sightings:
        # Clocks are read in whole seconds, so the second in which the code changed belongs to the older code.
        if each.name == name and each.since < moment <= (each.until or moment):
            return Decision(
                finding=each.fingerprint or accept.finding,
                decision="accept_risk",
                reason=accept.reason,
                code_digest=each.code_digest,
                decided_by=comment.author.login,
                decided_at=comment.created_at,
                source="forge",
            )
    return None


def sighted(
    before: Sequence[Sighting], result: ReviewResult, now: datetime, accepted: Iterable[str]
) -> tuple[Sighting, ...]:
    """The record once this result is shown. If it is full, what an accept or the gate depends on stays."""
    moment, wanted = int(now.timestamp()), set(map(_name, accepted))
    shown = [(f.gating, Sighting(_name(f.id), f.fingerprint, f.profile, f.code_digest, moment)) for f in result.kept]
    for f in result.stakeholder.findings if result.stakeholder else ():
        shown.append((f.gating, Sighting(_name(f.finding_id), "", "", f.code_digest, moment)))
    current = {_identity(each): each for _, each in sorted(shown, key=lambda pair: not pair[0])}
    ended = []
    for each in before:
        if each.until is None and _identity(each) in current:
            current[_identity(each)] = each
        else:
            ended.append(each._replace(until=each.until or moment))
    ended.sort(key=lambda each: -each.since)
    return tuple(sorted([*current.values(), *ended], key=lambda each: each.name not in wanted)[:MAX_SIGHTINGS])


def _identity(sighting: Sighting) -> tuple[str, str, str]:
    return sighting.name, sighting.fingerprint, sighting.code_digest


def _name(finding_id: str) -> str:
    return digest(finding_id, length=12)
