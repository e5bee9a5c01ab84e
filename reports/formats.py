"""The registry of report formats. `--help` reads it, so it imports a renderer only when one is used."""

from importlib import import_module
from typing import TYPE_CHECKING

from lensgate.domain.errors import UsageError

if TYPE_CHECKING:
    from lensgate.domain.preview import Preview
    from lensgate.domain.result import ReviewResult

FORMATS = {
    "text": "lensgate.reports.text",
    "json": "lensgate.reports.json",
    "markdown": "lensgate.reports.markdown",
    "sarif": "lensgate.reports.sarif",
    "html": "lensgate.reports.html",
    "gitlab": "lensgate.reports.gitlab",
}
"""Each format's name and its module, which defines `render(result, *, explain) -> str`."""


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise UsageError(f"There is no format called {name!r}.", f"Use one of {', '.join(FORMATS)}.")


def render(result: "ReviewResult", format: str, *, explain: bool = False, color: bool = False, width: int = 100) -> str:
    """Return the report in `format`. `color` and `width` apply only to `text`; `json` always holds everything."""
    check_format(format)
    layout = {"color": color, "width": width} if format == "text" else {}
    report: str = import_module(FORMATS[format]).render(result, explain=explain, **layout)
    return report


def render_preview(preview: "Preview", format: str, *, color: bool = False, width: int = 100) -> str:
    from lensgate.reports import json, text
    from lensgate.reports.content.preview import outline_preview

    if format == "json":
        return json.render(preview)
    if format != "text":
        raise UsageError(f"A dry run cannot be written as {format!r}.", "Use --format text or --format json.")
    return text.lay_out(outline_preview(preview), color=color, width=width)
