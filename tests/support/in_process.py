"""The whole review in this process, against a scripted model."""

from functools import partial

from lensgate.adapters.models.gateway import Gateway
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.flows.context import Runtime
from lensgate.flows.retry import load_job_for_retry
from lensgate.flows.review import prepare, run_review
from tests.support.scripted import ScriptedProvider


class Reviewer(ScriptedProvider):
    def __init__(self, repo, monkeypatch):
        super().__init__()
        self.repo = repo
        self.connect = partial(Gateway, providers=lambda _: self, backoff=lambda _: 0)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "never-sent")

    async def job(self, **options):
        return await prepare(ReviewOptions(**{"repo": self.repo.path, "profiles": ["security"], **options}))

    async def review(self, **options):
        return await run_review(await self.job(**options), Runtime(connect=self.connect))

    async def retry(self, run_id, **options):
        self.requests.clear()
        return await run_review(load_job_for_retry(run_id, RunOptions(**options)), Runtime(connect=self.connect))
