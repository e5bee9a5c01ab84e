"""`lensgate fix`."""

from typing import Annotated

from typer import Argument, Option

from lensgate.cli import decision_flags as flags


def fix(
    ids: Annotated[list[str], Argument(metavar="ID", help="A finding's id or fingerprint, or the start of one.")],
    yes: Annotated[bool, Option("--yes", help="Apply without asking.")] = False,
    run: flags.Run = None,
    file: flags.From = None,
    repo: flags.Repo = None,
) -> None:
    """Show findings' suggested fixes, and apply all of them to the working tree, or none."""
    import sys

    from lensgate.cli.asking import read_line
    from lensgate.cli.console import emit, interactive, say, wants_color
    from lensgate.commands.fix import plan_fixes
    from lensgate.commands.session import open_session
    from lensgate.domain.errors import UsageError
    from lensgate.reports.content.words import count
    from lensgate.reports.patch import terminal_diff

    plan = plan_fixes(open_session(run, file, repo), ids)
    for edit in plan.edits:
        emit(terminal_diff(edit.file.path, edit.replacements, color=wants_color(sys.stdout)))
    if not yes and not interactive():
        raise UsageError("Nothing was changed, as there is no terminal to confirm at.", "Add --yes to apply this diff.")
    if not yes and (read_line("Apply this? [y/N] ") or "").lower() not in ("y", "yes"):
        raise UsageError("Nothing was changed.")
    plan.apply()
    say(
        f"Changed {count(len(plan.edits), 'file')}. No voter has checked the new code: run your tests and review again."
    )
