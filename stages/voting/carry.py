"""Placing earlier findings in this change, and recording what their voters saw for the next review."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import digest
from lensgate.domain.change import Excerpt, Line
from lensgate.domain.code_format import file_heading
from lensgate.domain.job import Job
from lensgate.domain.line_index import HunkPosition, index_of
from lensgate.domain.voting.carrying import is_undecided
from lensgate.domain.voting.findings import Finding, Trace
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.lookups import Lookup
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.relocation import Row, Rows, short_digest
from lensgate.stages.code_binding import bind
from lensgate.stages.enclosing_code import EnclosingCode
from lensgate.stages.voting.ground import SIDES, evidence_at
from lensgate.stages.voting.vote import surroundings


class Carried(NamedTuple):
    earlier: Finding
    now: Finding
    """At its place in this change, with any decision on it."""
    needs_recheck: bool


class Placement(NamedTuple):
    carried: Sequence[Carried] = ()
    outdated: Sequence[Finding] = ()
    """Their code has reached the target branch, so they are no longer about this change."""


def place_earlier(job: Job, profile: Profile, code: CodeReader) -> Placement:
    """Place the profile's open findings. Those that are left out wait in the memory for a later review."""
    excluded = {file.path for file in job.change.files if file.content == "excluded"}
    earlier = [each for each in job.recall.findings if each.profile == profile.id and each.file not in excluded]
    if not (earlier and job.change.files):
        return Placement()
    reader = _Reader(job, code)
    in_base = [each for each in earlier if reader.is_in_base(each)]
    earlier = [each for each in earlier if each not in in_base]
    moved = [reader.moved(*pair, Gate.of(profile)) for pair in zip(earlier, reader.rows.relocate(earlier), strict=True)]
    bound = bind(moved, job.change, code, job.recall.decisions, job.created_at.date())
    carried = [
        Carried(old, new, not (new.decision and new.decision.clears) and not (old.trace and old.trace.seen == seen))
        for old, new, seen in zip(earlier, bound, reader.seen(bound), strict=True)
    ]
    # Against any other base they only wait, as the code may be part of the change again.
    target = job.recall.target
    outdated = [each for each in in_base if target and each.trace and each.trace.base_ref in ("", target)]
    return Placement(carried, outdated)


def with_traces(findings: Sequence[Finding], job: Job, code: CodeReader) -> list[Finding]:
    """Record where each kept finding is, and what its voters saw."""
    if not job.recall.scope:
        return list(findings)
    reader = _Reader(job, code)
    traced = [each.model_copy(update={"trace": reader.trace(each)}) for each in findings]
    voted = [each for each in traced if each.history != "open" or (each.rechecks and not is_undecided(each.rechecks))]
    seen = dict(zip((each.id for each in voted), reader.seen(voted), strict=True))
    return [
        each.model_copy(update={"trace": each.trace.model_copy(update={"seen": seen[each.id]})})
        if each.trace and each.id in seen
        else each
        for each in traced
    ]


class _Reader:
    def __init__(self, job: Job, code: CodeReader) -> None:
        self._job, self._code = job, code
        self._files = {file.path: file for file in job.change.readable}
        # The unchanged lines of a renamed or copied file are in the base under another name.
        edited = {file.path for file in job.change.readable if file.kind == "modified"}
        self._not_comparable = {file.path for file in job.change.files} - edited
        self._enclosing = EnclosingCode(job.change, code)
        self._diff = cache(self._diff_digest)
        self._copies = cache(self._index_lines)
        self._served = cache(self._serve)
        self.rows = Rows(job.change.readable, self._enclosing.names)

    def is_in_base(self, finding: Finding) -> bool:
        """Whether the line that the change once added is still in the same code, although it is added no more."""
        if not (trace := finding.trace) or finding.side != "added" or finding.file in self._not_comparable:
            return False
        copies = self._copies(finding.file).get(trace.line, ())
        at = ((finding.model_copy(update={"line": number}), is_added) for number, is_added in copies)
        return {is_added for each, is_added in at if self._enclosing.text(each)[:16] == trace.code} == {False}

    def moved(self, finding: Finding, row: Row | None, gate: Gate) -> Finding:
        """Return the finding at this row, or on its file if there is none. Today's gate applies to its old verdict."""
        file = row.file if row else self.rows.file_of(finding)
        place: dict[str, object] = {"side": "file", "old_line": None}
        if file:
            place |= {"file": file.path, "old_file": file.old_path, "line": 1, "evidence": file_heading(file)}
        if row:
            line = row.line
            place |= {"line": max(line.number, 1), "side": SIDES[line.sign], "evidence": self._evidence(row)}
            place["old_line"] = None if line.sign == "+" else line.old_number
        if finding.also_at and not self._still_reads(finding.also_at):
            place |= {"also_at": None, "also_at_line": None}
        gating = gate.blocks_at(finding.confidence, finding.votes)
        return finding.model_copy(update=place | {"history": "open", "gating": gating, "decision": None})

    def trace(self, finding: Finding) -> Trace:
        """Return its place now, and what its voters asked for. `seen` stays as it was, unless a recheck failed."""
        trace = finding.trace or Trace()
        update: dict[str, object] = {"run": self._job.run_id, "base_ref": self._job.recall.target or trace.base_ref}
        if row := self.rows.cited(finding):
            update |= {"line": row.text, "near": row.near, "names": self.rows.names(row)}
            update["code"] = self._enclosing.text(finding)[:16]
        if finding.rechecks or finding.history != "open":
            votes = (*finding.votes, *finding.rechecks)
            asked = [Lookup(kind=each.kind, query=each.query) for vote in votes for each in vote.lookups]
            if other := finding.also_at:
                asked.append(Lookup(kind="lines", query=f"{other.path}:{other.start}-{other.end}"))
            shown = {each.path for vote in finding.rechecks for each in vote.context if each.role == "diff"}
            update |= {"lookups": tuple(dict.fromkeys((*trace.lookups, *asked))), "seen": ""}
            update["diffs"] = tuple(sorted(shown - {finding.file}))
        return trace.model_copy(update=update)

    def seen(self, findings: Sequence[Finding]) -> list[str]:
        """Return a digest of each finding's code and of all that a voter sees with it, less paths and line numbers."""
        digests = []
        for finding, excerpts in zip(findings, surroundings(self._job, findings, self._code), strict=True):
            trace = finding.trace or Trace()
            paths = [finding.file, *trace.diffs] if finding.file in self._files else list(self._files)
            served = (self._served(each, finding.file) for each in trace.lookups)
            around = sorted(each.text for each in excerpts)
            digests.append(digest(self._enclosing.text(finding), *map(self._diff, paths), *around, *served, length=32))
        return digests

    def _index_lines(self, path: str) -> dict[str, list[tuple[int, bool]]]:
        """Return each line's number and whether the change adds it, by the digest of its text."""
        file, index = self._files.get(path), defaultdict(list)
        added = {line.number for line in file.lines() if line.sign == "+"} if file else set()
        for number, text in enumerate(self._enclosing.lines(path), 1):
            index[short_digest(text)].append((number, number in added))
        return index

    def _diff_digest(self, path: str) -> str:
        if not (file := self._files.get(path)):
            return ""
        secrets = (each for hunk in file.hunks for each in hunk.secret_digests.values())
        return digest(file.new_mode or "", "\n".join(index_of(file).rows), *secrets)

    def _serve(self, lookup: Lookup, near: str) -> str:
        [result] = self._code.look_up([lookup], near, self._job.config.limits.surrounding_tokens)
        return digest(*sorted(each.text for each in result.excerpts))

    def _still_reads(self, excerpt: Excerpt) -> bool:
        return "\n".join(self._enclosing.lines(excerpt.path)[excerpt.start - 1 : excerpt.end]) == excerpt.text

    def _evidence(self, row: Row) -> str:
        lines: Sequence[Line] = next(hunk for hunk in index_of(row.file).hunks if row.line in hunk)
        return evidence_at(HunkPosition(lines, lines.index(row.line)))
