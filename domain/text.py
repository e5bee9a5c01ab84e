"""Text helpers: lossless decoding, spelling suggestions and `{{variable}}` templates."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

_CUTOFF = 0.7
LOOSE_CUTOFF = 0.6
"""A similarity low enough to match half of a name, such as `enterprise` for `enterprise-readiness`."""

_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


_VARIABLE = re.compile(r"\{\{([^{}]*)\}\}")


def decode(data: bytes) -> str:
    """Decode a file without its byte order mark. A byte that is not UTF-8 becomes `\\xNN`."""
    return data.decode(wide_encoding(data) or "utf-8-sig", "backslashreplace")


def wide_encoding(data: bytes) -> str | None:
    """Return the codec if the bytes are UTF-16 or UTF-32, or None."""
    codec = json.detect_encoding(data)
    # Any ASCII character or line end puts a NUL there.
    return codec if codec.startswith(("utf-16", "utf-32")) and b"\0" in data[2:4096] else None


def split_lines(text: str) -> list[str]:
    """Split lines as git does. `str.splitlines` would also split on CR, form feed and U+2028."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def strip_whitespace(text: str) -> str:
    """Remove all whitespace, so that code can be compared whatever its layout."""
    return "".join(text.split())


def strip_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def decode_path(name: bytes) -> str:
    """Decode a file name reversibly. A name that spells an escape has its backslash escaped."""
    return _ESCAPE.sub(rb"\\x5cx\1", name).decode("utf-8", "backslashreplace")


def encode_path(path: str) -> bytes:
    """The inverse of `decode_path`."""
    return _ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), path.encode("utf-8", "surrogateescape"))


def closest_match(name: str, known: Iterable[str], cutoff: float = _CUTOFF) -> str | None:
    """Return the most similar known name, ignoring case, or None if none reaches the cutoff."""
    by_folded = {word.casefold(): word for word in known}
    close = get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str], otherwise: str | None = None, cutoff: float = _CUTOFF) -> str:
    """Return "Did you mean `x`?", or else `otherwise`, which by default lists the known names."""
    words = list(known)
    if close := closest_match(name, words, cutoff):
        return f"Did you mean `{close}`?"
    return f"Use one of: {', '.join(words)}." if otherwise is None else otherwise


def template_variables(template: str) -> set[str]:
    return {name.strip() for name in _VARIABLE.findall(template)}


def fill_template(template: str, values: Mapping[str, str]) -> str:
    """Substitute in one pass, so that a value is never read as a template."""
    return _VARIABLE.sub(lambda match: values[match[1].strip()], template)
