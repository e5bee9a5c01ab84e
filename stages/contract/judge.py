"""The contract judges' evidence, calls and replies."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.calls import Answer, Call, Failure, ModelEndpoint, Request, Stage
from lensgate.domain.change import Change
from lensgate.domain.code_format import format_excerpt, format_file
from lensgate.domain.contract.result import CheckResult, Detail, Judgement
from lensgate.domain.contract.terms import Check, Contract, ContractLens
from lensgate.domain.house_rules import format_house_rules
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.settings import Config
from lensgate.stages.pipeline import CHECK, JUDGE
from lensgate.stages.prompting import fence, fenced, system_prompt

REPLY_TOKENS = 8000
# Of a check that passed, only the closing tally tells a judge anything: how many tests ran, or were skipped.
_TALLY_LINES = 5
# These differ on every run, and would keep the cache from ever answering.
_DURATION = re.compile(r"(?<![\w.])(?:\d{1,9}\.\d{1,9} ?(?:ms|s|secs?|seconds)|\d{1,9} ?ms)\b")
_TEMPORARY = re.compile(r"(?<![\w./])(?:/private)?/(?:tmp|var/folders)/[^\s'\":,)]+")


class Point(BaseModel):
    criterion: str
    message: str
    file: str | None = None
    line: int | None = None
    passed: bool


class Verdict(BaseModel):
    """Models write fields in the schema's order, so the reasons come before the vote."""

    details: tuple[Point, ...] = ()
    summary: str
    feedback: str | None = None
    passed: bool


def planned_calls(job: Job) -> list[Call[Verdict]]:
    """Return the judges' calls as they would be if no check ran. Checks that do run add their output."""
    if job.contract is None or job.change.is_empty:
        return []
    around = surroundings(CodeReader(job.change.revision, job.config.exclude), job.change, job.config)
    return judge_calls(job, job.contract, [not_run(check, "") for check in job.config.checks], around)


def judge_calls(job: Job, contract: Contract, checks: Sequence[CheckResult], around: str) -> list[Call[Verdict]]:
    paths = [path for file in job.change.readable for path in file.paths]
    blocks = evidence(contract, job.change, job.config, checks)
    extras = (*fenced("guidelines", format_house_rules(job.house_rules, paths)), *filter(None, [around]))
    return [
        judge_call(lens, job.endpoints[job.config.judge_model(lens.id)], blocks, extras)
        for lens in job.config.contract.lenses
    ]


def judge_call(
    lens: ContractLens, endpoint: ModelEndpoint, evidence: Sequence[str], extras: Sequence[str]
) -> Call[Verdict]:
    """Build one judge's call, with all the evidence even if too large, and each extra block that has room."""
    request = Request(
        schema_name="verdict",
        json_schema=closed_schema(Verdict),
        system=system_prompt("contract/judge.md", {"lens": lens.id, "focus": lens.focus.strip()}),
        blocks=tuple(evidence),
        max_tokens=endpoint.reply_tokens(REPLY_TOKENS),
    )
    for block in extras:
        if (fuller := request.model_copy(update={"blocks": (*request.blocks, block)})).room(endpoint) >= 0:
            request = fuller
    return Call(
        name=f"{JUDGE.name}:{lens.id}",
        stage=JUDGE,
        endpoint=endpoint,
        request=request,
        parse=lambda reply: parse_reply(reply, Verdict, stricter=lambda verdict: not verdict.passed),
        lens=lens.id,
        gating=True,
    )


def judgement(lens: ContractLens, call: Call[Verdict], outcome: Answer[Verdict] | Failure) -> Judgement:
    if isinstance(outcome, Failure):
        said = Judgement(
            lens=lens.id,
            passed=False,
            summary=f"The {lens.id} lens gave no verdict ({outcome}).",
            error=str(outcome),
            error_kind=outcome.kind,
        )
    else:
        verdict = outcome.value
        said = Judgement(
            lens=lens.id,
            passed=verdict.passed,
            summary=verdict.summary,
            feedback=verdict.feedback or "",
            details=tuple(Detail(**point.model_dump()) for point in verdict.details),
        )
    model = (None if isinstance(outcome, Failure) else outcome.model) or call.endpoint.model
    source = {"model": model, "lens_version": lens.version, "call_key": call.request.key(call.endpoint)}
    return said.model_copy(update=source)


def evidence(contract: Contract, change: Change, config: Config, checks: Sequence[CheckResult]) -> tuple[str, ...]:
    ran = "\n\n".join(_list_check(check, result) for check, result in zip(config.checks, checks, strict=True))
    blocks = {
        "contract": _list_contract(contract),
        "guidelines": mask(config.guidelines),
        "diff": "\n\n".join(map(format_file, change.files)),
        "checks": ran or "The project has no checks.",
    }
    return tuple(fence(label, text) for label, text in blocks.items() if text)


def surroundings(code: CodeReader, change: Change, config: Config) -> str:
    """Return a block of the code that the change uses and is used by, or an empty string."""
    excerpts = code.for_change(change.readable, config.limits.surrounding_tokens)
    return fence("surrounding-code", "\n\n".join(map(format_excerpt, excerpts))) if excerpts else ""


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


def check_stage(check: Check) -> Stage:
    """Return the stage for one check. Its own timeout gives a result, and the stage's would end the review."""
    return replace(CHECK, timeout_s=check.timeout + CHECK.timeout_s)


def not_run(check: Check, why: str) -> CheckResult:
    return CheckResult(name=check.name, required=check.required, status="not_run", note=why)
