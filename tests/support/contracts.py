"""The contract panel on a real repository, with the real gateway and a scripted model."""

import re
from datetime import UTC, datetime

from lensgate.adapters.change import read_change
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.config.load import builtin_config
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.contract.terms import Contract, Criterion
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.flows.context import Engine, RunContext
from lensgate.flows.contract import contract_panel
from tests.support.scripted import ScriptedProvider

CONTRACT = Contract(
    title="Limit resets",
    success_criteria=(Criterion(id="limit", description="A sixth request gets 429"),),
    definition_of_done="With tests.",
    non_goals=("CAPTCHA",),
)
ROUTES = {
    name: ModelEndpoint(
        model=name, provider="litellm", context_tokens=size, max_output_tokens=4000, api_key_env="OUR_GATEWAY"
    )
    for name, size in (("openai/large", 100_000), ("openai/small", 4000))
}


def contract_job(path, *checks, run_checks=True, settings=None, **spec):
    repo = Repository.find(path)
    config = builtin_config()
    contract = config.contract.model_copy(update=settings or {})
    config = config.model_copy(update={"models": {"default": "openai/large"}, "checks": checks, "contract": contract})
    return Job(
        run_id="run",
        project="project",
        created_at=datetime.now(UTC),
        root=str(repo.root),
        change=read_change(locate(ChangeSpec(**spec), repo), config.exclude)[0],
        config=config,
        endpoints=ROUTES,
        contract=CONTRACT,
        run_checks=run_checks,
    )


def lens_of(seen):
    return re.search(r"Your lens: (\S+)", seen.system)[1]


class Bench(Engine):
    """Judging twice with one bench is a retry."""

    def __init__(self, folder):
        self.folder = folder
        self.model = ScriptedProvider()
        self.tasks = []

    async def task(self, name, work):
        self.tasks.append(name)
        return await work()

    def reply(self, **by_lens):
        """The lenses that are not named pass."""
        self.model.on("verdict", lambda seen: by_lens.get(lens_of(seen)))

    async def judge(self, job):
        job = Job.model_validate_json(job.model_dump_json())
        answers = AnswerStore(self.folder, read_cache=False, write_cache=False)
        async with Gateway(job.config.limits, answers, providers=lambda _: self.model, backoff=lambda _: 0) as gateway:
            code = CodeReader(job.change.revision, job.config.exclude)
            return await contract_panel(RunContext(job, self, gateway, code, Progress(), self.folder))
