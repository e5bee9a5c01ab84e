"""Collect the code related to some lines: enclosing definitions, callees, callers and the callers' checks."""

from collections.abc import Iterator, Sequence

from lensgate.adapters.code.callers import find_callers, is_route
from lensgate.adapters.code.definitions import ScopedDefinition, find_definitions
from lensgate.adapters.code.imports import bindings
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.names import is_common, is_guard
from lensgate.adapters.code.outline import Definition
from lensgate.adapters.code.source import SourceFile, Use, scan
from lensgate.adapters.code.source_cache import Search, SourceCache, batch_searches
from lensgate.domain.surrounding_code import LONGEST_LINE, CodeRegion, Role, Tier, is_test
from lensgate.domain.text import split_lines

_MAX_PLACES = 6
_MAX_CITED_LINES = 200
_MAX_NAMES = 16
_MAX_ANCESTORS = 2
_MAX_CALLER_NAMES = 6
_LINES_BEFORE, _LINES_AFTER = 150, 20
# How many callers of one definition are shown, one, two and three calls up.
_CALLERS = (4, 2, 2)


def enclosing_places(source: SourceFile, lines: Sequence[int]) -> list[ScopedDefinition]:
    grouped: dict[Definition, tuple[list[Definition], list[int]]] = {}
    for line in dict.fromkeys(lines):
        if 1 <= line <= len(source.lines):
            scopes = source.scopes(line)
            grouped.setdefault(scopes[-1], (scopes, []))[1].append(line)
    return [ScopedDefinition(source, scopes, tuple(focus)) for scopes, focus in grouped.values()]


def related_code(
    cache: SourceCache, source: SourceFile, lines: Sequence[int], extra_text: str
) -> Search[list[CodeRegion]]:
    places = enclosing_places(source, lines)
    places = [place for place in places if len(source.lines[place.focus[0] - 1]) <= LONGEST_LINE]
    pieces = [place.piece(Tier.ENCLOSING, "enclosing") for place in places]
    if not places or family(source.path) == "data":
        return pieces
    pieces += _uses_of_imports(source, lines)
    places = [place for place in places if not source.imports_at(place.focus[0])][:_MAX_PLACES]
    cited = source.uses([line for place in places for line in place.focus][:_MAX_CITED_LINES])
    anchor = places[0].focus[0] if places else 1
    cited += [use for text in split_lines(extra_text)[:_MAX_CITED_LINES] for use in scan(text, anchor)]
    cited.sort(key=lambda use: (not is_guard(use.name), not use.called))
    nearby = [use for place in places for use in _nearby_uses(place)]
    searches = [
        _callees(cache, source, cited, Tier.CITED, _MAX_NAMES),
        _callees(cache, source, nearby, Tier.NEARBY, _MAX_NAMES),
        *(_callers(cache, place, depth=0, delay=order) for order, place in enumerate(places)),
        *(find_callbacks(cache, place, Tier.NEARBY) for place in places),
    ]
    pieces += _imports(source, cited + nearby)
    pieces += [piece for place in places for piece in _outer_context(place, Tier.NEARBY)]
    return pieces + [piece for found in (yield from batch_searches(searches)) for piece in found]


def _imports(source: SourceFile, uses: Sequence[Use]) -> Iterator[CodeRegion]:
    """Yield each block of imports, focused on the statements that import the names in use."""
    blocks: list[list[int]] = []
    for start, end in source.imports:
        if blocks and start - blocks[-1][1] <= 3:
            blocks[-1][1] = end
        else:
            blocks.append([start, end])
    names = {use.name for use in uses} & source.bound.keys()
    for order, (start, end) in enumerate(blocks):
        rows = range(start, end + 1)
        focus = tuple(row for row in rows if any(use.name in names for use in scan(source.lines[row - 1], row)))
        if focus or order == 0 or not source.lines[start - 1][0].isspace():
            yield CodeRegion(Tier.IMPORTS, source.path, start, end, "imports", focus=focus)


def _uses_of_imports(source: SourceFile, lines: Sequence[int]) -> Iterator[CodeRegion]:
    """Yield the first uses of the names that these lines import, however far below they are."""
    cited = [(start, end) for start, end in source.imports if any(start <= line <= end for line in lines)]
    imported = (
        each for start, end in cited for each in bindings(source.path, "\n".join(source.lines[start - 1 : end]))
    )
    names = [name for each in imported for name in source.imported_names(each)]
    written = {use.name for line in lines if source.imports_at(line) for use in scan(source.lines[line - 1], line)}
    for name in sorted(names, key=lambda name: name not in written)[:_MAX_CALLER_NAMES]:
        rows = [use.line for use in source.mentions(name) if not source.imports_at(use.line)]
        for order, place in enumerate(enclosing_places(source, rows[: _CALLERS[0]])):
            yield place.piece(Tier.CITED + order, "caller")


def find_callbacks(cache: SourceCache, place: ScopedDefinition, rank: int) -> Search[list[CodeRegion]]:
    """Find the callbacks of a Ruby method's class and of its ancestors, and the methods that they name."""
    pieces: list[CodeRegion] = []
    if family(place.source.path) != "rb" or place.definition.kind != "function":
        return pieces
    classes = [ScopedDefinition(place.source, place.scopes[:-1])] if len(place.scopes) > 1 else []
    for distance in range(_MAX_ANCESTORS + 1):
        if not classes:
            break
        source, owner = classes[0].source, classes[0].definition
        rows = [row for row in source.callbacks if source.scopes(row)[-1] == owner][:_MAX_NAMES]
        ends = (Match(source, row, 0).statement_end() for row in rows)
        pieces += (
            CodeRegion(rank + distance, source.path, row, end, "caller", owner.name)
            for row, end in zip(rows, ends, strict=True)
        )
        named = [use for use in source.uses(rows) if use.called and source.lines[use.line - 1][use.column - 1] == ":"]
        pieces += yield from _callees(cache, source, named, rank + distance + 1, _MAX_CALLER_NAMES)
        header = source.lines[owner.name_line - 1]
        parents = [use for use in source.uses([owner.name_line]) if "<" in header[: use.column]]
        classes = (yield from find_definitions(cache, source, parents[-1])) if parents else []
    return pieces


def _middleware(place: ScopedDefinition) -> list[int]:
    """Return the lines such as `router.use(auth)` above a route, since they guard it too."""
    lines = place.source.lines_with(r"\.[uU]se\(") if is_route(place) else ()
    return [line for line in lines if line < place.definition.start][-4:]


def _outer_context(place: ScopedDefinition, rank: int) -> Iterator[CodeRegion]:
    """Yield a definition's middleware and the headers of the classes and functions around it."""
    for line in _middleware(place):
        yield CodeRegion(rank, place.source.path, line, line, "caller")
    role: Role = "enclosing" if rank == Tier.NEARBY else "caller"
    for scope in place.scopes[:-1]:
        yield CodeRegion(rank, place.source.path, scope.start, scope.head_end, role, scope.name)


def _nearby_uses(place: ScopedDefinition) -> list[Use]:
    """Return the names used around the focus lines, likely guards first."""
    source, found, last = place.source, place.definition, max(place.focus)
    window = range(max(found.start, last - _LINES_BEFORE), min(found.end, last + _LINES_AFTER) + 1)
    heads = [row for scope in place.scopes for row in range(scope.start, scope.head_end + 1)]
    uses = source.uses(sorted({*heads, *_middleware(place), *(place.focus if found.kind == "type" else window)}))
    values = {use.name for use in uses if use.line in place.focus and not use.called} - {"self", "this"}
    sharing = {use.line for use in uses if use.name in values}
    declared = {(scope.name, scope.name_line) for scope in place.scopes}
    wanted = [
        use
        for use in uses
        if (use.name, use.line) not in declared
        and (use.called or use.name.isupper() or is_guard(use.name) or (use.qualifier or use.name) in source.bound)
    ]
    wanted.sort(key=lambda use: (not is_guard(use.name), use.line > last, use.line not in sharing, is_common(use.name)))
    return wanted


def _callees(
    cache: SourceCache, source: SourceFile, uses: Sequence[Use], rank: int, most: int
) -> Search[list[CodeRegion]]:
    distinct: dict[tuple[str, str | None], Use] = {}
    for use in uses:
        distinct.setdefault((use.name, use.qualifier), use)
    searches = [find_definitions(cache, source, use) for use in list(distinct.values())[: most * 2]]
    # Of `Checks.tidy(name)`, the method is wanted and not the rest of its class.
    holders = {use.qualifier for use in uses if use.called}
    holders |= {source.bound[name].original for name in holders if name in source.bound}
    resolved = [
        places
        for places in (yield from batch_searches(searches))
        if places and not (places[0].definition.kind == "type" and places[0].definition.name in holders)
    ]
    pieces = []
    for order, places in enumerate(resolved[:most]):
        for alternative, place in enumerate(places):
            # A type is mostly named in annotations, and seldom decides a vote.
            minor = place.definition.kind == "type" and not is_guard(place.definition.name)
            own = rank + order + 4 * alternative + (12 if minor else 0)
            pieces.append(place.piece(own, "definition"))
            if is_guard(place.definition.name) or order < 2:
                pieces += _constants(place, own + 6)
    return pieces


def _constants(place: ScopedDefinition, rank: int) -> Iterator[CodeRegion]:
    """Yield the constants a function uses, such as the pattern or list that a validator checks against."""
    source, found = place.source, place.definition
    if found.kind != "function":
        return
    uses = source.uses(range(found.head_end, min(found.end, found.head_end + _LINES_AFTER) + 1))
    names = dict.fromkeys(use.name for use in uses if use.qualifier is None and not use.called)
    for name in [name for name in names if len(name) > 2 and (name.isupper() or family(source.path) == "go")][:8]:
        for scopes in source.definitions(name)[:1]:
            if scopes[-1].kind == "value":
                yield ScopedDefinition(source, scopes).piece(rank, "definition")


def _may_guard(use: Use, caller: ScopedDefinition, depth: int) -> bool:
    """Return whether a use may guard the call. A later line cannot, except a router's layer after its routes."""
    found = caller.definition
    if use.line > max(caller.focus[0], found.head_end):
        return is_guard(use.name) and is_route(caller)
    middleware = use.line < found.name_line or (found.kind in ("route", "statement") and use.line == found.name_line)
    return middleware or is_guard(use.name) or (use.called and depth < len(_CALLERS) - 1)


def _callers(cache: SourceCache, place: ScopedDefinition, depth: int, delay: int) -> Search[list[CodeRegion]]:
    callers = yield from find_callers(cache, place)
    if depth == len(_CALLERS) - 1:
        # This far up, only the registration of a handler is worth its tokens.
        callers = [caller for caller in callers if is_route(caller)]
    pieces, searches = [], []
    for order, caller in enumerate(callers[: _CALLERS[depth]]):
        late = delay + 2 * order
        rank = (Tier.ROUTE if depth else Tier.CALLER) + late
        if is_test(caller.source.path) and not is_test(place.source.path):
            pieces += [caller.piece(Tier.TEST + late, "caller")] if depth == order == 0 else []
            continue
        pieces += [caller.piece(rank, "caller"), *_outer_context(caller, rank + 1)]
        others = [use for use in _nearby_uses(caller) if use.name != place.definition.name]
        checks = [use for use in others if _may_guard(use, caller, depth)]
        if depth < len(_CALLERS) - 1:
            searches.append(_callers(cache, caller, depth + 1, late))
        searches.append(_callees(cache, caller.source, checks, Tier.GUARD + depth + late, _MAX_CALLER_NAMES))
    return pieces + [piece for found in (yield from batch_searches(searches)) for piece in found]
