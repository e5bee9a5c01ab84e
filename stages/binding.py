"""Binding findings to their code, so that a decision lapses when that code changes and not when it moves."""

from collections.abc import Iterable, Sequence
from datetime import date

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import digest
from lensgate.domain.change import Change, FileChange
from lensgate.domain.clearing import F, with_decision
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding


def bind(
    findings: Iterable[F], change: Change, code: CodeReader, decisions: Sequence[Decision], today: date
) -> list[F]:
    bound = (each.model_copy(update={"code_digest": _code_digest(each, change, code)}) for each in findings)
    return [with_decision(finding, decisions, today) for finding in bound]


def _code_digest(finding: Finding | LensFinding, change: Change, code: CodeReader) -> str:
    """The enclosing definition where there is one. For an absence, what changed in the cited files, or in all."""
    paths, lines = _cited(finding)
    definitions = [code.enclosing(paths[0], line) for line in lines]
    if definitions and all(definitions):
        texts = dict.fromkeys(definition.text for definition in definitions if definition)
        return digest(paths[0], *texts, length=32)
    cited = [file for file in change.files if file.path in paths] or change.files
    return digest(*map(_changed_lines, cited), length=32)


def _cited(finding: Finding | LensFinding) -> tuple[tuple[str, ...], Sequence[int]]:
    if isinstance(finding, Finding):
        return (finding.file,), () if finding.side == "file" else (finding.line,)
    evidence = finding.evidence
    if evidence.path and evidence.line and evidence.kind in ("file_line", "file_range"):
        return (evidence.path,), range(evidence.line, (evidence.end_line or evidence.line) + 1)
    return (*filter(None, [evidence.path]), *(evidence.paths or ())), ()


def _changed_lines(file: FileChange) -> str:
    changed = (line.sign + (line.secret_digest or line.text) for line in file.lines() if line.sign != " ")
    return digest(file.path, file.old_path or "", file.new_mode or "", *changed)
