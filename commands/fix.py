"""Apply findings' replacements to the working tree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from lensgate.adapters.code.parsing import still_parses
from lensgate.adapters.git.editing import TextFile, read_text_file, rewrite
from lensgate.commands.decide import no_such_finding
from lensgate.commands.session import DecisionSession
from lensgate.domain.errors import UsageError
from lensgate.domain.masking import mask
from lensgate.domain.triage import decidable, find_finding, id_of
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.replacement import Replacement, bare_lines

_REVIEW_AGAIN = "Nothing was changed. Review again, or make the edit by hand."


@dataclass(frozen=True)
class FileEdit:
    file: TextFile
    replacements: Sequence[Replacement]
    """At their places in the working tree, from the top down."""
    content: bytes


@dataclass(frozen=True)
class FixPlan:
    root: Path
    edits: Sequence[FileEdit]

    def apply(self) -> None:
        rewrite(self.root, {edit.file: edit.content for edit in self.edits})


def plan_fixes(session: DecisionSession, names: Sequence[str]) -> FixPlan:
    """Work out every edit, and write nothing. A result may come from a file, so each check is made again here."""
    if session.repo is None or session.root is None:
        raise UsageError("There is no working tree to apply a fix to.", "Run this in a checkout, or give --repo.")
    by_file: dict[str, dict[str, Replacement]] = defaultdict(dict)
    for name in names:
        finding, replacement = _fixable(session, name)
        by_file[finding.file][finding.id] = replacement
    return FixPlan(session.root, [_edit(read_text_file(session.repo, path), by_file[path]) for path in sorted(by_file)])


def _fixable(session: DecisionSession, name: str) -> tuple[Finding, Replacement]:
    result = session.result
    found = find_finding(name, decidable(result)) or find_finding(name, (*result.unreviewed, *result.discarded))
    if found is None:
        raise no_such_finding(session, name, decidable(result))
    if not (isinstance(found, Finding) and found.replacement and found in result.kept):
        others = ", ".join(each.id for each in result.kept if each.replacement)
        remedy = f"These have one: {others}." if others else "No finding of this run has one."
        raise UsageError(f"{id_of(found)} has no fix to apply.", f"{remedy} `lensgate report` says what to change.")
    if not found.replacement.is_sound:
        raise UsageError(f"The fix for {found.id} is not one that lensgate offers.", "Use a review's JSON, unedited.")
    return found, found.replacement


def _edit(file: TextFile, wanted: dict[str, Replacement]) -> FileEdit:
    reviewed, lines = mask(file.readable), bare_lines(file.text)
    ids: dict[Replacement, str] = {}
    for name, replacement in wanted.items():
        placed = replacement.placed_in(reviewed)
        if placed is None and replacement.is_applied_in(reviewed):
            raise UsageError(f"The fix for {name} is already in {file.path}.", "Nothing was changed. Leave it out.")
        if placed is None or tuple(lines[placed.start - 1 : placed.end]) != placed.old:
            raise UsageError(f"The code at {name} in {file.path} has changed since the review.", _REVIEW_AGAIN)
        ids[placed] = name
    ordered = sorted(ids, key=lambda each: each.start)
    for upper, lower in pairwise(ordered):
        if upper.end >= lower.start:
            raise UsageError(f"The fixes for {ids[upper]} and {ids[lower]} change the same lines.", "Choose one.")
    text = file.text
    for replacement in reversed(ordered):
        text = replacement.applied_to(text)
    edited = file._replace(data=file.encode(text))
    if not still_parses(file.path, file.readable, edited.readable):
        raise UsageError(f"{file.path} would not parse after the edit.", _REVIEW_AGAIN)
    return FileEdit(file, ordered, edited.data)
