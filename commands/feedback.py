"""Record whether a finding was right, and whether a lens should have run. No label changes an outcome."""

from dataclasses import dataclass

from lensgate.adapters.config.load import load_lenses
from lensgate.adapters.store.record import record_events
from lensgate.commands.decide import no_such_finding
from lensgate.commands.session import DecisionSession, source_of
from lensgate.domain.decision_rules import key_of
from lensgate.domain.errors import UsageError
from lensgate.domain.events import FindingOutcome, Relevance, Routing, Validity, feedback_events
from lensgate.domain.stakeholder.lens_rules import by_any_name
from lensgate.domain.text import suggest
from lensgate.domain.triage import decidable, find_finding, id_of


@dataclass(frozen=True)
class FeedbackLabels:
    validity: Validity | None = None
    relevance: Relevance | None = None
    routing: Routing | None = None
    outcome: FindingOutcome | None = None

    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


def give_feedback(
    session: DecisionSession, name: str | None, lens: str | None, labels: FeedbackLabels, note: str
) -> tuple[str, list[str]]:
    """Record the labels. Return the finding's id or the lens's name, and any notices."""
    if not labels.given():
        raise UsageError("There is nothing to record.", "Give --validity, --relevance, --routing or --outcome.")
    if name is not None and (lens or labels.routing == "missed"):
        raise UsageError(
            "--lens and `--routing missed` are about a lens, not a finding.",
            "Leave out the finding, as in `lensgate feedback --lens NAME --routing missed`.",
        )
    key = profile = None
    identity = ""
    if name is not None:
        findings = [*decidable(session.result), *session.result.discarded, *session.result.unreviewed]
        finding = find_finding(name, findings)
        if finding is None:
            raise no_such_finding(session, name, findings)
        key, about, (lens, profile) = key_of(finding), id_of(finding), source_of(finding)
        identity = finding.identity
        if labels.routing and lens is None:
            raise UsageError(f"Routing is about a stakeholder lens, and none reported {about}.", "Leave out --routing.")
    elif set(labels.given()) != {"routing"}:
        raise UsageError("Validity, relevance and outcome are about a finding.", "Name it: `lensgate feedback ID …`.")
    elif not lens:
        raise UsageError("Routing is about a lens.", "Name it with --lens NAME.")
    else:
        about = lens = _check_routing_label(session, lens, missed=labels.routing == "missed")
    run = (session.project, session.result.run_id)
    events = feedback_events(
        *run, key, identity=identity, lens=lens, profile=profile, **vars(labels), note=note, by=session.actor
    )
    return about, record_events(session.project, events)


def _check_routing_label(session: DecisionSession, name: str, *, missed: bool) -> str:
    """Resolve a lens's name or alias, and check that the routing label can be true of this run."""
    panel, run = session.result.stakeholder, session.result.run_id
    selected = {each.lens for each in panel.lenses} if panel else set()
    if name not in selected:
        known = by_any_name(load_lenses(session.repo).stakeholder.values())
        if name not in known:
            raise UsageError(f"{name!r} is not a stakeholder lens.", suggest(name, known))
        name = known[name].lens
    if missed and name in selected:
        raise UsageError(f"{name} was selected in run {run}, so routing did not miss it.", "Use right or unneeded.")
    if not missed and name not in selected:
        raise UsageError(f"{name} was not selected in run {run}.", "Use `--routing missed` if it should have been.")
    return name
