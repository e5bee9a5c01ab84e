"""Read the change under review, from a repository, a diff or a plan."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from lensgate.adapters.git.anchor import anchor
from lensgate.adapters.git.compare import compare
from lensgate.adapters.git.encodings import read_encodings
from lensgate.adapters.git.entries import DiffEntry, commit_entries, staged_entries
from lensgate.adapters.git.foreign import check_external_diff
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.worktree import with_untracked, worktree_entries
from lensgate.adapters.locate import LocatedChange
from lensgate.domain.binary import is_binary
from lensgate.domain.change import Change, Revision
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import MAX_DIFF_BYTES, Patch, RawHunk, check_file_count, check_size, to_file_change
from lensgate.domain.diff.unreviewed import withhold_unread
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import Globs, GlobsExcept, matches
from lensgate.domain.text import decode, decode_path, split_lines

_MAX_PATHS_IN_NOTICE = 10
_AS_WRITTEN = "These paths could not be placed in a repository, so path rules and excludes match them as written"
_MANDATED = "These files are excluded, but a mandatory rule covers them, so its lenses read them"


def read_change(
    located: LocatedChange, exclude: Sequence[str], mandated: Sequence[str] = ()
) -> tuple[Change, list[str]]:
    """Return the masked change and notices for the user. `mandated` holds the mandatory rules' globs."""
    spec, repo, origin = located.spec, located.repo, located.origin
    exclude, from_lenses = Globs(exclude), GlobsExcept(exclude, mandated)

    def only_for_lenses(patches: Sequence[Patch]) -> list[Patch]:
        return [patch for patch in patches if patch.is_excluded(exclude) and not patch.is_excluded(from_lenses)]

    if spec.plan is not None:
        return Change(origin=origin, files=(to_file_change(_plan(spec.plan, repo), ()),)), []
    if spec.diff is not None:
        parsed = parse_diff(decode(_read(spec.diff, "--diff")), origin.name or "The diff")
        patches, unplaced = check_external_diff(repo, parsed, exclude)
        revision = anchor(repo, patches, exclude) if repo else None
        notices = _notice_with_paths(_AS_WRITTEN, unplaced)
        if repo and revision is None and any(patch.hunks and not patch.is_excluded(exclude) for patch in patches):
            notices.append("The diff could not be matched to this repository's code, so no surrounding code is shown.")
        for_lenses = only_for_lenses(patches)
        withhold_unread(for_lenses, from_lenses, ())
    else:
        assert repo is not None
        entries, notices = _entries(located, repo, exclude)
        committed = origin.source == "commits"
        encodings, recoded = read_encodings(repo, origin.base, entries)
        patches, overlay = compare(repo, [*entries, *recoded], exclude, overlay=not committed, encodings=encodings)
        # A file with a new encoding is part of the change only if it now reads differently.
        unchanged = {entry.path for entry in recoded}
        patches = [each for each in patches if each.path not in unchanged or each.hunks or each.content == "withheld"]
        revision = Revision(root=str(repo.root), commit=origin.head if committed else origin.base, overlay=overlay)
        wanted = {patch.path for patch in only_for_lenses(patches)}
        again = [entry for entry in entries if entry.path in wanted]
        for_lenses = compare(repo, again, from_lenses, overlay=False, encodings=encodings)[0] if again else []
    change = Change(
        origin=origin,
        files=tuple(to_file_change(patch, exclude) for patch in patches),
        mandated=tuple(to_file_change(patch, from_lenses) for patch in for_lenses),
        revision=revision,
    )
    notices += _notice_with_paths(_MANDATED, [patch.path for patch in for_lenses if patch.content == "text"])
    return change, notices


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
    if is_binary(place.name, data) or not any(line.strip() for line in lines):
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
