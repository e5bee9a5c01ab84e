import gzip
import inspect
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import httpx2
import pytest

from lensgate.adapters.models.bounded_body import MAX_BODY_BYTES, patch_response_class
from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.domain.calls import FailureKind
from lensgate.domain.settings import ModelSettings
from tests.support.calls import gateway, outcome, vote

pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly")

MIB = b" " * (1 << 20)


class Flood(BaseHTTPRequestHandler):
    """The path chooses the status and the encoding."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        _, status, encoding, *_ = self.path.split("/")
        self.send_response(int(status))
        self.send_header("Content-Encoding", encoding)
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in [gzip.compress(MIB * 9, 1)] if encoding == "gzip" else [MIB] * 200:
                self.wfile.write(chunk)
            self.server.finished.append(encoding)

    def log_message(self, *_):
        pass


class Compressed(Flood):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        content = [{"type": "text", "text": '{"reasoning": "unpacked", "keep": true}'}]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(json.dumps({"content": content, "stop_reason": "end_turn"}).encode()))


async def test_a_compressed_reply_within_the_limit_is_read(models):
    with ThreadingHTTPServer(("127.0.0.1", 0), Compressed) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {"anthropic/x": ModelSettings(api_base=f"http://127.0.0.1:{server.server_port}")}
        async with gateway() as gate:
            answer = await outcome(gate, vote(endpoint=resolve_endpoint("anthropic/x", settings)[0]))
        server.shutdown()
    assert answer.value.reasoning == "unpacked"


@pytest.mark.parametrize("path", ["200/identity", "500/identity", "200/gzip", "200/gzip,gzip"])
@pytest.mark.parametrize("model", ["anthropic/claude-sonnet-5-5", "openai/gpt-6.2-sol", "gemini/gemini-3.8-flash"])
async def test_a_flood_is_cut_off_and_names_the_limit(models, monkeypatch, model, path):
    if model.startswith("anthropic"):  # Its limit must hold without the patch that litellm needs.
        monkeypatch.setattr(httpx2.Response, "aiter_bytes", inspect.unwrap(httpx2.Response.aiter_bytes))
    with ThreadingHTTPServer(("127.0.0.1", 0), Flood) as server:
        server.finished = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = ModelSettings(api_base=f"http://127.0.0.1:{server.server_port}/{path}", api_key_env="OPENAI_API_KEY")
        async with gateway() as gate:
            failure = await outcome(gate, vote(endpoint=resolve_endpoint(model, {model: settings})[0]))
        server.shutdown()
    assert (failure.kind, failure.detail) == (FailureKind.UNUSABLE, "the reply is over the limit of 1 MiB")
    assert "identity" not in server.finished


def test_other_users_of_httpx_are_not_bounded():
    patch_response_class(httpx.Response)
    assert len(httpx.Response(200, content=iter([MIB] * 9)).read()) > MAX_BODY_BYTES
