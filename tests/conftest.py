"""No test may see the developer's keys, configuration, store or agent programs, or reach a hosted model."""

import os
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from lensgate.adapters.garbage import tune_gc
from tests.support.command import lensgate
from tests.support.repos import Repo

AMBIENT = (
    "ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_API", "AZURE_", "LENSGATE_", "PREFECT_", "GITHUB_", "GH_", "GITLAB_",
    "CI_", "GIT_DIR", "GIT_INDEX", "GIT_WORK", "FORCE_COLOR",
)  # fmt: skip

# The same examples on every run, however busy the machine. `--hypothesis-profile=explore` looks for new ones.
settings.register_profile("explore", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("steady", settings.get_profile("explore"), derandomize=True)
settings.load_profile("steady")

tune_gc(long_lived=True)

SLOWEST = ("test_deployed.py", "test_review.py", "test_faults.py", "test_engines.py", "test_serve.py")
SLOW_FIXTURES = {"repo", "cli", "models"}
"""A test that uses one starts git, the command or a model's client."""
SLOW_PATHS = (
    "service/", "commands/evaluation/", "adapters/store/", "adapters/contract/", "compatibility/", "test_install.py",
    "adapters/models/test_via_", "adapters/models/test_hosted_", "reports/test_html.py", "reports/test_markdown.py",
)  # fmt: skip
"""These start servers, databases, browsers or other programs, or render very large reports."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the slow tests. The slowest files start first, so that neither worker is left with one at the end."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or item.nodeid.removeprefix("tests/").startswith(SLOW_PATHS):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: SLOWEST.index(item.path.name) if item.path.name in SLOWEST else len(SLOWEST))


@pytest.fixture(scope="session")
def path_without_agents(tmp_path_factory):
    """PATH, with each folder that holds an agent's program replaced by links to the rest of it."""
    hidden, folders = {"claude", "codex", "gemini"}, []
    for folder in map(Path, os.get_exec_path()):
        if any(os.path.lexists(folder / name) for name in hidden):
            rest, folder = (
                [each for each in folder.iterdir() if each.name not in hidden],
                tmp_path_factory.mktemp("bin"),
            )
            for program in rest:
                (folder / program.name).symlink_to(program)
        folders.append(str(folder))
    return os.pathsep.join(folders)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, path_without_agents):
    monkeypatch.setenv("PATH", path_without_agents)
    for name in list(os.environ):
        if name.startswith(AMBIENT) or name == "CI":
            monkeypatch.delenv(name)
    monkeypatch.setenv("LENSGATE_HOME", str(tmp_path / "home"))
    own = tmp_path.with_name(f"{tmp_path.name}.yaml")  # Beside the test's folder, which starts empty.
    own.touch()
    monkeypatch.setenv("LENSGATE_USER_CONFIG", str(own))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    return tmp_path / "home"


@pytest.fixture
def repo(tmp_path, home):
    return Repo(tmp_path / "repo")


@pytest.fixture
def models(monkeypatch, home):
    """A loopback model server that both the Anthropic and the OpenAI endpoint point at."""
    from tests.support.model_server import ModelServer

    with ModelServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
        assert not server.requests_with_tools, "a request carried a tool"


@pytest.fixture
def agents(tmp_path, monkeypatch, home):
    """The real agent programs on PATH, in a cleared environment and an empty home, and the server that they call."""
    from tests.support.agents import AgentServer

    with AgentServer() as server:
        server.install(tmp_path / "user", monkeypatch)
        yield server


@pytest.fixture
def cli(tmp_path, home):
    return partial(lensgate, cwd=tmp_path)


@pytest.fixture
def reviewer(repo, monkeypatch):
    from tests.support.in_process import Reviewer

    return Reviewer(repo, monkeypatch)
