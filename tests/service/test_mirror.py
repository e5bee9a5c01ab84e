import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from lensgate.adapters.mirror import mirror, pin, prune_mirrors
from lensgate.adapters.store.project import project_slug
from lensgate.domain.errors import GitError, UsageError
from lensgate.domain.parameter_rules import check_repository
from tests.support.reviews import injection

TOMORROW, YESTERDAY = (datetime.now(UTC) + timedelta(days) for days in (1, -1))


@pytest.fixture
def url(repo):
    return f"file://{injection(repo).path}"


@pytest.mark.parametrize(
    "address",
    [
        "/srv/git/my shop",
        "file:///srv/git/shop.git",
        "https://git.example.invalid/acme/shop.git",
        "http://127.0.0.1:3000/acme/shop",
        "ssh://git@git.example.invalid:2222/~acme/shop.git",
        "git@git.example.invalid:acme/shop.git",
    ],
)
def test_usual_addresses_are_accepted(address):
    assert check_repository(address) is None


@pytest.mark.parametrize(
    "address",
    [
        "",
        "shop",
        "../shop",
        "ext::true",
        "fd::3",
        "git@ext::true",
        "--upload-pack=true",
        "-u@localhost:shop",
        "ssh://-oProxyCommand=true/shop",
        "git@-oProxyCommand=true:shop",
        "git@localhost:-shop",
        "helper://localhost/shop",
        "https://sesame@localhost/shop",
        "https://ci:sesame@localhost/shop",
        "ssh://ci:sesame@localhost/shop",
        "https://localhost/shop?token=sesame",
        "https://localhost/shop\n",
    ],
)
def test_options_transports_and_credentials_are_refused_and_not_repeated(address):
    with pytest.raises(UsageError) as refusal:
        check_repository(address)
    assert "sesame" not in str(refusal.value)


def test_it_follows_the_remote_and_is_private(repo, url, home):
    repo.git("branch", "gone")
    with ThreadPoolExecutor() as pool:
        (root,) = {each.root for each in pool.map(mirror, [url] * 3)}
    repo.git("branch", "-D", "gone")
    pushed = repo.commit({"more.py": "pass\n"})

    copy = mirror(url)

    assert (copy.root, copy.resolve("feature")) == (root, pushed)
    with pytest.raises(UsageError, match="not a commit"):
        copy.resolve("gone")
    assert copy.default_branch() == "refs/heads/feature", "the remote's HEAD decides, even beside a `main`"
    assert project_slug(copy) == project_slug(type(copy).find(repo.path))
    assert not [path for path in (home / "mirrors").rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_commit_on_no_branch_is_fetched_by_its_id(repo, url):
    hidden = repo.commit({"fork.py": "pass\n"})
    repo.git("update-ref", "refs/pull/1/head", hidden)
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert mirror(url, None, hidden).resolve(hidden) == hidden


def test_a_pin_outlives_a_force_push_for_as_long_as_its_owner(repo, url):
    copy, old = mirror(url), repo.git("rev-parse", "feature")
    pin(copy.root, "run-1", old)
    repo.git("reset", "-q", "--hard", "main")

    assert prune_mirrors(TOMORROW, lambda owner: owner == "run-1") == 0
    mirror(url).run("gc", "--quiet", "--prune=now")
    assert copy.resolve(old) == old

    assert prune_mirrors(YESTERDAY, lambda _: False) == 0
    copy.run("gc", "--quiet", "--prune=now")
    assert copy.attempt("cat-file", "-e", old).returncode
    assert (prune_mirrors(TOMORROW, lambda _: False), copy.root.exists()) == (1, False)


def test_a_users_own_repository_gets_no_pin(repo, url):
    pin(repo.path, "run-1", repo.git("rev-parse", "feature"))
    assert "pins" not in repo.git("for-each-ref")


def test_a_failed_first_fetch_leaves_nothing_and_a_later_one_keeps_the_mirror(repo, url, home):
    with pytest.raises(GitError, match="could not be fetched"):
        mirror(f"{url}-missing")
    assert not list((home / "mirrors").iterdir())

    copy = mirror(url)
    repo.path.rename(repo.path.with_name("away"))
    with pytest.raises(GitError, match="could not be fetched"):
        mirror(url)
    assert copy.resolve("feature")


def test_a_worker_can_narrow_the_protocols_and_not_widen_them(url, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file:ext")
    assert mirror(url).env["GIT_ALLOW_PROTOCOL"] == "file"
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "https")
    with pytest.raises(GitError, match="transport 'file' not allowed"):
        mirror(url)
