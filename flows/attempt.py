"""One attempt at a run: what it takes from the store, and what it puts back."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lensgate.adapters.store import runs
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.bundles import remove_abandoned_bundles
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.home import store_errors_as_notices
from lensgate.adapters.store.memories import update_memory
from lensgate.adapters.store.record import record_review
from lensgate.domain.decisions import Decision
from lensgate.domain.job import Job
from lensgate.domain.relay import awaited
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.carrying import next_memory
from lensgate.stages.conclude import AttemptInfo


@dataclass(frozen=True)
class Attempt:
    """An attempt that is not stored and applies nobody's decisions, as in an evaluation."""

    answers: AnswerStore
    folder: Path
    """The run's own folder, which outlives this attempt."""
    info: AttemptInfo = field(default_factory=AttemptInfo)

    def decisions(self, job: Job) -> list[Decision]:
        return []


@dataclass(frozen=True)
class StoredAttempt(Attempt):
    """An attempt that is stored. A store error becomes a notice, so the verdict is never lost."""

    store_errors: list[str] = field(default_factory=list)

    def decisions(self, job: Job) -> list[Decision]:
        """Return the shared, the forge's and the local decisions, as they stand now."""
        decisions = [*job.config.decisions, *job.decisions]
        with store_errors_as_notices(self.store_errors):
            decisions += decisions_for(job.project)
        return decisions

    def persist(self, job: Job, result: ReviewResult) -> ReviewResult:
        """Write the events and the result. Return the result with a notice for whatever could not be written."""
        notices = self.store_errors
        with store_errors_as_notices(notices):
            root, days = Path(job.root) if job.root else None, job.config.lens_events_retention_days
            notices += record_review(with_notices(result, notices), root=root, retention_days=days)
        with store_errors_as_notices(notices):
            # A relayed review is run again until it is answered, and must ask the same each time.
            if job.recall.scope and not awaited(result.meta.calls):
                update_memory(job.project, job.recall.scope, partial(next_memory, job, result))
        with store_errors_as_notices(notices):
            runs.save_result(job, with_notices(result, notices))
        return with_notices(result, notices)


@contextmanager
def stored_attempt(job: Job) -> Iterator[StoredAttempt]:
    """Lock the run and store its job, so that it can be retried even if this process is killed."""
    number, errors = 1, list[str]()
    with ExitStack() as held:
        with store_errors_as_notices(errors):
            held.enter_context(runs.run_lock(job.run_id))
            number = runs.begin_attempt(job)
            remove_abandoned_bundles()
        folder = runs.run_folder(job.run_id)
        answers = AnswerStore(folder, read_cache=job.use_cache and number == 1, write_cache=job.use_cache)
        yield StoredAttempt(answers, folder, AttemptInfo(number, runs.stored_result(job.run_id)), errors)


def with_notices(result: ReviewResult, notices: Sequence[str]) -> ReviewResult:
    meta = result.meta.model_copy(update={"notices": tuple(dict.fromkeys((*result.meta.notices, *notices)))})
    return result.model_copy(update={"meta": meta})
