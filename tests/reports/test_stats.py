import csv
import io
import json
from datetime import date, timedelta
from decimal import Decimal
from html.parser import HTMLParser

import pytest

from lensgate.adapters.store import journal
from lensgate.adapters.store.statistics import statistics
from lensgate.domain.review_events import review_events
from lensgate.domain.statistics import Filters, Period, timeline
from lensgate.reports.stats.formats import render_stats
from lensgate.reports.stats.page import stacks, ticks
from lensgate.reports.stats.rows import as_csv, as_json, as_table
from tests.support.history import BALLOTS, finding, result

HOSTILE = '=1+1"><script>alert(1)</script><img src=x>\x1b[2J\n::error::{{7*7}}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_hostile_names_stay_text_in_every_format():
    lenses = (HOSTILE, "b", "c")
    found = [finding(f"f{index}", ballot, profile=HOSTILE, lenses=lenses) for index, ballot in enumerate(BALLOTS)]
    journal.append("shop", review_events(result("r1", found), "dev-1"))
    stats = statistics(Filters(lens=HOSTILE))

    page = Page(render_stats(stats, "html"))
    assert {"svg", "rect", "table"} <= page.tags
    assert not page.tags & {"script", "img", "link", "a"}
    assert not page.attributes & {"src", "href"}
    assert "<script>alert(1)</script>" in page.text
    assert "1.99 effective votes from 3 lenses" in page.text
    for text in (page.text, render_stats(stats, "table"), render_stats(stats, "csv"), render_stats(stats, "json")):
        assert "\x1b" not in text
        assert "\n::" not in text
    assert json.loads(render_stats(stats, "json"))["lenses"][0]["lens"] == HOSTILE
    for part in ("lenses", "agreement", "panels"):
        assert next(csv.DictReader(io.StringIO(render_stats(stats, "csv", part))))["profile"].startswith("'=1+1")


def test_an_empty_history_says_so():
    stats = statistics(Filters())
    assert "No review is recorded" in render_stats(stats, "table")
    assert "No review is recorded" in Page(render_stats(stats, "html")).text
    assert render_stats(stats, "csv", "timeline") == "start,gating,advisory,not_kept\n"


def test_query_results():
    header, rows = ["@a", "n", "n"], [("-2+3", -0.5, None), ("日本\t", Decimal("10"), [float("nan")])]
    assert as_csv(header, rows) == '\'@a,n,n\n\'-2+3,-0.5,\n日本\t,10,"[""nan""]"\n'
    assert json.loads(as_json(header, rows))[1] == {"@a": "日本\t", "n": 10, "n:3": ["nan"]}
    assert as_table(header, rows).splitlines() == [
        "@a         n  n",
        "------  ----  -------",
        "-2+3    -0.5  NULL",
        '日本\\t  10.0  ["nan"]',
    ]


@pytest.mark.parametrize(("span", "unit", "periods"), [(3, "day", 4), (70, "week", 11), (500, "month", 17)])
def test_the_timeline_has_every_period_and_stays_inside_its_plot(span, unit, periods):
    first = date(2026, 1, 5)
    chosen, gathered = timeline([Period(start=first, gating=7), Period(start=first + timedelta(span), not_kept=23)])
    assert (chosen, len(gathered), gathered[0].gating, gathered[-1].not_kept) == (unit, periods, 7, 23)
    drawn, scale = stacks(gathered, chosen)
    assert scale == [0, 5, 10, 15, 20, 25]
    assert drawn[-1].slices[-1] == ("not_kept", 8, 92)
    assert drawn[0].left > 0
    assert drawn[-1].left + drawn[-1].width < 100


def test_ticks_cover_any_count_in_a_few_steps():
    for largest in (0, 1, 4, 6, 39, 51, 399, 4001, 10**6):
        assert ticks(largest)[-1] >= max(largest, 1)
        assert len(ticks(largest)) <= 7
