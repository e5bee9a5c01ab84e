"""Read the names that a file offers to others, and that have no definition in its outline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lensgate.adapters.code.imports import bindings
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.source import SourceFile

_EXPORT_LIST = re.compile(r"""^export (?:type )?\{([^}]*+)\}(?:\s*+from\s*+["']([^"'\n]*+))?""", re.MULTILINE)
_LISTED = re.compile(r"(?:type\s++)?(\w++)(?:\s++as\s++(\w++))?")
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
    """Yield the names in each `export {…}`, and a default export that has no name."""
    for found in _EXPORT_LIST.finditer(source.text):
        line = source.text.count("\n", 0, found.start()) + 1
        for name, alias in _LISTED.findall(re.sub("//.*", "", found[1])):
            yield Export(alias or name, line, f"{found[2]}.{name}")
    match source.default_export:
        case (line, "") if source.lines[line - 1].startswith("export"):
            yield Export("default", line, _statement(source, line))


def _php_constants(source: SourceFile) -> Iterator[Export]:
    for line in source.lines_with(r"\bdefine\("):
        if found := _DEFINE.match(source.lines[line - 1]):
            yield Export(found[1], line, _statement(source, line))


def _statement(source: SourceFile, line: int) -> str:
    return "".join("".join(source.lines[line - 1 : Match(source, line, 0).statement_end()]).split())
