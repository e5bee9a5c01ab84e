"""Find helpers that nearby code uses and the change may have omitted, such as an audit call."""

import re
from collections.abc import Sequence

from lensgate.adapters.code.definitions import ScopedDefinition, find_definitions
from lensgate.adapters.code.imports import normalise_name
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.source import SourceFile, Use, scan
from lensgate.adapters.code.source_cache import Search, SearchRequest, SourceCache, batch_searches
from lensgate.domain.surrounding_code import CodeRegion, Tier, is_test

_MAX_SIBLINGS = 20
_MAX_FILES = 120
_MAX_HELPERS = 12


def find_helpers(cache: SourceCache, paths: Sequence[str], hints: Sequence[str]) -> Search[list[CodeRegion]]:
    """Find the helpers' definitions, most used first, each with one example of its use."""
    if not (stems := [stem for hint in hints if (stem := _stem(hint))]):
        return []
    paths = [path for path in paths if family(path) != "data"]
    siblings = [[other for other in cache.modules.siblings(path) if not is_test(other)] for path in paths]
    files = list(dict.fromkeys([*paths, *(path for some in siblings for path in some[:_MAX_SIBLINGS])]))[:_MAX_FILES]
    yield SearchRequest(paths=files)

    pattern = "(?i)" + "|".join("_?".join(map(re.escape, stem)) for stem in stems)
    used: dict[tuple[str, str], list[tuple[SourceFile, Use]]] = {}
    for source in cache.sources(files):
        for line in source.lines_with(pattern):
            for use in scan(source.lines[line - 1], line):
                if re.search(pattern, f"{use.qualifier or ''}.{use.name}") and _is_use(source, use):
                    used.setdefault((family(source.path), use.name), []).append((source, use))
    examples = [uses[0] for uses in sorted(used.values(), key=len, reverse=True)[: _MAX_HELPERS * 3]]
    found = yield from batch_searches([find_definitions(cache, source, use) for source, use in examples])

    pieces = []
    resolved = [(example, places) for example, places in zip(examples, found, strict=True) if places]
    for order, ((source, use), places) in enumerate(resolved[:_MAX_HELPERS]):
        caller = ScopedDefinition(source, source.scopes(use.line), (use.line,))
        pieces += [places[0].piece(Tier.HINTED + order, "definition"), caller.piece(Tier.CALLER + 2 * order, "caller")]
    return pieces


def _stem(hint: str) -> str:
    """Shorten a hint, so that `authorize` finds `authorization` and `permissions` finds `permission_required`."""
    word = normalise_name(hint.strip())
    return word[:-1] if len(word) > 5 and word[-1] in "es" else word


def _is_use(source: SourceFile, use: Use) -> bool:
    if source.outline.token(use.line, use.column) != "name" or source.imports_at(use.line):
        return False
    return not source.scopes(use.line)[-1].declares(use.name, use.line)
