"""The Message Batches that a run has submitted, in its folder, so that a restart waits for them and pays once."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from lensgate.adapters.store.home import storing, write_private
from lensgate.domain.base import Frozen
from lensgate.domain.errors import StoreError


class Submission(Frozen):
    schema_version: Literal[1] = 1
    token: str
    """Starts the id of each of its requests, which tells this batch from any other with the same requests."""
    at: datetime
    keys: tuple[str, ...]
    batch: str | None = None
    """None from just before it is sent until the provider's reply is stored."""

    def request_id(self, key: str) -> str:
        return f"{self.token}-{key[:40]}"


class Submissions:
    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder / "batches"

    def all(self) -> list[Submission]:
        """Oldest first."""
        return sorted(map(_read, self._folder.glob("*.json")), key=lambda submission: submission.at)

    def put(self, submission: Submission) -> None:
        write_private(self._folder / f"{submission.token}.json", submission.model_dump_json().encode())

    def remove(self, token: str) -> None:
        with storing(self._folder):
            (self._folder / f"{token}.json").unlink(missing_ok=True)


def _read(path: Path) -> Submission:
    try:
        return Submission.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise StoreError(
            f"{path} is damaged, or from a newer lensgate.", "Upgrade lensgate, or delete it to submit its calls again."
        ) from None
