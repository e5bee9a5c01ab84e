"""Passwords inside another syntax: a connection string, a URL's query, an XML element or curl's arguments."""

import re
from collections.abc import Iterator

from lensgate.domain.secrets.shapes import Span, could_be_code, is_name

_VALUE = r"(?P<value>[\w!%^*+/.~#-][\w!@%^*+/.~$#=-]{3,255}+)"
_PARAMETERS = [re.compile(rf"""{name}={_VALUE}(?=[;&\s"'<]|\\"|\Z)""", re.ASCII) for name in ("password", "pwd")]
_IN_URL = re.compile(r"""(?:://|jdbc:)[^\s"'`]*[?&;][\w.]*\Z""")
_IN_CONNECTION = re.compile(r"\b(?:server|host|data source|database|initial catalog|user id|uid|user(?:name)?|dsn)=")
_NEVER_CODE = re.compile(r"data source=|initial catalog=|user id=")
_ELEMENT = re.compile(rf">{_VALUE}</(?P<name>[\w:.-]{{1,60}}+)>", re.ASCII)
_TELLING = re.compile(r"(?:pass(?:word|wd|phrase)|secret|(?:api|access|secret)[_.-]?(?:key|token))\Z")
_USER = re.compile(rf"""-(?:u ?|-(?:proxy-)?user[ =])["']?[\w.@+-]{{1,128}}+:{_VALUE}(?=[\s"';]|\Z)""", re.ASCII)
_LOOK_BACK = 240


def find_embedded(text: str, lower: str) -> Iterator[Span]:
    """`lower` is the text in lower case, position for position."""
    for match in _candidates(lower):
        value = text[match.start("value") : match.end("value")]
        if not is_name(value) and not could_be_code(value):
            yield Span(*match.span("value"), "password")


def _candidates(lower: str) -> Iterator[re.Match[str]]:
    for pattern in _PARAMETERS:
        yield from (match for match in pattern.finditer(lower) if _is_parameter(lower, match))
    if "</" in lower:
        yield from (match for match in _ELEMENT.finditer(lower) if _TELLING.search(match["name"]))
    if "curl" in lower:
        yield from (match for match in _USER.finditer(lower) if _is_curls(_before(lower, match)))


def _before(lower: str, match: re.Match[str]) -> str:
    return lower[max(0, match.start() - _LOOK_BACK) : match.start()]


def _is_parameter(lower: str, match: re.Match[str]) -> bool:
    before = _before(lower, match).rpartition("\n")[2]
    if _IN_URL.search(before.rpartition(" ")[2]):
        return True
    after = lower[match.end() : match.end() + _LOOK_BACK].partition("\n")[0]
    quoted = any(before.count(quote) % 2 for quote in "\"'")
    follows = before.rstrip(" ").endswith(";") and _IN_CONNECTION.search(before)
    if not follows and not (after.startswith(";") and _IN_CONNECTION.search(after)):
        return False
    # Outside a string, `host=h;password=pw;` might as well be two statements.
    return bool(quoted or _NEVER_CODE.search(before + after) or re.search(r"\d[a-z]|[a-z]\d\d|!\Z", match["value"]))


def _is_curls(before: str) -> bool:
    """Other commands take `-u user:group`."""
    _, curl, arguments = before.replace("\\\r\n", " ").replace("\\\n", " ").rpartition("curl ")
    return bool(curl) and arguments[-1:] in ("", " ", "\t") and not re.search(r"[\n|;]|&&", arguments)
