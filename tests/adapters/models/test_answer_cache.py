import json
import os
from datetime import UTC, datetime

import pytest

from lensgate.adapters.models.answer_cache import is_cached
from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.adapters.store.answers import AnswerStore, prune_cache
from lensgate.domain.calls import FailureKind as Kind
from tests.support.calls import gateway, outcome, vote
from tests.support.model_server import cut_off, http_error, too_large
from tests.support.scripted import ScriptedProvider


@pytest.fixture
def model():
    return ScriptedProvider()


async def record_of(gate, call=None):
    await outcome(gate, call or vote())
    return gate.records[-1]


def cached(home):
    return list(home.glob("cache/*/*"))


async def test_a_cache_hit_is_free_and_is_copied_to_the_run(model, tmp_path, home):
    await record_of(gateway(model, cache=True))
    hit = await record_of(gateway(model, tmp_path / "run", cache=True))
    replay = await record_of(gateway(model, tmp_path / "run"))
    assert len(model.requests) == 1
    assert (hit.source, replay.source) == ("cache", "run")
    for record in (hit, replay):
        assert (record.input_tokens, record.cost_estimate_usd, record.cost_source) == (0, 0, "cache")
        assert record.answered
    assert cached(home)[0].stat().st_mode & 0o777 == 0o600


async def test_a_retry_counts_what_the_run_paid_exactly_once(model, tmp_path):
    first = await record_of(gateway(model, tmp_path))
    retry = gateway(model, tmp_path)
    assert await record_of(retry) == first.model_copy(update={"source": "run", "attempts": 0})
    assert (await record_of(retry)).input_tokens == 0


async def test_the_cache_can_be_bypassed(model, home):
    await record_of(gateway(model))
    assert not cached(home)
    await record_of(gateway(model, cache=True))
    assert (await record_of(gateway(model))).source == "wire"
    stores = (AnswerStore(None, read_cache=read, write_cache=True) for read in (True, False))
    assert [is_cached(vote(), store) for store in stores] == [True, False]


@pytest.mark.parametrize("reply", ["prose", http_error(500), cut_off("{"), too_large()])
async def test_failures_are_not_stored(model, home, reply):
    assert (await record_of(gateway(model.on("*", reply), cache=True))).failure
    assert not cached(home)


@pytest.mark.parametrize(("reply", "kind"), [(cut_off("{"), Kind.TRUNCATED), (too_large(), Kind.TOO_LARGE)])
async def test_a_recoverable_failure_is_raised_at_once_and_paid_for_once(model, reply, kind):
    model.on("*", reply)
    for _ in range(2):
        assert (await outcome(gateway(model, cache=True), vote(recoverable=frozenset({kind})))).kind is kind
    assert len(model.requests) == 1
    assert (await record_of(gateway(model, cache=True))).source == "wire"


async def test_a_provisional_answer_is_stored_only_by_keep(model, tmp_path, home):
    gate = gateway(model, tmp_path / "run", cache=True)
    answer = await gate.ask(vote("second try", provisional=True))
    assert not home.exists()
    assert not (tmp_path / "run").exists()
    gate.commit_answer(vote(), answer)
    for _ in range(2):
        retry = gateway(model, tmp_path / "run")
        retry.commit_answer(vote(), await retry.ask(vote(provisional=True)))
        assert (retry.records[0].source, retry.records[0].input_tokens) == ("run", gate.records[0].input_tokens)


@pytest.mark.parametrize(
    "content",
    ["", "[]", "{}", '{"schema_version": "1"}', '{"schema_version": 1}', '{"schema_version": 1, "outcome": "prose"}'],
)
async def test_a_damaged_entry_is_a_miss_and_is_replaced(model, home, content):
    await record_of(gateway(model, cache=True))
    cached(home)[0].write_text(content)
    assert [(await record_of(gateway(model, cache=True))).source for _ in range(2)] == ["wire", "cache"]


async def test_an_entry_from_a_newer_version_is_refused_with_a_notice(model, home):
    await record_of(gateway(model, cache=True))
    (path,) = cached(home)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"schema_version": 2}))
    assert (await record_of(gate := gateway(model, cache=True))).source == "wire"
    assert "newer lensgate" in gate.notices[0]


async def test_a_store_that_cannot_be_written_loses_no_answer(model, home):
    home.write_text("a file where the folder should be")
    gate = gateway(model, home / "run", cache=True)
    assert [(await gate.ask(vote(text))).value.keep for text in "ab"] == [True, True]
    assert len(gate.notices) == 1


async def test_answers_from_one_endpoint_never_serve_another(model, home, monkeypatch):
    real = resolve_endpoint("anthropic/a", {})[0]
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    await record_of(gateway(model, cache=True), vote(endpoint=real))  # As a retry would, with its stored endpoint.
    assert not cached(home)
    await record_of(gateway(model, cache=True), vote(endpoint=resolve_endpoint("anthropic/a", {})[0]))
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    assert (await record_of(gateway(model, cache=True), vote(endpoint=real))).source == "wire"


async def test_pruning_takes_only_old_answers(model, home):
    for text in "ab":
        await record_of(gateway(model, cache=True), vote(text))
    old, new = cached(home)
    os.utime(old, (0, 0))
    assert prune_cache(datetime(2000, 1, 1, tzinfo=UTC)) == 1
    assert cached(home) == [new]


async def test_what_the_first_release_cached_through_litellm_is_asked_again(model, home):
    calls = [vote(endpoint=resolve_endpoint(name, {})[0]) for name in ("openai/a", "anthropic/a")]
    for call in calls:
        await record_of(gateway(model, cache=True), call)
    for path in cached(home):
        entry = json.loads(path.read_text())
        path.write_text(json.dumps({name: entry[name] for name in ("schema_version", "outcome", "paid")}))
    sources = [(await record_of(gateway(model, cache=True), call)).source for call in calls * 2]
    assert sources == ["wire", "cache", "cache", "cache"]


async def test_a_dry_run_does_not_count_on_an_entry_that_would_be_refused(model, home):
    await record_of(gateway(model, cache=True))
    (path,) = cached(home)
    path.write_text(path.read_text().replace('"outcome":"', '"outcome":"I cannot say, but: '))
    assert not is_cached(vote(), AnswerStore(None, read_cache=True, write_cache=False))
