"""Collect the product context that lenses need, and reject placeholders."""

import re
from collections.abc import Callable, Iterable, Mapping

from lensgate.domain.errors import UsageError
from lensgate.domain.learned_rules import without_learned_rules
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, ProductContext, StakeholderLens
from lensgate.domain.stakeholder.plan import ContextItem
from lensgate.domain.text import LOOSE_CUTOFF, suggest

THE_CHANGE = "diff_or_plan"
"""The one required artifact that every review brings with it."""

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r"^[^\n]*\n[=-]{3,}[ \t\r]*$|^[ \t]*#[^\n]*", re.MULTILINE)
# One word, or a few that end like a file's name. A script without spaces says much in what looks like one word.
_FILE_NAME = re.compile(r"[!-~]+|\S*/\S*|(?:\S+ +){0,3}\S+\.[A-Za-z]\w{0,7}")
# People copy the form that product-context.yaml takes, and a terminal quotes a file that is dropped on it.
_WRAPPED = re.compile(r"(?:\w+: *)?\{ *path: *(.+?) *\}|path: *(.+)")
_PLACEHOLDER = re.compile(
    r"(?:TODO|FIXME|TBD|TBA|WIP)\b.*|<[^<>]*>|\{\{.*\}\}"
    r"|(?i:(?:todo|fixme|tbd|tba|placeholder|unknown|change ?me|x{3,})(?:\s*:.*)?"
    r"|(?:lorem ipsum|coming soon|fill (?:this |me )?in|to be (?:done|written|determined|decided|defined))\b.*)"
)


def required_items(lens: StakeholderLens) -> tuple[str, ...]:
    return tuple(name for name in lens.required_artifacts + lens.required_context if name != THE_CHANGE)


def optional_items(lens: StakeholderLens) -> tuple[str, ...]:
    return lens.optional_artifacts + lens.optional_context


def check_keys(keys: Iterable[str], lenses: Iterable[StakeholderLens]) -> None:
    known = {*CONTEXT_FIELDS, *(name for lens in lenses for name in required_items(lens) + optional_items(lens))}
    for key in keys:
        if key not in known:
            remedy = f"{suggest(key, known, '', LOOSE_CUTOFF)} The keys are: {', '.join(sorted(known))}."
            raise UsageError(f"--context does not know the key {key!r}.", remedy.lstrip())


def has_substance(name: str, text: str) -> bool:
    """Whether the text holds more than headings, comments, its own name or a placeholder such as TODO."""
    for line in _HEADING.sub("", _COMMENT.sub("", text)).split("\n"):
        words = line.strip(" \t\r-*_[]().!:\"'`").removeprefix("> ")
        is_own_name = words.casefold().replace(" ", "_") == name
        if any(map(str.isalnum, words)) and not is_own_name and not _PLACEHOLDER.fullmatch(words):
            return True
    return False


def configured_items(context: ProductContext) -> dict[str, ContextItem]:
    items = {name: _item(name, text) for name, text in context.fields.items()}
    for name, artifact in context.artifacts.items():
        items[name] = _item(name, artifact.text, artifact.path)
    return items


def file_named(name: str, value: str) -> str | None:
    """Return the path if a value typed for an artifact looks like one. A mistyped path must not count as text."""
    if name in CONTEXT_FIELDS or len(value) >= 1024:
        return None
    wrapped = _WRAPPED.fullmatch(value)
    path = (wrapped[1] or wrapped[2] if wrapped else value).strip("\"'`")
    if not wrapped and not _FILE_NAME.fullmatch(path):
        return None
    return path.replace("\\ ", " ").replace("\\", "/").removeprefix("./")


def typed_items(values: Mapping[str, str], read: Callable[[str], str | None]) -> dict[str, ContextItem]:
    """Turn typed values into context items. A file name given for an artifact is replaced by the file's content."""
    items = {}
    for name, value in values.items():
        text = mask(value.strip())
        path = file_named(name, text)
        items[name] = _item(name, read(path) or "", path) if path else _item(name, text)
    return items


def _item(name: str, text: str, path: str | None = None) -> ContextItem:
    if path:
        return ContextItem(name=name, provenance="checked_in_artifact", path=path, text=without_learned_rules(text))
    return ContextItem(name=name, provenance="explicit_context", text=text)
