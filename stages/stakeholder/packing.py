"""Sharing the changed files out among a lens's bundles, most relevant first."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lensgate.domain.change import Change, Excerpt, FileChange
from lensgate.domain.code_format import file_heading, format_excerpt, format_file, format_path
from lensgate.domain.learned_rules import without_learned_rules
from lensgate.domain.result import CoverageStatus
from lensgate.domain.stakeholder.bundle import BundleItem
from lensgate.domain.stakeholder.plan import ContextItem, Selection
from lensgate.domain.stakeholder.result import Omission
from lensgate.domain.surrounding_code import is_test
from lensgate.stages.stakeholder.route import some_paths

_ENTRY_BYTES = 170
"""The keys of an item and of its manifest entry, which outweigh the tags around it in a request."""
_CONTINUES = " [line continues]"
_PART = " [one part of this file's change]"
_ORIGINS = {
    "explicit_context": "stated by the project",
    "checked_in_artifact": "a document in the repository",
    "code_inferred": "INFERRED by a search of the code; it may be incomplete and is not stated policy",
}
MAX_BUNDLES = 100
NO_ROOM = "did not fit in the bundle"
_LARGER = "Split the change, shorten the lens's artifacts, or give the lens a model with a larger context window."
_UNREAD = {
    "withheld": "its content is not in the input, or cannot be shown",
    "excluded": "excluded by the configuration; only its name was shown",
    "binary": "binary; only its name was shown",
}


def size(text: str) -> int:
    """Return the text's bytes as JSON. That is never less than in a request, so it serves both limits."""
    return len(json.dumps(text, ensure_ascii=False).encode())


def cost(item: BundleItem) -> int:
    return _ENTRY_BYTES + size(item.content) + size(item.old_path or "") + 2 * size(item.name + (item.path or ""))


def file_item(file: FileChange, content: str | None = None) -> BundleItem:
    return BundleItem(
        name="diff", source="diff", path=file.path, old_path=file.old_path, content=content or format_file(file)
    )


def file_pieces(file: FileChange, room: int) -> Iterator[BundleItem]:
    """Yield the file's change in order, as items that each cost at most `room`, or none if its name does not fit."""
    heading = file_heading(file) + _PART
    space = room - cost(file_item(file, heading))
    if space < 400:
        return
    rows: list[str] = []
    used = 0
    for row in _rows(file, space):
        if rows and used + size(row) > space:
            yield file_item(file, "\n".join([heading, *rows]))
            rows, used = [], 0
        rows.append(row)
        used += size(row)
    yield file_item(file, "\n".join([heading, *rows]))


def _rows(file: FileChange, space: int) -> Iterator[str]:
    width = (space - 50) // 6  # A character takes at most six bytes as JSON.
    for hunk in file.hunks:
        yield f"@@ {hunk.section[:width]}".rstrip()
        for line in hunk.lines():
            lead = f"{line.number} {line.sign} "
            if size(lead + line.text) <= space:
                yield lead + line.text
                continue
            for start in range(0, len(line.text), width):
                yield lead + line.text[start : start + width] + (_CONTINUES if start + width < len(line.text) else "")


def artifact_item(artifact: ContextItem) -> BundleItem:
    about = f"{artifact.name}: {_ORIGINS[artifact.provenance]}"
    content = f"=== {about}\n{artifact.text}"
    if artifact.path:
        rows = (f"{number}   {text}" for number, text in enumerate(artifact.text.rstrip().split("\n"), artifact.start))
        content = "\n".join([f"=== {format_path(artifact.path)} ({about})", *rows])
    return BundleItem(name=artifact.name, source="artifact", path=artifact.path, content=content)


def excerpt_item(excerpt: Excerpt) -> BundleItem:
    name = f"{excerpt.role} {excerpt.name}".strip()
    return BundleItem(name=name, source="surrounding_code", path=excerpt.path, content=format_excerpt(excerpt))


def background_items(change: Change, guidelines: str) -> list[BundleItem]:
    """Return the guidelines, labels and description. The author's text is last, so padding crowds nothing out."""
    labels = f"Labels: {', '.join(change.labels)}" if change.labels else ""
    items = [
        BundleItem(name="guidelines", source="guidelines", content=without_learned_rules(guidelines)),
        BundleItem(name="labels", source="description", content=labels),
        BundleItem(name="description", source="description", content=change.description),
    ]
    return [item for item in items if item.content.strip()]


class BundleError(Exception):
    """Something that the lens must see is missing, or does not fit."""

    def __init__(self, why: str, remedy: str = _LARGER, *, too_large: bool = True) -> None:
        super().__init__(why)
        self.why, self.remedy, self.too_large = why, remedy, too_large


@dataclass
class BundleBuilder:
    """A bundle being filled."""

    room: int
    items: list[BundleItem] = field(default_factory=list)

    def take(self, item: BundleItem) -> bool:
        if (needed := cost(item)) > self.room:
            return False
        self.room -= needed
        self.items.append(item)
        return True


@dataclass
class Packing:
    builders: list[BundleBuilder]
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
    """Pack the diff into bundles of `room` bytes. Only files under a mandatory rule get more than one."""
    mandated, triggering = set(selection.mandated_files), set(selection.triggering_files)
    needed = [file for file in change.files if file.path in mandated]
    lacking = ("withheld", "excluded") if needed else ("withheld",)
    withheld = tuple(file.path for file in needed or change.files if file.content in lacking)
    if withheld and (needed or not change.readable):
        raise BundleError(
            f"The input names {some_paths(withheld)} as changed but lacks the content.",
            "Review the change from its repository, or supply a diff that holds the text.",
            too_large=False,
        )
    packing = Packing([BundleBuilder(room)])
    for file in needed:
        for piece in _all_of(file, room):
            if not packing.builders[-1].take(piece):
                packing.builders.append(BundleBuilder(room - cost(piece), [piece]))
            if len(packing.builders) > MAX_BUNDLES:
                raise BundleError(f"The files under a mandatory rule would need more than {MAX_BUNDLES} bundles.")
        packing.showed(file)
    rest = sorted((file for file in change.files if file.path not in mandated), key=_relevance)
    _fill(packing, [file for file in rest if file.path in triggering])
    _fill(packing, [file for file in rest if file.path not in triggering])
    if not needed and not packing.read:
        raise BundleError("No changed file fits beside the lens's prompt and required artifacts.")
    return packing


def _all_of(file: FileChange, room: int) -> Iterator[BundleItem]:
    if cost(whole := file_item(file)) <= room:
        yield whole
        return
    pieces = file_pieces(file, room)
    if (first := next(pieces, None)) is None:
        raise BundleError(f"{some_paths((file.path,))} does not fit beside the lens's prompt and required artifacts.")
    yield first
    yield from pieces


def _relevance(file: FileChange) -> tuple[bool, bool, str]:
    return file.content != "text", is_test(file.path), file.path


def _fill(packing: Packing, files: Sequence[FileChange]) -> None:
    """Fill the last bundle with whole files where they fit, then with the opening of those that do not."""
    builder = packing.builders[-1]
    left = []
    for file in files:
        if builder.take(file_item(file)):
            packing.showed(file)
        else:
            left.append(file)
    for file in left:
        opening = next(file_pieces(file, builder.room), None)
        # A heading and a hunk's header alone show nothing.
        if opening and opening.content.count("\n") > 1 and builder.take(opening):
            packing.read[file.path] = "partial"
            last = opening.content.rpartition("\n")[2].partition(" ")[0]
            packing.omit(file, f"the part after {'line ' + last if last.isdigit() else 'its first hunks'} {NO_ROOM}")
        else:
            packing.omit(file, NO_ROOM)
