"""One judge's call, and its verdict."""

from collections.abc import Sequence

from pydantic import BaseModel

from lensgate.domain.calls import Answer, Call, Failure, Request, Route, Stage
from lensgate.domain.contract.result import Detail, Judgement
from lensgate.domain.contract.terms import ContractLens
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.stages.prompting import system_prompt

JUDGE = Stage("judge", timeout_s=300, attempts=3)
REPLY_TOKENS = 8000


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


def judge_call(lens: ContractLens, route: Route, evidence: Sequence[str], surroundings: str) -> Call[Verdict]:
    """The evidence goes whole, even if it is then too large. The surroundings go only if there is room."""
    request = Request(
        schema_name="verdict",
        json_schema=closed_schema(Verdict),
        system=system_prompt("contract/judge.md", {"lens": lens.id, "focus": lens.focus.strip()}),
        blocks=tuple(evidence),
        max_tokens=route.reply_tokens(REPLY_TOKENS),
    )
    fuller = request.model_copy(update={"blocks": (*evidence, surroundings)})
    return Call(
        name=f"{JUDGE.name}:{lens.id}",
        stage=JUDGE,
        route=route,
        request=fuller if surroundings and fuller.room(route) >= 0 else request,
        parse=lambda reply: parse_reply(reply, Verdict),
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
    source = {"model": call.route.model, "lens_version": lens.version, "call_key": call.request.key(call.route)}
    return said.model_copy(update=source)
