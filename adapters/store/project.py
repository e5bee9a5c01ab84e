"""The name under which a repository's events are kept."""

import re
from pathlib import Path

from lensgate.adapters.git.repository import Repository
from lensgate.domain.base import digest

NO_REPOSITORY = "no-repository"

_URL = re.compile(r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>\[[^\]/]*\]|[^/:]*)(?::\d*)?(?P<path>/.*)?", re.I)
_SCP = re.compile(r"(?:[^/@]*@)?(?P<host>[^/:@\\]{2,}):(?P<path>.*)")
# Hosts that serve the same repositories over SSH on port 443.
_ALIASES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com", "www.github.com": "github.com"}


def project_slug(repo: Repository | None) -> str:
    """Return a project's name, from its remote or else its git folder, so that clones and worktrees share it."""
    if repo is None:
        return NO_REPOSITORY
    remote = repo.remote_url()
    return remote_slug(remote, repo.root) if remote else _folder_slug(repo.common_dir())


def remote_slug(remote: str, root: Path) -> str:
    """Return a remote's slug, ignoring scheme, credentials, port, letter case and `.git`."""
    match = _URL.fullmatch(remote) or _SCP.fullmatch(remote)
    if match is None or not match["host"]:
        return _folder_slug(root / (match["path"] or "" if match else remote))
    host = match["host"].lower()
    path = re.split(r"[?#]", match["path"] or "")[0].lower().strip("/").removesuffix(".git")
    return _slug("-".join(path.split("/")[-2:]), f"{_ALIASES.get(host, host)}/{path}")


def _folder_slug(folder: Path) -> str:
    folder = folder.resolve()
    folder = folder.parent if folder.name == ".git" else folder
    return _slug(folder.name.lower().removesuffix(".git"), str(folder))


def _slug(name: str, identity: str) -> str:
    """Join a readable name and a digest, which keeps `a/b-c` and `a-b/c` apart."""
    readable = re.sub(r"[^a-z0-9]+", "-", name)[:60].strip("-") or "project"
    return f"{readable}-{digest(identity, length=8)}"
