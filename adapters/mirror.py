"""Bare copies of remote repositories, in `<home>/mirrors`, shared by every run and brought up to date by each."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.home import as_store_error, home, locked, private_dir, safe_name
from lensgate.domain.base import digest
from lensgate.domain.errors import GitError
from lensgate.domain.parameter_rules import PROTOCOLS, check_repository

_PINS = "refs/pins/"
_WAIT_S = 1800
_USED = "last-used"
_SETTINGS = {
    # Only `prune_mirrors` collects garbage, so nothing goes between a fetch and its pin.
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.hooksPath": os.devnull,
    "fetch.recurseSubmodules": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
}


def mirror_folder(url: str) -> Path:
    return home() / "mirrors" / f"{digest(url, length=24)}.git"


def mirror(url: str, *wanted: str | None) -> Repository:
    """Create or update a mirror: the remote's branches and tags, and any `wanted` commits outside them."""
    check_repository(url)
    repo = _open(mirror_folder(url))
    with _locked(repo):
        new = not (repo.root / _USED).exists()
        if new:
            _create(repo, url)
        try:
            _fetch(repo, filter(None, wanted))
        except GitError as error:
            if new:
                _remove(repo)
            raise GitError(f"{url} could not be fetched: {error.message}") from None
        with as_store_error(repo.root):
            (repo.root / _USED).touch(0o600)
    return repo


def pin(root: Path, owner: str, *commits: str | None) -> None:
    """Keep commits through a force-push for as long as `owner`, a run or a claim, exists. Only mirrors are written."""
    if root.parent.resolve() == (home() / "mirrors").resolve():
        repo = _open(root)
        with _locked(repo):
            for commit in filter(None, commits):
                repo.run("update-ref", f"{_PINS}{safe_name(owner)}/{commit}", commit)


def prune_mirrors(older_than: datetime, exists: Callable[[str], bool]) -> int:
    """Drop the pins of owners that are gone, then the mirrors that have none and have not been used since then."""
    removed = 0
    for root in sorted((home() / "mirrors").glob("*.git")):
        repo, used = _open(root), root / _USED
        with _locked(repo):
            if used.exists() and (_keep_pins(repo, exists) or used.stat().st_mtime >= older_than.timestamp()):
                repo.run("-c", "gc.auto=6700", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")
            elif root.exists():
                _remove(repo)
                removed += 1
    return removed


def _open(root: Path) -> Repository:
    """Open a mirror with restricted protocols. The worker's GIT_ALLOW_PROTOCOL can only narrow the list."""
    own = os.environ.get("GIT_ALLOW_PROTOCOL")
    allowed = ":".join(name for name in PROTOCOLS if own is None or name in own.split(":"))
    return Repository(root, bare=True, env={"GIT_DIR": str(root), "GIT_ALLOW_PROTOCOL": allowed})


def _locked(repo: Repository) -> AbstractContextManager[None]:
    return locked(f"mirror-{repo.root.stem}", _WAIT_S)


def _create(repo: Repository, url: str) -> None:
    _remove(repo)
    private_dir(repo.root)
    repo.run("init", "--quiet", "--bare", "--template=", "--shared=0600")
    for key, value in {**_SETTINGS, "remote.origin.url": url}.items():
        repo.run("config", "--", key, value)


def _fetch(repo: Repository, wanted: Iterable[str]) -> None:
    # A git that was killed leaves these, and they would stop every later fetch.
    for lock in [*repo.root.glob("*.lock"), *repo.root.glob("refs/**/*.lock")]:
        with as_store_error(lock):
            if lock.stat().st_mtime < time.time() - _WAIT_S:
                lock.unlink()
    fetch = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head")
    repo.run(*fetch, "--prune", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
    if default := re.match(rb"ref: (refs/heads/\S+)\tHEAD\n", repo.run("ls-remote", "--symref", "origin", "HEAD")):
        for name in ("HEAD", "refs/remotes/origin/HEAD"):
            repo.run("symbolic-ref", name, os.fsdecode(default[1]))
    for commit in wanted:
        if re.fullmatch(r"[0-9a-f]{40}", commit) and repo.attempt("cat-file", "-e", commit).returncode:
            # If the remote does not have it either, resolving it says so.
            repo.attempt(*fetch, "origin", commit)


def _keep_pins(repo: Repository, exists: Callable[[str], bool]) -> bool:
    pins = repo.run("for-each-ref", "--format=%(refname)", _PINS).decode().split()
    gone = [ref for ref in pins if not exists(ref.split("/")[2])]
    repo.run("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in gone).encode())
    return len(gone) < len(pins)


def _remove(repo: Repository) -> None:
    with as_store_error(repo.root):
        (repo.root / _USED).unlink(missing_ok=True)
        if repo.root.exists():
            shutil.rmtree(repo.root)
