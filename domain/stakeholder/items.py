"""Writing evidence out as bundle items, and what each costs."""

import json
from collections.abc import Iterator

from lensgate.domain.change import Change, Excerpt, FileChange
from lensgate.domain.listing import file_heading, list_excerpt, list_file, shown_path
from lensgate.domain.stakeholder.bundle import Item
from lensgate.domain.stakeholder.plan import ContextItem

_ENTRY_BYTES = 170
"""The keys of an item and of its manifest entry, which outweigh the tags around it in a request."""
_CONTINUES = " [line continues]"
_PART = " [one part of this file's change]"
_ORIGINS = {
    "explicit_context": "stated by the project",
    "checked_in_artifact": "a document in the repository",
    "code_inferred": "INFERRED by a search of the code; it may be incomplete and is not stated policy",
}


def size(text: str) -> int:
    """Bytes as JSON, which is never less than in a request: one measure serves both limits."""
    return len(json.dumps(text, ensure_ascii=False).encode())


def cost(item: Item) -> int:
    return _ENTRY_BYTES + size(item.content) + size(item.old_path or "") + 2 * size(item.name + (item.path or ""))


def file_item(file: FileChange, content: str | None = None) -> Item:
    return Item(name="diff", source="diff", path=file.path, old_path=file.old_path, content=content or list_file(file))


def file_pieces(file: FileChange, room: int) -> Iterator[Item]:
    """The file's change in order, as items that each cost at most `room`. None if not even its name fits."""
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
                yield lead + line.text[start : start + width] + _CONTINUES * (start + width < len(line.text))


def artifact_item(artifact: ContextItem) -> Item:
    about = f"{artifact.name}: {_ORIGINS[artifact.provenance]}"
    content = f"=== {about}\n{artifact.text}"
    if artifact.path:
        rows = (f"{number}   {text}" for number, text in enumerate(artifact.text.rstrip().split("\n"), artifact.start))
        content = "\n".join([f"=== {shown_path(artifact.path)} ({about})", *rows])
    return Item(name=artifact.name, source="artifact", path=artifact.path, content=content)


def excerpt_item(excerpt: Excerpt) -> Item:
    name = f"{excerpt.role} {excerpt.name}".strip()
    return Item(name=name, source="surrounding_code", path=excerpt.path, content=list_excerpt(excerpt))


def background_items(change: Change, guidelines: str) -> list[Item]:
    """What the author wrote comes last, so that padding it crowds nothing out."""
    items = [
        Item(name="guidelines", source="guidelines", content=guidelines),
        Item(name="labels", source="description", content=f"Labels: {', '.join(change.labels)}" * bool(change.labels)),
        Item(name="description", source="description", content=change.description),
    ]
    return [item for item in items if item.content.strip()]
