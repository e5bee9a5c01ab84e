"""Find the definitions of a name that a model gives, which unlike a name in code has no imports to resolve it."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from lensgate.adapters.code.definitions import SELF, ScopedDefinition
from lensgate.adapters.code.imports import normalise_name
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.matches import Match
from lensgate.adapters.code.names import assigns_member, may_define
from lensgate.adapters.code.outline import Definition, indent
from lensgate.domain.binary import extension
from lensgate.domain.surrounding_code import is_test

_MAX_PARSED_FILES = 60
_MAX_EXAMINED = 500
_PROSE = ("md", "markdown", "rst", "txt", "adoc", "rdoc")
_DECORATION = re.compile(r"<[^<>]*+>|^\s*+func \(\w++ |\(\*?(?=\w++\)\.)")


class QualifiedName(NamedTuple):
    name: str
    owners: tuple[str, ...]


def read_name(query: str) -> QualifiedName | None:
    """Read `name`, `Class.name`, `pkg::name` or `Class#name`. A keyword before it and any arguments are ignored."""
    words = _DECORATION.sub("", query).partition("(")[0].split()
    parts = re.findall(r"\w++(?:-\w++)*+", words[-1]) if words else []
    return QualifiedName(parts[-1], tuple(part for part in parts[:-1] if part not in SELF)) if parts else None


def named_definitions(wanted: QualifiedName, matches: Sequence[Match]) -> tuple[list[ScopedDefinition], list[Match]]:
    """Return the definitions among the matches, best first, and the likely matches that were too many to examine."""
    name = wanted.name
    likely = [
        match
        for match in matches
        if match.can_be_shown and not match.in_comment and extension(match.source.path) not in _PROSE
        if may_define(*_sides(match, name))
    ]
    files = [list(group) for _, group in groupby(likely, key=lambda match: match.source)]
    owners = [normalise_name(owner) for owner in (*wanted.owners, name)]
    files.sort(key=lambda file: -sum(owner in normalise_name(file[0].source.path) for owner in owners))
    files.sort(key=lambda file: not all(owner in file[0].source.text for owner in wanted.owners[-1:]))
    examined = set([match for file in files[:_MAX_PARSED_FILES] for match in file][:_MAX_EXAMINED])
    found = [place for match in likely if match in examined and (place := definition_at(match, name))]
    best = max((owned_by(place, wanted.owners) for place in found), default=0)
    found = [place for place in found if owned_by(place, wanted.owners) == best]
    found = [place for place in found if not any(_stands_for(other, place) for other in found)]
    found.sort(key=lambda place: (is_test(place.source.path), place.definition.kind == "statement"))
    rest = [match for match in likely if match not in examined]
    return found, [match for match in rest if not best or wanted.owners[-1] in match.source.text]


def _stands_for(one: ScopedDefinition, other: ScopedDefinition) -> bool:
    """Return whether a definition makes another needless: one inside it, a later assignment, or a key in data."""
    if one.source is not other.source:
        return family(other.source.path) == "data" != family(one.source.path)
    return one.definition in other.scopes[:-1] or (_is_assignment(other) and not _is_assignment(one))


def _is_assignment(place: ScopedDefinition) -> bool:
    return place.definition.kind == "statement" and any(scope.kind == "function" for scope in place.scopes)


def owned_by(place: ScopedDefinition, owners: Sequence[str]) -> int:
    """Score how well the qualifiers fit: a scope or a receiver of that name counts for more than a file or folder."""
    head = place.source.lines[place.definition.name_line - 1].partition(place.definition.name + "(")[0]
    scopes = {scope.name for scope in place.scopes[:-1]}.union(re.findall(r"(\w++)(?:\)|::|\.)", head))
    steps = {normalise_name(step) for step in re.split(r"[/.]", place.source.path)}
    return sum(2 if owner in scopes else normalise_name(owner) in steps for owner in owners)


def _sides(match: Match, name: str) -> tuple[str, str]:
    return match.text[: match.column], match.text[match.column + len(name) :]


def definition_at(match: Match, name: str) -> ScopedDefinition | None:
    """Return the definition at a match. What the outline does not know, such as a field, is a `statement`."""
    source, line = match.source, match.line
    scopes = source.outline.scopes(line, match.column)
    quoted = source.outline.token(line, match.column) == "text" and not match.text.lstrip().startswith("#")
    if quoted or source.imports_at(line):
        return None
    if scopes and scopes[-1].declares(name, line):
        return ScopedDefinition(source, scopes)
    before, after = _sides(match, name)
    if not may_define(before, after):
        return None
    local = any(scope.kind in ("function", "route") for scope in scopes) or (scopes and scopes[-1].kind == "value")
    called = not before.strip() and not scopes and not after.lstrip().startswith((":", "="))
    if called or (local and not assigns_member(before, after)):
        return None
    end = max(match.statement_end(), _block_end(source.lines, line))
    return ScopedDefinition(source, [*scopes, Definition("statement", name, line, end, line, line)])


def _block_end(lines: Sequence[str], line: int) -> int:
    """Return the last of the deeper lines below a line."""
    end, depth = line, indent(lines[line - 1])
    for number in range(line + 1, len(lines) + 1):
        if text := lines[number - 1].rstrip():
            if indent(text) <= depth:
                break
            end = number
    return end
