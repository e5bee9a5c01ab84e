"""Binding findings to their code, so that a decision lapses when that code changes and not when it moves."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache, cached_property
from itertools import groupby

from lensgate.adapters.code.outline import Definition, PlainOutline
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.base import digest
from lensgate.domain.change import Change, FileChange, Line
from lensgate.domain.decision_rules import (
    DecisionScope,
    F,
    key_and_code,
    key_of,
    stable_key,
    wildcard_id,
    with_decisions,
)
from lensgate.domain.decisions import Decision
from lensgate.domain.identity import identities
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.todos import TODOS, task_rows
from lensgate.domain.voting.findings import Finding

# The space keeps `#define`, `#!` and `//go:embed` in. Prose has no comments: there `#` starts a heading.
_COMMENT = re.compile(r"\s*+(?:#|//)(?:\s|$)")
_PROSE = (".md", ".markdown", ".txt", ".rst")
_KEYWORD = re.compile(r"\b(?:defp?|fn|fun|func|function|sub) ")
_WRITTEN_BY_DECIDING = (TODOS, ".lensgate/decisions.yaml", ".lensgate/decisions.yml")


def is_filler(path: str, text: str) -> bool:
    """Tell whether a line is blank or only a comment, and so moves code without changing it."""
    if not text.strip():
        return True
    return bool(_COMMENT.match(text)) and "*/" not in text and text.strip().isprintable() and not path.endswith(_PROSE)


def _line_for_hash(line: Line, *, marked: bool = False) -> str:
    """Return a line's text for hashing, with its secret's digest, as the mask would hide a changed secret."""
    return (">" if marked else "") + line.sign + line.text.rstrip() + (line.secret_digest or "")


def changed_lines(file: FileChange) -> str:
    changed = [_line_for_hash(line) for line in _meaningful(file, list(file.lines())) if line.sign != " "]
    return digest(file.path, file.kind, file.old_path or "", file.new_mode or "", *changed)


def cited_hunks(file: FileChange, cited: Callable[[Line], bool]) -> Iterator[str]:
    """Yield the hunks around the cited lines, with those marked, so that identical lines stay apart."""
    for hunk in file.hunks:
        lines = list(hunk.lines())
        if any(map(cited, lines)):
            kept = set(_meaningful(file, lines))
            yield hunk.section
            yield from (_line_for_hash(line, marked=cited(line)) for line in lines if cited(line) or line in kept)


def removed_run(file: FileChange, old_line: int) -> list[str]:
    """Return the lines that were removed together with `old_line`, which is marked."""
    for hunk in file.hunks:
        for sign, run in groupby(hunk.lines(), key=lambda line: line.sign):
            lines = list(run)
            if sign == "-" and lines[0].old_number <= old_line <= lines[-1].old_number:
                return [_line_for_hash(line, marked=line.old_number == old_line) for line in lines]
    return []


def _meaningful(file: FileChange, lines: Sequence[Line]) -> list[Line]:
    """Drop filler and task rows, so that a task which a decision adds to a plan cannot make it lapse."""
    tasks = task_rows([line.text for line in lines]) if file.path.endswith(_PROSE) else set()
    return [line for at, line in enumerate(lines) if at not in tasks and not is_filler(file.path, line.text)]


class BoundSource:
    """A source file, read for the code that a finding is bound to. If that is unclear, a larger region counts."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self.path, self.text, self.lines = source.path, source.text, source.lines

    def around(self, cited: Sequence[int], secrets: Mapping[int, str]) -> list[str]:
        """Return the names and text of the definitions around the lines, which are marked to keep copies apart.

        `secrets` has a digest for each masked line, as the mask would hide that a secret has changed.
        """
        names: dict[str, None] = {}
        wholes: set[Definition | None] = set()
        for number in cited:
            if len(cited) == 1 or self.lines[number - 1].strip():
                scopes = self._source.scopes(number)
                names |= dict.fromkeys(scope.name for scope in scopes)
                wholes.add(self._outer_definition(scopes))
        marked = set(cited)
        numbers = marked.union(*(range(each.start, each.end + 1) if each else self._top_level for each in wholes))
        rows = (f"{int(n in marked)}{self.lines[n - 1].rstrip()}{secrets.get(n, '')}" for n in sorted(numbers))
        return [self.path, *names, *rows, *sorted(self._copy_number(each) for each in wholes if each)]

    def names(self, number: int) -> list[str]:
        """Return the names of the definitions around a line, outermost first."""
        return [scope.name for scope in self._source.scopes(number) if scope.name]

    def neighbours(self, number: int) -> list[int]:
        """Return the nearest line of code on each side of a removal, as it may have belonged to either."""
        size = len(self.lines)
        sides = (range(min(number - 1, size), 0, -1), range(number, size + 1))
        found = (next((n for n in side if not is_filler(self.path, self.lines[n - 1])), None) for side in sides)
        return [each for each in found if each]

    def _outer_definition(self, scopes: Sequence[Definition]) -> Definition | None:
        """Return the outermost function, as a closure depends on what is around it, or else the innermost type."""
        sure = [scope for scope in scopes if self._is_definition(scope)]
        found = next((scope for scope in sure if scope.kind != "type"), sure[-1] if sure else None)
        return found and found._replace(end=min(found.end, len(self.lines)))

    def _is_definition(self, scope: Definition) -> bool:
        """Tell whether a scope is a definition. With no grammar it needs a body, or `puts run(x)` would pass."""
        if scope.kind in ("statement", "value"):
            return False
        if not isinstance(self._source.outline, PlainOutline):
            return True
        header, last = self.lines[scope.name_line - 1], self.lines[scope.end - 1].strip()
        declared = scope.kind == "type" or last in ("}", "};") or bool(_KEYWORD.search(header))
        return declared and scope.end > scope.name_line

    @cached_property
    def _top_level(self) -> list[int]:
        """Return the lines of all top-level statements, which work together as a function's do."""
        imports = {number for start, end in self._source.imports for number in range(start, end + 1)}
        found: list[int] = []
        number = 1
        while number <= len(self.lines):
            last = number
            if number not in imports and not is_filler(self.path, self.lines[number - 1]):
                outer = self._source.scopes(number)[0]
                last = max(number, min(outer.end, len(self.lines)))
                if not self._is_definition(outer):
                    found += range(number, last + 1)
            number = last + 1
        return found

    def _copy_number(self, whole: Definition) -> str:
        """Say which of several identical definitions this is, as under two branches of an `if`."""
        parts = (self.lines[: whole.start - 1], self.lines[whole.start - 1 : whole.end], self.lines[whole.end :])
        before, text, after = map("\n".join, parts)
        return f"{before.count(text)} before, {after.count(text)} after"


def bind(
    findings: Iterable[F], change: Change, code: CodeReader, decisions: Sequence[Decision], today: date
) -> list[F]:
    """Give each finding an identity and a digest of its code, and apply the decisions that match."""
    binder, then = _Binder(change, code.snapshot), change.as_released or change
    released = _Binder(then, code.snapshot.as_released(then.revision) if code.snapshot and then.revision else None)
    decided = {key_and_code(each) for each in decisions}
    subjects = {subject for subject, _ in decided}

    def code_of(finding: F) -> str:
        """Return the digest, or the one that release 0.1.0 gave the same code if only that has a decision."""
        now, lens = binder.digest(finding), finding.lens if isinstance(finding, LensFinding) else ""
        about = subjects & {stable_key(key_of(finding)), stable_key(wildcard_id(lens, ""))}
        if not about or any((subject, now) in decided for subject in about):
            return now
        earlier = released.digest(finding)
        return earlier if any((subject, earlier) in decided for subject in about) else now

    known = _identified(list(findings), binder)
    bound = [each.model_copy(update={"code_digest": str(DecisionScope.of(each, code_of(each)))}) for each in known]
    return with_decisions(bound, decisions, today)


def identify(findings: Iterable[Finding], change: Change, code: CodeReader) -> tuple[Finding, ...]:
    """Give discarded and unreviewed findings a stable identity, for statistics."""
    return tuple(_identified(list(findings), _Binder(change, code.snapshot)))


def _identified(findings: Sequence[F], binder: "_Binder") -> list[F]:
    names: list[str] = identities(findings, binder.place)
    return [each.model_copy(update={"identity": name}) for each, name in zip(findings, names, strict=True)]


class _Binder:
    def __init__(self, change: Change, snapshot: Snapshot | None) -> None:
        self._files = {file.path: file for file in change.files}
        self._sources = SourceCache(snapshot, for_binding=True) if snapshot else None
        self._source = cache(self._read)
        self._names = cache(self._names_at)

    def digest(self, finding: Finding | LensFinding) -> str:
        parts = self._technical(finding) if isinstance(finding, Finding) else self._stakeholder(finding)
        return digest(*parts, length=32)

    def place(self, finding: Finding | LensFinding) -> list[str]:
        """Describe where a finding is by names, which stay the same when its lines move."""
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
        """Return the definitions around a line. A removed line takes those of the code above it."""
        source = self._source(path)
        if source is None:
            return []
        if removed:
            number = next(iter(source.neighbours(number)), 0)
        return source.names(number) if 1 <= number <= len(source.lines) else []

    def _copies_above(self, finding: Finding) -> list[int]:
        """Return the earlier lines that are identical to the cited one, whether or not this run reports them."""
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
            return about + self._changes_in([finding.file])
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
        return [finding.evidence_key, *self._changes_in([*filter(None, [evidence.path]), *(evidence.paths or ())])]

    def _removed_at(self, path: str, numbers: Sequence[int]) -> list[str]:
        """Return what was removed at these lines. A lens cites a removed line by the place where it stood."""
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
        return [*map(str, numbers), *self._changes_in([path])]

    def _changes_in(self, paths: Sequence[str]) -> list[str]:
        """Return what changed in the cited files or, if nothing did, in all. An unchanged cited file counts whole."""
        names = sorted(set(paths))
        changed = [self._files[path] for path in names if path in self._files]
        everything = [file for path, file in self._files.items() if path not in _WRITTEN_BY_DECIDING]
        whole = [source.text for path in names if path not in self._files and (source := self._source(path))]
        return [*names, *map(changed_lines, changed or everything), *whole]

    def _enclosing(self, source: BoundSource, cited: Sequence[int]) -> list[str]:
        added = (line for line in _lines_of(self._files.get(source.path)) if line.sign == "+")
        secrets = {line.number: line.secret_digest for line in added if line.secret_digest}
        # A stored job has no `as_released`, so its hunks may be masked where the source is not.
        return source.around(
            cited, {n: each for n, each in secrets.items() if "[MASKED:" in "".join(source.lines[n - 1 : n])}
        )

    def _read(self, path: str) -> BoundSource | None:
        return next(map(BoundSource, self._sources.sources([path])), None) if self._sources else None


def _rule(finding: Finding) -> str:
    """Return the scanner's rule for a finding in the category `other`, where two rules can share a fingerprint."""
    return finding.source if finding.category == "other" else ""


def _lines_of(file: FileChange | None) -> Iterable[Line]:
    return file.lines() if file else ()
