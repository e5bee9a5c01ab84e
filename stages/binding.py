"""Binding findings to their code, so that a decision lapses when that code changes and not when it moves."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache

from lensgate.adapters.code.library import Library
from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import digest
from lensgate.domain.change import Change, FileChange, Line
from lensgate.domain.changed_code import changed_lines, cited_hunks, removed_run
from lensgate.domain.clearing import F, Stamp, with_decisions
from lensgate.domain.decisions import Decision
from lensgate.domain.identity import identities
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.tasks import TODOS
from lensgate.domain.voting.findings import Finding
from lensgate.stages.bound_source import BoundSource

_WRITTEN_BY_DECIDING = (TODOS, ".lensgate/decisions.yaml", ".lensgate/decisions.yml")


def bind(
    findings: Iterable[F], change: Change, code: CodeReader, decisions: Sequence[Decision], today: date
) -> list[F]:
    binder = _Binder(change, code)
    known = _identified(list(findings), binder)
    bound = [each.model_copy(update={"code_digest": str(Stamp.of(each, binder.digest(each)))}) for each in known]
    return with_decisions(bound, decisions, today)


def identify(findings: Iterable[Finding], change: Change, code: CodeReader) -> tuple[Finding, ...]:
    """For those that take no decision, which statistics and labels still follow from run to run."""
    return tuple(_identified(list(findings), _Binder(change, code)))


def _identified(findings: Sequence[F], binder: "_Binder") -> list[F]:
    names: list[str] = identities(findings, binder.place)
    return [each.model_copy(update={"identity": name}) for each, name in zip(findings, names, strict=True)]


class _Binder:
    def __init__(self, change: Change, code: CodeReader) -> None:
        self._files = {file.path: file for file in change.files}
        self._library = Library(code.snapshot) if code.snapshot else None
        self._source = cache(self._read)
        self._names = cache(self._names_at)

    def digest(self, finding: Finding | LensFinding) -> str:
        parts = self._technical(finding) if isinstance(finding, Finding) else self._stakeholder(finding)
        return digest(*parts, length=32)

    def place(self, finding: Finding | LensFinding) -> list[str]:
        """Where a finding is, in words that moving its lines leaves alone."""
        if isinstance(finding, LensFinding):
            evidence = finding.evidence
            if evidence.path and evidence.kind in ("file_line", "file_range"):
                return [evidence.path, *self._names(evidence.path, evidence.line or 1, False)]
            return [finding.evidence_key]
        if finding.side == "file":
            return [_rule(finding), finding.file]
        removed = finding.side == "removed"
        names = self._names(finding.file, finding.line, removed)
        copies = sum(self._names(finding.file, number, removed) == names for number in self._copies_above(finding))
        return [_rule(finding), finding.file, *names, str(copies)]

    def _names_at(self, path: str, number: int, removed: bool) -> list[str]:
        """A removed line is placed by the code above the gap."""
        source = self._source(path)
        if source is None:
            return []
        if removed:
            number = next(iter(source.neighbours(number)), 0)
        return source.names(number) if 1 <= number <= len(source.lines) else []

    def _copies_above(self, finding: Finding) -> list[int]:
        """Lines identical to the cited one. They count whether or not this run reports them."""
        source, removed = self._source(finding.file), finding.side == "removed"
        if source and not removed and finding.line <= len(source.lines):
            *above, cited = (text.strip() for text in source.lines[: finding.line])
            return [number for number, text in enumerate(above, 1) if text == cited]
        lines = [line for line in _lines_of(self._files.get(finding.file)) if (line.sign == "-") == removed]
        for at, line in enumerate(lines):
            if line.old_number == finding.old_line if removed else line.number == finding.line:
                return [each.number for each in lines[:at] if each.digest == line.digest]
        return []

    def _technical(self, finding: Finding) -> list[str]:
        about = [_rule(finding)]
        if finding.side == "file":
            return about + self._absence([finding.file])
        if finding.side != "removed":
            return about + self._lines(finding.file, [finding.line])
        file, source = self._files[finding.file], self._source(finding.file)
        if source and (beside := source.neighbours(finding.line)):
            return about + removed_run(file, finding.old_line or 0) + self._enclosing(source, beside)
        cited = cited_hunks(file, lambda line: line.sign == "-" and line.old_number == finding.old_line)
        return [*about, changed_lines(file), *cited]

    def _stakeholder(self, finding: LensFinding) -> list[str]:
        evidence = finding.evidence
        if evidence.path and evidence.kind in ("file_line", "file_range"):
            lines = cited_lines(evidence) if evidence.kind == "file_range" else [evidence.line or 1]
            return [evidence.kind, *self._lines(evidence.path, lines), *self._removed_at(evidence.path, lines)]
        return [finding.evidence_key, *self._absence([*filter(None, [evidence.path]), *(evidence.paths or ())])]

    def _removed_at(self, path: str, numbers: Sequence[int]) -> list[str]:
        """A lens cites a removed line by the number of the place where it stood."""
        here = [line for line in _lines_of(self._files.get(path)) if line.number in numbers]
        removed = [line.digest for line in here if line.sign == "-"]
        source = self._source(path) if removed and all(line.sign != "+" for line in here) else None
        return removed + (self._enclosing(source, source.neighbours(numbers[0])) if source else [])

    def _lines(self, path: str, numbers: Sequence[int]) -> list[str]:
        source, file = self._source(path), self._files.get(path)
        if source and numbers[0] >= 1 and numbers[-1] <= len(source.lines):
            return self._enclosing(source, numbers)
        if file:
            return [changed_lines(file), *cited_hunks(file, lambda line: line.number in numbers)]
        return [*map(str, numbers), *self._absence([path])]

    def _absence(self, paths: Sequence[str]) -> list[str]:
        """What changed in the cited files or, if in none of them, in all. An unchanged one counts whole."""
        names = sorted(set(paths))
        changed = [self._files[path] for path in names if path in self._files]
        everything = [file for path, file in self._files.items() if path not in _WRITTEN_BY_DECIDING]
        whole = [source.text for path in names if path not in self._files and (source := self._source(path))]
        return [*names, *map(changed_lines, changed or everything), *whole]

    def _enclosing(self, source: BoundSource, cited: Sequence[int]) -> list[str]:
        added = (line for line in _lines_of(self._files.get(source.path)) if line.sign == "+")
        return source.around(cited, {line.number: line.secret_digest for line in added if line.secret_digest})

    def _read(self, path: str) -> BoundSource | None:
        return next(map(BoundSource, self._library.sources([path])), None) if self._library else None


def _rule(finding: Finding) -> str:
    """`other` says nothing of the kind of defect, so two scanners' rules can share a fingerprint under it."""
    return finding.source if finding.category == "other" else ""


def _lines_of(file: FileChange | None) -> Iterable[Line]:
    return file.lines() if file else ()
