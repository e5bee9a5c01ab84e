"""Read the change under review, from a repository, a diff or a plan."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lensgate.adapters.git.anchor import anchor
from lensgate.adapters.git.attributes import attribute_files, generated_paths
from lensgate.adapters.git.compare import compare
from lensgate.adapters.git.entries import DiffEntry, Side, commit_entries, merged_paths, staged_entries, tree_sides
from lensgate.adapters.git.foreign import check_external_diff, plain_patches
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import shown_text
from lensgate.adapters.git.trees import read_facts
from lensgate.adapters.git.worktree import with_untracked, worktree_entries
from lensgate.adapters.locate import ChangeSpec, LocatedChange
from lensgate.domain.binary import classify, has_binary_name
from lensgate.domain.change import Change, FileChange, Origin, Revision
from lensgate.domain.diff.generated import costly_file_notices
from lensgate.domain.diff.notebooks import changes_notebook, without_outputs
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import MAX_DIFF_BYTES, Patch, RawHunk, check_file_count, check_size, to_file_change
from lensgate.domain.diff.unreviewed import withhold_unread
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import Globs, GlobsExcept, matches
from lensgate.domain.masking import mask_as_released
from lensgate.domain.text import decode, decode_path, split_lines

_MAX_PATHS_IN_NOTICE = 10
_AS_WRITTEN = "These paths could not be placed in a repository, so path rules and excludes match them as written"
_MANDATED = "These files are excluded, but a mandatory rule covers them, so its lenses read them"
_OUTPUTS = "The cells of these notebooks are reviewed, and their saved outputs were left out"


class _Excludes(NamedTuple):
    review: Globs
    lenses: Globs
    """Those that no mandatory rule covers."""

    def only_for_lenses(self, patches: Sequence[Patch]) -> list[Patch]:
        return [patch for patch in patches if patch.is_excluded(self.review) and not patch.is_excluded(self.lenses)]


class _Unmasked(NamedTuple):
    patches: list[Patch]
    for_lenses: list[Patch]
    revision: Revision | None
    notices: list[str]


def read_change(
    located: LocatedChange, exclude: Sequence[str], mandated: Sequence[str] = (), *, exclude_generated: bool = False
) -> tuple[Change, list[str]]:
    """Return the masked change and notices for the user. `mandated` holds the mandatory rules' globs."""
    spec, repo, origin = located.spec, located.repo, located.origin
    if spec.plan is not None:
        unmasked = _Unmasked([_plan(spec.plan, repo)], [], None, [])
        return _masked(origin, unmasked, _Excludes(Globs(), Globs())), []
    start, tip = repo.head() if repo and spec.diff is not None else origin.base, located.trusted_commit
    tree = tree_sides(repo, start) if repo else {}
    trusted = attribute_files(repo, tree if tip == start else tree_sides(repo, tip)) if repo else {}

    def excludes_for(paths: set[str]) -> _Excludes:
        generated = generated_paths(paths, trusted) if exclude_generated else ()
        globs = [*exclude, *(re.sub(r"[][*?{}\\]", r"\\\g<0>", path) for path in generated)]
        return _Excludes(Globs(globs), GlobsExcept(globs, mandated))

    if spec.diff is not None:
        patches = plain_patches(repo, parse_diff(decode(_read(spec.diff, "--diff")), origin.name or "The diff"))
        excludes = excludes_for({*tree, *(name for patch in patches for name in (patch.old, patch.new) if name)})
        unmasked = _from_diff(repo, tree, patches, excludes, trusted)
    else:
        assert repo is not None
        entries, notices = _entries(located, repo, exclude)
        excludes = excludes_for({*tree, *(entry.path for entry in entries)})
        unmasked = _from_git(repo, origin, tree, entries, excludes, trusted)
        unmasked.notices.extend(notices)
    change = _masked(origin, unmasked, excludes)
    cells = {patch.path for patch in unmasked.patches if patch.new and changes_notebook(patch)}
    notebooks = [file.path for file in change.readable if file.path in cells]
    return change, [
        *unmasked.notices,
        *_notice_with_paths(_MANDATED, [patch.path for patch in unmasked.for_lenses if patch.content == "text"]),
        *_notice_with_paths(_OUTPUTS, notebooks),
        *costly_file_notices(change.readable),
    ]


def tracked_files(repo: Repository, exclude: Sequence[str]) -> Revision | None:
    """Return the tracked files as they are now, for a change that has no revision of its own, such as a plan."""
    head = repo.head()
    if repo.bare:
        return Revision(root=str(repo.root), commit=head)
    edits = LocatedChange(ChangeSpec(), repo, Origin(source="worktree", base=head, head=head), trusted_commit=head)
    return read_change(edits, exclude)[0].revision


def _from_diff(
    repo: Repository | None,
    tree: Mapping[str, Side],
    patches: list[Patch],
    excludes: _Excludes,
    trusted: Mapping[str, bytes],
) -> _Unmasked:
    exclude = excludes.review
    patches, unplaced = check_external_diff(repo, tree, patches, exclude, trusted)
    revision = anchor(repo, patches, exclude) if repo else None
    notices = _notice_with_paths(_AS_WRITTEN, unplaced)
    if repo and revision is None and any(patch.hunks and not patch.is_excluded(exclude) for patch in patches):
        notices.append("The diff could not be matched to this repository's code, so no surrounding code is shown.")
    for_lenses = excludes.only_for_lenses(patches)
    withhold_unread(for_lenses, excludes.lenses)
    return _Unmasked(patches, for_lenses, revision, notices)


def _from_git(
    repo: Repository,
    origin: Origin,
    tree: Mapping[str, Side],
    entries: list[DiffEntry],
    excludes: _Excludes,
    trusted: Mapping[str, bytes],
) -> _Unmasked:
    committed = origin.source == "commits"
    facts, affected = read_facts(repo, tree, entries, excludes.review, trusted)
    patches, overlay = compare(repo, [*entries, *affected], excludes.review, overlay=not committed, facts=facts)
    # An untouched file is part of the change only if it now reads differently.
    untouched = {entry.path for entry in affected}
    patches = [patch for patch in patches if patch.path not in untouched or patch.differs]
    if origin.source == "staged" and origin.base and origin.head and origin.base != origin.head:
        merged = merged_paths(repo, origin.head, origin.base)
        patches = [patch for patch in patches if {patch.old, patch.new} & merged or patch.path in untouched]
    wanted = {patch.path for patch in excludes.only_for_lenses(patches)}
    again = [entry for entry in entries if entry.path in wanted]
    for_lenses = compare(repo, again, excludes.lenses, overlay=False, facts=facts)[0] if again else []
    revision = Revision(root=str(repo.root), commit=origin.head if committed else origin.base, overlay=overlay)
    return _Unmasked(patches, for_lenses, revision, [])


def _masked(origin: Origin, unmasked: _Unmasked, excludes: _Excludes) -> Change:
    """Mask the change, and again as release 0.1.0 did wherever that could differ."""
    patches, for_lenses, revision, _ = unmasked
    texts = revision.overlay if revision else {}
    files = [to_file_change(without_outputs(patch), excludes.review) for patch in patches]
    mandated = [to_file_change(without_outputs(patch), excludes.lenses) for patch in for_lenses]
    overlay = {path: text and shown_text(path, text) for path, text in texts.items()}

    def earlier(files: list[FileChange], patches: list[Patch], exclude: Globs) -> list[FileChange]:
        return [
            to_file_change(patch, exclude, mask_as_released) if file.is_masked or changes_notebook(patch) else file
            for file, patch in zip(files, patches, strict=True)
        ]

    def change(files: list[FileChange], mandated: list[FileChange], overlay: dict[str, str | None]) -> Change:
        at = revision and revision.model_copy(update={"overlay": overlay})
        return Change(origin=origin, files=tuple(files), mandated=tuple(mandated), revision=at)

    now = change(files, mandated, overlay)
    then = change(
        earlier(files, patches, excludes.review),
        earlier(mandated, for_lenses, excludes.lenses),
        overlay | {path: mask_as_released(text) for path, text in texts.items() if text and text != overlay[path]},
    )
    return now if then == now else now.model_copy(update={"as_released": then})


def _entries(located: LocatedChange, repo: Repository, exclude: Sequence[str]) -> tuple[list[DiffEntry], list[str]]:
    origin = located.origin
    if origin.source == "commits" and origin.base and origin.head:
        return commit_entries(repo, origin.base, origin.head), []
    if origin.source == "staged":
        return staged_entries(repo, origin.base), []
    entries, untracked = worktree_entries(repo, origin.base), repo.untracked()
    if not located.spec.untracked:
        left_out = [path for path in untracked if not matches(path, exclude)]
        return entries, _notice_with_paths("Untracked files are not reviewed (--untracked includes them)", left_out)
    check_file_count(len(untracked))
    nested = [path for path in untracked if path.endswith("/")]
    entries = with_untracked(repo.root, entries, [path for path in untracked if not path.endswith("/")])
    return entries, _notice_with_paths("Untracked repositories are not reviewed", nested)


def _notice_with_paths(notice: str, paths: Sequence[str]) -> list[str]:
    more = f" and {len(paths) - _MAX_PATHS_IN_NOTICE:,} more" if len(paths) > _MAX_PATHS_IN_NOTICE else ""
    return [f"{notice}: {', '.join(paths[:_MAX_PATHS_IN_NOTICE])}{more}."] if paths else []


def _plan(file: str | Path, repo: Repository | None) -> Patch:
    data, place = _read(file, "--plan"), Path(file).absolute()
    text = decode(data)
    lines = split_lines(text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n"))
    if classify([place.name if has_binary_name(place.name) else "plan.md"], data) != "text" or not any(
        line.strip() for line in lines
    ):
        raise UsageError(f"The plan {file} holds no text.", "Give a text file, such as Markdown.")
    place = place.parent.resolve() / place.name
    name = place.relative_to(repo.root).as_posix() if repo and place.is_relative_to(repo.root) else place.name
    path = "plan.md" if file == "-" else decode_path(os.fsencode(name))
    return Patch(None, path, hunks=[RawHunk(1, 1, "", ["+" + line for line in lines])])


def _read(file: str | Path, flag: str) -> bytes:
    if file == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(f"{flag} - reads standard input, and nothing is piped in.", "Pipe it in, or name a file.")
    try:
        if file == "-":
            data = sys.stdin.buffer.read(MAX_DIFF_BYTES + 1)
        else:
            with Path(file).open("rb") as source:
                data = source.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.", f"Check the path given to {flag}.") from None
    check_size(len(data))
    return data
