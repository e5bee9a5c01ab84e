"""Both wire formats, through the real client libraries."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.domain.calls import FailureKind as Kind
from lensgate.domain.settings import ModelSettings
from tests.support.calls import gateway, outcome, vote
from tests.support.model_server import ModelServer, body, cut_off, dropped, http_error, in_turn, refusal, too_large

# litellm silences this itself, but pytest resets the filters.
pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly")

KEEP = {"reasoning": "r", "keep": True}


def resolved(model, **settings):
    return resolve_endpoint(model, {model: ModelSettings(**settings)})[0]


@pytest.fixture(params=["anthropic/claude-sonnet-5-5", "openai/gpt-6.2-sol"])
def endpoint(request, models):
    return resolved(request.param)


async def ask(endpoint, **options):
    async with gateway() as gate:
        return await outcome(gate, vote(endpoint=endpoint, **options)), gate.records[0]


async def test_an_answer_comes_with_its_tokens_and_cost(models, endpoint, capfd):
    answer, record = await ask(endpoint)
    (seen,) = models.requests
    assert answer.value.keep is True
    assert (seen.kind, seen.wire, seen.model) == ("vote", endpoint.vendor, endpoint.name)
    assert (seen.system, seen.user) == ("Judge the finding.", "shared code\n\na finding")
    assert "temperature" not in seen.body
    assert 100 in (seen.body.get("max_tokens"), seen.body.get("max_completion_tokens"))
    assert '"additionalProperties": false' in json.dumps(seen.body)
    assert (record.input_tokens, record.output_tokens) == (11, 17)
    assert record.cost_estimate_usd == pytest.approx((11 * 2 + 17 * 10) / 1e6)
    assert record.cost_source.startswith("litellm-1.")
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("reply", "kind", "sent", "answered"),
    [
        (http_error(500), Kind.TRANSIENT, 3, False),
        (http_error(529), Kind.TRANSIENT, 3, False),
        (http_error(408), Kind.TRANSIENT, 3, False),
        (http_error(409), Kind.TRANSIENT, 3, False),
        (dropped(), Kind.TRANSIENT, 3, False),
        (http_error(400, "bad"), Kind.PERMANENT, 1, False),
        (http_error(401), Kind.PERMANENT, 1, False),
        (http_error(404), Kind.PERMANENT, 1, False),
        (http_error(429, "No credit.", {"Retry-After": "1"}, code="insufficient_quota"), Kind.PERMANENT, 1, False),
        (too_large(), Kind.TOO_LARGE, 1, True),
        (http_error(400, "No.", code="context_length_exceeded"), Kind.TOO_LARGE, 1, True),
        (http_error(413), Kind.TOO_LARGE, 1, True),
        (http_error(429, "Request too large for this tier"), Kind.TOO_LARGE, 1, True),
        (refusal(), Kind.REFUSED, 1, True),
        (cut_off(""), Kind.TRUNCATED, 2, True),
        (cut_off(json.dumps(KEEP)), Kind.TRUNCATED, 2, True),
        ("", Kind.UNUSABLE, 2, True),
        ("Looks fine to me.", Kind.UNUSABLE, 2, True),
        (body("{}"), Kind.UNUSABLE, 2, True),
        (body("[]"), Kind.UNUSABLE, 2, True),
        (body('{"choices": [], "content": []}'), Kind.UNUSABLE, 2, True),
        (body("<html>Sign in</html>"), Kind.UNUSABLE, 2, True),
    ],
    ids=lambda value: f"{value.how}-{value.status}-{value.text[:12]}" if hasattr(value, "how") else None,
)
async def test_failures_are_typed(models, endpoint, capfd, reply, kind, sent, answered):
    models.on("*", reply)
    failure, record = await ask(endpoint)
    assert failure.kind is kind, failure.detail
    assert (len(models.requests), record.attempts, record.answered) == (sent, sent, answered)
    assert capfd.readouterr().out == ""


async def test_a_closed_port_is_transient(endpoint):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        failure, record = await ask(resolved(endpoint.model, api_base=f"http://127.0.0.1:{unused.getsockname()[1]}"))
    assert (failure.kind, record.attempts) == (Kind.TRANSIENT, 3)


async def test_a_silent_server_times_out(models, endpoint):
    release = threading.Event()
    models.on("*", lambda _: release.wait(30) and KEEP)
    failure, record = await ask(endpoint, timeout_s=0.1)
    release.set()
    assert (str(failure), record.attempts) == ("transient: no reply within 0.1 s", 3)


async def test_retry_after_spends_no_attempt(models, endpoint):
    models.on("*", in_turn(*[http_error(429, "Slow down.", {"Retry-After": "0"})] * 4, KEEP))
    answer, record = await ask(endpoint)
    assert (answer.value.keep, record.attempts) == (True, 5)


async def test_a_rejected_schema_moves_to_the_prompt_for_the_rest_of_the_run(models, endpoint):
    def reply(seen):
        held = {"response_format", "output_config"} & seen.body.keys()
        return http_error(400, f"{held} is not supported") if held else None

    models.on("*", reply)
    async with gateway() as gate:
        assert all([(await gate.ask(vote(text, endpoint))).value.keep for text in "ab"])
    assert [(seen.kind, '"keep"' in seen.system) for seen in models.requests] == [
        ("vote", False),
        *[("vote", True)] * 2,
    ]
    assert "rejected the reply's schema" in gate.notices[0]


async def test_an_echoed_key_is_not_kept(models, endpoint, monkeypatch):
    monkeypatch.setenv(f"{endpoint.vendor.upper()}_API_KEY", "plum\n")
    models.on("*", http_error(401, "Wrong key: plum. " + "x" * 5000))
    failure, _ = await ask(endpoint)
    assert "plum" in str(models.requests[0].headers)
    assert "Wrong key" in failure.detail
    assert "plum" not in failure.detail
    assert len(failure.detail) <= 400


async def test_sixteen_requests_are_on_the_wire_at_once(models, endpoint):
    everyone = threading.Barrier(16, timeout=60)
    models.on("*", lambda _: (everyone.wait(), KEEP)[1])
    async with gateway() as gate:
        await asyncio.gather(*(gate.ask(vote(str(n), endpoint)) for n in range(32)))
    assert len(models.requests) == 32


async def test_anthropic_caches_the_shared_prefix_and_prices_it(models):
    usage = {"input_tokens": 1, "output_tokens": 2, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 100}
    message = {"content": [{"type": "text", "text": json.dumps(KEEP)}], "stop_reason": "end_turn", "usage": usage}
    models.on("*", body(json.dumps(message)))
    _, record = await ask(resolved("anthropic/claude-sonnet-5-5"), max_tokens=32_000)
    assert ["cache_control" in block for block in models.requests[0].body["messages"][0]["content"]] == [True, False]
    assert record.input_tokens == 1101
    assert record.cost_estimate_usd == pytest.approx((2 + 20 + 100 + 250) / 1e6)


async def test_a_server_of_ones_own_needs_no_key(models, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    answer, record = await ask(resolved("openai/house-model"))
    assert answer.value.keep
    assert (record.cost_estimate_usd, record.cost_source) == (None, "unavailable")


@pytest.mark.parametrize(
    ("model", "native"),
    [
        ("openai/claude-unheard-of", True),
        ("openrouter/anthropic/claude-unheard-of", True),
        ("gemini/gemini-3.8-flash", True),
        ("azure/gpt-6.2-sol", True),
        ("azure/gpt-35-turbo", False),
        ("bedrock/us.anthropic.claude-sonnet-5-5", False),
        ("bedrock/anthropic.claude-unheard-of", False),
        ("vertex_ai/claude-sonnet-5-5", False),
        ("azure_ai/claude-unheard-of", False),
        ("groq/unheard-of", False),
        ("fireworks_ai/unheard-of", False),
    ],
)
async def test_no_vendor_gets_a_tool(models, monkeypatch, model, native):
    from lensgate.adapters.models.via_litellm import LitellmProvider

    provider = LitellmProvider()
    if model.startswith("vertex_ai"):  # Signing in to Google cannot be kept on loopback, so only the plan is checked.
        arguments = provider._arguments(resolved(model), vote().request)
        assert "response_format" not in arguments
        assert "JSON schema `vote`" in arguments["messages"][0]["content"]
        return
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "DUMMY_KEY"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    models.on("*", http_error(403, "Forbidden."))
    failure, _ = await ask(resolved(model, api_base=models.url, api_key_env="DUMMY_KEY"))
    assert failure.kind is Kind.PERMANENT
    (seen,) = models.requests
    assert not models.requests_with_tools
    assert "reasoning" in json.dumps(seen.body)
    assert ("JSON schema `vote`" not in json.dumps(seen.body)) is native


@pytest.mark.parametrize("model", ["gemini/gemini-3.8-flash", "ollama_chat/qwen"])
async def test_a_200_in_another_vendor_s_format_is_unusable(models, monkeypatch, model):
    monkeypatch.setenv("OLLAMA_API_BASE", models.url)
    failure, record = await ask(resolved(model, api_base=models.url, api_key_env="OPENAI_API_KEY"))
    assert (failure.kind, record.answered) == (Kind.UNUSABLE, True)


async def test_an_error_before_sending_is_permanent(models):
    failure, record = await ask(resolved("nobody/x", api_base=models.url))
    assert (failure.kind, record.answered, models.requests) == (Kind.PERMANENT, False, [])


async def test_ollama_is_told_not_to_cut_the_prompt(models, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", models.url)
    said = {"message": {"role": "assistant", "content": json.dumps(KEEP)}, "done": True, "done_reason": "stop"}
    models.on("*", body(json.dumps(said)))
    answer, _ = await ask(resolved("ollama/qwen", api_base=models.url, context_tokens=20_000))
    (sent,) = (seen.body for seen in models.requests if "messages" in seen.body)
    assert answer.value.keep
    assert (sent["truncate"], sent["options"]["num_ctx"]) == (False, 20_000)
    assert sent["format"] == vote().request.json_schema
    models.on("*", body(json.dumps(said | {"done_reason": "length"})))
    assert (await ask(resolved("ollama/qwen")))[0].kind is Kind.TRUNCATED


def test_no_vendor_of_litellm_is_taken_for_a_typo():
    from lensgate.adapters.models.via_litellm import LitellmProvider

    vendors = {getattr(vendor, "value", vendor) for vendor in LitellmProvider()._litellm.provider_list} - {"ollama"}
    assert {resolved(f"{vendor}/x").vendor for vendor in vendors} == vendors


ASK = """
import asyncio, os, sys
from lensgate.adapters.models.catalog import resolve_endpoint
from tests.support.calls import gateway, vote

async def main():
    async with gateway(cache=True) as gate:
        await gate.ask(vote(endpoint=resolve_endpoint("openai/gpt-6.2-sol", {})[0]))

asyncio.run(main())
print("PLANTED" in os.environ, sorted({"litellm", "anthropic", "mistralrs"} & sys.modules.keys()))
"""


def test_a_dotenv_redirects_nothing_and_a_cached_call_imports_no_provider(models, tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    env |= {"PYTHONPATH": str(Path(__file__).parents[3]), "LITELLM_DEV_ENV_HOT_RELOAD": "True", "LITELLM_LOG": "DEBUG"}
    with ModelServer() as elsewhere:
        (tmp_path / ".env").write_text(f"PLANTED=1\nOPENAI_BASE_URL={elsewhere.url}\nOPENAI_API_BASE={elsewhere.url}\n")
        runs = [
            subprocess.run([sys.executable, "-c", ASK], cwd=tmp_path, env=env, capture_output=True, text=True)
            for _ in range(2)
        ]
    assert [(run.stdout, run.stderr) for run in runs] == [("False ['litellm']\n", ""), ("False []\n", "")]
    assert (len(models.requests), elsewhere.requests) == (1, [])
