"""The remedy for a name that is not known."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(name: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_folded = {word.casefold(): word for word in known}
    close = get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str]) -> str:
    words = list(known)
    if close := nearest(name, words):
        return f"Did you mean `{close}`?"
    return f"Use one of: {', '.join(words)}."
