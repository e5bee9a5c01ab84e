"""All the code that holds or encloses a finding, whichever of its lines is cited.

A decision lapses when this changes, and covers other wordings of its claim while it does not.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from lensgate.adapters.code.outline import Definition, PlainOutline, indent
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.code.source import SourceFile
from lensgate.domain.base import digest
from lensgate.domain.change import Change, Line
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.validation import cited_lines
from lensgate.domain.voting.findings import Finding
from lensgate.stages.bound_code import BoundDiff, is_filler

_LITERAL = r"""(?:"[^"$#]*+"|'[^']*+')"""
_ONLY_IMPORTS = re.compile(
    rf"(?:(?:const|let|var) [\w$\s{{}},:]++=\s*+)?(?:require|include)\w*+[ (]++{_LITERAL}\)?[\w.]*+;?"
    r"|(?!const |let |var |require|include|import\s*+\(\s*+[^\s\"]++\)|import\()[^;]*+;?"
)
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)[^\n'\"`]*+$", re.MULTILINE)
_CLOSES = re.compile(r"(?:\}[);]*+|end)(?:\s++(?:#|//|/\*).*)?")
_CONTINUES = re.compile(r"[)\]}{]|(?:else|elif|elsif|except|catch|finally|rescue)\b")


class EnclosingCode:
    """The reviewed revision, read for the code around findings."""

    def __init__(self, change: Change, code: CodeReader) -> None:
        files = {file.path: file for file in change.files}
        self._diff = cache(lambda path: BoundDiff(files[path]) if path in files else None)
        self._code = code
        self._file = cache(self._read)

    def region(self, finding: Finding | LensFinding) -> str:
        """Return the digest that a decision holds. It is empty for a lens's finding that cites no line."""
        if isinstance(finding, Finding):
            return digest(finding.file, self.text(finding), length=16)
        evidence = finding.evidence
        if evidence.path and evidence.kind in ("file_line", "file_range") and (file := self._file(evidence.path)):
            lines = cited_lines(evidence) if evidence.kind == "file_range" else [evidence.line or 1]
            return digest(file.around(lines), length=16)
        return ""

    def text(self, finding: Finding) -> str:
        """Return a digest of the code alone, which a rename leaves as it is. With no source, the file's diff counts."""
        if finding.side != "file" and (file := self._file(finding.file)):
            return file.around(file.beside(finding.line) if finding.side == "removed" else [finding.line])
        return diff.changed_lines if (diff := self._diff(finding.file)) else ""

    def names(self, path: str, line: Line) -> str:
        """Return the names of the definitions around a line. A removed line takes those of the code above it."""
        file = self._file(path)
        numbers = file.beside(line.number)[:1] if file and line.sign == "-" else [line.number]
        return file.names(numbers[0]) if file and numbers else ""

    def lines(self, path: str) -> Sequence[str]:
        return file.lines if (file := self._file(path)) else ()

    def _read(self, path: str) -> "_File | None":
        source, diff = self._code.source(path), self._diff(path)
        return _File(source, diff.secrets if diff else {}) if source and source.lines else None


class _File:
    def __init__(self, source: SourceFile, secrets: dict[int, str]) -> None:
        self._source, self._secrets, self.lines = source, secrets, source.lines
        self._digest = cache(self._digest_of)

    def around(self, numbers: Sequence[int]) -> str:
        """Return a digest of the code that holds the lines. A line can start in one definition and end outside it."""
        wanted = [n for n in numbers if 1 <= n <= len(self.lines) and (len(numbers) == 1 or self.lines[n - 1].strip())]
        return digest(*sorted({self._digest(chain) for n in wanted for chain in self._chains(n)}))

    def names(self, number: int) -> str:
        scopes = self._source.scopes(number) if 1 <= number <= len(self.lines) else ()
        return ".".join(scope.name for scope in scopes if scope.kind not in ("statement", "value"))

    def beside(self, number: int) -> list[int]:
        """Return the nearest line of code on each side of a removal."""
        size = len(self.lines)
        sides = (range(min(number - 1, size), 0, -1), range(max(number, 1), size + 1))
        return [found for side in sides if (found := next(filter(self._is_code, side), 0))]

    def _is_code(self, number: int) -> bool:
        return not is_filler(self._source.path, self.lines[number - 1])

    def _chains(self, number: int) -> set[tuple[Definition, ...]]:
        """Return the definitions around each end of a line, down to the outermost function. None means top level."""
        text = self.lines[number - 1]
        last = max(len(_TRAILING_COMMENT.sub("", text).rstrip("; \t\r")) - 1, indent(text))
        chains = set()
        for column in {indent(text), last}:
            sure = [scope for scope in self._source.outline.scopes(number, column) if self._is_definition(scope)]
            depth = next((at for at, scope in enumerate(sure, 1) if scope.kind != "type"), len(sure))
            chains.add(tuple(sure[:depth]))
        return chains

    def _is_definition(self, scope: Definition) -> bool:
        """With no grammar, a definition must be closed where it was opened, or its end may lie further down."""
        if scope.kind in ("statement", "value"):
            return False
        if not isinstance(self._source.outline, PlainOutline):
            return True
        header, last = self.lines[scope.head_end - 1], self.lines[min(scope.end, len(self.lines)) - 1]
        return scope.end > scope.head_end and indent(last) == indent(header) and bool(_CLOSES.fullmatch(last.strip()))

    def _digest_of(self, chain: tuple[Definition, ...]) -> str:
        if not chain:
            return digest(*map(self._row, self._top_level))
        *outer, whole = chain
        numbers = {*range(whole.start, min(whole.end, len(self.lines)) + 1), *self._headers_above(whole.start)}
        numbers.update(n for scope in outer for n in range(scope.start, scope.head_end + 1))
        above, text = ("\n".join(self.lines[a:b]) for a, b in ((0, whole.start - 1), (whole.start - 1, whole.end)))
        return digest(str(above.count(text)), *map(self._row, sorted(numbers)))

    def _headers_above(self, number: int) -> Iterator[int]:
        """Yield the lines that open the blocks around a line, such as an `if`, and the branches before an `else`."""
        depth = indent(self.lines[number - 1])
        for above in range(number - 1, 0, -1):
            if depth == 0:
                return
            text = self.lines[above - 1]
            if indent(text) < depth and self._is_code(above):
                yield above
                depth = indent(text) + bool(_CONTINUES.match(text, indent(text)))

    @cached_property
    def _top_level(self) -> list[int]:
        """Return the lines that hold top-level code. An import counts if its statement does anything more."""
        skipped: set[int] = set()
        for start, end in self._source.imports:
            if _ONLY_IMPORTS.fullmatch(_TRAILING_COMMENT.sub("", "\n".join(self.lines[start - 1 : end])).strip()):
                skipped.update(range(start, end + 1))
        found: list[int] = []
        number = 1
        while number <= len(self.lines):
            last = number
            if number not in skipped and self._is_code(number):
                outer = self._source.scopes(number)[0]
                last = max(number, min(outer.end, len(self.lines)))
                if not self._is_definition(outer):
                    found += range(number, last + 1)
                elif () in self._chains(last):
                    found.append(last)
            number = last + 1
        return found

    def _row(self, number: int) -> str:
        return self.lines[number - 1].rstrip() + self._secrets.get(number, "")
