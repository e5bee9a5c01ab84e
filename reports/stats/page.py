"""The statistics as one HTML file, with no script and nothing to fetch."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from lensgate.domain.statistics import Statistics
from lensgate.reports.safe import one_line
from lensgate.reports.stats import charts, tables


def page(stats: Statistics) -> str:
    folder = files(__package__)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_shown
    )
    paid = [lens for lens in stats.lenses if lens.paid_calls]
    stacks, scale = charts.stacks(stats.timeline, stats.timeline_unit)
    return environment.from_string(folder.joinpath("page.html.jinja").read_text("utf-8")).render(
        style=Markup(folder.joinpath("page.css").read_text("utf-8")),
        stats=stats,
        words=tables,
        series=charts.SERIES,
        stacks=stacks,
        scale=scale,
        costs=charts.bars([(lens.name, lens.mean_cost_usd, None) for lens in paid], tables.dollars),
        latencies=charts.bars([(lens.name, lens.mean_latency_s, lens.p95_latency_s) for lens in paid], tables.seconds),
        panels=[(panel, charts.matrix(panel, stats.agreement)) for panel in stats.panels],
    )


def _shown(value: object) -> object:
    if isinstance(value, float):
        return round(value, 2)
    return one_line(value) if type(value) is str else value
