"""Select the code around a change. Requests carry no tools, so a model cannot fetch it."""

from collections.abc import Sequence
from typing import NamedTuple

from lensgate.adapters.code.affected import find_affected
from lensgate.adapters.code.altered import altered_names
from lensgate.adapters.code.hints import find_helpers
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.lookups import serve_lookups
from lensgate.adapters.code.outline import indent
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.source_cache import SourceCache, batch_searches
from lensgate.adapters.code.trail import enclosing_places, find_callbacks, related_code
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.change import Excerpt, FileChange, Revision
from lensgate.domain.surrounding_code import CodeRegion, Role, Tier, is_test, select_excerpts, select_uses
from lensgate.domain.voting.lookups import Lookup, LookupResult

# No budget has room for the callers and callees of more files than this.
_MAX_FOLLOWED_FILES = 20


class CodeLocation(NamedTuple):
    path: str
    lines: Sequence[int]
    extra_text: str = ""
    """Removed code, whose names also count."""


class CodeReader:
    """Selects surrounding code. Blocking, thread-safe and deterministic. With no revision, results are empty."""

    def __init__(self, revision: Revision | None, exclude: Sequence[str]) -> None:
        self.snapshot = Snapshot(revision, exclude) if revision else None
        self._cache = SourceCache(self.snapshot) if self.snapshot else None

    def source(self, path: str) -> SourceFile | None:
        return next(iter(self._cache.sources([path])), None) if self._cache else None

    def surroundings_many(self, sites: Sequence[CodeLocation], budget_tokens: int) -> list[tuple[Excerpt, ...]]:
        """Return each location's excerpts, best first, each within its own budget. Searches are shared."""
        if not (cache := self._cache) or budget_tokens <= 0:
            return [() for _ in sites]
        sources = {source.path: source for source in cache.sources([site.path for site in sites])}
        searches = [
            # Code removed from the end of a file is cited one line past it.
            related_code(cache, source, [min(line, len(source.lines)) for line in site.lines], site.extra_text)
            for site in sites
            if (source := sources.get(site.path))
        ]
        found = iter(cache.run(batch_searches(searches)))
        lines = cache.lines
        return [select_excerpts(next(found), lines, budget_tokens) if site.path in sources else () for site in sites]

    def around_hunks(self, files: Sequence[FileChange], budget_tokens: int) -> tuple[Excerpt, ...]:
        """Return the enclosing definitions that the hunks do not already show whole, and their Rails callbacks."""
        if not (cache := self._cache) or budget_tokens <= 0:
            return ()
        edited = _with_sources(cache, [file for file in files if file.kind != "added"])
        pieces = [piece for file, source in edited for piece in _enclosing(file, source)]
        ruby = [(file, source) for file, source in edited if family(file.path) == "rb"]
        places = [place for file, source in ruby for place in enclosing_places(source, _changed_lines(file, source))]
        for found in cache.run(batch_searches([find_callbacks(cache, place, Tier.NEARBY) for place in places])):
            pieces += found
        excerpts = select_excerpts(_not_shown(pieces, [file for file, _ in edited]), cache.lines, budget_tokens)
        return tuple(sorted(excerpts, key=lambda excerpt: (excerpt.path, excerpt.start)))

    def uses_of_changed(self, files: Sequence[FileChange], budget: int) -> tuple[Excerpt, ...]:
        """Return the uses, outside the hunks, of what the files alter or remove. A changed body's callers come last."""
        if not (cache := self._cache) or budget <= 0:
            return ()
        files = [file for file in files if file.content == "text"]
        pieces = cache.run(find_affected(cache, altered_names(cache, files), _shown_lines(files)))
        return tuple(sorted(select_uses(pieces, cache.lines, budget), key=lambda each: (each.path, each.start)))

    def look_up(self, lookups: Sequence[Lookup], near: str, budget: int) -> list[LookupResult]:
        """Return a result for each look-up, nearest to the file `near` first. They share the budget."""
        if not self._cache:
            note = "The repository cannot be read."
            return [LookupResult(kind=each.kind, query=each.query, cut=True, note=note) for each in lookups]
        return serve_lookups(self._cache, lookups, near, budget)

    def for_change(
        self, files: Sequence[FileChange], budget_tokens: int, *, hints: Sequence[str] = ()
    ) -> tuple[Excerpt, ...]:
        """Return one selection for all the hunks, plus the helpers named like `hints` that nearby code uses."""
        if not (cache := self._cache) or budget_tokens <= 0:
            return ()
        changed = _with_sources(cache, files)
        changed.sort(key=lambda pair: (is_test(pair[0].path), -pair[0].count("+") - pair[0].count("-")))
        followed = changed[:_MAX_FOLLOWED_FILES]
        searches = [find_helpers(cache, [file.path for file, _ in followed], hints)]
        searches += [related_code(cache, src, _changed_lines(file, src), _removed_text(file)) for file, src in followed]
        helpers, *trails = cache.run(batch_searches(searches))
        rest = [piece for trail in trails for piece in trail]
        rest += [piece for file, source in changed[_MAX_FOLLOWED_FILES:] for piece in _enclosing(file, source)]
        # A large change's own definitions would fill any budget, so the helpers are served first, from a third of it.
        shown = [file for file, _ in changed]
        reserved = []
        for each in select_excerpts(_not_shown(helpers, shown), cache.lines, budget_tokens // 3):
            role: Role = "caller" if each.role == "caller" else "definition"
            reserved.append(CodeRegion(Tier.RESERVED, each.path, each.start, each.end, role, each.name))
        return select_excerpts(reserved + _not_shown(helpers + rest, shown), cache.lines, budget_tokens)


def _with_sources(cache: SourceCache, files: Sequence[FileChange]) -> list[tuple[FileChange, SourceFile]]:
    readable = {file.path: file for file in files if file.content == "text" and file.kind != "deleted" and file.hunks}
    return [(readable[source.path], source) for source in cache.sources(sorted(readable))]


def _enclosing(file: FileChange, source: SourceFile) -> list[CodeRegion]:
    """Return the definitions around the hunks, small ones ranked first so that most hunks get theirs."""
    return [
        place.piece(Tier.ENCLOSING + (place.definition.end - place.definition.start) // 20, "enclosing")
        for place in enclosing_places(source, _changed_lines(file, source))
    ]


def _changed_lines(file: FileChange, source: SourceFile) -> list[int]:
    """Return the added code lines and, for removed code, a line of the definition it was removed from."""
    lines, found, previous = source.lines, [], " "
    for line in file.lines():
        if line.sign != " " and not line.text.strip():
            continue
        if line.sign == "+" and line.number <= len(lines) and not source.is_comment(line.number):
            found.append(line.number)
        elif line.sign == "-" and previous != "-":
            standing = lines[line.number - 1] if 1 <= line.number <= len(lines) else ""
            # Code removed from the end of a block was part of what stands above it.
            above = not standing.strip() or indent(standing) < indent(line.text)
            found.append(min(line.number - 1 if above else line.number, len(lines)))
        previous = line.sign
    return [line for line in found if line >= 1 and lines[line - 1].strip()]


def _removed_text(file: FileChange) -> str:
    return "\n".join(line.text for line in file.lines() if line.sign == "-")


def _shown_lines(files: Sequence[FileChange]) -> dict[str, set[int]]:
    return {file.path: {line.number for line in file.lines() if line.sign != "-"} for file in files}


def _not_shown(pieces: list[CodeRegion], files: list[FileChange]) -> list[CodeRegion]:
    """Leave out what the hunks already show whole."""
    shown = _shown_lines(files)
    return [piece for piece in pieces if not shown.get(piece.path, set()).issuperset(range(piece.start, piece.end + 1))]
