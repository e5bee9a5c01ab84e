"""Sharing the changed files out among a lens's bundles, most relevant first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lensgate.domain.change import Change, FileChange
from lensgate.domain.result import CoverageStatus
from lensgate.domain.stakeholder.bundle import Item
from lensgate.domain.stakeholder.items import cost, file_item, file_pieces
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.result import Omission
from lensgate.domain.stakeholder.routing import some_paths
from lensgate.domain.surroundings import is_test

MAX_BUNDLES = 100
NO_ROOM = "did not fit in the bundle"

_LARGER = "Split the change, shorten the lens's artifacts, or give the lens a model with a larger context window."
_UNREAD = {
    "withheld": "its content is not in the input",
    "excluded": "excluded by the configuration; only its name was shown",
    "binary": "binary; only its name was shown",
}


class CannotShow(Exception):
    """Something that the lens must see cannot be put before it."""

    def __init__(self, why: str, remedy: str = _LARGER, *, too_large: bool = True) -> None:
        super().__init__(why)
        self.why, self.remedy, self.too_large = why, remedy, too_large


@dataclass
class Crate:
    """A bundle being filled."""

    room: int
    items: list[Item] = field(default_factory=list)

    def take(self, item: Item) -> bool:
        if (needed := cost(item)) > self.room:
            return False
        self.room -= needed
        self.items.append(item)
        return True


@dataclass
class Packing:
    crates: list[Crate]
    read: dict[str, CoverageStatus] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)

    def omit(self, file: FileChange, reason: str) -> None:
        unreviewed = file.content in ("text", "withheld")
        self.omissions.append(Omission(name="diff", path=file.path, reason=reason, unreviewed=unreviewed))

    def showed(self, file: FileChange) -> None:
        if file.content == "text":
            self.read[file.path] = "reviewed"
        else:
            self.omit(file, _UNREAD[file.content])


def pack(change: Change, selection: Selection, room: int) -> Packing:
    """`room` is what each bundle has for the diff. Only files under a mandatory rule earn further bundles."""
    mandated, triggering = set(selection.mandated_files), set(selection.triggering_files)
    needed = [file for file in change.files if file.path in mandated]
    lacking = ("withheld", "excluded") if needed else ("withheld",)
    withheld = tuple(file.path for file in needed or change.files if file.content in lacking)
    if withheld and (needed or not change.readable):
        raise CannotShow(
            f"The input names {some_paths(withheld)} as changed but lacks the content.",
            "Review the change from its repository, or supply a diff that holds the text.",
            too_large=False,
        )
    packing = Packing([Crate(room)])
    for file in needed:
        for piece in _all_of(file, room):
            if not packing.crates[-1].take(piece):
                packing.crates.append(Crate(room - cost(piece), [piece]))
            if len(packing.crates) > MAX_BUNDLES:
                raise CannotShow(f"The files under a mandatory rule would need more than {MAX_BUNDLES} bundles.")
        packing.showed(file)
    rest = sorted((file for file in change.files if file.path not in mandated), key=_relevance)
    _fill(packing, [file for file in rest if file.path in triggering])
    _fill(packing, [file for file in rest if file.path not in triggering])
    if not needed and not packing.read:
        raise CannotShow("No changed file fits beside the lens's prompt and required artifacts.")
    return packing


def _all_of(file: FileChange, room: int) -> Iterator[Item]:
    if cost(whole := file_item(file)) <= room:
        yield whole
        return
    pieces = file_pieces(file, room)
    if not (first := list(islice(pieces, 1))):
        raise CannotShow(f"{some_paths((file.path,))} does not fit beside the lens's prompt and required artifacts.")
    yield from first
    yield from pieces


def _relevance(file: FileChange) -> tuple[bool, bool, str]:
    return file.content != "text", is_test(file.path), file.path


def _fill(packing: Packing, files: Sequence[FileChange]) -> None:
    """Whole files where they fit, then the opening of those that do not."""
    crate = packing.crates[-1]
    left = []
    for file in files:
        if crate.take(file_item(file)):
            packing.showed(file)
        else:
            left.append(file)
    for file in left:
        opening = next(file_pieces(file, crate.room), None)
        # A heading and a hunk's header alone show nothing.
        if opening and opening.content.count("\n") > 1 and crate.take(opening):
            packing.read[file.path] = "partial"
            last = opening.content.rpartition("\n")[2].partition(" ")[0]
            packing.omit(file, f"the part after {'line ' + last if last.isdigit() else 'its first hunks'} {NO_ROOM}")
        else:
            packing.omit(file, NO_ROOM)
