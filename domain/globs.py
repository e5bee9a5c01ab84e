"""Path patterns, with one meaning everywhere: `**` spans folders, and dotfiles are ordinary files."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX | glob.CASE
_GROUPS = re.compile(r"[\[{](?:.*[\]}])?", re.DOTALL)
_MOST_COMMAS = 8


class Globs(tuple[str, ...]):
    """Patterns that are matched against many paths. Compiling is slow, so only one that might match is compiled."""

    def match(self, path: str) -> bool:
        return any(
            literal in path and _compiled(pattern).match(path)
            for name in {"", *path.split("/")}
            for literal, pattern in self._by_name.get(name, ())
        )

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str]]]:
        """Index (longest literal, pattern) by the rarest folder or file name that the pattern requires, or ""."""
        outlines = [_literal_outline(pattern) for pattern in self]
        names = [[name for name in outline.split("/") if "*" not in name and name.strip(".")] for outline in outlines]
        uses = Counter(name for each in names for name in each)
        index: dict[str, list[tuple[str, str]]] = {}
        for pattern, outline, each in zip(self, outlines, names, strict=True):
            literal = max(outline.replace("/", "*").split("*"), key=len)
            index.setdefault(min(each, key=uses.__getitem__, default=""), []).append((literal, pattern))
        return index


class GlobsExcept(Globs):
    """Matches what `patterns` do, unless `exceptions` do too."""

    _exceptions: Globs

    def __new__(cls, patterns: Iterable[str], exceptions: Iterable[str]) -> "GlobsExcept":
        globs = super().__new__(cls, patterns)
        globs._exceptions = Globs(exceptions)
        return globs

    def match(self, path: str) -> bool:
        return super().match(path) and not self._exceptions.match(path)


def _literal_outline(pattern: str) -> str:
    """Replace each part of the pattern that is not literal with `*`."""
    # Braces that may expand past wcmatch's limit must raise its error whatever the path.
    if "\\" in pattern or ".." in pattern or pattern.count(",") > _MOST_COMMAS:
        return "*"
    return _GROUPS.sub("*", pattern).replace("?", "*")


@cache
def _compiled(pattern: str) -> "glob.WcMatcher[str]":
    return glob.compile(pattern, flags=_FLAGS)


@lru_cache(maxsize=1024)
def _indexed(patterns: tuple[str, ...]) -> Globs:
    return Globs(patterns)


def matches(path: str, patterns: Iterable[str]) -> bool:
    return (patterns if isinstance(patterns, Globs) else _indexed(tuple(patterns))).match(path)
