from itertools import product

import pytest

from lensgate.domain.calls import FailureKind
from lensgate.domain.contract.result import CheckResult, Detail, Judgement
from lensgate.stages.contract.verdict import contract_verdict


def judges(votes):
    """P passed, F failed and E errored. The lenses are named a, b, c…"""
    error = {"error": "transient: 500", "error_kind": FailureKind.TRANSIENT}
    return [
        Judgement(lens=lens, passed=vote == "P", summary=f"{lens} says {vote}", **(error if vote == "E" else {}))
        for lens, vote in zip("abcde", votes, strict=False)
    ]


@pytest.mark.parametrize(
    ("votes", "veto", "passed"),
    [
        ("PPPFF", "", True),
        ("PPFFF", "", False),
        ("EEEEE", "", None),
        ("PPPEE", "", True),
        ("PPEFF", "", None),
        ("EEFFF", "", False),
        ("PEFF", "", False),
        ("FPPPP", "a", False),
        ("EPPPP", "a", None),
        ("FEEEE", "a", False),
        ("PPPFE", "ab", True),
        ("PPFFF", "ab", False),
        ("PPPPP", "z", None),
    ],
)
def test_votes_and_vetoes(votes, veto, passed):
    result = contract_verdict("", [], judges(votes), list(veto), "t")
    assert result.passed is passed
    assert bool(result.reasons) == (passed is not True)


def test_it_is_undecided_exactly_when_the_missing_votes_matter():
    for votes, veto in product([*product("PFE", repeat=4), *product("PFE", repeat=5)], ["", "a"]):
        worlds = product(*("PF" if vote == "E" else vote for vote in votes))
        answers = {world.count("P") > world.count("F") and (not veto or world[0] == "P") for world in worlds}
        assert contract_verdict("", [], judges(votes), list(veto), "t").passed is (
            answers.pop() if len(answers) == 1 else None
        )


@pytest.mark.parametrize(
    ("status", "required", "votes", "passed"),
    [
        ("passed", True, "PPP", True),
        ("failed", True, "PPP", False),
        ("timed_out", True, "PPP", False),
        ("could_not_start", True, "PPP", False),
        ("failed", True, "EEE", False),
        ("failed", False, "PPP", True),
        ("not_run", True, "PPP", None),
        ("not_run", True, "PFF", False),
        ("not_run", False, "PPP", True),
    ],
)
def test_checks(status, required, votes, passed):
    check = CheckResult(name="unit", required=required, status=status)
    assert contract_verdict("", [check], judges(votes), [], "t").passed is passed


def test_feedback_holds_all_there_is_to_act_on_and_no_provider_error():
    check = CheckResult(name="unit", required=True, status="failed", exit_code=2, output="assert 5 == 6")
    detail = Detail(criterion="limit", passed=False, message="Off by one.", file="a.py", line=3)
    panel = judges("PPPFE")
    panel[3] = panel[3].model_copy(update={"feedback": "Use >=.", "details": (detail,)})
    assert contract_verdict("", [check], panel, [], "t").feedback.split("\n") == [
        "The required check unit failed with exit code 2.",
        "Output of unit:",
        "assert 5 == 6",
        "d: Use >=.",
        "- limit (a.py:3): Off by one.",
    ]
