import asyncio
import json
import threading
from typing import Literal

import pytest
from pydantic import BaseModel

from lensgate.adapters.models import via_local
from lensgate.adapters.models.catalog import endpoint_problem, resolve_endpoint
from lensgate.adapters.models.provider import Reply
from lensgate.adapters.models.via_local import bounded_schema
from lensgate.domain.calls import FailureKind as Kind
from lensgate.domain.replies import closed_schema
from lensgate.stages.voting.find import Proposals
from lensgate.stages.voting.vote import VoteReply
from tests.support.calls import gateway, outcome, vote

TINY = "local/HuggingFaceTB/SmolLM2-135M-Instruct"


class Finding(BaseModel):
    line: int | None
    level: Literal["high", "low"]
    summary: str


class Findings(BaseModel):
    findings: list[Finding]


@pytest.mark.parametrize("max_tokens", [128, 512, 2048, 8192])
def test_the_longest_bounded_answer_fits(max_tokens):
    findings = bounded_schema(closed_schema(Findings), max_tokens)["properties"]["findings"]
    fields = findings["items"]["properties"]
    line, length = fields["line"]["anyOf"][0]["maximum"], fields["summary"]["maxLength"]
    answer = {"findings": [{"line": line, "level": "high", "summary": "x" * length}] * findings["maxItems"]}
    assert max_tokens / 4 < len(json.dumps(answer, separators=(",", ":"))) <= max_tokens
    assert "maxItems" not in json.dumps(closed_schema(Findings))


def test_no_code_is_asked_for_where_it_could_be_cut_off():
    asked = bounded_schema(closed_schema(Proposals), 1024)["properties"]["findings"]["items"]
    assert asked["required"] == list(asked["properties"])
    assert set(asked["required"]) == {"file", "line", "quote", "category", "summary", "recommendation", "also_at"}
    assert asked["properties"]["summary"]["maxLength"] == 120


def test_a_vote_cannot_be_null():
    assert bounded_schema(closed_schema(VoteReply), 1024)["properties"]["keep"] == {"type": "boolean"}


async def test_queueing_is_not_counted_against_the_timeout(monkeypatch):
    monkeypatch.setattr(via_local, "_runner", lambda *_: None)
    monkeypatch.setattr(via_local, "_generate", lambda *_: Reply("done"))
    monkeypatch.setattr(via_local, "_ONE_AT_A_TIME", lock := threading.Lock())
    with lock:
        queued = asyncio.create_task(
            via_local.LocalProvider().complete(resolve_endpoint(TINY, {})[0], vote().request, 1)
        )
        await asyncio.sleep(1.1)
    assert (await queued).text == "done"


async def test_the_real_model_gives_whole_answers_and_refuses_an_overflow(capfd):
    endpoint = resolve_endpoint(TINY, {})[0]
    if problem := endpoint_problem(endpoint):
        pytest.skip(problem)
    async with gateway() as gate:
        first = await outcome(gate, vote("Is `x = 1 / 0` a bug?", endpoint, max_tokens=64, timeout_s=300))
        if "could not be downloaded" in getattr(first, "detail", ""):
            pytest.skip(first.detail)
        # Digits take a token each, so this passes the estimate and not the model.
        overflow = await outcome(gate, vote("7" * 9000, endpoint, timeout_s=300))
    assert isinstance(first.value.keep, bool)
    assert 0 < gate.records[0].output_tokens <= 64
    assert (overflow.kind, gate.records[1].attempts) == (Kind.TOO_LARGE, 1)
    assert capfd.readouterr().out == ""
