"""Read the pull request that a CI job was started for."""

import json
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from lensgate.adapters.forges.github import read_request
from lensgate.adapters.forges.site import Site, site_of
from lensgate.domain.base import Frozen
from lensgate.domain.errors import UsageError
from lensgate.domain.forge.request import CommitId, PullRequest

_GITHUB_EVENTS = ("pull_request", "pull_request_target", "merge_group", "issue_comment")
_QUEUE_BRANCH = re.compile(r"refs/heads/gh-readonly-queue/.+/pr-(\d{1,12})-[0-9a-f]+")


class QueueEntry(Frozen):
    """The commit that a merge queue has made for a request, and the one that it is built on."""

    base_sha: CommitId
    head_sha: CommitId
    head_ref: str


@dataclass(frozen=True)
class CiEvent:
    site: Site
    number: int
    request: PullRequest | None = None
    """None where the event names the request without describing it."""
    queued: QueueEntry | None = None


def current_event(remote_url: str | None) -> CiEvent | None:
    """Return the CI job's event, or None outside a pull request's job or for another repository."""
    started = os.environ.get("GITHUB_EVENT_NAME") in _GITHUB_EVENTS or os.environ.get("CI_MERGE_REQUEST_IID")
    site = site_of(remote_url) if remote_url and started else None
    if site is None:
        return None
    try:
        return _github(site) if site.kind == "github" else _gitlab(site)
    except (OSError, LookupError, TypeError, ValueError):
        raise UsageError("The CI event does not describe its request.", "Name the change with --base.") from None


def _github(site: Site) -> CiEvent | None:
    name = os.environ.get("GITHUB_EVENT_NAME")
    if name not in _GITHUB_EVENTS or os.environ.get("GITHUB_REPOSITORY", "").lower() != site.project.lower():
        return None
    data = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if name == "issue_comment":
        if "pull_request" not in data["issue"]:
            raise UsageError("This comment is on an issue.", "Run the job only if github.event.issue.pull_request.")
        return CiEvent(site, int(data["issue"]["number"]))
    if name == "merge_group":
        entry = QueueEntry.model_validate(data["merge_group"])
        if (branch := _QUEUE_BRANCH.fullmatch(entry.head_ref)) is None:
            raise ValueError(entry.head_ref)
        return CiEvent(site, int(branch[1]), queued=entry)
    request = read_request(data["pull_request"])
    return CiEvent(site, request.number, request)


def _gitlab(site: Site) -> CiEvent | None:
    def given(name: str) -> str:
        return os.environ.get(f"CI_MERGE_REQUEST_{name}", "")

    if not given("IID") or os.environ.get("CI_PROJECT_PATH", "").lower() != site.project.lower():
        return None
    request = PullRequest(
        number=int(given("IID")),
        base_ref=os.environ["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"],
        # For merged results and merge trains, the job's own commit is a temporary merge.
        head=given("SOURCE_BRANCH_SHA") or os.environ["CI_COMMIT_SHA"],
        head_ref=given("SOURCE_BRANCH_NAME"),
        labels=tuple(filter(None, given("LABELS").split(","))),
        title=given("TITLE"),
        description=given("DESCRIPTION"),
    )
    # A fork's pipeline can run in the fork, while its request belongs to the parent.
    return CiEvent(replace(site, project=given("PROJECT_PATH") or site.project), request.number, request)
