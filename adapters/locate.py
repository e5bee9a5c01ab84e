"""Resolve the flags that name a change to pinned commits."""

from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.git.repository import Repository
from lensgate.domain.change import Origin, Source
from lensgate.domain.errors import UsageError
from lensgate.domain.forge.request import PullRequest


@dataclass(frozen=True)
class ChangeSpec:
    base: str | None = None
    head: str | None = None
    staged: bool = False
    diff: str | Path | None = None
    """A file, or `-` for standard input."""
    plan: str | Path | None = None
    untracked: bool = False


@dataclass(frozen=True)
class LocatedChange:
    spec: ChangeSpec
    repo: Repository | None
    origin: Origin
    trusted_ref: str | None = None
    trusted_commit: str | None = None
    """The tip that configuration is read from."""


def locate(spec: ChangeSpec, repo: Repository | None) -> LocatedChange:
    _check_flags(spec)
    if spec.diff is not None or spec.plan is not None:
        name = "standard input" if spec.diff == "-" else Path(spec.diff or spec.plan or "").name
        origin = Origin(source="diff" if spec.plan is None else "plan", name=name.encode(errors="replace").decode())
        return LocatedChange(spec, repo, origin, *_default_tip(repo))
    if repo is None:
        raise UsageError("This is not a git repository.", "Run it inside one, or pass --repo DIR or --diff FILE.")
    if repo.bare and spec.head is None:
        raise UsageError(f"{repo.root} has no working tree.", "Name the commit to review with --head.")
    head = repo.head() if spec.head is None else repo.resolve(spec.head)
    ref, tip = _default_tip(repo) if spec.base is None else (spec.base, repo.resolve(spec.base))
    if spec.staged:
        # Compared with the default branch that is being merged, its own code is no part of the change.
        merging = repo.merging_from(tip) if tip else None
        origin = Origin(
            source="staged", base_ref="MERGE_HEAD" if merging else head and "HEAD", base=merging or head, head=head
        )
        return LocatedChange(spec, repo, origin, ref or origin.base_ref, tip or head)
    if head is None:
        return LocatedChange(spec, repo, Origin(source="worktree"), ref, tip)
    if ref is None or tip is None:
        raise UsageError(
            "There is no default branch to compare with.",
            "Pass --base REF (fetch it first in a single-branch clone), or run `git remote set-head origin --auto`.",
        )
    base = _merge_base(repo, ref, tip, head)
    source: Source = "worktree" if spec.head is None else "commits"
    origin = Origin(source=source, base_ref=ref, base=base, head_ref=spec.head, head=head)
    return LocatedChange(spec, repo, origin, ref, tip)


def locate_request(repo: Repository, request: PullRequest, tip: str) -> LocatedChange:
    """Locate a pull request, whose commits must have been fetched. `tip` is its base branch's tip."""
    origin = Origin(
        source="commits",
        base_ref=request.base_ref,
        base=_merge_base(repo, request.base_ref, request.base or tip, request.head),
        head_ref=request.head_ref or None,
        head=request.head,
        request=request.number,
    )
    return LocatedChange(ChangeSpec(), repo, origin, request.base_ref, tip)


def given_flags(spec: ChangeSpec) -> list[str]:
    given = {
        "--base" if spec.head is None else "--head": spec.base is not None or spec.head is not None,
        "--staged": spec.staged,
        "--diff": spec.diff is not None,
        "--plan": spec.plan is not None,
    }
    return [flag for flag, used in given.items() if used]


def _check_flags(spec: ChangeSpec) -> None:
    flags = given_flags(spec)
    if len(flags) > 1:
        raise UsageError(f"{' and '.join(flags)} each name a different change.", "Give one of them.")
    if spec.untracked and flags not in ([], ["--base"]):
        raise UsageError(f"--untracked adds to a working tree, which {flags[0]} does not review.", "Drop one of them.")


def _default_tip(repo: Repository | None) -> tuple[str | None, str | None]:
    ref = repo.default_branch() if repo else None
    if repo is None or ref is None:
        return None, None
    return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/"), repo.resolve(ref)


def _merge_base(repo: Repository, ref: str, tip: str, head: str) -> str:
    bases = repo.run("merge-base", "--all", tip, head, ok=(0, 1)).decode().split()
    if len(bases) > 1:
        # git merges against a blend of them, so the diff from any one can leave out what the merge would undo.
        raise UsageError(
            f"The change has {len(bases)} merge bases with {ref}, so no diff shows all that merging it would do.",
            f"Merge {ref} into the change's branch, or rebase onto {ref}, and review it again.",
        )
    if bases:
        return bases[0]
    if repo.run("rev-parse", "--is-shallow-repository").strip() == b"true":
        raise UsageError(
            f"This shallow clone does not reach back to the merge base with {ref}.",
            "Run `git fetch --unshallow`; in GitHub Actions set `fetch-depth: 0`, in GitLab CI `GIT_DEPTH: 0`.",
        )
    raise UsageError(f"The change shares no history with {ref}, so there is no merge base.", "Pass another --base.")
