"""CPU time to read and mask a change, git's own included: `python benchmarks/reading.py`."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lensgate.adapters.change import read_change
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.domain.masking import mask

LINE = "    total_{0} = compute(items[{0}], limit=options.limit)\n"
HOSTILE = ("a", "eyJ", "key", "key=", "password='", "token=abcd ", "://a:", "bearer ", "sk-", "-----BEGIN A-----")
HOSTILE += ("key ", "key(", "key\n", "key a1B2c3D4e5F6g7H8i9J0\n", "aa_")


def measure(name: str, work: Callable[[], object]) -> None:
    before = sum(os.times()[:4])
    work()
    print(f"{name:45} {sum(os.times()[:4]) - before:6.2f} s", flush=True)


def read(repo: Repository | None, spec: ChangeSpec) -> None:
    read_change(locate(spec, repo), ())


def repository(folder: Path, files: int) -> None:
    def git(*args: str) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True)

    git("init", "-b", "main")
    for version in (0, 1):
        for number in range(files):
            lines = (LINE.format(f"{number}{version}{line}") for line in range(33 + version))
            (folder / f"file_{number}.py").write_text("".join(lines))
        git("add", "-A")
        git("commit", "-m", "Change")
    git("diff", "HEAD~", "--output=.git/change.diff")
    repo, size = Repository.find(folder), f"{files * 67:,} lines in {files:,} files"
    measure(f"{size}, commits", partial(read, repo, ChangeSpec(base="HEAD~", head="HEAD")))
    measure(f"{size}, working tree", partial(read, repo, ChangeSpec(base="HEAD~")))
    measure(f"{size}, --diff", partial(read, None, ChangeSpec(diff=folder / ".git/change.diff")))


def main() -> None:
    for files in (300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            repository(Path(folder), files)
    measure("Masking 64 MiB of code", partial(mask, LINE * ((64 << 20) // len(LINE))))
    for piece in HOSTILE:
        measure(f"Masking a 10 MB line of {piece!r}", partial(mask, piece * (10_000_000 // len(piece))))


if __name__ == "__main__":
    main()
