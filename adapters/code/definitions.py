"""Find where a name is defined: in its own file, then in imported files, then anywhere."""

from collections.abc import Sequence
from typing import NamedTuple

from lensgate.adapters.code.imports import normalise_name
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.names import is_common
from lensgate.adapters.code.outline import Definition
from lensgate.adapters.code.source import SourceFile, Use
from lensgate.adapters.code.source_cache import Search, SearchRequest, SourceCache
from lensgate.domain.surrounding_code import CodeRegion, Role, by_proximity, is_test

SELF = ("self", "this", "cls", "Self", "static")
_MAX_SAME_NAME = 3
_MAX_SIBLINGS = 20


class ScopedDefinition(NamedTuple):
    """A definition, with the scopes around it and the lines in it that matter."""

    source: SourceFile
    scopes: Sequence[Definition]
    focus: tuple[int, ...] = ()

    @property
    def definition(self) -> Definition:
        return self.scopes[-1]

    def piece(self, rank: int, role: Role) -> CodeRegion:
        found = self.definition
        return CodeRegion(rank, self.source.path, found.start, found.end, role, found.name, found.head_end, self.focus)


def find_definitions(cache: SourceCache, source: SourceFile, use: Use) -> Search[list[ScopedDefinition]]:
    own = use.qualifier is None or use.qualifier in SELF
    binding = source.bound.get(use.name if use.qualifier is None else use.qualifier)
    name = use.name
    if binding:
        if not (paths := cache.modules.imported(source.path, binding)):
            return []
        if use.qualifier is None and binding.original not in ("", "default"):
            name = binding.original
    elif (own or not is_common(name)) and (found := _in_own_file(source, use)):
        return found
    elif use.qualifier and _is_built_in(source, use.qualifier):
        return []
    elif use.called or use.qualifier is None or use.qualifier[:1].isupper():
        paths = _likely_files(cache, source, use)
    else:
        return []

    yield SearchRequest(paths=paths)
    for other in cache.sources(paths):
        default = binding and binding.original == "default" and use.qualifier is None
        if found := (default and _default_export(other)) or _defined(other, name, members=use.qualifier is not None):
            return found
    if binding:
        further = any(_may_reexport(other, name, use) for other in cache.sources(paths))
    else:
        further = use.called or (name.isupper() and family(source.path) not in ("py", "js"))
    if is_common(name) or not further:
        return []
    return (yield from _search_repository(cache, source, name, use))


def _is_built_in(source: SourceFile, name: str) -> bool:
    """Return whether a name is built in, like `Date`. Python and JavaScript must import a project's classes."""
    return family(source.path) in ("py", "js") and name[0].isupper() and "*" not in source.bound


def _may_reexport(source: SourceFile, name: str, use: Use) -> bool:
    """Return whether an imported file that does not define a name may re-export it."""
    if use.qualifier and use.called and source.definitions(use.qualifier):
        return True
    return name in source.text or "export *" in source.text or "*" in source.bound


def _in_own_file(source: SourceFile, use: Use) -> list[ScopedDefinition]:
    if use.qualifier not in (None, *SELF) and not use.called:
        return []
    # A bare name sees what its own scopes define. Of several methods, that of its own class is meant.
    around = source.scopes(use.line)
    everywhere = source.definitions(use.name)
    visible = [scopes for scopes in everywhere if all(scope in around for scope in scopes[:-1])]
    if use.qualifier is not None and family(source.path) != "go":
        everywhere = [scopes for scopes in everywhere if len(scopes) > 1]
        visible = [scopes for scopes in visible if len(scopes) > 1 and use.qualifier in SELF]
    # `repo.find()` inside `find` delegates; it does not recurse.
    others = [scopes for scopes in everywhere if use.qualifier is not None and scopes[-1] not in around]
    return [ScopedDefinition(source, scopes) for scopes in (visible or others)[:_MAX_SAME_NAME]]


def _likely_files(cache: SourceCache, source: SourceFile, use: Use) -> list[str]:
    """Guess files for a name that is not imported: by its qualifier, wildcard imports, or its own package."""
    modules, path = cache.modules, source.path
    if use.qualifier is not None:
        receiver = normalise_name(use.qualifier)
        may_be_instance = use.called and len(receiver) > 2
        alike = [each for each in source.bindings if may_be_instance and receiver in normalise_name(each.local)]
        imported = [other for binding in alike for other in modules.imported(path, binding)]
        return imported + (modules.named(path, [use.qualifier])[:_MAX_SAME_NAME] if receiver else [])
    paths = [other for each in source.bindings if each.local == "*" for other in modules.named(path, each.module)]
    if family(path) == "go":
        paths += by_proximity(path, modules.siblings(path))[:_MAX_SIBLINGS]
    elif family(path) in ("java", "cs", "php", "rb") and use.name[0].isupper():
        paths += modules.named(path, [use.name])[:1]
    return paths


def _defined(source: SourceFile, name: str, *, members: bool) -> list[ScopedDefinition]:
    found = [scopes for scopes in source.definitions(name) if all(scope.kind != "function" for scope in scopes[:-1])]
    # Only these languages cannot reach a member by its bare name.
    if not members and family(source.path) in ("py", "js", "php"):
        found = [scopes for scopes in found if all(scope.kind != "type" for scope in scopes[:-1])]
    depth = min(map(len, found), default=0)
    # Python's overloads come before the implementation.
    most = 1 if depth == 1 and family(source.path) == "py" else _MAX_SAME_NAME
    return [ScopedDefinition(source, scopes) for scopes in found if len(scopes) == depth][-most:]


def _default_export(source: SourceFile) -> list[ScopedDefinition]:
    if not source.default_export:
        return []
    line, name = source.default_export
    return (_defined(source, name, members=False) if name else []) or [ScopedDefinition(source, source.scopes(line))]


def _search_repository(cache: SourceCache, source: SourceFile, name: str, use: Use) -> Search[list[ScopedDefinition]]:
    yield SearchRequest(words=[name])
    paths = set(cache.declaring(name, source.path))
    paths = {path for path in paths if path != source.path and (is_test(source.path) or not is_test(path))}
    imported = {path for binding in source.bindings for path in cache.modules.imported(source.path, binding)}
    folder = source.path.rpartition("/")[0]
    # If many files define the name and none is more likely, showing one would mislead.
    if paths & imported or len(paths) > _MAX_SAME_NAME:
        paths = paths & imported or {path for path in paths if path.rpartition("/")[0] == folder}
    chosen = by_proximity(source.path, paths)[: _MAX_SAME_NAME * 2]
    yield SearchRequest(paths=chosen)
    members = use.qualifier is not None
    found = [place for other in cache.sources(chosen) for place in _defined(other, name, members=members)]
    return found[:2]
