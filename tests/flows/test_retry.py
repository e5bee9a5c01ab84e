"""Which stored runs `retry --failed --since` takes."""

from datetime import timedelta

import pytest

from lensgate.adapters.store import runs
from lensgate.domain.options import ReviewOptions
from lensgate.flows.caller import Caller
from lensgate.flows.retry import failed_since
from lensgate.flows.review import prepare
from tests.support.reviews import injection


@pytest.mark.parametrize(("age", "found"), [("6d", []), ("2W", ["run-1"]), ("99999w", ["run-1"])])
async def test_it_takes_the_ages_that_stats_takes(repo, age, found):
    job = await prepare(ReviewOptions(repo=injection(repo).path), Caller(run_id="run-1"), dry_run=True)
    runs.begin_attempt(job.model_copy(update={"created_at": job.created_at - timedelta(days=7)}))
    assert failed_since(age) == found
