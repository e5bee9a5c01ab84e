"""The blocks that a report is made of. Every string in them is raw and untrusted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from lensgate.domain.voting.profile import Severity

T = TypeVar("T")

Tone = Literal["bad", "warn", "good", "quiet"]
SEVERITY_TONES: dict[Severity, Tone] = {"critical": "bad", "major": "warn", "minor": "quiet"}


class View(NamedTuple):
    """How much a report says."""

    votes: bool = False
    """Show each voter's reasoning."""
    explain: bool = False
    """Show what finders and voters saw, discarded findings, every judge, and every field of a stakeholder finding."""
    stakeholder: bool = True
    """Show stakeholder findings and the synthesis."""
    limit: int | None = 10
    """The most entries that a list shows."""
    on_request: bool = False
    """Leave out commands that need the stored run, which a pull request's readers do not have."""
    can_fold: bool = False
    """The format can collapse a section, so minor findings need not be shortened."""

    def truncate(self, entries: Sequence[T]) -> tuple[Sequence[T], int]:
        """Return the entries to show, and how many more there are."""
        shown = entries[: self.limit]
        return shown, len(entries) - len(shown)


class Note(NamedTuple):
    text: str
    tone: Tone | None = None


class Item(NamedTuple):
    text: str
    label: str = ""
    tone: Tone = "quiet"
    name: str = ""
    """A place or an id, shown as code between the label and the text."""
    details: Sequence[str] = ()
    names: Sequence[str] = ()
    """Paths or ids, shown as code under the details."""
    more_names: int = 0
    command: str = ""
    severity: Severity | None = None


class Items(NamedTuple):
    items: Sequence[Item]
    more: int = 0
    numbered: bool = False


class Facts(NamedTuple):
    rows: Sequence[tuple[str, str]]


class CodeRow(NamedTuple):
    number: str
    sign: str
    text: str
    cited: bool = False


class Code(NamedTuple):
    rows: Sequence[CodeRow]
    place: str = ""
    """Where the code is, if that is not its card's place."""


class Diff(NamedTuple):
    """A suggested fix."""

    rows: Sequence[CodeRow]
    command: str = ""
    """The one that applies it."""


class Output(NamedTuple):
    text: str


class Card(NamedTuple):
    label: str
    tone: Tone
    title: str
    place: str
    tags: Sequence[str]
    blocks: Sequence["Block"]
    severity: Severity | None = None


Block = Note | Items | Facts | Code | Diff | Output | Card


class Section(NamedTuple):
    key: str
    title: str
    blocks: Sequence[Block]


class Headline(NamedTuple):
    label: str
    tone: Tone
    text: str
    notes: Sequence[str] = ()


class ReportOutline(NamedTuple):
    headline: Headline
    sections: Sequence[Section]


def listed(items: Sequence[Item], view: View) -> list[Block]:
    return [Items(*view.truncate(items))] if items else []


def facts(*rows: tuple[str, str]) -> Facts:
    """Return a `Facts` block of the rows that have a value."""
    return Facts([row for row in rows if row[1]])
