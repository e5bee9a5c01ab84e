"""The lenses and context that routing and preflight choose before any lens runs."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.stakeholder.lens import StakeholderLens

Provenance = Literal["explicit_context", "checked_in_artifact", "code_inferred"]


class Selection(Frozen):
    lens: StakeholderLens
    mandatory: bool = False
    reasons: tuple[str, ...] = ()
    """Why it was selected, in words for the report."""
    mandated_files: tuple[str, ...] = ()
    """The changed files that matched a mandatory rule. The lens must see all of them."""
    triggering_files: tuple[str, ...] = ()
    """The changed files that matched the lens's own triggers."""
    missing: tuple[str, ...] = ()
    """The required items that nobody supplied."""


class Bypass(Frozen):
    reason: str
    lenses: tuple[str, ...]
    rules: tuple[str, ...]


class ContextItem(Frozen):
    name: str
    provenance: Provenance
    path: str | None = None
    start: int = 1
    """The line of `path` at which the text begins."""
    text: str = ""
    """Left empty where a result only lists what was supplied."""


class Question(Frozen):
    item: str
    lenses: tuple[str, ...]
    missing: str
    why: str
    how: str


class StakeholderPlan(Frozen):
    routing: Literal["mandatory", "named", "recommended", "all"]
    selections: tuple[Selection, ...] = ()
    bypass: Bypass | None = None
    context: tuple[ContextItem, ...] = ()
    questions: tuple[Question, ...] = ()
    """The ones still unanswered."""
    questions_asked: int = 0
    allow_degraded_isolation: bool = False
