"""Rewrite text files in the working tree: all of them or none, each in its own encoding and mode."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.worktree import disk_path
from lensgate.domain.diff.working_tree_encoding import codec_for
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.text import decode_path, encode_path, wide_encoding

_BY_HAND = "Nothing was changed. Make the edit by hand."


class TextFile(NamedTuple):
    path: str
    data: bytes
    codec: str

    @property
    def text(self) -> str:
        """The text with any byte order mark. A byte that the codec lacks is a lone surrogate."""
        return self.data.decode(self.codec, "surrogateescape")

    @property
    def readable(self) -> str:
        """The text as a review reads it, with `\\xNN` for such a byte."""
        return self.data.decode(self.codec, "backslashreplace")

    def encode(self, text: str) -> bytes:
        """Encode an edit of the text. Raise if that would alter other bytes, or mix two encodings."""
        try:
            same = self.text.encode(self.codec, "surrogateescape") == self.data
            mixed = self.text != self.readable and not all(map(str.isascii, set(text) - set(self.text)))
            if same and not mixed:
                return text.encode(self.codec, "surrogateescape")
        except UnicodeError:
            pass
        raise UsageError(f"The fix cannot be written in the encoding of {self.path}.", _BY_HAND)


def read_text_file(repo: Repository, path: str) -> TextFile:
    """Read a file that git tracks or could. That rules out `.git`, submodules, ignored files and paths outside."""
    listing = repo.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if encode_path(path) not in listing.split(b"\0")[:-1]:
        raise UsageError(f"{path} is not one of this repository's files.", "Check out the reviewed branch.")
    data = _read(repo.root, path)
    answer = repo.run("check-attr", "-z", "--stdin", "working-tree-encoding", stdin=encode_path(path) + b"\0")
    codec = wide_encoding(data) or codec_for(decode_path(answer.split(b"\0")[2])) or "utf-8"
    if codec in ("utf-16", "utf-32"):
        codec += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    try:
        data.decode(codec, "surrogateescape")
    except UnicodeError:
        raise UsageError(f"{path} is not valid {codec}.", _BY_HAND) from None
    return TextFile(path, data, codec)


def rewrite(root: Path, contents: Mapping[TextFile, bytes]) -> None:
    """Give each file its new content, unless any has changed since it was read.

    Both versions of every file are written beside it first, so that undoing a step needs no free space.
    """
    with ExitStack() as temporary, ExitStack() as undo:
        try:
            swaps = []
            for file, data in contents.items():
                if _read(root, file.path) != file.data:
                    raise UsageError(f"{file.path} has just changed.", "Nothing was changed. Repeat the command.")
                place = disk_path(root, file.path)
                old, new = (temporary.enter_context(_beside(place, each)) for each in (file.data, data))
                swaps.append((place, old, new))
            for place, old, new in swaps:
                new.replace(place)
                undo.callback(old.replace, place)
        except OSError as error:
            remedy = "Nothing was changed. Check the permissions and the disk."
            raise LensgateError(f"Could not write {place}: {error.strerror}.", remedy) from None
        undo.pop_all()


def _read(root: Path, path: str) -> bytes:
    place = disk_path(root.resolve(), path)
    try:
        if Path(os.path.realpath(place)) != place or place.is_symlink():
            raise UsageError(f"{path} is, or is behind, a symbolic link.", _BY_HAND)
        if not place.is_file():
            raise UsageError(f"{path} is no longer a file.", "Nothing was changed. Review again.")
        return place.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from None


@contextmanager
def _beside(place: Path, data: bytes) -> Iterator[Path]:
    """Hold a temporary file with the mode and owner of `place`, in its folder."""
    descriptor, name = tempfile.mkstemp(dir=place.parent, prefix=".lensgate-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        theirs, ours = place.stat(), Path(name).stat()
        if (theirs.st_uid, theirs.st_gid) != (ours.st_uid, ours.st_gid):
            os.chown(name, theirs.st_uid, theirs.st_gid)
        shutil.copymode(place, name)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
