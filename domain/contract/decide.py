"""Whether a contract passed, failed or is undecided, and what to tell its author."""

from collections.abc import Iterator, Sequence

from lensgate.domain.contract.reconcile import is_majority, reconcile
from lensgate.domain.contract.result import CheckResult, ContractResult, Detail, Judgement


def nothing_to_judge(title: str, veto: Sequence[str]) -> ContractResult:
    reason = "The change is empty, or holds only excluded and binary files, so nothing shows that the work was done."
    return ContractResult(passed=False, title=title, reasons=(reason,), feedback=reason, veto=tuple(veto))


def decide(
    title: str, checks: Sequence[CheckResult], judges: Sequence[Judgement], veto: Sequence[str], timestamp: str
) -> ContractResult:
    """It fails only if it would whatever the missing answers are, and passes only on the same terms."""
    panel = reconcile(judges, timestamp)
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
    """A provider's error is left out: no edit to the change would answer it."""
    for judge in judges:
        if not judge.passed and judge.error is None:
            yield f"{judge.lens}: {judge.feedback.strip() or judge.summary}"


def _detail_line(detail: Detail) -> str:
    place = f"{detail.file}:{detail.line}" if detail.file and detail.line else detail.file
    return f"- {detail.criterion}{f' ({place})' if place else ''}: {detail.message}"
