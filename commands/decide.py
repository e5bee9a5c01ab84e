"""Record or revoke a decision on findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path

from lensgate.adapters.shared_decisions import edit_shared, shared_path
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.record import record_events
from lensgate.commands.session import DecisionSession, source_of
from lensgate.commands.todos import TodoPlace, TodoReport, create_todo
from lensgate.domain.decision_rules import key_and_code, key_of, with_claim
from lensgate.domain.decisions import Decision, Disposition
from lensgate.domain.errors import UsageError
from lensgate.domain.events import Event, disposition_event, revocation_event
from lensgate.domain.identity import identity_of
from lensgate.domain.masking import mask
from lensgate.domain.todos import tasks_for
from lensgate.domain.triage import AnyFinding, FindingGroup, decidable, find_finding, group_of, id_of, needs_reason
from lensgate.domain.voting.findings import Finding


@dataclass(frozen=True)
class DecisionInput:
    disposition: Disposition
    reason: str = ""
    until: date | None = None
    share: bool = False


@dataclass(frozen=True)
class DecisionResult:
    decided: tuple[AnyFinding, ...]
    todos: tuple[TodoReport, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class RevocationResult:
    shared: int
    """How many entries left the shared file."""
    notices: tuple[str, ...]


def find_group(session: DecisionSession, names: Sequence[str]) -> FindingGroup:
    findings = session.findings()
    return group_of([_decidable_finding(session, name, findings) for name in names], findings)


def record_decision(
    session: DecisionSession, group: FindingGroup, choice: DecisionInput, place: TodoPlace
) -> DecisionResult:
    """Store the decision, then create its to-dos. A to-do that fails is reported in the result, not raised."""
    reason = _storable(choice.reason)
    if needs_reason(group, choice.disposition) and not reason:
        raise UsageError(f"{id_of(group.findings[0])} is blocking, so this needs a reason.", 'Add --reason "…".')
    if choice.until and choice.disposition == "fix_now":
        raise UsageError("fix_now clears nothing, so it has no end to set.", "Leave out --until, or use defer.")
    now = datetime.now(UTC)
    made = [
        Decision(
            finding=key_of(finding),
            identity=finding.identity,
            decision=choice.disposition,
            reason=reason,
            code_digest=finding.code_digest,
            decided_by=mask(session.actor),
            decided_at=now,
            until=choice.until,
        )
        for finding in group.findings
    ]
    made = [with_claim(decision, _masked(finding)) for decision, finding in zip(made, group.findings, strict=True)]
    if choice.share:
        replaced = set(map(key_and_code, made))
        edit_shared(_shared_root(session), remove=lambda entry: key_and_code(entry) in replaced, add=made)
    events = [_event(session, *pair) for pair in zip(group.findings, made, strict=True)]
    notices = record_events(session.project, events)
    todos = tasks_for(group.findings, choice.disposition, reason, session.result)
    return DecisionResult(group.findings, tuple(create_todo(session, todo, place) for todo in todos), tuple(notices))


def revoke(session: DecisionSession, group: FindingGroup, reason: str = "") -> RevocationResult:
    """Revoke every decision on the findings, whether on this code or older, locally and in the shared file."""
    identities = set(map(identity_of, group.findings))
    own = {key_and_code(each): each for each in group.findings}
    # A finding that repeats a decided claim is cleared by the decision on that claim.
    applied = ((each, each.decision) for each in group.findings if each.decision)
    own |= {key_and_code(made): each for each, made in applied if made.standing != "code_changed"}
    others = {key_and_code(each): each for each in decidable(session.result) if key_and_code(each) not in own}

    def concerned(decision: Decision) -> bool:
        code = key_and_code(decision)
        return code in own or (identity_of(decision) in identities and code not in others)

    stored = decisions_for(session.project)
    local = any(map(concerned, stored))
    shared = edit_shared(session.root, remove=concerned) if session.root else 0
    elsewhere = _unreachable_decisions(session, concerned, removed=shared > 0)
    if not local and not shared:
        names = ", ".join(map(id_of, group.findings))
        raise UsageError(f"There is no decision here to withdraw on {names}.", " ".join(elsewhere))

    now, reason = datetime.now(UTC), _storable(reason)
    # A decision on the same code may have another identity: nearby findings with one claim are identified by order.
    revoked = {identity_of(each): (each, each.identity) for each in group.findings}
    revoked |= {
        identity_of(each): (own[key_and_code(each)], each.identity) for each in stored if key_and_code(each) in own
    }
    revocation = partial(revocation_event, session.project, session.result.run_id, by=session.actor, at=now)
    events = []
    for finding, identity in revoked.values():
        lens, profile = source_of(finding)
        events.append(revocation(key_of(finding), identity=identity, lens=lens, profile=profile, reason=reason))
    # A revocation may therefore also match a nearby finding's decision, so record that decision again.
    matched = (each for each in stored if identity_of(each) in revoked)
    spared = {key_and_code(each): each for each in matched if key_and_code(each) in others}
    for code, decision in spared.items():
        again = {"decided_at": now + timedelta(microseconds=1), "identity": others[code].identity}
        events.append(_event(session, others[code], decision.model_copy(update=again)))
    return RevocationResult(shared, (*elsewhere, *record_events(session.project, events)))


def check_sharing(session: DecisionSession) -> None:
    """Raise if the shared file cannot be edited, so that this is known before anyone types a reason."""
    edit_shared(_shared_root(session), remove=lambda entry: False)


def _shared_root(session: DecisionSession) -> Path:
    if session.root is None:
        problem = "--share writes a file in a repository's working tree, and this run has none."
        raise UsageError(problem, "Leave it out.")
    return session.root


def shared_file(session: DecisionSession) -> str:
    return shared_path(_shared_root(session))


def _unreachable_decisions(
    session: DecisionSession, concerned: Callable[[Decision], bool], *, removed: bool
) -> list[str]:
    """Return notices about decisions that this command cannot revoke: on the base branch, or on the forge."""
    job = session.job()
    applied = (each.decision for each in decidable(session.result) if each.decision)
    known = (*applied, *(job.config.decisions if job else ()), *(job.decisions if job else ()))
    sources = {each.source for each in known if concerned(each)}
    notes = []
    if "shared" in sources and not removed:
        notes.append(
            "The run used a shared decision that this working tree's .lensgate/decisions.yaml lacks. It holds while "
            "the base branch has it: merge the removal, or bring the file up to date and revoke again."
        )
    if "forge" in sources:
        notes.append("An acceptance on the pull request still holds. Delete its `/lensgate accept` comment.")
    return notes


def _decidable_finding(session: DecisionSession, name: str, findings: Sequence[AnyFinding]) -> AnyFinding:
    run = session.result.run_id
    if found := find_finding(name, findings):
        return found
    if find_finding(name, session.result.unreviewed):
        raise UsageError(f"{name} has not been voted on, so it cannot be decided.", f"Run `lensgate retry {run}`.")
    if find_finding(name, session.result.discarded):
        raise UsageError(f"The panel discarded {name}, so it needs no decision.", "`lensgate feedback` can label it.")
    raise no_such_finding(session, name, findings)


def no_such_finding(session: DecisionSession, name: str, findings: Sequence[AnyFinding]) -> UsageError:
    ids = ", ".join(map(id_of, findings[:8])) + (", …" if len(findings) > 8 else "")
    held = f"It has {ids}." if findings else "It has none."
    return UsageError(f"Run {session.result.run_id} has no finding {name!r}.", f"{held} --run names another run.")


def _event(session: DecisionSession, finding: AnyFinding, decision: Decision) -> Event:
    lens, profile = source_of(finding)
    return disposition_event(session.project, session.result.run_id, decision, lens=lens, profile=profile)


def _masked(finding: AnyFinding) -> AnyFinding:
    """Mask the text that a decision copies, as a result from a file may not have been masked."""
    if isinstance(finding, Finding):
        return finding.model_copy(update={"summary": _storable(finding.summary), "file": _storable(finding.file)})
    return finding


def _storable(text: str) -> str:
    """Mask secrets, and replace the lone surrogates that an argument in another encoding arrives with."""
    return mask(text.encode(errors="replace").decode()).strip()
