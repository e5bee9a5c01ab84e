import pytest

from tests.support.desk import PullRequestFixture
from tests.support.forge_server import GitHubServer, GitLabServer


@pytest.fixture
def forge(request, repo, monkeypatch):
    with {"github": GitHubServer, "gitlab": GitLabServer}[getattr(request, "param", "github")](repo) as server:
        server.install(monkeypatch)
        yield server


@pytest.fixture
def desk(forge, reviewer, tmp_path):
    return PullRequestFixture(forge, reviewer, tmp_path / "clone")
