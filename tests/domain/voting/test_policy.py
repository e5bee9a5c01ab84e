import pytest
from hypothesis import given
from hypothesis import strategies as st

from lensgate.domain.voting.policy import DEFAULT_POLICY, PolicyError, policy_warnings, resolve_policy
from lensgate.domain.voting.profile import Thresholds


def faults(rules, lenses=3):
    with pytest.raises(PolicyError) as caught:
        resolve_policy(rules, lenses)
    return {fault.level: f"{fault.message} {fault.remedy}" for fault in caught.value.faults}


@pytest.mark.parametrize(("lenses", "high", "medium"), [(1, 1, 1), (2, 2, 2), (3, 3, 2), (4, 4, 3), (5, 5, 3)])
def test_the_default_policy(lenses, high, medium):
    assert resolve_policy(DEFAULT_POLICY, lenses) == Thresholds(high=high, medium=medium, low=None)


@pytest.mark.parametrize(
    ("rule", "lenses", "votes"),
    [
        ("any", 5, 1),
        ("Majority", 4, 3),
        ("off", 3, None),
        (False, 3, None),
        ({"minVotes": 2}, 3, 2),
        ({"min_votes": 3}, 3, 3),
        ({"minRatio": 0.28}, 25, 7),
        ({"minRatio": 0.2}, 5, 1),
        ({"min_ratio": 0.34}, 3, 2),
        ({"minRatio": 0.001}, 3, 1),
        ({"minRatio": 1}, 3, 3),
    ],
)
def test_each_rule(rule, lenses, votes):
    assert resolve_policy({"high": "unanimous", "medium": rule, "low": "off"}, lenses).medium == votes


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("most", "not a rule"),
        (True, "not a rule"),
        (None, "not a rule"),
        (2, "{minVotes: k}"),
        ({}, "not a rule"),
        ({"minVote": 2}, "Did you mean `minVotes`"),
        *(({"minVotes": votes}, "from 1 to 3") for votes in (0, 4, True, 1.5, "2")),
        *(({"minRatio": ratio}, "above 0 and at most 1") for ratio in (0, -0.5, 1.01, True, "half", float("nan"))),
        ({"minVotes": 1, "minRatio": 0.5}, "both minVotes and minRatio"),
    ],
)
def test_a_bad_rule_is_reported_at_its_level(rule, said):
    found = faults({**DEFAULT_POLICY, "medium": rule})
    assert list(found) == ["medium"]
    assert said in found["medium"]


def test_faults_are_reported_together():
    assert set(faults({"high": "all", "medum": "any", "low": {"minVotes": 9}})) == {"high", "medum", "medium", "low"}


def test_thresholds_may_not_rise_even_across_a_disabled_level():
    assert (
        "low needs 3 votes, but high needs only 2"
        in faults({"high": "majority", "medium": "off", "low": "unanimous"})["low"]
    )


def test_all_off_is_a_fault_of_the_whole_policy():
    assert list(faults({"high": "off", "medium": False, "low": "off"})) == [""]


def test_warnings():
    assert policy_warnings(Thresholds(high=3, medium=2, low=None), "medium") == []
    assert policy_warnings(Thresholds(high=2, medium=2, low=None), "none") == [
        "high and medium both need 2 votes, so no finding is graded medium."
    ]
    assert "no finding can fail" in policy_warnings(Thresholds(high=None, medium=2, low=1), "high")[0]
    assert "only high and medium findings fail" in policy_warnings(Thresholds(high=3, medium=2, low=None), "low")[0]


@given(st.integers(1, 200), st.integers(1, 1000))
def test_a_ratio_needs_the_fewest_votes_that_reach_it(lenses, thousandths):
    votes = resolve_policy({"high": {"minRatio": thousandths / 1000}, "medium": "off", "low": "off"}, lenses).high
    assert (votes - 1) * 1000 < thousandths * lenses <= votes * 1000


@given(st.integers(1, 200))
def test_a_majority_is_the_fewest_votes_over_half(lenses):
    policy = resolve_policy({"high": "unanimous", "medium": "majority", "low": "any"}, lenses)
    assert (policy.high, policy.low) == (lenses, 1)
    assert 2 * (policy.medium - 1) <= lenses < 2 * policy.medium


@given(st.integers(1, 6), st.lists(st.none() | st.integers(0, 7), min_size=3, max_size=3))
def test_a_policy_is_accepted_exactly_when_its_thresholds_can_be_met_and_never_rise(lenses, counts):
    rules = {
        level: "off" if count is None else {"minVotes": count}
        for level, count in zip(DEFAULT_POLICY, counts, strict=True)
    }
    enabled = [count for count in counts if count is not None]
    if enabled and enabled == sorted(enabled, reverse=True) and enabled[0] <= lenses and enabled[-1] >= 1:
        assert resolve_policy(rules, lenses) == Thresholds(high=counts[0], medium=counts[1], low=counts[2])
    else:
        assert faults(rules, lenses)
