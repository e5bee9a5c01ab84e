"""Whether a contract passed, failed or is undecided, and what to tell its author."""

from collections.abc import Iterator, Sequence

from lensgate.domain.calls import FailureKind
from lensgate.domain.change import Change
from lensgate.domain.contract.result import CheckResult, ContractResult, Detail, Judgement, LensVerdict, Panel
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.result import PanelCoverage


def is_majority(passes: int, total: int) -> bool:
    return passes > total - passes


def count_votes(verdicts: Sequence[Judgement], timestamp: str) -> Panel:
    """Count the votes. Only a judge's `passed` is its vote, and its failed details are kept either way."""
    if not verdicts:
        raise ValueError("A panel needs at least one verdict.")
    total = len(verdicts)
    failing = [verdict for verdict in verdicts if not verdict.passed]
    passes = total - len(failing)
    objections = (verdict.feedback.strip() or verdict.summary for verdict in failing)
    return Panel(
        passed=is_majority(passes, total),
        # In integers, because `round` sends halves to the even side.
        score=(200 * passes + total) // (2 * total),
        summary=f"Panel verdict: {passes}/{total} lenses passed",
        feedback="\n".join(objections) if failing else "All lenses passed.",
        details=_failed_details(verdicts),
        timestamp=timestamp,
        lensVerdicts=tuple(LensVerdict(lens=each.lens, passed=each.passed, summary=each.summary) for each in verdicts),
    )


def _failed_details(verdicts: Sequence[Judgement]) -> tuple[Detail, ...]:
    first: dict[tuple[str, str], Detail] = {}
    for verdict in verdicts:
        for detail in verdict.details:
            if not detail.passed:
                first.setdefault((detail.criterion, detail.message), detail)
    return tuple(first.values())


def nothing_to_judge(title: str, veto: Sequence[str]) -> ContractResult:
    reason = "The change is empty, or holds only excluded and binary files, so nothing shows that the work was done."
    return ContractResult(passed=False, title=title, reasons=(reason,), feedback=reason, veto=tuple(veto))


def contract_verdict(
    title: str, checks: Sequence[CheckResult], judges: Sequence[Judgement], veto: Sequence[str], timestamp: str
) -> ContractResult:
    """Decide the contract. It passes or fails only if no missing answer could change that, else is undecided."""
    panel = count_votes(judges, timestamp)
    failures = tuple(_failures(checks, judges, veto))
    reasons = failures or tuple(_doubts(checks, judges, veto))
    advice = [*reasons, *_check_output(checks), *_objections(judges), *map(_detail_line, panel.details)]
    return ContractResult(
        passed=False if failures else None if reasons else True,
        title=title,
        reasons=reasons,
        feedback="\n".join(advice) or "The contract is met.",
        checks=tuple(checks),
        panel=panel,
        judges=tuple(judges),
        veto=tuple(veto),
    )


def _failures(checks: Sequence[CheckResult], judges: Sequence[Judgement], veto: Sequence[str]) -> Iterator[str]:
    yield from (_check_line(check) for check in checks if check.required and check.failed)
    against = [judge.lens for judge in judges if not judge.passed and judge.error is None]
    if not is_majority(len(judges) - len(against), len(judges)):
        yield f"No majority passed the change: {len(against)} of {len(judges)} lenses failed it ({', '.join(against)})."
    yield from (f"The {lens} lens has a veto, and failed the change." for lens in against if lens in veto)


def _doubts(checks: Sequence[CheckResult], judges: Sequence[Judgement], veto: Sequence[str]) -> Iterator[str]:
    yield from (_check_line(check) for check in checks if check.required and check.status == "not_run")
    silent = [judge.lens for judge in judges if judge.error is not None]
    if not is_majority(sum(judge.passed for judge in judges), len(judges)):
        yield f"The majority depends on lenses that gave no verdict ({', '.join(silent)})."
    heard = {judge.lens for judge in judges if judge.error is None}
    yield from (f"The {lens} lens has a veto, and gave no verdict." for lens in veto if lens not in heard)


def _check_line(check: CheckResult) -> str:
    return f"The {'required' if check.required else 'optional'} check {check.name} {check.ending}."


def _check_output(checks: Sequence[CheckResult]) -> Iterator[str]:
    for check in checks:
        if check.failed and not check.required:
            yield _check_line(check)
        if check.failed and check.output:
            yield f"Output of {check.name}:\n{check.output}"


def _objections(judges: Sequence[Judgement]) -> Iterator[str]:
    """Yield the feedback of the judges that voted against. Provider errors are left out, as no edit answers them."""
    for judge in judges:
        if not judge.passed and judge.error is None:
            yield f"{judge.lens}: {judge.feedback.strip() or judge.summary}"


def _detail_line(detail: Detail) -> str:
    place = f"{detail.file}:{detail.line}" if detail.file and detail.line else detail.file
    return f"- {detail.criterion}{f' ({place})' if place else ''}: {detail.message}"


def contract_coverage(result: ContractResult, change: Change) -> PanelCoverage:
    # Every judge is shown the whole change, so one answer means that all of it was read.
    read = change.readable if any(judge.error is None for judge in result.judges) else ()
    return PanelCoverage(
        gaps=tuple(_gaps(result)), read={file.path: "reviewed" for file in read}, notices=tuple(_notices(result))
    )


def _gaps(result: ContractResult) -> Iterator[Gap]:
    undecided = result.passed is None
    for check in result.checks:
        if check.required and check.status == "not_run":
            # Not retryable: a retry has the same flags and the same pinned change.
            yield Gap(reason=GapReason.CHECKS_NOT_RUN, detail=_check_line(check), gating=undecided)
    for judge in result.judges:
        if kind := judge.error_kind:
            yield Gap(
                reason=GapReason.REQUEST_TOO_LARGE if kind is FailureKind.TOO_LARGE else GapReason.JUDGE_FAILED,
                lens=judge.lens,
                detail=f"The contract's {judge.lens} lens gave no verdict ({judge.error}).",
                failures=(kind,),
                gating=undecided,
                retryable=worth_retrying((kind,)),
            )


def _notices(result: ContractResult) -> Iterator[str]:
    for check in result.checks:
        if not check.required and check.status == "not_run":
            yield _check_line(check)
    for judge in result.judges:
        if judge.passed and not all(detail.passed for detail in judge.details):
            yield (
                f"The contract's {judge.lens} lens passed the change but marked a detail as failed. "
                "Its vote counts as a pass, and the detail is listed."
            )
