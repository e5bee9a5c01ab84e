"""Save a backtest's cases as a corpus for `lensgate eval`."""

from pathlib import Path

from lensgate.adapters.git.history import blame
from lensgate.commands.backtest.mine import repaired_lines
from lensgate.commands.backtest.target import BacktestTarget, PreparedCase
from lensgate.commands.evaluation.add_case import CaseOptions, add_case
from lensgate.domain.errors import UsageError


def save_corpus(target: BacktestTarget, folder: Path) -> list[str]:
    """Write each case that can be labelled. Return what was written, and why any case was not."""
    skipped = []
    for prepared in target.cases:
        case = prepared.case
        try:
            options = CaseOptions(
                commit=case.commit,
                corpus=folder,
                repo=prepared.repo.root,
                harmless=not case.fix,
                labels=[_label(prepared)] if case.fix else [],
                labelled_by="the lines that its fix changed" if case.fix else "the absence of a later fix",
            )
            add_case(options)
        except UsageError as error:
            skipped.append(f"{case.name} is not saved. {error.message}")
    saved = f"Saved {len(target.cases) - len(skipped)} of {len(target.cases)} cases in {folder}."
    return [*skipped, f"{saved} Secrets are masked, but they hold your source code: read them before you share them."]


def _label(prepared: PreparedCase) -> str:
    """Return `FILE:LINE` for the first line that the commit added and its fix repaired."""
    case = prepared.case
    added = {
        (file.path, line.number) for file in prepared.job.change.readable for line in file.lines() if line.sign == "+"
    }
    for path, numbers in repaired_lines(prepared.fix.files if prepared.fix else ()).items():
        for commit, line in blame(prepared.repo, f"{case.commit}..{case.fix}^", path, numbers):
            if commit == case.commit and (path, line) in added:
                return f"{path}:{line}"
    raise UsageError("Its fix changes no line that it added, so place it with `lensgate eval add-case --label`.")
