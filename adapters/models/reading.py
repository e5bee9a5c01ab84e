"""From a provider's reply to text that may be parsed and stored."""

import json
import re
from functools import cache

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, ProviderError, Reply
from lensgate.domain.calls import FailureKind
from lensgate.domain.masking import mask

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_SCALAR = r"(?<=[\s:,\[])(?:-?\d[\d.eE+-]*+|true|false|null)(?=\s*+[,\]}])"
_LENIENT = json.JSONDecoder(strict=False)
_LITERAL = re.compile(_STRING)
_JSON = re.compile(rf'(\{{(?=\s*+")(?:{_STRING}|[\s{{}}\[\],:]|{_SCALAR})*+)')


def _mask_literal(literal: str) -> str:
    try:
        value = _LENIENT.decode(literal) if "\\" in literal else literal[1:-1]
    except ValueError:
        return mask(literal)
    masked = mask(value)
    return literal if masked == value else json.dumps(masked)


def mask_reply(text: str) -> str:
    """JSON strings are masked decoded, one by one: escapes would hide a secret, and a match could swallow a quote."""
    masked = cache(_mask_literal)  # Keys repeat, and so does a model that is stuck in a loop.
    return "".join(
        _LITERAL.sub(lambda found: masked(found[0]), piece) if n % 2 else mask(piece)
        for n, piece in enumerate(_JSON.split(text))
    )


def whole_text(reply: Reply) -> str:
    """The masked text. Raises `ProviderError` unless the reply is complete."""
    data = reply.text.encode(errors="replace")
    if len(data) > MAX_REPLY_BYTES:
        raise ProviderError(FailureKind.UNUSABLE, "the reply is over the limit of 1 MiB")
    if reply.fault is FailureKind.TRUNCATED:
        raise ProviderError(reply.fault, "the reply was cut off at the token limit")
    if reply.fault is FailureKind.REFUSED:
        raise ProviderError(reply.fault, "the model declined to answer")
    if reply.fault:
        raise ProviderError(reply.fault, "the provider's response holds no finished reply")
    if not reply.text.strip():
        raise ProviderError(FailureKind.UNUSABLE, "the reply is empty")
    return mask_reply(data.decode())
