"""Work out from the journal which decisions are still in effect."""

from collections.abc import Iterable

from lensgate.domain.decision_rules import stable_key
from lensgate.domain.decisions import Decision
from lensgate.domain.events import REVOKED, Event


def latest_dispositions(events: Iterable[Event]) -> list[Event]:
    """Return the last decision on each (finding, code) and the last revocations, oldest first.

    Order is by time, since an import appends older events after newer ones.
    """
    latest: dict[tuple[str, str | None], Event] = {}
    for each in sorted(events, key=lambda each: each.ts):
        if _revokes(each) or _is_decision(each):
            key = (_finding_identity(each), None if _revokes(each) else each.data["code_digest"])
            latest.pop(key, None)
            latest[key] = each
    return list(latest.values())


def effective_decision_events(events: Iterable[Event]) -> list[Event]:
    """Return the revocations, and the decisions (expired or not) that nothing later has overruled.

    These must be kept, or importing an older journal could restore a decision that they ended.
    """
    latest = latest_dispositions(events)
    revoked = {_finding_identity(each): each.ts for each in latest if _revokes(each)}
    return [
        each
        for each in latest
        if _revokes(each) or _finding_identity(each) not in revoked or each.ts > revoked[_finding_identity(each)]
    ]


def unrevoked(events: Iterable[Event]) -> list[Event]:
    return [each for each in effective_decision_events(events) if not _revokes(each)]


def decision_of(disposition: Event) -> Decision:
    given = disposition.data
    return Decision.model_validate(given | {"decided_by": given.get("actor", ""), "decided_at": disposition.ts})


def _finding_identity(disposition: Event) -> str:
    """Return the finding's identity, as `identity_of` does."""
    return str(disposition.data.get("identity") or stable_key(str(disposition.data.get("finding"))))


def _revokes(disposition: Event) -> bool:
    return disposition.data.get("decision") == REVOKED


def _is_decision(disposition: Event) -> bool:
    """Whether the event is a readable local or shared decision. An accept counts only through its comment."""
    try:
        return decision_of(disposition).source != "forge"
    except ValueError:
        return False
