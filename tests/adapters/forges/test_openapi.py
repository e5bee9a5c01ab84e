"""Our requests to GitHub and the stand-in's replies, against GitHub's OpenAPI description. `.ci/run` fetches it."""

import json
import os
import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft4Validator, ValidationError

from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.site import site_of
from lensgate.domain.errors import ForgeError
from lensgate.domain.forge.request import Anchor, LineComment
from tests.support.forge_server import PROJECT, GitHubServer, Seen
from tests.support.reviews import injection

DESCRIPTION = os.environ.get("LENSGATE_TEST_GITHUB_OPENAPI")
pytestmark = pytest.mark.skipif(not DESCRIPTION, reason="LENSGATE_TEST_GITHUB_OPENAPI names no api.github.com.json")


@cache
def description():
    return json.loads(Path(DESCRIPTION).read_bytes())


def resolved(node):
    """Return a part of the description as plain JSON Schema, in which a field that it does not name is an error."""
    if isinstance(node, list):
        return list(map(resolved, node))
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return resolved(description()["components"][kind][name])
    schema = {key: resolved(value) for key, value in node.items() if key not in ("example", "examples")}
    if schema.get("type") == "object" and "properties" in schema:
        schema.setdefault("additionalProperties", False)
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") is True else schema


@cache
def operation(method, path):
    """The most literal match wins, as `pulls/comments/1` is not a request's number."""
    paths = {each: item[method] for each, item in description()["paths"].items() if method in item}
    matches = [each for each in paths if re.fullmatch(re.sub(r"{.*?}", "[^/]+", each), path)]
    return resolved(paths[min(matches, key=lambda each: each.count("{"))])


def check_body(part, body):
    content = part.get("content", {}).get("application/json")
    Draft4Validator(content["schema"] if content else {"enum": [None, {}]}).validate(body)


def check(seen):
    described = operation(seen.method.lower(), seen.path.removeprefix("/api/v3"))
    parameters = {each["name"]: each["schema"] for each in described.get("parameters", ()) if each["in"] == "query"}
    query = {name: int(value) if value.isdecimal() else value for name, value in seen.query.items()}
    Draft4Validator({"properties": parameters, "additionalProperties": False}).validate(query)
    check_body(described.get("requestBody", {}), seen.body)
    check_body(described["responses"][str(seen.answer[0])], seen.answer[1])


def test_every_request_and_every_reply_follows_the_description(repo, monkeypatch):
    with GitHubServer(injection(repo)) as server:
        server.install(monkeypatch)
        for number in range(1, 5):
            server.open_request(number, labels=("billing",))
        server.keep({"lens-events.jsonl": ""})
        forge = forge_at(site_of(server.remote))

        def on_line(line, old_line):
            anchor = Anchor(path="app/db.py", old_path="app/db.py", line=line, old_line=old_line)
            return LineComment(anchor=anchor, body="Text.")

        request = forge.request(forge.open_requests()[0].number)
        forge.comment_on_lines(1, request.head, [on_line(2, None), on_line(None, 2)])
        with pytest.raises(ForgeError, match="422"):
            forge.comment_on_lines(1, request.head, [on_line(99, None)])
        forge.mark(2, request.head)
        assert [forge.is_marked(number) for number in (1, 2, 3)] == [True, True, False]
        forge.comment(1, "Text.")
        for comment in forge.comments(1):
            forge.edit(1, comment, "More.")
            forge.delete(1, comment)
        assert forge.can_write(request.author)
        assert forge.create_issue("Title", "Text.", "key") == forge.create_issue("Title", "Text.", "key")
        [artifact] = forge.artifacts(datetime(2020, 1, 1, tzinfo=UTC), None)
        assert forge.made_by(artifact, None)
        forge.download(artifact)

    calls = [f"{seen.method} {seen.path}" for seen in server.seen]
    assert [each for each in server.endpoints() if not any(re.fullmatch(each, call) for call in calls)] == []
    for seen in server.seen:
        if seen.path.startswith("/api/v3/"):
            check(seen)


@pytest.mark.parametrize(
    ("method", "path", "query", "body", "reply"),
    [
        ("POST", "pulls/1/reviews", {}, {"event": "COMMENTED"}, (403, {})),
        ("POST", "pulls/1/reviews", {}, {"comments": [{"path": "a", "body": "b", "row": 1}]}, (403, {})),
        ("GET", "pulls", {"state": "opened"}, {}, (200, [])),
        ("GET", "pulls", {"scope": "all"}, {}, (200, [])),
        ("GET", "pulls", {}, {}, (200, [{"number": 1}])),
    ],
)
def test_a_departure_is_noticed(method, path, query, body, reply):
    with pytest.raises(ValidationError):
        check(Seen(method, f"/api/v3/repos/{PROJECT}/{path}", query, body, {}, answer=reply))
