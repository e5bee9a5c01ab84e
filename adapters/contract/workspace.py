"""Where checks run: a folder that holds the reviewed code and no other."""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.contract.checkout import Git, check_out
from lensgate.adapters.contract.environment import check_environment, secrets_in
from lensgate.adapters.contract.pinning import is_unchanged, staged_entries
from lensgate.adapters.git.repository import Repository
from lensgate.domain.job import Job


@dataclass(frozen=True)
class Workspace:
    folder: Path
    environment: dict[str, str]
    secrets: list[str]
    """To be masked in the output, should a check come by one some other way."""


class CannotRun(Exception):
    """No check may run. The message says why, and what to do."""


@asynccontextmanager
async def workspace(job: Job, run_folder: Path) -> AsyncIterator[Workspace]:
    repo = await asyncio.to_thread(_pinned_repository, job, run_folder)
    key_names = {route.api_key_env for route in job.routes.values() if route.api_key_env}
    key_names |= {model.api_key_env for model in job.config.model_settings.values() if model.api_key_env}
    environment, secrets = check_environment(os.environ, key_names), secrets_in(os.environ, key_names)
    origin = job.change.origin
    if origin.source == "worktree":
        yield Workspace(repo.root, environment, secrets)
        return

    temporary = tempfile.TemporaryDirectory(
        prefix="lensgate-checks-", dir=_temporary_root(), ignore_cleanup_errors=True
    )
    folder = Path(temporary.name, "checkout")

    def fill() -> None:
        index = staged_entries(repo) if origin.source == "staged" else None
        check_out(Git(repo.common_dir(), environment), repo.root, origin.head, folder, index)

    filling = asyncio.ensure_future(asyncio.to_thread(fill))
    try:
        await asyncio.shield(filling)
        yield Workspace(folder, environment, secrets)
    finally:
        # A thread cannot be cancelled, and would go on writing into the folder after its removal.
        await asyncio.gather(filling, return_exceptions=True)
        await asyncio.to_thread(temporary.cleanup)


def _temporary_root() -> Path:
    """Tools print real paths, and the checkout's is taken out of their output."""
    return Path(tempfile.gettempdir()).resolve()


def _pinned_repository(job: Job, run_folder: Path) -> Repository:
    source = job.change.origin.source
    if source in ("diff", "plan"):
        raise CannotRun(f"a {source} is not code that can run; review the branch or working tree that holds it")
    if not job.run_checks:
        raise CannotRun("checks execute the reviewed code, so pass --run-checks if you trust it")
    if sys.platform == "win32":
        raise CannotRun("checks need Linux or macOS; on Windows, use WSL")
    repo = Repository.find(Path(job.root)) if job.root and Path(job.root).is_dir() else None
    if repo is None:
        raise CannotRun("the repository is no longer where it was; start a new review")
    if source != "commits" and not is_unchanged(repo, job, run_folder):
        place = "index" if source == "staged" else "working tree"
        raise CannotRun(f"the {place} has changed since the review began; start a new review")
    return repo
