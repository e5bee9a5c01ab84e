"""The contract panel's part of a result."""

from typing import Literal

from pydantic import Field

from lensgate.domain.base import Frozen
from lensgate.domain.calls import FailureKind


class CheckResult(Frozen):
    name: str
    required: bool
    status: Literal["passed", "failed", "timed_out", "could_not_start", "not_run"]
    exit_code: int | None = None
    output: str = ""
    """Masked and bounded."""
    duration_s: float = 0
    note: str = ""
    """Why it was ended, could not start or was not run."""

    @property
    def failed(self) -> bool:
        return self.status not in ("passed", "not_run")

    @property
    def ending(self) -> str:
        """Describe the status, as the rest of a sentence that starts with the check's name."""
        words = "was not run" if self.status == "not_run" else self.status.replace("_", " ")
        if self.note:
            return f"{words}: {self.note}"
        return f"{words} with exit code {self.exit_code}" if self.exit_code else words


class Detail(Frozen):
    criterion: str
    passed: bool
    message: str
    file: str | None = None
    line: int | None = None


class LensVerdict(Frozen):
    lens: str
    passed: bool
    summary: str


class Judgement(LensVerdict):
    """One judge's full answer. If its call failed, `passed` is false and `error` is set."""

    feedback: str = ""
    details: tuple[Detail, ...] = ()
    model: str = ""
    lens_version: str = ""
    call_key: str = ""
    error: str | None = None
    error_kind: FailureKind | None = None


class Panel(Frozen):
    passed: bool
    score: int
    summary: str
    feedback: str
    details: tuple[Detail, ...]
    evaluator: Literal["panel"] = "panel"
    timestamp: str
    lens_verdicts: tuple[LensVerdict, ...] = Field(default=(), alias="lensVerdicts")


class ContractResult(Frozen):
    passed: bool | None
    """None when it is undecided."""
    title: str = ""
    reasons: tuple[str, ...] = ()
    """Why it failed or is undecided."""
    feedback: str = ""
    """The reasons, the failed checks' output and the judges' objections, as one text."""
    checks: tuple[CheckResult, ...] = ()
    panel: Panel | None = None
    """None when there was nothing to judge."""
    judges: tuple[Judgement, ...] = ()
    veto: tuple[str, ...] = ()
