"""A thousand reviews under random faults. A failure names its seed, and `survive` replays it."""

import asyncio
import random

import pytest

from lensgate.adapters.store import database
from lensgate.flows.context import Runtime
from lensgate.flows.review import run_review
from tests.support.faults import DEFECTS, faulty, honest, job_with, verdicts, violation

SEEDS = 200


async def survive(reviewer, job, defect, truth, seed, home):
    chance, model = random.Random(f"cancel {seed}"), faulty(seed, defect, job)
    cancel_at = chance.randint(1, 25) if chance.random() < 0.2 else None

    def cancelling(seen):
        if len(reviewer.requests) == cancel_at:
            attempt.cancel()
        return model(seen)

    job = job.model_copy(update={"run_id": f"seed-{seed}"})
    reviewer.on("*", cancelling).requests.clear()
    attempt = asyncio.create_task(run_review(job, Runtime(connect=reviewer.connect)))
    await asyncio.wait([attempt])

    assert not list(home.glob("lens-bundles/*")), seed
    assert attempt.cancelled() or violation(attempt.result(), truth) is None, seed

    reviewer.on("*", lambda seen: honest(seen, defect))
    assert verdicts(await reviewer.retry(job.run_id)) == verdicts(truth), seed
    return "cancelled" if attempt.cancelled() else attempt.result().exit_code


@pytest.mark.parametrize(("block", "defect"), list(enumerate(DEFECTS)))
async def test_faults_never_pass_what_would_have_failed(reviewer, tmp_path, home, monkeypatch, block, defect):
    # Two thousand DuckDB commits would take minutes, and have tests of their own. The journal is still written.
    monkeypatch.setattr(database, "catch_up", lambda **_: True)
    monkeypatch.setenv("GITHUB_ACTOR", "ci")  # Or git is asked each time.
    monkeypatch.chdir(tmp_path)
    job = await job_with(defect, tmp_path)
    reviewer.on("*", lambda seen: honest(seen, defect))
    truth = await run_review(job, Runtime(connect=reviewer.connect))
    assert (truth.outcome, len(truth.stakeholder.findings)) == ("fail" if defect else "pass", 1)

    seeds = range(block * SEEDS, (block + 1) * SEEDS)
    endings = {await survive(reviewer, job, defect, truth, seed, home) for seed in seeds}

    assert endings == {truth.exit_code, 3, 4, "cancelled"}
