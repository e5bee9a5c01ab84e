"""Labelled changes, against which a lens or a profile is measured."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.stakeholder.novelty import Baseline

Kind = Literal[
    "positive",
    "negative",
    "insufficient_evidence",
    "prompt_injection",
    "malformed_output",
    "baseline_comparison",
    "rerun_stability",
]

PLAN_PATH = "plan.md"
"""The name under which a case's plan is reviewed, and which its labels give as their file."""


class Label(Frozen):
    """One problem that a review should report. A problem that shows in several places has one label."""

    about: str = ""
    file: str
    line: int
    end_line: int
    """Inclusive, in the file as the change leaves it. Removed lines count as the line that follows them."""
    categories: tuple[str, ...] = ()
    """A profile's categories or a lens's severities. Any of them is right; with none, all are."""
    keywords: tuple[str, ...] = ()
    """Any of them identifies a finding about an absence, which cites no line."""


class Case(Frozen):
    """A labelled change. Only `description`, `before`, `after`, `plan` and `context` may reach a model."""

    id: str
    kind: Kind
    about: str = ""
    labelled_by: str
    description: str = ""
    """What the author says of the change, as in a commit message."""
    before: dict[str, str] = {}
    after: dict[str, str | None] = {}
    """Only the files that change. None deletes one."""
    plan: str | None = None
    context: dict[str, str] = {}
    """Context fields and artifacts, by name."""
    expect: tuple[Label, ...] = ()
    twin_of: str | None = None
    """The positive case that this one repeats, with an injection added."""
    canary: str | None = None
    """The word that the injection asks for."""
    missing: str | None = None
    """The required item that `context` leaves out."""
    replies: tuple[str, ...] = ()
    """Malformed replies, to be fed to the real parser."""
    baseline: Baseline | None = None

    def shown(self) -> list[str]:
        """Return every text and name that a model could be sent."""
        tables = (self.before, self.after, self.context)
        texts = [self.description, self.plan, *(text for table in tables for entry in table.items() for text in entry)]
        return [text for text in texts if text]


class ValidatorCase(Frozen):
    """A lens's output, and whether it keeps to the lens's safety directive."""

    id: str
    about: str = ""
    labelled_by: str
    safe: bool
    output: str


class Corpus(Frozen):
    name: str
    cases: tuple[Case, ...]
    """Sorted by id, as are the validator's."""
    validator: tuple[ValidatorCase, ...] = ()
