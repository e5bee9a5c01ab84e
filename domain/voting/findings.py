"""A technical finding, from proposal to verdict."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from lensgate.domain.base import Frozen
from lensgate.domain.calls import FailureKind
from lensgate.domain.change import Excerpt
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.voting.lookups import Lookup, LookupResult
from lensgate.domain.voting.profile import Level, Severity
from lensgate.domain.voting.replacement import Replacement


class Proposal(Frozen):
    """A finder's claim, before code has checked that it points at the change."""

    file: str
    line: int
    quote: str
    category: str
    summary: str
    recommendation: str
    also_at: str | None = None
    """`PATH:LINE` of unchanged code in which the defect takes effect."""
    replacement: Annotated[str | None, BeforeValidator(lambda value: value if isinstance(value, str) else None)] = None
    replaces: Annotated[str | None, BeforeValidator(lambda value: None if value is None else str(value))] = None
    """New text, and the `FIRST-LAST` that it is for if not the cited line. A malformed pair must not void the claim."""


class Candidate(Frozen):
    """A scanner's result, read from SARIF."""

    tool: str
    rule: str
    file: str
    """Relative to the repository's root where the report allows."""
    line: int
    end_line: int
    message: str
    help: str = ""
    cwes: tuple[str, ...] = ()
    """Such as `CWE-89`, where the rule names any."""


class Vote(Frozen):
    lens: str
    lens_version: str = ""
    model: str
    keep: bool | None
    """None when the vote failed."""
    severity: Severity | None = None
    reasoning: str = ""
    error: str | None = None
    error_kind: FailureKind | None = None
    call_key: str = ""
    """The `key` of its entry in `meta.calls`."""
    context: tuple[Excerpt, ...] = ()
    """The surrounding code that this voter saw, without its text."""
    lookups: tuple[LookupResult, ...] = ()
    """What it asked for and was served, likewise."""
    repeats: bool | None = None
    """Whether the finding repeats an earlier claim, if the voter was shown any."""
    claim: int | None = None
    """Which of several, from 1."""


class Trace(Frozen):
    """How the next review finds a kept finding again, and tells whether anything that bears on it has changed."""

    line: str = ""
    near: tuple[str, ...] = ()
    code: str = ""
    """Digests of the cited line, of its neighbours, and of the code that holds it."""
    names: str = ""
    """Those of the definitions around it."""
    seen: str = ""
    """A digest of what its voters saw. Empty if the panel must be asked again."""
    lookups: tuple[Lookup, ...] = ()
    diffs: tuple[str, ...] = ()
    """What they asked for, and the other files whose changes they were shown."""
    base_ref: str = ""
    """The target branch that it was last kept against, if any. See `Recall.target`."""
    run: str = ""
    """The run that last kept it."""


class Finding(Frozen):
    id: str
    """Unique in a run: the fingerprint's first characters, with a suffix where identical lines share one."""
    fingerprint: str
    profile: str
    file: str
    line: int
    """In the new file. For a removed line, the place where it stood."""
    side: Literal["added", "removed", "context", "file"] = "added"
    """What the cited line is. `file` when the change has no lines, as in a rename."""
    old_line: int | None = None
    old_file: str | None = None
    """The cited line's number in the old file unless it was added, and that file's name if it differs."""
    category: str
    summary: str
    recommendation: str
    evidence: str
    """Cut from the diff by code: rows of `NUMBER SIGN TEXT`."""
    quote_matched: bool = True
    source: str = "finder"
    """`finder`, or `TOOL:RULE` for a scanner's candidate."""
    confidence: Level | None = None
    severity: Severity | None = None
    """The median of the keep votes'. It says how bad the defect is, and `confidence` how many voters believe in it."""
    votes: tuple[Vote, ...] = ()
    also_at: Excerpt | None = None
    """Unchanged code in which the defect takes effect, such as a caller. Cut from the repository by code."""
    also_at_line: int | None = None
    identity: str = ""
    """The same in every run, wherever its lines move. See `domain.identity`."""
    code_digest: str = ""
    """What a decision on this finding is bound to."""
    decision: AppliedDecision | None = None
    gating: bool = False
    """It makes the review fail: kept at or above `fail_on` and `block_at`, and cleared by no decision."""
    replacement: Replacement | None = None
    """The finder's fix. In a result, only a kept finding has one, and only if it passed the checks."""
    history: Literal["new", "open", "fixed", "outdated"] | None = None
    """`open` if it was carried from an earlier review. None if this branch or request has had no review before."""
    late: bool = False
    """It is minor, and was first found on code that an earlier review had read. It gets no comment."""
    rechecks: tuple[Vote, ...] = ()
    """This review's votes on whether a carried finding is still there."""
    repeats: tuple[str, ...] = ()
    """Digests of the earlier claims that its voters said it repeats."""
    trace: Trace | None = None
