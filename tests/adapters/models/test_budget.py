import asyncio
import json

import pytest

from lensgate.adapters.models.provider import Reply
from lensgate.domain.calls import Answer
from lensgate.domain.calls import FailureKind as Kind
from tests.support.calls import ROUTE, gateway, outcome, vote
from tests.support.scripted import ScriptedProvider

TEXT = json.dumps({"reasoning": "r", "keep": True})
ESTIMATE = vote("00").request.input_tokens + 100


def costing(input_tokens, output_tokens):
    return ScriptedProvider().on("*", Reply(TEXT, input_tokens, output_tokens))


def start(gate, count, first=0, **fields):
    return [asyncio.create_task(outcome(gate, vote(f"{n:02}", **fields))) for n in range(first, first + count)]


async def settle():
    for _ in range(100):
        await asyncio.sleep(0)


async def test_every_place_is_kept_busy_and_no_more():
    releases = []

    async def reply(_):
        releases.append(release := asyncio.Event())
        await release.wait()

    tasks = start(gateway(ScriptedProvider().on("*", reply), concurrency=16), 40)
    for finished in range(40):
        await settle()
        assert len(releases) == min(finished + 16, 40)
        releases[finished].set()
    await asyncio.gather(*tasks)


async def test_gating_calls_go_first():
    gate = gateway(model := ScriptedProvider(), concurrency=1)
    await asyncio.gather(*start(gate, 3), *start(gate, 2, 10, gating=True))
    assert [seen.user[-2:] for seen in model.requests] == ["00", "10", "11", "01", "02"]


@pytest.mark.parametrize(
    "limit", [{"max_tokens": ESTIMATE * 3}, {"max_cost_usd": 3.01 * ((ESTIMATE - 100) * 2 + 100 * 10) / 1e6}]
)
async def test_calls_in_flight_cannot_overrun_a_limit_together(limit):
    gate = gateway(model := costing(ESTIMATE - 100, 100), **limit)
    outcomes = await asyncio.gather(*start(gate, 10))
    assert len(model.requests) == 3
    assert {failure.kind for failure in outcomes[3:]} == {Kind.LIMIT}
    assert next(iter(limit)) in outcomes[-1].detail


async def test_a_reservation_that_was_not_used_is_given_back():
    outcomes = await asyncio.gather(*start(gateway(costing(1, 1), max_tokens=ESTIMATE + 20), 10))
    assert all(isinstance(each, Answer) for each in outcomes)


async def test_a_provider_that_counts_no_tokens_is_still_limited():
    outcomes = await asyncio.gather(*start(gateway(costing(0, 0), max_tokens=ESTIMATE * 2), 10))
    assert outcomes[-1].kind is Kind.LIMIT


async def test_a_cost_limit_with_no_price_is_noticed():
    gate = gateway(ScriptedProvider(), max_cost_usd=1)
    await gate.ask(vote(endpoint=ROUTE.model_copy(update={"price": None})))
    assert "max_cost_usd" in gate.notices[0]


async def test_the_deadline_cuts_calls_in_flight_and_stops_new_ones():
    model = ScriptedProvider().on("*", lambda _: asyncio.Event().wait())
    gate = gateway(model, deadline_s=0.05, concurrency=1)
    outcomes = [*await asyncio.gather(*start(gate, 2)), await outcome(gate, vote("late"))]
    assert [failure.kind for failure in outcomes] == [Kind.LIMIT] * 3
    assert not any("late" in seen.user for seen in model.requests)


async def test_advice_gets_a_tenth_until_gating_work_ends():
    gate = gateway(model := costing(ESTIMATE - 100, 100), max_tokens=ESTIMATE * 20)
    advice = start(gate, 30)
    with gate.reserve_budget():
        await settle()
        assert len(model.requests) == 2
        gating = await asyncio.gather(*start(gate, 15, 50, gating=True))
    assert all(isinstance(each, Answer) for each in gating)
    assert sum(isinstance(each, Answer) for each in await asyncio.gather(*advice)) == 5


async def test_a_gating_call_is_not_held_up_by_its_advisory_twin():
    gate = gateway(model := ScriptedProvider(), max_tokens=ESTIMATE * 2, deadline_s=10)
    (advice,) = start(gate, 1)
    with gate.reserve_budget():
        await settle()
        assert not model.requests
        assert await gate.ask(vote("00", gating=True)) == await advice
    assert len(model.requests) == 1


async def test_advice_waits_for_the_last_reservation_to_end():
    gate = gateway(model := ScriptedProvider(), max_tokens=ESTIMATE * 2, deadline_s=10)
    with gate.reserve_budget():
        with gate.reserve_budget():
            (advice,) = start(gate, 1)
        await settle()
        assert not model.requests
    assert (await advice).value.keep


async def test_cancelled_calls_give_their_places_back():
    gate = gateway(ScriptedProvider(), concurrency=2, deadline_s=10)
    tasks = start(gate, 10)
    await asyncio.sleep(0)
    for task in tasks[:8]:
        task.cancel()
    assert all(isinstance(each, Answer) for each in await asyncio.gather(*tasks[8:]))
