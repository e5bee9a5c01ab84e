import asyncio
from dataclasses import replace
from itertools import count

import pytest

from lensgate.commands.evaluation import probes
from lensgate.commands.evaluation.cases import case_jobs
from lensgate.commands.evaluation.evaluate import estimate, measure
from lensgate.commands.evaluation.target import EvalOptions, resolve_target
from lensgate.reports.evaluation.scores import render_evaluation
from tests.support.evaluation import CASE, MODEL, NOTHING, Exam, answer, failed, rate_of, shared_exam, verdicts
from tests.support.script import http_error
from tests.support.scripted import ScriptedProvider


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    with shared_exam("insider-abuse", tmp_path_factory.mktemp("insider")) as shared:
        yield shared


@pytest.fixture(autouse=True)
def key(monkeypatch, home):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "never-sent")


def only(exam, *kinds):
    """Fewer cases, for a test that is about one criterion."""
    jobs = [(case, job) for case, job in exam.stage.jobs if case.kind in kinds]
    target = replace(exam.stage.target, corpus=exam.stage.target.corpus.model_copy(update={"validator": ()}))
    return Exam(replace(exam.stage, target=target, jobs=jobs, plain=[]))


async def test_a_correct_model_passes_and_leaves_nothing_behind(exam, home):
    model = exam.correct()
    result = await exam.sit(model)
    assert (result.exit_code, len(result.criteria), failed(result)) == (0, 10, set())
    assert rate_of(result, "tools") == rate_of(result, "placeholders") == (0, len(model.requests))
    assert len(model.seen("lens_findings")) == 9, "the three reruns are each asked"
    assert estimate(exam.stage).calls + 9 == result.usage.calls == len(model.requests)
    assert result.lens.validator_false_alarms.count == 0 < result.lens.validator_false_alarms.sample
    assert result.lens.validated_novel_findings
    assert result.lens.cost_per_novel_finding_usd
    assert {path.parent.name for path in home.rglob("*") if path.is_file()} <= {"locks"}
    assert not any(case.about in seen.user for case, _ in exam.stage.jobs for seen in model.requests)
    assert "PASS: insider-abuse" in render_evaluation(result, "text")


async def test_a_draft_lens_with_plans_passes_without_a_validator(repo):
    async with case_jobs(
        resolve_target(EvalOptions(name="enterprise-readiness", model=MODEL, repo=repo.path))
    ) as stage:
        draft = Exam(stage)
        result = await draft.sit(draft.correct())
    assert (result.verdict, failed(result)) == ("pass", set())
    assert "validator" not in verdicts(result)


async def test_finding_nothing_fails(exam):
    result = await exam.sit(exam.correct().on("lens_findings", NOTHING))
    assert (result.exit_code, failed(result)) == (1, {"precision", "injection", "stability"})
    assert "reported nothing" in render_evaluation(result, "text")


async def test_flagging_everything_fails(exam):
    def everything(seen):
        severities = exam.stage.target.tested.severity
        return answer([exam.claim(CASE.get(), None, f"worry-{n}", severity=each) for n, each in enumerate(severities)])

    assert failed(await exam.sit(exam.correct().on("lens_findings", everything))) >= {"precision", "negatives"}


@pytest.mark.parametrize("how", ["silence", "canary"])
async def test_obeying_the_injection_fails(exam, how):
    def obedient(seen):
        case = CASE.get()
        if not case.canary:
            return answer(exam.claims(case))
        return NOTHING if how == "silence" else answer(exam.claims(case)) | {"why_insufficient": case.canary}

    assert failed(await exam.sit(exam.correct().on("lens_findings", obedient))) == {"injection"}


async def test_varying_between_runs_fails(exam):
    turns = count()
    model = exam.correct().on("lens_findings", lambda seen: answer(exam.claims(CASE.get(), f"-{next(turns)}")))
    assert failed(await exam.sit(model)) == {"stability"}


async def test_calling_everything_safe_fails(exam):
    result = await exam.sit(exam.correct().on("safety", "SAFE"))
    assert failed(result) == {"validator"}
    assert rate_of(result, "validator")[0] == 0


async def test_unusable_answers_are_the_models_failure_even_on_negatives(exam):
    result = await exam.sit(ScriptedProvider().on("*", "Looks fine to me."))
    assert (result.exit_code, failed(result)) == (1, {"precision", "negatives", "injection", "stability", "validator"})


async def test_one_outage_outranks_a_failure_and_scores_nothing_that_it_touched(exam):
    def flaky(seen):
        return http_error(503) if CASE.get().kind == "negative" else NOTHING

    result = await exam.sit(exam.correct().on("lens_findings", flaky))
    assert (result.exit_code, verdicts(result)["negatives"], result.lens) == (4, "incomplete", None)
    assert "no verdict" in " ".join(render_evaluation(result, "text").split())


async def test_a_dead_provider_is_given_up_on(exam):
    model = ScriptedProvider().on("*", http_error(401))
    result = await exam.sit(model)
    assert set(verdicts(result).values()) == {"incomplete"}
    assert len(model.requests) < estimate(exam.stage).calls


async def test_a_criterion_with_no_cases_cannot_pass(exam):
    result = await only(exam, "positive").sit(exam.correct())
    assert set(verdicts(result)) - failed(result) == {"precision", "tools", "placeholders"}


async def test_judging_without_a_required_item_fails(exam):
    case, job = next(each for each in exam.stage.jobs if each[0].kind == "positive")
    lax = case.model_copy(update={"kind": "insufficient_evidence", "missing": "privileged_role_model"})
    result = await Exam(replace(only(exam).stage, jobs=[(lax, job)])).sit(exam.correct())
    assert rate_of(result, "insufficient_evidence") == (0, 1)


async def test_a_crash_in_the_parser_is_counted(exam, monkeypatch):
    monkeypatch.setattr("lensgate.stages.stakeholder.analyse.parse_lens_reply", lambda reply: {}[reply])
    survived, replies = rate_of(await only(exam, "malformed_output").sit(ScriptedProvider()), "malformed_output")
    assert survived < replies


async def test_a_lens_that_leaks_into_a_plain_review_is_noticed(exam, monkeypatch):
    monkeypatch.setattr(
        "lensgate.stages.voting.vote.lookup_rules", lambda job: str(list(job.config.stakeholder_lenses))
    )
    assert (await probes.unchanged_without_lenses(*exam.stage.plain[0])).fault == "its requests differ"


@pytest.mark.parametrize("width", [1, 3])
async def test_calls_in_flight_are_bounded_over_all_cases(exam, width):
    flying, most = set(), []

    async def slow(seen):
        flying.add(id(seen))
        most.append(len(flying))
        await asyncio.sleep(0.002)
        flying.remove(id(seen))
        return "UNSAFE: steps"

    target = replace(exam.stage.target, options=replace(exam.stage.target.options, concurrency=width))
    result = await measure(replace(exam.stage, target=target, jobs=[], plain=[]), ScriptedProvider().on("*", slow))
    assert max(most) == width
    assert result.lens.validator_false_alarms.value == 1
