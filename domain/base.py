"""The base class of the domain's models, and the digest function."""

import hashlib

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable value. Validators are built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True)


def digest(*parts: str | bytes, length: int = 64) -> str:
    """Return a stable hex digest. Bytes stand for parts that `digest_input` has already encoded."""
    sha = hashlib.sha256()
    for part in parts:
        sha.update(part if isinstance(part, bytes) else digest_input(part))
    return sha.hexdigest()[:length]


def digest_input(part: str) -> bytes:
    """Encode a part with its length first, so that moving text between parts changes their digest."""
    data = part.encode("utf-8", "surrogatepass")
    return b"%d:%b" % (len(data), data)
