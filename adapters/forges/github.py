"""GitHub, hosted or Enterprise Server."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.forge import Forge, checks_response
from lensgate.domain.forge.request import NOBODY, Account, Anchor, Comment, PullRequest

_VIEWER = "query { viewer { login databaseId } }"
_EDITOR = """query($id: ID!) { node(id: $id) { ... on Comment {
  lastEditedAt editor { ... on User { databaseId } ... on Bot { databaseId } } } } }"""


class GitHub(Forge):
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

    @checks_response
    def last_editor(self, comment: Comment) -> int | None:
        node = self.client.query(self._graphql, _EDITOR, id=comment.node)["node"]
        return int((node["editor"] or {}).get("databaseId", NOBODY.id)) if node["lastEditedAt"] else None

    @checks_response
    def can_write(self, account: Account) -> bool:
        try:
            answer = self.client.call("GET", f"{self._repo}/collaborators/{quote(account.login, safe='')}/permission")
        except RequestRefused as refusal:
            if refusal.status == 404:
                return False
            raise
        # The maintain role is reported as write, and triage as read.
        return answer["permission"] in ("admin", "write") and answer["user"]["id"] == account.id

    def is_bot(self, account: Account) -> bool:
        return account.bot

    @checks_response
    def comment(self, number: int, body: str) -> Comment:
        made = self.client.call("POST", f"{self._repo}/issues/{number}/comments", {"body": body})
        return _comment(made, on_line=False)

    @checks_response
    def comment_on_line(self, number: int, head: str, anchor: Anchor, body: str) -> Comment:
        side, line = ("LEFT", anchor.old_line) if anchor.line is None else ("RIGHT", anchor.line)
        fields = {"body": body, "commit_id": head, "path": anchor.path, "side": side, "line": line}
        return _comment(self.client.call("POST", f"{self._repo}/pulls/{number}/comments", fields), on_line=True)

    def edit(self, number: int, comment: Comment, body: str) -> None:
        self.client.call("PATCH", self._path(comment), {"body": body})

    def delete(self, number: int, comment: Comment) -> None:
        self.client.call("DELETE", self._path(comment))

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

    def _own_issues(self) -> Iterator[tuple[str, str]]:
        # The search API would be one call, but its index lags, so a second issue could slip in.
        for each in self.client.pages(f"{self._repo}/issues?state=all&creator={quote(self.me.login, safe='')}"):
            if _account(each["user"]).id == self.me.id:
                yield each["body"] or "", each["html_url"]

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


def _account(data: Any) -> Account:
    return Account(id=data["id"], login=data["login"], bot=data.get("type") == "Bot") if data else NOBODY


def _comment(data: Any, *, on_line: bool) -> Comment:
    return Comment(
        id=data["id"],
        node=data["node_id"],
        on_line=on_line,
        author=_account(data["user"]),
        body=data["body"] or "",
        created_at=data["created_at"],
        url=data["html_url"],
    )
