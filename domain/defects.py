"""Group the findings that are shown as one entry. Each keeps its own id, votes and decision."""

from collections import defaultdict
from collections.abc import Iterable

from lensgate.domain.voting.findings import Finding

Defect = tuple[Finding, ...]
"""Findings of different profiles on one line, the most prominent first."""


def defects(findings: Iterable[Finding]) -> list[Defect]:
    """Group the findings, keeping their order. Two findings of one profile are two defects, even on one line."""
    groups: list[list[Finding]] = []
    on_line: dict[object, list[list[Finding]]] = defaultdict(list)
    for finding in findings:
        here = on_line[finding.file, finding.side, finding.line, finding.old_line]
        group = next((each for each in here if all(other.profile != finding.profile for other in each)), [])
        if not group:
            here.append(group)
            groups.append(group)
        group.append(finding)
    return list(map(tuple, groups))


def is_minor(defect: Defect) -> bool:
    """Whether reports fold it away. They never fold one that blocks, or that has no severity."""
    return all(each.severity == "minor" and not each.gating for each in defect)


def is_late(defect: Defect) -> bool:
    """Whether it is minor, and was first found on code that an earlier review had read."""
    return all(each.late for each in defect)


def gets_comment(defect: Defect, *, post_minor: bool) -> bool:
    return not is_minor(defect) or (post_minor and not is_late(defect))
