"""`/lensgate accept ID REASON`, and the record of which code each id stood on, and when."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.clearing import DecisionScope, any_wording
from lensgate.domain.decisions import Decision
from lensgate.domain.forge.markers import Sighting, aliases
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


class Grant(NamedTuple):
    """An accept, bound to what the request showed for its id when it was written."""

    decision: Decision
    sighting: Sighting

    @property
    def by_alias(self) -> bool:
        return self.decision.finding == any_wording(self.sighting.lens, self.sighting.alias)


def grant_for(accept: Accept, comment: Comment, sightings: Iterable[Sighting]) -> Grant | None:
    """None if the request showed nothing for this id."""
    name, moment = _name(accept.finding), int(comment.created_at.timestamp())
    for each in sightings:
        by_alias = bool(each.alias) and each.alias == accept.finding
        if (by_alias or each.name == name) and each.shown_at(moment):
            decision = Decision(
                finding=any_wording(each.lens, each.alias) if by_alias else each.fingerprint or accept.finding,
                decision="accept_risk",
                reason=accept.reason,
                code_digest=each.code_digest,
                decided_by=comment.author.login,
                decided_at=comment.created_at,
                source="forge",
            )
            return Grant(decision, each)
    return None


def decisions_from(grants: Sequence[Grant]) -> tuple[list[Decision], list[Grant]]:
    """The decisions that these grants, oldest first, amount to; and those that wait for a finding alike to be accepted.

    Reworded findings of one lens on the same code cannot be told apart. So accepts hold for any wording only once all
    that were shown together are accepted, or one could pass to a finding that was left standing.
    """
    pending: dict[tuple[str, str], dict[Sighting, Grant]] = defaultdict(dict)
    whole: dict[tuple[str, str], list[Grant]] = {}
    for grant in (each for each in grants if each.sighting.alias):
        key, moment = _group(grant.sighting), int(grant.decision.decided_at.timestamp())
        pending[key] = {seen: each for seen, each in pending[key].items() if seen.shown_at(moment)}
        pending[key][grant.sighting] = grant
        if len(pending[key]) == grant.sighting.alike:
            whole[key] = list(pending[key].values())
    decisions = [each.decision for each in grants if not each.by_alias]
    for decision, seen in (each for group in whole.values() for each in group):
        decisions.append(decision.model_copy(update={"finding": any_wording(seen.lens, seen.alias)}))
    short = (each for group in pending.values() for each in group.values() if len(group) < each.sighting.alike)
    return decisions, [each for each in short if each.by_alias]


def sighted(
    before: Sequence[Sighting], result: ReviewResult, now: datetime, accepted: Iterable[str]
) -> tuple[Sighting, ...]:
    """The record once this result is shown. If it is full, what an accept or the gate depends on stays."""
    moment, wanted = int(now.timestamp()), set(map(_name, filter(None, accepted)))
    shown = [(f.gating, Sighting(_name(f.id), f.fingerprint, f.profile, f.code_digest, moment)) for f in result.kept]
    known_as = {f.finding_id: (f.lens, alias, len(group)) for group in aliases(result) for alias, f in group}
    for f in result.stakeholder.findings if result.stakeholder else ():
        public = known_as.get(f.finding_id, ("", "", 0))
        shown.append((f.gating, Sighting(_name(f.finding_id), "", "", f.code_digest, moment, None, *public)))
    current = {_identity(each): each for _, each in sorted(shown, key=lambda pair: not pair[0])}
    ended = []
    for each in before:
        if each.until is None and _identity(each) in current:
            current[_identity(each)] = each
        else:
            ended.append(each._replace(until=each.until or moment))
    ended.sort(key=lambda each: -each.since)
    record = sorted([*current.values(), *ended], key=lambda each: wanted.isdisjoint((each.name, _name(each.alias))))
    return tuple(record[:MAX_SIGHTINGS])


def _identity(sighting: Sighting) -> Sighting:
    return sighting._replace(since=0, until=None)


def _group(sighting: Sighting) -> tuple[str, str]:
    return sighting.lens, DecisionScope.read(sighting.code_digest).code


def _name(finding_id: str) -> str:
    return digest(finding_id, length=12)
