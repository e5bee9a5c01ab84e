"""Preflight: gathering the context that the selected lenses need, and noting what is still missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.change import Change
from lensgate.domain.listing import shown_path
from lensgate.domain.stakeholder.context import configured, given, has_substance, optional, required
from lensgate.domain.stakeholder.inference import SIGNATURES, defines, definition, is_product_code
from lensgate.domain.stakeholder.lens import ProductContext
from lensgate.domain.stakeholder.plan import ContextItem, Selection
from lensgate.domain.text import split_lines

_MOST_CANDIDATES = 50
_MOST_DEFINITIONS = 2


@dataclass(frozen=True)
class Preflight:
    selections: tuple[Selection, ...]
    """With `missing` filled in."""
    context: tuple[ContextItem, ...]
    notices: tuple[str, ...]


def preflight(
    selections: Sequence[Selection], typed: Mapping[str, str], product: ProductContext, change: Change, code: CodeReader
) -> Preflight:
    """For each item the first source with something to say wins: what was typed, the configuration, the code."""
    sources = (_typed(typed, code), configured(product))
    context: list[ContextItem] = []
    notices = []
    for name in sorted({name for each in selections for name in required(each.lens) + optional(each.lens)}):
        for item in (source[name] for source in sources if name in source):
            if has_substance(name, item.text):
                context.append(item)
                break
            notices.append(_does_not_count(item, typed=item is sources[0].get(name)))
        else:
            context += _inferred(name, change, code.snapshot) if code.snapshot else []
    have = {item.name for item in context}
    checked = (
        each.model_copy(update={"missing": tuple(name for name in required(each.lens) if name not in have)})
        for each in selections
    )
    return Preflight(tuple(checked), tuple(context), tuple(notices))


def objection(code: CodeReader, name: str, answer: str) -> str | None:
    item = _typed({name: answer}, code)[name]
    return None if has_substance(name, item.text) else _does_not_count(item, typed=True)


def _typed(values: Mapping[str, str], code: CodeReader) -> dict[str, ContextItem]:
    return given(values, lambda path: code.snapshot.read(path) if code.snapshot else None)


def _does_not_count(item: ContextItem, *, typed: bool) -> str:
    where = f"The file {shown_path(item.path)} is absent," if item.path else "The value is"
    notice = f"{where} empty or a placeholder, so it does not count as {item.name}."
    if typed and item.path and not item.text:
        notice += " Name a tracked file by its path from the repository's root, or give the text as a sentence."
    return notice


def _inferred(name: str, change: Change, snapshot: Snapshot) -> list[ContextItem]:
    """Lines that the change adds do not count, so that it cannot supply its own required evidence."""
    if not (signature := SIGNATURES.get(name)):
        return []
    hits = [hit for hit in snapshot.grep(signature.names) if is_product_code(hit.path) and defines(signature, hit.text)]
    hits = sorted(hits, key=lambda hit: hit.path.count("/"))[:_MOST_CANDIDATES]
    sources = {path: split_lines(text) for path, text in snapshot.read_many(hit.path for hit in hits).items()}
    added = {
        file.path: {line.number for line in file.lines() if line.sign == "+"}
        for file in change.files
        if file.path in sources
    }
    found = [
        ContextItem(name=name, provenance="code_inferred", path=hit.path, start=hit.line, text=text)
        for hit in hits
        if hit.path in sources and (text := definition(signature, sources[hit.path], hit.line, added.get(hit.path, ())))
    ]
    return found[:_MOST_DEFINITIONS]
