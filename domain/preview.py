"""What a review would do, worked out without calling a model."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.calls import Isolation
from lensgate.domain.change import Origin
from lensgate.domain.result import Coverage, ProfileRun
from lensgate.domain.stakeholder.plan import Bypass, Question


class PlannedCall(Frozen):
    name: str
    model: str
    input_tokens: int
    max_output_tokens: int
    cached: bool = False
    fits: bool = True
    input_cost_usd: float | None = None
    max_cost_usd: float | None = None
    """With the longest reply allowed. Both costs are None when the model has no known price."""


class PlannedLens(Frozen):
    lens: str
    mandatory: bool
    model: str
    isolation: Isolation
    reasons: tuple[str, ...]
    missing: tuple[str, ...]
    problem: str | None = None
    """Why it would give no result."""


class Preview(Frozen):
    schema_version: Literal[1] = 1
    dry_run: Literal[True] = True
    origin: Origin
    nothing_to_review: bool = False
    profiles: dict[str, ProfileRun] = {}
    house_rules: tuple[str, ...] = ()
    """The files of house rules that apply to the change."""
    lenses: tuple[PlannedLens, ...] = ()
    bypass: Bypass | None = None
    questions: tuple[Question, ...] = ()
    coverage: tuple[Coverage, ...] = ()
    """As it will be if every call succeeds."""
    calls: tuple[PlannedCall, ...] = ()
    """Those known in advance. Votes, safety checks and synthesis depend on what is found, and come on top."""
    input_tokens: int = 0
    input_cost_usd: float | None = None
    max_cost_usd: float | None = None
    """The three totals leave out calls that the cache will answer."""
    limit_warning: str | None = None
    """Set when a token or cost limit would stop some of the planned calls."""
    notices: tuple[str, ...] = ()
