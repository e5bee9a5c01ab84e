"""These build addresses and send nothing."""

import json

import pytest

from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.install_source import checked_source, source_from
from lensgate.adapters.forges.remotes import requests_remote
from lensgate.adapters.forges.site import site_of
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError

ACTIONS = {"GITHUB_SERVER_URL": "https://git.example", "GITHUB_API_URL": "https://git.example/api/v3"}


@pytest.mark.parametrize(
    ("remote", "env", "api", "project"),
    [
        ("git@github.com:a/b.git", {}, "https://api.github.com", "a/b"),
        ("ssh://git@ssh.github.com:443/a/b", {}, "https://api.github.com", "a/b"),
        ("https://GitHub.com/a/b.js/", {}, "https://api.github.com", "a/b.js"),
        ("https://git.example/a/b", ACTIONS, "https://git.example/api/v3", "a/b"),
        ("git@git.example:a/b", {"GH_HOST": "git.example"}, "https://git.example/api/v3", "a/b"),
        ("https://acme.ghe.com/a/b", {"GH_HOST": "acme.ghe.com"}, "https://api.acme.ghe.com", "a/b"),
        ("https://user:word@gitlab.com/a/b/c.git", {}, "https://gitlab.com/api/v4", "a/b/c"),
        ("https://x.example/lab/a/b", {"GITLAB_HOST": "x.example/lab/"}, "https://x.example/lab/api/v4", "a/b"),
    ],
)
def test_known_servers(remote, env, api, project, monkeypatch):
    for each in env.items():
        monkeypatch.setenv(*each)
    site = site_of(remote)
    assert (site.api, site.project) == (api, project)


@pytest.mark.parametrize(
    ("remote", "env", "why"),
    [
        ("https://user:word@github.example/a/b", {}, "not a project on a known"),
        ("https://github.com.example/a/b", {}, "not a project on a known"),
        ("https://github.com@git.example/a/b", {}, "not a project on a known"),
        ("https://gitlab.com/a/../b", {}, "not a project on a known"),
        ("/srv/git/a/b", {}, "not a project on a known"),
        ("https://github.com/a/b", ACTIONS, "not a project on a known"),
        ("https://git.example/a/b", {"GH_HOST": "git.example"}, "GH_ENTERPRISE_TOKEN"),
        ("http://git.example/a/b", {"GITLAB_HOST": "http://git.example"}, "unencrypted"),
        ("https://gitlab.com/a/b", {"GITLAB_TOKEN": "word\nword"}, "characters that no token has"),
        ("https://gitlab.com/a/b", {"GITLAB_HOST": "https://user:word@x"}, "not a server's address"),
    ],
)
def test_a_token_is_given_to_no_other_host(remote, env, why, monkeypatch, repo):
    repo.git("remote", "add", "origin", remote)
    for each in ({"GITHUB_TOKEN": "word", "GITLAB_TOKEN": "word"} | env).items():
        monkeypatch.setenv(*each)
    with pytest.raises(UsageError, match=why) as raised:
        forge_at(requests_remote(Repository.find(repo.path)).site)
    assert "word" not in str(raised.value)


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({}, None),
        (
            {"url": "https://user:word@git.example/a/b", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "git+https://git.example/a/b@abc",
        ),
        ({"url": "file:///srv/b", "vcs_info": {"vcs": "git", "commit_id": "abc"}}, None),
        (
            {"url": "https://x.example/l.whl", "archive_info": {"hashes": {"sha256": "ab"}}},
            "https://x.example/l.whl#sha256=ab",
        ),
        ({"url": "https://x.example/l.whl?token=word", "archive_info": {}}, None),
    ],
)
def test_the_install_source_is_pinned_and_has_no_credentials(record, source):
    assert source_from(json.dumps(record)) == source


def test_a_checkout_is_a_source_once_its_commit_is_pushed(repo):
    head = repo.commit()
    repo.git("remote", "add", "origin", "git@git.example:a/b.git")
    record = json.dumps({"url": repo.path.as_uri(), "dir_info": {"editable": True}})
    assert source_from(record) is None
    repo.git("update-ref", "refs/remotes/origin/main", head)
    assert source_from(record) == f"git+ssh://git@git.example/a/b.git@{head}"


@pytest.mark.parametrize(
    "source", ["lensgate", "lensgate==0.1.0", "https://u:p@x.example/a", "https://x.example/${{a}}"]
)
def test_a_bare_name_is_no_source(source):
    with pytest.raises(UsageError):
        checked_source(source)
