"""Loading stored runs for a retry."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from lensgate.adapters.relay_folder import open_relay_folder, require_outside_change
from lensgate.adapters.store.runs import list_runs, stored_job
from lensgate.domain.ages import parse_age
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job
from lensgate.domain.options import RunOptions
from lensgate.domain.settings import Limits
from lensgate.flows.forge.accepts import with_accepts
from lensgate.flows.forge.pull_request import site_of_job
from lensgate.flows.recall import require_same_record, with_earlier_decisions, with_memory
from lensgate.stages.choose_models import require_usable_endpoints

# The bounds on code that is shown are not among them: they would change every request, and so lose every answer.
ADJUSTABLE = frozenset(Limits.model_fields) - {"surrounding_tokens", "lookup_rounds", "second_pass_lines"}


def load_job_with_accepts(run_id: str, options: RunOptions) -> Job:
    """Load a stored job for another attempt, with the accept comments as they stand now."""
    job = load_job_for_retry(run_id, options)
    if options.post:
        site_of_job(job)
    if job.recall.unread:
        return with_earlier_decisions(with_accepts(with_memory(job)))
    require_same_record(job)  # The memory stays as it was pinned, so that the requests do too.
    return with_accepts(job)


def load_job_for_retry(run_id: str, options: RunOptions) -> Job:
    """Load the run's job, with the same commits, configuration and models, under any new limits or relay."""
    job = stored_job(run_id)
    if job is None:
        raise UsageError(f"Run {run_id} has no stored job.", "Run the review again.")
    for name, value in options.limits.items():
        if name not in ADJUSTABLE or not value > 0:
            raise UsageError(
                f"A retry cannot set {name} to {value}.", f"It takes {', '.join(sorted(ADJUSTABLE))} above 0."
            )
    try:
        limits = Limits.model_validate(dict(job.config.limits) | dict(options.limits))
    except ValidationError as error:
        raise UsageError(f"The limit {error.errors()[0]['loc'][0]} must be a whole number.") from None
    tolerance = job.tolerance if options.tolerance == "none" else options.tolerance
    job = job.model_copy(update={"config": job.config.model_copy(update={"limits": limits}), "tolerance": tolerance})
    if not (relay := options.relay or job.config.relay):
        require_usable_endpoints(job)
        return job
    folder = open_relay_folder(relay)
    require_outside_change(folder, job.change, Path(job.root or "").absolute())
    return job.model_copy(update={"config": job.config.model_copy(update={"relay": str(folder)}), "use_cache": False})


def failed_since(age: str) -> list[str]:
    """List the runs, oldest first, that were started within `age` and that a retry could help."""
    if (span := parse_age(age)) is None:
        raise UsageError(f"--since cannot use {age!r}.", "Give a number and a unit, such as 90m, 2h or 3d.")
    now = datetime.now(UTC)
    return [run.run_id for run in reversed(list_runs()) if run.retryable and now - run.created_at <= span]


def is_of_request(run_id: str) -> bool:
    job = stored_job(run_id)
    return job is not None and job.change.origin.request is not None
