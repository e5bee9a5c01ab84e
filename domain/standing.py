"""Which of a journal's dispositions still stand."""

from collections.abc import Iterable

from lensgate.domain.clearing import subject
from lensgate.domain.decisions import Decision
from lensgate.domain.events import REVOKED, Event


def latest_dispositions(events: Iterable[Event]) -> list[Event]:
    """All that can still matter, oldest first: the last decision on each (finding, code), and the last revocations.

    Time decides, not place in the journal, as an import appends older events after newer ones.
    """
    latest: dict[tuple[str, str | None], Event] = {}
    for each in sorted(events, key=lambda each: each.ts):
        if each.data.get("decision") == REVOKED or _is_decision(each):
            key = (_about(each), None if _revokes(each) else each.data["code_digest"])
            latest.pop(key, None)
            latest[key] = each
    return list(latest.values())


def effective_decision_events(events: Iterable[Event]) -> list[Event]:
    """What nothing later has overruled: revocations, and decisions, expired or not.

    Without one of these, an older copy of the journal could bring back the decision that it put an end to.
    """
    latest = latest_dispositions(events)
    revoked = {_about(each): each.ts for each in latest if _revokes(each)}
    return [each for each in latest if _revokes(each) or _about(each) not in revoked or each.ts > revoked[_about(each)]]


def unrevoked(events: Iterable[Event]) -> list[Event]:
    return [each for each in effective_decision_events(events) if not _revokes(each)]


def decision_of(disposition: Event) -> Decision:
    given = disposition.data
    return Decision.model_validate(given | {"decided_by": given.get("actor", ""), "decided_at": disposition.ts})


def _about(disposition: Event) -> str:
    """As `identity.identity_of`."""
    return str(disposition.data.get("identity") or subject(str(disposition.data.get("finding"))))


def _revokes(disposition: Event) -> bool:
    return disposition.data.get("decision") == REVOKED


def _is_decision(disposition: Event) -> bool:
    """One that cannot be read clears nothing. Nor does the record of an accept: only its comment does."""
    try:
        return decision_of(disposition).source != "forge"
    except ValueError:
        return False
