"""What an earlier version stored opens whole."""

import gzip
import json

import duckdb
import pytest

from lensgate.adapters.store import database, reading, runs
from lensgate.adapters.store.answers import AnswerStore
from tests.compatibility.sample import SAMPLES, answering, restore
from tests.support.reviews import by_lens

DATABASE = SAMPLES.with_name("databases") / "0.1.0.duckdb.gz"
"""What that release built from its sample's journal."""


@pytest.fixture(params=sorted(SAMPLES.iterdir()), ids=lambda sample: sample.name)
def run_id(request, repo, home):
    restore(request.param, repo, home)
    [header] = runs.list_runs()
    return header.run_id


def leaves(value, path=()):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, member in members for leaf in leaves(member, (*path, key))}
    return {(path, value)}


@pytest.mark.parametrize(("name", "read"), [("job", runs.stored_job), ("result", runs.stored_result)])
def test_a_run_loses_no_field(run_id, name, read):
    stored = json.loads((runs.run_folder(run_id) / f"{name}.json").read_text())
    assert leaves(stored) - leaves(read(run_id).model_dump(mode="json")) == set()


def test_every_answer_is_found(run_id):
    answers = AnswerStore(runs.run_folder(run_id), read_cache=True, write_cache=False)
    keys = [call.key for call in runs.stored_result(run_id).meta.calls if not call.failure]
    assert len(keys) == 10
    assert all(answers.get(place, key) for key in keys for place in ("run", "cache"))


def test_every_event_reaches_the_views(run_id, home):
    [journal] = home.glob("projects/*/lens-events.jsonl")
    database.rebuild()
    with duckdb.connect(database.database_path(), read_only=True) as connection:
        views = ("events", "reviews", "findings", "votes", "decisions", "feedback")
        counts = [connection.execute(f"SELECT count(*) FROM {view}").fetchone()[0] for view in views]
    assert counts == [len(journal.read_text().splitlines()), 1, 2, 3, 1, 1]


@pytest.mark.parametrize("run_id", [SAMPLES / "0.1.0"], indirect=True)
def test_a_released_database_gains_the_new_columns_and_loses_none(run_id):
    database.database_path().write_bytes(gzip.decompress(DATABASE.read_bytes()))
    views = ("reviews", "findings", "votes", "decisions", "feedback", "lens_stats")
    with duckdb.connect(database.database_path(), read_only=True) as connection:
        before = [connection.execute(f"FROM {view} ORDER BY ALL").fetchall() for view in views]
    for view, old in zip(views, before, strict=True):
        assert [row[: len(old[0])] for row in reading.query(f"FROM {view} ORDER BY ALL").rows] == old
    assert reading.query("SELECT severity FROM findings UNION SELECT severity FROM votes").rows == [(None,)]


async def test_the_run_can_be_retried(run_id, reviewer):
    result = await answering(reviewer).retry(run_id)
    assert (result.meta.attempt, result.meta.incomplete, result.kept[0].confidence) == (2, (), "high")


async def test_its_configuration_and_decisions_hold_in_a_new_review(run_id, reviewer):
    result = await answering(reviewer).on("vote", by_lens(impact=False)).review(base="main", no_cache=True)
    decisions = [each.decision for each in (*result.kept, *result.stakeholder.findings)]
    assert [(each.source, each.standing) for each in decisions] == [("shared", "in_force"), ("local", "in_force")]
    assert (result.exit_code, result.meta.profiles["security"].fail_on) == (0, "medium")


@pytest.mark.parametrize("run_id", [SAMPLES / "open-findings"], indirect=True)
async def test_its_open_finding_is_carried(run_id, reviewer):
    result = await reviewer.review(base="main", head="feature")
    assert [(each.history, each.confidence, each.decision.standing) for each in result.kept] == [
        ("open", "high", "in_force")
    ]
