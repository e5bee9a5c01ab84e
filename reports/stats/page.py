"""The statistics as one self-contained HTML file. This computes the charts' geometry, and the template draws it."""

import math
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from lensgate.domain.statistics import Figure, LensPair, PanelStats, Period, Statistics, Unit
from lensgate.reports.safe import one_line
from lensgate.reports.stats import tables
from lensgate.reports.stats.conclusions import answers

SERIES = {"gating": "Gating", "advisory": "Kept, not gating", "not_kept": "Not kept"}


class BarSegment(NamedTuple):
    """One series of a stacked bar. Lengths are percentages, so a chart fills any width and its text keeps its size."""

    series: str
    top: float
    height: float


class StackedBar(NamedTuple):
    left: float
    width: float
    slices: list[BarSegment]
    title: str
    label: str


class ChartBar(NamedTuple):
    label: str
    text: str
    length: float | None
    """The bar's length, or None if there is no figure, in which case `text` says why."""
    reach: float | None


class MatrixCell(NamedTuple):
    pair: LensPair | None
    strength: float
    """The size of phi, which shades the cell."""
    negative: bool


def render_page(stats: Statistics) -> str:
    folder = files(__package__)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_template_value
    )
    paid = [lens for lens in stats.lenses if lens.paid_calls]
    columns, scale = stacks(stats.timeline, stats.timeline_unit)
    return environment.from_string(folder.joinpath("page.html.jinja").read_text("utf-8")).render(
        style=Markup(folder.joinpath("page.css").read_text("utf-8")),
        stats=stats,
        words=tables,
        answers=answers(stats.conclusions),
        series=SERIES,
        stacks=columns,
        scale=scale,
        costs=_bars([(lens.name, lens.mean_cost_usd, None) for lens in paid], tables.dollars),
        latencies=_bars([(lens.name, lens.mean_latency_s, lens.p95_latency_s) for lens in paid], tables.seconds),
        panels=[(panel, _agreement_matrix(panel, stats.agreement)) for panel in stats.panels],
    )


def _template_value(value: object) -> object:
    if isinstance(value, float):
        return round(value, 2)
    return one_line(value) if type(value) is str else value


def ticks(largest: int) -> list[int]:
    """Return round whole numbers from 0 to `largest` or just past it."""
    power = 10 ** max(0, math.floor(math.log10(max(largest, 1) / 4)))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= largest)
    return list(range(0, max(largest, 1) + step, step))


def stacks(periods: Sequence[Period], unit: Unit) -> tuple[list[StackedBar], list[int]]:
    scale = ticks(max((each.gating + each.advisory + each.not_kept for each in periods), default=0))
    slot, every = 100 / max(len(periods), 1), math.ceil(len(periods) / 5)
    width = min(slot * 0.76, 8)
    drawn = []
    for index, period in enumerate(periods):
        top, slices = 100.0, []
        for series in SERIES:
            height = 100 * getattr(period, series) / scale[-1]
            top -= height
            slices.append(BarSegment(series, top, height))
        counts = ", ".join(f"{getattr(period, series):,} {words.lower()}" for series, words in SERIES.items())
        name = f"{period.start:%b %Y}" if unit == "month" else f"{period.start.day} {period.start:%b}"
        label = name if index % every == every // 2 else ""
        drawn.append(StackedBar(slot * (index + 0.5) - width / 2, width, slices, f"{period.start}: {counts}", label))
    return drawn, scale


def _bars(rows: Sequence[tuple[str, Figure, Figure | None]], write: Callable[[Figure], str]) -> list[ChartBar]:
    """Scale rows of a label, a value and an optional larger value to the largest of them all."""
    largest = max((value for row in rows for value in row[1:] if isinstance(value, float)), default=0) or 1

    def share(value: Figure | None) -> float | None:
        return 100 * value / largest if isinstance(value, float) else None

    return [
        ChartBar(label, write(value) + (f" / {write(far)}" if isinstance(far, float) else ""), share(value), share(far))
        for label, value, far in rows
    ]


def _agreement_matrix(panel: PanelStats, pairs: Sequence[LensPair]) -> dict[str, list[MatrixCell]]:
    own = {
        frozenset((pair.lens_a, pair.lens_b)): pair
        for pair in pairs
        if (pair.profile, pair.voters) == (panel.profile, panel.voters)
    }

    def cell(row: str, column: str) -> MatrixCell:
        pair = own.get(frozenset((row, column)))
        phi = pair.phi if pair and isinstance(pair.phi, float) else 0
        return MatrixCell(pair, abs(phi), phi < 0)

    lenses = panel.voters.split(", ")
    return {row: [cell(row, column) for column in lenses] for row in lenses}
