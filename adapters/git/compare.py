"""Turn changed files into patches.

git is not asked for the repository's own diff, which attributes and settings can blank, reword or renumber. Each side
is classified and decoded here and written to a private folder, and one `git diff --no-index` compares the copies.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO

from lensgate.adapters.git.entries import DiffEntry, Side
from lensgate.adapters.git.objects import REGULAR, SUBMODULE, Blob, blobs
from lensgate.adapters.git.process import stream
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import MAX_FILE_BYTES
from lensgate.adapters.git.trees import FileFacts
from lensgate.adapters.git.worktree import open_on_disk
from lensgate.domain.binary import SAMPLE_BYTES, classify
from lensgate.domain.change import Content
from lensgate.domain.diff.notebooks import is_notebook, strip_outputs
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import MAX_DIFF_BYTES, Patch, check_file_count, check_size
from lensgate.domain.diff.working_tree_encoding import to_review, to_stored
from lensgate.domain.errors import GitError
from lensgate.domain.text import decode, wide_encoding

_DIFF = ("diff", "--no-index", "--text", "--no-renames", "--no-color", "--no-ext-diff", "--", "a", "b")


def compare(
    repo: Repository,
    entries: Sequence[DiffEntry],
    exclude: Sequence[str],
    *,
    overlay: bool,
    facts: FileFacts | None = None,
) -> tuple[list[Patch], dict[str, str | None]]:
    """Return the patches, sorted by path, and optionally the unmasked overlay that makes the old revision the new."""
    check_file_count(len(entries))
    entries, facts = sorted(entries, key=lambda entry: entry.path), facts or FileFacts()
    patches = [_patch(entry, facts) for entry in entries]
    wanted = {
        number: DiffEntry(None, entry.new) if patch.leaves_exclusion(exclude) else entry
        for number, (entry, patch) in enumerate(zip(entries, patches, strict=True))
        if patch.content == "text" and not patch.is_excluded(exclude)
    }
    texts: dict[str, str | None] = {side.path: None for entry in entries for side in entry.sides if overlay}
    oids = [side.oid for entry in wanted.values() for side in entry.sides if side.oid and side.mode != SUBMODULE]
    growth = 0
    try:
        with tempfile.TemporaryDirectory(prefix="lensgate-") as name, closing(blobs(repo, oids)) as stored:
            scratch = Path(name).resolve()
            (scratch / "a").mkdir()
            (scratch / "b").mkdir()
            for number, entry in wanted.items():
                patch, copies = patches[number], (scratch / "a" / str(number), scratch / "b" / str(number))
                new_is_text = _copy_both(repo, entry, patch, stored, copies, facts)
                # The diff is at least this large, so a hopeless one is refused before git works on it.
                before, after = (copy.stat().st_size if copy.exists() else 0 for copy in copies)
                growth += abs(after - before)
                check_size(growth)
                if patch.new_mode in REGULAR and (overlay or patch.path in facts.new_encodings):
                    texts[patch.path] = _text(copies[1]) if new_is_text and after <= MAX_FILE_BYTES else None
            for found in parse_diff(_diff(scratch), "git's diff"):
                patches[int(found.path.rpartition("/")[2])].hunks = found.hunks
    except OSError as error:
        raise GitError(f"Cannot copy the changed files: {error.strerror}.", "Free some space, or set TMPDIR.") from None
    return patches, texts


def _patch(entry: DiffEntry, facts: FileFacts) -> Patch:
    old, new = entry
    patch = Patch(
        old.path if old else None, new.path if new else None, old.mode if old else None, new.mode if new else None
    )
    patch.links = facts.links.get(patch.path, ())
    if any(side.path in facts.encrypted and side.mode in REGULAR for side in entry.sides):
        patch.withhold("filter")
    return patch


def _copy_both(
    repo: Repository, entry: DiffEntry, patch: Patch, stored: Iterator[Blob], copies: Sequence[Path], facts: FileFacts
) -> bool:
    """Copy both sides and classify the patch. Return whether the new side is text."""
    names = [patch.old or ""], [patch.path, *patch.links]
    sides = list(zip(entry, names, copies, (facts.old_encodings, facts.new_encodings), strict=True))
    old, new = (
        _copy(repo, side, stored, copy, called, encodings.get(side.path), alone=None in entry) if side else None
        for side, called, copy, encodings in sides
    )
    if new == "withheld":
        patch.withhold("bytes")
    elif "text" not in (old, new):
        patch.content = "binary"
    if patch.content != "text":
        for copy in copies:
            copy.unlink(missing_ok=True)
    elif any(notebooks := [side and is_notebook(called, executable=side.executable) for side, called, *_ in sides]):
        before, after = (strip_outputs(_text(copy)) if notebooks[at] else _text(copy) for at, copy in enumerate(copies))
        patch.without_outputs = before, after
    return new == "text"


def _copy(
    repo: Repository,
    side: Side,
    stored: Iterator[Blob],
    copy: Path,
    names: Sequence[str],
    encoding: str | None,
    *,
    alone: bool,
) -> Content:
    if side.mode == SUBMODULE:
        copy.write_bytes(f"Subproject commit {side.oid}\n".encode())
        return "text"
    source: Blob | IO[bytes]
    with ExitStack() as opened:
        if side.oid:
            source = next(stored)
            size = source.size
        else:
            source = opened.enter_context(open_on_disk(repo.root, side.path))
            size = source.seek(0, os.SEEK_END)
            source.seek(0)
        if encoding and side.mode in REGULAR:
            check_size(size // 4)
            data = source.read()
            in_git = data if side.oid else to_stored(data, encoding)
            shown = None if in_git is None else to_review(names, in_git, encoding)
            if shown is None and side.oid:
                # Where this is the old side, the new one is then shown whole.
                copy.write_bytes(b"[encoded content, %d bytes]\n" % size)
                return "withheld"
            source = io.BytesIO(data if shown is None else shown)
        return _write(side, names, source, size, copy, alone=alone)


def _write(
    side: Side, names: Sequence[str], source: Blob | IO[bytes], size: int, copy: Path, *, alone: bool
) -> Content:
    data = source.read(SAMPLE_BYTES)
    content = classify(names, data, executable=side.executable) if side.mode in REGULAR else "text"
    if content == "text" and wide_encoding(data):
        check_size(size // 4)
        data += source.read()
        content, data = classify(names, data, executable=side.executable), decode(data).encode()
    elif content == "text":
        check_size(size if alone else 0)
        if side.to_lf and size <= MAX_DIFF_BYTES:
            data = (data + source.read()).replace(b"\r\n", b"\n")
    with copy.open("wb") as target:
        if content == "text":
            target.write(data)
            shutil.copyfileobj(source, target)
        else:  # Shown only where the other side is text.
            target.write(b"[binary content, %d bytes]\n" % size)
    return content


def _text(copy: Path) -> str:
    return decode(copy.read_bytes()) if copy.exists() else ""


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
