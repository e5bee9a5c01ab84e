"""House rules: the conventions that a repository has written down for its contributors and their agents."""

import re
from collections.abc import Iterable, Sequence

from lensgate.domain.base import Frozen
from lensgate.domain.calls import cut_to_tokens, estimate_tokens
from lensgate.domain.code_format import format_path

HOUSE_RULES_TOKENS = 3000
"""In one request."""

_FILE = re.compile(
    r"(?P<folder>(?:.+/)??)"
    r"(?:AGENTS\.md|CLAUDE\.md|REVIEW\.md|\.github/copilot-instructions\.md|\.cursor/rules(?:/.+\.mdc?)?"
    r"|(?<=/)\.lensgate/guidelines\.md)"
)
_CUT = "\n[The rest did not fit.]"


class HouseRules(Frozen):
    path: str
    folder: str
    """Where they apply: empty for the whole repository, or else ending in a slash."""
    text: str


def governed_folder(path: str) -> str | None:
    """Return the folder that a file of house rules applies to, or None for any other file."""
    return found["folder"] if (found := _FILE.fullmatch(path)) else None


def applies(folder: str, paths: Iterable[str]) -> bool:
    return any(path.startswith(folder) for path in paths)


def format_house_rules(rules: Sequence[HouseRules], paths: Sequence[str], tokens: int = HOUSE_RULES_TOKENS) -> str:
    """Return the rules for these paths within the budget. The nearest come first, so the most general are cut."""
    sections: dict[tuple[str, str], str] = {}
    for each in sorted(rules, key=lambda each: (-each.folder.count("/"), len(each.text), each.path)):
        if applies(each.folder, paths):
            heading = f"=== {format_path(each.path)} (for {format_path(each.folder) if each.folder else 'every file'})"
            sections.setdefault((each.folder, each.text), f"{heading}\n{each.text}")
    text, room = "\n\n".join(sections.values()), min(tokens, HOUSE_RULES_TOKENS)
    if estimate_tokens(text) <= room:
        return text
    shown = cut_to_tokens(text, room - estimate_tokens(_CUT))
    return shown and shown + _CUT
