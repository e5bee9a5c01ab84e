"""`/lensgate accept ID REASON` comments, and the history of which code each id referred to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.decision_rules import DecisionScope, claim_of, wildcard_id
from lensgate.domain.decisions import Decision
from lensgate.domain.forge.markers import Sighting, aliases
from lensgate.domain.forge.request import Comment
from lensgate.domain.gaps import GapReason
from lensgate.domain.masking import mask
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.carrying import loss_digest
from lensgate.domain.voting.memory import LOSS_ID

MAX_SIGHTINGS = 200
"""This many fill about half of GitHub's largest comment."""
_MAX_REASON = 500
_COMMAND = re.compile(r"/lensgate[ \t]+accept(?:[ \t]+(\S+)(.*))?", re.IGNORECASE)


class Accept(NamedTuple):
    finding: str
    reason: str


def accepts_in(body: str) -> list[Accept]:
    """Parse the commands that open a comment, one a line. Later ones may be quotations, and are ignored."""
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
        return self.decision.finding == wildcard_id(self.sighting.lens, self.sighting.alias)


def grant_for(accept: Accept, comment: Comment, sightings: Iterable[Sighting]) -> Grant | None:
    """Bind an accept to what its id referred to when it was written. Return None if the id was not shown then."""
    name, moment = _id_digest(accept.finding), int(comment.created_at.timestamp())
    for each in sightings:
        by_alias = bool(each.alias) and each.alias == accept.finding
        if (by_alias or each.name == name) and each.shown_at(moment):
            decision = Decision(
                finding=wildcard_id(each.lens, each.alias) if by_alias else each.fingerprint or accept.finding,
                decision="accept_risk",
                reason=accept.reason,
                code_digest=each.code_digest,
                decided_by=comment.author.login,
                decided_at=comment.created_at,
                source="forge",
                claim_digest=each.claim,
            )
            return Grant(decision, each)
    return None


def decisions_from(grants: Sequence[Grant]) -> tuple[list[Decision], list[Grant]]:
    """Return the decisions from these grants (oldest first), and the grants that wait for others in their group.

    Reworded findings of one lens on the same code cannot be told apart. So accepts survive rewording only once the
    whole group is accepted; otherwise one could clear a finding that nobody accepted.
    """
    pending: dict[tuple[str, str], dict[Sighting, Grant]] = defaultdict(dict)
    whole: dict[tuple[str, str], list[Grant]] = {}
    for grant in (each for each in grants if each.sighting.alias):
        key, moment = _group_key(grant.sighting), int(grant.decision.decided_at.timestamp())
        pending[key] = {seen: each for seen, each in pending[key].items() if seen.shown_at(moment)}
        pending[key][grant.sighting] = grant
        if len(pending[key]) == grant.sighting.alike:
            whole[key] = list(pending[key].values())
    decisions = [each.decision for each in grants if not each.by_alias]
    for decision, seen in (each for group in whole.values() for each in group):
        decisions.append(decision.model_copy(update={"finding": wildcard_id(seen.lens, seen.alias)}))
    short = (each for group in pending.values() for each in group.values() if len(group) < each.sighting.alike)
    return decisions, [each for each in short if each.by_alias]


def update_sightings(
    before: Sequence[Sighting], result: ReviewResult, now: datetime, accepted: Iterable[str]
) -> tuple[Sighting, ...]:
    """Update the history with this result. If it is full, keep what an accept or the gate depends on."""
    moment, wanted = int(now.timestamp()), set(map(_id_digest, filter(None, accepted)))
    shown = [
        (f.gating, Sighting(_id_digest(f.id), f.fingerprint, f.profile, f.code_digest, moment, claim=claim_of(f)))
        for f in result.kept
    ]
    known_as = {f.finding_id: (f.lens, alias, len(group)) for group in aliases(result) for alias, f in group}
    for f in result.stakeholder.findings if result.stakeholder else ():
        public = known_as.get(f.finding_id, ("", "", 0))
        shown.append((f.gating, Sighting(_id_digest(f.finding_id), "", "", f.code_digest, moment, None, *public)))
    for gap in (each for each in result.meta.incomplete if each.reason is GapReason.RECORD_LOST):
        shown.append((True, Sighting(_id_digest(LOSS_ID), "", "", loss_digest(gap), moment)))
    current = {_without_times(each): each for _, each in sorted(shown, key=lambda pair: not pair[0])}
    ended = []
    for each in before:
        if each.until is None and _without_times(each) in current:
            current[_without_times(each)] = each
        else:
            ended.append(each._replace(until=each.until or moment))
    ended.sort(key=lambda each: -each.since)
    record = [*current.values(), *ended]
    record.sort(key=lambda each: wanted.isdisjoint((each.name, _id_digest(each.alias))))
    return tuple(record[:MAX_SIGHTINGS])


def _without_times(sighting: Sighting) -> Sighting:
    return sighting._replace(since=0, until=None)


def _group_key(sighting: Sighting) -> tuple[str, str]:
    return sighting.lens, DecisionScope.read(sighting.code_digest).code


def _id_digest(finding_id: str) -> str:
    return digest(finding_id, length=12)
