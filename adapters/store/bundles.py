"""Bundles on disk. They hold source code, so they last only as long as the run that made them."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from lensgate.adapters.store.home import (
    Busy,
    as_store_error,
    home,
    locked,
    safe_name,
    store_errors_as_notices,
    write_private,
)
from lensgate.domain.errors import StoreError
from lensgate.domain.stakeholder.bundle import MAX_BUNDLE_BYTES, Bundle

_WAIT_S = 60


@dataclass(frozen=True)
class BundleFolder:
    """A run's bundle files. Lenses read bundles from memory, so a failed write is only a notice."""

    path: Path
    notices: list[str] = field(default_factory=list)

    def write(self, bundle: Bundle) -> Path:
        data = bundle.model_dump_json().encode()
        if len(data) > MAX_BUNDLE_BYTES:
            raise StoreError(
                f"The bundle for {bundle.lens} is {len(data):,} bytes, over the limit of {MAX_BUNDLE_BYTES:,}.",
                "Review a smaller change.",
            )
        name = "bundle.json" if bundle.part == 1 else f"bundle-{bundle.part}.json"
        target = self.path / safe_name(bundle.lens) / name
        with store_errors_as_notices(self.notices):
            write_private(target, data)
        return target


@contextmanager
def bundle_folder(run_id: str) -> Iterator[BundleFolder]:
    """Yield a run's bundle folder, locked while in use and always removed afterwards."""
    folder = BundleFolder(_root() / safe_name(run_id))
    with ExitStack() as live:
        with store_errors_as_notices(folder.notices), locked("bundles", _WAIT_S):
            live.enter_context(locked(f"bundles-{run_id}", 0))
        try:
            yield folder
        finally:
            with store_errors_as_notices(folder.notices):
                _remove(folder.path)
                with locked("bundles", _WAIT_S):
                    live.close()
                    _remove_lock(run_id)


def remove_abandoned_bundles() -> int:
    """Remove the folders of killed runs, and return how many. A live run holds its lock."""
    if not _root().is_dir():
        return 0
    purged = 0
    with locked("bundles", _WAIT_S), as_store_error(_root()):
        for path in sorted(_root().iterdir()):
            with suppress(Busy):
                with locked(f"bundles-{path.name}", 0):
                    _remove(path)
                _remove_lock(path.name)
                purged += 1
    return purged


def _root() -> Path:
    return home() / "lens-bundles"


def _remove(path: Path) -> None:
    with as_store_error(path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _remove_lock(run_id: str) -> None:
    """Delete a run's lock file. Hold the `bundles` lock, so that nobody is about to acquire it."""
    path = home() / "locks" / f"bundles-{run_id}.lock"
    with as_store_error(path):
        path.unlink(missing_ok=True)
