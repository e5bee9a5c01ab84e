"""Match findings to labels, by rules and without a model."""

import re
from collections.abc import Sequence

from lensgate.domain.evaluation.case import Label
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.voting.findings import Finding

SLACK = 2
"""Lines by which a citation may miss its label."""


def matches_label(finding: Finding | LensFinding, label: Label) -> bool:
    if isinstance(finding, Finding):
        return _accepts(label, finding.category) and _near(label, finding.file, finding.line, finding.line)
    if not _accepts(label, finding.severity):
        return False
    evidence = finding.evidence
    if (lines := cited_lines(evidence)) and _near(label, evidence.path, lines[0], lines[-1]):
        return True
    if evidence.kind in ("file_line", "file_range"):
        return False
    if not label.keywords:
        return not lines and label.file in (evidence.path, *(evidence.paths or ()))
    said = _words(" ".join((finding.claim_key, finding.control_or_asset, evidence.scope or "", evidence.description)))
    return any(word in said for word in map(_words, label.keywords) if word)


def match_labels(findings: Sequence[Finding | LensFinding], labels: Sequence[Label]) -> dict[int, int]:
    """Return the largest one-to-one matching, from label index to finding index. A duplicate finding counts once."""
    options = [[at for at, finding in enumerate(findings) if matches_label(finding, label)] for label in labels]
    owners: dict[int, int] = {}

    def place(label: int, tried: set[int]) -> bool:
        for finding in options[label]:
            if finding not in tried:
                tried.add(finding)
                if finding not in owners or place(owners[finding], tried):
                    owners[finding] = label
                    return True
        return False

    for label in range(len(labels)):
        place(label, set())
    return {label: finding for finding, label in owners.items()}


def missed_labels(findings: Sequence[Finding | LensFinding], labels: Sequence[Label]) -> list[str]:
    found = match_labels(findings, labels)
    return [f"missed {label.file}:{label.line}" for at, label in enumerate(labels) if at not in found]


def _accepts(label: Label, category: str) -> bool:
    return not label.categories or category.casefold() in map(str.casefold, label.categories)


def _near(label: Label, path: str | None, first: int, last: int) -> bool:
    return path == label.file and first <= label.end_line + SLACK and last >= label.line - SLACK


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()
