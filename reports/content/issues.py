"""Flatten a result into issues with a file and a line, for SARIF and Code Quality."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.defects import Defect, defects, is_late
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import SEVERITIES, Severity
from lensgate.reports.content.blocks import Items, View
from lensgate.reports.content.contract import dissenters
from lensgate.reports.content.findings import (
    cleared_defects,
    describe_decision,
    describe_votes,
    is_cleared,
    other_place,
    standing_defects,
    vote_mark,
)
from lensgate.reports.content.gaps import GapGroup
from lensgate.reports.content.headline import headline, lens_findings
from lensgate.reports.content.steps import steps_section
from lensgate.reports.content.words import clip, humanise, sentence, series

IssueLevel = Literal["blocking", "advisory", "note"]


class IssueRule(NamedTuple):
    id: str
    title: str
    about: str
    tags: tuple[str, ...]


class Issue(NamedTuple):
    rule: IssueRule
    weight: IssueLevel
    sentences: tuple[str, ...]
    path: str
    line: int
    fingerprint: str
    end_line: int = 0
    ids: tuple[str, ...] = ()
    """The first is that of the finding whose rule and fingerprint it has."""
    cleared_by: AppliedDecision | None = None
    severity: Severity | None = None
    also_at: tuple[tuple[str, int], ...] = ()
    fixable: tuple[Finding, ...] = ()
    """Its findings that have a replacement, one for each different one."""


def issues(result: ReviewResult, *, explain: bool) -> list[Issue]:
    """Return every issue with a unique fingerprint, since a forge shows only one issue for each fingerprint."""
    anchor, profiles = fallback_path(result), list(result.meta.profiles)
    position = {finding.id: at for at, finding in enumerate(result.kept)}
    kept = sorted([*standing_defects(result), *cleared_defects(result)], key=lambda defect: position[defect[0].id])
    kept = [defect for defect in kept if explain or not is_late(defect)]
    found = [
        *_contract_issues(result, anchor),
        *(_voting_issue(defect, profiles, explain) for defect in (*kept, *defects(result.unreviewed))),
        *(_lens_issue(finding, anchor) for finding in lens_findings(result)),
    ]
    seen = Counter[str]()
    # Number duplicates by line, so that they keep their numbers when votes or decisions reorder the result.
    for index, issue in sorted(enumerate(found), key=lambda pair: pair[1].line):
        seen[issue.fingerprint] += 1
        found[index] = issue._replace(fingerprint=f"{issue.fingerprint}:{seen[issue.fingerprint]}")
    return found


def fallback_path(result: ReviewResult) -> str:
    """Return the file to attach an issue about the whole change to, since forges need one for every issue."""
    rows = sorted(result.meta.coverage, key=lambda row: (row.status in ("excluded", "binary"), not row.added))
    return rows[0].path if rows else "."


def outcome_sentences(result: ReviewResult) -> list[str]:
    head = headline(result)
    lists = [block for block in steps_section(result, View()).blocks if isinstance(block, Items)]
    steps = [f"{step.text} `{step.command}`" if step.command else step.text for each in lists for step in each.items]
    return [f"{head.label}: {head.text}", *head.notes, *steps]


def gap_sentences(group: GapGroup) -> list[str]:
    files = [f"Affects {series(group.files, 5)}."] if group.files else []
    return [group.title, *(sentence(clip(detail, 400)) for detail in group.details[:1]), *files]


def _weight(finding: Finding | LensFinding) -> IssueLevel:
    return "blocking" if finding.gating else "note" if is_cleared(finding) else "advisory"


def _voting_issue(defect: Defect, profiles: Sequence[str], explain: bool) -> Issue:
    """File the defect under its first profile's finding, so that other votes do not make it another alert."""
    lead = defect[0]
    filed = next((each for name in profiles for each in defect if each.profile == name), lead)
    profile, category = filed.profile, filed.category
    tags = [profile]
    if category.startswith("CWE-") and category[4:].isdecimal():
        tags += ["security", f"external/cwe/cwe-{category[4:].zfill(3)}"]
    about = f"A {category} finding of the {profile} profile. Its confidence is a count of votes, not a probability."
    severities = [each.severity for each in defect]
    return Issue(
        IssueRule(f"{profile}/{category}", f"{category} ({profile})", about, tuple(dict.fromkeys(tags))),
        _weight(lead) if lead.confidence else "note",
        tuple(said for each in defect for said in _finding_sentences(each, each is lead, explain)),
        filed.file,
        filed.line,
        filed.fingerprint,
        ids=tuple(dict.fromkeys(each.id for each in (filed, *defect))),
        cleared_by=filed.decision if is_cleared(filed) else None,
        severity=next((each for each in SEVERITIES if each in severities), None),
        also_at=tuple(dict.fromkeys((each.also_at.path, each.also_at_line or 1) for each in defect if each.also_at)),
        fixable=tuple({each.replacement: each for each in defect if each.replacement}.values()),
    )


def _finding_sentences(finding: Finding, first: bool, explain: bool) -> Iterator[str]:
    label = finding.severity if finding.confidence else "unreviewed"
    sentences = [
        "" if first else f"The {finding.profile} profile also reports this line",
        f"{label.capitalize()}: {finding.summary}" if label else finding.summary,
        "It concerns a line that was removed here" if finding.side == "removed" and first else "",
        f"Also at `{other_place(finding)}`" if finding.also_at else "",
        finding.recommendation,
        f"Votes: {describe_votes(finding)}",
        *(f"{v.lens} ({vote_mark(v)[0]}): {v.error or v.reasoning}" for v in finding.votes if explain),
        describe_decision(finding.decision),
        f"Id: {finding.id}",
    ]
    return map(sentence, filter(None, sentences))


def _lens_issue(finding: LensFinding, anchor: str) -> Issue:
    cited = finding.evidence
    path = cited.path or next(iter(cited.paths or ()), None)
    title = f"{humanise(finding.severity).capitalize()} ({finding.lens})"
    about = f"Something that the {finding.lens} lens asks a person to investigate."
    sentences = [
        finding.stakeholder_frame,
        cited.description,
        "" if path else "It concerns the change as a whole, not this line",
        finding.recommended_action,
        describe_decision(finding.decision),
        f"Id: {finding.finding_id}",
    ]
    return Issue(
        IssueRule(f"{finding.lens}/{finding.severity}", title, about, ("stakeholder", finding.lens)),
        _weight(finding),
        tuple(map(sentence, filter(None, sentences))),
        path or anchor,
        (cited.line or 1) if cited.path else 1,
        digest(finding.finding_id),
        (cited.end_line or 0) if cited.path else 0,
        (finding.finding_id,),
        finding.decision if is_cleared(finding) else None,
    )


def _contract_issues(result: ReviewResult, anchor: str) -> Iterator[Issue]:
    if (contract := result.contract) is None:
        return
    weight: IssueLevel = "blocking" if contract.passed is False else "advisory"
    about = "A judge or a check holds that the contract is unmet."
    rule = IssueRule("contract/unmet", "Unmet contract", about, ("contract",))
    for judge in dissenters(contract):
        said = (sentence(f"{judge.lens}: {judge.summary}"), sentence(judge.feedback))
        yield Issue(rule, weight, said, anchor, 1, digest("judge", contract.title, judge.lens))
    changed = {row.path for row in result.meta.coverage}
    for detail in contract.panel.details if contract.panel else ():
        # Nothing has checked a judge's path, and a forge may refuse a whole report over one bad one.
        path, line = (detail.file, detail.line or 1) if detail.file and detail.file in changed else (anchor, 1)
        message = sentence(f"{detail.criterion}: {detail.message}")
        yield Issue(rule, weight, (message,), path, line, digest("criterion", detail.criterion, path))
    if contract.passed is False:
        reasons = ("The contract is not met.", *map(sentence, contract.reasons))
        yield Issue(rule, weight, reasons, anchor, 1, digest("contract", contract.title))
