"""The expected figures are worked out by hand from `BALLOTS`, or with the standard library."""

from statistics import correlation, fmean

import pytest
from pytest import approx  # noqa: PT013

from lensgate.adapters.store import journal
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.statistics import statistics
from lensgate.domain.events import disposition_event
from lensgate.domain.review_events import review_events
from lensgate.domain.statistics import Filters
from lensgate.reports.stats.formats import render_stats
from tests.support.history import BALLOTS, call, day, decision, finding, record_known_history, result


def write(*results):
    for each in results:
        journal.append(each.meta.project, review_events(each, "dev-1"))


def by_name(**filters):
    return {lens.name: lens for lens in statistics(Filters(**filters)).lenses}


def has(lens, **expected):
    assert lens.model_dump(include=set(expected)) == approx(expected)


def test_each_lens_has_the_worked_figures():
    record_known_history()
    lenses = by_name()
    assert len(lenses) == 6
    has(lenses["security/finder"], invocations=3, cached_invocations=1, findings=6, confirmed=4, refuted=1)
    has(lenses["security/finder"], precision=0.8, fix_now=1, accept_risk=1, dismiss=1, fixed=1, incident=1)
    has(lenses["security/finder"], paid_calls=2, cost_usd=0.2, mean_cost_usd=0.1, mean_latency_s=10, keep_rate=None)
    has(lenses["security/finder"], p95_latency_s="not enough data")
    # Decisive: the keepers of kkr and krk, and the rejecters of krr, rkr and rrk.
    has(lenses["security/reachability"], votes=12, keep_rate=8 / 12, decisive_rate=5 / 12, findings=6, precision=0.8)
    has(lenses["security/impact"], keep_rate=6 / 12, decisive_rate=5 / 12, findings=5, dismiss=0, confirmed=3)
    has(lenses["security/impact"], precision="not enough data", cost_usd=0.12, mean_cost_usd=0.06)
    # Its failed call was paid for, and replaced in the retry by one of 4 s beside eleven of 1 s.
    has(lenses["security/defenses"], keep_rate=5 / 12, decisive_rate=4 / 12, failure_rate=1 / 13, paid_calls=13)
    has(lenses["security/defenses"], mean_latency_s=15 / 12, p95_latency_s=1 + 0.45 * 3, cost_usd=0.12)
    has(lenses["stakeholder/insider-abuse"], invocations=2, insufficient_evidence=1, findings=2, novel_findings=1)
    has(lenses["stakeholder/insider-abuse"], cost_usd="not reported", mean_cost_usd="not reported", unpriced_calls=1)
    has(lenses["contract/security"], invocations=1, objections=1, cost_usd=0.05, mean_latency_s=6)


def test_agreement_and_effective_votes_equal_pearsons_correlation():
    record_known_history()
    stats = statistics(Filters())
    reachability, impact, defenses = ([ballot[index] == "k" for ballot in BALLOTS] for index in range(3))
    phis = [correlation(defenses, impact), correlation(defenses, reachability), correlation(impact, reachability)]
    assert [pair.phi for pair in stats.agreement] == approx(phis)
    assert [pair.agreement for pair in stats.agreement] == approx([7 / 12, 7 / 12, 8 / 12])
    assert [phi for (phi,) in query("SELECT phi FROM lens_agreement ORDER BY lens_a, lens_b").rows] == approx(phis)
    [panel] = stats.panels
    has(panel, size=3, findings=12, effective_votes=3 / (1 + 2 * fmean(phis)))
    assert stats.reviews == {"fail": 2, "pass": 4}
    assert stats.cost_usd == approx(0.2 + 0.36 + 0.05)
    assert [(p.gating, p.advisory, p.not_kept) for p in stats.timeline[:4]] == [
        (3, 3, 0),
        (0, 0, 0),
        (0, 0, 6),
        (0, 0, 0),
    ]


@pytest.mark.parametrize(
    ("ballots", "expected"),
    [
        (BALLOTS[:9], "not enough data"),
        (["kkk", "krr", "kkr"] * 4, "never varies"),
        (["kkx", "rrx"] * 6, "not enough data"),
        (["kkk", "rrr"] * 5, 1),
        (["krr", "rkr", "rrk"] * 4, "undefined"),
    ],
)
def test_effective_votes_are_words_when_a_number_would_mislead(ballots, expected):
    write(result("r1", [finding(f"f{index}", ballot) for index, ballot in enumerate(ballots)]))
    has(statistics(Filters()).panels[0], effective_votes=expected)


def test_filters():
    record_known_history()
    assert set(by_name(project="admin")) == {"stakeholder/insider-abuse", "contract/security"}
    assert set(by_name(model="openai/small")) == {"stakeholder/insider-abuse"}
    assert statistics(Filters(model="openai/small")).reviews == {"pass": 2}
    assert (set(by_name(model="small")), by_name(model="mall")) == ({"stakeholder/insider-abuse"}, {})
    assert by_name(lens="it's not there") == {}
    impact = statistics(Filters(lens="impact"))
    assert ([lens.lens for lens in impact.lenses], impact.cost_usd) == (["impact"], approx(0.12))
    assert sum(period.gating + period.advisory + period.not_kept for period in impact.timeline) == 6
    assert impact.panels[0].findings == 12
    # Only the cached repeat is in this period. Its votes count, it cost nothing, and later labels apply.
    has(by_name(since=day(1), until=day(2))["security/impact"], votes=6, cost_usd=0, confirmed=3)
    # The retry's replayed answers were paid for the day before.
    assert statistics(Filters(project="shop", since=day(3))).cost_usd == approx(0.01)


def test_failed_votes_are_a_rate_of_their_own():
    write(result("r1", [finding(f"f{index}", ballot) for index, ballot in enumerate(["kkx", "kkk", "kkr"] * 3)]))
    has(by_name()["security/defenses"], votes=9, failure_rate=1 / 3, keep_rate=1 / 2, unpriced_calls=0)


def test_a_cached_answer_counts_once_and_an_uncached_repeat_counts_again():
    found = [finding("f1", "kkk")]
    write(result("r1", found, source="cache"), result("r2", found, source="cache"))
    has(by_name()["security/impact"], votes=1, invocations=2, paid_calls=0)
    write(result("r3", found), result("r4", found))
    has(by_name()["security/impact"], votes=2, findings=1, paid_calls=2)


def test_an_answer_paid_for_by_a_killed_attempt_is_counted_once():
    from_cache = call("impact", "c", source="run", cost=0).model_copy(update={"cost_source": "cache"})
    replayed = [call("impact", "a", source="run", cost=1), call("impact", "b", source="run", cost=2), from_cache]
    write(
        result("r1", attempt=1, calls=[call("impact", "a", failed=True)]),
        result("r1", attempt=3, calls=replayed),
        result("r1", attempt=4, calls=replayed),
    )
    assert query("SELECT attempts, paid_calls, cost_usd, input_tokens FROM reviews").rows == [(4, 3, 3, 2000)]
    assert query("SELECT sum(cost_usd), sum(input_tokens) FROM model_calls").rows == [(3, 2000)]


def test_a_retry_that_was_only_half_written_leaves_the_attempt_before():
    write(result("r1", [finding("f1", "kkx")]))
    journal.append("shop", review_events(result("r1", [finding("f1", "kkk")], attempt=2), "dev-1")[:-1])
    assert query("SELECT keep FROM votes WHERE lens = 'defenses'").rows == [(None,)]


def test_a_decision_on_a_result_from_elsewhere_goes_to_the_lens_that_it_names():
    journal.append("shop", [disposition_event("shop", "elsewhere", decision("f1"), profile="bugs")])
    has(by_name()["bugs/finder"], dismiss=1, invocations=0, findings=0)


def test_an_empty_store():
    stats = statistics(Filters())
    assert (stats.reviews, stats.lenses, stats.timeline, stats.cost_usd) == ({}, (), (), 0)


def test_a_retry_erases_neither_a_failure_nor_that_a_finding_gated():
    gated = finding("f1", "kkk")
    write(
        result("r1", [gated]),
        result("r1", [gated.model_copy(update={"gating": False})], attempt=2, source="run"),
        result("r2", [finding("f2", "kkx")]),
        result("r2", [finding("f2", "kkx")], attempt=2),
        result("r2", [finding("f2", "kkr")], attempt=3),
    )
    stats = statistics(Filters())
    assert (sum(stats.reviews.values()), [(each.gating, each.advisory) for each in stats.timeline]) == (2, [(1, 1)])
    has(by_name()["security/defenses"], invocations=2, failed_invocations=1, votes=4, failed_votes=2, keep_votes=1)
    assert query("SELECT failure_rate, keep_rate FROM lens_stats WHERE lens = 'defenses'").rows == [(0.5, 0.5)]


def test_a_decision_with_no_identity_goes_to_the_twin_whose_code_it_names():
    twins = [finding("f1", "kkk").model_copy(update=dict.fromkeys(("id", "identity", "code_digest"), x)) for x in "abc"]
    write(result("r1", twins))
    journal.append(
        "shop", [disposition_event("shop", "r1", decision("f1", code="b", source="forge"), profile="security")]
    )
    assert query("SELECT identity FROM findings WHERE decision = 'dismiss'").rows == [("b",)]
    has(by_name()["security/finder"], findings=3, dismiss=1)


def test_severity_reaches_the_views_and_the_figures():
    def rated(name, ballot, severity, *given):
        found = finding(name, ballot)
        votes = [vote.model_copy(update={"severity": each}) for vote, each in zip(found.votes, given, strict=True)]
        return found.model_copy(update={"severity": severity, "votes": tuple(votes)})

    crash = rated("f1", "kkk", "critical", "critical", "critical", "minor")
    others = [rated("f2", "kkr", "major", "major", "minor", "critical"), rated("f3", "krr", None, *["major"] * 3)]
    write(result("r1", [crash, *others, finding("f4", "kkk")]), result("r2", [crash]))
    assert query("SELECT DISTINCT finding, severity FROM findings ORDER BY 1").rows == [
        ("f1", "critical"),
        ("f2", "major"),
        ("f3", None),
        ("f4", None),
    ]
    assert query("SELECT severity FROM votes WHERE finding = 'f2' AND keep ORDER BY 1").rows == [("major",), ("minor",)]
    assert {lens.lens: (lens.critical, lens.major, lens.minor) for lens in by_name().values()} == {
        "finder": (1, 1, 0),
        "reachability": (1, 1, 0),
        "impact": (1, 0, 1),
        "defenses": (0, 0, 1),
    }
    table = render_stats(statistics(Filters()), "text").partition("Severity\n")[2].partition("\n\n")[0]
    assert "security/impact 1 0 1" in " ".join(table.split())
