"""The tasks that `fix_now` and `track` create, and the markers that identify them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.decision_rules import key_of
from lensgate.domain.decisions import Disposition
from lensgate.domain.result import ReviewResult
from lensgate.domain.triage import AnyFinding, decidable, entries, id_of

TODOS = "TODOS.md"

_MARKED = re.compile(r"- \[[ xX]\] .* <!-- lensgate-task:[0-9a-f]{16} -->\s*")


class Task(NamedTuple):
    key: str
    """The same in later runs, wherever the code has moved, so that deciding again adds nothing."""
    findings: tuple[AnyFinding, ...]
    """More than one where lenses converge on a remedy, or profiles report one line."""
    disposition: Disposition
    reason: str


def tasks_for(decided: Sequence[AnyFinding], disposition: Disposition, reason: str, result: ReviewResult) -> list[Task]:
    if disposition not in ("fix_now", "track"):
        return []
    tasks = {}
    for entry in entries(decided):
        members = entry if len(entry) > 1 else _converging(entry[0], result)
        first = min(members, key=key_of)
        key = digest(first.identity or id_of(first), length=16)
        tasks[key] = Task(key, members, disposition, reason)
    return list(tasks.values())


def todo_marker(key: str) -> str:
    return f"<!-- lensgate-task:{key} -->"


def task_rows(lines: Sequence[str]) -> set[int]:
    """Return the indexes of the Markdown lines that belong to tasks: each marked item and the items under it."""
    rows: set[int] = set()
    for at, line in enumerate(lines):
        if _MARKED.fullmatch(line) or (at - 1 in rows and line.startswith("  - ")):
            rows.add(at)
    return rows


def _converging(finding: AnyFinding, result: ReviewResult) -> tuple[AnyFinding, ...]:
    for cluster in result.stakeholder.clusters if result.stakeholder else ():
        if cluster.converges and id_of(finding) in cluster.finding_ids:
            return tuple(each for each in decidable(result) if id_of(each) in cluster.finding_ids)
    return (finding,)
