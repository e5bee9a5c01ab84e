"""A scanner's results, as findings for the panel to filter."""

from collections.abc import Iterable, Mapping, Sequence

from lensgate.domain.change import FileChange
from lensgate.domain.voting.findings import Candidate, Finding, Proposal
from lensgate.domain.voting.grounding import ground
from lensgate.domain.voting.profile import Profile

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


def on_changed_lines(candidates: Iterable[Candidate], files: Sequence[FileChange], profile: Profile) -> list[Finding]:
    by_path = {file.path: file for file in files}
    findings = []
    for candidate in candidates:
        file = _file_of(candidate.file, by_path)
        span = range(candidate.line, max(candidate.line, candidate.end_line) + 1)
        line = next((line for line in file.lines() if line.sign == "+" and line.number in span), None) if file else None
        if file is None or line is None:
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


def _file_of(path: str, by_path: Mapping[str, FileChange]) -> FileChange | None:
    """An absolute path was written in another checkout, and is matched by its longest known ending."""
    steps = path.split("/")
    absolute = path.startswith("/") or steps[0].endswith(":")
    endings = ("/".join(steps[skip:]) for skip in range(len(steps) if absolute else 1))
    return next((by_path[ending] for ending in endings if ending in by_path), None)


def _category(candidate: Candidate, profile: Profile) -> str:
    known = _RUFF_CWE.get(candidate.rule) if candidate.tool.lower() == "ruff" else None
    return next((name for name in (*candidate.cwes, known) if name and name in profile.categories), "other")
