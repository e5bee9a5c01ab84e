"""Find random-looking values that follow a telling name or an issuer's prefix, whatever the syntax."""

import re
import string
from collections.abc import Iterator

from lensgate.domain.secrets.shapes import Span, encoded_text

_WORDS = (
    "pass(?:word|wd|phrase)?",
    "pwd",
    "secret",
    "token",
    "key",
    "credential",
    "auth(?<!oauth)(?:orization)?",
    "salt",
)
_NAMES = [re.compile(rf"{word}(?P<rest>[\w.-]{{0,40}}+)", re.ASCII) for word in _WORDS]
_NAME_CHARACTERS = string.ascii_lowercase + string.digits + "_.-"
_SURELY_SECRET = re.compile(
    r"pass|pwd|secret|credential|(?:api|access|auth|private|signing|master|app|tls)[_.-]?(?:key|token)"
)
_NOT_THE_SECRET = re.compile(
    r"pub(?:lic)?[_.-]?key|(?:key[_.-]?id|hash|sha\d*|digest|sum|fingerprint|path|file|name)s?$"
)

# Between a name and its value stand only punctuation, a call, and words such as `value` or a type.
_LABEL = r"(?:value|default|data|type|str|string|new|[bru])\b"
_GAP = rf"""(?:[ \t"'`\\:=,>()\[\]{{}}|&?]|{_LABEL}|[\w.]{{1,30}}+\((?=["']))"""
# A value ends where the next telling name is given one, as in a URL's query.
_NO_NAME = rf"""(?!(?:{"|".join(_WORDS)})[\w.-]{{0,40}}+=[^\s="'`])"""
_VALUE = (
    rf"""(?:(?<=["'`])(?P<quoted>(?:{_NO_NAME}[^\s"'`\\]){{10,}}+)(?=\\?["'`])"""
    rf"""|(?<!\w)(?![()=])(?P<bare>(?:{_NO_NAME}[\w!@#$%^&*+/.~()=-]){{10,}}+)(?<!\((?=["'])))"""
)
_FLAGS = re.IGNORECASE | re.ASCII
_BESIDE = re.compile(rf"{_GAP}{{1,40}}?{_VALUE}", _FLAGS)
_ALONE = re.compile(rf"{_GAP}{{0,80}}?{_VALUE}", _FLAGS)
_BELOW = re.compile(
    rf"""[^\w\n]{{0,20}}+\n[ \t#<"']*+(?:{_LABEL}[ "']*+[:=>].*+|[^\s"':]++(?=["', +\\\r]*+(?:\n|\Z)))""", _FLAGS
)
_PREFIXED = re.compile(r"_(?<=[a-z\d]{2}_)(?P<bare>[A-Za-z\d]{32,}+)(?![\w+/=.-])")

_SWITCH = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])|(?<=\w)[!@#$%^&*+()=]|(?<=.)[!@#$%^&*+](?=\w)")
_LETTERS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")
_UNSPEAKABLE = re.compile(r"[^aeiouy]{4}|\A[^aeiouy]+\Z|[jq][^aeiou]", re.IGNORECASE)
_PLACE = re.compile(r"://|\.\./|^[~.]*/[a-z_.-]+/|\[MASKED:")
_CALL = re.compile(r"(?=\w*[A-Z.])[\w.]++\(")
_SCRIPT = re.compile(r"\w\(.*\)|\w [-/|]|\w \w+ \w")
_ACTIVE = re.compile(r"\$\(|\{|(?:[;|<>]|&&)[a-z./]{2}|\.\w+\(")
_OPERAND = re.compile(r"[^$&(){};|<>]+")
_COMMAND = re.compile(r"[a-z_./-]+\d?|[A-Z_]+|[a-z_]{3,}=.*")


def find_random_values(text: str) -> Iterator[Span]:
    for match in _PREFIXED.finditer(text):
        if not match["bare"].islower() and not match["bare"].isupper():
            yield from _spans(match, surely=False)
    # Unlike `str.lower`, this keeps every position; and case-sensitive searches are far faster.
    lower = text.encode("ascii", "replace").lower().decode()
    for pattern in _NAMES:
        done = 0
        for name in pattern.finditer(lower):
            # The word must end there, as it does not in `keyboard`.
            if name.start() < done or text[name.start("rest") : name.end()].removeprefix("s")[:1].islower():
                continue
            values, done = _values_after(text, name.end())
            before = lower[max(0, name.start() - 40) : name.end()] if values else ""
            whole = before[len(before.rstrip(_NAME_CHARACTERS)) :]
            if not _NOT_THE_SECRET.search(whole) and not before.removesuffix(whole).endswith("[masked:"):
                for value in values:
                    yield from _spans(value, surely=bool(_SURELY_SECRET.search(whole)))


def _values_after(text: str, at: int) -> tuple[list[re.Match[str]], int]:
    """Return the value beside a name and those on the lines below that hold nothing else, and where they end.

    There can be several, as a hunk shows the old value above the new, and long values are wrapped.
    """
    values = [_BESIDE.match(text, at)]
    at = values[0].end() if values[0] else at
    while line := _BELOW.match(text, at):
        values.append(_ALONE.match(text, text.index("\n", at) + 1, line.end() + 1))
        at = line.end()
    return list(filter(None, values)), at


def _spans(match: re.Match[str], *, surely: bool) -> Iterator[Span]:
    """Yield the value if it is random. Where it could be run, its operators and words are left visible."""
    group = match.lastgroup or 0
    value, (start, end) = match[group], match.span(group)
    if _PLACE.search(value) or not _is_random(value[:200], surely):
        return
    is_argument = re.search(r"[,(\[]", match[0].removesuffix(value))
    if group == "bare" and (is_argument or _CALL.match(value)):
        return
    if (decoded := encoded_text(value)) and _SCRIPT.search(re.sub(r"-----[A-Z ]+-*", "", decoded)):
        return
    if group == "quoted" and not _ACTIVE.search(value):
        yield Span(start, end, "secret")
        return
    for part in _OPERAND.finditer(value):
        if not _COMMAND.fullmatch(part[0]):
            yield Span(start + part.start(), start + part.end(), "secret")


def _is_random(value: str, surely: bool) -> bool:
    """Whether the value switches often between digits and cases, and has few words. A plain `key` may hold an id."""
    if not surely and (len(value) < 20 or re.fullmatch(r"[0-9a-f-]+|.*:.*", value)):
        return False
    in_words = sum(len(word) for word in _LETTERS.findall(value) if not _UNSPEAKABLE.search(word))
    switches = len(_SWITCH.findall(value))
    return switches >= 3 and in_words < 2.5 * switches
