"""One file of the reviewed revision: its definitions, its imports and the names that it uses."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lensgate.adapters.code.imports import Binding, bindings, import_spans, normalise_name
from lensgate.adapters.code.languages import family
from lensgate.adapters.code.outline import Definition, Outline, indent
from lensgate.domain.surrounding_code import LONGEST_LINE
from lensgate.domain.text import split_lines

_USE = re.compile(r"(?<!\w)[^\W\d]\w*+")
_QUALIFIER = re.compile(r"(\w*+)(?:\([^()]*+\))?(?:[?!]?\.|::|->)$")
_CALL = re.compile(r"[!?]?(?:::)?(?:<[\w\s,.<>\[\]]{0,80}>)?\(|`")
_DEFAULT_EXPORT = re.compile(r"^(?:export default|module\.exports =) (?:async |function |class |new )*+(\w*+)", re.M)
_RUBY_LOCALS = re.compile(r"(?<![\w.@])(\w++) (?:\|\|)?= |\bdef [\w.?!=]++(.*)|\|([\w, *&()]++)\|")
_CALLBACK = r"(?m)^[ \t]*+(?:(?:prepend_|append_|skip_)?(?:before|around|after)_\w++|protect_from_forgery)\b"
_MAX_MENTIONS = 200


class Use(NamedTuple):
    name: str
    qualifier: str | None
    """The name or the call before the dot; empty when another expression stands there, None for a bare name."""
    called: bool
    line: int
    column: int


def scan(text: str, line: int) -> Iterator[Use]:
    """Yield every word of a line, including those in strings and comments."""
    if len(text) > LONGEST_LINE:
        return
    for word in _USE.finditer(text):
        column = word.start()
        before = text[max(0, column - 60) : column]
        dotted = _QUALIFIER.search(before) if before.endswith((".", "::", "->")) and before[-2:] != ".." else None
        qualifier = dotted[1] if dotted else None
        yield Use(word[0], qualifier, before.endswith(("@", "<")) or bool(_CALL.match(text, word.end())), line, column)


class SourceFile:
    def __init__(self, path: str, text: str, outline: "Callable[[SourceFile], Outline]") -> None:
        self.path, self.text, self._outline = path, text, outline
        self._definitions: dict[str, list[list[Definition]]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @property
    def outline(self) -> Outline:
        return self._outline(self)

    def scopes(self, line: int) -> list[Definition]:
        """Return the definitions around a line, outermost first, or the statement at top level."""
        outline, column = self.outline, indent(self.lines[line - 1])
        if found := outline.scopes(line, column):
            return found
        start, end = outline.statement(line, column)
        return [Definition("statement", "", start, min(end, len(self.lines)), start, start)]

    def is_comment(self, line: int) -> bool:
        text = self.lines[line - 1].lstrip()
        return text.startswith(("#", "//", "/*", "*")) and not text.startswith("#[") and not self.uses([line])

    def uses(self, lines: Iterable[int]) -> list[Use]:
        outline = self.outline
        words = (use for line in lines for use in scan(self.lines[line - 1], line))
        return [self._with_ruby_call(use) for use in words if outline.token(use.line, use.column) == "name"]

    def lines_with(self, pattern: str) -> Iterator[int]:
        line, position, last = 1, 0, 0
        for match in islice(re.finditer(pattern, self.text), _MAX_MENTIONS):
            line += self.text.count("\n", position, match.start())
            position = match.start()
            if line != last:
                yield (last := line)

    def mentions(self, name: str) -> list[Use]:
        """Return the uses of a name in code. A file that lacks the word is not parsed."""
        lines = list(self.lines_with(rf"{re.escape(name)}\b")) if name in self.text else []
        words = (use for line in lines for use in scan(self.lines[line - 1], line) if use.name == name)
        return [self._with_ruby_call(use) for use in words if self.outline.token(use.line, use.column) == "name"]

    def _with_ruby_call(self, use: Use) -> Use:
        """Ruby calls need no brackets, so any name but a local's is one. A symbol is one only in a callback."""
        if use.called or family(self.path) != "rb" or use.name[0].isupper():
            return use
        if use.qualifier is None and self.lines[use.line - 1][: use.column].endswith(":"):
            options = re.search(r"\b(?:only|except):", self.lines[use.line - 1][: use.column])
            return use._replace(called=use.line in self.callbacks and not options)
        return use._replace(called=use.qualifier is not None or use.name not in self._ruby_locals)

    @cached_property
    def _ruby_locals(self) -> frozenset[str]:
        return frozenset(_USE.findall(" ".join(map("".join, _RUBY_LOCALS.findall(self.text)))))

    @cached_property
    def callbacks(self) -> list[int]:
        """Return the lines such as Rails' `before_action`, which run code around the methods of their class."""
        return list(self.lines_with(_CALLBACK)) if family(self.path) == "rb" else []

    def imported_names(self, binding: Binding) -> list[str]:
        """Return what an import is called in this file. `require "secure_random"` is taken to give `SecureRandom`."""
        if binding.local != "*":
            return [binding.local]
        module = normalise_name("".join(binding.module[-1:]))
        return sorted(word for word in set(_USE.findall(self.text)) if normalise_name(word) == module)

    def definitions(self, name: str) -> list[list[Definition]]:
        """Return each definition of a name, as a list of scopes that ends with it."""
        if name not in self._definitions:
            self._definitions[name] = self._find(name)
        return self._definitions[name]

    def _find(self, name: str) -> list[list[Definition]]:
        found = {}
        for use in self.mentions(name):
            scopes = self.outline.scopes(use.line, use.column)
            if scopes and scopes[-1].declares(name, use.line) and not self.imports_at(use.line):
                found[use.line] = scopes
        return list(found.values())

    @cached_property
    def default_export(self) -> tuple[int, str] | None:
        """Return the line of a JavaScript default export, and its name if it has one."""
        match = _DEFAULT_EXPORT.search(self.text)
        return (self.text.count("\n", 0, match.start()) + 1, match[1]) if match else None

    @cached_property
    def imports(self) -> list[tuple[int, int]]:
        spans = import_spans(self.lines)
        return [span for span in spans if self.outline.token(span[0], indent(self.lines[span[0] - 1])) != "text"]

    def imports_at(self, line: int) -> bool:
        return any(start <= line <= end for start, end in self.imports)

    @cached_property
    def bindings(self) -> list[Binding]:
        statements = ("\n".join(self.lines[start - 1 : end]) for start, end in self.imports)
        return [binding for statement in statements for binding in bindings(self.path, statement)]

    @cached_property
    def bound(self) -> dict[str, Binding]:
        return {binding.local: binding for binding in self.bindings}
