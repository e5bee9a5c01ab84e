"""Find a URL from which CI can install this lensgate. Never a bare name, which someone else could register."""

import json
import re
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError

# No password, and nothing that YAML, a shell or a workflow expression would read as its own.
_SOURCE = re.compile(r"((git\+)?https://|git\+ssh://(git@)?)[\w.-]+(:\d+)?/[\w./%+@#=~-]+", re.ASCII)
_SCP = re.compile(r"git@([\w.-]+):(?!//)/?(.+)")


def checked_source(source: str) -> str:
    if not _SOURCE.fullmatch(source):
        raise UsageError(
            "--source takes a URL that pip can install from, with no credentials in it.",
            "Write git+https://HOST/PATH@COMMIT, or the https address of a wheel.",
        )
    return source


def own_source() -> str | None:
    return source_from(metadata.distribution("lensgate").read_text("direct_url.json"))


def source_from(direct_url: str | None) -> str | None:
    """Return the URL in the installer's record (PEP 610), pinned to a commit or a hash."""
    record = json.loads(direct_url or "{}")
    url, source = record.get("url", ""), ""
    if record.get("vcs_info", {}).get("vcs") == "git":
        source = _git_source(url, record["vcs_info"]["commit_id"])
    elif "archive_info" in record:
        sha256 = record["archive_info"].get("hashes", {}).get("sha256")
        source = _without_credentials(url) + (f"#sha256={sha256}" if sha256 else "")
    elif "dir_info" in record:
        source = _pushed_commit_source(Path(url2pathname(urlsplit(url).path)))
    return source if _SOURCE.fullmatch(source) else None


def _pushed_commit_source(folder: Path) -> str:
    """Return the URL of a checkout's commit if its remote has it, or else an empty string."""
    repo = Repository.find(folder) if folder.is_dir() else None
    if repo is None or repo.root != folder.resolve() or not (head := repo.head()):
        return ""
    known = repo.run("for-each-ref", "--count=1", "--contains", head, "refs/remotes/origin")
    return _git_source(repo.remote_url() or "", head) if known else ""


def _git_source(url: str, commit: str) -> str:
    scp = _SCP.fullmatch(url)
    return f"git+{f'ssh://git@{scp[1]}/{scp[2]}' if scp else _without_credentials(url)}@{commit}"


def _without_credentials(url: str) -> str:
    return re.sub(r"^https://[^/]*@", "https://", url)
