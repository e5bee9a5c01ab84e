"""Fold a series of patches into one for each file, with the line numbers of the first and the last version."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from lensgate.domain.diff.patch import Patch, RawHunk
from lensgate.domain.errors import UsageError


def squash(patches: Iterable[Patch]) -> list[Patch]:
    """Return one patch for each path, sorted by path."""
    histories: defaultdict[str, list[Patch]] = defaultdict(list)
    for patch in patches:
        earlier = histories.pop(patch.old, []) if patch.old and patch.kind == "renamed" else []
        if patch.kind == "renamed" and histories.get(patch.path):
            # The rename lands on a file that the series deleted, whose removal is still to be shown.
            moved = _fold([*earlier, patch])
            if moved.old:
                histories[moved.old].append(Patch(moved.old, None, moved.old_mode))
            histories[patch.path].append(replace(moved, old=None, content="withheld" if moved.old else moved.content))
        else:
            histories[patch.path] += [*earlier, patch]
    return [_fold(histories[path]) for path in sorted(histories)]


def _fold(history: Sequence[Patch]) -> Patch:
    """Combine one file's patches, by halves so that a long series does not take quadratic time."""
    if len(history) == 1:
        return history[0]
    first, second = _fold(history[: len(history) // 2]), _fold(history[len(history) // 2 :])
    if (first.new is None) != (second.old is None) and second.hunks:
        raise _out_of_sequence(second.path)
    contents = {first.content, second.content}
    shown = contents == {"text"}
    return Patch(
        old=first.old if first.old or second.new else second.path,
        new=second.new,
        old_mode=first.old and (first.old_mode or second.old_mode),
        new_mode=second.new and (second.new_mode or first.new_mode),
        copied=first.copied,
        inspected=second.inspected,
        withheld_for=second.withheld_for,
        content="text" if shown else "withheld" if "withheld" in contents or first.hunks or second.hunks else "binary",
        hunks=_compose(first.hunks, second.hunks, second.path) if shown else [],
    )


@dataclass
class _MiddleLine:
    """A line of the version between two patches, and what each patch has just above it."""

    text: str | None = None
    added: bool = False
    removed: bool = False
    above: list[str] = field(default_factory=list)
    section: str = ""


def _compose(first: Sequence[RawHunk], second: Sequence[RawHunk], path: str) -> list[RawHunk]:
    places: defaultdict[int, _MiddleLine] = defaultdict(_MiddleLine)
    for hunk in first:
        _record_hunk(places, hunk, hunk.new_start, "-", path)
    for hunk in second:
        _record_hunk(places, hunk, hunk.old_start, "+", path)
    hunks: list[RawHunk] = []
    old_shift = new_shift = 0
    follows = None
    for number, place in sorted(places.items()):
        if number != follows:
            hunks.append(RawHunk(number + old_shift, number + new_shift, place.section, []))
        rows = list(place.above)
        if place.text is not None and not (place.added and place.removed):
            rows.append(("+" if place.added else "-" if place.removed else " ") + place.text)
        hunks[-1].rows.extend(rows)
        shown = place.text is not None
        old_shift += sum(row[0] != "+" for row in rows) - shown
        new_shift += sum(row[0] != "-" for row in rows) - shown
        follows = number + 1 if shown else None
    return [hunk for hunk in hunks if any(row[0] != " " for row in hunk.rows)]


def _record_hunk(places: defaultdict[int, _MiddleLine], hunk: RawHunk, number: int, absent: str, path: str) -> None:
    """Record a hunk against the middle version, which lacks the rows signed `absent`."""
    places[number].section = places[number].section or hunk.section
    for row in hunk.rows:
        place = places[number]
        if row[0] == absent:
            place.above.append(row)
            continue
        if place.text is not None and place.text.removesuffix("\r") != row[1:].removesuffix("\r"):
            raise _out_of_sequence(path)
        place.text = row[1:]
        place.added |= row[0] == "+"
        place.removed |= row[0] == "-"
        number += 1


def _out_of_sequence(path: str) -> UsageError:
    return UsageError(
        f"The diff changes {path} more than once, and the later patch does not follow from the earlier.",
        "Give the patches oldest first, or one diff of the whole range (`git diff BASE...HEAD`).",
    )
