"""Tell a secret from code. Masked text goes unreviewed, so nothing that could be code may be masked."""

import binascii
import re
from typing import NamedTuple

_CODE = re.compile(
    r"""[\s"'`;|<>\\]         # separators, redirections and escapes
    | [\w\]]{2}\(.*\) | \w\[.*\] # a call or a subscript
    | \$[({] | \{.*\} | %\( | %[sd]$ | ^%\w+%$ | ^\$[A-Za-z_]+\w?$ | ^\$[A-Z_][A-Z_\d]*$  # a template or a variable
    | && | :// | ^[~.]*/[a-z_.-]+(?:/|$) | \.\./ | \[MASKED:
    """,
    re.VERBOSE,
)
_A_NAME = re.compile(
    r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|(?i:(?:[a-z]+_)*(?:password|secret|token|key)(?:_[a-z]+)*)"
    r"|(?i:true|false|none|null|undefined|string|required|optional|include|omit|same-origin|inherit|x-[a-z-]+)|[*x.]+"
)
_PRINTABLE = re.compile(rb"[\t\n\r -~]+")


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def could_be_code(value: str) -> bool:
    if _CODE.search(value):
        return True
    text = encoded_text(value)
    return text is not None and bool(re.search(r"\w\(.*\)|\w [-/|]|\w \w+ \w", text))


def is_name(value: str) -> bool:
    """Whether the value is a variable, a keyword or a placeholder."""
    return bool(_A_NAME.fullmatch(value))


def looks_random(value: str) -> bool:
    """Whether letters and digits alternate often, as in a generated value and seldom in a name."""
    return len(value) >= 16 and len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", value)) >= 3


def encoded_text(value: str) -> str | None:
    """Decode the value if it is plain text in base64, or return None."""
    try:
        data = binascii.a2b_base64(value[: len(value) // 4 * 4], strict_mode=True)
    except ValueError:
        return None
    return data.decode() if _PRINTABLE.fullmatch(data) else None
