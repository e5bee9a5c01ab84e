"""How a rule from `lensgate learn` is marked in guidelines.md, so that no stakeholder lens reads it."""

import re

MARKER = "lensgate learn:"
"""It opens a rule's citation."""

_MARKER = re.compile(MARKER.replace(" ", r"[\s>]+"), re.IGNORECASE)
_BLOCK_START = re.compile(r"^(?=[ \t]*(?:[-*+]|\d+[.)]|#+)[ \t])|(?<=\n)(?=[ \t\r]*\n)", re.MULTILINE)


def learned_rules(guidelines: str) -> list[str]:
    """Return the list items and paragraphs that hold the marker, however they were reworded, wrapped or moved."""
    return [block for block in _BLOCK_START.split(guidelines) if _MARKER.search(block)]


def without_learned_rules(guidelines: str) -> str:
    """Return what people wrote themselves. Text with no learned rule stays exactly as it is."""
    if not _MARKER.search(guidelines):
        return guidelines
    return "".join(block for block in _BLOCK_START.split(guidelines) if not _MARKER.search(block)).strip()
