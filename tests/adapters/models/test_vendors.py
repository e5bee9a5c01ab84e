"""What particular vendors send and expect, through the real client libraries."""

import json
import os
from urllib.parse import urlsplit

import pytest

from lensgate.adapters.models.catalog import endpoint_problem, resolve_endpoint
from lensgate.domain.calls import FailureKind as Kind
from lensgate.domain.calls import Price
from lensgate.domain.errors import UsageError
from lensgate.domain.settings import Config, ModelSettings
from lensgate.stages.choose_models import resolve_endpoints
from tests.support.calls import ROUTE, gateway, outcome, vote
from tests.support.model_server import body, cut_off, http_error, in_turn, refusal
from tests.support.reviews import findings, injection, proposal
from tests.support.scripted import ScriptedProvider
from tests.support.socks_server import socks_proxy

pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly")

CLAUDE, GPT, GEMINI = "anthropic/claude-sonnet-5-5", "openai/gpt-6.2-sol", "gemini/gemini-3.8-flash"
BEDROCK, AZURE, OLLAMA = "bedrock/converse/us.anthropic.claude-sonnet-5-5", "azure/review-prod", "ollama_chat/llama3.1"
TEXT = json.dumps({"reasoning": "r", "keep": False})


@pytest.fixture
def ask(models, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("OLLAMA_API_BASE", models.url)

    async def ask(model, reply=None, **settings):
        own = ModelSettings(api_base=models.url, api_key_env="OPENAI_API_KEY", **settings)
        if model == BEDROCK:
            own = own.model_copy(update={"api_key_env": None})
        endpoint = resolve_endpoint(model, {model: own})[0]
        models.on("*", reply)
        async with gateway(deadline_s=600) as gate:
            return await outcome(gate, vote(endpoint=endpoint, max_tokens=endpoint.reply_tokens(4000))), gate.records[0]

    return ask


def openai_says(finish, usage=None, **more):
    choice = {"index": 0, "message": {"role": "assistant", "content": TEXT}, "finish_reason": finish, **more}
    return body({"id": "1", "object": "chat.completion", "choices": [choice], "usage": usage})


def gemini_says(finish, **more):
    candidate = {"content": {"role": "model", "parts": [{"text": TEXT}]}, "finishReason": finish, **more}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return body({"candidates": [candidate], "usageMetadata": usage})


def bedrock_says(finish):
    message, usage = {"role": "assistant", "content": [{"text": TEXT}]}, {"inputTokens": 1, "outputTokens": 1}
    return body({"output": {"message": message}, "stopReason": finish, "usage": usage | {"totalTokens": 2}})


def ollama_says(finish):
    ending = {"done": True, "done_reason": finish} if finish else {"done": False}
    return body({"message": {"role": "assistant", "content": TEXT}, **ending})


def gemini_quota(quota, delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return body({"error": {"code": 429, "message": "Quota.", "status": "RESOURCE_EXHAUSTED", "details": details}}, 429)


@pytest.mark.parametrize(
    ("model", "says", "normal", "abnormal"),
    [
        (GPT, openai_says, "stop", ["error", "abort", None]),
        (AZURE, openai_says, "stop", ["error"]),
        ("openrouter/x/y", openai_says, "stop", ["error"]),
        (GEMINI, gemini_says, "STOP", ["MALFORMED_RESPONSE", None]),
        (BEDROCK, bedrock_says, "end_turn", ["malformed_model_output"]),
        (OLLAMA, ollama_says, "stop", ["unload", None]),
    ],
)
async def test_only_a_reply_that_ended_normally_counts(ask, model, says, normal, abnormal):
    assert (await ask(model, says(normal)))[0].value.keep is False
    assert [getattr((await ask(model, says(each)))[0], "kind", each) for each in abnormal] == [Kind.UNUSABLE] * len(
        abnormal
    )


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (GEMINI, gemini_quota("GenerateRequestsPerMinutePerProjectPerModel", "900.2s")),
        (CLAUDE, http_error(529, "Overloaded", {"retry-after": "900"})),
        (AZURE, http_error(429, "Wait.", {"retry-after-ms": "900000", "retry-after": "1"})),
        (GPT, http_error(503, "Slow down.", {"retry-after": "900"})),
    ],
)
async def test_a_stated_wait_is_read(ask, model, reply):
    failure, record = await ask(model, reply)
    assert (failure.kind, record.attempts, "wait 900 s" in failure.detail) == (Kind.TRANSIENT, 1, True)


@pytest.mark.parametrize(("status", "name"), [(429, "ThrottlingException"), (400, "ServiceQuotaExceededException")])
async def test_bedrock_throttles_with_no_wait(ask, status, name):
    said = body({"message": "Too many tokens, please wait before trying again."}, status, {"x-amzn-ErrorType": name})
    answer, record = await ask(BEDROCK, in_turn(*[said] * 5, bedrock_says("end_turn")))
    assert (answer.value.keep, record.attempts) == (False, 6)


@pytest.mark.parametrize("model", [CLAUDE, GPT])
async def test_any_429_is_waited_out(ask, model):
    answer, record = await ask(model, in_turn(*[http_error(429)] * 5, None))
    assert (answer.value.keep, record.attempts) == (True, 6)


CAP = {"type": "rate_limit_error", "message": "No.", "details": {"error_code": "enforced_spend_limit_reached"}}


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (CLAUDE, body({"type": "error", "error": CAP}, 429)),
        (GPT, http_error(429, "No.", code="project_spend_limit_exceeded")),
        (GPT, http_error(429, "No.", code="credit_balance_exhausted")),
        (GEMINI, gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "36s")),
    ],
)
async def test_a_spent_allowance_is_permanent(ask, model, reply):
    failure, record = await ask(model, reply)
    assert (failure.kind, record.attempts) == (Kind.PERMANENT, 1)


DETAILS = {"type": "refusal", "category": "cyber", "explanation": "It could enable harm."}
FILTERED = {"violence": {"filtered": True, "severity": "high"}, "hate": {"filtered": False}}
POLICY = {"code": "content_filter", "message": "It triggered the content management policy."}


@pytest.mark.parametrize(
    ("model", "reply", "words"),
    [
        (
            CLAUDE,
            body({"content": [], "stop_reason": "refusal", "stop_details": DETAILS}),
            "cyber: It could enable harm.",
        ),
        (GPT, refusal(), "I can't help with that."),
        (GEMINI, gemini_says("SAFETY", safetyRatings=[{"category": "HARM_X", "blocked": True}]), "HARM_X: SAFETY"),
        (AZURE, openai_says("content_filter", content_filter_results=FILTERED), "violence: content_filter"),
        (AZURE, body({"error": POLICY | {"innererror": {"content_filter_result": FILTERED}}}, 400), "violence: "),
    ],
)
async def test_a_refusal_says_why(ask, model, reply, words):
    assert f"refused: the model declined to answer: {words}" in str((await ask(model, reply))[0])


@pytest.mark.parametrize(
    ("model", "rejected", "words", "sent"),
    [
        (AZURE, "max_tokens", "Unsupported parameter: 'max_tokens' is not supported with this model.", 1),
        (AZURE, "max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens", 2),
        ("openai/review-prod", "max_tokens", "Unsupported parameter: 'max_tokens' is not supported.", 2),
    ],
)
async def test_the_cap_goes_by_the_name_that_a_deployment_takes(ask, models, model, rejected, words, sent):
    answer, _ = await ask(model, lambda seen: http_error(400, words) if rejected in seen.body else None)
    last = models.requests[-1].body
    assert (answer.value.keep, len(models.requests)) == (True, sent)
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 4000


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (CLAUDE, '"effort": "low"'),
        (GPT, '"reasoning_effort": "low"'),
        (AZURE, '"reasoning_effort": "low"'),
        ("openai/house-model", '"reasoning_effort": "low"'),
        (GEMINI, '"thinkingLevel": "low"'),
        (BEDROCK, '"effort": "low"'),
        ("ollama_chat/gpt-oss", '"think": "low"'),
    ],
)
async def test_effort_is_sent_and_is_part_of_the_key(ask, models, model, words):
    _, plain = await ask(model, http_error(403))
    assert not any(words in json.dumps(seen.body) for seen in models.requests)
    _, low = await ask(model, http_error(403), effort="low")
    assert any(words in json.dumps(seen.body) for seen in models.requests)
    assert plain.key != low.key


@pytest.mark.parametrize(("model", "effort"), [(CLAUDE, "minimal"), ("command/mine", "high")])
def test_an_effort_that_cannot_be_passed_on_is_refused(model, effort):
    with pytest.raises(UsageError, match=f"does not take `effort: {effort}`"):
        resolve_endpoint(model, {model: ModelSettings(effort=effort)})


@pytest.mark.parametrize(
    ("model", "settings", "room"),
    [
        (CLAUDE, {}, 16_000),
        (GEMINI, {}, 16_000),
        ("openai/gpt-4o", {}, 4000),
        (GPT, {"effort": "high"}, 32_000),
        (GPT, {"effort": "high", "reply_tokens": 50_000}, 50_000),
        (AZURE, {"context_tokens": 200_000, "reply_tokens": 30_000}, 30_000),
    ],
)
def test_thinking_gets_room(model, settings, room):
    assert resolve_endpoint(model, {model: ModelSettings(**settings)})[0].reply_tokens(4000) == room


@pytest.mark.parametrize(
    ("sizes", "second"),
    [({}, 800), ({"max_output_tokens": 500}, 500), ({"context_tokens": 600}, 600 - vote().request.input_tokens)],
)
async def test_a_cut_off_reply_gets_more_room_the_second_time(sizes, second):
    model = ScriptedProvider().on("*", cut_off())
    failure = await outcome(gateway(model), vote(endpoint=ROUTE.model_copy(update=sizes), max_tokens=400))
    assert [seen.body["max_tokens"] for seen in model.requests] == [400, second]
    assert f"limit of {second}. Raise the model's `reply_tokens`" in failure.detail


async def test_the_larger_cap_is_held_to_the_budget():
    gate = gateway(model := ScriptedProvider().on("*", cut_off()), max_tokens=700)
    assert ((await outcome(gate, vote(max_tokens=400))).kind, len(model.requests)) == (Kind.LIMIT, 1)


async def test_openai_s_cache_writes_are_priced(ask):
    details = {"cached_tokens": 100, "cache_write_tokens": 800}
    usage = {"prompt_tokens": 1000, "completion_tokens": 0, "total_tokens": 1000, "prompt_tokens_details": details}
    _, record = await ask(GPT, openai_says("stop", usage), price=Price(input=2, output=9, cache_read=1, cache_write=3))
    assert record.cost_estimate_usd == pytest.approx((100 * 2 + 100 * 1 + 800 * 3) / 1e6)


@pytest.mark.parametrize(
    ("shown", "own", "window", "notices"),
    [
        (body({"model_info": {"general.architecture": "llama", "llama.context_length": 131_072}}), None, 131_072, 0),
        (http_error(404), 9000, 9000, 0),
        (http_error(404), None, 32_768, 1),
        (body("[]"), None, 32_768, 1),
    ],
)
def test_ollama_is_asked_for_the_window(models, monkeypatch, shown, own, window, notices):
    monkeypatch.setenv("OLLAMA_API_BASE", models.url)
    models.on("*", shown)
    endpoints, said = resolve_endpoints([OLLAMA], Config(model_settings={OLLAMA: ModelSettings(context_tokens=own)}))
    assert (endpoints[OLLAMA].context_tokens, len(said)) == (window, notices)
    assert [seen.body for seen in models.requests] == ([] if own else [{"model": "llama3.1"}])


@pytest.fixture
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.slow
@pytest.mark.parametrize(("model", "exit_code"), [(CLAUDE, 1), (GPT, 1), (GEMINI, 4)])
def test_a_review_goes_through_a_socks_proxy(cli, repo, models, no_proxy, monkeypatch, model, exit_code):
    monkeypatch.setenv("GEMINI_API_KEY", "dummy")
    monkeypatch.setenv("GEMINI_API_BASE", models.url)  # It answers there too, but not in Gemini's format.
    models.on("findings", findings(proposal()))
    with socks_proxy(port := urlsplit(models.url).port) as (url, asked):
        done = cli(
            "review", "--profile", "security", "--model", model, cwd=injection(repo).path, env={"all_proxy": url}
        )
    assert (done.code, set(asked)) == (exit_code, {port}), done.err


def test_a_proxy_of_another_kind_is_named(models, no_proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://user:secret@127.0.0.1:1")
    problem = endpoint_problem(resolve_endpoint(CLAUDE, {})[0])
    assert ("ALL_PROXY" in problem, "socks5://" in problem, "secret" in problem) == (True, True, False)
