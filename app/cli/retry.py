"""`lensgate retry`."""

from typing import TYPE_CHECKING, Annotated

import typer

from lensgate.cli import flags, posting
from lensgate.cli.console import emit, say

if TYPE_CHECKING:
    from lensgate.cli.output import ReportOutput
    from lensgate.domain.options import RunOptions

_WORST_FIRST = (1, 2, 3, 4, 0)


def retry(
    run: flags.Run = None,
    failed: Annotated[
        bool, typer.Option("--failed", help="Every run, of any project, that a retry could help.")
    ] = False,
    since: Annotated[str | None, typer.Option(metavar="AGE", help="With --failed: how far back, such as 2h.")] = None,
    repo: flags.Repo = None,
    relay: flags.Relay = None,
    post: posting.Post = False,
    post_stakeholder: posting.PostStakeholder = False,
    post_reasoning: posting.PostReasoning = False,
    post_minor: posting.PostMinor = False,
    summary: posting.Summary = None,
    format: flags.Format = "text",
    output: flags.Outputs = None,
    events: flags.Events = None,
    explain: flags.Explain = False,
    concurrency: flags.Concurrency = None,
    max_findings: flags.MaxFindings = None,
    max_tokens: flags.MaxTokens = None,
    max_cost_usd: flags.MaxCost = None,
    deadline_s: flags.Deadline = None,
    allow_incomplete: flags.AllowIncomplete = False,
    allow_transient: flags.AllowTransient = False,
    engine: flags.EngineFlag = None,
) -> None:
    """Ask again only the calls behind a run's gaps, then decide again."""
    given = dict(locals())

    from lensgate.cli.options import options_from
    from lensgate.cli.output import ReportOutput, check_writable, write_events
    from lensgate.cli.running import TerminalCaller
    from lensgate.commands.stored import run_named
    from lensgate.domain.errors import UsageError
    from lensgate.domain.options import RunOptions
    from lensgate.flows import review as flow

    out = ReportOutput.from_flags(format, output, explain)
    options = options_from(RunOptions, given)
    posting.check(options, summary)
    check_writable("--events", events)
    if failed or since:
        if run or output or summary or events or not (failed and since) or out.format not in ("text", "json"):
            raise UsageError(
                "--failed and --since go together, with no RUN, --output, --summary or --events, as text or json.",
                "For example: lensgate retry --failed --since 2h",
            )
        raise typer.Exit(_retry_all(since, options, out))
    caller = TerminalCaller(out)
    result = posting.write_summary(caller.run(flow.retry(run_named(run, repo), options, caller)), options, summary)
    out.show(write_events(result, events, repo))
    raise typer.Exit(result.exit_code)


def _retry_all(since: str, options: "RunOptions", out: "ReportOutput") -> int:
    """Retry the recent failed runs, with one line of text or JSON for each. Return the worst exit code."""
    from dataclasses import replace

    from lensgate.cli.running import TerminalCaller
    from lensgate.domain.errors import LensgateError
    from lensgate.flows import review as flow
    from lensgate.flows.retry import failed_since, is_of_request
    from lensgate.reports.safe import inert_json

    codes = []
    for run_id in failed_since(since):
        try:
            caller, own = TerminalCaller(out), replace(options, post=options.post and is_of_request(run_id))
            result = caller.run(flow.retry(run_id, own, caller), alone=False)
        except LensgateError as error:
            say(f"error: {run_id}: {error}")
            codes.append(error.exit_code)
            continue
        summary = f"{run_id}  {result.meta.project}  {result.outcome} (exit {result.exit_code})"
        emit(summary if out.format == "text" else inert_json(result.model_dump(mode="json"), one_line=True))
        codes.append(result.exit_code)
    say(f"Retried {len(codes)} run(s) from the last {since}.")
    return min(codes, key=_WORST_FIRST.index, default=0)
