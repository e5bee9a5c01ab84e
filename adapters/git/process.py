"""Start git so that neither the user's settings nor a hook's variables change what it reports."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from lensgate.domain.errors import GitError, UsageError
from lensgate.domain.masking import mask
from lensgate.domain.text import decode

# These say where git, its settings (such as safe.directory) and its credentials are. Other GIT_ variables are dropped.
_KEPT = (
    "GIT_EXEC_PATH", "GIT_CONFIG_", "GIT_CEILING_", "GIT_DISCOVERY_", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS",
    "GIT_PROXY_", "GIT_HTTP_", "GIT_ALLOW_PROTOCOL",
)  # fmt: skip
_FIXED = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_TERMINAL_PROMPT": "0"}
_GIT = ("git", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "core.warnAmbiguousRefs=true")


@dataclass(frozen=True)
class GitRunner:
    """Runs git commands in one repository."""

    root: Path
    """The top of the working tree; for a bare repository, its own folder."""
    bare: bool = False
    env: dict[str, str] = field(default_factory=dict, compare=False)
    """Those of a hook's variables that belong to this repository."""

    def attempt(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return attempt(self.root, args, self.env, stdin)

    def run(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode not in ok:
            raise failure(args, done.stderr)
        return done.stdout

    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def attempt(
    cwd: Path, args: Sequence[str], env: Mapping[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Run git and leave its exit code to the caller."""
    with _start(cwd, args, env, subprocess.PIPE, subprocess.PIPE) as process:
        out, err = process.communicate(stdin)
    return subprocess.CompletedProcess(args, process.returncode, out, err)


@contextmanager
def stream(
    cwd: Path, args: Sequence[str], env: Mapping[str, str], stdin: bytes = b"", ok: Sequence[int] = (0,)
) -> Iterator[IO[bytes]]:
    """Run git and yield its output as a stream. The caller must read it to the end, or raise."""
    # Files in place of pipes: git could otherwise block on one while we wait on another.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
        source.write(stdin)
        source.seek(0)
        with _start(cwd, args, env, source, errors) as process:
            assert process.stdout is not None
            try:
                yield process.stdout
            except BaseException:
                process.kill()
                raise
        if process.returncode not in ok:
            errors.seek(0)
            raise failure(args, errors.read())


def failure(args: Sequence[str], stderr: bytes) -> GitError:
    command = next((arg for arg in args if not arg.startswith("-") and "=" not in arg), "")
    return GitError(f"git {command} failed: {mask(decode(stderr)).strip()[:2000] or 'it gave no reason.'}")


def _start(
    cwd: Path, args: Sequence[str], env: Mapping[str, str], stdin: int | IO[bytes], stderr: int | IO[bytes]
) -> subprocess.Popen[bytes]:
    ambient = {key: value for key, value in os.environ.items() if not key.startswith("GIT_") or key.startswith(_KEPT)}
    env = {**ambient, **_FIXED, **env}
    try:
        return subprocess.Popen([*_GIT, *args], cwd=cwd, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
    except OSError as error:
        if error.filename == "git":
            raise UsageError("git could not be started.", "Install git and put it on PATH.") from None
        raise GitError(f"git could not be started in {cwd}: {error.strerror}.") from None
