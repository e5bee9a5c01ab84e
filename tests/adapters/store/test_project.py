from pathlib import Path

import pytest

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.home import safe_name
from lensgate.adapters.store.project import project_slug, remote_slug
from tests.support.repos import Repo


def slug(remote):
    return remote_slug(remote, Path("/srv/checkout"))


@pytest.mark.parametrize(
    "remote",
    [
        "git@github.com:Acme/Shop.git",
        "github.com:acme/shop",
        "ssh://git@ssh.github.com:443/acme/shop.git",
        "https://ci:" + "p@ss" + "word@GitHub.com/acme/shop.git/",
        "git://github.com/acme/shop",
    ],
)
def test_every_spelling_of_a_remote_gives_one_slug(remote):
    assert slug(remote) == slug("https://github.com/acme/shop")
    assert slug(remote).startswith("acme-shop-")


def test_different_remotes_give_different_safe_slugs():
    remotes = ["https://a.test/x/y-z", "https://a.test/x-y/z", "https://b.test/x/y-z", "../..", "h.test:" + "é" * 300]
    assert len({safe_name(slug(remote)) for remote in remotes}) == len(remotes)


def test_worktrees_and_local_clones_share_a_slug(repo, tmp_path):
    repo.commit({"a.py": "a = 1\n"})
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    repo.git("clone", "-q", repo.path.as_uri(), str(tmp_path / "clone"))
    slugs = {project_slug(Repository.find(path)) for path in (repo.path, tmp_path / "tree", tmp_path / "clone")}
    assert len(slugs) == 1
    assert project_slug(Repository.find(Repo(tmp_path / "other" / "repo").path)) not in slugs
