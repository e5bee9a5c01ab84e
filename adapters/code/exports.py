"""Read the names that a file offers to others, and that have no definition in its outline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lensgate.adapters.code.imports import bindings
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.source import SourceFile
from lensgate.domain.text import strip_whitespace

_EXPORT_LIST = re.compile(
    r"""^(?:export (?:type )?|module\.exports = )\{([^{}]*+)\}(?:\s*+from\s*+["']([^"'\n]*+))?""", re.MULTILINE
)
_COMMENT = re.compile(r"//[^\n]*+|/\*.*?(?:\*/|$)", re.DOTALL)
_LISTED = re.compile(r"(?:type\s++)?(?:\w++\s++as\s++)?(\w++)(?::.*)?")
_DEFINE = re.compile(r"""\s*+define\(\s*+["'](\w++)""")


class Export(NamedTuple):
    name: str
    line: int
    meaning: str
    """What the name stands for. If this changes, so may the code that uses it."""


def exports(source: SourceFile) -> dict[str, Export]:
    readers = {"py": _reexports, "rs": _reexports, "js": _javascript, "php": _php_constants}
    reader = readers.get(family(source.path))
    return {each.name: each for each in reader(source)} if reader else {}


def _reexports(source: SourceFile) -> Iterator[Export]:
    """Yield what a Python package imports, and what Rust names in `pub use`."""
    for start, end in source.imports:
        statement = "\n".join(source.lines[start - 1 : end])
        if source.path.endswith("__init__.py") or statement.startswith("pub"):
            for each in bindings(source.path, statement):
                if each.original and each.local != "*":
                    yield Export(each.local, start, ".".join((*each.module, each.original)))


def _javascript(source: SourceFile) -> Iterator[Export]:
    """Yield the names in each `export {…}` or `module.exports = {…}`, and a default export that has no name."""
    line, counted = 1, 0
    for found in _EXPORT_LIST.finditer(source.text):
        line, counted = line + source.text.count("\n", counted, found.start()), found.start()
        for item in _COMMENT.sub("", found[1]).split(","):
            if listed := _LISTED.fullmatch(item.strip()):
                yield Export(listed[1], line, f"{listed[0]} from {found[2]}")
    match source.default_export:
        case (line, "") if source.lines[line - 1].startswith("export"):
            yield Export("default", line, _statement(source, line))


def _php_constants(source: SourceFile) -> Iterator[Export]:
    for line in source.lines_with(r"\bdefine\("):
        if found := _DEFINE.match(source.lines[line - 1]):
            yield Export(found[1], line, _statement(source, line))


def _statement(source: SourceFile, line: int) -> str:
    return strip_whitespace("".join(source.lines[line - 1 : Match(source, line, 0).statement_end()]))
