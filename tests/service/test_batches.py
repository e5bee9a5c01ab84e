"""Whole reviews through Message Batches, with the real SDK against the loopback server."""

import asyncio
import json

import pytest

from lensgate.adapters.models.batches import BatchProvider
from lensgate.adapters.store import runs
from lensgate.adapters.store.runs import Submissions
from lensgate.domain.options import ReviewOptions
from lensgate.flows.context import Runtime
from lensgate.flows.review import prepare, run_review
from tests.support.batch_server import BatchServer
from tests.support.model_server import dropped, http_error, in_turn, refusal
from tests.support.prefect_server import until
from tests.support.reviews import by_lens, findings, injection, lens_of, proposal


@pytest.fixture
def models(monkeypatch, home):
    with BatchServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server.on("findings", findings(proposal()))
        assert not server.requests_with_tools


@pytest.fixture
async def job(repo, models):
    limits = {"concurrency": 1, "deadline_s": 0.001}
    return await prepare(ReviewOptions(repo=injection(repo).path, profiles=["security"], no_cache=True, limits=limits))


async def batched(job):
    batches = BatchProvider(runs.run_folder(job.run_id), quiet_s=0.02, poll_s=0.005)
    result = await run_review(job, Runtime(connect=batches.gateway))
    batches.forget_ended()
    return result


async def interrupted(job, when):
    attempt = asyncio.create_task(batched(job))
    await asyncio.to_thread(until, when, "the moment to stop")
    attempt.cancel()
    await asyncio.gather(attempt, return_exceptions=True)


async def test_a_round_is_one_batch_at_half_price_whatever_the_concurrency_and_deadline(repo, models, job):
    same = await prepare(ReviewOptions(repo=repo.path, profiles=["security"]))  # Before there is a finding to carry.
    result = await batched(job)
    direct = await run_review(same, Runtime())

    assert (models.sizes, result.kept[0].id, result.exit_code) == ([1, 3], direct.kept[0].id, 1)
    sent = [json.dumps(seen.body, sort_keys=True) for seen in models.requests]
    assert sorted(sent[:4]) == sorted(sent[4:])
    assert result.meta.usage.cost_estimate_usd == pytest.approx(direct.meta.usage.cost_estimate_usd / 2)
    assert result.meta.usage.cost_estimate_usd > 0


async def test_a_batch_outlasts_the_timeout_of_an_attempt(models, job, monkeypatch):
    complete = BatchProvider.complete
    monkeypatch.setattr(
        BatchProvider, "complete", lambda self, endpoint, request, _: complete(self, endpoint, request, 0)
    )
    models.ending.clear()
    attempt = asyncio.create_task(batched(job))
    await asyncio.to_thread(until, lambda: models.polls > 3, "polls")
    models.ending.set()
    assert ((await attempt).exit_code, models.sizes) == (1, [1, 3])


async def test_a_restart_waits_for_the_batch_that_was_sent(models, job):
    models.ending.clear()
    await interrupted(job, lambda: models.polls)
    models.ending.set()
    assert ((await batched(job)).exit_code, models.sizes) == (1, [1, 3])


async def test_a_batch_whose_id_never_arrived_is_found_among_the_others(models, job):
    stranger = {"custom_id": "another-run", "params": {"model": "claude", "messages": []}}
    models.accept([stranger])
    models.lose_receipts = True
    models.ending.clear()
    await interrupted(job, lambda: models.polls)
    assert [each.batch for each in Submissions(runs.run_folder(job.run_id)).all()] == [None]
    models.accept([stranger])
    models.ending.set()

    assert ((await batched(job)).exit_code, models.sizes) == (1, [1, 1, 1, 3])


async def test_a_batch_that_the_provider_never_got_is_sent_again(models, job):
    models.ending.clear()
    await interrupted(job, lambda: models.polls)
    models.batches.clear()
    models.ending.set()
    assert ((await batched(job)).exit_code, models.sizes) == (1, [1, 3])


async def test_only_the_requests_that_failed_go_into_another_batch(models, job):
    impact, defenses = in_turn(http_error(500), None), in_turn(dropped(), None)
    models.on("vote", lambda seen: {"impact": impact, "defenses": defenses}.get(lens_of(seen), lambda _: None)(seen))
    result = await batched(job)
    assert (result.exit_code, result.meta.incomplete, sum(models.sizes)) == (1, (), 6)


async def test_a_retry_asks_anew_what_a_batch_refused(models, job):
    models.on("vote", by_lens(impact=refusal()))
    assert (await batched(job)).exit_code == 4
    models.on("vote", by_lens())
    assert ((await batched(job)).exit_code, models.sizes) == (1, [1, 3, 1])


async def test_a_batch_that_cannot_be_collected_is_a_gap_and_is_not_sent_twice(models, job):
    models.fail_polls_with = 401
    result = await batched(job)
    assert (result.exit_code, result.retryable) == (3, True)
    models.fail_polls_with = None
    assert ((await batched(job)).exit_code, models.sizes) == (1, [1, 3])


@pytest.mark.parametrize("status", [401, 500])
async def test_a_refused_batch_never_passes(models, job, status):
    models.refuse_with = status
    assert ((await batched(job)).exit_code, models.sizes) == (3, [])
    assert Submissions(runs.run_folder(job.run_id)).all() == []
