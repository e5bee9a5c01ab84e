"""A run's folder: its pinned job, its latest result and its submitted batches."""

import json
import secrets
import shutil
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from lensgate.adapters.store.home import as_store_error, file_lock, home, safe_name, write_private
from lensgate.domain.base import Frozen
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.domain.text import decode

M = TypeVar("M", bound=BaseModel)


class RunHeader(Frozen):
    """A run's summary, so that runs can be listed without reading their diffs."""

    schema_version: Literal[1] = 1
    run_id: str
    project: str
    created_at: datetime
    attempts: int = 0
    retryable: bool = True
    """True as well while an attempt is under way, or after one was interrupted."""


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def run_folder(run_id: str) -> Path:
    return home() / "runs" / safe_name(run_id)


def run_lock(run_id: str) -> AbstractContextManager[None]:
    """Lock a run for one attempt, so that two retries do not both pay for the same calls."""
    busy = UsageError(f"Run {run_id} is under way in another process.", "Wait for it to end.")
    return file_lock(run_folder(run_id) / "lock", 0, busy)


def begin_attempt(job: Job) -> int:
    """Store the job, and return this attempt's number."""
    folder = run_folder(job.run_id)
    attempt = 1 + (_load(folder / "run.json", RunHeader).attempts if (folder / "run.json").exists() else 0)
    save_job(job)
    _save(folder / "run.json", _header(job, attempt, retryable=True))
    return attempt


def save_job(job: Job) -> None:
    _save(run_folder(job.run_id) / "job.json", job)


def save_result(job: Job, result: ReviewResult) -> None:
    _save(run_folder(job.run_id) / "result.json", result)
    _save(run_folder(job.run_id) / "run.json", _header(job, result.meta.attempt, retryable=result.retryable))


def stored_job(run_id: str) -> Job | None:
    path = run_folder(run_id) / "job.json"
    return _load(path, Job) if path.exists() else None


def stored_result(run_id: str) -> ReviewResult | None:
    path = run_folder(run_id) / "result.json"
    return read_result(path) if path.exists() else None


def read_result(path: Path) -> ReviewResult:
    return _load(path, ReviewResult)


def list_runs() -> list[RunHeader]:
    """Return the runs, newest first. A damaged one is skipped here, and reported when asked for by id."""
    headers = []
    for path in (home() / "runs").glob("*/run.json"):
        with suppress(UsageError):
            headers.append(_load(path, RunHeader))
    return sorted(headers, key=lambda header: header.created_at, reverse=True)


def find_run(name: str | None, project: str) -> str:
    """Return the run id that equals or uniquely contains `name`, or with no name the project's latest."""
    if name is None:
        latest = next((header.run_id for header in list_runs() if header.project == project), None)
        if latest is None:
            raise UsageError("No run is stored for this project.", "Run `lensgate review` first, or name a run.")
        return latest
    if run_folder(name).is_dir():
        return name
    matches = sorted(path.name for path in (home() / "runs").glob(f"*{name}*"))
    if not matches:
        raise UsageError(f"No run matches {name!r} in {home()}.", "Check the id and LENSGATE_HOME.")
    if len(matches) > 1:
        raise UsageError(f"{len(matches)} runs match {name!r}.", f"Give more of the id, such as {matches[-1]}.")
    return matches[0]


def prune_runs(older_than: datetime) -> int:
    """Remove the runs that nothing has written to since then, and count them."""
    removed = 0
    for folder in (home() / "runs").glob("*/"):
        if folder.stat().st_mtime < older_than.timestamp():
            with as_store_error(folder):
                shutil.rmtree(folder)
            removed += 1
    return removed


def _header(job: Job, attempts: int, *, retryable: bool) -> RunHeader:
    return RunHeader(
        run_id=job.run_id, project=job.project, created_at=job.created_at, attempts=attempts, retryable=retryable
    )


def _save(path: Path, value: BaseModel) -> None:
    write_private(path, value.model_dump_json().encode())


def _load(path: Path, shape: type[M]) -> M:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}.", "Check the path.") from None
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        if any(fault["loc"] == ("schema_version",) for fault in error.errors()):
            version = json.loads(text)["schema_version"]
            raise UsageError(f"{path} is in format {version}, which is too new.", "Upgrade lensgate.") from None
        raise UsageError(f"{path} is damaged, or was not written by lensgate.", "Run the review again.") from None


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
        """Return the submissions, oldest first."""
        return sorted(map(_read_submission, self._folder.glob("*.json")), key=lambda submission: submission.at)

    def put(self, submission: Submission) -> None:
        write_private(self._folder / f"{submission.token}.json", submission.model_dump_json().encode())

    def remove(self, token: str) -> None:
        with as_store_error(self._folder):
            (self._folder / f"{token}.json").unlink(missing_ok=True)


def _read_submission(path: Path) -> Submission:
    try:
        return Submission.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        remedy = "Upgrade lensgate, or delete it to submit its calls again."
        raise StoreError(f"{path} is damaged, or from a newer lensgate.", remedy) from None
