"""The answers that `stats` leads with. The expected figures are worked out by hand."""

import json
import re

import pytest
from pytest import approx  # noqa: PT013

from lensgate import render
from lensgate.adapters.store import journal
from lensgate.adapters.store.statistics import statistics
from lensgate.domain.events import disposition_event, revocation_event
from lensgate.domain.public_events import public_events
from lensgate.domain.review_events import review_events
from lensgate.domain.statistics import Filters, Fixes
from lensgate.domain.voting.contribution import verdicts
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.policy import DEFAULT_POLICY, resolve_policy
from lensgate.reports.stats.formats import render_stats
from tests.support.browser import browser  # noqa: F401
from tests.support.history import call, day, decision, finding, record_known_history, result
from tests.support.pushes import LocalPushes, citing
from tests.support.reviews import INJECTABLE, SAFE


def write(*results, through=list):
    for each in results:
        journal.append("shop", list(through(review_events(each, "dev-1"))))


def said(**filters):
    """The text and the page's text, which must both hold a conclusion."""
    stats = statistics(Filters(**filters))
    texts = render_stats(stats, "table"), re.sub(r"<[^>]*>", " ", render_stats(stats, "html"))
    return [" ".join(text.split()) for text in texts]


def rated(name, severity, ballot="kkk"):
    return finding(name, ballot).model_copy(update={"severity": severity})


def tracked(run_id, number, kept=(), **retired):
    """A review of a branch, which costs $0.50."""
    made = result(run_id, kept, at=day(number), calls=[call(None, run_id, cost=0.5)], **retired)
    return made.model_copy(update={"meta": made.meta.model_copy(update={"tracked": True})})


def record_pushes(through=list):
    """Of ten findings, five end fixed, one dismissed, one merged and three open, one of them after a first fix."""
    critical, major = (
        [rated(f"{name}{at}", name) for at in range(size)] for name, size in (("critical", 3), ("major", 6))
    )
    minor = rated("minor", "minor", "kkr")
    renamed = critical[2].model_copy(update={"identity": "in another file"})
    write(
        result("old", [rated("old", "major")]),
        tracked("r1", 1, [*critical, *major, minor, finding("noise", "rrr")]),
        tracked("r2", 2, [renamed, *major[3:5]], fixed=(*critical[:2], *major[:3]), outdated=(minor,)),
        tracked("r3", 3, [major[2]], fixed=(renamed,)),
        tracked("clean", 4),
        through=through,
    )
    # The dismissal of major4 did not apply in its last review, and that of major5 is revoked.
    dismissed = [decision(f"major{at}", at=day(number)) for at, number in ((3, 5), (4, 1), (5, 5))]
    journal.append("shop", [disposition_event("shop", "r2", each, profile="security") for each in dismissed])
    journal.append("shop", [revocation_event("shop", "r2", "major5", at=day(6))])


@pytest.mark.parametrize("through", [list, public_events], ids=["journal", "artifact"])
def test_fixes_by_severity_and_what_one_cost(through):
    record_pushes(through)
    found = statistics(Filters()).conclusions
    assert found.fixes_by_severity == {
        "critical": Fixes(fixed=3),
        "major": Fixes(fixed=2, cleared=1, open=3),
        "minor": Fixes(merged=1),
    }
    assert (found.untracked_findings, found.cost_per_fix_usd) == (1, approx(4 * 0.5 / 5))
    assert all(lens.verdicts for lens in found.lenses)
    for text in said():
        assert "5 of 10 kept findings (50%) were fixed before the merge." in text
        assert "critical 3 3 not enough data 0 0 0 major 6 2 33% 1 0 3" in text
        assert "$0.4000 each: 5 fixes for $2.00." in text
        assert "Not counted: 1 kept finding from" in text
        assert text.index("Were findings fixed") < text.index("invocations")


async def test_a_real_finding_is_followed_through_a_rename_to_its_fix(reviewer, repo, tmp_path):
    filler = "".join(f"\n\ndef step_{n}():\n    return {n}\n" for n in range(6))
    work = LocalPushes(reviewer).start({"user.py": SAFE + filler}, {"user.py": INJECTABLE + filler})
    await work.finds(citing('execute(f"')).review()
    await work.finds().push({"user.py": None, "people.py": INJECTABLE + filler})
    assert statistics(Filters()).conclusions.fixes == Fixes(open=1)
    await work.votes(still_there=False).push({"people.py": SAFE + filler})
    (tmp_path / "x.diff").write_text('--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+db.execute(f"{x}")\n')
    await work.finds(citing('execute(f"')).review(base=None, diff=tmp_path / "x.diff")
    found = statistics(Filters()).conclusions
    assert (found.fixes_by_severity, found.untracked_findings) == ({"major": Fixes(fixed=1)}, 1)
    assert [lens.verdicts for lens in found.lenses] == [2, 2, 2]


def test_filters_choose_the_findings_and_later_fixes_still_count():
    record_pushes()
    assert statistics(Filters(until=day(2))).conclusions.fixes == Fixes(fixed=5, cleared=1, merged=1, open=3)
    assert statistics(Filters(lens="defenses")).conclusions.fixes.kept == 9
    for text in said(since=day(3)):
        assert "Too little data: 1 of 2 so far, and a rate needs 5." in text
        assert "Too little data: 1 fix for $1.00 so far" in text


def test_older_history_is_too_little_data_and_never_zero():
    def as_released(events):
        later = {"tracked", "verdict", "verdict_without"}
        return (each.model_validate(each.model_dump(exclude=later)) for each in events)

    write(result("r1", [finding(f"f{at}", "kkk") for at in range(12)]), through=as_released)
    found = json.loads(render_stats(statistics(Filters()), "json"))["conclusions"]
    figures = {
        found["fixes"]["fixed_rate"],
        found["cost_per_fix_usd"],
        *(each["changed_rate"] for each in found["lenses"]),
    }
    assert (figures, found["untracked_findings"], found["fixes_by_severity"]) == ({"not enough data"}, 12, {})
    for text in said():
        assert (text.count("Too little data"), "0 of " in text) == (3, False)


def test_what_would_change_without_each_lens():
    record_known_history()
    lenses = {each.lens: each for each in statistics(Filters()).conclusions.lenses}
    changes = {
        name: {each.verdict_without: sorted(found.id for found in each.latest) for each in lens.changes}
        for name, lens in lenses.items()
    }
    # Two lenses must agree, and then they block. f4 and f5 are kkr, and f6 is krk.
    assert changes == {
        "reachability": {"discarded": ["f4", "f5", "f6"]},
        "impact": {"discarded": ["f4", "f5"], "blocking": ["f6"]},
        "defenses": {"blocking": ["f4", "f5"], "discarded": ["f6"]},
    }
    for text in said(lens="impact"):
        assert "Without it, 3 of 12 verdicts (25%) would change. It cost $0.1200, or $0.0600 a review." in text
        assert "1 advisory finding would block: f6 at app/db.py:12" in text


@pytest.mark.parametrize(
    ("ballot", "policy", "expected"),
    [
        ("kkk", {}, ("blocking", "blocking")),
        ("kr", {}, ("discarded", "discarded")),
        ("rk", {}, ("discarded", "blocking")),
        ("rkkr", {}, ("discarded", "advisory")),
        ("kkkrr", {}, ("advisory", "discarded")),
        ("krr", {"low": "any"}, ("advisory", "discarded")),
        ("kkx", {}, None),
        ("k", {}, None),
    ],
)
def test_the_smaller_panel_keeps_the_policy(ballot, policy, expected):
    votes = finding("f", ballot, lenses="abcde"[: len(ballot)]).votes
    assert verdicts(votes, "a", Gate(resolve_policy(DEFAULT_POLICY | policy, len(ballot)), "high", None)) == expected


def test_a_lens_can_change_a_verdict_by_its_severity_alone():
    votes = finding("f", "kkk", lenses="abc").votes
    votes = [
        vote.model_copy(update={"severity": own}) for vote, own in zip(votes, ("minor", "minor", "major"), strict=True)
    ]
    assert verdicts(votes, "a", Gate(resolve_policy(DEFAULT_POLICY, 3), "none", "major")) == ("advisory", "blocking")


def test_every_exit_but_zero_fails_the_gate():
    ends = [("pass", 0), ("incomplete", 0), ("fail", 1), ("error", 3), ("incomplete", 4)]
    write(
        *(
            result(f"r{at}").model_copy(update={"outcome": end, "exit_code": code})
            for at, (end, code) in enumerate(ends)
        )
    )
    stats = statistics(Filters())
    assert (stats.failed_gate, stats.reviews["incomplete"]) == ({"1": 1, "3": 1, "4": 1}, 2)
    for text in said():
        assert re.search(
            r"(3 failed the gate:|Failed the gate 3) 1 blocked \(exit 1\), 1 got no answer \(exit 3\), 1 incomplete",
            text,
        )


BROKEN = """name => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), tops = [];
    while (walker.nextNode()) {
        const at = walker.currentNode.data.indexOf(name), range = document.createRange();
        if (at < 0 || !walker.currentNode.parentElement.closest('table, .bars, .name')) continue;
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + name.length);
        tops.push(new Set([...range.getClientRects()].map(each => each.top)).size);
    }
    return [Math.max(...tops), document.documentElement.scrollWidth - innerWidth];
}"""


@pytest.mark.slow
def test_a_narrow_page_keeps_lens_names_whole(browser):  # noqa: F811
    name = "cross-tenant-reachability"
    review = result("r1", [finding("f1", "kkr", lenses=(name, "consequential", "unmitigated"))])
    write(review)
    for html in (render(review, "html"), render_stats(statistics(Filters()), "html")):
        page = browser.new_page()
        page.set_content(html)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in (320, 700, 900):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(BROKEN, name) == [1, 0], width
    assert "Over 1 finding." in page.inner_text("main")
