"""What a decision is bound to in the diff itself: removed lines, and all else when no code can be read around it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lensgate.domain.base import digest
from lensgate.domain.change import FileChange, Line
from lensgate.domain.tasks import task_rows

# The space keeps `#define`, `#!` and `//go:embed` in. Prose has no comments: there `#` starts a heading.
_COMMENT = re.compile(r"\s*+(?:#|//)(?:\s|$)")
_PROSE = (".md", ".markdown", ".txt", ".rst")


def is_filler(path: str, text: str) -> bool:
    """A blank line or a comment on a line of its own, which moves code and does not change it."""
    if not text.strip():
        return True
    return bool(_COMMENT.match(text)) and "*/" not in text and text.strip().isprintable() and not path.endswith(_PROSE)


def spelled(line: Line) -> str:
    """The mask would hide that a secret has changed."""
    return line.sign + line.text.rstrip() + (line.secret_digest or "")


def changed_lines(file: FileChange) -> str:
    changed = [spelled(line) for line in _meaningful(file, list(file.lines())) if line.sign != " "]
    return digest(file.path, file.kind, file.old_path or "", file.new_mode or "", *changed)


def cited_hunks(file: FileChange, cited: Callable[[Line], bool]) -> Iterator[str]:
    """The hunks around the cited lines, with those marked, so that identical lines stay apart."""
    for hunk in file.hunks:
        lines = list(hunk.lines())
        if any(map(cited, lines)):
            kept = set(_meaningful(file, lines))
            yield hunk.section
            yield from (">" * cited(line) + spelled(line) for line in lines if cited(line) or line in kept)


def removed_run(file: FileChange, old_line: int) -> list[str]:
    """The lines that were removed together with one, which is marked."""
    for hunk in file.hunks:
        for sign, run in groupby(hunk.lines(), key=lambda line: line.sign):
            lines = list(run)
            if sign == "-" and lines[0].old_number <= old_line <= lines[-1].old_number:
                return [">" * (line.old_number == old_line) + spelled(line) for line in lines]
    return []


def _meaningful(file: FileChange, lines: Sequence[Line]) -> list[Line]:
    """A task that a decision adds to a plan must not make that decision lapse."""
    tasks = task_rows([line.text for line in lines]) if file.path.endswith(_PROSE) else set()
    return [line for at, line in enumerate(lines) if at not in tasks and not is_filler(file.path, line.text)]
