import pytest

from lensgate.domain.contract.result import Detail, Judgement, Panel
from lensgate.stages.contract.verdict import count_votes


def votes(passes, total):
    return [Judgement(lens=f"lens-{n}", passed=n < passes, summary=f"summary {n}") for n in range(total)]


@pytest.mark.parametrize(
    ("passes", "total", "passed", "score"),
    [
        (1, 1, True, 100),
        (0, 1, False, 0),
        (3, 5, True, 60),
        (2, 5, False, 40),
        (1, 2, False, 50),
        (2, 4, False, 50),
        (1, 8, False, 13),
        (5, 8, True, 63),
        (1, 3, False, 33),
        (2, 3, True, 67),
    ],
)
def test_a_strict_majority_passes_and_halves_round_up(passes, total, passed, score):
    panel = count_votes(votes(passes, total), "t")
    assert (panel.passed, panel.score) == (passed, score)
    assert panel.summary == f"Panel verdict: {passes}/{total} lenses passed"


def test_an_empty_panel_is_an_error():
    with pytest.raises(ValueError, match="at least one"):
        count_votes([], "t")


def test_failed_details_come_from_every_lens_once_each_in_order():
    def detail(criterion, message, passed=False, line=None):
        return Detail(criterion=criterion, message=message, passed=passed, line=line)

    first = (detail("b", "wrong", line=1), detail("a", "fine", passed=True))
    second = (detail("a", "wrong"), detail("b", "wrong", line=2), detail("b", "worse"))
    verdicts = [
        Judgement(lens="one", passed=True, summary="", details=first),
        Judgement(lens="two", passed=False, summary="", details=second),
    ]
    assert count_votes(verdicts, "t").details == (first[0], second[0], second[2])


def test_feedback_is_the_dissent_even_when_it_is_outvoted():
    verdicts = [
        *(each.model_copy(update={"feedback": "Nice."}) for each in votes(3, 3)),
        Judgement(lens="a", passed=False, summary="No.", feedback="Add a test."),
        Judgement(lens="b", passed=False, summary="Too long.", feedback=" "),
    ]
    assert count_votes(verdicts, "t").feedback == "Add a test.\nToo long."


def test_the_stored_form():
    stored = count_votes(votes(1, 1), "not even a date").model_dump(mode="json")
    assert stored == {
        "passed": True,
        "score": 100,
        "summary": "Panel verdict: 1/1 lenses passed",
        "feedback": "All lenses passed.",
        "details": [],
        "evaluator": "panel",
        "timestamp": "not even a date",
        "lensVerdicts": [{"lens": "lens-0", "passed": True, "summary": "summary 0"}],
    }
    del stored["lensVerdicts"]
    assert Panel.model_validate(stored).lens_verdicts == ()
