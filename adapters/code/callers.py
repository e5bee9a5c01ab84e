"""Find where a definition is called or registered as a route handler."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lensgate.adapters.code.definitions import SELF, ScopedDefinition
from lensgate.adapters.code.imports import ModuleIndex, module_of, normalise_name
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.names import is_common
from lensgate.adapters.code.outline import Definition
from lensgate.adapters.code.source import SourceFile, Use
from lensgate.adapters.code.source_cache import Search, SearchRequest, SourceCache
from lensgate.adapters.git.snapshot import Hit
from lensgate.domain.surrounding_code import by_proximity, is_test

PACKAGE_IS_FOLDER = ("go", "java", "cs", "php")
_MAX_FILES = 8
_CONSTRUCTORS = ("__init__", "__call__", "constructor", "initialize", "__construct")
_IMPORT = re.compile(r"""\b(?:import|from|require|use|mod|crate)\b|^\s*+(?:\w++ )?"[\w./-]++"\s*+$""")
_GO_RECEIVER = re.compile(r"func \((?:\w++ )?\*?(\w++)")
_ROUTE = re.compile(r"""["'`](?:[A-Z]+ )?/|@\w*(?:Mapping|Get|Post|Put|Delete|Patch)\b|\b(?:re_)?path\(""")


class Target(NamedTuple):
    source: SourceFile
    definition: Definition
    owner: str
    """The type of which it is a member, if any."""
    local: bool
    default: bool


def is_route(place: ScopedDefinition) -> bool:
    found, lines = place.definition, place.source.lines
    rows = (*range(found.start, found.head_end + 1), *place.focus)
    return found.kind == "route" or any(_ROUTE.search(lines[row - 1]) for row in rows)


def find_callers(cache: SourceCache, place: ScopedDefinition) -> Search[list[ScopedDefinition]]:
    """Find callers, best first: production code, proven links before name matches, routes, then the nearest."""
    if not (target := target_of(place)):
        return []
    home, name = place.source.path, target.definition.name
    paths, rare = [home], False
    if not target.local:
        # Whoever calls `Store.get` is found through `Store`, and a default export through its file's name.
        module = re.findall(r"\w+", "".join(module_of(home)[-1:]))[:1]
        handles = [word for word in (target.owner, *module) if not is_common(word)][:1]
        words = handles if is_common(name) else [name, *(handles if target.default else ())]
        if words:
            yield SearchRequest(words=words)
            hits = [hit for word in words for hit in cache.hits(word, home)]
        else:
            hits = yield from _importers(cache, home, name, module)
        files = by_proximity(home, (hit.path for hit in hits))
        rare = not is_common(name) and sum(not is_test(path) for path in files) <= _MAX_FILES
        naming = {hit.path for hit in hits if not is_test(hit.path) and any(word in hit.text for word in handles)}
        paths += sorted(files, key=lambda path: path not in naming)[: _MAX_FILES + 1]
        if is_common(name) and family(home) in PACKAGE_IS_FOLDER:
            paths += by_proximity(home, cache.modules.siblings(home))[:_MAX_FILES]
    paths = by_proximity(home, paths)
    yield SearchRequest(paths=paths)

    found: dict[tuple[str, Definition], tuple[bool, ScopedDefinition]] = {}
    for source in cache.sources(paths):
        for use, linked in references(cache, cache.modules, source, target):
            scopes = source.scopes(use.line)
            itself = source.path == target.source.path and target.definition in scopes
            inner = scopes[-1]
            exports = inner.name == "exports" or source.lines[inner.start - 1].startswith("export {")
            listed = exports or use.line in source.callbacks
            declares = (listed and not use.called) or inner.declares(use.name, use.line)
            caller = ScopedDefinition(source, scopes, (use.line,))
            if not itself and not declares and (linked or (rare and (use.called or is_route(caller)))):
                found.setdefault((source.path, inner), (linked, caller))
    ranked = sorted(found.values(), key=lambda each: (is_test(each[1].source.path), not each[0], not is_route(each[1])))
    return [caller for _, caller in ranked]


def _importers(cache: SourceCache, home: str, name: str, module: list[str]) -> Search[list[Hit]]:
    """Find uses of `db.query`, where both words are common: lines with both, or else the module's imports."""
    if not module or len(module[0]) < 2:
        return []
    yield SearchRequest(words=module)
    hits = [hit for hit in cache.hits(module[0], home) if hit.path != home]
    both = [hit for hit in hits if name in hit.text and name in re.findall(r"\w+", hit.text)]
    imports = [hit for hit in hits if _IMPORT.search(hit.text)]
    importing = {hit.path for hit in imports}
    return [hit for hit in both if hit.path in importing and not is_test(hit.path)] or imports


def target_of(place: ScopedDefinition) -> Target | None:
    source, export = place.source, place.source.default_export
    scopes = [scope for scope in place.scopes if scope.kind not in ("route", "statement")]
    if len(scopes) > 1 and scopes[-1].name in _CONSTRUCTORS:
        scopes.pop()
    if export and place.scopes[0].start == export[0] and (not scopes or scopes[-1].name == "exports"):
        return Target(source, place.scopes[0]._replace(name="default"), "", local=False, default=True)
    if not scopes:
        return None
    *outer, definition = scopes
    header = source.lines[definition.name_line - 1]
    receiver = _GO_RECEIVER.match(header) or re.search(rf"\b(\w++)::{re.escape(definition.name)}\(", header)
    owner = receiver[1] if receiver else next((scope.name for scope in reversed(outer) if scope.kind == "type"), "")
    local = bool(outer) and outer[-1].kind == "function"
    return Target(source, definition, owner, local, default=bool(export and export[1] == definition.name))


def references(
    cache: SourceCache, modules: ModuleIndex, source: SourceFile, target: Target
) -> Iterator[tuple[Use, bool]]:
    """Yield each use that may mean the target, and whether the file's imports or package confirm it."""
    home, name = target.source.path, target.definition.name
    inward = {each.local: each for each in source.bindings if home in modules.imported(source.path, each)}
    package = source.path == target.source.path or (
        family(home) in PACKAGE_IS_FOLDER and source.path.rpartition("/")[0] == home.rpartition("/")[0]
    )
    originals = (name, "default") if target.default else (name,)
    aliases = [local for local, binding in inward.items() if binding.original in originals]
    shadowed = source.path != target.source.path and any(len(scopes) == 1 for scopes in source.definitions(name))
    for local in dict.fromkeys((name, *aliases)):
        for use in source.mentions(local):
            binding = source.bound.get(use.qualifier or "") if use.qualifier is not None else source.bound.get(local)
            if source.imports_at(use.line) or _is_prototype(source, use):
                continue
            if binding and binding.local in inward:
                yield use, True
            elif binding:
                # It may have come through a package that exports it again, but not from a library.
                if (paths := modules.imported(source.path, binding)) and not _defines(cache, paths, name):
                    yield use, False
            elif use.qualifier is None:
                if not shadowed and not (target.owner and family(home) in ("py", "js", "go", "rs", "php")):
                    yield use, package or "*" in inward
            elif _could_receive(use, target, source):
                named = normalise_name(use.qualifier) == normalise_name("".join(module_of(home)[-1:]))
                yield use, package or bool(inward) or named


def _is_prototype(source: SourceFile, use: Use) -> bool:
    text = source.lines[use.line - 1]
    typed = family(source.path) == "c" and use.called and re.fullmatch(r"[\w\s*&:<>,]*+", text[: use.column])
    return bool(typed) and all(scope.kind in ("type", "statement") for scope in source.scopes(use.line))


def _defines(cache: SourceCache, paths: list[str], name: str) -> bool:
    return any(source.definitions(name) for source in cache.sources(paths[:1]))


def _could_receive(use: Use, target: Target, source: SourceFile) -> bool:
    """Return whether the receiver may hold the target: `user_store.get` may be `Store.get`; `options.get` is not."""
    receiver = normalise_name(use.qualifier or "")
    holder = normalise_name(target.owner or "".join(module_of(target.source.path)[-1:]))
    if use.qualifier in SELF:
        return bool(target.owner) and (source.path == target.source.path or not is_common(use.name))
    if receiver and holder and (receiver in holder or holder in receiver):
        return True
    return not is_common(use.name) and (bool(target.owner) or source.path != target.source.path)
