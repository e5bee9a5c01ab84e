"""Which calls wait for another to fill the provider's prompt cache."""

import asyncio
from dataclasses import replace

import pytest

from lensgate.adapters.models import prompt_cache
from lensgate.domain.calls import Answer, Failure
from tests.support.calls import ROUTE, gateway, outcome, vote
from tests.support.model_server import http_error
from tests.support.scripted import ScriptedProvider

KEEP = {"reasoning": "r", "keep": True}
LONG = "Judge the finding. " * 200


def call(path, system=LONG, endpoint=ROUTE):
    """A vote with a block for each letter of `path`. As in a review, all but the last end a marked prefix."""
    base = vote(endpoint=endpoint)
    layout = {"system": system, "blocks": tuple(path), "cache_breakpoints": tuple(range(1, len(path)))}
    return replace(base, request=base.request.model_copy(update=layout))


async def waves(calls):
    """The calls that were in flight together, in order."""
    sent, running = [], []

    async def slowly(seen):
        if not running:
            sent.append(set())
        running.append(seen)
        sent[-1].add("".join(seen.user.split()))
        await asyncio.sleep(0.05)
        running.remove(seen)
        return KEEP

    gate = gateway(ScriptedProvider().on("*", slowly))
    await asyncio.gather(*map(gate.ask, calls))
    return sent


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ax1", "ax2", "ax3"], [{"ax1"}, {"ax2", "ax3"}]),
        (["ax1", "by1", "cz1"], [{"ax1"}, {"by1", "cz1"}]),
        (["ax1", "by1", "bz1", "bz2"], [{"ax1"}, {"by1"}, {"bz1"}, {"bz2"}]),
    ],
    ids=["one finding", "only the system prompt", "each prefix in turn"],
)
async def test_a_shared_prefix_is_sent_by_one_call_before_the_others(paths, expected):
    assert await waves(map(call, paths)) == expected


@pytest.mark.parametrize(
    "options",
    [{"system": "Judge."}, {"endpoint": ROUTE.model_copy(update={"provider": "command"})}],
    ids=["too short", "no prompt cache"],
)
async def test_no_call_waits_for_a_prefix_that_would_not_be_cached(options):
    assert await waves([call("ax1", **options), call("ax2", **options)]) == [{"ax1", "ax2"}]


async def test_a_slow_call_holds_the_others_back_only_for_a_while(monkeypatch):
    monkeypatch.setattr(prompt_cache, "FILL_S", 0)
    second_sent = asyncio.Event()

    async def first_ends_last(seen):
        if seen.user.endswith("2"):
            second_sent.set()
        await second_sent.wait()
        return KEEP

    gate = gateway(ScriptedProvider().on("*", first_ends_last), deadline_s=30)

    assert [each.value.keep for each in await asyncio.gather(gate.ask(call("ax1")), gate.ask(call("ax2")))] == [
        True
    ] * 2


async def test_a_failed_call_releases_the_others(monkeypatch):
    monkeypatch.setattr(prompt_cache, "FILL_S", 3600)
    model = ScriptedProvider().on("*", lambda seen: http_error(400) if seen.user.endswith("1") else KEEP)
    gate = gateway(model, deadline_s=30)

    outcomes = await asyncio.gather(outcome(gate, call("ax1")), outcome(gate, call("by2")))

    assert list(map(type, outcomes)) == [Failure, Answer]
