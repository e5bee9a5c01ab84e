"""Adding to a job what earlier reviews of its branch or request left open, and what people decided."""

from contextlib import suppress
from pathlib import Path

from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.memories import read_memory
from lensgate.domain.errors import ForgeError, StoreError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.voting.carrying import is_stricter, joined
from lensgate.domain.voting.memory import Memory, Recall
from lensgate.flows.forge.pull_request import site_of_job
from lensgate.flows.forge.record import recorded_memory


def with_memory(job: Job) -> Job:
    """Return the job with the findings that the forge and the store hold for it."""
    scope, memory, unread = job.recall.scope or _scope(job), None, []
    runs: set[str] = set()
    for read in (_from_forge, _from_store) if scope else ():
        try:
            found = read(job, scope)
        except (ForgeError, StoreError) as error:
            unread.append(str(error))
        else:
            memory = joined(memory, found)
            runs.update(each.trace.run for each in (found.findings if found else ()) if each.trace)
    target = scope and (job.recall.target if job.recall.scope else _target(job))
    recall = Recall(scope=scope, target=target, memory=memory, runs=tuple(sorted(runs)), unread=" ".join(unread))
    return job.model_copy(update={"recall": recall})


def with_earlier_decisions(job: Job) -> Job:
    """Pin the decisions that voters may be shown, and those that may clear a carried finding."""
    decisions = [*job.config.decisions, *job.decisions]
    with suppress(StoreError):  # The attempt reads them again, and reports the error.
        decisions += decisions_for(job.project)
    paths, carried = {file.path for file in job.change.files}, {each.fingerprint for each in job.recall.findings}
    bearing = tuple(each for each in decisions if each.file in paths or each.finding in carried)
    return job.model_copy(update={"recall": job.recall.model_copy(update={"decisions": bearing})})


def require_same_record(job: Job) -> None:
    """Refuse to retry a run if its request's record has since gained a blocker or a loss, which it would pass over."""
    with suppress(ForgeError):  # Reading the accepts fails in the same way, and says so.
        if (now := _from_forge(job, job.recall.scope)) and is_stricter(now, job):
            raise UsageError(
                f"Since run {job.run_id} began, another review has blocked its request, or comments were lost.",
                "Start a new review of the request.",
            )


def _scope(job: Job) -> str:
    """Name the request or the branch. The index is apart from its branch, and starts afresh with each commit."""
    origin = job.change.origin
    if origin.request is not None:
        return f"request {origin.request}"
    if job.root is None or origin.source in ("diff", "plan"):
        return ""
    branch = Repository(Path(job.root)).branch_of(origin.head_ref or "HEAD") if origin.head else None
    return f"staged {branch} {origin.head}" if origin.source == "staged" else branch or ""


def _target(job: Job) -> str:
    origin = job.change.origin
    if origin.request is not None:
        return origin.base_ref or ""
    repo = Repository(Path(job.root or ""))
    default = repo.default_branch()
    return default if default and origin.base and repo.is_ancestor(origin.base, default) else ""


def _from_store(job: Job, scope: str) -> Memory | None:
    # A loss is the forge's to report: a copy of it here would outlast its accept.
    return (memory := read_memory(job.project, scope)) and memory.model_copy(update={"loss": None})


def _from_forge(job: Job, scope: str) -> Memory | None:
    if (number := job.change.origin.request) is None:
        return None
    try:
        forge = forge_at(site_of_job(job))
    except UsageError:  # With no token nothing is posted either. The notice about accept comments says so.
        return None
    return recorded_memory(forge, number, forge.comments(number))
