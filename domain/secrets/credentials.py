"""Find secrets by their context: a URL, a header, a connection string, XML, `curl -u` or an assignment."""

import re
import string
from collections.abc import Iterator
from functools import cache

from lensgate.domain.secrets.shapes import Span, could_be_code, encoded_text, is_name, looks_random

_VALUE = r"(?P<value>[\w!%^*+/.~#-][\w!@%^*+/.~$#=-]{3,255}+)"
_PARAMETERS = [re.compile(rf"""{name}={_VALUE}(?=[;&\s"'<]|\\"|\Z)""", re.ASCII) for name in ("password", "pwd")]
_IN_URL = re.compile(r"""(?:://|jdbc:)[^\s"'`]*[?&;][\w.]*\Z""")
_IN_CONNECTION = re.compile(r"\b(?:server|host|data source|database|initial catalog|user id|uid|user(?:name)?|dsn)=")
_NEVER_CODE = re.compile(r"data source=|initial catalog=|user id=")
_ELEMENT = re.compile(rf">{_VALUE}</(?P<name>[\w:.-]{{1,60}}+)>", re.ASCII)
_SECRET_ELEMENT = re.compile(r"(?:pass(?:word|wd|phrase)|secret|(?:api|access|secret)[_.-]?(?:key|token))\Z")
_USER = re.compile(rf"""-(?:u ?|-(?:proxy-)?user[ =])["']?[\w.@+-]{{1,128}}+:{_VALUE}(?=[\s"';]|\Z)""", re.ASCII)
_LOOK_BACK = 240


_URL = re.compile(r"""://[^\s:/?#@"'\[\]]{0,128}+:([^\s/?#"'\[\]]{1,256})@(?=[\w\[$\{])""")
_HEADERS = (re.compile(r"bearer +([\w.~+/-]{12,}+=*)"), re.compile(r"basic +([a-z0-9+/]{12,}+=*)"))
_LOGIN = re.compile(r"[\w.@-]++:[\w.@!#%^*+-]++")

_WORDS = ("pass", "pwd", "secret", "token", "key", "credential")
_ASSIGNED = r"""(?:word|wd|phrase|_base)?(?:_?\d{1,2}|_(?:prod|live|dev|test|value))?
    (?P<name_end>)(?:\\?["'])?\]?
    (?:(?::[ ]?[\w&.\[\]]{1,30}+(?:[ ]\|[ ]none)?|[ ]string)(?=[ ]?=))?   # a type
    (?P<operator>[ \t]{0,40}+(?:=>|:=|[=!]==?|=|:)[ \t]{0,40}+)
    (?:[bru]?\\?(?P<quote>["'])(?P<quoted>[^\s"'\\]{4,256}+)\\?(?P=quote)
      |(?P<bare>[\w!@%^*+/.~$#-]{4,256}+={0,2}+)(?=[\s"'&]|\Z))"""
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_SURELY_SECRET = re.compile(
    r"pass(?:word|wd|phrase)|(?:^|[_.-])pass$|[_.-]pwd|secret"
    r"|(?:api|access|private|signing|encryption|master|auth|license|app|client|session)[_.-]?key"
    r"|(?:api|access|auth|refresh|bearer|bot|session|admin|service|deploy)[_.-]?token"
)
_TYPE_NAME = re.compile(r"(?:[A-Z][a-z]+\d*)+[A-Z][a-z]+|(?:bytes|u?int|float)\d+")
_LINE_START = re.compile(r"[ \t#+-]*(?:(?:export|ENV|ARG|set) +)?")


def find_credentials(text: str) -> Iterator[Span]:
    for match in _URL.finditer(text):
        if not could_be_code(match[1]):
            yield Span(*match.span(1), "url-password")
    # Unlike `str.lower`, this keeps every position; and case-sensitive searches are far faster.
    lower = text.encode("ascii", "replace").lower().decode()
    for header in _HEADERS:
        for match in header.finditer(lower):
            value = text[match.start(1) : match.end(1)]
            in_header = "authorization" in lower[max(0, match.start() - 24) : match.start()]
            is_login = _LOGIN.fullmatch(encoded_text(value) or "")
            if looks_random(value) or is_login or (in_header and re.search(r"[\d=]|[a-z][A-Z]", value)):
                yield Span(*match.span(1), "bearer-token" if match[0].startswith("bearer") else "basic-auth")
    for word in _WORDS:
        if word in lower:
            yield from filter(None, (_assigned(text, match, word) for match in _pattern(word).finditer(lower)))
    yield from _find_embedded(text, lower)


@cache
def _pattern(word: str) -> re.Pattern[str]:
    return re.compile(word + _ASSIGNED, re.VERBOSE | re.ASCII)


def _assigned(text: str, match: re.Match[str], word: str) -> Span | None:
    start, end = match.span("quoted" if match["quote"] else "bare")
    value = text[start:end]
    before = text[max(0, match.start() - 120) : match.end("name_end")].rpartition("\n")[2]
    name = before[len(before.rstrip(_NAME_CHARACTERS)) :]
    if before.removesuffix(name).endswith("[MASKED:"):  # The kind in a placeholder is not a variable's name.
        return None
    if not (_SURELY_SECRET.search(name.lower()) or _is_generated(name, value, word)):
        return None
    if is_name(value) or (value.isalpha() and value == name) or could_be_code(value):
        return None
    if match["quote"]:
        # In `"password=" + value + "&"` the quote closes a string, and what follows it is code.
        inside = (before + text[match.end("name_end") : start - 1]).count(match["quote"]) % 2
        secret = not (inside and not value[0].isalnum())
    else:
        secret = _is_setting(before.removesuffix(name), name, match["operator"], value)
    return Span(start, end, "password" if word in ("pass", "pwd") else "secret") if secret else None


def _is_generated(name: str, value: str, word: str) -> bool:
    """Whether the value looks generated. The name is not enough: `key` and `token` have harmless uses."""
    is_id = word == "key" and not name.isupper() and re.fullmatch(r"[0-9a-f-]+|.*[:/].*", value)
    return looks_random(value) and not is_id


def _is_setting(lead: str, name: str, operator: str, value: str) -> bool:
    """Whether an unquoted value is a literal, and not a variable, a type or an expression."""
    if _TYPE_NAME.fullmatch(value) or (re.fullmatch(r"[a-z_]+\d*(?:[_.*+/-][a-z_]+\d*)+", value) and operator != "="):
        return False
    if looks_random(value):
        return True
    if not _LINE_START.fullmatch(lead):
        return False
    if operator == "=" and name.isupper():
        return True
    letters_and_digits = bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
    return operator in ("=", ": ") and letters_and_digits and "_" not in value


def _find_embedded(text: str, lower: str) -> Iterator[Span]:
    """Find passwords in parameters, XML elements and `curl -u`. `lower` is the text in lower case, same length."""
    for match in _candidates(lower):
        value = text[match.start("value") : match.end("value")]
        if not is_name(value) and not could_be_code(value):
            yield Span(*match.span("value"), "password")


def _candidates(lower: str) -> Iterator[re.Match[str]]:
    for pattern in _PARAMETERS:
        yield from (match for match in pattern.finditer(lower) if _is_parameter(lower, match))
    if "</" in lower:
        yield from (match for match in _ELEMENT.finditer(lower) if _SECRET_ELEMENT.search(match["name"]))
    if "curl" in lower:
        yield from (match for match in _USER.finditer(lower) if _is_curl_option(_before(lower, match)))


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


def _is_curl_option(before: str) -> bool:
    """Whether the `-u` belongs to curl. Other commands take `-u user:group`."""
    _, curl, arguments = before.replace("\\\r\n", " ").replace("\\\n", " ").rpartition("curl ")
    return bool(curl) and arguments[-1:] in ("", " ", "\t") and not re.search(r"[\n|;]|&&", arguments)
