"""Loopback stand-ins for GitHub and GitLab, after their documented APIs.

    with GitHubServer(repo) as forge:      # or GitLabServer; `repo` is the Repo that the forge hosts
        forge.install(monkeypatch)         # sets `forge.env`
        forge.open_request(1, "feature")   # its head follows that branch of `repo`
        clone = forge.clone(tmp_path / "clone")

Look at `.comments`, `.issues` and `.seen`; act with `.say`, `.edit`, `.keep`, `.fail` and `.intercept`.
"""

import io
import json
import re
import threading
import time
import zipfile
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from lensgate.adapters.forges.github import GitHub
from tests.support import github_shapes as shapes
from tests.support.repos import Repo

TOKEN = "loopback-" + "forge-credential-0001"
PROJECT = "acme/shop"
ACCOUNTS = {"bot": 1, "author": 2, "maintainer": 3, "reader": 4, "stranger": 5, "other-bot": 6}


@dataclass
class Request:
    number: int
    branch: str
    base: str
    base_sha: str
    labels: tuple = ()
    description: str = ""
    draft: bool = False
    open: bool = True


@dataclass
class Note:
    id: int
    number: int
    by: str
    body: str
    created_at: datetime
    place: tuple | None = None
    """`(path, old line, new line)` for a comment on a line."""
    editor: str | None = None
    commit: str = ""
    """The head that `place` is for. A real forge moves both along while the lines are unchanged."""
    start_line: int | None = None


@dataclass
class Kept:
    """An artifact, and the run or job that made it."""

    id: int
    data: bytes
    created_at: datetime
    workflow: str = "lensgate"
    event: str | None = None
    """By default, the one that starts the generated pipeline."""
    name: str = "lensgate-events"
    from_fork: bool = False
    expired: bool = False


@dataclass
class Seen:
    method: str
    path: str
    query: dict
    body: dict
    headers: dict = field(repr=False)
    at: float = field(default_factory=time.monotonic)
    answer: tuple = ()


class ForgeServer:
    page_size = 3

    def __init__(self, repo):
        self.repo = repo
        self.requests, self.comments, self.issues, self.seen, self.intercept = {}, [], [], [], []
        self.artifacts, self.reviews, self.storage = [], [], self
        self.marks = []
        """The reviews' own texts on GitHub, and the emoji reactions on GitLab. No endpoint deletes one."""
        self.access = {"author": "write", "maintainer": "write", "reader": "read"}
        self.now = datetime.now(UTC).replace(microsecond=0)
        self._ids = count(100)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.remote = f"{self.url}/{PROJECT}.git"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def install(self, monkeypatch, paced=False):
        if not paced:
            monkeypatch.setattr(GitHub, "write_interval_s", 0)
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def adopt(self, repo):
        """Make this forge a repository's origin. git itself is led to the hosted folder."""
        repo.git("remote", "add", "origin", self.remote)
        repo.git("config", f"url.{self.repo.path.as_uri()}.insteadOf", self.remote)
        return repo

    def clone(self, path, *fetch_flags):
        """With `main` alone, as CI has it."""
        clone = self.adopt(Repo(path))
        clone.git("fetch", "-q", *fetch_flags, "origin", "main")
        clone.git("checkout", "-q", "-B", "main", "origin/main")
        return clone

    def open_request(self, number=1, branch="feature", base="main", **fields):
        self.requests[number] = Request(number, branch, base, self.repo.git("rev-parse", base), **fields)
        return self.requests[number]

    def say(self, by, body, number=1, place=None):
        self.now += timedelta(seconds=1)
        self.comments.append(Note(next(self._ids), number, by, body, self.now, place))
        self.comments[-1].commit = self.head(number) if place else ""
        return self.comments[-1]

    def mark(self, by, body, number=1):
        self.marks.append(Note(next(self._ids), number, by, body, self.now))
        return self.marks[-1]

    def edit(self, note, by, body):
        note.body, note.editor = body, by

    def keep(self, files, **fields):
        """Add an artifact of these files, by name. Another server can be the `.storage` that serves it."""
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for each in files.items():
                archive.writestr(*each)
        self.artifacts.append(Kept(next(self._ids), data.getvalue(), **{"created_at": self.now, **fields}))
        return self.artifacts[-1]

    def kept(self, artifact_id):
        return {each.id: each for each in self.artifacts}[artifact_id]

    def download(self, _, artifact_id):
        kept, path = self.kept(artifact_id), f"/storage/{artifact_id}"
        self.storage.intercept.insert(0, lambda seen: seen.path == path and (200, kept.data))
        return 302, None, {"Location": f"{self.storage.url}{path}?signature=0"}

    def fail(self, method, pattern, status, *, times=1, message="No.", headers=None):
        left = count(times, -1)

        def answer(seen):
            hit = seen.method == method and re.search(pattern, seen.path) and next(left) > 0
            return (status, {"message": message}, headers or {}) if hit else None

        self.intercept.append(answer)

    @property
    def writes(self):
        return [seen for seen in self.seen if seen.method != "GET" and not seen.path.endswith("graphql")]

    def head(self, number):
        return self.repo.git("rev-parse", self.requests[number].branch)

    def answer(self, seen):
        self.seen.append(seen)
        self.now += timedelta(seconds=1)
        if scripted := next(filter(None, (each(seen) for each in self.intercept)), None):
            return scripted
        if seen.headers.get("authorization") != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if len(seen.body.get("body", "")) > self.limit:
            return self.invalid, {"message": f"Body is too long (maximum is {self.limit} characters)", **shapes.DOCS}
        for endpoint, action in self.endpoints().items():
            if found := re.fullmatch(endpoint, f"{seen.method} {seen.path}"):
                try:
                    return action(seen, *(int(part) if part.isdigit() else unquote(part) for part in found.groups()))
                except KeyError:
                    break
        return 404, {"message": "Not Found"}

    def page(self, seen, rows):
        page, size = int(seen.query.get("page", 1)), min(int(seen.query.get("per_page", 20)), self.page_size)
        link = f'<{self.url}{seen.path}?{urlencode(seen.query | {"page": page + 1})}>; rel="next"'
        return 200, rows[(page - 1) * size : page * size], {"Link": link} if page * size < len(rows) else {}

    def note(self, note_id):
        return {note.id: note for note in (*self.comments, *self.marks)}[note_id]

    def list_marks(self, seen, number):
        return self.page(seen, [self.shown_mark(each) for each in self.marks if each.number == number])

    def change(self, seen, note_id):
        note = self.note(note_id)
        if seen.method == "DELETE":
            self.comments.remove(note)
            return 204, None
        self.edit(note, "bot", seen.body["body"].strip())
        return 200, self.shown(note)

    def diff_lines(self, number):
        """`(old path, path, old line, new line)` for each line that the forge's diff shows."""
        text = self.repo.git("diff", "-M", f"{self.requests[number].base}...{self.head(number)}")
        for part in re.split(r"^diff --git ", text, flags=re.M)[1:]:
            old_path, path = re.match(r"a/(.*) b/(.*)", part).groups()
            for hunk in re.split(r"^@@ ", part, flags=re.M)[1:]:
                old, new = map(int, re.match(r"-(\d+)\S* \+(\d+)", hunk).groups())
                for sign in (row[:1] for row in hunk.split("\n")[1:] if row[:1] in ("+", "-", " ")):
                    yield old_path, path, None if sign == "+" else old, None if sign == "-" else new
                    old, new = old + (sign != "+"), new + (sign != "-")

    def open_issue(self, title, body):
        url = f"{self.url}/{PROJECT}/issues/{len(self.issues) + 1}"
        self.issues.append({"title": title, "body": body, "by": "bot", "url": url})
        return 201, self.shown_issue(self.issues[-1])


class GitHubServer(ForgeServer):
    """Enterprise Server's paths, and a token like that of Actions, which may not call /user."""

    limit, invalid = 65_536, 422

    @property
    def env(self):
        return {"GITHUB_SERVER_URL": self.url, "GITHUB_API_URL": f"{self.url}/api/v3", "GITHUB_TOKEN": TOKEN}

    def endpoints(self):
        repo = f"/api/v3/repos/{PROJECT}"
        return {
            "GET /api/v3/user": lambda _: (403, {"message": "Resource not accessible by integration"}),
            "POST /api/graphql": self.graphql,
            f"GET {repo}/pulls": lambda s: self.page(s, [self.listed(n) for n, r in self.requests.items() if r.open]),
            rf"GET {repo}/pulls/(\d+)": lambda _, n: (200, self.pull(n)),
            rf"GET {repo}/(issues|pulls)/(\d+)/comments": self.listing,
            rf"POST {repo}/issues/(\d+)/comments": lambda s, n: (201, self.shown(self.say("bot", s.body["body"], n))),
            rf"POST {repo}/pulls/(\d+)/reviews": self.review,
            rf"GET {repo}/pulls/(\d+)/reviews": self.list_marks,
            rf"(?:PATCH|DELETE) {repo}/(issues|pulls)/comments/(\d+)": self.change_of_kind,
            f"GET {repo}/collaborators/(.+)/permission": self.permission,
            f"GET {repo}/issues": lambda s: self.page(s, list(map(self.shown_issue, self.issues))),
            f"POST {repo}/issues": lambda s: self.open_issue(s.body["title"], s.body["body"]),
            f"GET {repo}/actions/artifacts": self.list_artifacts,
            rf"GET {repo}/actions/artifacts/(\d+)/zip": self.download,
            rf"GET {repo}/actions/runs/(\d+)": self.run,
        }

    def user(self, name):
        login, kind = "github-actions[bot]" if name == "bot" else name, "Bot" if name.endswith("bot") else "User"
        return shapes.USER | {"id": ACCOUNTS[name], "login": login, "type": kind}

    def listed(self, number):
        request, user = self.requests[number], self.user("author")
        end = {"label": "", "user": user, "repo": shapes.REPOSITORY | {"owner": user}}
        return shapes.LISTED_PULL | {
            "number": number,
            "state": "open" if request.open else "closed",
            "title": "A change",
            "body": request.description or None,
            "draft": request.draft,
            "user": user,
            "labels": [shapes.LABEL | {"name": name} for name in request.labels],
            "base": end | {"ref": request.base, "sha": request.base_sha},
            "head": end | {"ref": request.branch, "sha": self.head(number)},
        }

    def pull(self, number):
        return shapes.PULL_DETAILS | self.listed(number)

    def shown(self, note):
        shape = shapes.COMMENT
        if note.place:
            path, old, new = note.place
            shape = shapes.LINE_COMMENT | {"path": path, "commit_id": note.commit, "start_line": note.start_line}
            shape |= {"side": "RIGHT" if new else "LEFT", "line": new or old}
        return shape | {
            "id": note.id,
            "node_id": f"C_{note.id}",
            "user": self.user(note.by),
            "body": note.body,
            "created_at": f"{note.created_at:%Y-%m-%dT%H:%M:%SZ}",
            "html_url": f"{self.url}/{PROJECT}/pull/{note.number}#comment-{note.id}",
        }

    def shown_issue(self, issue):
        own = {"title": issue["title"], "body": issue["body"], "html_url": issue["url"]}
        return shapes.ISSUE | own | {"user": self.user(issue["by"])}

    def list_artifacts(self, seen):
        rows = [
            shapes.ARTIFACT
            | {"id": each.id, "name": each.name, "size_in_bytes": len(each.data), "expired": each.expired}
            | {"created_at": f"{each.created_at:%Y-%m-%dT%H:%M:%SZ}", "workflow_run": {"id": each.id + 1000}}
            for each in reversed(self.artifacts)
            if each.name == seen.query.get("name", each.name)
        ]
        status, page, headers = self.page(seen, rows)
        return status, {"total_count": len(rows), "artifacts": page}, headers

    def run(self, _, run_id):
        kept, repository = self.kept(run_id - 1000), shapes.MINIMAL_REPOSITORY | {"owner": self.user("author")}
        return 200, shapes.RUN | {
            "id": run_id,
            "path": f".github/workflows/{kept.workflow}.yml",
            "event": kept.event or "pull_request_target",
            "repository": repository,
            "head_repository": repository | {"id": 2 if kept.from_fork else 1},
        }

    def listing(self, seen, kind, number):
        notes = [each for each in self.comments if each.number == number and bool(each.place) == (kind == "pulls")]
        return self.page(seen, list(map(self.shown, notes)))

    def change_of_kind(self, seen, kind, note_id):
        right = bool(self.note(note_id).place) == (kind == "pulls")
        return self.change(seen, note_id) if right else (404, {"message": "Not Found"})

    def review(self, seen, number):
        """All of its comments are made or none, and a refusal does not say which was at fault."""
        sent, lines = seen.body, self.diff_lines(number) if seen.body["commit_id"] == self.head(number) else ()
        places = {(path, *(("RIGHT", new) if new else ("LEFT", old))): (path, old, new) for _, path, old, new in lines}
        drafts = [(each["body"], places.get((each["path"], each["side"], each["line"]))) for each in sent["comments"]]
        if (
            sent["event"] != "COMMENT"
            or not sent["body"]
            or not all(self.in_one_hunk(each, places) for each in sent["comments"] if "start_line" in each)
            or not all(place and len(body) <= self.limit for body, place in drafts)
        ):
            return 422, {"message": "Unprocessable Entity", "errors": ["Line could not be resolved"], **shapes.DOCS}
        self.reviews.append([self.say("bot", body, number, place) for body, place in drafts])
        for note, draft in zip(self.reviews[-1], sent["comments"], strict=True):
            note.start_line = draft.get("start_line")
        return 200, self.shown_mark(self.mark("bot", sent["body"], number))

    def shown_mark(self, note):
        own = {"node_id": f"C_{note.id}", "user": self.user(note.by), "body": note.body}
        return shapes.REVIEW | own | {"commit_id": self.head(note.number)}

    def in_one_hunk(self, draft, places):
        lines = range(draft["start_line"], draft["line"] + 1)
        return len(lines) > 1 and all((draft["path"], draft["start_side"], line) in places for line in lines)

    def permission(self, _, login):
        role = {"role_name": self.access.get(login, "none")}
        return 200, role | {"user": self.user(login) | role, "permission": role["role_name"]}

    def graphql(self, seen):
        if "viewer" in seen.body["query"]:
            return 200, {"data": {"viewer": {"login": "github-actions[bot]", "databaseId": ACCOUNTS["bot"]}}}
        editor = self.note(int(seen.body["variables"]["id"].removeprefix("C_"))).editor
        node = {"lastEditedAt": editor and self.now.isoformat(), "editor": editor and {"databaseId": ACCOUNTS[editor]}}
        return 200, {"data": {"node": node}}


class GitLabServer(ForgeServer):
    limit, invalid = 1_000_000, 400

    @property
    def env(self):
        return {"GITLAB_HOST": self.url, "GITLAB_TOKEN": TOKEN}

    def endpoints(self):
        project = f"/api/v4/projects/{quote(PROJECT, safe='')}"
        one = rf"{project}/merge_requests/(\d+)"
        return {
            "GET /api/v4/user": lambda s: self.profile(s, ACCOUNTS["bot"]),
            r"GET /api/v4/users/(\d+)": self.profile,
            "POST /api/graphql": self.graphql,
            f"GET {project}/merge_requests": lambda s: self.page(
                s, [self.merge(n) for n, r in self.requests.items() if r.open]
            ),
            f"GET {one}": lambda _, n: (200, self.merge(n) | {"diff_refs": self.refs(n, "_sha")}),
            f"GET {one}/versions": lambda s, n: self.page(s, [self.refs(n, "_commit_sha")]),
            f"GET {one}/notes": lambda s, n: self.page(s, [self.shown(c) for c in self.comments if c.number == n]),
            f"POST {one}/notes": lambda s, n: (201, self.shown(self.say("bot", s.body["body"].strip(), n))),
            f"POST {one}/discussions": self.on_line,
            f"GET {one}/award_emoji": self.list_marks,
            f"POST {one}/award_emoji": lambda s, n: (201, self.shown_mark(self.mark("bot", s.body["name"], n))),
            rf"(?:PUT|DELETE) {one}/notes/(\d+)": lambda s, _, note_id: self.change(s, note_id),
            rf"GET {project}/members/all/(\d+)": self.member,
            f"GET {project}/issues": lambda s: self.page(s, list(map(self.shown_issue, self.issues))),
            f"POST {project}/issues": lambda s: self.open_issue(s.body["title"], s.body["description"]),
            f"GET {project}/jobs": lambda s: self.page(s, list(map(self.job, reversed(self.artifacts)))),
            rf"GET {project}/jobs/(\d+)/artifacts": self.download,
        }

    def shown_mark(self, note):
        return {"id": note.id, "name": note.body, "user": self.user(note.by)}

    def job(self, kept):
        return {
            "id": kept.id,
            "name": kept.workflow,
            "ref": "feature" if kept.event else "refs/merge-requests/1/head",
            "pipeline": {"id": 1, "source": kept.event or "merge_request_event"},
            "created_at": f"{kept.created_at:%Y-%m-%dT%H:%M:%S}.250Z",
            **({} if kept.expired else {"artifacts_file": {"filename": f"{kept.name}.zip", "size": len(kept.data)}}),
        }

    def user(self, name):
        return {"id": ACCOUNTS[name], "username": name, "state": "active"}

    def refs(self, number, suffix):
        start, head = self.requests[number].base_sha, self.head(number)
        ends = {"base": self.repo.git("merge-base", start, head), "start": start, "head": head}
        return {end + suffix: commit for end, commit in ends.items()}

    def merge(self, number):
        request = self.requests[number]
        return {
            "iid": number,
            "state": "opened" if request.open else "merged",
            "title": "A change",
            "description": request.description or None,
            "draft": request.draft,
            "author": self.user("author"),
            "labels": list(request.labels),
            "target_branch": request.base,
            "source_branch": request.branch,
            "sha": self.head(number),
        }

    def shown(self, note):
        position = dict(zip(("new_path", "old_line", "new_line"), note.place or (), strict=False))
        return {
            **({"position": position | {"head_sha": note.commit}} if position else {}),
            "id": note.id,
            "type": "DiffNote" if note.place else None,
            "system": False,
            "author": self.user(note.by),
            "body": note.body,
            "created_at": f"{note.created_at:%Y-%m-%dT%H:%M:%S}.250Z",
        }

    def shown_issue(self, issue):
        return {"description": issue["body"], "web_url": issue["url"], "author": self.user(issue["by"])}

    def on_line(self, seen, number):
        at = seen.body["position"]
        line = (at["old_path"], at["new_path"], at.get("old_line"), at.get("new_line"))
        if not self.refs(number, "_sha").items() <= at.items() or line not in self.diff_lines(number):
            return 400, {"message": '400 Bad request - Note {:line_code=>["must be a valid line code"]}'}
        return 201, {"notes": [self.shown(self.say("bot", seen.body["body"].strip(), number, line[1:]))]}

    def profile(self, _, account):
        name = {number: name for name, number in ACCOUNTS.items()}[account]
        return 200, self.user(name) | {"bot": name.endswith("bot")}

    def member(self, _, account):
        name = {number: name for name, number in ACCOUNTS.items()}[account]
        return 200, self.user(name) | {"access_level": {"write": 30, "read": 20}[self.access[name]]}

    def graphql(self, seen):
        editor = self.note(int(seen.body["variables"]["id"].rpartition("/")[2])).editor
        return 200, {"data": {"note": {"lastEditedBy": editor and {"id": f"gid://gitlab/User/{ACCOUNTS[editor]}"}}}}


def _handler(forge):
    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            seen = Seen(self.command, url.path, dict(parse_qsl(url.query)), json.loads(sent or "{}"), headers)
            status, body, *extra = seen.answer = forge.answer(seen)
            data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
            self.send_response_only(status)
            own = {"Date": format_datetime(forge.now, usegmt=True), "Content-Length": len(data)}
            for name, value in {"Content-Type": "application/json", **own, **dict(*extra)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    return Handler
