from functools import partial

import pytest

from tests.support import deciding
from tests.support.forge_server import GitHubServer, GitLabServer
from tests.support.pushes import ForgePushes, LocalPushes

journal_only = deciding.journal_only


@pytest.fixture
def work(request, reviewer, repo, tmp_path, monkeypatch, journal_only):
    """A change under review: locally, unless a test names a forge."""
    if (where := getattr(request, "param", "local")) == "local":
        yield LocalPushes(reviewer)
        return
    with {"github": GitHubServer, "gitlab": GitLabServer}[where](repo) as forge:
        forge.install(monkeypatch)
        yield ForgePushes(reviewer, forge, tmp_path, partial(monkeypatch.setenv, "LENSGATE_HOME"))
