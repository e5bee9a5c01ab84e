"""List changes in the working tree. Files are read as they are: no filter runs and the index is not refreshed."""

import hashlib
import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lensgate.adapters.git.entries import RAW, DiffEntry, Side, parse_raw
from lensgate.adapters.git.objects import SUBMODULE, SYMLINK
from lensgate.adapters.git.process import GitRunner, attempt
from lensgate.domain.errors import UsageError
from lensgate.domain.text import decode_path, encode_path

_LARGEST_CONVERTED = 64 << 20


def worktree_entries(repo: GitRunner, base: str | None, *folders: str) -> list[DiffEntry]:
    listing = repo.run("config", "-z", "--get-regexp", r"^(filter\..*|core\.autocrlf)$", ok=(0, 1))
    settings = dict(record.partition("\n")[::2] for record in os.fsdecode(listing).split("\0")[:-1])
    no_filters = [word for key in settings if key.startswith("filter.") for word in ("-c", f"{key}=")]
    tree = base or repo.empty_tree()
    entries = parse_raw(repo.run(*no_filters, "diff-index", *RAW, "--ignore-submodules=dirty", tree, "--", *folders))
    on_disk = [entry.path for entry in entries if entry.new and entry.new.oid is None]
    autocrlf = settings.get("core.autocrlf", "false").lower() not in ("false", "no", "off", "0")
    converted = _crlf_converted(repo, on_disk, autocrlf)
    settled = (_with_known_id(repo.root, entry, entry.path in converted) for entry in entries)
    return [entry for entry in settled if entry.old != entry.new]


def with_untracked(root: Path, entries: Iterable[DiffEntry], paths: Iterable[str]) -> list[DiffEntry]:
    by_path = {entry.path: entry for entry in entries}
    for path in paths:
        mode = disk_path(root, path).lstat().st_mode
        new = Side(path, SYMLINK if stat.S_ISLNK(mode) else "100755" if mode & stat.S_IXUSR else "100644", None)
        # After `git rm --cached`, a file is both deleted and untracked.
        by_path[path] = _with_known_id(root, DiffEntry(by_path[path].old if path in by_path else None, new), False)
    return [entry for entry in by_path.values() if entry.old != entry.new]


def disk_path(root: Path, path: str) -> Path:
    return root / os.fsdecode(encode_path(path))


@contextmanager
def open_on_disk(root: Path, path: str) -> Iterator[IO[bytes]]:
    """Open a file in the working tree. A symlink reads as its target's name, as in git."""
    place = disk_path(root, path)
    try:
        if place.is_symlink():
            source: IO[bytes] = io.BytesIO(os.readlink(os.fsencode(place)))  # noqa: PTH115 (pathlib normalises)
        elif place.is_file():
            source = place.open("rb")
        else:
            raise UsageError(f"{path} is not a regular file.", "Restore or remove it, or review commits with --head.")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Fix that, or review commits with --head.") from None
    with source:
        yield source


def _with_known_id(root: Path, entry: DiffEntry, to_lf: bool) -> DiffEntry:
    """Give a file its old id if its content is unchanged, since git lists every file whose timestamp moved."""
    old, new = entry
    if new is None or new.oid:
        return entry
    if new.mode == SUBMODULE:
        commit = attempt(disk_path(root, new.path), ["rev-parse", "HEAD"], {}).stdout.decode().strip()
        return DiffEntry(old, new._replace(oid=commit))
    if old and old.oid and old.oid in _blob_ids(root, new.path, "sha1" if len(old.oid) == 40 else "sha256", to_lf):
        return DiffEntry(old, new._replace(oid=old.oid))
    return DiffEntry(old, new._replace(to_lf=to_lf))


def _blob_ids(root: Path, path: str, algorithm: str, to_lf: bool) -> Iterator[str]:
    with open_on_disk(root, path) as source:
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        sha = hashlib.new(algorithm, b"blob %d\0" % size, usedforsecurity=False)
        while chunk := source.read(1 << 18):
            sha.update(chunk)
        yield sha.hexdigest()
        source.seek(0)
        if to_lf and size <= _LARGEST_CONVERTED and b"\0" not in source.read(8000):
            source.seek(0)
            data = source.read().replace(b"\r\n", b"\n")
            yield hashlib.new(algorithm, b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def _crlf_converted(repo: GitRunner, paths: list[str], autocrlf: bool) -> set[str]:
    """Return the paths whose line ends git converts, in which every line would otherwise seem changed."""
    if not paths:
        return set()
    names = b"".join(encode_path(path) + b"\0" for path in paths)
    fields = repo.run("check-attr", "-z", "--stdin", "text", "eol", stdin=names).split(b"\0")
    return {
        decode_path(name)
        for name, text, eol in zip(fields[:-1:6], fields[2::6], fields[5::6], strict=True)
        if text != b"unset" and (autocrlf or text != b"unspecified" or eol != b"unspecified")
    }
