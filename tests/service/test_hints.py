"""A run's message is chosen by a phrase in the error, so each phrase is held to the error that the product raises."""

from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lensgate.adapters.store import runs
from lensgate.domain.errors import LensgateError, StoreError
from lensgate.domain.options import ReviewOptions
from lensgate.flows.caller import Caller
from lensgate.flows.context import Engine
from lensgate.flows.retry import load_job_with_accepts
from lensgate.flows.review import prepare
from lensgate.flows.service.parameters import RunLimits, review_options
from tests.support.forge_server import GitHubServer
from tests.support.reviews import injection


class Worker:
    """The steps that the deployments take before a review, without a server."""

    def __init__(self, repo, monkeypatch):
        # Prefect is slow to import.
        from lensgate.flows.prefect import states
        from lensgate.flows.service import review, sweep

        self.review, self.states, self.sweep = review, states, sweep
        self.repo, self.monkeypatch = repo, monkeypatch

    async def prepare(self, repository=None, head="feature", profiles=None, model=None, limits=None, **others):
        options = self.review._with_head(replace(review_options(profiles, None, model, limits), **others), head)
        options = await self.review._fetched(repository or str(self.repo.path), options, Engine())
        return await prepare(options, Caller(run_id="run-1"))

    def retry(self, repository=None, head="feature", **others):
        self.review._require_same_change("run-1", repository or str(self.repo.path), ReviewOptions(**others), head)
        return load_job_with_accepts("run-1", ReviewOptions())

    async def hint(self, work):
        with pytest.raises(LensgateError) as raised:
            await work
        return self.states.explain(raised.value)


@pytest.fixture
def worker(repo, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    return Worker(injection(repo), monkeypatch)


async def by_parameters(worker, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / ".git").write_text("nonsense")
    worker.repo.git("branch", "twin")
    worker.repo.git("tag", "twin")
    for words, parameters in {
        "could not be fetched": {"repository": f"file://{tmp_path}/missing"},
        "no git repository at that path": {"repository": f"{tmp_path}/missing"},
        "git cannot open": {"repository": f"{tmp_path}/broken"},
        "names no commit": {"head": "nowhere"},
        "is ambiguous": {"head": "twin"},
        "key is not set": {"model": "openai/gpt-6.2-sol"},
        "no known price": {"model": "anthropic/claude-unknown", "limits": RunLimits(max_cost_usd=1)},
        "No profile and no lens": {"profiles": ["none"]},
        "may not be a command/": {"model": "command/agent"},
        "`post` needs `pr`": {"post": True},
        "Leave `base` empty": {"head": None, "pr": 1, "base": "main"},
        "has no remote": {"head": None, "pr": 1},
        "`head` must be a commit's id": {"pr": 1},
        "Give `head` or `pr`": {"head": None},
    }.items():
        yield words, worker.prepare(**parameters)


async def by_the_worker(worker, tmp_path):
    from prefect.exceptions import ObjectNotFound

    async def retry(**parameters):
        worker.retry(**parameters)

    async def hold():
        with runs.run_lock("run-1"):
            pass

    async def no_deployment(_):
        raise ObjectNotFound(Exception())

    yield "not the whole id", retry()
    runs.begin_attempt(await worker.prepare())
    yield "a review of another change", retry(head="main")
    with runs.run_lock("run-1"):
        yield "Another process", hold()
    client = SimpleNamespace(read_deployment_by_name=no_deployment)
    worker.monkeypatch.setattr(worker.sweep, "get_client", lambda: nullcontext(client))
    yield "deployment is missing", worker.sweep._start_all({}, None, None, {})
    with worker.monkeypatch.context() as patch:
        patch.delenv("ANTHROPIC_API_KEY")
        yield "no provider's key", worker.prepare()
        (tmp_path / "config.yaml").write_text("forbid_models: [openai/*]")
        patch.setenv("LENSGATE_USER_CONFIG", str(tmp_path / "config.yaml"))
        yield "`forbid_models`", worker.prepare(model="openai/gpt-6.2-sol")


async def by_history(worker, tmp_path):
    git = worker.repo.git

    def commit(message, *parents):
        return git("commit-tree", "main^{tree}", "-m", message, *(word for each in parents for word in ("-p", each)))

    left, right = commit("Left", "main"), commit("Right", "main")
    yield "several merge bases", worker.prepare(base=commit("One", left, right), head=commit("Two", right, left))
    yield "have no merge base", worker.prepare(head=commit("Alone"))
    git("clone", "-q", "--depth=1", "--no-single-branch", worker.repo.path.as_uri(), str(tmp_path / "shallow"))
    yield "shallow clone", worker.prepare(str(tmp_path / "shallow"), base="origin/main")
    git("branch", "-m", "main", "unusual")
    yield "no default branch", worker.prepare()


async def by_the_forge(worker, _):
    with GitHubServer(worker.repo) as forge:
        forge.adopt(worker.repo)
        yield "no known forge", worker.prepare(head=None, pr=1)
        forge.install(worker.monkeypatch)
        yield "does not show that request", worker.prepare(head=None, pr=1)
        worker.monkeypatch.delenv("GITHUB_TOKEN")
        yield "no token", worker.prepare(head=None, pr=1)


async def test_every_hint_is_given_for_a_real_error(worker, tmp_path):
    given = []
    for cases in (by_parameters, by_the_worker, by_history, by_the_forge):
        async for words, work in cases(worker, tmp_path):
            given.append(await worker.hint(work))
            assert words in given[-1]

    assert sorted(given) == sorted(worker.states._BY_PHRASE.values())
    assert worker.states.explain(StoreError("A record cannot be read.")) == "The store could not be read or written."


async def test_retry_of_never_lends_a_verdict_to_another_change(worker, tmp_path):
    address = worker.repo.path.as_uri()
    job = await worker.prepare(address, base="main")
    runs.begin_attempt(job)
    commit = job.change.origin.head

    for same in ({}, {"head": None}, {"head": commit}, {"head": commit[:8], "base": "main"}):
        assert worker.retry(address, **same).change == job.change
    others = [{"head": "main"}, {"head": commit[0]}, {"base": "feature"}, {"pr": 1}]
    for other in [*others, {"repository": f"file://{tmp_path}/other"}, {"repository": str(worker.repo.path)}]:
        with pytest.raises(LensgateError, match="reviewed another change"):
            worker.retry(**{"repository": address, **other})
