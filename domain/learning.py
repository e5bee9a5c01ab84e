"""The false alarms that rules are drafted from, and the draft."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Literal, get_args

from lensgate.domain.base import Frozen
from lensgate.domain.decision_rules import DecisionScope
from lensgate.domain.decisions import Decision
from lensgate.domain.learned_rules import learned_rules
from lensgate.domain.masking import mask
from lensgate.domain.preview import PlannedCall
from lensgate.domain.result import Usage

Rejection = Literal["dismissed", "refuted", "voted down"]
"""By `decide`, by `feedback`, or by the panel. The strongest evidence comes first."""


class PastFinding(Frozen):
    """A technical finding as one review reported it, with all that has been said about it."""

    id: str
    fingerprint: str
    identity: str
    code_digest: str
    run_id: str
    seen_at: datetime
    profile: str
    category: str
    file: str
    line: int
    claim: str
    upheld: bool
    """A person confirmed it, or it was fixed or led to an incident."""
    refuted_at: datetime | None
    note: str
    objection: str | None
    """A voter's reason against it, if no review ever kept it."""


class FalseAlarm(Frozen):
    id: str
    how: Rejection
    times: int = 1
    """More than one if it was dismissed again after its code changed."""
    at: datetime
    file: str
    claim: str
    reason: str
    line: int | None = None
    profile: str | None = None
    category: str | None = None
    run_id: str | None = None
    """These four are None for a decision on a finding that this store has not seen."""


class Rule(Frozen):
    text: str
    sources: tuple[FalseAlarm, ...]


class Draft(Frozen):
    schema_version: Literal[1] = 1
    project: str
    status: Literal["drafted", "too_little_history", "dry_run", "awaited"]
    rules: tuple[Rule, ...] = ()
    refused: tuple[str, ...] = ()
    """Why each of the model's other rules was left out."""
    sources: tuple[FalseAlarm, ...] = ()
    """All that the model is shown."""
    call: PlannedCall | None = None
    usage: Usage | None = None
    notices: tuple[str, ...] = ()


def occurrences(alarms: Iterable[FalseAlarm]) -> int:
    return sum(alarm.times for alarm in alarms)


def false_alarms(past: Sequence[PastFinding], decisions: Iterable[Decision], today: date) -> list[FalseAlarm]:
    """Return each false alarm once: people's before the panel's, and the latest first. `past` is oldest first."""
    sightings: dict[str, list[PastFinding]] = defaultdict(list)
    for finding in past:
        sightings[finding.identity].append(finding)
    identity_by_key = {finding.fingerprint: finding.identity for finding in past}
    decided: dict[str, list[Decision]] = defaultdict(list)
    for each in sorted(decisions, key=lambda each: each.decided_at):
        if ":" not in each.finding:  # Only a stakeholder finding's id has one.
            decided[each.identity or identity_by_key.get(each.finding, each.finding)].append(each)
    found = [alarm for key in sightings | decided for alarm in _false_alarm(sightings[key], decided[key], today)]
    return sorted(found, key=lambda each: (get_args(Rejection).index(each.how), -each.at.timestamp(), each.id))


def _false_alarm(seen: Sequence[PastFinding], decided: Sequence[Decision], today: date) -> Iterator[FalseAlarm]:
    """Yield the finding if it is a false alarm. Any decision but a dismissal says that it is real."""
    if any(each.upheld for each in seen) or (decided and decided[-1].decision != "dismiss"):
        return
    by_code = {DecisionScope.read(each.code_digest).code: each for each in decided}
    dismissals = [each for each in by_code.values() if each.decision == "dismiss" and (each.until or today) >= today]
    if dismissals:
        last = max(dismissals, key=lambda each: each.decided_at)
        judged = [each for each in seen if each.code_digest == last.code_digest] or seen
        reasons = dict.fromkeys(filter(None, [*(each.reason for each in dismissals), *(each.note for each in seen)]))
        said = {"times": len(dismissals), "at": last.decided_at, "reason": mask(" ".join(reasons))}
        if judged:
            yield FalseAlarm.model_validate(_about(judged[-1]) | said | {"how": "dismissed"})
        elif last.claim:
            about = {"id": last.finding[:8], "file": last.file, "claim": mask(last.claim)}
            yield FalseAlarm.model_validate(about | said | {"how": "dismissed"})
    elif seen and (latest := seen[-1]).refuted_at:
        said = {"at": latest.refuted_at, "reason": latest.note or latest.objection or ""}
        yield FalseAlarm.model_validate(_about(latest) | said | {"how": "refuted"})
    elif seen and (latest := seen[-1]).objection is not None:
        said = {"at": latest.seen_at, "reason": latest.objection}
        yield FalseAlarm.model_validate(_about(latest) | said | {"how": "voted down"})


def _about(finding: PastFinding) -> dict[str, object]:
    return finding.model_dump(include=set(FalseAlarm.model_fields))


def uncited(alarms: Iterable[FalseAlarm], guidelines: str) -> list[FalseAlarm]:
    """Leave out the alarms that a committed rule already cites."""
    cited = set(re.findall(r"[\w-]+", " ".join(learned_rules(guidelines))))
    return [alarm for alarm in alarms if alarm.id not in cited]
