"""Cache the files read, parsed and searched, and batch the reads still needed.

A search is a generator that yields what it needs next. Many run in step, so that one git process serves them all.
The cache never changes a result.
"""

import re
from collections import OrderedDict
from collections.abc import Generator, Iterable, Sequence
from functools import cached_property
from threading import RLock
from typing import NamedTuple, TypeVar

from lensgate.adapters.code.c_outline import COutline
from lensgate.adapters.code.imports import ModuleIndex
from lensgate.adapters.code.languages import BINDING_GRAMMARS, GRAMMARS, family
from lensgate.adapters.code.names import may_declare
from lensgate.adapters.code.outline import Outline, PlainOutline
from lensgate.adapters.code.source import SourceFile
from lensgate.adapters.code.syntax import parse
from lensgate.adapters.git.snapshot import Hit, Snapshot
from lensgate.domain.binary import extension
from lensgate.domain.surrounding_code import LONGEST_LINE

T = TypeVar("T")

LARGEST_PARSED = 500_000
# A tree takes some 25 times the memory of its text.
_PARSED_TEXT_KEPT = 3_000_000
_WORD = re.compile(r"\[MASKED:[^\]]{0,60}\]|\w++")


class SearchRequest(NamedTuple):
    paths: Sequence[str] = ()
    words: Sequence[str] = ()


Search = Generator[SearchRequest, None, T]


def batch_searches(searches: Sequence[Search[T]]) -> Search[list[T]]:
    """Run searches in step. Word searches wait until no file is left to read, as a grep costs the most."""
    results: dict[int, T] = {}
    waiting = dict.fromkeys(range(len(searches)), SearchRequest())
    ready = list(waiting)
    while waiting:
        for index in ready:
            try:
                waiting[index] = next(searches[index])
            except StopIteration as stop:
                results[index] = stop.value
                del waiting[index]
        if ready := [index for index, need in waiting.items() if not need.words]:
            yield SearchRequest(paths=[path for index in ready for path in waiting[index].paths])
        elif ready := list(waiting):
            yield SearchRequest(words=[word for need in waiting.values() for word in need.words])
    return [results[index] for index in range(len(searches))]


class SourceCache:
    def __init__(self, snapshot: Snapshot, *, for_binding: bool = False) -> None:
        """`for_binding` outlines each file as it was outlined for every stored decision, even where that is cruder."""
        self._for_binding = for_binding
        self.snapshot = snapshot
        self._lock = RLock()
        self._parse_lock = RLock()
        self._sources: dict[str, SourceFile | None] = {}
        self._hits: dict[str, dict[str, list[Hit]]] = {}
        self._declaring: dict[tuple[str, str], frozenset[str]] = {}
        self._outlines: OrderedDict[SourceFile, Outline] = OrderedDict()
        self._parsed = 0

    @cached_property
    def modules(self) -> ModuleIndex:
        return ModuleIndex(self.snapshot.paths())

    def run(self, search: Search[T]) -> T:
        while True:
            try:
                need = next(search)
            except StopIteration as stop:
                result: T = stop.value
                return result
            self.sources(need.paths)
            self._grep(need.words)

    def sources(self, paths: Sequence[str]) -> list[SourceFile]:
        """Return the files that can be read, in the order given."""
        if missing := sorted({path for path in paths if path not in self._sources}):
            texts = self.snapshot.read_many(missing)
            for path in missing:
                self._sources.setdefault(path, SourceFile(path, texts[path], self._outline) if path in texts else None)
        return [source for path in paths if (source := self._sources[path])]

    def unlisted(self, path: str, text: str) -> SourceFile:
        """Return a file that is not in the revision, such as the former version of a changed one."""
        return SourceFile(path, text, self._outline)

    def lines(self, path: str) -> list[str]:
        return self.sources([path])[0].lines

    def hits(self, word: str, origin: str) -> list[Hit]:
        """Return the lines that contain a word already searched for, in the language of `origin`."""
        return self._hits[word].get(family(origin), [])

    def declaring(self, word: str, origin: str) -> frozenset[str]:
        """Return the files among the word's hits that may define it."""
        if (key := (word, family(origin))) not in self._declaring:
            self._declaring[key] = frozenset(hit.path for hit in self.hits(word, origin) if may_declare(word, hit.text))
        return self._declaring[key]

    def _grep(self, words: Iterable[str]) -> None:
        if not words:
            return
        with self._lock:
            found: dict[str, dict[str, list[Hit]]] = {word: {} for word in words if word not in self._hits}
            for hit in self.snapshot.grep(sorted(found)) if found else ():
                if len(hit.text) <= LONGEST_LINE:
                    for word in found.keys() & _WORD.findall(hit.text):
                        found[word].setdefault(family(hit.path), []).append(hit)
            self._hits.update(found)

    def _outline(self, source: SourceFile) -> Outline:
        with self._parse_lock:
            if source in self._outlines:
                self._outlines.move_to_end(source)
                return self._outlines[source]
            grammar = (BINDING_GRAMMARS if self._for_binding else GRAMMARS).get(extension(source.path))
            plain = COutline if family(source.path) == "c" and not self._for_binding else PlainOutline
            size = len(source.text)
            minified = size > LONGEST_LINE * (len(source.lines) + 1) // 2
            parsed = grammar and size <= LARGEST_PARSED and not minified and parse(grammar, source.text, source.lines)
            outline = self._outlines[source] = parsed or plain(source.lines)
            self._parsed += min(size, LARGEST_PARSED)
            while self._parsed > _PARSED_TEXT_KEPT:
                self._parsed -= min(len(self._outlines.popitem(last=False)[0].text), LARGEST_PARSED)
            return outline
