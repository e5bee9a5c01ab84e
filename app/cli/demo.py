"""`lensgate demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from lensgate.cli.console import say

EMBEDDED = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
_CAVEAT = (
    "This 135M-parameter model shows the machinery and cannot judge code: ignore its findings and its votes.\n"
    "Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY to see a real review."
)
_VERDICTS = (0, 1, 4)


def demo(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="By default yours, or a tiny embedded one.")] = None,
) -> None:
    """Build a small repository with two planted problems, and review it.

    Exits 0 when the pipeline ran, whatever the review decided.
    """
    import tempfile

    from lensgate import example
    from lensgate.adapters.config.load import load_local
    from lensgate.adapters.models.catalog import default_model

    model = model or default_model(load_local(None)) or EMBEDDED
    folder = Path(tempfile.mkdtemp(prefix="lensgate-demo-"))
    repo, report = folder / "shop", folder / "ruff.sarif"
    repo.mkdir()
    example.build(repo)
    example.scan(repo, report)

    arguments = ["review", "--repo", str(repo), "--profile", "security", "--candidates", str(report), "--model", model]
    say(
        f"The branch in {repo} adds an SQL injection, and an unaudited\n"
        "export under a rule that makes the insider-abuse lens mandatory. ruff's security results join the vote.\n"
    )
    if model == EMBEDDED:
        say(f"Using {EMBEDDED} (270 MB, downloaded once).\n{_CAVEAT}\n")
    say(f"$ lensgate {shlex.join(arguments)}\n")

    code = context.find_root().command.main(arguments, prog_name="lensgate", standalone_mode=False)

    say(f"\nThe review exited with {code}. To run it again:\n  lensgate {shlex.join(arguments)}")
    if model == EMBEDDED:
        say(_CAVEAT)
    raise typer.Exit(0 if code in _VERDICTS else code)
