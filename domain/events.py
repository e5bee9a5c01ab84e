"""The journal's event type, and the events that people cause. A review's are in `review_events`."""

from datetime import UTC, datetime
from typing import Any, Literal, get_args

from pydantic import AwareDatetime, ConfigDict, Field, field_serializer

from lensgate.domain.base import Frozen, digest
from lensgate.domain.decisions import Decision
from lensgate.domain.errors import StoreError, UsageError

SCHEMA_VERSION = 1

EventType = Literal[
    "review",
    "lens_run",
    "finding",
    "vote",
    "model_call",
    "insufficient_evidence",
    "malformed_output",
    "synthesis",
    "disposition",
    "validation",
    "routing_feedback",
    "outcome",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)

Validity = Literal["confirmed", "refuted", "unsure"]
Relevance = Literal["relevant", "irrelevant"]
Routing = Literal["right", "unneeded", "missed"]
FindingOutcome = Literal["fixed", "incident", "no_effect"]

REVOKED = "revoked"
"""The `decision` of a disposition that withdraws the earlier ones."""


class Event(Frozen):
    """The fields that every event has. Those of its type sit beside them, and are read through `data`."""

    model_config = ConfigDict(extra="allow")

    type: EventType
    schema_version: Literal[1] = 1
    ts: AwareDatetime
    project: str = Field(min_length=1)
    run_id: str
    event_id: str = Field(min_length=1)

    @property
    def data(self) -> dict[str, Any]:
        return self.model_extra or {}

    @field_serializer("ts")
    def _in_utc(self, ts: datetime) -> str:
        return timestamp(ts)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def newer_version_error(place: object) -> StoreError:
    return StoreError(f"{place} holds data from a newer lensgate than this one.", "Upgrade lensgate.")


def make_event(
    kind: EventType, project: str, run_id: str, at: datetime, subject: tuple[str, ...], **data: object
) -> Event:
    """Build an event. Its id is a digest of its subject, so the same fact written twice is one event."""
    event_id = digest(kind, project, run_id, *subject, length=32)
    envelope = {"type": kind, "ts": timestamp(at), "project": project, "run_id": run_id, "event_id": event_id}
    return Event.model_validate(envelope | {name: value for name, value in data.items() if value is not None})


def disposition_event(
    project: str, run_id: str, decision: Decision, *, lens: str | None = None, profile: str | None = None
) -> Event:
    """Build a decision's event. Give `lens` for a stakeholder finding and `profile` for a technical one."""
    return make_event(
        "disposition",
        project,
        run_id,
        decision.decided_at,
        (decision.finding, decision.code_digest, decision.decision, timestamp(decision.decided_at)),
        finding=decision.finding,
        identity=decision.identity or None,
        lens=lens,
        profile=profile,
        decision=decision.decision,
        reason=decision.reason,
        code_digest=decision.code_digest,
        actor=decision.decided_by,
        until=decision.until.isoformat() if decision.until else None,
        source=decision.source,
        file=decision.file or None,
        claim=decision.claim or None,
        severity=decision.severity,
    )


def revocation_event(
    project: str,
    run_id: str,
    finding: str,
    *,
    identity: str = "",
    lens: str | None = None,
    profile: str | None = None,
    reason: str = "",
    by: str = "",
    at: datetime | None = None,
) -> Event:
    """Build the event that withdraws every decision on that identity up to `at`, whatever its code."""
    at = at or datetime.now(UTC)
    about = {"finding": finding, "lens": lens, "profile": profile, "reason": reason, "actor": by, "source": "local"}
    subject = (finding, identity, REVOKED, timestamp(at))
    return make_event("disposition", project, run_id, at, subject, decision=REVOKED, identity=identity or None, **about)


def feedback_events(
    project: str,
    run_id: str,
    finding: str | None,
    *,
    identity: str = "",
    lens: str | None = None,
    profile: str | None = None,
    validity: Validity | None = None,
    relevance: Relevance | None = None,
    routing: Routing | None = None,
    outcome: FindingOutcome | None = None,
    note: str = "",
    by: str = "",
    at: datetime | None = None,
) -> list[Event]:
    """Build one event for each kind of label given. Routing is about a lens, so it needs no finding."""
    if finding is None and (validity or relevance or outcome):
        raise UsageError("Validity, relevance and outcome are about a finding.", "Name the finding.")
    if routing and not (lens or profile):
        raise UsageError("Routing feedback is about a lens.", "Name the lens.")
    at = at or datetime.now(UTC)
    about = {"finding": finding, "identity": identity or None, "lens": lens, "profile": profile}
    about |= {"note": note, "actor": by}
    subject = (finding or "", identity, lens or "", profile or "", by, timestamp(at))
    labels: dict[EventType, dict[str, str | None]] = {
        "validation": {"validity": validity, "relevance": relevance},
        "routing_feedback": {"routing": routing},
        "outcome": {"outcome": outcome},
    }
    return [
        make_event(kind, project, run_id, at, (*subject, *map(str, given.values())), **about, **given)
        for kind, given in labels.items()
        if any(given.values())
    ]
