"""Which findings a person decides, in what order, and which of them may be decided together."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, get_args

from lensgate.domain.decision_rules import DecisionScope, key_of, with_decisions
from lensgate.domain.decisions import Decision, Disposition
from lensgate.domain.defects import defects
from lensgate.domain.errors import UsageError
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.text import suggest
from lensgate.domain.voting.findings import Finding

AnyFinding = Finding | LensFinding
Weight = Literal["blocking", "material", "advisory"]

_IDENTIFIER = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:-]{0,255}")


class FindingGroup(NamedTuple):
    """What one decision is about: a defect, a cluster's material findings, or a batch of advisory ones."""

    weight: Weight
    findings: tuple[AnyFinding, ...]


def id_of(finding: AnyFinding) -> str:
    """Return the id that the reports print."""
    return finding.id if isinstance(finding, Finding) else finding.finding_id


def decidable(result: ReviewResult) -> list[AnyFinding]:
    return [*result.kept, *(result.stakeholder.findings if result.stakeholder else ())]


def weight_of(finding: AnyFinding) -> Weight:
    """Classify a finding. One that would gate but for a decision still counts as blocking."""
    now = DecisionScope.of(finding, "")
    if now.blocks or DecisionScope.read(finding.code_digest).blocks:
        return "blocking"
    return "material" if now.impact == "material" else "advisory"


def with_current_decisions(result: ReviewResult, local: Sequence[Decision], today: date) -> list[AnyFinding]:
    """Return the findings with today's local decisions, and the run's shared and forge ones, applied."""
    brought = [each.decision for each in decidable(result) if each.decision and each.decision.source != "local"]
    lenses = result.stakeholder.findings if result.stakeholder else ()
    decisions = [*brought, *local]
    return [*with_decisions(result.kept, decisions, today), *with_decisions(lenses, decisions, today)]


def is_decided(finding: AnyFinding) -> bool:
    return finding.decision is not None and finding.decision.standing == "in_force"


def entries(findings: Sequence[AnyFinding]) -> list[tuple[AnyFinding, ...]]:
    """Return the voting panel's findings grouped by defect, and then each stakeholder finding alone."""
    voted = defects(each for each in findings if isinstance(each, Finding))
    return [*voted, *((each,) for each in findings if isinstance(each, LensFinding))]


def undecided_groups(findings: Sequence[AnyFinding]) -> list[FindingGroup]:
    """Group the undecided findings, most severe first. The advisory ones come last, as one group."""
    waiting = [each for each in findings if not is_decided(each)]
    groups = [FindingGroup("blocking", each) for each in entries(waiting) if "blocking" in map(weight_of, each)]
    taken = {id_of(each) for group in groups for each in group.findings}
    for finding in waiting:
        if weight_of(finding) == "material" and id_of(finding) not in taken:
            groups.append(FindingGroup("material", _with_cluster(finding, waiting)))
            taken.update(map(id_of, groups[-1].findings))
    rest = tuple(each for each in waiting if id_of(each) not in taken)
    return [*groups, FindingGroup("advisory", rest)] if rest else groups


def group_of(chosen: Sequence[AnyFinding], findings: Sequence[AnyFinding]) -> FindingGroup:
    """Return the group that the chosen findings decide. A batch must be advisory, one defect, or one cluster."""
    chosen = list({id_of(each): each for each in chosen}.values())
    serious = next((each for each in chosen if weight_of(each) != "advisory"), None)
    if serious is None:
        return FindingGroup("advisory", tuple(chosen))
    weight = weight_of(serious)
    if weight == "blocking" and len(entries(chosen)) == 1:
        return FindingGroup(weight, tuple(chosen))
    group = FindingGroup(weight, _with_cluster(serious, findings) if weight == "material" else (serious,))
    if set(map(id_of, chosen)) - set(map(id_of, group.findings)):
        raise UsageError(
            f"{id_of(serious)} is {group.weight}, so it cannot be decided in a batch.",
            "Decide it in a command of its own, or use `lensgate triage`.",
        )
    return group


def _with_cluster(finding: AnyFinding, findings: Sequence[AnyFinding]) -> tuple[AnyFinding, ...]:
    """Return the finding's cluster without its blocking members, which need decisions of their own."""
    if not isinstance(finding, LensFinding) or not finding.evidence_cluster_id:
        return (finding,)
    members = (each for each in findings if isinstance(each, LensFinding) and weight_of(each) != "blocking")
    return tuple(each for each in members if each.evidence_cluster_id == finding.evidence_cluster_id)


def needs_reason(group: FindingGroup, disposition: Disposition) -> bool:
    return group.weight == "blocking" and disposition != "fix_now"


def find_finding(name: str, findings: Sequence[AnyFinding]) -> AnyFinding | None:
    """Find a finding by its id, its fingerprint, or a prefix of either. An exact id wins over a prefix."""
    name = name.strip().lower()
    exact = [each for each in findings if id_of(each).lower() == name]
    begun = [each for each in findings if any(key.lower().startswith(name) for key in (id_of(each), key_of(each)))]
    matches = exact or (begun if name else [])
    if len(matches) > 1:
        ids = ", ".join(map(id_of, matches[:8]))
        raise UsageError(f"{len(matches)} findings match {name!r}.", f"Name one of them: {ids}.")
    return next(iter(matches), None)


def check_names(result: ReviewResult) -> None:
    """Refuse a result with malformed ids. They are stored unmasked, so they must not carry arbitrary text."""
    names = [result.run_id]
    for each in (*decidable(result), *result.discarded, *result.unreviewed):
        names += [id_of(each), key_of(each), each.profile if isinstance(each, Finding) else each.lens]
        names += filter(None, [each.identity])
    names += [each.code_digest for each in decidable(result)]
    ids = [id_of(each) for each in decidable(result)]
    if not all(map(_IDENTIFIER.fullmatch, names)) or len(set(ids)) < len(ids):
        raise UsageError("The result has ids that lensgate did not write.", "Use the JSON of a review, unedited.")


def parse_disposition(word: str) -> Disposition:
    choices: tuple[Disposition, ...] = get_args(Disposition)
    found = next((each for each in choices if each == word.lower().replace("-", "_")), None)
    if found is None:
        raise UsageError(f"{word!r} is not a decision.", suggest(word, choices))
    return found


def parse_until(text: str, today: date) -> date:
    try:
        until = date.fromisoformat(text.strip())
    except ValueError:
        raise UsageError(f"--until cannot use {text!r}.", "Write a date as YYYY-MM-DD.") from None
    if until < today:
        raise UsageError(f"--until {until} is in the past.", f"Give {today} (today in UTC) or later.")
    return until
