"""Serve a model's look-ups. A result says what it leaves out, since a model may take silence for absence."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from lensgate.adapters.code.definitions import ScopedDefinition
from lensgate.adapters.code.matches import Match, find_matches
from lensgate.adapters.code.named import QualifiedName, named_definitions, owned_by, read_name
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.domain.calls import estimate_tokens
from lensgate.domain.change import Excerpt
from lensgate.domain.code_format import format_path
from lensgate.domain.surrounding_code import LONGEST_LINE, Role, by_proximity, excerpt_cost, excerpts_of, share_fairly
from lensgate.domain.voting.lookups import Lookup, LookupResult

_MAX_MATCHES = 40
_FEW_MATCHES = 10
_MAX_DEFINITIONS = 8
_MAX_MENTIONS = 8
_FILES_NAMED = 4
_SMALLEST_DEFINITION = 150
_RANGE = re.compile(r"(.+?)(?:(?::|#|\s)\s*+L?(\d{1,9})(?:\s*+(-|\u2013|\.\.|,|:)\s*+L?(\d{1,9})?)?)?", re.S)


class _Answer(NamedTuple):
    excerpts: Sequence[Excerpt] = ()
    missing: Sequence[str] = ()
    """A sentence for each thing that is left out."""
    remark: str = ""

    @property
    def note(self) -> str:
        return " ".join(filter(None, [self.remark, *self.missing]))

    def cost(self) -> int:
        return excerpt_cost(self.excerpts) + estimate_tokens(self.note)


_Offer = Callable[[int], _Answer]
"""Gives the answer whose excerpts fit a number of tokens."""


class _NotServed(Exception):
    """The query cannot be served. The message tells the model why."""


def serve_lookups(cache: SourceCache, lookups: Sequence[Lookup], near: str, budget: int) -> list[LookupResult]:
    """Return a result for each look-up. Excerpts and notes fit the budget, unless the notes alone exceed it."""
    offers = [partial(_with_room_for_note, _offer(cache, lookup, near)) for lookup in lookups]
    return [
        LookupResult(
            kind=lookup.kind, query=lookup.query, excerpts=tuple(each.excerpts), cut=bool(each.missing), note=each.note
        )
        for lookup, each in zip(lookups, share_fairly(offers, _Answer.cost, budget), strict=True)
    ]


def _with_room_for_note(offer: _Offer, tokens: int) -> _Answer:
    answer = offer(tokens)
    while answer.excerpts and (excess := answer.cost() - tokens) > 0:
        answer = offer(excerpt_cost(answer.excerpts) - excess)
    return answer


def _offer(cache: SourceCache, lookup: Lookup, near: str) -> _Offer:
    try:
        return (_lines if lookup.kind == "lines" else _search)(cache, lookup, near)
    except _NotServed as reason:
        answer = _Answer(missing=[str(reason)])
        return lambda _: answer


def _search(cache: SourceCache, lookup: Lookup, near: str) -> _Offer:
    text, literal = lookup.query.strip("\r\n"), lookup.kind == "search"
    if not text.strip() or "\n" in text or "\0" in text or len(text) > LONGEST_LINE:
        raise _NotServed("Not searched: give one short line of text.")
    if literal and "[MASKED" in text:
        raise _NotServed("Not searched: a masked value matches nothing. Search for the text beside it.")
    if not (wanted := QualifiedName(text, ()) if literal else read_name(text)):
        raise _NotServed("Not searched: give a name, such as `parse` or `Parser.parse`, or use `search`.")
    matches, unread = find_matches(cache, wanted.name, cache.snapshot.paths(), near, whole_word=not literal)
    if not matches:
        absent = "No searched file has this exact text." if literal else f"No searched file has `{wanted.name}`."
        offer: _Offer = partial(_show_matches, [], [], remark=absent)
    elif literal:
        offer = partial(_show_matches, _first(matches, _MAX_MATCHES), matches)
    else:
        offer = (_uses if lookup.kind == "uses" else _definitions)(wanted, matches)
    unsearched = _left_out("Too large to search", "file", [*unread, *cache.snapshot.oversized])

    def with_unsearched(tokens: int) -> _Answer:
        answer = offer(tokens)
        return answer._replace(missing=[*answer.missing, *unsearched])

    return with_unsearched


def _first(matches: Iterable[Match], most: int) -> list[Match]:
    return list(islice((match for match in matches if match.can_be_shown), most))


def _uses(wanted: QualifiedName, matches: Sequence[Match]) -> _Offer:
    """Offer every line with the word but its definitions: a string or a symbol can be a use too."""
    owner = "".join(wanted.owners[-1:])
    related = {source for source in {match.source for match in matches} if owner in source.text}
    ranked = sorted(matches, key=lambda match: (match.in_comment, match.source not in related))
    declared = {
        match
        for match in _first(ranked, 2 * _MAX_MATCHES)
        if any(scope.declares(wanted.name, match.line) for scope in match.source.scopes(match.line))
        and match.text.count(wanted.name) == 1
    }
    uses = [match for match in ranked if match not in declared]
    remark = f"Matched by the name `{wanted.name}` alone, so some may not be of `{owner}`." if owner else ""
    remark = remark if uses else f"`{wanted.name}` occurs only where it is defined."
    return partial(_show_matches, _first(uses, _MAX_MATCHES), uses, headers=True, remark=remark)


def _show_matches(
    best: Sequence[Match], every: Sequence[Match], tokens: int, *, headers: bool = False, remark: str = ""
) -> _Answer:
    """Show the best matches. The lines around them are given up before any match is."""

    def show(count: int, radius: int) -> list[Excerpt]:
        rows: dict[SourceFile, set[int]] = {}
        for match in best[:count]:
            taken = rows.setdefault(match.source, set())
            taken.update(range(match.line - radius, max(match.line + radius, match.statement_end()) + 1))
            if headers and (scope := match.source.scopes(match.line)[-1]).kind != "statement":
                # A gap of a line or two costs less than another heading.
                close = match.line - radius - scope.name_line <= 3
                taken.update(range(scope.name_line, match.line if close else scope.name_line + 1))
        return [each for file, taken in rows.items() for each in excerpts_of(file.path, file.lines, taken, "match")]

    radii = (3, 2, 1) if len(best) <= _FEW_MATCHES else (1,)
    radius = next((radius for radius in radii if excerpt_cost(show(len(best), radius)) <= tokens), 0)
    excerpts = show(_most_that_fit(len(best), partial(show, radius=radius), tokens), radius)
    shown = {(each.path, row) for each in excerpts for row in range(each.start, each.end + 1)}
    left = [match.source.path for match in every if (match.source.path, match.line) not in shown]
    return _Answer(excerpts, _left_out("Not shown", "matching line", left), remark)


def _definitions(wanted: QualifiedName, matches: Sequence[Match]) -> _Offer:
    found, unexamined = named_definitions(wanted, matches)
    if not found:
        remark = f"No definition of `{wanted.name}` was recognised. It may be generated or come from a library."
        return partial(_show_matches, _first(matches, _MAX_MENTIONS), matches, remark=remark)
    elsewhere = wanted.owners and not owned_by(found[0], wanted.owners)
    remark = f"None was found in `{wanted.owners[-1]}`, which may inherit one of these." if elsewhere else ""
    unsure = _left_out("Not examined", "possible definition", [match.source.path for match in unexamined])

    def offer(tokens: int) -> _Answer:
        offers = [partial(_show_definition, place) for place in found[:_MAX_DEFINITIONS]]
        if sum(each(tokens).cost() for each in offers) > tokens:
            offers = offers[: max(tokens // _SMALLEST_DEFINITION, 1)]
        parts = share_fairly(offers, lambda part: excerpt_cost(part.excerpts), tokens)
        others = _left_out("Not shown", "definition", [place.source.path for place in found[len(parts) :]])
        missing = [*(sentence for part in parts for sentence in part.missing), *others, *unsure]
        return _Answer([excerpt for part in parts for excerpt in part.excerpts], missing, remark)

    return offer


def _show_definition(place: ScopedDefinition, tokens: int) -> _Answer:
    found = place.definition
    name = ".".join(scope.name for scope in place.scopes[-2:])
    return _show_range(place.source, found.start, found.end, "definition", name, tokens)


def _lines(cache: SourceCache, lookup: Lookup, near: str) -> _Offer:
    query, paths = lookup.query.strip().strip("`\"'"), cache.snapshot.paths()
    if not (asked := _RANGE.fullmatch(query[:LONGEST_LINE])):
        raise _NotServed("Give `PATH:FIRST-LAST`.")
    path, first, separator, last = (query, None, None, None) if query in paths else asked.groups()
    source = _named_file(cache, path, paths, near)
    size = len(source.lines)
    start, end = sorted((int(first or 1), int(last) if last else size))
    if first and not last:
        start, end = (int(first), size) if separator else (int(first) - 10, int(first) + 10)
    if max(start, 1) > size or (not last and int(first or 1) > size):
        return lambda _: _Answer(remark=f"The file has {size} lines.")
    return partial(_show_range, source, max(start, 1), min(max(end, 1), size), "lines", "")


def _named_file(cache: SourceCache, path: str, paths: Sequence[str], near: str) -> SourceFile:
    ending = "/" + path.strip().removeprefix("./").lstrip("/")
    named = [ending[1:]] if ending[1:] in paths else by_proximity(near, (p for p in paths if p.endswith(ending)))
    if len(named) > 1:
        raise _NotServed(*_left_out("Give more of the path, which is ambiguous", "file", named))
    if sources := cache.sources(named):
        return sources[0]
    alike = by_proximity(near, (each for each in paths if each.rpartition("/")[2] == ending.rpartition("/")[2]))
    reason = "No such file can be read: it is missing, excluded, binary, too large or a link. Give `PATH:FIRST-LAST`."
    raise _NotServed(" ".join([reason, *_left_out("With the same name", "file", [] if named else alike)]))


def _show_range(source: SourceFile, start: int, end: int, role: Role, name: str, tokens: int) -> _Answer:
    """Show as many lines from the start as fit."""

    def show(count: int) -> list[Excerpt]:
        return excerpts_of(source.path, source.lines, range(start, start + count), role, name)

    count = _most_that_fit(min(end - start + 1, max(tokens, 0)), show, tokens)
    path, rest = format_path(source.path), start + count
    missing = [f"Not shown: {path}:{rest}-{end}."] if rest <= end else []
    long = [source.path for line in source.lines[start - 1 : rest - 1] if len(line) > LONGEST_LINE]
    return _Answer(show(count), missing + _left_out("Too long to show", "line", long))


def _most_that_fit(most: int, show: Callable[[int], Sequence[Excerpt]], tokens: int) -> int:
    return bisect_right(range(1, most + 1), tokens, key=lambda count: excerpt_cost(show(count)))


def _left_out(lead: str, noun: str, paths: Sequence[str]) -> list[str]:
    """Return a sentence that counts things and names their first files, given each one's path. None if none."""
    counts = Counter(paths)
    files = [format_path(path) + (f" ({count})" if count > 1 else "") for path, count in counts.items()]
    more = f" and {len(files) - _FILES_NAMED} more files" if len(files) > _FILES_NAMED else ""
    total = f"{len(paths)} {noun}{'s' * (len(paths) > 1)}"
    return (
        [f"{lead}: {total}{':' if noun == 'file' else ' in'} {', '.join(files[:_FILES_NAMED])}{more}."] if paths else []
    )
