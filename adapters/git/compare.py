"""Turn changed files into patches.

git is not asked for the repository's own diff, which attributes and settings can blank, reword or renumber. Each side
is classified and decoded here and written to a private folder, and one `git diff --no-index` compares the copies.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO

from lensgate.adapters.git.entries import Entry, Side
from lensgate.adapters.git.objects import REGULAR, SUBMODULE, Blob, blobs
from lensgate.adapters.git.process import stream
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import MAX_FILE_BYTES
from lensgate.adapters.git.worktree import open_on_disk
from lensgate.domain.binary import SAMPLE_BYTES, is_binary
from lensgate.domain.diff.limits import MAX_DIFF_BYTES, check_file_count, check_size
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import Patch
from lensgate.domain.errors import GitError
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, wide_encoding

_DIFF = ("diff", "--no-index", "--text", "--no-renames", "--no-color", "--no-ext-diff", "--", "a", "b")


def compare(
    repo: Repository, entries: Sequence[Entry], exclude: Sequence[str], *, overlay: bool
) -> tuple[list[Patch], dict[str, str | None]]:
    """The patches, sorted by path, and on request the overlay that turns the old revision into the new."""
    check_file_count(len(entries))
    entries = sorted(entries, key=lambda entry: entry.path)
    patches = [_patch(entry) for entry in entries]
    wanted = {number: entry for number, entry in enumerate(entries) if not patches[number].is_excluded(exclude)}
    texts: dict[str, str | None] = {side.path: None for entry in entries for side in entry.sides if overlay}
    try:
        with tempfile.TemporaryDirectory(prefix="lensgate-") as name:
            scratch = Path(name).resolve()
            for number, old_is_text, new_is_text in _copy_all(repo, wanted, scratch):
                new = entries[number].new
                if not old_is_text and not new_is_text:
                    patches[number].content = "binary"
                elif overlay and new and new_is_text and new.mode in REGULAR:
                    texts[new.path] = _masked_text(scratch / "b" / str(number))
            for found in parse_diff(_diff(scratch), "git's diff"):
                patches[int(found.path.rpartition("/")[2])].hunks = found.hunks
    except OSError as error:
        raise GitError(f"Cannot copy the changed files: {error.strerror}.", "Free some space, or set TMPDIR.") from None
    return patches, texts


def _patch(entry: Entry) -> Patch:
    old, new = entry
    return Patch(
        old.path if old else None, new.path if new else None, old.mode if old else None, new.mode if new else None
    )


def _copy_all(repo: Repository, entries: dict[int, Entry], scratch: Path) -> Iterator[tuple[int, bool, bool]]:
    """Write `a/N` and `b/N` for each entry, and tell which of the two are text."""
    (scratch / "a").mkdir()
    (scratch / "b").mkdir()
    oids = [side.oid for entry in entries.values() for side in entry.sides if side.oid and side.mode != SUBMODULE]
    growth = 0
    with closing(blobs(repo, oids)) as stored:
        for number, entry in entries.items():
            copies = scratch / "a" / str(number), scratch / "b" / str(number)
            old = _copy(repo, entry.old, stored, copies[0], alone=entry.new is None)
            new = _copy(repo, entry.new, stored, copies[1], alone=entry.old is None)
            if not old and not new:
                for copy in copies:
                    copy.unlink(missing_ok=True)
            # The diff is at least this large, so a hopeless one is refused before git works on it.
            before, after = (copy.stat().st_size if copy.exists() else 0 for copy in copies)
            growth += abs(after - before)
            check_size(growth)
            yield number, old, new


def _copy(repo: Repository, side: Side | None, stored: Iterator[Blob], copy: Path, *, alone: bool) -> bool:
    if side is None:
        return False
    if side.mode == SUBMODULE:
        copy.write_bytes(f"Subproject commit {side.oid}\n".encode())
        return True
    if side.oid:
        blob = next(stored)
        return _write(side, blob, blob.size, copy, alone)
    with open_on_disk(repo.root, side.path) as source:
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        return _write(side, source, size, copy, alone)


def _write(side: Side, source: Blob | IO[bytes], size: int, copy: Path, alone: bool) -> bool:
    head = source.read(SAMPLE_BYTES)
    if side.mode in REGULAR and is_binary(side.path, head, executable=side.mode == "100755"):
        # Shown only where the other side is text.
        copy.write_bytes(b"[binary content, %d bytes]\n" % size)
        return False
    if alone:
        check_size(size)
    with copy.open("wb") as target:
        if wide_encoding(head):
            check_size(size // 4)
            target.write(decode(head + source.read()).encode())
        elif side.to_lf and size <= MAX_DIFF_BYTES:
            target.write((head + source.read()).replace(b"\r\n", b"\n"))
        else:
            target.write(head)
            shutil.copyfileobj(source, target)
    return True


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
