"""Match a remote to its forge. Hosts come only from the environment, never from the remote."""

import os
import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from lensgate.domain.errors import UsageError

_SCP = re.compile(r"(?:[^/@]*@)?([^/:@\\]{2,}):(?!//)(.*)")
_PROJECT = re.compile(r"(?!\.+/)[\w.-]+(/(?!\.+(/|$))[\w.-]+)+", re.ASCII)
_SSH_ALIASES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Site:
    kind: Literal["github", "gitlab"]
    server: str
    api: str
    project: str
    """Its path, such as `owner/name`."""
    token_names: tuple[str, ...]


def site_of(remote_url: str, host: str | None = None) -> Site | None:
    """Return the remote's site, if known. One GitHub and one GitLab server are known, so no token goes elsewhere.

    `host` replaces the one in the address, where that is an alias.
    """
    host, path = (host or host_of(remote_url)).lower(), _split(remote_url)[1]
    github, github_api, tokens = _github()
    if (project := _project(host, path, github)) and project.count("/") == 1:
        return Site("github", github, github_api, project, tokens)
    gitlab = _address("CI_SERVER_URL", "GITLAB_HOST") or "https://gitlab.com"
    if project := _project(host, path, gitlab):
        return Site("gitlab", gitlab, _address("CI_API_V4_URL") or f"{gitlab}/api/v4", project, ("GITLAB_TOKEN",))
    return None


def host_of(remote_url: str) -> str:
    return _split(remote_url)[0]


def is_project_path(path: str) -> bool:
    return bool(_PROJECT.fullmatch(path))


def is_ssh(remote_url: str) -> bool:
    return bool(_SCP.fullmatch(remote_url)) or remote_url.startswith(("ssh://", "git+ssh://", "ssh+git://"))


def token_for(site: Site) -> str | None:
    name = next((name for name in site.token_names if os.environ.get(name, "").strip()), None)
    if name is None:
        return None
    if not re.fullmatch(r"[!-~]+", token := os.environ[name].strip()):
        raise UsageError(f"{name} holds characters that no token has.", "Set it again.")
    api = urlsplit(site.api)
    if api.scheme != "https" and api.hostname not in _LOOPBACK:
        raise UsageError(f"The token would go to {api.hostname} unencrypted.", "Give the server's https address.")
    return token


def _github() -> tuple[str, str, tuple[str, ...]]:
    server = _address("GITHUB_SERVER_URL", "GH_HOST") or "https://github.com"
    host, tokens = urlsplit(server).hostname or "", ("GH_TOKEN", "GITHUB_TOKEN")
    if host == "github.com" or host.endswith(".ghe.com"):
        return server, _address("GITHUB_API_URL") or f"https://api.{host}", tokens
    # Outside Actions the usual names hold a token for github.com, as they do for the `gh` command.
    own = ("GH_ENTERPRISE_TOKEN", *(tokens if _address("GITHUB_SERVER_URL") else ()))
    return server, _address("GITHUB_API_URL") or f"{server}/api/v3", own


def _address(*names: str) -> str | None:
    for name in names:
        if value := os.environ.get(name, "").strip().rstrip("/"):
            address = value if "://" in value else f"https://{value}"
            if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w./-]*)?", address, re.ASCII):
                raise UsageError(f"{name} is not a server's address.", "Write it as HOST or https://HOST.")
            return address
    return None


def _split(remote_url: str) -> tuple[str, str]:
    if scp := _SCP.fullmatch(remote_url):
        return scp[1], scp[2]
    try:
        url = urlsplit(remote_url)
    except ValueError:
        return "", ""
    # `hostname` is in lower case, but ssh matches an alias as it is written.
    written = re.search(re.escape(url.hostname or ""), url.netloc.rpartition("@")[2], re.IGNORECASE)
    return written[0] if written else "", url.path


def _project(host: str, path: str, server: str) -> str | None:
    own = urlsplit(server)
    path = f"/{path.strip('/')}".removeprefix(f"{own.path}/").lstrip("/").removesuffix(".git")
    return path if _SSH_ALIASES.get(host, host) == own.hostname and is_project_path(path) else None
