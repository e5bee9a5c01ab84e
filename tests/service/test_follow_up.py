"""What a sweep does about the runs that earlier sweeps started, and how it ends."""

from collections import Counter
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock
from uuid import uuid4

import pytest

from lensgate.adapters.store import runs
from lensgate.domain.options import ReviewOptions
from lensgate.domain.sweep import SweepBudget, Target
from lensgate.flows.caller import Caller
from lensgate.flows.review import review
from tests.support.model_server import http_error, refusal
from tests.support.reviews import findings, injection

pytestmark = pytest.mark.slow
TARGET = Target("/srv/shop", "shop", "refs/heads/main", "base", "head", "configuration")


@pytest.fixture
def sweep(monkeypatch):
    # Prefect is slow to import.
    from lensgate.flows.service import sweep

    monkeypatch.setattr(sweep, "get_run_logger", Mock())
    return sweep


def flow_run(state="FAILED", attempts=1):
    from prefect.client.schemas.objects import FlowRun

    return FlowRun(flow_id=uuid4(), state={"type": state}, run_count=attempts)


async def reviewed(repo, run, **limits):
    options = ReviewOptions(repo=injection(repo).path, head="feature", profiles=["security"], limits=limits)
    await review(options, Caller(run_id=str(run.id)))


@pytest.mark.parametrize(
    ("reply", "limits", "counted"),
    [
        (http_error(401), {}, "retried"),
        (http_error(503), {}, "retried"),
        (refusal(), {}, "stuck"),
        (findings(), {"max_tokens": 10}, "stuck"),
        (findings(), {}, "already claimed"),  # As after `lensgate retry`, which leaves the run Failed.
    ],
)
async def test_only_an_outage_is_retried(sweep, repo, models, reply, limits, counted):
    models.on("findings", reply)
    await reviewed(repo, run := flow_run(), **limits)
    client = AsyncMock()

    assert await sweep._follow_up(client, run, TARGET, SweepBudget(1, None, None)) == counted
    assert client.set_flow_run_state.called == (counted == "retried")


@pytest.mark.parametrize(
    ("state", "attempts", "max_runs", "locked", "counted"),
    [
        ("FAILED", 2, 1, False, "retried"),
        ("FAILED", 3, 1, False, "stuck"),
        ("FAILED", 1, 0, False, "waiting"),
        ("FAILED", 1, 1, True, "already claimed"),
        ("CRASHED", 2, 1, False, "revived"),
        ("CRASHED", 3, 1, False, "stuck"),
        ("CANCELLED", 1, 1, False, "already claimed"),
        ("COMPLETED", 3, 1, False, "already claimed"),
    ],
)
async def test_attempts_are_bounded_and_take_from_the_budget(sweep, state, attempts, max_runs, locked, counted):
    run, client = flow_run(state, attempts), AsyncMock()
    with runs.run_lock(str(run.id)) if locked else nullcontext():
        assert await sweep._follow_up(client, run, TARGET, SweepBudget(max_runs, None, None)) == counted
    assert client.set_flow_run_state.called == (counted in ("retried", "revived"))


async def test_a_retry_spends_no_more_than_this_sweep_reserved(sweep, repo, models):
    models.on("findings", http_error(401))
    await reviewed(repo, run := flow_run(), max_cost_usd=50)
    run.parameters, client = {"head": "feature", "limits": {"max_cost_usd": 50, "max_findings": 9}}, AsyncMock()

    await sweep._follow_up(client, run, TARGET, SweepBudget(4, 2, None))

    assert runs.stored_job(str(run.id)).config.limits.max_cost_usd == 0.5
    lowered = {"head": "feature", "limits": {"max_cost_usd": 0.5, "max_findings": 9}}
    client.update_flow_run.assert_called_once_with(run.id, parameters=lowered)


@pytest.mark.parametrize(
    ("counts", "unmatched", "name", "words"),
    [
        ({}, ["fix/*"], "NothingMatched", "Warning: no branch matches `fix/*` in 1 repository."),
        ({"already claimed": 1}, ["fix/*"], "Swept", "Warning: no branch matches `fix/*`"),
        ({"retried": 1, "waiting": 2}, [], "Swept", "An outage left 3 heads unreviewed: 1 retried, 2 deferred."),
        ({"started": 1, "stuck": 2}, [], "Failed", "Unreviewed, and no sweep will retry: 2 heads."),
    ],
)
def test_a_sweep_that_left_work_undone_says_so(sweep, counts, unmatched, name, words):
    state = sweep._final_state(Counter(counts), [SimpleNamespace(unmatched=unmatched)], [])
    assert (state.name, words in state.message) == (name, True)
