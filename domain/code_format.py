"""Format code for a model, with each line beside the number to cite."""

import json
from collections.abc import Iterable, Set

from lensgate.domain.change import Excerpt, FileChange, Hunk, Line

_MODES = {"120000": "symbolic link", "160000": "submodule pointer", "100755": "executable"}


def format_path(path: str) -> str:
    """Quote a path if it has an unprintable character, such as a newline, that could imitate our layout."""
    return path if path.isprintable() else json.dumps(path, ensure_ascii=False)


def file_heading(file: FileChange) -> str:
    facts = [f"{file.kind} from {format_path(file.old_path)}" if file.old_path else file.kind]
    if file.old_mode and file.new_mode and file.old_mode != file.new_mode:
        facts.append(f"mode {file.old_mode} -> {file.new_mode}")
    if special := _MODES.get(file.new_mode or file.old_mode or ""):
        facts.append(special)
    if file.content != "text":
        facts.append(f"{file.content}: content not shown")
    return f"=== {format_path(file.path)} ({', '.join(facts)})"


def format_lines(lines: Iterable[Line]) -> str:
    return "\n".join(f"{line.number} {line.sign} {line.text}" for line in lines)


def format_hunk(hunk: Hunk) -> str:
    """Format a hunk like `format_lines`, without the cost of a `Line` for each row."""
    number, rows = hunk.new_start, [f"@@ {hunk.section}".rstrip()]
    for row in hunk.rows:
        rows.append(f"{number} {row[0]} {row[1:]}")
        number += row[0] != "-"
    return "\n".join(rows)


def format_file(file: FileChange) -> str:
    return "\n".join([file_heading(file), *map(format_hunk, file.hunks)])


def format_excerpt(excerpt: Excerpt, added: Set[int] = frozenset()) -> str:
    about = f"{excerpt.role} {excerpt.name}".strip()
    lines = enumerate(excerpt.text.split("\n"), excerpt.start)
    rows = (f"{number} {'+' if number in added else ' '} {text}" for number, text in lines)
    return "\n".join([f"=== {format_path(excerpt.path)} ({about})", *rows])
