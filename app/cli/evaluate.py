"""`lensgate eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from lensgate.cli import flags

if TYPE_CHECKING:
    from lensgate.commands.evaluation.evaluate import EvalProgress


class _RunByDefault(TyperGroup):
    """`eval NAME` is `eval run NAME`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_own = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_own else ["run", *args])


app = typer.Typer(
    cls=_RunByDefault,
    help="Measure a lens or a profile on labelled cases.\n\n`lensgate eval NAME` is short for `eval run NAME`.",
    no_args_is_help=True,
)

Repo = Annotated[Path | None, typer.Option(metavar="DIR", help="The repository.")]


@app.command()
def run(
    name: Annotated[str, typer.Argument(metavar="LENS|PROFILE", help="A stakeholder lens or a voting profile.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Takes every role. By default, yours.")] = None,
    relay: flags.Relay = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="What to print.")] = "text",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the calls and their cost; send none.")] = False,
    corpus: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own cases.")] = None,
    no_context: Annotated[bool, typer.Option("--no-context", help="Send no surrounding code.")] = False,
    concurrency: Annotated[int | None, typer.Option(metavar="N", help="Calls in flight, over all cases.")] = None,
    allow_degraded_lens_isolation: Annotated[
        bool, typer.Option("--allow-degraded-lens-isolation", help="Run a lens on a model that may use tools.")
    ] = False,
    repo: Repo = None,
    config: Annotated[Path | None, typer.Option(metavar="DIR", help="Read this folder in place of .lensgate/.")] = None,
) -> None:
    """Run a corpus through the real review, and score it.

    Exits 0 if the gate is passed, 1 if it is failed, and 4 if an outage left it without a verdict.
    """
    from lensgate.cli.console import emit, say
    from lensgate.cli.running import until_interrupted
    from lensgate.commands.evaluation import evaluate
    from lensgate.commands.evaluation.target import EvalOptions, resolve_target
    from lensgate.reports.evaluation.scores import render_estimate, render_evaluation

    options = EvalOptions(
        name=name,
        model=model,
        relay=relay,
        corpus=corpus,
        no_context=no_context,
        concurrency=concurrency,
        allow_degraded_lens_isolation=allow_degraded_lens_isolation,
        dry_run=dry_run,
        repo=repo,
        config=config,
    )
    target = resolve_target(options)
    if dry_run:
        emit(render_estimate(until_interrupted(evaluate.dry_run(target)), format))
        return
    say(f"Evaluating {target.subject.name} on {', '.join(target.endpoints)}, with the corpus {target.subject.corpus}")
    evaluation, record = until_interrupted(evaluate.evaluate(target, _progress()))
    emit(render_evaluation(evaluation, format))
    if record:
        say(f"The gate record is {record}")
    raise typer.Exit(evaluation.exit_code)


@app.command("add-case")
def add_case(
    commit: Annotated[str, typer.Argument(help="It is compared with its first parent.")],
    corpus: Annotated[Path, typer.Option(metavar="DIR", help="The folder to add it to.")],
    reverse: Annotated[bool, typer.Option("--reverse", help="The commit is a fix: undoing it is the defect.")] = False,
    harmless: Annotated[bool, typer.Option("--harmless", help="A review should report nothing.")] = False,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE:LINE[-END][:CATEGORY]", help="A defect that should be reported. Repeatable."),
    ] = None,
    keyword: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Identifies a finding that cites no line. Repeatable.")
    ] = None,
    context: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Adds to the project's product context.")
    ] = None,
    id: Annotated[str | None, typer.Option(metavar="NAME", help="By default, the commit's.")] = None,
    labelled_by: Annotated[str | None, typer.Option(metavar="WHO", help="Who chose the labels.")] = None,
    repo: Repo = None,
) -> None:
    """Turn a commit, or a reversed fix, into a case."""
    from lensgate.cli.console import emit, say
    from lensgate.cli.flags import parse_pairs
    from lensgate.commands.evaluation import add_case as command
    from lensgate.reports.safe import plain

    options = command.CaseOptions(
        commit=commit,
        corpus=corpus,
        reverse=reverse,
        harmless=harmless,
        labels=label or (),
        keywords=keyword or (),
        context=dict(parse_pairs(context, "--context", "KEY=VALUE")),
        id=id,
        labelled_by=labelled_by,
        repo=repo,
    )
    case, path, notices = command.add_case(options)
    places = ", ".join(f"{each.file}:{each.line}-{each.end_line}" for each in case.expect)
    around = len(case.before.keys() - case.after.keys())
    say(f"A {case.kind} case. Changed files: {len(case.after)}. Context files: {around}. Labels: {places or 'none'}.")
    for notice in (*notices, "Secrets are masked, but the file holds your source code: read it before you share it."):
        say(notice)
    emit(plain(str(path)))


def _progress() -> "EvalProgress":
    from lensgate.cli.console import say
    from lensgate.commands.evaluation.evaluate import EvalProgress

    class Lines(EvalProgress):
        def ran(self, name: str, done: int, total: int, lost: bool) -> None:
            say(f"  [{done:>{len(str(total))}}/{total}] {name}{': a call failed' if lost else ''}")

    return Lines()
