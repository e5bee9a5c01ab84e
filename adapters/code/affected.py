"""Find the unchanged code that uses what a change alters or removes."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice

from lensgate.adapters.code.altered import Alteration, AlteredName
from lensgate.adapters.code.callers import PACKAGE_IS_FOLDER, Target, references
from lensgate.adapters.code.imports import ModuleIndex, module_of
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.names import is_common
from lensgate.adapters.code.source import SourceFile, Use
from lensgate.adapters.code.source_cache import Search, SearchRequest, SourceCache
from lensgate.domain.surrounding_code import CodeRegion, by_proximity, is_test

_MAX_NAMES = 40
_MAX_USES = {
    Alteration.DECLARATION: 40,
    Alteration.IMPORTED: 5,
    Alteration.MEMBERS: 5,
    Alteration.BODY: 3,
}
_MAX_UNCONFIRMED_USES = 3
_MAX_NAMESAKES = 2
_MAX_BODY_USES = 9
_FILES_PER_NAME = 60
_FILES_BY_INSTANCE = 15
_TIER = 100


def find_affected(
    cache: SourceCache, altered: Sequence[AlteredName], shown: Mapping[str, Set[int]]
) -> Search[list[CodeRegion]]:
    """Return the uses that are not among the lines `shown`. Names that changed in the same way take turns."""
    if not (altered := altered[:_MAX_NAMES]):
        return []
    words = [word for each in altered for word in (_search_word(each.target), *_instance_names(each)) if word]
    yield SearchRequest(words=words)
    files = [_files(cache, each) for each in altered]
    yield SearchRequest(paths=[path for paths in files for path in paths])
    # Imports are resolved as if deleted files were still there.
    modules = ModuleIndex(sorted({*cache.snapshot.paths(), *(each.target.source.path for each in altered)}))
    pieces = []
    for each, paths in zip(altered, files, strict=True):
        matches = (
            match for match in _uses(cache, modules, each, paths) if match.line not in shown.get(match.source.path, ())
        )
        # What a test defines can only break tests, which say so themselves.
        how = Alteration.MEMBERS if is_test(each.target.source.path) else max(each.how, Alteration.DECLARATION)
        for order, match in enumerate(islice(matches, _MAX_USES[how])):
            rank = how * _TIER + order
            around = match.source.scopes(match.line)[-1].name
            pieces.append(CodeRegion(rank, match.source.path, match.line, match.statement_end(), "caller", around))
    urgent = sum(piece.rank < Alteration.BODY * _TIER for piece in pieces)
    return sorted(pieces)[: urgent + _MAX_BODY_USES]


def _search_word(target: Target) -> str | None:
    """Return the word that files with a use have. Whoever calls `Store.get` is found through `Store`."""
    module = re.findall(r"\w+", "".join(module_of(target.source.path)[-1:]))[:1]
    words = module if target.default else [target.definition.name, target.owner, *module]
    rare = next((word for word in words if not is_common(word)), None)
    return None if _is_private(target) else rare or next((word for word in module if len(word) > 1), None)


def _instance_names(altered: AlteredName) -> list[str]:
    """Return what an instance of a member's class is usually called. `user_store.get` need not name `UserStore`."""
    owner = altered.target.owner
    if not owner or altered.how > Alteration.DECLARATION or _is_private(altered.target):
        return []
    return [re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", owner).lower(), owner[0].lower() + owner[1:]]


def _is_private(target: Target) -> bool:
    path, line = target.source.path, target.definition.name_line
    head = target.source.lines[line - 1].split() if line else []
    static = path.endswith(".c") and "static" in head
    return target.local or static or ("private" in head and family(path) in ("java", "js", "php"))


def _files(cache: SourceCache, altered: AlteredName) -> list[str]:
    target, home = altered.target, altered.target.source.path
    word = _search_word(target)
    paths = {home, *(hit.path for hit in cache.hits(word, home))} if word else {home}
    if word and word != target.definition.name and family(home) in PACKAGE_IS_FOLDER:
        paths.update(cache.modules.siblings(home))
    if altered.how > Alteration.DECLARATION:
        return by_proximity(home, (path for path in paths if path == home or not is_test(path)))[: _FILES_PER_NAME // 6]
    # An instance's name is weak evidence, so few files are taken on it alone, and they come last.
    hits = (hit for instance in _instance_names(altered) for hit in cache.hits(instance, home))
    others = {hit.path for hit in hits if target.definition.name in hit.text} - paths
    return by_proximity(home, paths)[:_FILES_PER_NAME] + by_proximity(home, others)[:_FILES_BY_INSTANCE]


def _uses(cache: SourceCache, modules: ModuleIndex, altered: AlteredName, paths: Sequence[str]) -> Iterator[Match]:
    """Yield the uses. Of a name that is common or often defined, yield few that nothing ties to this definition."""
    target, home, name = altered.target, altered.target.source.path, altered.target.definition.name
    searched = _search_word(target) == name
    ambiguous = (
        not searched or len(paths) >= _FILES_PER_NAME or len(cache.declaring(name, home) - {home}) > _MAX_NAMESAKES
    )
    instances, doubtful = _instance_names(altered), []
    for source in cache.sources(paths):
        names_class = bool(target.owner) and target.owner in source.text
        for use, linked in _mentions(cache, modules, source, altered):
            if altered.needs_import and not linked:
                continue
            if linked or not ambiguous or (searched if names_class else use.qualifier in instances):
                yield Match(source, use.line, use.column)
            elif searched and altered.how <= Alteration.DECLARATION:
                doubtful.append(Match(source, use.line, use.column))
    yield from doubtful[:_MAX_UNCONFIRMED_USES]


def _mentions(
    cache: SourceCache, modules: ModuleIndex, source: SourceFile, altered: AlteredName
) -> Iterator[tuple[Use, bool]]:
    """Yield the references, and what else must follow a change: imports of a removed name, and overrides."""
    target, name = altered.target, altered.target.definition.name
    if not target.definition.name_line:
        bare = (use for use in source.mentions(name) if use.qualifier is None and not source.imports_at(use.line))
        yield from ((use, True) for use in (bare if target.local else _imports(modules, source, target)))
        return
    declared = {scopes[-1].name_line for scopes in source.definitions(name)}
    yield from (found for found in references(cache, modules, source, target) if found[0].line not in declared)
    if altered.how is Alteration.REMOVED:
        yield from ((use, True) for use in _imports(modules, source, target))
    if altered.how <= Alteration.DECLARATION and target.owner and source.path != target.source.path:
        for *outer, found in source.definitions(name):
            if outer and target.owner in " ".join(source.lines[outer[-1].name_line - 1 : outer[-1].head_end]):
                yield Use(name, None, False, found.name_line, 0), True


def _imports(modules: ModuleIndex, source: SourceFile, target: Target) -> Iterator[Use]:
    """Yield the imports of a removed name, or of a module that no other file stands for."""
    name, home = target.definition.name, target.source.path
    found = (modules.imported(source.path, each) for each in source.bindings if name in (each.original, *each.module))
    if any(home in paths if target.definition.name_line else paths == [home] for paths in found):
        rows = source.lines_with(rf"\b{re.escape(name)}\b")
        yield from (Use(name, None, False, row, 0) for row in rows if source.imports_at(row))
