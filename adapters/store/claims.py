"""The changes that sweeps have claimed, one file each. A claim with no run is retried, as its sweep died."""

import json
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal
from uuid import UUID

from lensgate.adapters.store.home import as_store_error, home, locked, safe_name, write_private
from lensgate.domain.base import Frozen
from lensgate.domain.errors import StoreError
from lensgate.domain.sweep import Target


class SweepClaim(Frozen):
    schema_version: Literal[1] = 1
    project: str
    base: str
    head: str
    run: UUID | None = None


def claims_lock() -> AbstractContextManager[None]:
    """Return the lock held from reading claims to starting their runs, so that overlapping sweeps take turns."""
    return locked("claims", wait_s=600)


def claim(target: Target, run: UUID | None = None) -> None:
    entry = SweepClaim(project=target.project, base=target.base, head=target.head, run=run)
    write_private(_path(target.key), entry.model_dump_json().encode())


def claimed_run(target: Target) -> UUID | None:
    """Return the run started for a target, if any, and refresh the claim so that it is not pruned."""
    path = _path(target.key)
    # A damaged claim counts as none: the server knows the run by the claim's key, and will not start a second.
    with as_store_error(path), suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["schema_version"] > 1:
            raise StoreError(f"{path} comes from a newer lensgate.", "Upgrade every worker.")
        path.touch()
        return SweepClaim.model_validate(stored).run
    return None


def is_claimed(key: str) -> bool:
    return _path(key).exists()


def prune_claims(older_than: datetime) -> int:
    """Remove the claims that no sweep has seen since a time, and return how many."""
    with claims_lock(), as_store_error(home() / "claims"):
        old = [path for path in (home() / "claims").glob("*") if path.stat().st_mtime < older_than.timestamp()]
        for path in old:
            path.unlink()
    return len(old)


def _path(key: str) -> Path:
    return home() / "claims" / f"{safe_name(key)}.json"
