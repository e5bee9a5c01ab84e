"""Replace secret-shaped values with `[MASKED:kind]`, leaving every line where it was and all code readable."""

from collections.abc import Callable, Iterable

from lensgate.domain.secrets.credentials import find_credentials
from lensgate.domain.secrets.private_keys import find_private_keys, is_key_row
from lensgate.domain.secrets.random_values import find_random_values
from lensgate.domain.secrets.shapes import Span
from lensgate.domain.secrets.tokens import find_tokens

_SHORTEST_SECRET = len("://:a@b")
_MOST_PASSES = 4
"""A placeholder can bring a name and a value together that the secret kept apart."""


def mask(text: str) -> str:
    """Return the text with its secrets masked. Masking it again changes nothing."""
    for _ in range(_MOST_PASSES):
        text, before = _mask(text, find_passwords), text
        if text == before:
            break
    return text


def mask_as_released(text: str) -> str:
    """Mask as release 0.1.0 did. Its decisions hold digests of the result, so these finders must not change."""
    return _mask(text, find_credentials)


def mask_line(line: str, mask: Callable[[str], str] = mask) -> str:
    """Mask a line that is shown without its neighbours, and so might be one row of a private key."""
    return "[MASKED:possible-private-key]" if is_key_row(line) else mask(line)


def find_passwords(text: str) -> list[Span]:
    """Find the secrets that only their context gives away."""
    return [*find_credentials(text), *find_random_values(text)]


def _mask(text: str, by_context: Callable[[str], Iterable[Span]]) -> str:
    if len(text) < _SHORTEST_SECRET:
        return text
    # The most specific finder goes first, so that its kind names the placeholder.
    for find in (find_private_keys, find_tokens, by_context):
        text = _replace(text, find(text))
    return text


def _replace(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end, kind in sorted(spans, key=lambda span: span.start):
        if start >= done:
            parts += [text[done:start], f"[MASKED:{kind}]"]
        done = max(done, end)
    return "".join([*parts, text[done:]])
