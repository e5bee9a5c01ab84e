"""A lens's outcome: its status, its findings and the gaps that it leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lensgate.domain.calls import Failure, FailureKind
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.result import CoverageStatus
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.result import LensRun, LensStatus, Safety
from lensgate.stages.stakeholder.analyse import Envelope, LensReply
from lensgate.stages.stakeholder.filter_findings import MAX_FINDINGS, FilteredFindings, shortlist
from lensgate.stages.stakeholder.route import some_paths

# Of several bundles, the worst speaks for the lens.
_WORST_STATUS: tuple[LensStatus, ...] = (
    "SAFETY_VALIDATION_FAILED",
    "CALL_FAILED",
    "MALFORMED_OUTPUT",
    "INSUFFICIENT_EVIDENCE",
    "FINDINGS",
    "NO_MATERIAL_FINDINGS",
)
_WORST_SAFETY: tuple[Safety, ...] = ("failed", "not_run", "passed_on_retry", "passed", "not_required")
_RETRY = "Run `lensgate retry`, or choose another model."


@dataclass(frozen=True)
class BundleResult:
    """The result of asking a lens about one bundle."""

    status: LensStatus
    safety: Safety
    detail: str = ""
    failure: FailureKind | None = None
    filtered: FilteredFindings = field(default_factory=FilteredFindings)
    reply: LensReply | None = None

    @property
    def retryable(self) -> bool:
        if self.failure:
            return worth_retrying((self.failure,))
        return self.status in ("MALFORMED_OUTPUT", "SAFETY_VALIDATION_FAILED")


@dataclass(frozen=True)
class LensOutcome:
    run: LensRun
    findings: tuple[LensFinding, ...] = ()
    gaps: tuple[Gap, ...] = ()
    read: dict[str, CoverageStatus] = field(default_factory=dict)


def failed(failure: Failure, safety: Safety, *, validator: bool = False) -> BundleResult:
    malformed = not validator and failure.kind in (FailureKind.UNUSABLE, FailureKind.TRUNCATED)
    what = "The safety check failed to run, so the lens's output is withheld" if validator else "The call failed"
    remedy = "Choose a model with a larger context window." if failure.kind is FailureKind.TOO_LARGE else _RETRY
    detail = f"{what} ({str(failure).rstrip('.')}). {remedy}"
    return BundleResult("MALFORMED_OUTPUT" if malformed else "CALL_FAILED", safety, detail, failure.kind)


def unsafe() -> BundleResult:
    detail = f"Two answers in a row broke the lens's safety directive and were discarded. {_RETRY}"
    return BundleResult("SAFETY_VALIDATION_FAILED", "failed", detail)


def answered(reply: LensReply, filtered: FilteredFindings, safety: Safety) -> BundleResult:
    """Return an answer's result. Findings count whatever its status says, and only unreadable ones are malformed."""
    status: LensStatus = "FINDINGS" if filtered.findings else "NO_MATERIAL_FINDINGS"
    detail = ""
    if not filtered.findings and (filtered.rejections or reply.malformed_lines):
        status, detail = "MALFORMED_OUTPUT", f"The lens proposed findings, and none was usable. {_RETRY}"
    elif reply.envelope.status == "INSUFFICIENT_EVIDENCE":
        status = "INSUFFICIENT_EVIDENCE"
        detail = "The lens could not judge the change from its bundle. Supply what it names as missing."
    return BundleResult(status, safety, detail, None, filtered, reply)


def needs_plain_reply(selection: Selection, result: BundleResult) -> bool:
    """Whether to ask a mandatory lens again. Recovered findings may block, but only a plain reply passes.

    It is asked even if one blocks: a person may clear that one, and should first see all that there are.
    """
    has_result = result.status in ("FINDINGS", "NO_MATERIAL_FINDINGS")
    return selection.mandatory and has_result and bool(result.reply and result.reply.recovered)


def with_plain_reply(recovered: BundleResult, plain: BundleResult) -> BundleResult:
    """Return the worse of two results for one bundle, with the findings of both."""
    worse = min(plain, recovered, key=lambda each: _WORST_STATUS.index(each.status))
    findings = (*recovered.filtered.findings, *plain.filtered.findings)
    return replace(worse, filtered=replace(worse.filtered, findings=findings))


def no_result(run: LensRun, *, retryable: bool = False, failures: tuple[FailureKind, ...] = ()) -> Gap:
    return Gap(
        reason=GapReason.LENS_NO_RESULT,
        lens=run.lens,
        detail=f"{run.status}: {run.detail}",
        failures=failures,
        gating=run.mandatory,
        mandatory=run.mandatory,
        retryable=retryable,
    )


def merge_bundle_results(
    run: LensRun, selection: Selection, results: Sequence[BundleResult], read: dict[str, CoverageStatus]
) -> LensOutcome:
    """Merge a lens's bundles. The worst sets its status, and the others' findings still show and gate."""
    worst = min(results, key=lambda each: _WORST_STATUS.index(each.status))
    findings, beyond = shortlist((finding for each in results for finding in each.filtered.findings), selection)
    replies = [each.reply for each in results if each.reply]
    lacking = [each.reply.envelope for each in results if each.reply and each.status == "INSUFFICIENT_EVIDENCE"]
    rejections = [rejection for each in results for rejection in each.filtered.rejections]
    where = f"Bundle {results.index(worst) + 1} of {len(results)}: " if len(results) > 1 and worst.detail else ""
    run = _with_lacking(run, lacking).model_copy(
        update={
            "status": worst.status,
            "detail": where + worst.detail,
            "bundles": len(results),
            "safety": min((each.safety for each in results), key=_WORST_SAFETY.index),
            "rejected": len(rejections),
            "below_threshold": sum(each.filtered.below_threshold for each in results),
            "beyond_limit": len(beyond),
            "malformed_lines": sum(reply.malformed_lines for reply in replies),
            "validation_errors": tuple(sorted(set(rejections))),
        }
    )
    if run.has_result:
        return LensOutcome(run, tuple(findings), tuple(_left_over(run, beyond)), read)
    failures = tuple(dict.fromkeys(each.failure for each in results if each.failure))
    gap = no_result(run, retryable=any(each.retryable for each in results), failures=failures)
    return LensOutcome(run, tuple(findings), (gap,))


def _with_lacking(run: LensRun, lacking: Sequence[Envelope]) -> LensRun:
    optional = (*run.missing_optional, *(name for each in lacking for name in each.missing_optional or ()))
    remedies = dict.fromkeys(each.what_would_make_actionable or "" for each in lacking)
    return run.model_copy(
        update={
            "missing_required": tuple(dict.fromkeys(name for each in lacking for name in each.missing_required or ())),
            "missing_optional": tuple(dict.fromkeys(optional)),
            "why_insufficient": " ".join(dict.fromkeys(each.why_insufficient or "" for each in lacking)).strip(),
            "what_would_make_actionable": " ".join(remedies).strip(),
        }
    )


def _left_over(run: LensRun, beyond: Sequence[LensFinding]) -> Iterator[Gap]:
    unread = [each.path for each in run.omissions if each.unreviewed and each.path]
    if unread:
        detail = f"The lens did not see all of {some_paths(tuple(unread))}. Review a smaller change to cover them."
        yield Gap(reason=GapReason.EVIDENCE_OMITTED, lens=run.lens, detail=detail)
    # Otherwise, deciding on the five that are shown would let through others that nobody has seen.
    if hidden := sum(finding.gating for finding in beyond):
        detail = (
            f"Beyond the {MAX_FINDINGS} findings shown, {hidden} more would gate. Fix those shown and review again."
        )
        yield Gap(reason=GapReason.FINDINGS_CAPPED, lens=run.lens, detail=detail, gating=True, mandatory=run.mandatory)
