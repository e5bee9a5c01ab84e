"""Small calls and gateways for testing the model adapters."""

from functools import partial

from pydantic import BaseModel

from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.domain.calls import Call, CallFailed, ModelEndpoint, Price, Request, Stage
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.settings import Limits


class Vote(BaseModel):
    reasoning: str
    keep: bool


ROUTE = ModelEndpoint(
    model="anthropic/a", provider="anthropic", context_tokens=10_000, max_output_tokens=1000,
    price=Price(input=2, output=10),
)  # fmt: skip


def vote(text="a finding", endpoint=ROUTE, *, timeout_s=30, max_tokens=100, **fields):
    request = Request(
        schema_name="vote", json_schema=closed_schema(Vote), system="Judge the finding.",
        blocks=("shared code", text), cache_breakpoints=(1,), max_tokens=max_tokens,
    )  # fmt: skip
    return Call("vote:test", Stage("vote", timeout_s, 3), endpoint, request, partial(parse_reply, shape=Vote), **fields)


def gateway(model=None, folder=None, *, cache=False, slot=None, **limits):
    """With no `model`, the real providers. It never sleeps between attempts."""
    answers = AnswerStore(folder, read_cache=cache, write_cache=cache)
    return Gateway(Limits(**limits), answers, providers=model and (lambda _: model), slot=slot, backoff=lambda _: 0)


async def outcome(gate, call):
    """The answer, or the failure."""
    try:
        return await gate.ask(call)
    except CallFailed as failed:
        return failed.failure
