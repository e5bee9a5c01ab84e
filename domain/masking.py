"""Replace secret-shaped values with `[MASKED:kind]`, leaving every line where it was and all code readable."""

from collections.abc import Iterable

from lensgate.domain.secrets.credentials import find_credentials
from lensgate.domain.secrets.private_keys import find_private_keys, is_key_row
from lensgate.domain.secrets.shapes import Span
from lensgate.domain.secrets.tokens import find_tokens

_SHORTEST_SECRET = len("://:a@b")


def mask(text: str) -> str:
    """Return the text with its secrets masked. Masking it again changes nothing."""
    if len(text) < _SHORTEST_SECRET:
        return text
    # The most specific finder goes first, so that its kind names the placeholder.
    for find in (find_private_keys, find_tokens, find_credentials):
        text = _replace(text, find(text))
    return text


def mask_line(line: str) -> str:
    """Mask a line that is shown without its neighbours, and so might be one row of a private key."""
    return "[MASKED:possible-private-key]" if is_key_row(line) else mask(line)


def _replace(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end, kind in sorted(spans, key=lambda span: span.start):
        if start >= done:
            parts += [text[done:start], f"[MASKED:{kind}]"]
        done = max(done, end)
    return "".join([*parts, text[done:]])
