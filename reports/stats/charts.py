"""The geometry of the page's charts. The template draws it, and escapes every label."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lensgate.domain.statistics import Figure, Pair, PanelStats, Period, Unit

SERIES = {"gating": "Gating", "advisory": "Kept, not gating", "not_kept": "Not kept"}


class Slice(NamedTuple):
    """Lengths here are percentages of the plot, so that a chart fills any width and its text keeps its size."""

    series: str
    top: float
    height: float


class Stack(NamedTuple):
    left: float
    width: float
    slices: list[Slice]
    title: str
    label: str


class ChartBar(NamedTuple):
    label: str
    text: str
    length: float | None
    """None when there is no figure, and `text` says why."""
    reach: float | None


class Cell(NamedTuple):
    pair: Pair | None
    strength: float
    """The size of phi, which shades the cell."""
    negative: bool


def ticks(largest: int) -> list[int]:
    """Round whole numbers from 0 to `largest` or just past it."""
    power = 10 ** max(0, math.floor(math.log10(max(largest, 1) / 4)))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= largest)
    return list(range(0, max(largest, 1) + step, step))


def stacks(periods: Sequence[Period], unit: Unit) -> tuple[list[Stack], list[int]]:
    scale = ticks(max((each.gating + each.advisory + each.not_kept for each in periods), default=0))
    slot, every = 100 / max(len(periods), 1), math.ceil(len(periods) / 5)
    width = min(slot * 0.76, 8)
    drawn = []
    for index, period in enumerate(periods):
        top, slices = 100.0, []
        for series in SERIES:
            height = 100 * getattr(period, series) / scale[-1]
            top -= height
            slices.append(Slice(series, top, height))
        counts = ", ".join(f"{getattr(period, series):,} {words.lower()}" for series, words in SERIES.items())
        name = f"{period.start:%b %Y}" if unit == "month" else f"{period.start.day} {period.start:%b}"
        label = name if index % every == every // 2 else ""
        drawn.append(Stack(slot * (index + 0.5) - width / 2, width, slices, f"{period.start}: {counts}", label))
    return drawn, scale


def bars(rows: Sequence[tuple[str, Figure, Figure | None]], write: Callable[[Figure], str]) -> list[ChartBar]:
    """Each row is a label, a value, and maybe a second value to mark beyond it."""
    largest = max((value for row in rows for value in row[1:] if isinstance(value, float)), default=0) or 1

    def share(value: Figure | None) -> float | None:
        return 100 * value / largest if isinstance(value, float) else None

    return [
        ChartBar(label, write(value) + (f" / {write(far)}" if isinstance(far, float) else ""), share(value), share(far))
        for label, value, far in rows
    ]


def matrix(panel: PanelStats, pairs: Sequence[Pair]) -> dict[str, list[Cell]]:
    own = {
        frozenset((pair.lens_a, pair.lens_b)): pair
        for pair in pairs
        if (pair.profile, pair.voters) == (panel.profile, panel.voters)
    }

    def cell(row: str, column: str) -> Cell:
        pair = own.get(frozenset((row, column)))
        phi = pair.phi if pair and isinstance(pair.phi, float) else 0
        return Cell(pair, abs(phi), phi < 0)

    lenses = panel.voters.split(", ")
    return {row: [cell(row, column) for column in lenses] for row in lenses}
