"""Read trees and blobs, any number of them through one git process."""

from collections.abc import Generator, Sequence
from typing import IO, NamedTuple

from lensgate.adapters.git.process import GitRunner, stream
from lensgate.domain.errors import GitError
from lensgate.domain.text import decode_path

REGULAR = ("100644", "100755")
SYMLINK = "120000"
SUBMODULE = "160000"
_CHUNK = 1 << 20


class TreeEntry(NamedTuple):
    mode: str
    oid: str


class Blob:
    """One object's bytes, readable until the next object is asked for."""

    def __init__(self, source: IO[bytes], size: int) -> None:
        self._source = source
        self.size = self._left = size

    def read(self, most: int = -1, /) -> bytes:
        wanted = self._left if most < 0 else min(most, self._left)
        data = self._source.read(wanted)
        if len(data) < wanted:
            raise GitError("git stopped in the middle of a file.", "Check the repository with `git fsck`.")
        self._left -= wanted
        return data


def list_tree(repo: GitRunner, commit: str, *paths: str) -> dict[str, TreeEntry]:
    entries = {}
    for record in repo.run("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit, *paths).split(b"\0")[:-1]:
        facts, _, name = record.partition(b"\t")
        mode, _, oid = facts.decode().split()
        entries[decode_path(name)] = TreeEntry(mode, oid)
    return entries


def blobs(repo: GitRunner, oids: Sequence[str]) -> Generator[Blob, None, None]:
    """Yield the objects in order. Unread bytes are skipped, not buffered."""
    if not oids:
        return
    with stream(repo.root, ["cat-file", "--batch", "--buffer"], repo.env, "\n".join([*oids, ""]).encode()) as out:
        for oid in oids:
            header = out.readline().split()
            if len(header) != 3:
                raise GitError(f"The repository lacks the object {oid}.", "Fetch again, or check it with `git fsck`.")
            blob = Blob(out, int(header[2]))
            yield blob
            while blob.read(_CHUNK):
                pass
            out.read(1)
