"""Waiting out a provider that throttles."""

import asyncio

from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.cli.progress import PlainProgress
from lensgate.domain.calls import Answer, FailureKind
from lensgate.domain.settings import Limits
from tests.support.calls import ROUTE, gateway, outcome, vote
from tests.support.reviews import findings, injection, proposal
from tests.support.script import http_error, in_turn
from tests.support.scripted import ScriptedProvider

SLOW_DOWN = http_error(429, "Slow down.")


def backing_off(model, backoff, **options):
    answers = AnswerStore(None, read_cache=False, write_cache=False)
    return Gateway(Limits(deadline_s=600), answers, providers=lambda _: model, backoff=backoff, **options)


async def test_pauses_grow_until_the_next_would_pass_the_deadline():
    model = ScriptedProvider().on("*", SLOW_DOWN)
    failure = await outcome(backing_off(model, lambda pauses: 0 if pauses < 20 else 700), vote())
    assert (failure.kind, len(model.requests)) == (FailureKind.TRANSIENT, 20)
    assert "700 s more: HTTP 429: Slow down." in failure.detail


async def test_an_answer_starts_the_backoff_again():
    model = ScriptedProvider().on("*", in_turn(*[SLOW_DOWN, SLOW_DOWN, None] * 3))
    gate = backing_off(model, lambda pauses: 0 if pauses < 3 else 700)
    assert all([(await gate.ask(vote(text))).value.keep for text in "abc"])


async def test_patience_can_be_shorter_than_the_deadline():
    model = ScriptedProvider().on("*", SLOW_DOWN)
    assert "throttled" in (await outcome(backing_off(model, lambda _: 30, patience_s=20), vote())).detail


async def test_concurrency_falls_to_what_the_provider_takes_and_grows_back():
    running, refused, most = 0, 0, []

    async def reply(seen):
        nonlocal running, refused
        if running >= 3 and "busy" in seen.user:
            refused += 1
            return SLOW_DOWN
        running += 1
        most.append(running)
        for _ in range(20):
            await asyncio.sleep(0)
        running -= 1
        return None

    gate = gateway(ScriptedProvider().on("*", reply))
    await asyncio.gather(*(gate.ask(vote(f"busy {n}")) for n in range(60)))
    assert 13 <= refused < 60
    assert gate.notices == ["Calls to anthropic were throttled, so they waited and fewer were sent at once."]
    await asyncio.gather(*(gate.ask(vote(f"quiet {n}")) for n in range(200)))
    assert max(most) == 16


async def test_a_lowered_concurrency_holds_up_no_other_provider():
    other, release = ROUTE.model_copy(update={"model": "openai/b"}), asyncio.Event()

    async def reply(seen):
        if len(model.requests) == 1:
            return SLOW_DOWN
        if "held" in seen.user:
            await release.wait()
        return None

    gate = gateway(model := ScriptedProvider().on("*", reply))
    await gate.ask(vote())
    held = asyncio.gather(*(gate.ask(vote(f"held {n}", gating=True)) for n in range(20)))
    await asyncio.sleep(0)
    assert isinstance(await gate.ask(vote(endpoint=other)), Answer)
    assert sum("held" in seen.user for seen in model.requests) == 2
    release.set()
    await held


async def test_the_wait_is_shown(capsys):
    gate = gateway(model := ScriptedProvider().on("*", http_error(529, "Overloaded.", {"retry-after": "40"})))
    gate.progress = PlainProgress(notices=False)
    waiting = asyncio.create_task(gate.ask(vote()))
    for _ in range(10):
        await asyncio.sleep(0)
    waiting.cancel()
    await asyncio.wait([waiting])
    assert (capsys.readouterr().err, len(model.requests)) == (
        "  anthropic is throttling: waiting 40 s, then 1 at a time\n",
        1,
    )


async def test_throttled_votes_are_cast_in_the_end(reviewer, repo):
    injection(repo)
    reviewer.on("findings", findings(proposal())).on("vote", in_turn(*[SLOW_DOWN] * 30, None))
    assert (await reviewer.review(allow_transient=True)).exit_code == 1
