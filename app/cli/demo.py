"""`lensgate demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from lensgate.cli.console import interactive, say

EMBEDDED = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
_EMBEDDED_DEADLINE_S = 86_400
"""The download counts against the deadline, and may be slow. Each call still has its own timeout."""
_INTRODUCTION = """\
Its branch has two planted problems:
  1. An SQL injection. The model and ruff both look for it, and the model votes three times on each finding.
  2. A customer export that skips the audit log. The example's policy requires the insider-abuse lens,
     which asks the model how staff could misuse a change to admin code.
"""
_CAVEAT = "The embedded model is too small to judge code: it shows how a review runs, and what it gets right is luck."
_VERDICTS = {
    0: "nothing blocks the change",
    1: "a finding blocks the change",
    4: "an answer is missing or unusable, and what was not reviewed never passes",
}


def demo(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="By default yours, or a tiny embedded one.")] = None,
) -> None:
    """Build a small repository with two planted problems, and review it.

    With no key, it asks before it uses an agent program or Ollama. Exits 0 when the pipeline ran, whatever the review
    decided.
    """
    import shutil
    import tempfile

    from lensgate import example
    from lensgate.adapters.config.load import load_local
    from lensgate.adapters.models.at_hand import models_at_hand
    from lensgate.adapters.models.catalog import default_model
    from lensgate.commands.stored import load_result
    from lensgate.domain.outcome import Exit

    config = load_local(None)
    model = model or default_model(config)
    offers = {} if model else {name: cost for name, cost in models_at_hand().items() if config.allows(name)}
    model = model or _accepted(offers) or EMBEDDED
    folder = Path(tempfile.mkdtemp(prefix="lensgate-demo-"))
    repo, report = folder / "shop", folder / "ruff.sarif"
    repo.mkdir()
    example.build(repo)
    example.scan(repo, report)

    arguments = ["review", "--repo", str(repo), "--profile", "security", "--candidates", str(report), "--model", model]
    say(f"The example is in {repo}.\n{_INTRODUCTION}")
    if model == EMBEDDED:
        arguments += ["--deadline-s", str(_EMBEDDED_DEADLINE_S)]
        say(f"Using {EMBEDDED}: a 270 MB download, once, and then\na few minutes on the CPU.\n")
    say(f"$ lensgate {shlex.join(arguments)}\n")

    code = context.find_root().command.main(arguments, prog_name="lensgate", standalone_mode=False)

    if code in _VERDICTS:
        say(f"\nThe review exited with {code}: {_VERDICTS[code]}.")
        say("\n  ".join(["\nThe planted problems:", *example.score(load_result(repo=repo))]))
    if model == EMBEDDED and code != Exit.INTERRUPTED:
        program = "lensgate" if shutil.which("lensgate") else shlex.quote(sys.argv[0])
        real = f"{program} demo --model {next(iter(offers))}" if offers else f"ANTHROPIC_API_KEY=... {program} demo"
        say(f"\n{_CAVEAT}\nFor a real review:\n  {real}")
    raise typer.Exit(0 if code in _VERDICTS else code)


def _accepted(offers: dict[str, str]) -> str | None:
    """Offer each model in turn. Nothing is spent without a yes, so nothing is spent away from a terminal."""
    from lensgate.cli.asking import read_line

    for model, cost in offers.items() if interactive() else ():
        if (read_line(f"Review with {model}? About ten calls, {cost}. [y/N] ") or "").lower() in ("y", "yes"):
            return model
    return None
