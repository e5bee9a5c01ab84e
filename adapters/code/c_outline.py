"""An outline from indentation for C and C++, whose macros and conditionals often defeat the grammar."""

import re
from collections.abc import Iterator

from lensgate.adapters.code.outline import CONTROL, Definition, Kind, PlainOutline, Token, indent
from lensgate.domain.surrounding_code import LONGEST_LINE

_OUTDENTED = re.compile(r"#|/[/*]|\w++\s*+:(?!:)")
_OPENS = re.compile(r"(?!namespace\b|extern \"|#)(?:\{|(?:\S.*|.*\)\s*+)\{\s*+(?:$|/[/*]))")
_TYPES = r"(?:[\w:<>,]++[ *&]++)"
_FUNCTION = re.compile(rf"(?!(?:{CONTROL})\b){_TYPES}{{0,8}}(?:\w++::)*+~?(\w++) ?\(")
_RETURN_TYPE = re.compile(rf"{_TYPES}{{0,8}}[\w>]*+")
_HEADERS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("value", re.compile(r"# ?define (\w++)")),
    (
        "type",
        re.compile(r"(?:typedef )?(?:enum class|struct|union|enum|class) (?:[A-Z_]++ )?(\w++) ?(?:final ?)?(?:[:{]|$)"),
    ),
    ("value", re.compile(rf"{_TYPES}{{1,8}}(\w++)(?:\[\w*+\])*+ ?=")),
)
_TYPEDEF_END = re.compile(r"\s*+\}[ *]*+(\w++)")


class COutline(PlainOutline):
    def token(self, line: int, column: int) -> Token:
        return (
            "name" if re.match(r"\s*+#\s*+(?:define|if|elif)", self._lines[line - 1]) else super().token(line, column)
        )

    def _depths(self) -> Iterator[int]:
        """Count a label, a directive or a comment in column 0 as inside the braces that are open around it."""
        inside = False
        for line in self._lines:
            inside = not line.startswith("}") and (inside or bool(_OPENS.match(line[:LONGEST_LINE])))
            yield indent(line) or int(inside and bool(_OUTDENTED.match(line)))

    def _text(self, line: int) -> str:
        return " ".join(self._lines[line - 1][:LONGEST_LINE].split())

    def _is_decorator(self, line: int) -> bool:
        """A return type on a line of its own belongs to the function below it."""
        text = self._text(line)
        return bool(text and line < len(self._lines) and _RETURN_TYPE.fullmatch(text) and self._function(line + 1))

    def _function(self, line: int) -> str | None:
        header = _FUNCTION.match(self._text(line))
        return header[1] if header and "}" in self._lines[self._end[line] - 1] else None

    def _definition(self, line: int) -> Definition | None:
        outer = line
        while outer := self._parent[outer]:
            if self._function(outer):
                return None
        text, end = self._text(line), self._end[line]
        if name := self._function(line):
            return Definition("function", name, self._start(line), end, line, line)
        if text.startswith("typedef ") and (alias := _TYPEDEF_END.match(self._lines[end - 1])):
            return Definition("type", alias[1], line, end, end, line)
        found = ((kind, match[1]) for kind, pattern in _HEADERS if (match := pattern.match(text)))
        return next((Definition(kind, name, line, end, line, line) for kind, name in found), None)
