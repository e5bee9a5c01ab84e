"""Answers through files: each request is written to a folder, and a later run reads its reply from there."""

import asyncio
import json
from pathlib import Path

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, ProviderError, Reply
from lensgate.adapters.store.home import write_private
from lensgate.domain.base import digest
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request
from lensgate.domain.errors import StoreError
from lensgate.domain.relay import NO_REPLY
from lensgate.domain.text import decode

_REQUEST = """\
# Request {id}

Answer from this file alone, in a fresh context. Open no other file: other requests and replies must stay unseen.
Write the reply, one JSON object and nothing else, to `{id}.reply.json` in this folder.

# Instructions

{system}

# Reply schema

```json
{schema}
```

# User message

{user}
"""


class RelayProvider:
    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        return await asyncio.to_thread(_exchange, Path(endpoint.api_base or ""), request)

    async def aclose(self) -> None: ...


def _exchange(folder: Path, request: Request) -> Reply:
    """Return the reply if it is there, and otherwise raise. The id is a digest, so no reply outlives its request."""
    name = f"{request.role or request.schema_name}-{digest(request.model_dump_json(), request.sample, length=16)}"
    asked, answered = folder / f"{name}.request.md", folder / f"{name}.reply.json"
    try:
        if not asked.exists():
            text = _REQUEST.format(
                id=name, system=request.system, schema=json.dumps(request.json_schema), user=request.user
            )
            write_private(asked, text.encode(errors="replace"))
        with answered.open("rb") as file:
            return Reply(decode(file.read(MAX_REPLY_BYTES + 1)), file=str(answered))
    except FileNotFoundError:
        raise ProviderError(FailureKind.AWAITED, f"{NO_REPLY} {asked}") from None
    except (OSError, StoreError) as error:
        raise ProviderError(FailureKind.AWAITED, f"{answered} cannot be used: {error}") from None
