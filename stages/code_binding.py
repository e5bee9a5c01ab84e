"""Binding findings to their code, so that a decision lapses when that code changes and not when it moves."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.base import digest
from lensgate.domain.change import Change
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
from lensgate.domain.todos import TODOS
from lensgate.domain.voting.findings import Finding
from lensgate.stages.bound_code import BoundDiff, BoundSource, Parts
from lensgate.stages.enclosing_code import EnclosingCode

_WRITTEN_BY_DECIDING = (TODOS, ".lensgate/decisions.yaml", ".lensgate/decisions.yml")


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
    enclosing = EnclosingCode(change, code)
    scopes = (DecisionScope.of(each, code_of(each), enclosing.region(each)) for each in known)
    bound = [each.model_copy(update={"code_digest": str(scope)}) for each, scope in zip(known, scopes, strict=True)]
    return with_decisions(bound, decisions, today)


def identify(findings: Iterable[Finding], change: Change, code: CodeReader) -> tuple[Finding, ...]:
    """Give discarded and unreviewed findings a stable identity, for statistics."""
    return tuple(_identified(list(findings), _Binder(change, code.snapshot)))


def _identified(findings: Sequence[F], binder: "_Binder") -> list[F]:
    names: list[str] = identities(findings, binder.place)
    return [each.model_copy(update={"identity": name}) for each, name in zip(findings, names, strict=True)]


class _Binder:
    def __init__(self, change: Change, snapshot: Snapshot | None) -> None:
        self._diffs = {file.path: BoundDiff(file) for file in change.files}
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
            return source.copies_above(finding.line)
        diff = self._diffs.get(finding.file)
        return diff.copies_above(finding.old_line if removed else finding.line, removed=removed) if diff else []

    def _technical(self, finding: Finding) -> Parts:
        rule = _rule(finding)
        if finding.side == "file":
            return [rule, *self._changes_in([finding.file])]
        if finding.side != "removed":
            return [rule, *self._lines(finding.file, [finding.line])]
        diff, source, old_line = self._diffs[finding.file], self._source(finding.file), finding.old_line or 0
        if source and (beside := source.neighbours(finding.line)):
            return [rule, diff.removed_run(old_line), *source.around(beside)]
        return [rule, diff.changed_lines, *diff.cited_hunks([old_line], removed=True)]

    def _stakeholder(self, finding: LensFinding) -> Parts:
        evidence = finding.evidence
        if evidence.path and evidence.kind in ("file_line", "file_range"):
            lines = cited_lines(evidence) if evidence.kind == "file_range" else [evidence.line or 1]
            return [evidence.kind, *self._lines(evidence.path, lines), *self._removed_at(evidence.path, lines)]
        return [finding.evidence_key, *self._changes_in([*filter(None, [evidence.path]), *(evidence.paths or ())])]

    def _removed_at(self, path: str, numbers: Sequence[int]) -> Parts:
        """Return what was removed at these lines. A lens cites a removed line by the place where it stood."""
        here = self._diffs[path].at(numbers) if path in self._diffs else []
        removed = [line.digest for line in here if line.sign == "-"]
        source = self._source(path) if removed and all(line.sign != "+" for line in here) else None
        return [*removed, *(source.around(source.neighbours(numbers[0])) if source else ())]

    def _lines(self, path: str, numbers: Sequence[int]) -> Parts:
        source, diff = self._source(path), self._diffs.get(path)
        if source and numbers[0] >= 1 and numbers[-1] <= len(source.lines):
            return source.around(numbers)
        if diff:
            return [diff.changed_lines, *diff.cited_hunks(numbers)]
        return [*map(str, numbers), *self._changes_in([path])]

    def _changes_in(self, paths: Sequence[str]) -> list[str]:
        """Return what changed in the cited files or, if nothing did, in all. An unchanged cited file counts whole."""
        names = sorted(set(paths))
        changed = [self._diffs[path] for path in names if path in self._diffs]
        everything = [diff for path, diff in self._diffs.items() if path not in _WRITTEN_BY_DECIDING]
        whole = [source.text for path in names if path not in self._diffs and (source := self._source(path))]
        return [*names, *(diff.changed_lines for diff in changed or everything), *whole]

    def _read(self, path: str) -> BoundSource | None:
        found = self._sources.sources([path]) if self._sources else []
        return BoundSource(found[0], self._diffs[path].secrets if path in self._diffs else {}) if found else None


def _rule(finding: Finding) -> str:
    """Return the scanner's rule for a finding in the category `other`, where two rules can share a fingerprint."""
    return finding.source if finding.category == "other" else ""
