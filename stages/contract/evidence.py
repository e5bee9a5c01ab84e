"""What every judge is shown."""

import re
import shlex
from collections.abc import Sequence

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.calls import Stage
from lensgate.domain.change import Change
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check, Contract
from lensgate.domain.listing import list_excerpt, list_file
from lensgate.domain.masking import mask
from lensgate.domain.settings import Config
from lensgate.stages.prompting import fence

SURROUNDINGS = Stage("contract-context", timeout_s=300)

# Of a check that passed, only the closing tally tells a judge anything: how many tests ran, or were skipped.
_TALLY_LINES = 5
# These differ on every run, and would keep the cache from ever answering.
_DURATION = re.compile(r"(?<![\w.])(?:\d{1,9}\.\d{1,9} ?(?:ms|s|secs?|seconds)|\d{1,9} ?ms)\b")
_TEMPORARY = re.compile(r"(?<![\w./])(?:/private)?/(?:tmp|var/folders)/[^\s'\":,)]+")


def evidence(contract: Contract, change: Change, config: Config, checks: Sequence[CheckResult]) -> tuple[str, ...]:
    ran = "\n\n".join(_list_check(check, result) for check, result in zip(config.checks, checks, strict=True))
    blocks = {
        "contract": _list_contract(contract),
        "guidelines": mask(config.guidelines),
        "diff": "\n\n".join(map(list_file, change.files)),
        "checks": ran or "The project has no checks.",
    }
    return tuple(fence(label, text) for label, text in blocks.items() if text)


def surroundings(code: CodeReader, change: Change, config: Config) -> str:
    """A block of the code that the change uses and is used by, or nothing."""
    excerpts = code.for_change(change.readable, config.limits.surrounding_tokens)
    return fence("surrounding-code", "\n\n".join(map(list_excerpt, excerpts))) if excerpts else ""


def _list_contract(contract: Contract) -> str:
    parts = {
        "Title": contract.title,
        "Background": contract.background,
        "Criteria, each after its id": "\n".join(f"[{c.id}] {c.description}" for c in contract.success_criteria),
        "Definition of done": contract.definition_of_done,
        "Non-goals": "\n".join(f"- {goal}" for goal in contract.non_goals),
    }
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text)


def _list_check(check: Check, result: CheckResult) -> str:
    command = check.command if isinstance(check.command, str) else shlex.join(check.command)
    ending = "was not run" if result.status == "not_run" else result.ending
    output = _TEMPORARY.sub("[temporary path]", _DURATION.sub("[duration]", result.output))
    lines = output.split("\n") if output else []
    # The bar keeps output from passing for another check's heading.
    shown = (f"| {line}" for line in (lines if result.failed else lines[-_TALLY_LINES:]))
    heading = f"=== {check.name} ({'required' if check.required else 'optional'}) {ending}"
    return "\n".join([heading, f"$ {mask(command)}", *shown])
