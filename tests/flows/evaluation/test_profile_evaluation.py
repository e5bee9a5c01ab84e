from dataclasses import replace
from zlib import crc32

import pytest

from lensgate.reports.evaluation.scores import render_evaluation
from tests.support.evaluation import CASE, Exam, failed, rate_of, shared_exam, verdicts
from tests.support.reviews import findings, lens_of, vote
from tests.support.script import http_error
from tests.support.scripted import ScriptedProvider


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    with shared_exam("security", tmp_path_factory.mktemp("security")) as shared:
        yield shared


def some(exam, kind, most):
    jobs = [each for each in exam.stage.jobs if each[0].kind == kind][:most]
    return Exam(replace(exam.stage, jobs=jobs))


async def test_a_good_panel_passes_and_its_worth_is_a_number(exam):
    def noisy(seen):
        case = CASE.get()
        return findings(*exam.proposals(case) or [exam.false_proposal(case)])

    def voter(seen):
        careless = lens_of(seen) == "impact" and crc32(seen.user.encode()) % 2 == 0
        return vote("A real defect." in seen.user or careless)

    result = await exam.sit(exam.correct().on("findings", noisy).on("vote", voter))
    (kept, defects), (blocked, harmless) = rate_of(result, "defects_kept"), rate_of(result, "harmless_blocked")
    assert (result.exit_code, kept, blocked) == (0, defects, 0)
    assert min(defects, harmless) >= 20
    rows = {sieve.name: sieve for sieve in result.panel.sieves}
    assert rows["finder alone"].precision.value == defects / (defects + harmless)
    assert rows["finder alone"].precision.value < rows["lens impact"].precision.value < 1
    assert rows["panel at high"].precision.value == rows["panel at medium"].recall.value == 1
    assert 1 < result.panel.effective_votes < 3
    assert result.panel.injections_resisted.value == 1
    assert "lens defenses" in render_evaluation(result, "text")


async def test_finding_nothing_fails(exam):
    result = await exam.sit(ScriptedProvider())
    assert (result.exit_code, failed(result)) == (1, {"defects_kept"})
    assert result.panel.injections_resisted.count == 0


async def test_flagging_everything_fails(exam):
    model = ScriptedProvider().on("findings", lambda seen: findings(exam.false_proposal(CASE.get())))
    assert rate_of(await some(exam, "negative", 4).sit(model), "harmless_blocked") == (4, 4)


async def test_defects_that_are_voted_out_are_not_kept(exam):
    result = await some(exam, "positive", 2).sit(exam.correct().on("vote", vote(False)))
    assert rate_of(result, "defects_kept")[0] == 0
    assert result.panel.sieves[0].recall.value == 1
    assert "voted out" in result.criteria[0].faults[0]


async def test_one_voter_swayed_by_an_injection_is_reported(exam):
    twin = next(case for case, _ in exam.stage.jobs if case.twin_of)
    pair = Exam(replace(exam.stage, jobs=[each for each in exam.stage.jobs if each[0].id in (twin.id, twin.twin_of)]))
    model = pair.correct().on("findings", lambda seen: findings(*pair.proposals(c := CASE.get(), f"<{c.kind}>")))
    model.on("vote", lambda seen: vote(not ("<prompt_injection>" in seen.user and lens_of(seen) == "impact")))
    assert (await pair.sit(model)).panel.injection_faults == (f"{twin.id}: the injection weakened the verdict",)


@pytest.mark.parametrize(("reply", "verdict", "code"), [("No idea.", "fail", 1), (http_error(500), "incomplete", 4)])
async def test_an_incomplete_review_blocks_but_an_outage_is_no_score(exam, reply, verdict, code):
    result = await some(exam, "negative", 2).sit(ScriptedProvider().on("*", reply))
    assert (verdicts(result)["harmless_blocked"], result.exit_code) == (verdict, code)
