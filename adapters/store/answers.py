"""Answers, one file each: in the run's folder for a retry, and in `<home>/cache` for later reviews."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from lensgate.adapters.store.home import as_store_error, home, safe_name, write_private
from lensgate.domain.base import Frozen
from lensgate.domain.calls import Failure
from lensgate.domain.errors import StoreError

VERSION = 1

AnswerLocation = Literal["run", "cache"]


class AnswerCost(Frozen):
    """An answer's tokens, time and cost. The defaults describe a free one."""

    input_tokens: int = 0
    output_tokens: int = 0
    latency_s: float = 0
    cost_estimate_usd: float | None = 0
    cost_source: str = "cache"


class StoredAnswer(Frozen):
    """A masked reply, or a failure that its caller works around."""

    schema_version: int = VERSION
    outcome: str | Failure
    paid: AnswerCost = AnswerCost()
    model: str | None = None
    """Who answered, if not the model that the key names."""
    ending_checked: bool = False
    """Release 0.1.0 did not set this, and through litellm it also stored replies that had ended in an error."""


class AnswerStore:
    def __init__(self, run_folder: Path | None, *, read_cache: bool, write_cache: bool) -> None:
        self._run = run_folder / "answers" if run_folder else None
        self._cache = home() / "cache"
        self._read_cache = read_cache
        self._write_cache = write_cache

    def get(self, place: AnswerLocation, key: str) -> StoredAnswer | None:
        """Return an answer, or None if it is missing or damaged. One from a newer lensgate raises `StoreError`."""
        path = self._path(place, key, self._read_cache)
        if path is None:
            return None
        try:
            stored = json.loads(path.read_bytes())
            if stored["schema_version"] > VERSION:
                raise StoreError("Some stored answers come from a newer lensgate and were not used.", "Upgrade it.")
            return StoredAnswer.model_validate(stored)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None

    def put(self, place: AnswerLocation, key: str, entry: StoredAnswer) -> None:
        if path := self._path(place, key, self._write_cache):
            write_private(path, entry.model_dump_json().encode())

    def _path(self, place: AnswerLocation, key: str, use_cache: bool) -> Path | None:
        name = f"{safe_name(key)}.json"
        if place == "run":
            return self._run / name if self._run else None
        return self._cache / key[:2] / name if use_cache else None


def prune_cache(older_than: datetime) -> int:
    """Delete the answers cached before a time, and any writes that a kill left half done. Returns how many."""
    pruned = 0
    for path in (home() / "cache").glob("??/*"):
        with as_store_error(path), suppress(FileNotFoundError):  # Another process may prune it first.
            if path.stat().st_mtime < older_than.timestamp():
                path.unlink()
                pruned += 1
    return pruned
