"""A loopback server that streams replies in the three formats that the real agent programs read."""

import json
import os
import re
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from tests.support.command import LENSGATE
from tests.support.model_server import KEY, ModelServer
from tests.support.script import Raw, Seen, kind_of

PROGRAMS = Path(__file__).parents[2] / ".tools/agents/node_modules/.bin"
INPUT_TOKENS, OUTPUT_TOKENS = 110, 7

_KEPT_VARIABLES = ("LENSGATE_", "GIT_", "PYTEST_", "PATH")
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def tool_call(name, **arguments):
    """On the Anthropic wire only."""
    return Raw("tool", json.dumps(arguments), code=name)


def service_error(status, headers=None, **error):
    return Raw("error", json.dumps({"error": error}), status, headers or {})


def tools_offered(seen):
    """The names of the tools in a request, wherever its format keeps them."""
    lists = [seen.body.get("tools", []), *(item.get("tools", []) for item in seen.body.get("input", []))]

    def names(tool):
        members = tool.get("functionDeclarations", tool.get("tools"))
        return [tool.get("name", str(tool))] if members is None else [name for each in members for name in names(each)]

    return [name for tools in lists for tool in tools for name in names(tool)]


def _texts(value):
    if isinstance(value, dict):
        return _texts(value.get("text") or value.get("content") or value.get("parts") or "")
    return value if isinstance(value, str) else "\n\n".join(map(_texts, value))


def _read(path, sent, headers):
    wire = "anthropic" if "/messages" in path else "openai" if "/responses" in path else "gemini"
    turns = sent.get("messages") or sent.get("input") or sent["contents"]
    given = [sent.get(name, "") for name in ("system", "instructions", "systemInstruction")]
    system = _texts([*given, *(turn for turn in turns if turn.get("role") in ("system", "developer"))])
    user = _texts([turn for turn in turns if turn.get("role") == "user"])
    model = sent.get("model") or re.search(r"models/([^:]+)", path)[1]
    return Seen(kind_of(None, system), wire, model, system, user, sent, headers)


def _anthropic(seen, raw):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": raw.text}
    if raw.how == "tool":
        block = {"type": "tool_use", "id": f"toolu_{len(seen.body['messages'])}", "name": raw.code, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": raw.text}
    stop = {"tool": "tool_use", "cut_off": "max_tokens", "refusal": "refusal"}.get(raw.how, "end_turn")
    usage = {"input_tokens": INPUT_TOKENS - 10, "cache_read_input_tokens": 10, "output_tokens": 0}
    message = {"id": f"msg_{id(seen)}", "role": "assistant", "model": seen.model, "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": {"type": "message", **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}},
        {"type": "message_stop"},
    ]


def _openai(seen, raw):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": raw.text}]}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    reason = {"cut_off": "max_output_tokens", "refusal": "content_filter"}.get(raw.how)
    response = {"id": "resp_1", "usage": usage, "incomplete_details": reason and {"reason": reason}}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.incomplete" if reason else "response.completed", "response": response},
    ]


def _gemini(seen, raw):
    candidate = {"content": {"role": "model", "parts": [{"text": raw.text}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    return [{"candidates": [candidate], "usageMetadata": usage | {"totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS}}]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen = _read(self.path, sent, {name.lower(): value for name, value in self.headers.items()})
        raw = self.server.answer(seen)
        if raw.how == "error":
            return self._send(raw.status, raw.text, {"Content-Type": "application/json", **raw.headers})
        events = {"anthropic": _anthropic, "openai": _openai, "gemini": _gemini}[seen.wire](seen, raw)
        lines = (
            (f"event: {each['type']}\n" if "type" in each else "") + f"data: {json.dumps(each)}" for each in events
        )
        return self._send(200, "".join(f"{line}\n\n" for line in lines), {"Content-Type": "text/event-stream"})

    def do_GET(self):
        """Refuse all else. The server is also the programs' proxy, so no request leaves the machine."""
        self._send(404, "", {})

    do_HEAD = do_CONNECT = do_GET

    def _send(self, status, text, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class AgentServer(ModelServer):
    """An agent's own requests, as opposed to lensgate's, have the kind "unknown" and are answered by `on("*")`."""

    def __enter__(self):
        if not PROGRAMS.is_dir():
            pytest.skip("`make agents` installs the agent programs")
        super().__enter__()._server.RequestHandlerClass = _Handler
        return self

    def install(self, home, monkeypatch):
        self.home = home
        self.write({".gemini/settings.json": json.dumps(_GEMINI_SETTINGS), ".gemini/.env": f"GEMINI_API_KEY={KEY}"})
        self.write({".codex/auth.json": json.dumps({"OPENAI_API_KEY": KEY})})
        subscription = {"accessToken": KEY, "expiresAt": 2**42, "scopes": ["user:inference"], "subscriptionType": "pro"}
        self.write({".claude/.credentials.json": json.dumps({"claudeAiOauth": subscription})})
        for name in [name for name in os.environ if not name.startswith(_KEPT_VARIABLES)]:
            monkeypatch.delenv(name)
        variables = {
            "HOME": home,
            "PATH": os.pathsep.join([str(PROGRAMS), str(Path(LENSGATE).parent), os.environ["PATH"]]),
            "HTTPS_PROXY": self.url,
            "NO_PROXY": "127.0.0.1",
            "OLLAMA_API_BASE": self.url,
            "ANTHROPIC_BASE_URL": self.url,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1,
            "DISABLE_TELEMETRY": 1,
            "DISABLE_AUTOUPDATER": 1,
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    def write(self, files):
        for name, text in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
