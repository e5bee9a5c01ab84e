"""Fetch a pull request's commits as objects only: no ref moves and nothing is checked out.

git uses its own credentials. It is never given the API token.
"""

from lensgate.adapters.git.process import failure
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import GitError, UsageError
from lensgate.domain.text import decode

_FETCH = (
    "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-maintenance",
    "--no-prune", "--refmap=",
)  # fmt: skip


def branch_tip(repo: Repository, remote: str, branch: str) -> str:
    ref = f"refs/heads/{branch}"
    # The pattern also matches the end of a longer name, which anyone who can push could choose.
    for row in decode(repo.run("ls-remote", "--", remote, ref)).split("\n"):
        commit, _, name = row.partition("\t")
        if name == ref:
            return commit
    raise UsageError(f"The remote has no branch {branch!r}, which the request would be merged into.", "Retarget it.")


def fetch(repo: Repository, remote: str, commits: set[str], refs: list[str]) -> None:
    """Fetch commits with their history. `refs` are the fallback for a server that will not send a commit by id."""
    shallow = repo.run("rev-parse", "--is-shallow-repository").strip() == b"true"
    wanted = sorted(commits) if shallow else _missing(repo, commits)
    if not wanted:
        return
    command = (*_FETCH, *(["--unshallow"] if shallow else []), "--", remote)
    if (done := repo.attempt(*command, *wanted)).returncode and repo.attempt(*command, *refs).returncode:
        raise GitError(failure(command, done.stderr).message, "Check that git can fetch from this remote.")
    if missing := _missing(repo, commits):
        raise UsageError(f"The remote no longer has commit {missing[0][:12]}.", "Review the request's latest push.")


def _missing(repo: Repository, commits: set[str]) -> list[str]:
    return [each for each in sorted(commits) if repo.attempt("cat-file", "-e", f"{each}^{{commit}}").returncode]
