"""A throwaway bare repository, written from memory. No file is checked out, so no hook or filter runs."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.git.repository import Repository


class Branch(NamedTuple):
    """Two commits, which share no history with any other branch."""

    before: Mapping[str, str]
    after: Mapping[str, str | None]
    """None deletes a file."""


def scratch_repository(folder: Path, branches: Mapping[str, Branch]) -> Repository:
    folder.mkdir()
    repo = Repository(folder, bare=True)
    repo.run("init", "--quiet", "--bare", "--template=")
    commits = (b"".join(_commit(name, files)) for name, branch in branches.items() for files in branch)
    repo.run("-c", "core.ignoreCase=false", "fast-import", "--quiet", stdin=b"".join(commits))
    return repo


def _commit(branch: str, files: Mapping[str, str | None]) -> Iterator[bytes]:
    yield f"commit refs/heads/{branch}\ncommitter lensgate <> 0 +0000\ndata 0\n".encode()
    # Deletions go first, as a file may give way to a folder of the same name.
    for path, text in sorted(files.items(), key=lambda item: item[1] is not None):
        quoted = b'"' + b"".join(b"\\%03o" % byte for byte in path.encode()) + b'"'
        if text is None:
            yield b"D %s\n" % quoted
        else:
            data = text.encode()
            yield b"M 100644 inline %s\ndata %d\n%s\n" % (quoted, len(data), data)
    yield b"\n"
