"""The part of a file that a decision on some of its lines is bound to. In doubt it is more, never less."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from lensgate.adapters.code.outline import Definition
from lensgate.adapters.code.plain import PlainOutline
from lensgate.adapters.code.source import Source
from lensgate.domain.changed_code import is_filler

_KEYWORD = re.compile(r"\b(?:defp?|fn|fun|func|function|sub) ")


class BoundSource:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.path, self.text, self.lines = source.path, source.text, source.lines

    def around(self, cited: Sequence[int], secrets: Mapping[int, str]) -> list[str]:
        """The names and text of the definitions around the lines. Those are marked, so that twins stay apart.

        `secrets` has a digest for each masked line, as the mask would hide that a secret has changed.
        """
        names: dict[str, None] = {}
        wholes: set[Definition | None] = set()
        for number in cited:
            if len(cited) == 1 or self.lines[number - 1].strip():
                scopes = self._source.scopes(number)
                names |= dict.fromkeys(scope.name for scope in scopes)
                wholes.add(self._whole(scopes))
        marked = set(cited)
        numbers = marked.union(*(range(each.start, each.end + 1) if each else self._top_level for each in wholes))
        rows = (f"{int(n in marked)}{self.lines[n - 1].rstrip()}{secrets.get(n, '')}" for n in sorted(numbers))
        return [self.path, *names, *rows, *sorted(self._copy_number(each) for each in wholes if each)]

    def names(self, number: int) -> list[str]:
        """Of the definitions around a line, outermost first."""
        return [scope.name for scope in self._source.scopes(number) if scope.name]

    def neighbours(self, number: int) -> list[int]:
        """A line removed from the edge of a definition may have belonged to the code before it or the code after."""
        size = len(self.lines)
        sides = (range(min(number - 1, size), 0, -1), range(number, size + 1))
        found = (next((n for n in side if not is_filler(self.path, self.lines[n - 1])), None) for side in sides)
        return [each for each in found if each]

    def _whole(self, scopes: Sequence[Definition]) -> Definition | None:
        """The outermost function, as a closure depends on what is around it. Else the innermost type."""
        sure = [scope for scope in scopes if self._is_definition(scope)]
        found = next((scope for scope in sure if scope.kind != "type"), sure[-1] if sure else None)
        return found and found._replace(end=min(found.end, len(self.lines)))

    def _is_definition(self, scope: Definition) -> bool:
        """With no grammar, `puts run(x)` reads like a function's header, so one must also have the look of a body."""
        if scope.kind in ("statement", "value"):
            return False
        if not isinstance(self._source.outline, PlainOutline):
            return True
        header, last = self.lines[scope.name_line - 1], self.lines[scope.end - 1].strip()
        declared = scope.kind == "type" or last in ("}", "};") or bool(_KEYWORD.search(header))
        return declared and scope.end > scope.name_line

    @cached_property
    def _top_level(self) -> list[int]:
        """A script's statements work together as a function's do, so all of them count."""
        imports = {number for start, end in self._source.imports for number in range(start, end + 1)}
        found: list[int] = []
        number = 1
        while number <= len(self.lines):
            last = number
            if number not in imports and not is_filler(self.path, self.lines[number - 1]):
                outer = self._source.scopes(number)[0]
                last = max(number, min(outer.end, len(self.lines)))
                if not self._is_definition(outer):
                    found += range(number, last + 1)
            number = last + 1
        return found

    def _copy_number(self, whole: Definition) -> str:
        """Which of several identical definitions this is, as under two branches of an `if`."""
        parts = (self.lines[: whole.start - 1], self.lines[whole.start - 1 : whole.end], self.lines[whole.end :])
        before, text, after = map("\n".join, parts)
        return f"{before.count(text)} before, {after.count(text)} after"
