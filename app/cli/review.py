"""`lensgate review`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lensgate.cli import flags, posting


class LensGroup(StrEnum):
    recommended = "recommended"
    all = "all"


def _flag(panel: str) -> Any:
    def option(name: str, help: str) -> Any:
        flag, _, metavar = name.partition(" ")
        return typer.Option(flag, metavar=metavar or None, help=help, rich_help_panel=panel)

    return option


_change, _voting, _lenses, _contract, _models = map(
    _flag, ("The change", "Voting panel", "Stakeholder lenses", "Contract panel", "Models")
)
Many = list[str] | None


def review(
    described: Annotated[str | None, typer.Argument(hidden=True, metavar="LENS")] = None,
    base: Annotated[str | None, _change("--base REF", "Start at the merge base with this ref.")] = None,
    head: Annotated[str | None, _change("--head REF", "End at this ref, not the working tree.")] = None,
    staged: Annotated[bool, _change("--staged", "The index against HEAD.")] = False,
    diff: Annotated[str | None, _change("--diff FILE", "A unified diff; - is stdin.")] = None,
    plan: Annotated[Path | None, _change("--plan FILE", "A design document, for stakeholder lenses.")] = None,
    pr: Annotated[int | None, _change("--pr N", "A pull or merge request. In CI, that of the event.")] = None,
    untracked: Annotated[bool, _change("--untracked", "Send untracked files too.")] = False,
    labels: Annotated[Many, _change("--label L", "A label on the change. Repeatable.")] = None,
    repo: flags.Repo = None,
    profiles: Annotated[Many, _voting("--profile NAME", "Repeatable, or none. By default security and bugs.")] = None,
    block_at: Annotated[
        Literal["critical", "major", "minor"] | None,
        _voting("--block-at", "Let advisory profiles block, from this severity up."),
    ] = None,
    candidates: Annotated[
        Many, _voting("--candidates SARIF", "Put a scanner's results to the vote. Repeatable.")
    ] = None,
    lens: Annotated[Many, _lenses("--lens A,B", "Run these lenses. Also: list, describe NAME.")] = None,
    lenses: Annotated[LensGroup | None, _lenses("--lenses", "Those that the change triggers, or all.")] = None,
    lens_only: Annotated[bool, _lenses("--lens-only", "Skip the voting panel.")] = False,
    lens_draft: Annotated[bool, _lenses("--lens-draft", "Let a named DRAFT lens run.")] = False,
    surfaces: Annotated[Many, _lenses("--surface S", "Declare what the change touches. Repeatable.")] = None,
    context: Annotated[Many, _lenses("--context KEY=VALUE", "Supply a field or an artifact. Repeatable.")] = None,
    no_mandatory_lenses: Annotated[
        str | None, _lenses("--no-mandatory-lenses REASON", "Bypass the policy, on record.")
    ] = None,
    allow_degraded_lens_isolation: Annotated[
        bool, _lenses("--allow-degraded-lens-isolation", "Let optional lenses use a route that may have tools.")
    ] = False,
    yes: Annotated[bool, _lenses("--yes", "Ask nothing, and accept recommended lenses.")] = False,
    contract: Annotated[Path | None, _contract("--contract FILE", "Judge the change against this.")] = None,
    run_checks: Annotated[bool, _contract("--run-checks", "Run the checks, and so the reviewed code.")] = False,
    model: Annotated[str | None, _models("--model NAME", "For every role that has no model of its own.")] = None,
    relay: flags.Relay = None,
    config: Annotated[Path | None, _models("--config DIR", "Use this in place of .lensgate/.")] = None,
    base_rules: Annotated[bool, _models("--base-rules", "Ignore uncommitted edits to .lensgate/.")] = False,
    no_cache: Annotated[bool, _models("--no-cache", "Neither read nor write cached answers.")] = False,
    dry_run: Annotated[bool, _models("--dry-run", "Show the plan and its cost, and call no model.")] = False,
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
    """Review a change: by default, everything since the default branch.

    Exit codes: 0 pass, 1 fail, 2 bad input, 3 error, 4 incomplete, 130 interrupted.
    """
    given = dict(locals())
    if _registry_shortcut(lens or [], described):
        return

    from lensgate.cli.asking import TerminalAsker
    from lensgate.cli.console import interactive
    from lensgate.cli.options import options_from
    from lensgate.cli.output import ReportOutput, check_writable, write_events
    from lensgate.cli.running import TerminalCaller
    from lensgate.domain.options import ReviewOptions
    from lensgate.flows import review as flow

    out = ReportOutput.from_flags(format, output, explain)
    options = options_from(
        ReviewOptions, given | {"context": dict(flags.parse_pairs(context, "--context", "KEY=VALUE"))}
    )
    posting.check(options, summary)
    check_writable("--events", events)
    if dry_run:
        import asyncio

        from lensgate.commands.dry_run import preview

        out.show_preview(preview(asyncio.run(flow.prepare(options, TerminalCaller(out), dry_run=True))))
        return
    caller = TerminalCaller(out, TerminalAsker() if interactive() and not yes else None)
    result = posting.write_summary(caller.run(flow.review(options, caller), options.origin), options, summary)
    out.show(write_events(result, events, repo))
    raise typer.Exit(result.exit_code)


def _registry_shortcut(lens: list[str], described: str | None) -> bool:
    """Run `--lens list` or `--lens describe NAME` as the `lenses` command. Return whether it was either."""
    from lensgate.cli.lenses import describe_lens, list_lenses
    from lensgate.domain.errors import UsageError

    if lens == ["describe"]:
        if described is None:
            raise UsageError("--lens describe needs a name.", "`lensgate lenses list` shows them.")
        describe_lens(described)
    elif described is not None:
        raise UsageError(f"`review` takes no argument, but got {described!r}.", "Name a ref with --base or --head.")
    elif lens == ["list"]:
        list_lenses()
    return lens in (["list"], ["describe"])
