"""A throwaway copy of the reviewed code.

It is a repository of its own that borrows the original's objects. Unlike a linked worktree it shares no configuration,
so it has no remote, credential or hook, and nothing is written to the original.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lensgate.domain.errors import GitError
from lensgate.domain.masking import mask

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "index.sparse=false",
    "submodule.recurse=false",
)
# A replace ref would swap in other code than the judges read.
_FIXED = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_TERMINAL_PROMPT": "0"}
_SUBMODULE = b"160000 "


@dataclass(frozen=True)
class Git:
    git_dir: Path
    environment: Mapping[str, str]

    def __call__(self, *args: str, stdin: bytes = b"", into: Path | None = None) -> bytes:
        """With `into`, the command works on that checkout's files and index, never on this repository's own."""
        environment = {**self.environment, **_FIXED, "GIT_DIR": str(self.git_dir)}
        if into:
            environment |= {"GIT_WORK_TREE": str(into), "GIT_INDEX_FILE": str(into / ".git" / "index")}
        command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *args]
        done = subprocess.run(command, cwd=into, env=environment, input=stdin, capture_output=True, check=False)
        if done.returncode:
            cause = mask(done.stderr.decode(errors="replace").strip())
            raise GitError(
                f"Could not check out the code for the checks: {cause}", "Fix that and run `lensgate retry`."
            )
        return done.stdout

    def path(self, name: str) -> Path:
        return Path(os.fsdecode(self("rev-parse", "--git-path", name).removesuffix(b"\n")))


def check_out(source: Git, root: Path, commit: str | None, target: Path, index: bytes | None = None) -> None:
    """Fill `target` from `commit`, or from `index` (as `ls-files --stage -z` lists one) with `commit` as its HEAD."""
    _borrow(source, commit, target)
    # Through the original, which alone can run its filters (LFS) and fetch what a partial clone lacks.
    if index is not None:
        source("update-index", "-z", "--index-info", stdin=index, into=target)
        source("checkout-index", "--all", "--index", into=target)
    elif commit:
        source("read-tree", "--reset", "-u", commit, into=target)
    for entry in source("ls-files", "--stage", "-z", into=target).split(b"\0"):
        if entry.startswith(_SUBMODULE):
            facts, _, name = os.fsdecode(entry).partition("\t")
            # One that the user never initialised stays an empty folder, as it is for them.
            if (root / name / ".git").exists():
                check_out(Git(root / name / ".git", source.environment), root / name, facts.split()[1], target / name)


def _borrow(source: Git, commit: str | None, target: Path) -> None:
    """History and refs come along, since builds ask git for a version and linters for the base branch."""
    target.mkdir(exist_ok=True)
    copy = Git(target / ".git", source.environment)
    object_format = source("rev-parse", "--show-object-format").decode().strip()
    copy("init", "--quiet", "--template=", f"--object-format={object_format}", into=target)
    (copy.git_dir / "objects" / "info" / "alternates").write_bytes(os.fsencode(source.path("objects")) + b"\n")
    if (shallow := source.path("shallow")).exists():
        shutil.copyfile(shallow, copy.git_dir / "shallow")
    if commit:
        copy("update-ref", "--no-deref", "HEAD", commit)
        refs = source(
            "for-each-ref", "--format=create %(refname) %(objectname)", "refs/heads", "refs/remotes", "refs/tags"
        )
        copy("update-ref", "--stdin", stdin=refs)
