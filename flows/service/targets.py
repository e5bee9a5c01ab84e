"""What a sweep finds in one repository."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import NamedTuple

from lensgate.adapters.config.load import load_config
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.fetch import branch_tip, fetch
from lensgate.adapters.forges.remotes import requests_remote
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.project import project_slug
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.options import ReviewOptions
from lensgate.domain.sweep import Target, configuration_digest
from lensgate.domain.text import decode_path
from lensgate.flows.service.repositories import open_or_mirror


class Survey(NamedTuple):
    repo: Repository
    targets: list[Target]
    problems: list[LensgateError]
    """Each kept some changes from being found, and not the others."""
    unmatched: list[str]
    """The patterns that match no branch."""


class _Change(NamedTuple):
    base_ref: str
    base_tip: str
    head: str
    branch: str
    request: int | None = None
    labels: Sequence[str] = ()


def survey(repository: str, branches: Sequence[str], requests: bool, options: ReviewOptions) -> Survey:
    repo = open_or_mirror(repository)
    project, found = project_slug(repo), Survey(repo, [], [], [])
    choices = repr((options.profiles, options.lens, options.lenses, options.post)) + (options.block_at or "")

    @cache
    def configuration(ref: str, tip: str) -> tuple[str, float | None]:
        config, _ = load_config(
            repo, trusted_commit=tip, trusted_ref=ref, worktree=False, config_dir=None, model=options.model, limits={}
        )
        return configuration_digest(config, choices), config.limits.max_cost_usd

    changes = list(_open_requests(repo, found.problems)) if requests else []
    in_requests = {change.head for change in changes}
    changes += [change for change in _branches(repo, branches, found.unmatched) if change.head not in in_requests]
    for change in changes:
        try:
            base = repo.run("merge-base", change.base_tip, change.head, ok=(0, 1)).decode().strip()
            # A merged branch has nothing to review, and one such as gh-pages has nothing to be compared with.
            if base not in ("", change.head):
                settings, cost = configuration(change.base_ref, change.base_tip)
                settings = " ".join([settings, *sorted(change.labels)])
                where = (repository, project, change.base_ref, base, change.head)
                found.targets.append(Target(*where, settings, change.request, cost, change.branch))
        except LensgateError as error:
            found.problems.append(error)
    return found


def _branches(repo: Repository, patterns: Sequence[str], unmatched: list[str]) -> Iterator[_Change]:
    """Yield the local and remote-tracking branches that match a pattern, most recently changed first.

    `origin/fix` matches by that name and as `fix`, so that a pattern means the same in a clone and in a mirror.
    """
    remotes = decode_path(repo.run("remote")).split()
    remote = remotes[0] if len(remotes) == 1 else "origin"
    columns = "--format=%(objectname) %(refname) %(symref)"
    listing = repo.run("for-each-ref", "--sort=-committerdate", columns, "refs/heads", f"refs/remotes/{remote}")
    heads, matched = dict[str, str](), set[str]()
    for commit, ref, symref in (row.split(" ") for row in decode_path(listing).split("\n")[:-1]):
        prefix = "" if ref.startswith("refs/heads/") else f"{remote}/"
        branch = ref.split("/", 2)[2].removeprefix(prefix)
        matching = {each for each in patterns if fnmatchcase(branch, each.removeprefix(prefix))}
        if matching and not symref:
            heads.setdefault(commit, branch)
            matched |= matching
    unmatched += [pattern for pattern in dict.fromkeys(patterns) if pattern not in matched]
    if heads:
        if (default := repo.default_branch()) is None:
            raise UsageError("The repository has no default branch to compare its branches with.")
        tip = repo.resolve(default)
        yield from (_Change(default, tip, head, branch) for head, branch in heads.items())


def _open_requests(repo: Repository, problems: list[LensgateError]) -> Iterator[_Change]:
    try:
        remote, site = requests_remote(repo)
        forge = forge_at(site)
        ready = [request for request in forge.open_requests() if not request.draft]
    except LensgateError as error:
        problems.append(error)
        return
    tip_of = cache(partial(branch_tip, repo, remote))
    folder = "pull" if forge.site.kind == "github" else "merge-requests"
    for request in ready:
        try:
            tip = tip_of(request.base_ref)
            refs = [f"refs/heads/{request.base_ref}", f"refs/{folder}/{request.number}/head"]
            fetch(repo, remote, {tip, request.head}, refs)
        except LensgateError as error:
            problems.append(error)
        else:
            yield _Change(request.base_ref, tip, request.head, request.head_ref, request.number, request.labels)
