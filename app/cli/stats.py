"""`lensgate stats`."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated

from typer import Option

from lensgate.cli.console import emit
from lensgate.domain.ages import parse_age
from lensgate.domain.errors import UsageError


class StatsFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"


class StatsTable(StrEnum):
    lenses = "lenses"
    agreement = "agreement"
    panels = "panels"
    timeline = "timeline"


def stats(
    project: Annotated[str | None, Option(metavar="SLUG", help="One project, or `.` for this one.")] = None,
    lens: Annotated[str | None, Option(metavar="NAME", help="One lens. A profile's finder is `finder`.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Only what this model did.")] = None,
    since: Annotated[str | None, Option(metavar="WHEN", help="A date or time in UTC, or an age such as 30d.")] = None,
    until: Annotated[str | None, Option(metavar="WHEN", help="Likewise. A date is included whole.")] = None,
    format: Annotated[
        StatsFormat, Option(case_sensitive=False, help="html is one page, with charts.")
    ] = StatsFormat.table,
    table: Annotated[StatsTable | None, Option(help="With --format csv: which table. By default, lenses.")] = None,
) -> None:
    """What got fixed and at what cost, and what each lens changes, finds and costs."""
    from lensgate.adapters.store.statistics import statistics
    from lensgate.cli.events import resolve_project
    from lensgate.domain.statistics import Filters
    from lensgate.reports.stats.formats import render_stats

    if table and format is not StatsFormat.csv:
        raise UsageError("--table chooses the table of a CSV file.", "Add --format csv, or leave it out.")
    start, end = parse_time("--since", since, whole_day=False), parse_time("--until", until, whole_day=True)
    if start and end and start >= end:
        raise UsageError("--since is not before --until.", "Swap them.")
    slug = resolve_project(project) if project else None
    filters = Filters(project=slug, lens=lens, model=model, since=start, until=end)
    emit(render_stats(statistics(filters), format.value, (table or StatsTable.lenses).value))


def parse_time(flag: str, text: str | None, *, whole_day: bool) -> datetime | None:

    if text is None:
        return None
    try:
        if (age := parse_age(text)) is not None:
            return datetime.now(UTC) - age
        if len(text.strip()) <= len("2026-01-31"):
            midnight = datetime.combine(date.fromisoformat(text.strip()), time(), UTC)
            return midnight + timedelta(days=1) if whole_day else midnight
        moment = datetime.fromisoformat(text.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        remedy = "Give a date such as 2026-01-31, or an age such as 12h, 30d or 8w."
        raise UsageError(f"{flag} cannot use {text!r}.", remedy) from None
