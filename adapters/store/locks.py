"""Locks between processes and threads. The system releases them when their holder is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lensgate.adapters.store.home import home, private_dir, storing
from lensgate.domain.errors import StoreError


class Busy(StoreError):
    """Someone else has what was asked for. Nothing is wrong with it."""


@contextmanager
def locked(name: str, wait_s: float) -> Iterator[None]:
    """Lock files have a folder of their own, so that removing what they guard never removes them."""
    path: Path = private_dir(home() / "locks") / f"{name}.lock"
    lock = FileLock(path, mode=0o600)
    with storing(path):
        try:
            lock.acquire(timeout=wait_s, poll_interval=0.005)
        except Timeout:
            raise Busy(f"Another lensgate command holds {path}.", "Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()
