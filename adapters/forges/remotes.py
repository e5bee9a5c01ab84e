"""Find the forge project behind a clone's remotes, in the way that `gh` and `glab` do."""

import os
import re
import subprocess
from dataclasses import replace
from typing import NamedTuple

from lensgate.adapters.forges.site import Site, host_of, is_project_path, is_ssh, site_of
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError
from lensgate.domain.text import decode

_PREFERRED = ("upstream", "github", "gitlab", "origin")
_OVERRIDES = {"github": "GH_REPO", "gitlab": "GITLAB_REPO"}


class Remote(NamedTuple):
    name: str
    """What git fetches from. A remote's URL may hold a password, so it is never an argument."""
    site: Site

    def is_of(self, project: str) -> bool:
        return self.site.project.lower() == project.lower()

    def for_project(self, project: str) -> "Remote":
        """Return another project on the same server, such as a fork's parent."""
        if self.is_of(project):
            return self
        return Remote(f"{self.site.server}/{project}.git", replace(self.site, project=project))


def forge_remotes(repo: Repository) -> list[Remote]:
    """Return the remotes that are projects on a known server, the likeliest home of their requests first."""
    urls = _settings(repo, "url")
    names = sorted(urls, key=lambda name: (*_PREFERRED, name.lower()).index(name.lower()))
    return [Remote(name, site) for name in names if (site := _site(repo, name, urls[name]))]


def requests_remote(repo: Repository | None) -> Remote:
    """Return where a clone's requests are: by the environment, the default set with `gh` or `glab`, or the name."""
    if repo is None or not (remotes := forge_remotes(repo)):
        raise _no_forge(_settings(repo, "url") if repo else {})
    for kind in dict.fromkeys(each.site.kind for each in remotes):
        if wanted := os.environ.get(_OVERRIDES[kind], "").strip():
            return _named(remotes, wanted, _OVERRIDES[kind])
    defaults = _settings(repo, "(gh-resolved|glab-resolved|glab-resolved-base)")
    for remote in remotes:
        if (default := defaults.get(remote.name, "")) == "base":
            return remote
        if is_project_path(project := default.removeprefix("base:")):
            return remote.for_project(project.removeprefix(f"{host_of(remote.site.server)}/"))
    return remotes[0]


def own_remote(repo: Repository) -> Remote:
    """Return `origin`, or else the first remote. A team's tasks go there, and never to a project upstream."""
    urls = _settings(repo, "url")
    name = "origin" if "origin" in urls else next(iter(urls))
    if site := _site(repo, name, urls[name]):
        return Remote(name, site)
    raise _no_forge({name: urls[name]})


def _settings(repo: Repository, key: str) -> dict[str, str]:
    """Return the first value of a setting for each remote that has one."""
    listing = decode(repo.run("config", "-z", "--get-regexp", rf"^remote\..*\.{key}$", ok=(0, 1)))
    found: dict[str, str] = {}
    for name, _, value in (record.partition("\n") for record in listing.split("\0")[:-1]):
        found.setdefault(name.removeprefix("remote.").rpartition(".")[0], value)
    return found


def _site(repo: Repository, name: str, url: str) -> Site | None:
    """Match the address as written, or else as git's `insteadOf` and ssh's `HostName` rewrite it."""
    if site := site_of(url):
        return site
    url = decode(repo.run("ls-remote", "--get-url", "--", name)).strip()
    return site_of(url) or (site_of(url, _ssh_hostname(host_of(url))) if is_ssh(url) else None)


def _ssh_hostname(alias: str) -> str | None:
    """Ask ssh for the host behind an alias. With -G it prints its configuration and does not connect."""
    try:
        done = subprocess.run(
            ["ssh", "-G", "--", alias], stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"^hostname (\S+)", decode(done.stdout), re.MULTILINE)
    return found[1] if found else None


def _named(remotes: list[Remote], wanted: str, variable: str) -> Remote:
    """Find the remote that a variable names, as `[HOST/]PATH` or a URL. Another project's request has other code."""
    site = site_of(wanted)
    for remote in remotes:
        if remote.is_of(site.project if site else wanted.removeprefix(f"{host_of(remote.site.server)}/")):
            return remote
    raise UsageError(f"{variable} names a project that is no remote of this clone.", "Add that remote, or unset it.")


def _no_forge(urls: dict[str, str]) -> UsageError:
    if not urls:
        return UsageError("A request is read through a repository's remote, and there is none.", "Run this in a clone.")
    # The address itself may hold a password.
    places = ", ".join(f"{name} on {host}" if (host := host_of(url)) else name for name, url in urls.items())
    alias = "If the host is an SSH alias, `ssh -G HOST` must print the server as its hostname. "
    return UsageError(
        f"The remote ({places}) is not a project on a known GitHub or GitLab server.",
        f"{alias * any(map(is_ssh, urls.values()))}Name a server of your own with GH_HOST or GITLAB_HOST.",
    )
