"""GitHub, hosted or Enterprise Server."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.forge import Artifact, Forge, checks_response, created_since
from lensgate.domain.forge.request import NOBODY, Account, Comment, LineComment, PullRequest, Span

_VIEWER = "query { viewer { login databaseId } }"
_EDITOR = """query($id: ID!) { node(id: $id) { ... on Comment {
  lastEditedAt editor { ... on User { databaseId } ... on Bot { databaseId } } } } }"""
_REVIEW_BODY = "New findings from lensgate. Its summary comment has the verdict."
_ARTIFACT = "lensgate-events"
_GENERATED_WORKFLOW = re.compile(r"lensgate(-.+)?\.ya?ml")
_GENERATED_EVENTS = ("pull_request_target", "merge_group")
"""With these, unlike `pull_request` and `push`, an unreviewed branch does not define the workflow."""


class GitHub(Forge):
    write_interval_s = 1
    has_reviews = True
    comment_limit = 65_536
    headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}

    @checks_response
    def request(self, number: int) -> PullRequest:
        return read_request(self.client.call("GET", f"{self._repo}/pulls/{number}"))

    @checks_response
    def open_requests(self) -> list[PullRequest]:
        return [read_request(each) for each in self.client.pages(f"{self._repo}/pulls?state=open&direction=asc")]

    @checks_response
    def comments(self, number: int) -> list[Comment]:
        found = [
            _comment(each, on_line=kind == "pulls")
            for kind in ("issues", "pulls")
            for each in self.client.pages(f"{self._repo}/{kind}/{number}/comments")
        ]
        return sorted(found, key=lambda comment: (comment.created_at, comment.id))

    def last_editor(self, comment: Comment) -> int | None:
        return self._last_editor(comment.node)

    @checks_response
    def can_write(self, account: Account) -> bool:
        try:
            answer = self.client.call("GET", f"{self._repo}/collaborators/{quote(account.login, safe='')}/permission")
        except RequestRefused as refusal:
            if refusal.status == 404:
                return False
            raise
        # The maintain role is reported as write, and triage as read.
        return answer["permission"] in ("admin", "write") and _account(answer["user"]).id == account.id != NOBODY.id

    def is_bot(self, account: Account) -> bool:
        return account.bot

    @checks_response
    def comment(self, number: int, body: str) -> Comment:
        made = self.client.call("POST", f"{self._repo}/issues/{number}/comments", {"body": body})
        return _comment(made, on_line=False)

    def comment_on_lines(self, number: int, head: str, comments: Sequence[LineComment]) -> None:
        # Without an event the review would stay pending, and that event needs a body.
        review = {"commit_id": head, "event": "COMMENT", "body": _REVIEW_BODY, "comments": list(map(_draft, comments))}
        self.client.call("POST", f"{self._repo}/pulls/{number}/reviews", review)

    def mark(self, number: int, head: str) -> None:
        """Post a review, which nobody can delete. One that posted comments on lines is already a mark."""
        self.comment_on_lines(number, head, ())

    @checks_response
    def is_marked(self, number: int) -> bool:
        # Other tools may share our account, and a review's text can be edited.
        return any(
            each["body"] == _REVIEW_BODY or self._last_editor(each["node_id"]) not in (None, self.me.id)
            for each in self.client.pages(f"{self._repo}/pulls/{number}/reviews")
            if _account(each["user"]).id == self.me.id
        )

    def edit(self, number: int, comment: Comment, body: str) -> None:
        self.client.call("PATCH", self._path(comment), {"body": body})

    def delete(self, number: int, comment: Comment) -> None:
        self.client.call("DELETE", self._path(comment))

    @checks_response
    def artifacts(self, since: datetime, workflow: str | None) -> list[Artifact]:
        listing = self.client.pages(f"{self._repo}/actions/artifacts?name={_ARTIFACT}", "artifacts")
        return [
            Artifact(int(each["id"]), int(run), int(each["size_in_bytes"]), bool(each["expired"]))
            for each in created_since(listing, since)
            if (run := (each.get("workflow_run") or {}).get("id"))
        ]

    @checks_response
    def made_by(self, artifact: Artifact, workflow: str | None) -> bool:
        try:
            run = self.client.call("GET", f"{self._repo}/actions/runs/{artifact.run}")
        except RequestRefused as refusal:
            if refusal.status == 404:
                return False
            raise
        file = run["path"].partition("@")[0].rpartition(".github/workflows/")[2]
        if workflow is None:
            return bool(_GENERATED_WORKFLOW.fullmatch(file)) and run["event"] in _GENERATED_EVENTS
        from_fork = (run["head_repository"] or {}).get("id") != run["repository"]["id"]
        return file == workflow.rpartition("/")[2] and (run["event"] in _GENERATED_EVENTS or not from_fork)

    def download(self, artifact: Artifact) -> bytes:
        return self.client.download(f"{self._repo}/actions/artifacts/{artifact.id}/zip")

    @checks_response
    def _identify(self) -> Account:
        try:
            return _account(self.client.call("GET", "/user"))
        except RequestRefused as refusal:
            if refusal.status != 403:
                raise
        # The Actions token, like any app's, may not call /user.
        viewer = self.client.query(self._graphql, _VIEWER)["viewer"]
        return Account(id=viewer["databaseId"], login=viewer["login"].removesuffix("[bot]") + "[bot]", bot=True)

    @checks_response
    def _last_editor(self, node_id: str) -> int | None:
        node = self.client.query(self._graphql, _EDITOR, id=node_id)["node"]
        return int((node["editor"] or {}).get("databaseId", NOBODY.id)) if node["lastEditedAt"] else None

    def _own_issues(self) -> Iterator[tuple[str, str]]:
        # The search API would be one call, but its index lags, so a second issue could slip in.
        for each in self.client.pages(f"{self._repo}/issues?state=all&creator={quote(self.me.login, safe='')}"):
            if _account(each["user"]).id == self.me.id:
                yield each.get("body") or "", each["html_url"]

    def _open_issue(self, title: str, body: str) -> str:
        return str(self.client.call("POST", f"{self._repo}/issues", {"title": title, "body": body})["html_url"])

    def _path(self, comment: Comment) -> str:
        return f"{self._repo}/{'pulls' if comment.on_line else 'issues'}/comments/{comment.id}"

    @property
    def _repo(self) -> str:
        return f"/repos/{self.site.project}"

    @property
    def _graphql(self) -> str:
        return f"{self.site.api.removesuffix('/v3')}/graphql"


def read_request(data: Any) -> PullRequest:
    """Parse a pull request from the API or an Actions event, which share a format."""
    return PullRequest(
        number=data["number"],
        base_ref=data["base"]["ref"],
        base=data["base"]["sha"],
        head=data["head"]["sha"],
        head_ref=data["head"]["ref"],
        labels=tuple(label["name"] for label in data["labels"]),
        title=data["title"],
        description=data["body"] or "",
        author=_account(data["user"]),
        draft=data.get("draft", False),
        open=data["state"] == "open",
    )


def _draft(comment: LineComment) -> dict[str, Any]:
    anchor = comment.anchor
    side, line = ("LEFT", anchor.old_line) if anchor.line is None else ("RIGHT", anchor.line)
    draft: dict[str, object] = {"path": anchor.path, "side": side, "line": line, "body": comment.body}
    if (span := comment.span) and span.first < span.last:
        draft |= {"start_side": side, "start_line": span.first, "line": span.last}
    return draft


def _span(data: Any) -> Span | None:
    """An outdated comment has no `line`."""
    if not data.get("line") or data.get("side") != "RIGHT" or data.get("start_side") == "LEFT":
        return None
    return Span(
        commit=data["commit_id"], path=data["path"], first=data.get("start_line") or data["line"], last=data["line"]
    )


def _account(data: Any) -> Account:
    return Account(id=data["id"], login=data["login"], bot=data.get("type") == "Bot") if data else NOBODY


def _comment(data: Any, *, on_line: bool) -> Comment:
    return Comment(
        id=data["id"],
        node=data["node_id"],
        on_line=on_line,
        author=_account(data["user"]),
        body=data.get("body") or "",
        created_at=data["created_at"],
        url=data["html_url"],
        span=_span(data),
    )
