"""The reviewed revision as masked text. It never touches the working tree, so it reads the same on a later day."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from lensgate.adapters.git.objects import REGULAR, blobs, list_tree
from lensgate.adapters.git.repository import Repository
from lensgate.domain.binary import classify, has_binary_name, has_source_name
from lensgate.domain.change import Revision
from lensgate.domain.diff.notebooks import is_notebook, strip_outputs
from lensgate.domain.errors import GitError
from lensgate.domain.globs import Globs, matches
from lensgate.domain.masking import mask, mask_as_released, mask_line
from lensgate.domain.text import decode, decode_path, split_lines, wide_encoding

MAX_FILE_BYTES = 8 << 20
"""A larger file is still reviewed through its hunks, but gives no surrounding code."""

_SEARCHED_TEXT_KEPT = 100_000_000
_GREP = ("grep", "--text", "--no-textconv", "--no-color", "--no-column", "--no-recurse-submodules", "-z", "-n")
_MATCH = re.compile(rb"[0-9a-f]+:([^\0]+)\0(\d+)\0([^\n]*)\n")


class Hit(NamedTuple):
    path: str
    line: int
    text: str


def shown_text(path: str, text: str, *, as_released: bool = False) -> str:
    """Return a whole file as a model may see it, or as release 0.1.0 showed it."""
    if as_released:
        return mask_as_released(text)
    return mask(strip_outputs(text) if is_notebook([path]) else text)


class Snapshot:
    """A revision's text files. Thread-safe: its caches come from pinned objects and never change."""

    def __init__(self, revision: Revision, exclude: Sequence[str], *, as_released: bool = False) -> None:
        self._shown = partial(shown_text, as_released=as_released)
        self._repo = Repository(Path(revision.root))
        self._revision = revision
        self._exclude = Globs(exclude)
        self._search_lock = Lock()
        self._unmasked: dict[str, str] = {}
        self._kept = 0

    def as_released(self, revision: Revision) -> "Snapshot":
        """Return a snapshot that masks as release 0.1.0 did. It is for digests only: see `Change.as_released`."""
        return Snapshot(revision, self._exclude, as_released=True)

    def paths(self) -> list[str]:
        return sorted(self._committed_text | self._overlay.keys())

    def read(self, path: str) -> str | None:
        return self.read_many([path]).get(path)

    def read_many(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the masked text of each path that is a text file."""
        wanted = list(dict.fromkeys(paths))
        texts = {path: self._overlay[path] for path in wanted if path in self._overlay}
        committed = [path for path in wanted if path in self._committed]
        texts |= {path: self._shown(path, decode(data)) for path, data in self._text_blobs(committed)}
        return {path: texts[path] for path in wanted if path in texts}

    def candidates(self, needles: Sequence[str], paths: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return those of the text files that may hold a needle, and those that are too large to search.

        The first list comes from unmasked text, so it can confirm a guess at a secret. It only says which files are
        worth masking: nothing may be shown, counted or cut off by it.
        """
        with self._search_lock:
            found, unread = set(), set(paths)
            for path, text in self._searchable(paths):
                unread.remove(path)
                if any(needle in text for needle in needles):
                    found.add(path)
        return sorted(found), sorted(unread)

    def _searchable(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        known = self._unmasked | self._overlay
        yield from ((path, known[path]) for path in paths if path in known)
        for path, data in self._text_blobs([path for path in paths if path not in known]):
            yield path, (text := decode(data))
            if self._kept < _SEARCHED_TEXT_KEPT:
                self._unmasked[path] = text
                self._kept += len(text)

    @cached_property
    def oversized(self) -> list[str]:
        """Return the files that are too large to tell whether they are text, and so are not among `paths`."""
        unsure = [path for path in self._committed if path not in self._committed_text and not has_binary_name(path)]
        found = zip(unsure, blobs(self._repo, [self._committed[path] for path in unsure]), strict=True)
        return [path for path, blob in found if blob.size > MAX_FILE_BYTES]

    def grep(self, words: Sequence[str]) -> list[Hit]:
        """Return the lines that contain any of the words as a whole word."""
        words = sorted({word for word in words if word and "\n" not in word and "\0" not in word})
        if not words:
            return []
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)")
        hits = list(self._grep_commit(words, pattern.pattern))
        for path, data in self._text_blobs(self._wide):
            hits += [hit._replace(text=mask_line(hit.text)) for hit in _lines_with(words, path, decode(data))]
        for path, text in self._overlay.items():
            hits += _lines_with(words, path, text)
        # Matching the masked line keeps a search from confirming a guess at a secret.
        return sorted(hit for hit in hits if pattern.search(hit.text))

    def _grep_commit(self, words: Sequence[str], pattern: str) -> Iterator[Hit]:
        if self._revision.commit is None:
            return
        search = partial(self._search, self._revision.commit)
        try:
            # With fixed strings, git reads every file once for each word.
            output = search(["-P"], pattern)
        except GitError:  # This git was built without PCRE, or the pattern is too long for it.
            output = search(["-w", "-F"], "\n".join(words))
        narrow = self._committed_text.difference(self._wide)
        for match in _MATCH.finditer(output):
            if (path := decode_path(match[1])) in narrow:
                yield Hit(path, int(match[2]), mask_line(match[3].decode("utf-8-sig", "backslashreplace")))

    def _search(self, commit: str, flags: Sequence[str], patterns: str) -> bytes:
        stdin = patterns.encode(errors="replace")
        return self._repo.run(*_GREP, *flags, "-f", "-", commit, "--", stdin=stdin, ok=(0, 1))

    @cached_property
    def _overlay(self) -> dict[str, str]:
        overlay = self._revision.overlay
        return {path: text for path, text in overlay.items() if text is not None and not matches(path, self._exclude)}

    @cached_property
    def _committed(self) -> dict[str, str]:
        """Return object ids by path, for the regular files that are neither excluded nor overlaid."""
        tree = list_tree(self._repo, self._revision.commit) if self._revision.commit else {}
        return {
            path: entry.oid
            for path, entry in tree.items()
            if entry.mode in REGULAR and path not in self._revision.overlay and not matches(path, self._exclude)
        }

    @cached_property
    def _committed_text(self) -> frozenset[str]:
        """Return the text files' paths. Content is read only where the name does not tell, which skips images."""
        source = {path for path in self._committed if has_source_name(path)}
        unsure = [path for path in self._committed if path not in source and not has_binary_name(path)]
        return frozenset(source | {path for path, _ in self._text_blobs(unsure)})

    @cached_property
    def _wide(self) -> list[str]:
        """Return the committed files in UTF-16 or UTF-32, which `git grep` cannot search."""
        if self._revision.commit is None:
            return []
        try:
            names = self._search(self._revision.commit, ["-P", "-l"], r"\x00").split(b"\0")
            suspects = self._committed_text & {decode_path(name.partition(b":")[2]) for name in names}
        except GitError:  # This git was built without PCRE.
            suspects = self._committed_text
        return [path for path, data in self._text_blobs(sorted(suspects)) if wide_encoding(data)]

    def _text_blobs(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        for path, blob in zip(paths, blobs(self._repo, [self._committed[path] for path in paths]), strict=True):
            if blob.size <= MAX_FILE_BYTES and classify([path], data := blob.read()) == "text":
                yield path, data


def _lines_with(words: Sequence[str], path: str, text: str) -> list[Hit]:
    present = [word for word in words if word in text]
    lines = enumerate(split_lines(text), 1) if present else ()
    return [Hit(path, number, line) for number, line in lines if any(word in line for word in present)]
