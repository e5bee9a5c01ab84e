"""Which project `--pr N` means. ssh only prints its configuration here, and git is led to the hosted folder."""

import os
import shutil

import pytest

from lensgate.adapters.forges.remotes import own_remote, requests_remote
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError
from tests.support.desk import github_event
from tests.support.forge_server import PROJECT


@pytest.fixture
def ssh_config(tmp_path, monkeypatch):
    """The real ssh answers -G from this file. A connection runs its command on this machine, in `served`."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "ssh").write_text(
        f'#!/bin/sh\nif [ "$1" = -G ]; then exec {shutil.which("ssh")} -F {folder}/config "$@"; fi\n'
        f'for last; do :; done\nexec sh -c "$(echo "$last" | sed "s, \'/*, \'{tmp_path}/served/,")"\n'
    )
    (folder / "ssh").chmod(0o755)
    (folder / "config").touch()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder / "config"


@pytest.mark.skipif(not shutil.which("ssh"), reason="needs ssh")
@pytest.mark.parametrize(
    ("forge", "url"), [("github", "git@Work:{}.git"), ("gitlab", "ssh://git@Work/{}.git")], indirect=["forge"]
)
async def test_origin_may_use_an_ssh_host_alias(desk, forge, ssh_config, tmp_path, url):
    desk.open().clone.git("remote", "set-url", "origin", url.format(PROJECT))
    (tmp_path / "served/acme").mkdir(parents=True)
    (tmp_path / f"served/{PROJECT}.git").symlink_to(forge.repo.path)
    with pytest.raises(UsageError, match=r"origin on Work.*SSH alias"):
        await desk.review()
    assert not forge.seen

    ssh_config.write_text("Host Work\n  HostName 127.0.0.1\n")
    assert await desk.post() == []
    assert (desk.result.meta.origin.head, len(desk.lines)) == (forge.head(1), 1)


async def test_a_forks_clone_reads_the_request_upstream_and_in_ci_the_events(desk, forge, tmp_path, monkeypatch):
    clone = desk.open().clone
    clone.git("remote", "rename", "origin", "upstream")
    clone.git("remote", "add", "origin", f"{forge.url}/me/shop.git")
    assert (await desk.post(), len(desk.lines)) == ([], 1)

    clone.git("config", "remote.origin.gh-resolved", "base")
    with pytest.raises(UsageError, match="Request 1 of me/shop"):
        await desk.review()
    for each in github_event(tmp_path, "pull_request_target", {"pull_request": forge.pull(1)}).items():
        monkeypatch.setenv(*each)
    assert (await desk.review(pr=None)).meta.origin.head == forge.head(1)


HUB = {"remote.origin.url": "https://github.com/me/b", "remote.upstream.url": "https://github.com/a/b"}
LAB = {"remote.origin.url": "https://gitlab.com/me/b", "remote.upstream.url": "https://gitlab.com/a/g/b"}


@pytest.mark.parametrize(
    ("config", "env", "name", "project"),
    [
        (HUB, {}, "upstream", "a/b"),
        (HUB | {"remote.upstream.url": "https://git.example/a/b"}, {}, "origin", "me/b"),
        ({"remote.origin.url": "/srv/b", "remote.my.hub.url": "https://github.com/a/b"}, {}, "my.hub", "a/b"),
        ({"remote.origin.url": "hub:a/b", "url.https://github.com/.insteadOf": "hub:"}, {}, "origin", "a/b"),
        (HUB | {"remote.origin.gh-resolved": "base"}, {}, "origin", "me/b"),
        (HUB | {"remote.origin.gh-resolved": "c/d"}, {}, "https://github.com/c/d.git", "c/d"),
        (LAB | {"remote.origin.glab-resolved": "head"}, {}, "upstream", "a/g/b"),
        (LAB | {"remote.origin.glab-resolved-base": "base"}, {}, "origin", "me/b"),
        (LAB | {"remote.origin.glab-resolved": "base:gitlab.com/c/d"}, {}, "https://gitlab.com/c/d.git", "c/d"),
        (HUB | {"remote.upstream.gh-resolved": "base"}, {"GH_REPO": "github.com/Me/b"}, "origin", "me/b"),
        (LAB, {"GITLAB_REPO": "https://gitlab.com/me/b", "GH_REPO": "c/d"}, "origin", "me/b"),
    ],
)
def test_the_project_is_chosen_as_gh_and_glab_choose_it(repo, monkeypatch, config, env, name, project):
    for each in config.items():
        repo.git("config", *each)
    for each in env.items():
        monkeypatch.setenv(*each)
    remote = requests_remote(Repository.find(repo.path))
    assert (remote.name, remote.site.project) == (name, project)


def test_tasks_stay_with_origin_and_a_variable_cannot_name_a_stranger(repo, monkeypatch):
    for each in HUB.items():
        repo.git("config", *each)
    monkeypatch.setenv("GH_REPO", "c/d")
    assert own_remote(Repository.find(repo.path)).site.project == "me/b"
    with pytest.raises(UsageError, match="GH_REPO names a project that is no remote"):
        requests_remote(Repository.find(repo.path))
