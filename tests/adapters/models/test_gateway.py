"""Attempts, giving up, and reading replies."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from lensgate.adapters.models.failures import retry_after
from lensgate.adapters.models.provider import Reply, mask_reply
from lensgate.adapters.models.retries import jittered_backoff
from lensgate.domain.calls import Answer, Failure
from lensgate.domain.calls import FailureKind as Kind
from tests.support.calls import ROUTE, gateway, outcome, vote
from tests.support.model_server import http_error, in_turn
from tests.support.scripted import ScriptedProvider

KEEP = {"reasoning": "r", "keep": True}
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def answering(*replies):
    return ScriptedProvider().on("*", in_turn(*replies))


async def all_of(gate, calls):
    return await asyncio.gather(*(outcome(gate, call) for call in calls))


async def test_each_attempt_takes_a_slot_and_the_provider_is_closed():
    slots = []

    @asynccontextmanager
    async def slot(endpoint):
        slots.append(endpoint)
        yield

    model = answering(http_error(500), http_error(503), KEEP)
    async with gateway(model, slot=slot) as gate:
        assert (await gate.ask(vote())).value.keep
    assert (slots, gate.records[0].attempts, model.closed) == ([ROUTE] * 3, 3, True)


async def test_an_unusable_reply_is_asked_once_more_and_both_are_paid():
    gate = gateway(answering(Reply("prose", 100, 10), Reply(json.dumps(KEEP), 100, 20)))
    assert (await gate.ask(vote())).value.keep
    (record,) = gate.records
    assert (record.input_tokens, record.output_tokens, record.cost_source) == (200, 30, "configuration")
    assert record.cost_estimate_usd == pytest.approx(0.0007)


async def test_mixed_failures_still_make_three_attempts_in_all():
    model = answering("prose", http_error(500))
    assert (await outcome(gateway(model), vote())).kind is Kind.TRANSIENT
    assert len(model.requests) == 3


async def test_a_cost_that_the_provider_states_wins():
    gate = gateway(answering(Reply(json.dumps(KEEP), 1, 1, cost_usd=0.5)))
    await gate.ask(vote())
    assert (gate.records[0].cost_estimate_usd, gate.records[0].cost_source) == (0.5, "provider")


async def test_an_oversize_request_never_reaches_the_wire():
    gate = gateway(model := ScriptedProvider())
    assert (await outcome(gate, vote("x" * 30_000))).kind is Kind.TOO_LARGE
    assert (model.requests, gate.records[0].answered) == ([], False)


async def test_a_reply_over_a_mebibyte_is_unusable():
    failure = await outcome(gateway(answering({"reasoning": "x" * 2**20, "keep": True})), vote())
    assert str(failure) == "unusable: the reply is over the limit of 1 MiB"


@pytest.mark.parametrize(("status", "kind", "most"), [(500, Kind.TRANSIENT, 60), (401, Kind.PERMANENT, 20)])
async def test_a_dead_provider_is_given_up_on(status, kind, most):
    gate = gateway(model := answering(http_error(status)))
    failures = await all_of(gate, [vote(str(n)) for n in range(300)])
    assert {failure.kind for failure in failures} == {kind}
    assert len(model.requests) <= most
    assert f"HTTP {status}" in failures[-1].detail
    assert (len(gate.records), gate.records[-1].attempts) == (300, 0)


@pytest.mark.parametrize("concurrency", [1, 4, 16])
async def test_a_provider_that_answers_other_calls_is_not_given_up_on(concurrency):
    model = ScriptedProvider().on("*", lambda seen: http_error(500) if "bad" in seen.user else KEEP)
    calls = [vote(f"{'bad' if n % 3 else 'good'} {n}") for n in range(150)]
    outcomes = await all_of(gateway(model, concurrency=concurrency), calls)
    assert [isinstance(each, Answer) for each in outcomes] == [n % 3 == 0 for n in range(150)]


async def test_one_failing_lens_or_model_name_does_not_stop_the_others():
    model = ScriptedProvider().on("*", lambda seen: http_error(404) if "bad" in seen.model + seen.user else KEEP)
    gate, misspelt = gateway(model), ROUTE.model_copy(update={"model": "anthropic/bad"})
    await all_of(gate, [vote(str(n), misspelt) for n in range(40)])
    assert isinstance(await outcome(gate, vote()), Answer)
    await all_of(gate, [vote(f"bad {n}", lens="impact") for n in range(40)])
    assert isinstance(await outcome(gate, vote("good", lens="defenses")), Answer)


async def test_a_slow_answer_in_flight_clears_a_run_of_failures():
    release = asyncio.Event()

    async def reply(seen):
        if "slow" in seen.user:
            await release.wait()
        return http_error(500) if "bad" in seen.user else KEEP

    gate = gateway(ScriptedProvider().on("*", reply))
    slow = asyncio.create_task(gate.ask(vote("slow")))
    await all_of(gate, [vote(f"bad {n}") for n in range(6)])
    asyncio.get_running_loop().call_later(0.01, release.set)
    assert isinstance(await outcome(gate, vote("good")), Answer)
    await slow


async def test_retry_after_pauses_its_own_lane_only():
    model = answering(http_error(429, "Wait.", {"Retry-After": "600"}), KEEP)
    gate, other = gateway(model, concurrency=1), ROUTE.model_copy(update={"model": "openai/b"})
    paused = [asyncio.create_task(gate.ask(vote(text))) for text in "ab"]
    await asyncio.sleep(0)
    await gate.ask(vote(endpoint=other))
    assert [seen.model for seen in model.requests] == ["a", "b"]
    assert not any(task.done() for task in paused)
    for task in paused:
        task.cancel()
    await asyncio.gather(*paused, return_exceptions=True)
    assert len(gate.records) == 1, "a cancelled call is not a failed one"


async def test_retry_after_past_the_deadline_fails_at_once():
    model = answering(http_error(429, "Wait.", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}))
    gate = gateway(model)
    assert [(await outcome(gate, vote(text))).kind for text in "ab"] == [Kind.TRANSIENT] * 2
    assert len(model.requests) == 1


@pytest.mark.parametrize(("value", "seconds"), [("2", 2), ("-1", 0), ("nan", None), ("soon", None), ("", None)])
def test_retry_after_values(value, seconds):
    assert retry_after({"retry-after": value}) == seconds


def test_backoff_doubles_with_jitter():
    firsts, seconds = ({jittered_backoff(n) for _ in range(50)} for n in (1, 2))
    assert 0.375 <= min(firsts) < max(firsts) <= 0.625
    assert 0.75 <= min(seconds) < max(seconds) <= 1.25


async def test_replies_are_masked_before_parsing_and_storing(tmp_path):
    reasoning = f'It sets\n{TOKEN} and password = "{"hunter2" + "Xq9zLw4"}"'
    answer = await gateway(answering({"reasoning": reasoning, "keep": True}), tmp_path).ask(vote())
    stored = next((tmp_path / "answers").iterdir()).read_text()
    for text in (answer.value.reasoning, answer.text, stored):
        assert text.count("[MASKED:") == 2
        assert TOKEN not in text
        assert "hunter2" not in text


@pytest.mark.parametrize("prose", ["", 'A 5" disk: ', f"Saw {TOKEN}.\n```json\n"])
def test_masking_sees_through_escapes_and_keeps_the_json(prose):
    masked = mask_reply(prose + '{"a": ["\\u0067' + TOKEN[1:] + '", 1.5, null], "b": "password="} ' + TOKEN)
    assert TOKEN[1:] not in masked
    value = json.loads(masked[masked.index("{") : masked.rindex("}") + 1])
    assert value["a"][0].startswith("[MASKED:")
    assert (value["a"][1:], value["b"]) == ([1.5, None], "password=")


async def test_failure_details_are_masked():
    failure = await outcome(gateway(answering(http_error(400, f"Bad\n{TOKEN} \ud800"))), vote())
    assert TOKEN not in failure.model_dump_json()
    assert failure.detail.startswith("HTTP 400: Bad [MASKED:")


async def test_identical_requests_in_flight_are_paid_once():
    gate = gateway(model := ScriptedProvider())
    answers = await all_of(gate, [vote(), vote(), replace(vote(), name="another")])
    assert [answer.value.keep for answer in answers] == [True] * 3
    assert len(model.requests) == 1
    assert [record.input_tokens > 0 for record in gate.records] == [True, False, False]


async def test_identical_requests_share_a_failure():
    outcomes = await all_of(gateway(model := answering(http_error(500))), [vote(), vote()])
    assert [type(each) for each in outcomes] == [Failure, Failure]
    assert len(model.requests) == 3


async def test_a_twin_takes_over_from_a_cancelled_call():
    gate = gateway(ScriptedProvider())
    first, second = (asyncio.create_task(gate.ask(vote())) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    assert (await second).value.keep
