"""Finding a run that is already stored."""

from pathlib import Path

from lensgate.adapters.store.project import project_slug
from lensgate.adapters.store.runs import find_run, read_result, stored_result
from lensgate.domain.errors import UsageError
from lensgate.domain.result import ReviewResult
from lensgate.flows.prepare import open_repository


def run_named(run: str | None, repo: str | Path | None = None) -> str:
    return find_run(run, project_slug(open_repository(repo)))


def load_result(run: str | Path | None = None, *, repo: str | Path | None = None) -> ReviewResult:
    """Load a result by its run's id, a unique piece of that, or a JSON file. By default, the latest."""
    if isinstance(run, Path) or (run and run.lower().endswith(".json")):
        return read_result(Path(run))
    run_id = run_named(run, repo)
    result = stored_result(run_id)
    if result is None:
        remedy = f"If it was interrupted, run `lensgate retry {run_id}`."
        raise UsageError(f"Run {run_id} has not reached a result.", remedy)
    return result
