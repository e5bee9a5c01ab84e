"""Read the pull request that a CI job was started for."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.forges.github import read_request
from lensgate.adapters.forges.remotes import Remote, forge_remotes
from lensgate.adapters.git.repository import Repository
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
    remote: Remote
    number: int
    request: PullRequest | None = None
    """None where the event names the request without describing it."""
    queued: QueueEntry | None = None


def current_event(repo: Repository) -> CiEvent | None:
    """Return the CI job's event, or None outside a pull request's job or for another repository."""
    if not (os.environ.get("GITHUB_EVENT_NAME") in _GITHUB_EVENTS or os.environ.get("CI_MERGE_REQUEST_IID")):
        return None
    remotes = forge_remotes(repo)
    try:
        return next(
            filter(None, (_github(each) if each.site.kind == "github" else _gitlab(each) for each in remotes)), None
        )
    except (OSError, LookupError, TypeError, ValueError):
        raise UsageError("The CI event does not describe its request.", "Name the change with --base.") from None


def _github(remote: Remote) -> CiEvent | None:
    name = os.environ.get("GITHUB_EVENT_NAME")
    if name not in _GITHUB_EVENTS or not remote.is_of(os.environ.get("GITHUB_REPOSITORY", "")):
        return None
    data = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if name == "issue_comment":
        if "pull_request" not in data["issue"]:
            raise UsageError("This comment is on an issue.", "Run the job only if github.event.issue.pull_request.")
        return CiEvent(remote, int(data["issue"]["number"]))
    if name == "merge_group":
        entry = QueueEntry.model_validate(data["merge_group"])
        if (branch := _QUEUE_BRANCH.fullmatch(entry.head_ref)) is None:
            raise ValueError(entry.head_ref)
        return CiEvent(remote, int(branch[1]), queued=entry)
    request = read_request(data["pull_request"])
    return CiEvent(remote, request.number, request)


def _gitlab(remote: Remote) -> CiEvent | None:
    def given(name: str) -> str:
        return os.environ.get(f"CI_MERGE_REQUEST_{name}", "")

    if not given("IID") or not remote.is_of(os.environ.get("CI_PROJECT_PATH", "")):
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
    return CiEvent(remote.for_project(given("PROJECT_PATH") or remote.site.project), request.number, request)
