"""Which model the demo takes, and what it says of the planted problems."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from lensgate.cli.demo import EMBEDDED
from lensgate.cli.main import app
from tests.support.reviews import lens_findings, vote
from tests.support.scripted import ScriptedProvider

PULLED = [{"name": "small:1b", "size": 1}, {"name": "large:32b", "size": 32}, {"name": "an-embedder", "size": 99}]


class Ollama(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"models": self.server.pulled}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def demo(tmp_path, monkeypatch):
    """Run the demo with these things at hand, and a scripted model behind every name."""
    server = HTTPServer(("127.0.0.1", 0), Ollama)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("OLLAMA_API_BASE", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    def run(model, *, programs=(), pulled=(), typed=None):
        server.pulled = pulled
        for name in programs:
            (tmp_path / name).touch(0o755)
        monkeypatch.setattr("lensgate.adapters.models.gateway.ProviderDispatcher", lambda: model)
        monkeypatch.setattr("lensgate.cli.demo.interactive", lambda: typed is not None)
        done = CliRunner().invoke(app, ["demo"], input=typed, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stderr

    yield run
    server.shutdown()
    server.server_close()


def test_with_nothing_at_hand_it_ends_on_what_was_missed_and_one_command(demo):
    said = demo(ScriptedProvider().on("vote", vote(False)).on("lens_findings", "No idea."))
    assert "MISSED  the SQL injection in shop/search.py: ruff proposed it, but it was voted down" in said
    assert "MISSED  the unaudited export in shop/admin/export.py: the insider-abuse lens gave no usable result" in said
    assert said.splitlines()[-1].startswith("  ANTHROPIC_API_KEY=... ")


def test_no_call_may_ask_for_another_round(demo):
    scripted = ScriptedProvider()
    demo(scripted)
    schemas = [seen.body["json_schema"]["properties"] for seen in scripted.requests]
    assert sum("keep" in fields for fields in schemas) == 3
    assert not any("lookups" in fields for fields in schemas)


@pytest.mark.parametrize("typed", [None, "\n\n"], ids=["no terminal", "declined"])
def test_nothing_is_spent_without_a_yes(demo, typed):
    said = demo(ScriptedProvider(), programs=["claude"], pulled=PULLED, typed=typed)
    assert f"Using {EMBEDDED}" in said
    assert said.endswith(" demo --model claude-code/sonnet\n")


@pytest.mark.parametrize(("typed", "model"), [("y\n", "claude-code/sonnet"), ("n\nyes\n", "ollama_chat/large:32b")])
def test_an_accepted_model_reviews(demo, typed, model):
    scripted = ScriptedProvider().on("lens_findings", lens_findings("shop/admin/export.py", 7))
    said = demo(scripted, programs=["claude", "codex"], pulled=PULLED, typed=typed)
    assert f"models {model}\n" in said
    assert "found   the SQL injection in shop/search.py: ruff proposed it, and it blocks the change" in said
    assert "found   the unaudited export" in said
