"""Tell whether a file is free of syntax errors."""

import json
import tomllib
import warnings
from collections.abc import Callable

from lensgate.adapters.code.languages import GRAMMARS
from lensgate.adapters.code.source_cache import LARGEST_PARSED
from lensgate.adapters.code.syntax import parse
from lensgate.domain.binary import extension
from lensgate.domain.text import split_lines


def _compile_python(text: str) -> None:
    """Compile it, and run nothing. tree-sitter accepts wrong indentation, which is a model's usual slip."""
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<reviewed>", "exec", dont_inherit=True)


_READERS: dict[str, Callable[[str], object]] = {
    "py": _compile_python,
    "pyi": _compile_python,
    "json": json.loads,
    "toml": tomllib.loads,
}


def still_parses(path: str, before: str, after: str) -> bool:
    """Whether an edited file passes its grammar, if it has one, and a stricter reader that it passed before."""
    before, after = before.removeprefix("\ufeff"), after.removeprefix("\ufeff")
    grammar, read = GRAMMARS.get(extension(path)), _READERS.get(extension(path))
    if grammar and (len(after) > LARGEST_PARSED or parse(grammar, after, split_lines(after)) is None):
        return False
    return read is None or _accepts(read, after) or not _accepts(read, before)


def _accepts(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
