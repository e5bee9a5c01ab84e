"""The product context that lenses need, and whether what was supplied says anything."""

import re
from collections.abc import Callable, Iterable, Mapping

from lensgate.domain.errors import UsageError
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, ProductContext, StakeholderLens
from lensgate.domain.stakeholder.plan import ContextItem
from lensgate.domain.stakeholder.routing import suggest

THE_CHANGE = "diff_or_plan"
"""The one required artifact that every review brings with it."""

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r"^[^\n]*\n[=-]{3,}[ \t\r]*$|^[ \t]*#[^\n]*", re.MULTILINE)
_FILE_NAME = re.compile(r"\S+\.[A-Za-z]\w{0,7}|[^\s/]*/\S*")
_STAND_IN = re.compile(
    r"(?:TODO|FIXME|TBD|TBA|WIP)\b.*|<[^<>]*>|\{\{.*\}\}"
    r"|(?i:(?:todo|fixme|tbd|tba|placeholder|unknown|change ?me|x{3,})(?:\s*:.*)?"
    r"|(?:lorem ipsum|coming soon|fill (?:this |me )?in|to be (?:done|written|determined|decided|defined))\b.*)"
)


def required(lens: StakeholderLens) -> tuple[str, ...]:
    return tuple(name for name in lens.required_artifacts + lens.required_context if name != THE_CHANGE)


def optional(lens: StakeholderLens) -> tuple[str, ...]:
    return lens.optional_artifacts + lens.optional_context


def check_keys(keys: Iterable[str], lenses: Iterable[StakeholderLens]) -> None:
    known = {*CONTEXT_FIELDS, *(name for lens in lenses for name in required(lens) + optional(lens))}
    for key in keys:
        if key not in known:
            raise UsageError(
                f"--context does not know the key {key!r}.",
                f"{suggest(key, known)}The keys are: {', '.join(sorted(known))}.",
            )


def has_substance(name: str, text: str) -> bool:
    """False for text that holds only headings, comments, its own name or a promise to write it later."""
    for line in _HEADING.sub("", _COMMENT.sub("", text)).split("\n"):
        words = line.strip(" \t\r-*_[]().!:\"'`").removeprefix("> ")
        is_own_name = words.casefold().replace(" ", "_") == name
        if any(map(str.isalnum, words)) and not is_own_name and not _STAND_IN.fullmatch(words):
            return True
    return False


def configured(context: ProductContext) -> dict[str, ContextItem]:
    items = {
        name: ContextItem(name=name, provenance="explicit_context", text=text) for name, text in context.fields.items()
    }
    for name, artifact in context.artifacts.items():
        if artifact.path:
            items[name] = ContextItem(
                name=name, provenance="checked_in_artifact", path=artifact.path, text=artifact.text
            )
        else:
            items[name] = ContextItem(name=name, provenance="explicit_context", text=artifact.text)
    return items


def given(values: Mapping[str, str], read: Callable[[str], str | None]) -> dict[str, ContextItem]:
    """What was typed. A file name given for an artifact stands for that file's content, never for itself."""
    items = {}
    for name, value in values.items():
        text = mask(value.strip())
        if name not in CONTEXT_FIELDS and len(text) < 1024 and _FILE_NAME.fullmatch(text):
            path = text.removeprefix("./")
            items[name] = ContextItem(name=name, provenance="checked_in_artifact", path=path, text=read(path) or "")
        else:
            items[name] = ContextItem(name=name, provenance="explicit_context", text=text)
    return items
