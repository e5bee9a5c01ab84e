"""What a caller asks for. Each field is the `lensgate review` flag of the same name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from lensgate.domain.change import Origin, Source
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Tolerance
from lensgate.domain.voting.profile import SEVERITIES, Severity

EngineName = Literal["direct", "prefect"]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options that may differ between the attempts of one run."""

    limits: Mapping[str, float] = field(default_factory=dict)
    allow_incomplete: bool = False
    allow_transient: bool = False
    engine: EngineName | None = None
    relay: str | Path | None = None
    post: bool = False
    post_stakeholder: bool = False
    post_reasoning: bool = False
    post_minor: bool = False

    def __post_init__(self) -> None:
        if self.engine not in (None, "direct", "prefect"):
            raise UsageError(f"There is no engine called {self.engine!r}.", "Use `direct` or `prefect`.")

    @property
    def tolerance(self) -> Tolerance:
        return "incomplete" if self.allow_incomplete else "transient" if self.allow_transient else "none"


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(RunOptions):
    repo: str | Path | None = None
    base: str | None = None
    head: str | None = None
    staged: bool = False
    diff: str | Path | None = None
    plan: str | Path | None = None
    pr: int | None = None
    untracked: bool = False
    labels: Sequence[str] = ()

    profiles: Sequence[str] = ()
    block_at: Severity | None = None
    candidates: Sequence[str | Path] = ()

    lens: Sequence[str] = ()
    lenses: Literal["recommended", "all"] | None = None
    lens_only: bool = False
    lens_draft: bool = False
    surfaces: Sequence[str] = ()
    context: Mapping[str, str] = field(default_factory=dict)
    no_mandatory_lenses: str | None = None
    allow_degraded_lens_isolation: bool = False
    yes: bool = False

    contract: str | Path | None = None
    run_checks: bool = False

    config: str | Path | None = None
    base_rules: bool = False
    model: str | None = None
    no_cache: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        # A string is a sequence too, and would be read one letter at a time.
        for name in ("labels", "profiles", "candidates", "lens", "surfaces"):
            if isinstance(value := getattr(self, name), str | Path):
                object.__setattr__(self, name, (value,))
        if self.lenses not in (None, "recommended", "all"):
            raise UsageError(f"--lenses takes `recommended` or `all`, not {self.lenses!r}.", "Name lenses with --lens.")
        if self.block_at not in (None, *SEVERITIES):
            raise UsageError(f"There is no severity called {self.block_at!r}.", "Use critical, major or minor.")
        if self.pr is not None and (type(self.pr) is not int or self.pr < 1):
            raise UsageError(f"--pr takes a request's number, not {self.pr!r}.", "For example: --pr 12")
        if self.run_checks and not self.contract:
            raise UsageError("Checks belong to the contract panel.", "Add --contract FILE, or drop --run-checks.")
        if self.base_rules and self.config:
            raise UsageError("--base-rules and --config each say which rules apply.", "Give one of them.")
        if self.plan and self.contract:
            raise UsageError("A plan is read by stakeholder lenses only.", "Drop --contract, or review a change.")

    @property
    def origin(self) -> Origin:
        """The change's origin, as far as the flags alone tell."""
        chosen: dict[Source, object] = {
            "plan": self.plan,
            "diff": self.diff,
            "staged": self.staged,
            "commits": self.head or self.pr,
        }
        source: Source = next((each for each, given in chosen.items() if given), "worktree")
        return Origin(source=source, base_ref=self.base, head_ref=self.head, request=self.pr)


def split_names(values: Sequence[str]) -> tuple[str, ...]:
    """Split comma-separated names, and drop repeats."""
    return tuple(dict.fromkeys(name.strip() for value in values for name in value.split(",") if name.strip()))
