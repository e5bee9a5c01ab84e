"""Tying a claim to the change. The evidence is cut from the diff here; a model's text is never evidence."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Literal

from lensgate.domain.base import digest
from lensgate.domain.change import FileChange, Line
from lensgate.domain.code_format import file_heading, format_lines, format_path
from lensgate.domain.job import Job
from lensgate.domain.line_index import HunkPosition, index_of
from lensgate.domain.voting.findings import Candidate, Finding, Proposal
from lensgate.domain.voting.profile import Profile

EVIDENCE_ROWS = 4
_LONG_ROW = 2000
SIDES: dict[str, Literal["added", "removed", "context"]] = {"+": "added", "-": "removed", " ": "context"}
# ruff's SARIF names no CWE. Without one, its result would not merge with the finder's report of the same defect.
_RUFF_RULES = {
    "CWE-22": "S202",
    "CWE-78": "S602 S603 S604 S605 S606 S609",
    "CWE-79": "S308 S701 S702 S704",
    "CWE-89": "S608 S610 S611",
    "CWE-94": "S102 S307",
    "CWE-295": "S323 S501 S507",
    "CWE-327": "S303 S304 S305 S324 S505",
    "CWE-330": "S311",
    "CWE-502": "S301 S302 S506",
    "CWE-798": "S105 S106 S107",
}
_RUFF_CWE = {rule: cwe for cwe, rules in _RUFF_RULES.items() for rule in rules.split()}


def by_name(files: Iterable[FileChange]) -> dict[str, FileChange]:
    """Index files by each name that a listing shows for them. A current name wins over another's former one."""
    files = tuple(files)
    former = {file.old_path: file for file in files if file.old_path and file.kind == "renamed"}
    return former | {name: file for file in files for name in (format_path(file.path), file.path)}


def place(proposal: Proposal, files: Mapping[str, FileChange], profile: Profile) -> Finding | None:
    """Ground a proposal in the file that it names, or else in the only one that ends alike and holds its quote."""
    if file := files.get(proposal.file):
        return ground(proposal, file, profile)
    named = "/" + posixpath.normpath(proposal.file.strip().replace("\\", "/")).lstrip("/")
    alike = {
        file.path: file for name, file in files.items() if f"/{name}".endswith(named) or named.endswith(f"/{name}")
    }
    grounded = (ground(proposal, file, profile) for file in alike.values())
    quoting = [finding for finding in grounded if finding and finding.quote_matched]
    return quoting[0] if len(quoting) == 1 else None


def ground(proposal: Proposal, file: FileChange, profile: Profile, source: str = "finder") -> Finding | None:
    """Tie a proposal to a line of the diff. Return None if neither its quote nor its line is in the hunks."""
    index = index_of(file)
    quoted = _nearest(index.quoted(proposal.quote, proposal.line), proposal.line)
    anchor = quoted or _nearest(index.numbered(proposal.line), proposal.line)
    if file.hunks and anchor is None:
        return None
    category = next((known for known in profile.categories if known.lower() == proposal.category.lower()), "other")
    fingerprint = digest(profile.id, file.path, category, anchor.line.digest if anchor else "", length=32)
    return Finding(
        id=fingerprint[:8],
        fingerprint=fingerprint,
        profile=profile.id,
        file=file.path,
        line=max(anchor.line.number, 1) if anchor else 1,
        side=SIDES[anchor.line.sign] if anchor else "file",
        old_line=anchor.line.old_number if anchor and anchor.line.sign != "+" else None,
        old_file=file.old_path,
        category=category,
        summary=proposal.summary.strip(),
        recommendation=proposal.recommendation.strip(),
        evidence=evidence_at(anchor) if anchor else file_heading(file),
        quote_matched=quoted is not None,
        source=source,
    )


def _nearest(anchors: Iterable[HunkPosition], number: int) -> HunkPosition | None:
    """Return the position nearest to a line number. In a tie an added line wins, then a removed one."""
    return min(anchors, key=lambda at: (abs(at.line.number - number), "+- ".index(at.line.sign)), default=None)


def evidence_at(anchor: HunkPosition) -> str:
    """List the cited line and its neighbours, up to any that is long enough to crowd it out."""
    lines, start, stop = anchor.lines, anchor.at, anchor.at + 1
    while start > max(0, anchor.at - EVIDENCE_ROWS) and len(lines[start - 1].text) < _LONG_ROW:
        start -= 1
    while stop < min(len(lines), anchor.at + 1 + EVIDENCE_ROWS) and len(lines[stop].text) < _LONG_ROW:
        stop += 1
    return format_lines(lines[start:stop])


def subject(finding: Finding) -> tuple[str, str, int, int, str, str]:
    """Return a finding's profile, line and kind of defect. Different claims can share them.

    Removed lines share the number of the place where they stood, so their old numbers tell them apart. `other` says
    nothing of the kind of defect, so two scanners' rules stay apart under it.
    """
    removed = finding.old_line or 0 if finding.side == "removed" else 0
    rule = finding.source if finding.category == "other" else ""
    return finding.profile, finding.file, finding.line, removed, finding.category, rule


def without_duplicates(findings: Iterable[Finding]) -> list[Finding]:
    """Keep the first of the findings that make the same claim about the same subject."""
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault((subject(finding), finding.summary), finding)
    return list(first.values())


def scanner_findings(job: Job, profile: Profile) -> list[Finding]:
    """Return the scanners' results on added lines. Each goes to the first selected profile that reads its file."""
    earlier = job.profiles[: job.profiles.index(profile)]
    by_path = {file.path: file for file in job.change.readable}
    findings = []
    for candidate in job.candidates:
        file = _file_of(candidate.file, by_path)
        line = _first_added(file, candidate) if file else None
        if not (file and line and profile.covers(file)) or any(each.covers(file) for each in earlier):
            continue
        proposal = Proposal(
            file=file.path,
            line=line.number,
            quote=line.text,
            category=_category(candidate, profile),
            summary=candidate.message,
            recommendation="" if candidate.help == candidate.message else candidate.help,
        )
        if finding := ground(proposal, file, profile, source=f"{candidate.tool}:{candidate.rule}"):
            findings.append(finding)
    return findings


def _first_added(file: FileChange, candidate: Candidate) -> Line | None:
    lines = index_of(file).lines
    for at in range(bisect_left(lines, candidate.line, key=lambda line: line.number), len(lines)):
        if lines[at].number > max(candidate.line, candidate.end_line):
            break
        if lines[at].sign == "+":
            return lines[at]
    return None


def _file_of(path: str, by_path: Mapping[str, FileChange]) -> FileChange | None:
    """Find a scanner's path in the change. An absolute one is from another checkout, so its longest ending counts."""
    steps = path.split("/")
    absolute = path.startswith("/") or steps[0].endswith(":")
    endings = ("/".join(steps[skip:]) for skip in range(len(steps) if absolute else 1))
    return next((by_path[ending] for ending in endings if ending in by_path), None)


def _category(candidate: Candidate, profile: Profile) -> str:
    known = _RUFF_CWE.get(candidate.rule) if candidate.tool.lower() == "ruff" else None
    return next((name for name in (*candidate.cwes, known) if name and name in profile.categories), "other")
