"""The change under review. Its text is decoded and masked before it gets here."""

from collections.abc import Iterator, Set
from operator import countOf, itemgetter
from typing import Literal, NamedTuple

from pydantic import Field

from lensgate.domain.base import Frozen, digest

Source = Literal["worktree", "commits", "staged", "diff", "plan"]
Content = Literal["text", "binary", "withheld"]
WithheldFor = Literal["bytes", "filter"]


def line_digest(text: str) -> str:
    """Return a digest that identifies a line wherever it moves and however it is indented."""
    return digest(" ".join(text.split()), length=16)


class Line(NamedTuple):
    sign: str
    """`+`, `-` or a space."""
    text: str
    number: int
    """Its number in the new file. A removed line has the number of the line that replaces it."""
    old_number: int
    secret_digest: str | None = None

    @property
    def digest(self) -> str:
        """The digest of the line as it was before masking."""
        return self.secret_digest or line_digest(self.text)


class Hunk(Frozen):
    old_start: int
    new_start: int
    """Both starts are the number of the hunk's first line, also where a header gives the line before (`+4,0`)."""
    section: str = ""
    rows: tuple[str, ...]
    """Each is a sign followed by the text, with no line end. Plain strings keep a large diff small."""
    secret_digests: dict[int, str] = {}
    """For each row that masking altered, by index: the `line_digest` of its original text."""

    def lines(self) -> Iterator[Line]:
        old, new = self.old_start, self.new_start
        for index, row in enumerate(self.rows):
            sign = row[0]
            yield Line(sign, row[1:], new, old, self.secret_digests.get(index))
            old += sign != "+"
            new += sign != "-"


class FileChange(Frozen):
    path: str
    """The name after the change; for a deleted file, the name it had."""
    kind: Literal["added", "modified", "deleted", "renamed", "copied"] = "modified"
    old_path: str | None = None
    """The former name of a renamed file, or the source of a copy."""
    old_mode: str | None = None
    new_mode: str | None = None
    content: Content | Literal["excluded"] = "text"
    """`withheld`: it needs review, but its text cannot be shown."""
    withheld_for: WithheldFor | None = None
    """Its bytes are not text, or a git filter may encrypt it. None if the input lacks its text."""
    hunks: tuple[Hunk, ...] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        """Every name that the change touches: both sides of a rename."""
        return (self.path, self.old_path) if self.kind == "renamed" and self.old_path else (self.path,)

    @property
    def is_masked(self) -> bool:
        return any(hunk.secret_digests or "[MASKED:" in hunk.section for hunk in self.hunks)

    def lines(self) -> Iterator[Line]:
        for hunk in self.hunks:
            yield from hunk.lines()

    def count(self, sign: Literal["+", "-"]) -> int:
        return sum(countOf(map(itemgetter(0), hunk.rows), sign) for hunk in self.hunks)


class Revision(Frozen):
    """The reviewed code: a commit, plus any uncommitted files."""

    root: str
    commit: str | None
    """None before the first commit."""
    overlay: dict[str, str | None] = {}
    """Masked text by path, for files that differ from `commit`. None marks one that is gone or is not readable text."""


class Origin(Frozen):
    source: Source
    base_ref: str | None = None
    base: str | None = None
    """The commit that the diff starts from."""
    head_ref: str | None = None
    head: str | None = None
    """The commit under review; for a working tree or the index, the commit that it sits on."""
    name: str | None = None
    """The diff or plan file."""
    request: int | None = None
    """The pull or merge request's number."""


class CommitMessage(Frozen):
    text: str
    paths: tuple[str, ...]
    """The files that the commit changes."""


class Change(Frozen):
    origin: Origin
    files: tuple[FileChange, ...]
    """One for each path, sorted by path."""
    mandated: tuple[FileChange, ...] = ()
    """Copies, with text, of the excluded files that a mandatory rule covers. Only that rule's lenses see them."""
    revision: Revision | None = None
    """None when the code around the change cannot be read, as for a diff outside its repository."""
    labels: tuple[str, ...] = ()
    description: str = ""
    commits: tuple[CommitMessage, ...] = ()
    as_released: "Change | None" = Field(default=None, exclude=True, repr=False)
    """The change as release 0.1.0 read it, where that differs. Decisions from then hold digests of this text.

    It hides less, so it is only ever hashed: never stored, shown or sent.
    """

    @property
    def readable(self) -> tuple[FileChange, ...]:
        """The files that a model is shown."""
        return tuple(file for file in self.files if file.content == "text")

    @property
    def is_empty(self) -> bool:
        return all(file.content in ("excluded", "binary") for file in self.files)

    def revealing(self, paths: Set[str] | None = None) -> "Change":
        """Return the change with the text of these mandated files restored (default: all), for a mandatory lens."""
        read = {file.path: file for file in self.mandated if paths is None or file.path in paths}
        files = tuple(read.get(file.path, file) for file in self.files)
        return self.model_copy(
            update={"files": files, "as_released": self.as_released and self.as_released.revealing(paths)}
        )


class Excerpt(Frozen):
    """Code from the reviewed revision that a model is shown beside the diff."""

    path: str
    start: int
    end: int
    role: Literal["diff", "enclosing", "imports", "definition", "caller", "match", "lines"]
    name: str = ""
    text: str = ""
    """Lines `start` to `end`, joined by newlines. Left empty where a result only lists what was shown."""

    def without_text(self) -> "Excerpt":
        return self.model_copy(update={"text": ""})
