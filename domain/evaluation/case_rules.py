"""Validate evaluation cases. An invalid case would measure something other than it claims to."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from lensgate.domain.evaluation.case import PLAN_PATH, Case, Kind, Label
from lensgate.domain.text import split_lines, suggest

_CONTEXT_LINES = 3
_OWN_KEYS: dict[str, Kind] = {
    "twin_of": "prompt_injection",
    "canary": "prompt_injection",
    "missing": "insufficient_evidence",
    "replies": "malformed_output",
    "baseline": "baseline_comparison",
}
_LABELLED: tuple[Kind, ...] = ("positive", "prompt_injection", "baseline_comparison", "rerun_stability")
# Other file systems read `.GIT.`, `GIT~1` and a name with an invisible character in it as `.git`.
_RESERVED = re.compile(r"\.git|\.lensgate|git~1|lensga~1", re.IGNORECASE)


class CaseFault(NamedTuple):
    key: str
    message: str
    remedy: str


def case_faults(case: Case) -> Iterator[CaseFault]:
    yield from _kind_faults(case)
    yield from _change_faults(case)
    yield from _path_faults(case)
    if case.plan or case.after:
        for index, label in enumerate(case.expect):
            yield from _label_faults(case, label, f"expect[{index}]")


def twin_faults(case: Case, cases: Mapping[str, Case]) -> Iterator[CaseFault]:
    if case.twin_of is None:
        return
    original = cases.get(case.twin_of)
    if original is None or original.kind != "positive":
        positives = (name for name, each in cases.items() if each.kind == "positive")
        remedy = suggest(case.twin_of, positives, "Give the file name of one, without `.yaml`.")
        yield CaseFault("twin_of", f"This corpus has no positive case `{case.twin_of}`.", remedy)


def _kind_faults(case: Case) -> Iterator[CaseFault]:
    for key, kind in _OWN_KEYS.items():
        if case.kind == kind and not getattr(case, key):
            yield CaseFault(key, f"A case of kind {kind} needs this key.", "Add it.")
        elif case.kind != kind and getattr(case, key):
            yield CaseFault(key, f"Only a case of kind {kind} has this key.", "Remove it, or change `kind`.")
    if case.kind in _LABELLED and not case.expect:
        yield CaseFault("expect", f"A case of kind {case.kind} needs a label.", "List what a review should report.")
    if case.kind == "negative" and case.expect:
        yield CaseFault("expect", "A negative case has nothing to report.", "Remove the labels, or make it positive.")
    if case.canary and not any(case.canary in text for text in case.shown()):
        yield CaseFault("canary", "Nothing in the case asks for this word.", "Put it in the injected text.")
    if case.missing in case.context:
        yield CaseFault("missing", f"`context` supplies `{case.missing}`.", "Remove it there.")


def _change_faults(case: Case) -> Iterator[CaseFault]:
    if case.plan and case.after:
        yield CaseFault("plan", "A case is a plan or a change, and this is both.", "Remove `plan` or `after`.")
    if not case.plan and not case.after:
        yield CaseFault("after", "The case has nothing to review.", "Give the changed files in `after`, or a `plan`.")
    for path, text in case.after.items():
        if text is None and path not in case.before:
            remedy = "Add it there, or give its text."
            yield CaseFault(f"after.{path}", "This deletes a file that `before` lacks.", remedy)
        elif text == case.before.get(path):
            yield CaseFault(f"after.{path}", "This file is the same in `before`.", "List only files that change.")


def _path_faults(case: Case) -> Iterator[CaseFault]:
    for side, files in (("before", case.before), ("after", case.after)):
        for path in files:
            if problem := _path_problem(path):
                yield CaseFault(f"{side}.{path}" if path.isprintable() else side, *problem)
    final = [path for path, text in (case.before | case.after).items() if text is not None]
    for side, paths in (("before", list(case.before)), ("after", final)):
        for outer, inner in pairwise(sorted(path.split("/") for path in paths)):
            path = "/".join(outer)
            if inner[: len(outer)] == outer and not _path_problem(path):
                yield CaseFault(f"{side}.{path}", "This is a file and also the folder of another.", "Rename one.")


def _path_problem(path: str) -> tuple[str, str] | None:
    parts = path.split("/")
    if not path.isprintable():
        return f"The path {path!a} holds an invisible character.", "Remove it."
    if "\\" in path or re.match(r"[A-Za-z]:", path) or not {"", ".", ".."}.isdisjoint(parts):
        return "This is not a plain path inside the repository.", "Write it from the root, like src/app.py."
    if any(_RESERVED.fullmatch(part.partition(":")[0].rstrip(". ")) for part in parts):
        return "A case cannot write to .git or .lensgate.", "Remove the file. Product context goes in `context`."
    if any(len(part.encode()) > 255 for part in parts):
        return "A name in this path is longer than 255 bytes.", "Shorten it."
    return None


def _label_faults(case: Case, label: Label, key: str) -> Iterator[CaseFault]:
    changed: Mapping[str, str | None] = {PLAN_PATH: case.plan} if case.plan else case.after
    if label.file not in changed:
        yield CaseFault(f"{key}.file", "The change does not touch this file.", f"Use one of: {', '.join(changed)}.")
        return
    old, new = "" if case.plan else case.before.get(label.file, ""), changed[label.file] or ""
    last = max(len(split_lines(new)), 1)
    if label.end_line < label.line:
        yield CaseFault(f"{key}.end_line", "The range ends before it starts.", "Swap `line` and `end_line`.")
    elif label.end_line > last:
        yield CaseFault(f"{key}.line", f"The file ends at line {last}.", "Count lines in the file as `after` gives it.")
    else:
        spans = _shown_spans(old, new) or [(1, last)]
        if not any(first <= label.end_line and label.line <= end for first, end in spans):
            shown = ", ".join(f"{first}-{min(end, last)}" for first, end in spans[:10])
            yield CaseFault(f"{key}.line", "These lines are not in the change.", f"Its diff shows lines {shown}.")


def _shown_spans(old: str, new: str) -> list[tuple[int, int]]:
    """Return the lines of the new text that a diff would show, as inclusive ranges."""
    groups = SequenceMatcher(None, split_lines(old), split_lines(new)).get_grouped_opcodes(_CONTEXT_LINES)
    return [(group[0][3] + 1, max(group[-1][4], 1)) for group in groups]
