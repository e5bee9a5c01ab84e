"""The formats by name. Each renderer is imported only when it is asked for."""

from importlib import import_module

from lensgate.domain.errors import UsageError
from lensgate.domain.preview import Preview
from lensgate.domain.result import ReviewResult
from lensgate.reports import text
from lensgate.reports.safe import inert_json

FORMATS: tuple[str, ...] = ("text", "json", "markdown", "sarif", "html", "gitlab")


def render(result: ReviewResult, format: str, *, explain: bool = False, color: bool = False, width: int = 100) -> str:
    """`color` and `width` apply to `text` alone. `json` always holds what `explain` adds."""
    if format not in FORMATS:
        raise UsageError(f"There is no format named {format!r}.", f"Choose one of: {', '.join(FORMATS)}.")
    if format == "text":
        return text.render(result, explain=explain, color=color, width=width)
    if format == "json":
        return inert_json(result.model_dump(mode="json"))
    report: str = import_module(f"lensgate.reports.{format}").render(result, explain=explain)
    return report


def render_preview(preview: Preview, format: str, *, color: bool = False, width: int = 100) -> str:
    if format == "json":
        return inert_json(preview.model_dump(mode="json"))
    if format != "text":
        raise UsageError(f"A dry run cannot be written as {format!r}.", "Use --format text or --format json.")
    from lensgate.reports.content.preview import outline_preview

    return text.lay_out(outline_preview(preview), color=color, width=width)
