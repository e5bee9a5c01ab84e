"""Recording a decision, or withdrawing one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from lensgate.adapters.shared_decisions import edit_shared, shared_path
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.record import record_events
from lensgate.domain.clearing import key_of, target
from lensgate.domain.decisions import Decision, Disposition
from lensgate.domain.errors import UsageError
from lensgate.domain.events import Event, disposition_event, revocation_event
from lensgate.domain.identity import identity_of
from lensgate.domain.masking import mask
from lensgate.domain.tasks import tasks_for
from lensgate.domain.triage import AnyFinding, Matter, decidable, find, id_of, matter_of, needs_reason
from lensgate.flows.desk import Desk, source_of
from lensgate.flows.tasks import TaskPlace, TaskReport, create_task


@dataclass(frozen=True)
class Choice:
    disposition: Disposition
    reason: str = ""
    until: date | None = None
    share: bool = False


@dataclass(frozen=True)
class Receipt:
    decided: tuple[AnyFinding, ...]
    tasks: tuple[TaskReport, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Withdrawal:
    shared: int
    """How many entries left the shared file."""
    notices: tuple[str, ...]


def matter_named(desk: Desk, names: Sequence[str]) -> Matter:
    findings = desk.findings()
    return matter_of([_named(desk, name, findings) for name in names], findings)


def decide(desk: Desk, matter: Matter, choice: Choice, place: TaskPlace) -> Receipt:
    """The decision is stored before any task is tried, and a task that fails is reported in the receipt."""
    reason = _storable(choice.reason)
    if needs_reason(matter, choice.disposition) and not reason:
        raise UsageError(f"{id_of(matter.findings[0])} is blocking, so this needs a reason.", 'Add --reason "…".')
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
            decided_by=mask(desk.actor),
            decided_at=now,
            until=choice.until,
        )
        for finding in matter.findings
    ]
    if choice.share:
        replaced = set(map(target, made))
        edit_shared(_shared_root(desk), remove=lambda entry: target(entry) in replaced, add=made)
    notices = record_events(desk.project, [_event(desk, *pair) for pair in zip(matter.findings, made, strict=True)])
    tasks = tasks_for(matter.findings, choice.disposition, reason, desk.result)
    return Receipt(matter.findings, tuple(create_task(desk, task, place) for task in tasks), tuple(notices))


def revoke(desk: Desk, matter: Matter, reason: str = "") -> Withdrawal:
    """Every decision on the findings, on this code or older, here and in the shared file."""
    identities = set(map(identity_of, matter.findings))
    own = {target(each): each for each in matter.findings}
    twins = {target(each): each for each in decidable(desk.result) if target(each) not in own}

    def concerned(decision: Decision) -> bool:
        return target(decision) in own or (identity_of(decision) in identities and target(decision) not in twins)

    stored = decisions_for(desk.project)
    local = any(map(concerned, stored))
    shared = edit_shared(desk.root, remove=concerned) if desk.root else 0
    elsewhere = _elsewhere(desk, concerned, removed=shared > 0)
    if not local and not shared:
        names = ", ".join(map(id_of, matter.findings))
        raise UsageError(f"There is no decision here to withdraw on {names}.", " ".join(elsewhere))

    now = datetime.now(UTC)
    # A decision on this very code may carry another identity: neighbours that make one claim go by their order.
    revoked = {identity_of(each): (each, each.identity) for each in matter.findings}
    revoked |= {identity_of(each): (own[target(each)], each.identity) for each in stored if target(each) in own}
    events = []
    for finding, identity in revoked.values():
        lens, profile = source_of(finding)
        about = (desk.project, desk.result.run_id, key_of(finding))
        events.append(
            revocation_event(
                *about, identity=identity, lens=lens, profile=profile, reason=_storable(reason), by=desk.actor, at=now
            )
        )
    # For the same reason a revocation may reach a neighbour's decision, which is then stated again.
    spared = {target(each): each for each in stored if identity_of(each) in revoked and target(each) in twins}
    for code, decision in spared.items():
        again = {"decided_at": now + timedelta(microseconds=1), "identity": twins[code].identity}
        events.append(_event(desk, twins[code], decision.model_copy(update=again)))
    return Withdrawal(shared, (*elsewhere, *record_events(desk.project, events)))


def check_sharing(desk: Desk) -> None:
    """So that a file which cannot be edited is found before anyone types a reason."""
    edit_shared(_shared_root(desk), remove=lambda entry: False)


def _shared_root(desk: Desk) -> Path:
    if desk.root is None:
        raise UsageError(
            "--share writes a file in a repository's working tree, and this run has none.", "Leave it out."
        )
    return desk.root


def shared_file(desk: Desk) -> str:
    return shared_path(_shared_root(desk))


def _elsewhere(desk: Desk, concerned: Callable[[Decision], bool], *, removed: bool) -> list[str]:
    """What this command cannot reach."""
    job = desk.job()
    applied = (each.decision for each in decidable(desk.result) if each.decision)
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


def _named(desk: Desk, name: str, findings: Sequence[AnyFinding]) -> AnyFinding:
    run = desk.result.run_id
    if found := find(name, findings):
        return found
    if find(name, desk.result.unreviewed):
        raise UsageError(f"{name} has not been voted on, so it cannot be decided.", f"Run `lensgate retry {run}`.")
    if find(name, desk.result.discarded):
        raise UsageError(f"The panel discarded {name}, so it needs no decision.", "`lensgate feedback` can label it.")
    raise no_such_finding(desk, name, findings)


def no_such_finding(desk: Desk, name: str, findings: Sequence[AnyFinding]) -> UsageError:
    ids = ", ".join(map(id_of, findings[:8])) + (", …" if len(findings) > 8 else "")
    held = f"It has {ids}." if findings else "It has none."
    return UsageError(f"Run {desk.result.run_id} has no finding {name!r}.", f"{held} --run names another run.")


def _event(desk: Desk, finding: AnyFinding, decision: Decision) -> Event:
    lens, profile = source_of(finding)
    return disposition_event(desk.project, desk.result.run_id, decision, lens=lens, profile=profile)


def _storable(text: str) -> str:
    """An argument in another encoding arrives with lone surrogates."""
    return mask(text.encode(errors="replace").decode()).strip()
