"""Reading a request's accept comments as decisions. They are read anew for each run, as a comment can be deleted."""

from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.forge import Forge, own_summaries, recorded_sightings
from lensgate.adapters.store import journal
from lensgate.domain.errors import ForgeError, StoreError, UsageError
from lensgate.domain.events import Event, disposition_event
from lensgate.domain.forge.accepts import Grant, accepts_in, decisions_from, grant_for
from lensgate.domain.forge.markers import Sighting
from lensgate.domain.forge.request import Account, Comment
from lensgate.domain.job import Job
from lensgate.domain.voting.memory import LOSS_ID
from lensgate.flows.forge.pull_request import site_of_job

_IGNORED = "An accept comment"
_UNREAD = "Accept comments could not be read"
_MAX_NOTICES = 10


def with_accepts(job: Job, *, store: bool = True) -> Job:
    """Return the job with its request's accept comments as decisions. If they cannot be read, none counts."""
    if (number := job.change.origin.request) is None:
        return job
    try:
        found, notices = _read(forge_at(site_of_job(job)), number)
    except (ForgeError, UsageError) as error:
        found, notices = [], [f"{_UNREAD}, so none counts. {error}"]
    decisions, waiting = decisions_from(found)
    notices += [
        f"{_IGNORED} by {decision.decided_by} clears nothing yet: the ids listed with {seen.alias} need one too."
        for decision, seen in waiting[-_MAX_NOTICES:]
    ]
    if store and found:
        notices += _store([_event(job, each) for each in found if each.decision.finding != LOSS_ID], job.project)
    kept = (notice for notice in job.notices if not notice.startswith((_IGNORED, _UNREAD)))
    return job.model_copy(update={"decisions": tuple(decisions), "notices": (*kept, *notices)})


def _read(forge: Forge, number: int) -> tuple[list[Grant], list[str]]:
    comments = forge.comments(number)
    commands = [each for each in comments if accepts_in(each.body)]
    if not commands:
        return [], []
    author, sightings = forge.request(number).author, recorded_sightings(forge, own_summaries(forge, comments))
    writers = {account for account in {each.author for each in commands} if _may_accept(forge, account, author)}
    found, notices = [], []
    for comment in commands:
        grants, faults = _grants_in(forge, comment, author, writers, sightings)
        found += grants
        notices += [f"{_IGNORED} by {comment.author.login} clears nothing: {fault}." for fault in faults]
    return found, list(dict.fromkeys(notices))[-_MAX_NOTICES:]


def _may_accept(forge: Forge, account: Account, author: Account) -> bool:
    # The author may be behind any bot: ours through a pipeline, or another through a token that they made.
    return account.id != author.id and forge.can_write(account) and not forge.is_bot(account)


def _grants_in(
    forge: Forge, comment: Comment, author: Account, writers: set[Account], sightings: tuple[Sighting, ...]
) -> tuple[list[Grant], list[str]]:
    if comment.author not in writers:
        own = comment.author.id == author.id
        return [], ["the request is their own" if own else "it must come from a person with write access"]
    if forge.last_editor(comment) is not None:
        return [], ["it was edited, so write a new one"]
    found, faults = [], []
    for accept in accepts_in(comment.body):
        if not accept.reason:
            faults.append("it needs an id and a reason")
        elif grant := grant_for(accept, comment, sightings):
            found.append(grant)
        else:
            faults.append("no finding with that id was on record when it was written")
    return found, faults


def _event(job: Job, grant: Grant) -> Event:
    """Return a grant's event, for the record only. The store never applies it, as its comment may have gone."""
    decision, profile = grant.decision, grant.sighting.profile
    lens = None if profile else decision.finding.partition(":")[0]
    made = disposition_event(job.project, "", decision, lens=lens, profile=profile or None).model_dump()
    return Event.model_validate(made | {"run_id": job.run_id, "request": job.change.origin.request})


def _store(events: list[Event], project: str) -> list[str]:
    try:
        known = {each.event_id for each in journal.events(project) if each.type == "disposition"}
        if new := [each for each in events if each.event_id not in known]:
            journal.append(project, new)
    except StoreError as error:
        return [f"{_IGNORED} counts, but could not be stored. {error}"]
    return []
