"""Untrusted text, made inert for GitHub's and GitLab's Markdown.

A forge finds mentions, references and bare links after it has parsed the Markdown, so a backslash does not stop them.
It leaves code alone, so any word that could be one is written as code.
"""

import re
from collections.abc import Iterator

from lensgate.reports.safe import defuse, one_line, plain, visible

_PIECE = re.compile(r"`([^`]{1,200})`|[^ `]+|`+| ")
_ACTIVE = re.compile(
    r"""[@`$\\]                    # mentions, addresses, maths; backticks and backslashes would undo our escapes
    | [#!~%&^*][\w"] | \[\w+:      # issues, and GitLab's merge requests, labels, milestones, epics and the like
    | :[/:] | :[\w+-]{1,40}:       # URLs, CI commands, emoji
    | www\. | \w\.[^\W\d]{2}       # host and file names
    | G[HL]-\d | \b[0-9a-f]{7}     # more references, and commits
    | ^[/=]                        # quick actions and formulas
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SYNTAX = re.compile(r"[*\[\]<>|~&!#{}]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+:]|(?<=\d)[.)](?= |$))")
_ACTIVE_LINE = re.compile(r"^(?=/|>>>)", re.MULTILINE)


def inline(text: str) -> str:
    """Escape prose as one line, safe at the start of a line too. Text in backticks stays code."""
    written: list[str] = []
    pending = ""
    for is_code, piece in _pieces(" ".join(visible(text).split())):
        if is_code:
            # Two spans that touch would run their backticks together.
            pending += piece
        elif piece:
            written += [code_span(pending), _SYNTAX.sub(r"\\\g<0>", piece)]
            pending = ""
    return _LIST_MARKER.sub(r"\1\\\2", "".join(written) + code_span(pending))


def code_span(text: str) -> str:
    """Return the text as inline code. Keep a space between it and any other span, and keep it out of tables."""
    text = _escape_in_code(defuse(one_line(text)))
    if not text:
        return ""
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def code_block(text: str, language: str = "text") -> str:
    """Return a fenced block that its content cannot close. It goes at the left margin; `language` must be trusted."""
    # GitLab looks for quick actions and `>>>` quotes line by line, with its own idea of where a fence ends.
    text = _ACTIVE_LINE.sub(" ", _escape_in_code(plain(text))).rstrip("\n")
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _pieces(text: str) -> Iterator[tuple[bool, str]]:
    for found in _PIECE.finditer(text):
        word = found[0]
        if found[1]:
            yield True, found[1]
        elif _ACTIVE.search(word):
            opened = word.lstrip("(")
            core = opened.rstrip(".,;" if "(" in opened else ".,;)")
            yield from [(False, word[: len(word) - len(opened)]), (True, core), (False, opened[len(core) :])]
        else:
            yield False, word


def _escape_in_code(text: str) -> str:
    # Break HTML comments: lensgate finds its markers in a comment's source, even inside code.
    text = text.replace("<!--", "<!\\--")
    # Split long runs of backticks: parsers cap a delimiter's length, so no delimiter could enclose them.
    return re.sub("`{16}(?=`)", r"\g<0> ", text)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
