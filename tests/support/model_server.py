"""A loopback server that speaks the Anthropic and the OpenAI wire format, for the real client libraries to call."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.script import (
    Raw,
    Script,
    Seen,
    body,
    cut_off,
    dropped,
    http_error,
    in_turn,
    kind_of,
    refusal,
    too_large,
)

__all__ = ["ModelServer", "Raw", "Seen", "body", "cut_off", "dropped", "http_error", "in_turn", "refusal", "too_large"]

KEY = "loopback-" + "credential-0001"

_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def _text(content):
    return content if isinstance(content, str) else "\n\n".join(block.get("text", "") for block in content)


def _read(path, sent, headers):
    """Any other path, such as Bedrock's or Gemini's, is taken for OpenAI's, so that its body can be inspected."""

    def said(*roles):
        return "\n\n".join(_text(each["content"]) for each in sent.get("messages", []) if each["role"] in roles)

    if path.partition("?")[0].endswith("/messages"):
        wire, system = "anthropic", _text(sent.get("system", ""))
        kind = kind_of(sent.get("output_config", {}).get("format", {}).get("schema"), system)
    else:
        wire, system = "openai", said("system", "developer")
        kind = sent.get("response_format", {}).get("json_schema", {}).get("name") or kind_of(None, system)
    return Seen(kind, wire, sent.get("model", ""), system, said("user"), sent, headers)


def _tokens(seen, raw):
    return len(seen.system + seen.user) // 4 + 1, len(raw.text) // 4 + 1


def _error_type(raw):
    return _ERROR_TYPES.get(raw.status, "api_error" if raw.status >= 500 else "invalid_request_error")


def _anthropic(seen, raw):
    if raw.how == "error":
        return {"type": "error", "error": {"type": raw.code or _error_type(raw), "message": raw.text}}
    asked, answered = _tokens(seen, raw)
    return {
        "id": "msg_loopback",
        "type": "message",
        "role": "assistant",
        "model": seen.model,
        "content": [{"type": "text", "text": raw.text}] if raw.text else [],
        "stop_reason": {"cut_off": "max_tokens", "refusal": "refusal"}.get(raw.how, "end_turn"),
        "stop_sequence": None,
        "usage": {"input_tokens": asked, "output_tokens": answered},
    }


def _openai(seen, raw):
    if raw.how == "error":
        return {"error": {"message": raw.text, "type": _error_type(raw), "param": None, "code": raw.code}}
    asked, answered = _tokens(seen, raw)
    said = {"content": None, "refusal": raw.text} if raw.how == "refusal" else {"content": raw.text, "refusal": None}
    finish = "length" if raw.how == "cut_off" else "stop"
    return {
        "id": "chatcmpl-loopback",
        "object": "chat.completion",
        "created": 0,
        "model": seen.model,
        "choices": [{"index": 0, "message": {"role": "assistant", **said}, "finish_reason": finish}],
        "usage": {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered},
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # A client that timed out or was interrupted has gone.
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(received := self.rfile.read(length)) < length:
            raise ConnectionResetError
        seen = _read(self.path, json.loads(received), {name.lower(): value for name, value in self.headers.items()})
        raw = self.server.answer(seen)
        if raw.how == "dropped":
            self.close_connection = True
            return
        shape = _anthropic if seen.wire == "anthropic" else _openai
        data = (raw.text if raw.how == "body" else json.dumps(shape(seen, raw))).encode()
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class ModelServer(Script):
    """Reply functions run on the request's own thread, so they may block."""

    def __enter__(self):
        self._faults = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._faults:
            raise self._faults[0]

    def _answer(self, seen):
        try:
            return self._as_raw(self._choose(seen), seen)
        except Exception as error:  # A fault in a test's reply function must not pass for an outage.
            self._faults.append(error)
            raise

    @property
    def env(self):
        return {
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "OPENAI_API_KEY": KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    @property
    def requests_with_tools(self):
        fields = {"tools", "tool_choice", "functions", "function_call", "toolConfig"}
        return [request for request in self.requests if fields & request.body.keys()]
