"""`lensgate stats` in each format."""

from lensgate.domain.base import Frozen
from lensgate.domain.statistics import LensPair, LensStats, PanelStats, Period, Statistics
from lensgate.reports.safe import inert_json, one_line, plain
from lensgate.reports.stats.rows import aligned_table, as_csv
from lensgate.reports.stats.tables import caveats, scope, summary, tables

_PARTS: dict[str, type[Frozen]] = {"lenses": LensStats, "agreement": LensPair, "panels": PanelStats, "timeline": Period}


def render_stats(stats: Statistics, format: str, part: str = "lenses") -> str:
    """Render the statistics. A CSV file holds one table, which `part` chooses."""
    if format == "json":
        return inert_json(stats.model_dump(mode="json"))
    if format == "csv":
        fields = [*_PARTS[part].model_fields, *_PARTS[part].model_computed_fields]
        return as_csv(fields, [[getattr(row, field) for field in fields] for row in getattr(stats, part)])
    if format == "html":
        from lensgate.reports.stats.page import render_page

        return render_page(stats)
    title = plain(one_line(f"Statistics for {scope(stats)}"))
    blocks = ["\n".join([title, plain(summary(stats)), *caveats(stats), ""])]
    for table in tables(stats):
        right = [index >= table.names for index in range(len(table.header))]
        blocks.append(f"{table.title}\n{aligned_table(table.header, table.rows, right)}{table.note}\n")
    return "\n".join(blocks)
