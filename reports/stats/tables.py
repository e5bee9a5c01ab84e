"""The summary and the formatted tables that the terminal and the HTML page share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from lensgate.domain.statistics import MIN_PAIRED, MIN_SAMPLE, Conclusions, Figure, Statistics
from lensgate.domain.voting.profile import SEVERITIES
from lensgate.reports.content.words import count as counted


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    names: int
    """How many columns come before the figures."""
    note: str


def _formatter(write: Callable[[float], str]) -> Callable[[Figure | None], str]:
    return lambda figure: "-" if figure is None else figure if isinstance(figure, str) else write(figure)


count = _formatter(lambda value: f"{value:,.0f}")
percent = _formatter(lambda value: f"{value:.0%}" if value in (0, 1) or 0.1 <= value <= 0.99 else f"{value:.1%}")
seconds = _formatter(lambda value: f"{value:,.1f} s" if value >= 0.1 else f"{value:.3f} s")
dollars = _formatter(lambda value: f"${value:,.2f}" if value >= 1 or value == 0 else f"${value:.4f}")
decimal = _formatter(lambda value: f"{value:.2f}")

Column = tuple[str, str, Callable[[Any], str]]
"""A heading, a field, and how to write it."""

_NAME: Column = ("lens", "name", str)
_WORK: list[Column] = [
    ("invocations", "invocations", count),
    ("cached", "cached_invocations", count),
    ("failed", "failed_invocations", count),
    ("lacked evidence", "insufficient_evidence", count),
    ("objections", "objections", count),
    ("findings", "findings", count),
    ("novel", "novel_findings", count),
]
_SEVERITY: list[Column] = [(name, name, count) for name in SEVERITIES]
_COST: list[Column] = [
    ("paid calls", "paid_calls", count),
    ("mean latency", "mean_latency_s", seconds),
    ("p95 latency", "p95_latency_s", seconds),
    ("cost a review", "mean_cost_usd", dollars),
    ("cost", "cost_usd", dollars),
    ("unpriced", "unpriced_calls", count),
]
_LABELS: list[Column] = [
    *((name, name, count) for name in ("confirmed", "refuted")),
    ("precision", "precision", percent),
    *((name.replace("_", " "), name, count) for name in ("fixed", "incident", "no_effect")),
]
_DECISIONS: list[Column] = [
    (name.replace("_", " "), name, count) for name in ("fix_now", "track", "defer", "accept_risk", "dismiss")
]
_VOTES: list[Column] = [
    ("votes", "votes", count),
    ("keep", "keep_rate", percent),
    ("failed", "failure_rate", percent),
    ("decisive", "decisive_rate", percent),
]
_PAIRS: list[Column] = [("findings", "findings", count), ("agree", "agreement", percent), ("phi", "phi", decimal)]
_PANELS: list[Column] = [
    ("findings", "findings", count),
    ("mean phi", "mean_phi", decimal),
    ("effective votes", "effective_votes", decimal),
    ("of", "size", count),
]

EFFECTIVE_NOTE = "Lenses that move together count for less: k / (1 + (k - 1) x mean phi)."
_NOTES = {
    "Lenses": "A lens's findings are the kept ones that it raised or voted for, each once.",
    "Severity": "Kept findings, as the lens rated them. A finder has the median of its panel.",
    "Cost and latency": "Latency is for one answered call. Cached answers are left out.",
    "Labels": f"From `lensgate feedback`. Precision needs {MIN_SAMPLE} labels.",
    "Decisions": "The latest decision on each finding, unless it was revoked.",
    "Votes": "A vote is decisive if reversing it would change whether the finding is kept.",
    "Agreement": f"Phi is 1 for identical votes and 0 for unrelated ones. It needs {MIN_PAIRED} findings.",
    "Effective votes": EFFECTIVE_NOTE,
}


def tables(stats: Statistics) -> list[Table]:
    """Return the tables that have rows."""
    lenses = stats.lenses
    finders = [lens for lens in lenses if lens.panel != "contract"]
    pair: list[Column] = [("profile", "profile", str), ("lens", "lens_a", str), ("with", "lens_b", str)]
    panel: list[Column] = [("profile", "profile", str), ("lenses", "voters", str)]
    if len({each.profile for each in stats.panels}) < len(stats.panels):
        pair.append(("among", "voters", str))
    every = [
        _table("Lenses", lenses, [_NAME], _WORK),
        _table("Severity", [lens for lens in lenses if lens.critical or lens.major or lens.minor], [_NAME], _SEVERITY),
        _table("Cost and latency", lenses, [_NAME], _COST),
        _table("Labels", finders, [_NAME], _LABELS),
        _table("Decisions", finders, [_NAME], _DECISIONS),
        _table("Votes", [lens for lens in lenses if lens.votes], [_NAME], _VOTES),
        _table("Agreement", stats.agreement, pair, _PAIRS),
        _table("Effective votes", stats.panels, panel, _PANELS),
    ]
    return [table for table in every if table.rows]


def fixes_table(found: Conclusions) -> Table:
    rows = [
        [
            name,
            *map(count, (own.kept, own.fixed)),
            percent(own.fixed_rate),
            *map(count, (own.cleared, own.merged, own.open)),
        ]
        for name, own in found.fixes_by_severity.items()
    ]
    header = ["severity", "kept", "fixed", "share", "cleared by a decision", "merged unfixed", "open"]
    return Table("", header, rows, 1, "")


def _table(title: str, items: Sequence[object], names: list[Column], figures: list[Column]) -> Table:
    columns = names + figures
    rows = [[write(getattr(item, field)) for _, field, write in columns] for item in items]
    return Table(title, [heading for heading, _, _ in columns], rows, len(names), _NOTES[title])


def scope(stats: Statistics) -> str:
    chosen = stats.filters
    parts = [f"project {chosen.project}" if chosen.project else "all projects"]
    parts += [f"{name} {value}" for name, value in (("lens", chosen.lens), ("model", chosen.model)) if value]
    parts += [f"{name} {_moment(at)}" for name, at in (("from", chosen.since), ("before", chosen.until)) if at]
    return ", ".join(parts)


def summary(stats: Statistics) -> str:
    if not (stats.first_review_at and stats.last_review_at):
        return "No review is recorded here. Run `lensgate review`, or widen the filters."
    total = sum(stats.reviews.values())
    outcomes = ", ".join(f"{number:,} {outcome}" for outcome, number in stats.reviews.items())
    period = " to ".join(dict.fromkeys(f"{at:%Y-%m-%d}" for at in (stats.first_review_at, stats.last_review_at)))
    return f"{counted(total, 'review')} ({outcomes}), {period}. Cost: {dollars(stats.cost_usd)}."


def gate_failures(stats: Statistics) -> str:
    """Say how the reviews that did not exit 0 ended."""
    words = {"1": "blocked", "3": "got no answer", "4": "incomplete"}
    return ", ".join(
        f"{number:,} {words.get(code, 'ended')} (exit {code})" for code, number in stats.failed_gate.items()
    )


def caveats(stats: Statistics) -> list[str]:
    found = {
        f"The costs leave out {counted(stats.unpriced_calls, 'paid call')} of unknown price.": stats.unpriced_calls,
        f"Skipped {counted(stats.malformed_lines, 'malformed journal line')}.": stats.malformed_lines,
    }
    return [text for text, number in found.items() if number]


def _moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC".replace(" 00:00 UTC", "")
