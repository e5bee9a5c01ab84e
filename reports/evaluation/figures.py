"""Format the rates, times, tables and paragraphs that the evaluation reports share."""

import textwrap
from collections.abc import Sequence

from lensgate.domain.evaluation.rates import Rate
from lensgate.reports.content.words import money
from lensgate.reports.safe import one_line

WIDTH = 100


def fraction(rate: Rate) -> str:
    return f"{rate.count}/{rate.sample}" if rate.sample else "no cases"


def percent_with_interval(rate: Rate) -> str:
    if rate.value is None or rate.interval is None:
        return ""
    low, high = rate.interval
    return f"{_percent(rate.value)}% ({_percent(low)}-{_percent(high)}%)"


def describe_rate(rate: Rate) -> str:
    return f"{fraction(rate)} {percent_with_interval(rate)}" if rate.sample else "none to count"


def seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.1f} s"


def cost(usd: float | None) -> str:
    return "no known price" if usd is None else money(usd)


def hanging_indent(head: str, text: str) -> str:
    wrapped = textwrap.wrap(text, max(WIDTH - len(head), 40), break_on_hyphens=False, break_long_words=False)
    return (head + f"\n{' ' * len(head)}".join(wrapped)).rstrip()


def labelled_rows(rows: dict[str, str], indent: str = "") -> str:
    width = max(map(len, rows), default=0) + 2
    return "\n".join(
        hanging_indent(f"{indent}{label:<{width}}", one_line(text)) for label, text in rows.items() if text
    )


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def bullets(title: str, items: Sequence[str], most: int = 8) -> str:
    more = [f"and {len(items) - most} more; --format json has them all"] if len(items) > most else []
    return (
        "\n".join([title, *(hanging_indent("  - ", one_line(item)) for item in (*items[:most], *more))])
        if items
        else ""
    )


def _percent(share: float) -> int:
    """Round a share to a percentage, giving 0 and 100 only for exactly none and all."""
    return round(100 * share) if share in (0, 1) else min(max(round(100 * share), 1), 99)
