"""Binding findings to their code, so that a decision lapses when that code changes and not when it moves."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from lensgate.adapters.code.library import Library
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.code.source import Source
from lensgate.domain.base import digest
from lensgate.domain.change import Change, FileChange, Line
from lensgate.domain.changed_code import changed_lines, cited_hunks, is_filler, removed_run
from lensgate.domain.clearing import F, Stamp, with_decisions
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.tasks import TODOS
from lensgate.domain.voting.findings import Finding

_WRITTEN_BY_DECIDING = (TODOS, ".lensgate/decisions.yaml", ".lensgate/decisions.yml")


def bind(
    findings: Iterable[F], change: Change, code: CodeReader, decisions: Sequence[Decision], today: date
) -> list[F]:
    binder = _Binder(change, code)
    bound = [each.model_copy(update={"code_digest": str(Stamp.of(each, binder.digest(each)))}) for each in findings]
    return with_decisions(bound, decisions, today)


class _Binder:
    def __init__(self, change: Change, code: CodeReader) -> None:
        self._files = {file.path: file for file in change.files}
        self._library = Library(code.snapshot) if code.snapshot else None
        self._top_levels: dict[str, list[int]] = {}

    def digest(self, finding: Finding | LensFinding) -> str:
        parts = self._technical(finding) if isinstance(finding, Finding) else self._stakeholder(finding)
        return digest(*parts, length=32)

    def _technical(self, finding: Finding) -> list[str]:
        # `other` says nothing of the kind of defect, so two scanners' rules can share a fingerprint under it.
        about = [finding.source if finding.category == "other" else ""]
        if finding.side == "file":
            return about + self._absence([finding.file])
        if finding.side != "removed":
            return about + self._lines(finding.file, [finding.line])
        file, source = self._files[finding.file], self._source(finding.file)
        if source and (beside := _neighbours(source, finding.line)):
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
        return removed + (self._enclosing(source, _neighbours(source, numbers[0])) if source else [])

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

    def _enclosing(self, source: Source, cited: Sequence[int]) -> list[str]:
        """The names and text of the definitions around the lines. Those are marked, so that twins stay apart."""
        names: dict[str, None] = {}
        spans: set[tuple[int, int] | None] = set()
        for number in cited:
            if len(cited) > 1 and not source.lines[number - 1].strip():
                continue
            scopes = source.scopes(number)
            names |= dict.fromkeys(scope.name for scope in scopes)
            # The outermost: a closure depends on what is around it, and with no grammar an inner one is a guess.
            whole = next((scope for scope in scopes if scope.kind in ("function", "route")), None)
            whole = whole or next((scope for scope in reversed(scopes) if scope.kind == "type"), None)
            spans.add((whole.start, whole.end) if whole else None)
        numbers = set(cited).union(
            *(range(span[0], span[1] + 1) if span else self._top_level(source) for span in spans)
        )
        marked = set(cited)
        # The mask would hide that a secret has changed.
        secrets = {
            line.number: line.secret_digest or ""
            for line in _lines_of(self._files.get(source.path))
            if line.sign == "+"
        }
        rows = (f"{int(n in marked)}{source.lines[n - 1].rstrip()}{secrets.get(n, '')}" for n in sorted(numbers))
        return [source.path, *names, *rows, *sorted(_copy_number(source, *span) for span in spans if span)]

    def _top_level(self, source: Source) -> list[int]:
        """A script's statements work together as a function's do, so all of them count."""
        if source.path not in self._top_levels:
            self._top_levels[source.path] = list(_top_level(source))
        return self._top_levels[source.path]

    def _source(self, path: str) -> Source | None:
        return next(iter(self._library.sources([path])), None) if self._library else None


def _lines_of(file: FileChange | None) -> Iterable[Line]:
    return file.lines() if file else ()


def _top_level(source: Source) -> Iterator[int]:
    imports = {number for start, end in source.imports for number in range(start, end + 1)}
    number = 1
    while number <= len(source.lines):
        last = number
        if number not in imports and not is_filler(source.path, source.lines[number - 1]):
            outer = source.scopes(number)[0]
            last = max(number, min(outer.end, len(source.lines)))
            if outer.kind in ("statement", "value"):
                yield from range(number, last + 1)
        number = last + 1


def _neighbours(source: Source, number: int) -> list[int]:
    """A line removed from the edge of a definition may have belonged to the code before it or the code after."""
    size = len(source.lines)
    sides = (range(min(number - 1, size), 0, -1), range(number, size + 1))
    found = (next((n for n in side if not is_filler(source.path, source.lines[n - 1])), None) for side in sides)
    return [each for each in found if each]


def _copy_number(source: Source, start: int, end: int) -> str:
    """Which of several identical definitions this is, as under two branches of an `if`."""
    lines = source.lines
    before, text, after = ("\n".join(part) for part in (lines[: start - 1], lines[start - 1 : end], lines[end:]))
    return f"{before.count(text)} before, {after.count(text)} after"
