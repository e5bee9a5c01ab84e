import pytest

from lensgate.commands.evaluation.runner import usable_concurrency
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.evaluation.case import Label
from lensgate.domain.evaluation.matching import match_labels, matches_label
from lensgate.domain.evaluation.rates import Rate, percentile
from lensgate.domain.evaluation.trial import Requirement, Score
from lensgate.domain.settings import Limits
from tests.support.stakeholder import EXPORT, finding


@pytest.mark.parametrize(
    ("count", "sample", "interval"),
    [(0, 2, (0, 0.6576)), (20, 20, (0.8389, 1)), (81, 263, (0.2553, 0.3662)), (0, 0, None)],
)
def test_wilson_interval(count, sample, interval):
    assert Rate(count=count, sample=sample).interval == interval


@pytest.mark.parametrize(
    ("bound", "percent", "count", "sample", "verdict"),
    [
        ("at least", 70, 14, 20, "pass"),
        ("at least", 70, 13, 20, "fail"),
        ("at most", 5, 1, 20, "pass"),
        ("at most", 5, 1, 19, "fail"),
        ("at most", 25, 0, 0, "fail"),
    ],
)
def test_bars_are_exact(bound, percent, count, sample, verdict):
    assert Requirement("id", "Title", bound, percent).judge([("case", Score(count, sample))]).verdict == verdict


def test_percentiles_are_values_that_were_seen():
    assert [percentile(range(1, 21), p) for p in (50, 95)] == [10, 19]


def label(line, end=None, **fields):
    return Label(**{"file": EXPORT, "line": line, "end_line": end or line} | fields)


def test_a_cited_line_must_be_near_and_of_the_right_severity():
    cited = finding()
    assert [matches_label(cited, label(line)) for line in (1, 5, 6)] == [True, True, False]
    assert not matches_label(cited, label(3, file="other.py"))
    assert not matches_label(cited, label(3, categories=("AUDIT_GAP",)))
    assert not matches_label(cited, label(30, keywords=("audit",))), "words do not rescue a wrong line"


def test_an_absence_is_matched_by_its_words():
    absent = finding(evidence={"kind": "missing_control", "line": None, "scope": "exports"})
    assert matches_label(absent, label(30, keywords=("Audit log",)))
    assert not matches_label(absent, label(30, keywords=("approval",)))
    assert matches_label(absent, label(30))


def test_pairing_is_one_to_one_and_as_large_as_can_be():
    near, far = finding(), finding(evidence={"line": 9})
    assert len(match_labels([near, near], [label(3)])) == 1
    assert match_labels([near, far], [label(1, 9), label(3)]) == {0: 1, 1: 0}


@pytest.mark.parametrize(("model", "calls"), [("local/tiny", 1), ("ollama_chat/small", 1), ("openai/large", 16)])
def test_a_serial_model_is_never_queued_on(model, calls):
    assert (
        usable_concurrency(
            [ModelEndpoint(model=model, provider="litellm", context_tokens=1, max_output_tokens=1)], Limits()
        )
        == calls
    )
