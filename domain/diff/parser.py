"""Read a unified diff strictly: every changed line ends up in a hunk, or the input is refused.

unidiff is not used because it passes over what it does not recognise, changed lines outside a hunk included, leaves
quoted paths quoted, and names no line in its errors.
"""

import re

from lensgate.domain.diff import headers
from lensgate.domain.diff.hunks import Cursor
from lensgate.domain.diff.patch import Patch, check_file_count
from lensgate.domain.errors import UsageError

_MESSAGE = re.compile(r"From [0-9a-f]{40}|From: |Subject: |commit [0-9a-f]{7}|# HG changeset patch|Description: ")
_DIFFSTAT = re.compile(r" [1-9]\d* files? changed")
_COMBINED = ("diff --cc ", "diff --combined ", "@@@ ", "* Unmerged path ")


def parse_diff(text: str, name: str) -> list[Patch]:
    """Return the patches in order; a path may recur. `name` is what errors call the input."""
    cursor = Cursor(text, name)
    patches: list[Patch] = []
    paths: set[str] = set()
    in_message = promised = False
    while not cursor.done:
        if patch := _read_patch(cursor, in_message):
            patches.append(patch)
            paths.add(patch.path)
            check_file_count(len(paths))
            in_message = promised = False
        else:
            in_message = in_message or bool(_MESSAGE.match(cursor.peek()))
            promised = promised or (in_message and bool(_DIFFSTAT.match(cursor.peek())))
            _skip_commentary(cursor, in_message)
    if promised:
        raise cursor.error("the diff is truncated: the last commit counts changed files and shows none.")
    if not patches and text.strip():
        raise UsageError(f"{name} holds no unified diff.", "Give the output of `git diff` or `diff -u`.")
    return patches


def _read_patch(cursor: Cursor, in_message: bool) -> Patch | None:
    line = cursor.peek()
    if line.startswith("diff --git "):
        return headers.read_git(cursor)
    if headers.at_labels(cursor):
        return headers.read_plain(cursor)
    if line.startswith("Property changes on: ") and line.partition(": ")[2]:
        return headers.read_properties(cursor)
    if line.startswith("Index: ") and line[7:] and cursor.peek(1).startswith("===="):
        # svn names a binary or an empty file here and nowhere else.
        if not cursor.peek(2).startswith(("--- ", "diff ", "RCS file: ")):
            cursor.at += 2
            return headers.mark_content_missing(Patch(line[7:], line[7:]))
    elif not in_message and (patch := headers.parse_notice(line)):
        cursor.take()
        return patch
    return None


def _skip_commentary(cursor: Cursor, in_message: bool) -> None:
    """Skip a line of commentary. Raise if it looks like part of a diff."""
    line = cursor.peek()
    if line.startswith(_COMBINED):
        raise cursor.error(
            "this is a combined diff, of a merge or a conflict.",
            "Compare with one parent, as in `git diff HEAD` or `git show --first-parent`.",
        )
    if line.startswith("@@ -"):
        raise cursor.error("a hunk has no file header before it, or the hunk above is longer than its header says.")
    if line.startswith(("+", "-")) and not in_message and not _is_signature(cursor):
        raise cursor.error("a changed line stands outside any hunk, so the diff is truncated or was edited.")
    if cursor.at == len(cursor.lines) - 1 and line.startswith(("diff ", "Index: ")) and not in_message:
        raise cursor.error("the diff is truncated: a file's header has no changes after it.")
    cursor.take()


def _is_signature(cursor: Cursor) -> bool:
    """Whether the cursor is at the `-- ` and git version that end a format-patch mail."""
    return cursor.peek() in ("-- ", "--") and cursor.peek(1)[:1].isalnum() and not cursor.peek(1).startswith("diff ")
