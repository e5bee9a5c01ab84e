"""GitLab, hosted or self-managed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.forge import Artifact, Forge, checks_response, created_since
from lensgate.domain.forge.request import NOBODY, Account, Comment, LineComment, PullRequest, Span

_DEVELOPER = 30
_JOB = "lensgate"
_MARK = "mag"
_EDITOR = "query($id: NoteID!) { note(id: $id) { lastEditedBy { id } } }"


class GitLab(Forge):
    relative_suggestions = True
    comment_limit = 1_000_000

    @checks_response
    def request(self, number: int) -> PullRequest:
        return _request(self.client.call("GET", self._path(number)))

    @checks_response
    def open_requests(self) -> list[PullRequest]:
        listing = self.client.pages(f"{self._project}/merge_requests?state=opened&sort=asc")
        # A request whose source branch does not exist yet has no head.
        return [_request(each) for each in listing if each["sha"]]

    @checks_response
    def comments(self, number: int) -> list[Comment]:
        notes = self.client.pages(f"{self._path(number)}/notes?order_by=created_at&sort=asc")
        return [self._comment(number, each) for each in notes if not each["system"]]

    @checks_response
    def last_editor(self, comment: Comment) -> int | None:
        # A note's `updated_at` will not do: a reaction changes it too.
        graphql = f"{self.site.api.removesuffix('/v4')}/graphql"
        editor = self.client.query(graphql, _EDITOR, id=comment.node)["note"]["lastEditedBy"]
        return int(editor["id"].rpartition("/")[2]) if editor else None

    @checks_response
    def can_write(self, account: Account) -> bool:
        try:
            member = self.client.call("GET", f"{self._project}/members/all/{account.id}")
        except RequestRefused as refusal:
            if refusal.status == 404:
                return False
            raise
        active = member["state"] == member.get("membership_state", "active") == "active"
        return bool(active and member["access_level"] >= _DEVELOPER)

    @checks_response
    def is_bot(self, account: Account) -> bool:
        # Neither a note's author nor a member carries this field.
        return self.client.call("GET", f"/users/{account.id}")["bot"] is not False

    @checks_response
    def comment(self, number: int, body: str) -> Comment:
        return self._comment(number, self.client.call("POST", f"{self._path(number)}/notes", {"body": body}))

    @checks_response
    def comment_on_lines(self, number: int, head: str, comments: Sequence[LineComment]) -> None:
        [(anchor, body)] = ((each.anchor, each.body) for each in comments)
        versions = self.client.pages(f"{self._path(number)}/versions")
        version = next((each for each in versions if each["head_commit_sha"] == head), None)
        if version is None:
            raise RequestRefused(f"GitLab has no diff for {head[:12]} yet.", 409)
        position = {
            "position_type": "text",
            **{f"{end}_sha": version[f"{end}_commit_sha"] for end in ("base", "start", "head")},
            "new_path": anchor.path,
            "old_path": anchor.old_path,
            **{name: line for name, line in (("new_line", anchor.line), ("old_line", anchor.old_line)) if line},
        }
        self.client.call("POST", f"{self._path(number)}/discussions", {"body": body, "position": position})

    def mark(self, number: int, head: str) -> None:
        """Add an emoji reaction, which only its author or an administrator of the instance can delete."""
        self.client.call("POST", f"{self._path(number)}/award_emoji", {"name": _MARK})

    @checks_response
    def is_marked(self, number: int) -> bool:
        reactions = self.client.pages(f"{self._path(number)}/award_emoji")
        return any(each["name"] == _MARK and _account(each["user"]).id == self.me.id for each in reactions)

    def edit(self, number: int, comment: Comment, body: str) -> None:
        self.client.call("PUT", f"{self._path(number)}/notes/{comment.id}", {"body": body})

    def delete(self, number: int, comment: Comment) -> None:
        self.client.call("DELETE", f"{self._path(number)}/notes/{comment.id}")

    @checks_response
    def artifacts(self, since: datetime, workflow: str | None) -> list[Artifact]:
        jobs = self.client.pages(f"{self._project}/jobs?scope[]=success&scope[]=failed")
        return [
            Artifact(int(job["id"]), int(job["id"]), int(job["artifacts_file"]["size"]))
            for job in created_since(jobs, since)
            if job["name"] == (workflow or _JOB) and job.get("artifacts_file") and _is_for_request(job)
        ]

    def made_by(self, artifact: Artifact, workflow: str | None) -> bool:
        return True  # The listing is of jobs, so it holds no other's.

    def download(self, artifact: Artifact) -> bytes:
        return self.client.download(f"{self._project}/jobs/{artifact.id}/artifacts")

    @checks_response
    def _identify(self) -> Account:
        return _account(self.client.call("GET", "/user"))

    def _own_issues(self) -> Iterator[tuple[str, str]]:
        for each in self.client.pages(f"{self._project}/issues?scope=all&author_id={self.me.id}"):
            if _account(each["author"]).id == self.me.id:
                yield each["description"] or "", each["web_url"]

    def _open_issue(self, title: str, body: str) -> str:
        made = self.client.call("POST", f"{self._project}/issues", {"title": title, "description": body})
        return str(made["web_url"])

    def _comment(self, number: int, data: Any) -> Comment:
        return Comment(
            id=data["id"],
            node=f"gid://gitlab/{data.get('type') or 'Note'}/{data['id']}",
            on_line=data.get("type") == "DiffNote",
            author=_account(data["author"]),
            body=data["body"],
            created_at=data["created_at"],
            url=f"{self.site.server}/{self.site.project}/-/merge_requests/{number}#note_{data['id']}",
            span=_span(data.get("position") or {}),
        )

    def _path(self, number: int) -> str:
        return f"{self._project}/merge_requests/{number}"

    @property
    def _project(self) -> str:
        return f"/projects/{quote(self.site.project, safe='')}"


def _span(position: Any) -> Span | None:
    if not (line := position.get("new_line")):
        return None
    return Span(commit=position["head_sha"], path=position["new_path"], first=line, last=line, relative=True)


def _request(data: Any) -> PullRequest:
    return PullRequest(
        number=data["iid"],
        base_ref=data["target_branch"],
        base=(data.get("diff_refs") or {}).get("start_sha"),
        head=data["sha"],
        head_ref=data["source_branch"],
        labels=data["labels"],
        title=data["title"],
        description=data["description"] or "",
        author=_account(data["author"]),
        draft=data.get("draft", False),
        open=data["state"] in ("opened", "locked"),
    )


def _is_for_request(job: Any) -> bool:
    return bool(job["ref"].startswith("refs/merge-requests/") or job["pipeline"].get("source") == "merge_request_event")


def _account(data: Any) -> Account:
    return Account(id=data["id"], login=data["username"], bot=data.get("bot", False)) if data else NOBODY
