"""Finding the request that `--pr` or a CI event names, and fetching its commits."""

from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.events import CiEvent, current_event
from lensgate.adapters.forges.fetch import branch_tip, fetch
from lensgate.adapters.forges.remotes import Remote, requests_remote
from lensgate.adapters.forges.site import Site
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, LocatedChange, given_flags, locate_request
from lensgate.domain.errors import ForgeError, UsageError
from lensgate.domain.forge.request import PullRequest
from lensgate.domain.job import Job
from lensgate.domain.masking import mask

_MAX_DESCRIPTION = 20_000


@dataclass(frozen=True)
class LocatedRequest:
    located: LocatedChange
    labels: tuple[str, ...]
    description: str
    """Masked. Its author controls it, so it is evidence and never instruction."""


def find_request(number: int | None, spec: ChangeSpec, repo: Repository | None) -> LocatedRequest | None:
    """Return the request to review, or None for another kind of change. In CI, the default is the event's."""
    if flags := [*given_flags(spec), *(["--untracked"] if spec.untracked else [])]:
        if number is None:
            return None
        raise UsageError(f"--pr and {flags[0]} each name a different change.", "Give one of them.")
    event = current_event(repo) if repo else None
    if number is not None and (event is None or event.number != number):
        event = CiEvent(_remote(repo), number)
    if event is None or repo is None:
        return None
    request = _refreshed(event.remote.site, event.request) if event.request else _read_request(event)
    text = mask(f"{request.title}\n\n{request.description}".strip())
    cut = "\n[The rest of the description is left out.]" if len(text) > _MAX_DESCRIPTION else ""
    return LocatedRequest(_pin(repo, event, request), request.labels, text[:_MAX_DESCRIPTION] + cut)


def site_of_job(job: Job) -> Site:
    if job.change.origin.request is None or job.root is None:
        raise UsageError("This review is not of a pull request, so --post has nowhere to post.", "Review with --pr N.")
    return _remote(Repository.find(Path(job.root))).site


def _remote(repo: Repository | None) -> Remote:
    event = current_event(repo) if repo else None
    return event.remote if event else requests_remote(repo)


def _refreshed(site: Site, described: PullRequest) -> PullRequest:
    """Update the event's request from the forge, so that rerunning an old job cannot undo a label or a new base."""
    try:
        now = forge_at(site).request(described.number)
    except (ForgeError, UsageError):
        # The event is enough for a review. Reading the accepts fails in the same way, and says so.
        return described
    if now.base_ref != described.base_ref:
        raise UsageError(
            f"This job was started for a request into {described.base_ref}, which now goes into {now.base_ref}.",
            "Start a new pipeline for it.",
        )
    # GitLab's variable holds only the start of a long description.
    return described.model_copy(update={"labels": (*described.labels, *now.labels), "description": now.description})


def _read_request(event: CiEvent) -> PullRequest:
    try:
        return forge_at(event.remote.site).request(event.number)
    except RequestRefused as error:
        if error.status not in (401, 403, 404):
            raise
        raise UsageError(f"Request {event.number} of {event.remote.site.project} cannot be read. {error}") from None


def _pin(repo: Repository, event: CiEvent, request: PullRequest) -> LocatedChange:
    remote, site = event.remote
    # The forge's record of the base can be old, and the rules to apply are those of today.
    tip = branch_tip(repo, remote, request.base_ref)
    if queued := event.queued:
        start, head, head_ref = queued.base_sha, queued.head_sha, queued.head_ref
    else:
        # Once a request is merged the tip holds its commits, and nothing would be left to review.
        start = tip if request.open else request.base or tip
        folder = "pull" if site.kind == "github" else "merge-requests"
        head, head_ref = request.head, f"refs/{folder}/{event.number}/head"
    fetch(repo, remote, {tip, start, head}, [f"refs/heads/{request.base_ref}", head_ref])
    return locate_request(repo, request.model_copy(update={"base": start, "head": head}), tip)
