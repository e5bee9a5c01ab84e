"""Escape untrusted text for a terminal, a CI log or a spreadsheet. For Markdown see `safe_markdown`."""

import json
import re

# Controls, bidi marks, line separators, invisible characters and lone surrogates. The two joiners stay: Persian and
# emoji need them.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
# A runner trims a line before it looks for `::`, and may ignore invisible characters, so the break is a visible one.
_LINE_COMMAND = re.compile(r"^([^!-~\n]*)::", re.MULTILINE)
# GitHub's `##[x]`, Azure's `##vso[` and TeamCity's `##teamcity[` count anywhere in a line.
_INLINE_COMMAND = re.compile(r"(##\w{0,16})\[")


def plain(text: str) -> str:
    """Escape whatever a terminal or a CI runner would act on. Newlines and tabs stay."""
    return defuse(visible(text))


def visible(text: str) -> str:
    """Replace control and invisible characters with escapes such as `\\x1b`."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def defuse(text: str) -> str:
    """Break CI commands with a backslash. Call this after layout, as wrapping can move `::` to a line's start."""
    if "::" in text:
        text = _LINE_COMMAND.sub(r"\1\\::", text)
    return _INLINE_COMMAND.sub(r"\1\\[", text)


def one_line(text: str) -> str:
    """Escape line breaks and control characters, so that the text cannot start a line of its own."""
    return visible(text.replace("\r", "\\r").replace("\n", "\\n"))


def spreadsheet_cell(text: str) -> str:
    """Put a quote before a cell that a spreadsheet would take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def inert_json(value: object, *, one_line: bool = False) -> str:
    """Return ASCII JSON that parses to exactly `value`, and holds nothing that a log or a web page would act on."""
    text = json.dumps(value, indent=None if one_line else 2)
    return text.replace("##", "#\\u0023").replace("<", "\\u003c") + "\n"
