"""The part of a review's events that may be published, as a CI artifact can be.

Only listed fields pass, so a new one stays private until it is added here. None holds code or text that a model wrote.
"""

from collections.abc import Iterable, Iterator

from lensgate.domain.events import Event, EventType

_SHARED = "attempt head request panel profile lens lens_version model cached"
_FIELDS: dict[EventType, str] = {
    "review": "outcome exit_code actor version source base started_at duration_s files added removed findings gaps "
    "tracked tolerance quality_score passed mandatory_policy bypassed_lenses bypassed_rules",
    "lens_run": "status mandatory findings calls call_key",
    "finding": "status level gating novelty",
    "vote": "finding finding_id identity status keep severity error_kind decisive changes_level voters call_key "
    "verdict verdict_without",
    "model_call": "stage call_key source tries error_kind latency_s input_tokens output_tokens cost_usd cost_source",
    "insufficient_evidence": "",
    "malformed_output": "status",
}
# Never for a stakeholder finding: even a digest would confirm a guess at its id or its place.
_TECHNICAL_FINDING = "finding finding_id identity severity category source file line code_digest decision history"


def public_events(events: Iterable[Event]) -> Iterator[Event]:
    """Yield the events of the listed types, with the listed fields. Decisions and labels are not among them."""
    for event in events:
        if event.type in _FIELDS:
            technical = event.type == "finding" and event.data.get("panel") == "voting"
            names = f"{_SHARED} {_FIELDS[event.type]} {_TECHNICAL_FINDING if technical else ''}".split()
            yield Event.model_validate(event.model_dump(include={*Event.model_fields, *names}))
