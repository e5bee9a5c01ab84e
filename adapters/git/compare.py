"""Turn changed files into patches.

git is not asked for the repository's own diff, which attributes and settings can blank, reword or renumber. Each side
is classified and decoded here and written to a private folder, and one `git diff --no-index` compares the copies.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO, Literal

from lensgate.adapters.git.encodings import Encodings, read_sides
from lensgate.adapters.git.entries import DiffEntry, Side
from lensgate.adapters.git.objects import REGULAR, SUBMODULE, SYMLINK, Blob, blobs
from lensgate.adapters.git.process import stream
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import MAX_FILE_BYTES
from lensgate.adapters.git.worktree import open_on_disk
from lensgate.domain.binary import CHUNK_BYTES, SAMPLE_BYTES, is_binary
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import MAX_DIFF_BYTES, Patch, check_file_count, check_size
from lensgate.domain.diff.unreviewed import mark_linked
from lensgate.domain.diff.working_tree_encoding import to_review, to_stored
from lensgate.domain.errors import GitError
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, decode_path, wide_encoding

_DIFF = ("diff", "--no-index", "--text", "--no-renames", "--no-color", "--no-ext-diff", "--", "a", "b")
_LONGEST_LINK = 4096

Content = Literal["text", "binary", "withheld"]


def compare(
    repo: Repository,
    entries: Sequence[DiffEntry],
    exclude: Sequence[str],
    *,
    overlay: bool,
    encodings: Encodings | None = None,
) -> tuple[list[Patch], dict[str, str | None]]:
    """Return the patches, sorted by path, and optionally the overlay that turns the old revision into the new."""
    check_file_count(len(entries))
    entries = sorted(entries, key=lambda entry: entry.path)
    patches = [_patch(entry) for entry in entries]
    encodings = encodings or Encodings()
    links = read_sides(repo, [new for _, new in entries if new and new.mode == SYMLINK], _LONGEST_LINK)
    mark_linked(patches, {path: decode_path(target) for path, target in links.items()}, exclude)
    wanted = {
        number: DiffEntry(None, entry.new) if patch.leaves_exclusion(exclude) else entry
        for number, (entry, patch) in enumerate(zip(entries, patches, strict=True))
        if not patch.is_excluded(exclude)
    }
    texts: dict[str, str | None] = {side.path: None for entry in entries for side in entry.sides if overlay}
    try:
        with tempfile.TemporaryDirectory(prefix="lensgate-") as name:
            scratch = Path(name).resolve()
            for number, content, new_is_text in _copy_all(repo, wanted, encodings, scratch):
                new = entries[number].new
                patches[number].content = content
                if new and new.mode in REGULAR and (overlay or new.path in encodings.new):
                    texts[new.path] = _masked_text(scratch / "b" / str(number)) if new_is_text else None
            for found in parse_diff(_diff(scratch), "git's diff"):
                patches[int(found.path.rpartition("/")[2])].hunks = found.hunks
    except OSError as error:
        raise GitError(f"Cannot copy the changed files: {error.strerror}.", "Free some space, or set TMPDIR.") from None
    return patches, texts


def _patch(entry: DiffEntry) -> Patch:
    old, new = entry
    return Patch(
        old.path if old else None, new.path if new else None, old.mode if old else None, new.mode if new else None
    )


def _copy_all(
    repo: Repository, entries: dict[int, DiffEntry], encodings: Encodings, scratch: Path
) -> Iterator[tuple[int, Content, bool]]:
    """Write `a/N` and `b/N` for each entry. Yield N, the kind of content, and whether the new side is text."""
    (scratch / "a").mkdir()
    (scratch / "b").mkdir()
    oids = [side.oid for entry in entries.values() for side in entry.sides if side.oid and side.mode != SUBMODULE]
    growth = 0
    with closing(blobs(repo, oids)) as stored:
        for number, entry in entries.items():
            copies = scratch / "a" / str(number), scratch / "b" / str(number)
            old = _copy(repo, entry.old, stored, copies[0], encodings.old, alone=entry.new is None)
            new = _copy(repo, entry.new, stored, copies[1], encodings.new, alone=entry.old is None)
            binary = {old, new} <= {"binary", None}
            content: Content = "withheld" if new == "withheld" else "binary" if binary else "text"
            if content != "text":
                for copy in copies:
                    copy.unlink(missing_ok=True)
            # The diff is at least this large, so a hopeless one is refused before git works on it.
            before, after = (copy.stat().st_size if copy.exists() else 0 for copy in copies)
            growth += abs(after - before)
            check_size(growth)
            yield number, content, new == "text"


def _copy(
    repo: Repository,
    side: Side | None,
    stored: Iterator[Blob],
    copy: Path,
    encodings: Mapping[str, str],
    *,
    alone: bool,
) -> Content | None:
    if side is None:
        return None
    if side.mode == SUBMODULE:
        copy.write_bytes(f"Subproject commit {side.oid}\n".encode())
        return "text"
    encoding = encodings.get(side.path) if side.mode in REGULAR else None
    if side.oid:
        blob = next(stored)
        size = blob.size
        return _convert(side, blob, size, copy, encoding) if encoding else _write(side, blob, size, copy, alone)
    with open_on_disk(repo.root, side.path) as source:
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        return _convert(side, source, size, copy, encoding) if encoding else _write(side, source, size, copy, alone)


def _convert(side: Side, source: Blob | IO[bytes], size: int, copy: Path, encoding: str) -> Content:
    check_size(size // 4)
    data = source.read()
    stored = data if side.oid else to_stored(data, encoding)
    shown = None if stored is None else to_review(stored, encoding)
    if shown is None and side.oid:
        # Where this is the old side, the new one is then shown whole.
        copy.write_bytes(b"[encoded content, %d bytes]\n" % size)
        return "withheld"
    data = data if shown is None else shown
    return _write(side, io.BytesIO(data), len(data), copy, False)


def _write(side: Side, source: Blob | IO[bytes], size: int, copy: Path, alone: bool) -> Content:
    head = source.read(SAMPLE_BYTES)
    with copy.open("wb") as target:
        target.write(head)
        rest = _copying(source, target)
        binary = side.mode in REGULAR and is_binary(side.path, head, executable=side.mode == "100755", rest=rest)
        if not binary:
            check_size(size if alone else 0)
            shutil.copyfileobj(source, target)
    if binary:
        # Shown only where the other side is text.
        copy.write_bytes(b"[binary content, %d bytes]\n" % size)
    elif wide_encoding(head):
        check_size(size // 4)
        copy.write_bytes(decode(copy.read_bytes()).encode())
    elif side.to_lf and size <= MAX_DIFF_BYTES:
        copy.write_bytes(copy.read_bytes().replace(b"\r\n", b"\n"))
    return "binary" if binary else "text"


def _copying(source: Blob | IO[bytes], target: IO[bytes]) -> Iterator[bytes]:
    while chunk := source.read(CHUNK_BYTES):
        target.write(chunk)
        yield chunk


def _masked_text(copy: Path) -> str | None:
    return mask(decode(copy.read_bytes())) if copy.stat().st_size <= MAX_FILE_BYTES else None


def _diff(scratch: Path) -> str:
    unconfigured = {
        "HOME": str(scratch),
        "XDG_CONFIG_HOME": str(scratch),
        "GIT_CEILING_DIRECTORIES": str(scratch.parent),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ATTR_NOSYSTEM": "1",
        "GIT_CONFIG_COUNT": "0",
        "GIT_CONFIG_PARAMETERS": "",
    }
    with stream(scratch, _DIFF, unconfigured, ok=(0, 1)) as output:
        data = output.read(MAX_DIFF_BYTES + 1)
        check_size(len(data))
    return data.decode("utf-8", "backslashreplace")
