"""A backtest in each format. The page is one HTML file, with no script and nothing to fetch."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from lensgate.domain.backtest.result import Backtest, BacktestPlan
from lensgate.reports.backtest import content
from lensgate.reports.backtest.text import render_plan, render_text
from lensgate.reports.evaluation.figures import describe_rate
from lensgate.reports.safe import inert_json, plain


def render_backtest(report: Backtest | BacktestPlan, format: str) -> str:
    if format == "json":
        return inert_json(report.model_dump(mode="json"))
    if isinstance(report, BacktestPlan):
        return render_plan(report)
    return _page(report) if format == "html" else render_text(report)


def _page(backtest: Backtest) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(_resource("backtest/page.html.jinja"))
    style = Markup(_resource("stats/page.css") + _resource("backtest/page.css"))
    return plain(template.render(style=style, backtest=backtest, content=content, describe_rate=describe_rate)) + "\n"


def _resource(name: str) -> str:
    return files("lensgate.reports").joinpath(name).read_text("utf-8")
