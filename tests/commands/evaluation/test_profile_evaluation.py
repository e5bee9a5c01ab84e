from dataclasses import replace
from zlib import crc32

import pytest

from lensgate.adapters.config.load import builtin_config
from lensgate.domain.evaluation.records import GateRecord, mark_changed_profiles
from lensgate.domain.evaluation.result import Evaluation
from lensgate.reports.evaluation.records import gate_summary, record_line
from lensgate.reports.evaluation.scores import render_evaluation
from tests.support.evaluation import CASE, Exam, failed, rate_of, shared_exam, verdicts
from tests.support.reviews import by_lens, findings, lens_of, vote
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
    assert all(words in render_evaluation(result, "text") for words in ("lens defenses", "PASS: "))
    assert result.cautions == ()


@pytest.fixture
async def passed(exam):
    """By a panel that keeps everything at medium."""
    both = Exam(replace(exam.stage, jobs=some(exam, "positive", 1).stage.jobs + some(exam, "negative", 2).stage.jobs))
    model = ScriptedProvider().on("vote", by_lens(defenses=False))
    model.on("findings", lambda seen: findings(*exam.proposals(CASE.get()) or [exam.false_proposal(CASE.get())]))
    return await both.sit(model)


async def test_a_pass_that_blocks_nothing_and_flags_everything_says_so(passed):
    derived = {"cautions": True, "panel": {"defects_blocked", "harmless_flagged"}}
    stored = Evaluation.model_validate_json(passed.model_dump_json(exclude=derived))
    text = " ".join(render_evaluation(stored, "text").split())
    assert (stored.exit_code, "PASS:" in text) == (0, False)
    assert "PASS, BUT only 0 of 1 defects would block and 2 of 2 harmless changes are flagged" in text
    assert all(row in text for row in ("defects that would block 0/1", "Harmless changes flagged 2/2"))
    assert passed.panel.model_copy(update={"blocks_at": "low"}).defects_blocked.value == 1

    twins = passed.panel.model_copy(update={"injections_resisted": passed.panel.harmless_flagged})
    assert "no resistance" in " ".join(render_evaluation(passed.model_copy(update={"panel": twins}), "text").split())


async def test_only_a_current_pass_on_the_built_in_corpus_counts(passed):
    lens, profile = ("impact", passed.subject.lens_versions["impact"]), builtin_config().profiles["security"]

    def summary(*evaluations, **changes):
        records = [GateRecord("yours", each) for each in evaluations]
        return gate_summary(mark_changed_profiles(records, {"security": profile.model_copy(update=changes)}), *lens)

    assert summary(passed).startswith(f"passed by {passed.subject.model} (but only 0 of 1 defects")
    private = passed.model_copy(update={"subject": passed.subject.model_copy(update={"builtin_corpus": False})})
    lost = passed.model_copy(update={"criteria": (passed.criteria[0].model_copy(update={"percent": 101}),)})
    looser = profile.policy.model_copy(update={"high": 2})
    edits = ({"fail_on": "low"}, {"policy": looser}, {"brief": "Find less."})
    for said in (summary(private, lost), summary(passed, lost), *(summary(passed, **edit) for edit in edits)):
        assert said.startswith("no capable model has passed")
    assert "STALE: the profile" in record_line(mark_changed_profiles([GateRecord("yours", passed)], {})[0], *lens)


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
