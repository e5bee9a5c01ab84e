"""What tokens cost."""

from lensgate.domain.calls import Price


def cost_usd(
    price: Price | None, input_tokens: int, output_tokens: int, cache_read_tokens: int = 0, cache_write_tokens: int = 0
) -> float | None:
    """None, never zero, when the price is unknown. `input_tokens` includes those read from or written to a cache."""
    if price is None:
        return None
    plain = max(input_tokens - cache_read_tokens - cache_write_tokens, 0)
    read = price.input if price.cache_read is None else price.cache_read
    write = price.input if price.cache_write is None else price.cache_write
    total = plain * price.input + cache_read_tokens * read + cache_write_tokens * write + output_tokens * price.output
    return total / 1_000_000
