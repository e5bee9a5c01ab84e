"""Choose a backtest's cases from a repository's own history."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lensgate.adapters.change import read_change
from lensgate.adapters.git.history import blame, changed_paths, is_shallow, read_commits
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.domain.backtest.case import Commit, PastCase
from lensgate.domain.backtest.mining import History, Link, evenly_spaced, is_product_code, looks_like_fix
from lensgate.domain.change import FileChange
from lensgate.domain.errors import UsageError

_BLAME_TRIES_PER_BUG = 5
_MOST_BLAMED_LINES = 20
"""A fix that rewrites more than this says little about where its bug came from."""


def mine(repo: Repository, *, limit: int, since: float = 0) -> list[PastCase]:
    """Return the `limit` bugs that were fixed last, then as many controls from the same period.

    Blame is slow and weaker evidence, so it only makes up for a lack of commits that a fix names.
    """
    if is_shallow(repo):
        raise UsageError(
            "This is a shallow clone, so most of its history is missing.",
            "Run `git fetch --unshallow`; in GitHub Actions set `fetch-depth: 0`, in GitLab CI `GIT_DEPTH: 0`.",
        )
    branch = repo.default_branch() or repo.head()
    history = History(read_commits(repo, repo.resolve(branch)) if branch else [])
    named = (link for link in history.named_links() if link.culprit.time >= since and _shares_code(repo, link))
    fixes = (commit for commit in history.commits if commit.time >= since and looks_like_fix(commit))
    blamed = _blame_links(repo, history, islice(fixes, _BLAME_TRIES_PER_BUG * limit))
    links: dict[str, Link] = {}
    for link in chain(named, blamed):
        if link.culprit.time >= since:
            links.setdefault(link.culprit.id, link)
        if len(links) == limit:
            break
    if not links:
        raise UsageError(
            f"No escaped bug was found in {sum(commit.time >= since for commit in history.commits):,} commits: none "
            "names or reverts an earlier one, and no small fix could be traced to one by blame.",
            f"{'Give an earlier --since, or list' if since else 'List'} commits and their fixes in a file for --cases.",
        )
    start = min(link.culprit.time for link in links.values())
    ordinary = history.ordinary({commit.id for link in links.values() for commit in (link.culprit, link.fix)})
    controls = evenly_spaced([commit for commit in ordinary if commit.time >= start], len(links))
    bugs = [PastCase(commit=link.culprit.id, fix=link.fix.id, evidence=link.evidence) for link in links.values()]
    return [*bugs, *(PastCase(commit=commit.id) for commit in controls)]


def changed_files(repo: Repository, commit: Commit, exclude: Sequence[str] = ()) -> tuple[FileChange, ...]:
    """Return the masked text files of a commit's diff against its first parent."""
    return read_change(locate(ChangeSpec(base=commit.parents[0], head=commit.id), repo), exclude)[0].readable


def repaired_lines(fix: Sequence[FileChange]) -> dict[str, list[int]]:
    """Return, by path, the old numbers of the lines of product code that a fix removes or rewrites."""
    return {
        file.old_path or file.path: [line.old_number for line in file.lines() if line.sign == "-" and line.text.strip()]
        for file in fix
        if is_product_code(file.path)
    }


def _shares_code(repo: Repository, link: Link) -> bool:
    """Whether both commits change one file of product code. This drops most mentions that are about something else."""
    return any(map(is_product_code, changed_paths(repo, link.fix) & changed_paths(repo, link.culprit)))


def _blame_links(repo: Repository, history: History, fixes: Iterator[Commit]) -> Iterator[Link]:
    """Yield each small fix with the commit that wrote more than half of the lines that it repairs."""
    for fix in fixes:
        try:
            repaired = repaired_lines(changed_files(repo, fix))
        except UsageError:  # The diff is too large to read, and so is no small fix.
            continue
        if not 0 < (total := sum(map(len, repaired.values()))) <= _MOST_BLAMED_LINES:
            continue
        lines = (line for path, numbers in repaired.items() for line in blame(repo, fix.parents[0], path, numbers))
        ((author, written),) = Counter(line.commit for line in lines).most_common(1)
        if 2 * written > total and history.escaped(culprit := history.by_id[author], fix):
            yield Link(culprit, fix, "blame")
