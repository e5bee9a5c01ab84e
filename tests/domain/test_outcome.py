import pytest

from lensgate.domain.calls import CallRecord, Failure
from lensgate.domain.gaps import Gap
from lensgate.domain.outcome import outcome_and_exit_code
from lensgate.domain.usage import total_usage


def call(kind=None, **fields):
    failure = Failure(kind=kind, detail="") if kind else None
    defaults = {"name": "vote", "stage": "vote", "model": "m", "key": "k", "attempts": 1, "answered": kind is None}
    return CallRecord(**defaults | fields, failure=failure)


def gap(reason="vote-failed", *failures, **fields):
    return Gap(**{"reason": reason, "detail": "", "failures": failures, "gating": True, **fields})


def test_a_failure_outranks_an_error_which_outranks_a_gap():
    assert outcome_and_exit_code(True, [gap()], [call("transient")], "none") == ("fail", 1)
    assert outcome_and_exit_code(False, [gap()], [call("transient")], "incomplete") == ("error", 3)
    assert outcome_and_exit_code(False, [gap()], [call("transient"), call()], "none") == ("incomplete", 4)
    assert outcome_and_exit_code(False, [gap(gating=False)], [call()], "none") == ("incomplete", 0)
    assert outcome_and_exit_code(False, [], [call()], "none") == ("pass", 0)


@pytest.mark.parametrize(
    "record", [call("limit", attempts=0), call("too_large", attempts=0), call("unusable", answered=True)]
)
def test_only_a_silent_provider_is_an_error(record):
    assert outcome_and_exit_code(False, [gap()], [record], "none") == ("incomplete", 4)


@pytest.mark.parametrize(
    ("the_gap", "with_transient", "with_incomplete"),
    [
        (gap("vote-failed", "transient"), 0, 0),
        (gap("vote-failed", "refused", "transient"), 4, 0),
        (gap("vote-failed", "limit"), 4, 0),
        (gap("finder-failed", "transient"), 4, 0),
        (gap("findings-capped"), 4, 0),
        (gap("judge-failed", "transient"), 4, 0),
        (gap("request-too-large"), 4, 4),
        (gap("lens-no-result", "too_large"), 4, 4),
        (gap("lens-no-result", "transient", mandatory=True), 4, 4),
    ],
)
def test_what_the_flags_lift(the_gap, with_transient, with_incomplete):
    codes = [
        outcome_and_exit_code(False, [the_gap], [call()], tolerance)[1]
        for tolerance in ("none", "transient", "incomplete")
    ]
    assert codes == [4, with_transient, with_incomplete]


def test_one_unpriced_call_makes_the_cost_unknown_and_never_zero():
    priced = call(input_tokens=10, cost_estimate_usd=0.5, cost_source="table")
    assert total_usage([priced, call("transient")], 1, None).cost_estimate_usd == 0.5

    usage = total_usage([priced, call(key="other", input_tokens=10)], 1, None)
    assert (usage.cost_estimate_usd, usage.cost_source, usage.input_tokens) == (None, "unavailable", 20)


def test_an_answer_paid_for_by_a_killed_attempt_counts_once():
    replayed = call(source="run", attempts=0, input_tokens=10, cost_estimate_usd=0.5, cost_source="table")
    usage = total_usage([replayed, replayed], 1, None)
    assert (usage.calls, usage.input_tokens, usage.cost_estimate_usd) == (1, 10, 0.5)
