"""The baseline of a backtest: one request with the diff alone, and no context, grounding or votes."""

from lensgate.domain.backtest.result import ScoredFinding
from lensgate.domain.base import Frozen, digest
from lensgate.domain.calls import Call, Request
from lensgate.domain.code_format import format_file
from lensgate.domain.job import Job
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.stages.pipeline import PLAIN_REVIEW
from lensgate.stages.prompting import fence, system_prompt

_REPLY_TOKENS = 16_000


class _Bug(Frozen):
    file: str
    line: int
    summary: str


class _Reply(Frozen):
    bugs: tuple[_Bug, ...]


def plain_call(job: Job) -> Call[list[ScoredFinding]]:
    """Build the request, for the model that is the first profile's finder."""
    endpoint = job.endpoints[job.config.voting_model(job.profiles[0], "finder")]
    diff = "\n\n".join(map(format_file, job.change.readable))
    request = Request(
        schema_name="plain_review",
        json_schema=closed_schema(_Reply),
        system=system_prompt("backtest/plain.md"),
        blocks=(fence("diff", diff),),
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )
    return Call(f"{PLAIN_REVIEW.name}:{digest(diff, length=4)}", PLAIN_REVIEW, endpoint, request, _parse)


def _parse(text: str) -> list[ScoredFinding]:
    return [
        ScoredFinding(id=digest(bug.file, str(bug.line), bug.summary, length=8), verdict="kept", **dict(bug))
        for bug in dict.fromkeys(parse_reply(text, _Reply, stricter=lambda reply: reply.bugs).bugs)
    ]
