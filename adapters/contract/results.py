"""Each check's result, kept in the run's folder so that no retry runs the check again."""

import json
from pathlib import Path

from lensgate.adapters.store.home import write_private
from lensgate.domain.base import digest
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check
from lensgate.domain.errors import StoreError

VERSION = 1


def _path(run_folder: Path, check: Check) -> Path:
    return run_folder / "checks" / f"{digest(check.name, json.dumps(check.command), length=16)}.json"


def store_result(run_folder: Path, check: Check, result: CheckResult) -> None:
    stored = {"schema_version": VERSION, "result": result.model_dump(mode="json")}
    write_private(_path(run_folder, check), json.dumps(stored).encode())


def stored_result(run_folder: Path, check: Check) -> CheckResult | None:
    """A damaged result is an error: running the check again would give a failing one a second chance."""
    path = _path(run_folder, check)
    try:
        stored = json.loads(path.read_bytes())
        if stored["schema_version"] > VERSION:
            raise StoreError(f"{path} was written by a newer lensgate.", "Upgrade lensgate to retry this run.")
        return CheckResult.model_validate(stored["result"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError):
        raise StoreError(
            f"The result of the check {check.name} in {path} is unreadable.", "Start a new review."
        ) from None
