"""Work out which definitions a change alters or removes, by comparing each file with its former version."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lensgate.adapters.code.callers import Target, target_of
from lensgate.adapters.code.definitions import ScopedDefinition
from lensgate.adapters.code.exports import exports
from lensgate.adapters.code.imports import module_of
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.named import definition_at
from lensgate.adapters.code.outline import Definition
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.domain.change import FileChange, Line
from lensgate.domain.surrounding_code import is_test
from lensgate.domain.text import strip_whitespace

_MAX_FILES = 60
_MAX_LINES = 2000
_LONGEST_SIGNATURE = 40


class Alteration(IntEnum):
    """What happened to a name. The earlier, the likelier that its uses break."""

    REMOVED = 0
    DECLARATION = 1
    """A signature, the head of a type, a field or a value."""
    IMPORTED = 2
    """A name is imported anew, which changes what it means in the rest of its file."""
    MEMBERS = 3
    """A type gains or loses members, or a definition's annotations change."""
    BODY = 4


class AlteredName(NamedTuple):
    how: Alteration
    target: Target
    needs_import: bool = False
    """Only a file that imports it from here can mean this name."""


def altered_names(cache: SourceCache, files: Sequence[FileChange]) -> list[AlteredName]:
    """Return each altered name once, the likeliest to break its uses first."""
    code = [file for file in files if file.kind not in ("added", "copied") and family(file.path) != "data"]
    code = sorted(code, key=lambda file: (is_test(file.path), file.path))[:_MAX_FILES]
    sources = {source.path: source for source in cache.sources([file.path for file in code])}
    found: list[AlteredName] = []
    exported: list[AlteredName] = []  # They go last, since one edit to an index file can alter hundreds.
    for file in code:
        if new := cache.unlisted(file.path, "") if file.kind == "deleted" else sources.get(file.path):
            old = cache.unlisted(file.path, _former_text(file, new))
            found += _in_file(file, old, new)
            exported += _altered_exports(old, new)
        if file.kind in ("deleted", "renamed"):
            gone = cache.unlisted(file.old_path or file.path, "")
            found += (_plain(Alteration.REMOVED, gone, name, local=False) for name in module_of(gone.path)[-1:])
    best: dict[tuple[str, str, str], AlteredName] = {}
    for each in sorted(found + exported, key=lambda each: (is_test(each.target.source.path), each.how)):
        if each.how <= Alteration.DECLARATION or not is_test(each.target.source.path):
            best.setdefault((each.target.source.path, each.target.owner, each.target.definition.name), each)
    return list(best.values())


def _former_text(file: FileChange, new: SourceFile) -> str:
    rows: list[str] = []
    done = 0
    for hunk in file.hunks:
        rows += new.lines[done : max(hunk.new_start - 1, 0)]
        rows += (row[1:] for row in hunk.rows if row[0] != "+")
        done = hunk.new_start - 1 + sum(row[0] != "-" for row in hunk.rows)
    return "".join(f"{row}\n" for row in rows + new.lines[done:])


def _in_file(file: FileChange, old: SourceFile, new: SourceFile) -> Iterator[AlteredName]:
    changed = [line for line in file.lines() if line.sign != " " and line.text.strip()][:_MAX_LINES]
    imported = [name for each in new.bindings if each not in old.bindings for name in new.imported_names(each)]
    dropped = [name for name in old.bound if name not in new.bound and name != "*" and not new.definitions(name)]
    yield from (_plain(Alteration.IMPORTED, new, name, local=True) for name in imported + dropped)

    added = {strip_whitespace(line.text) for line in changed if line.sign == "+"}
    touched: dict[tuple[str, ...], bool] = {}
    for line in changed:
        source, number = (new, line.number) if line.sign == "+" else (old, line.old_number)
        if not 1 <= number <= len(source.lines) or source.is_comment(number):
            continue
        scopes = [scope for scope in source.scopes(number) if scope.name]
        for depth in range(1, len(scopes) + 1):
            names = tuple(scope.name for scope in scopes[:depth])
            touched[names] = touched.get(names, False) or depth == len(scopes) or scopes[depth - 1].kind == "function"
        if line.sign == "-" and strip_whitespace(line.text) not in added:
            yield from _member(old, new, line)
    for names, directly in touched.items():
        yield from _compare(_named(old, names), _named(new, names), directly)


def _altered_exports(old: SourceFile, new: SourceFile) -> Iterator[AlteredName]:
    now = exports(new)
    for name, line, meaning in exports(old).values():
        if name not in now or now[name].meaning != meaning:
            definition = Definition("statement", name, line, line, line, line)
            target = Target(old, definition, "", local=False, default=name == "default")
            yield AlteredName(Alteration.DECLARATION, target, needs_import=family(old.path) != "php")


def _plain(how: Alteration, source: SourceFile, name: str, *, local: bool) -> AlteredName:
    """Return a name that has no definition in the file: a module or an import."""
    return AlteredName(how, Target(source, Definition("statement", name, 1, 1, 0, 0), "", local, default=False))


def _named(source: SourceFile, names: tuple[str, ...]) -> list[ScopedDefinition]:
    found = source.definitions(names[-1])
    return [ScopedDefinition(source, scopes) for scopes in found if tuple(each.name for each in scopes) == names]


def _compare(
    before: Sequence[ScopedDefinition], after: Sequence[ScopedDefinition], directly: bool
) -> Iterator[AlteredName]:
    """Compare all the overloads of a name. `directly` is false for a type in which only methods changed."""
    kept = set(map(_declaration, after))
    lost = [place for place in before if _declaration(place) not in kept]
    if not before or not (lost or directly) or not (target := target_of((lost or after)[0])):
        return
    if lost and {_declaration(place, annotated=False) for place in lost} <= {
        _declaration(place, annotated=False) for place in after
    }:
        yield AlteredName(Alteration.MEMBERS, target)
    elif lost:
        yield AlteredName(Alteration.DECLARATION if after else Alteration.REMOVED, target)
    elif before[0].definition.kind != "value":
        yield AlteredName(Alteration.MEMBERS if before[0].definition.kind == "type" else Alteration.BODY, target)


def _declaration(place: ScopedDefinition, *, annotated: bool = True) -> str:
    """Return what the users of a definition depend on: all of a value, and the head of anything else."""
    found = place.definition
    head_end = max(found.head_end, Match(place.source, found.name_line, 0).statement_end(_LONGEST_SIGNATURE))
    end = found.end if found.kind == "value" else min(head_end, found.end)
    rows = (Match(place.source, row, 0) for row in range(found.start, end + 1))
    rows = (row for row in rows if annotated or row.line >= found.name_line or row.text.lstrip()[:1] not in "@#[")
    return strip_whitespace("".join(row.text for row in rows if not row.in_comment)).replace(",)", ")")


def _member(old: SourceFile, new: SourceFile, line: Line) -> Iterator[AlteredName]:
    """Yield what a removed line declared that the outline does not know: a field, an enum's member or a prototype."""
    uses = old.uses([line.old_number])
    found = [place for use in uses if (place := definition_at(Match(old, use.line, use.column), use.name))]
    # In `Timeout limit;` the name comes last, but in Go it comes first.
    for place in found[:1] if family(old.path) == "go" else found[-1:]:
        name, outer = place.definition.name, place.scopes[:-1]
        gone = not new.mentions(name)
        if place.definition.kind == "statement" and (gone or all(scope.kind == "type" for scope in outer)):
            owner = next((scope.name for scope in reversed(outer) if scope.kind == "type"), "")
            target = Target(old, place.definition, owner, local=False, default=False)
            yield AlteredName(Alteration.REMOVED if gone else Alteration.DECLARATION, target)
