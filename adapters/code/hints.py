"""Helpers that the code beside a change uses, such as an audit call or a permission decorator that the change omits."""

import re
from collections.abc import Sequence

from lensgate.adapters.code.definitions import Place, find_definitions
from lensgate.adapters.code.imports import fold
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.source import SourceFile, Use, scan
from lensgate.adapters.code.source_cache import Need, Search, SourceCache, together
from lensgate.domain.surroundings import Piece, Tier, is_test

_MOST_SIBLINGS = 20
_MOST_FILES = 120
_MOST_HELPERS = 12


def find_helpers(library: SourceCache, paths: Sequence[str], hints: Sequence[str]) -> Search[list[Piece]]:
    """The definitions, most used first, each with one example of its use."""
    if not (stems := [stem for hint in hints if (stem := _stem(hint))]):
        return []
    paths = [path for path in paths if family(path) != "data"]
    siblings = [[other for other in library.modules.siblings(path) if not is_test(other)] for path in paths]
    files = list(dict.fromkeys([*paths, *(path for some in siblings for path in some[:_MOST_SIBLINGS])]))[:_MOST_FILES]
    yield Need(paths=files)

    pattern = "(?i)" + "|".join("_?".join(map(re.escape, stem)) for stem in stems)
    used: dict[tuple[str, str], list[tuple[SourceFile, Use]]] = {}
    for source in library.sources(files):
        for line in source.lines_with(pattern):
            for use in scan(source.lines[line - 1], line):
                if re.search(pattern, f"{use.qualifier or ''}.{use.name}") and _is_use(source, use):
                    used.setdefault((family(source.path), use.name), []).append((source, use))
    examples = [uses[0] for uses in sorted(used.values(), key=len, reverse=True)[: _MOST_HELPERS * 3]]
    found = yield from together([find_definitions(library, source, use) for source, use in examples])

    pieces = []
    resolved = [(example, places) for example, places in zip(examples, found, strict=True) if places]
    for order, ((source, use), places) in enumerate(resolved[:_MOST_HELPERS]):
        pieces.append(places[0].piece(Tier.HINTED + order, "definition"))
        pieces.append(Place(source, source.scopes(use.line), (use.line,)).piece(Tier.CALLER + 2 * order, "caller"))
    return pieces


def _stem(hint: str) -> str:
    """`authorize` should find `authorization`, and `permissions` should find `permission_required`."""
    word = fold(hint.strip())
    return word[:-1] if len(word) > 5 and word[-1] in "es" else word


def _is_use(source: SourceFile, use: Use) -> bool:
    if source.outline.token(use.line, use.column) != "name" or source.imports_at(use.line):
        return False
    return not source.scopes(use.line)[-1].declares(use.name, use.line)
