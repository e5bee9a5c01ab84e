"""A replacement as a suggestion, which a forge applies with one click."""

import re

from lensgate.domain.forge.request import Span
from lensgate.domain.voting.findings import Finding
from lensgate.reports.safe_markdown import code_block

_OPENING = re.compile(r"^(`{3,})suggestion\S*(?=\r?$)", re.MULTILINE)


def suggestion(finding: Finding, span: Span | None) -> str:
    """Return the block for a comment on these lines, or nothing if the forge would not make exactly this edit.

    The forge commits the block's text as it is. So text that needs an escape, such as a quick action, gets no block.
    """
    if not ((fix := finding.replacement) and span and span.path == finding.file):
        return ""
    if span.relative and fix.start <= span.last <= fix.end:
        language = f"suggestion:-{span.last - fix.start}+{fix.end - span.last}"
    elif (span.first, span.last) == (fix.start, fix.end):
        language = "suggestion"
    else:
        return ""
    block = code_block("\n".join(fix.new), language)
    return block if tuple(block.split("\n")[1:-1]) == fix.new else ""


def without_suggestions(text: str) -> str:
    """Turn a comment's suggestions into plain code."""
    return _OPENING.sub(r"\1text", text)
