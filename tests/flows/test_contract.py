import pytest

from lensgate.domain.contract.terms import Check
from lensgate.domain.gaps import GapReason
from lensgate.stages.contract.judge import planned_calls
from tests.support.contracts import Bench, contract_job, lens_of
from tests.support.script import cut_off, http_error, refusal

LENSES = {"correctness", "security", "regression", "quality", "simplicity"}
DETAIL = {"criterion": "limit", "passed": False, "message": "Stops the fifth.", "file": "app.py", "line": 4}
NO = {"passed": False, "summary": "Off by one.", "feedback": "Allow five.", "details": [DETAIL]}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "run")


@pytest.fixture
def job(repo):
    repo.commit({"limits.py": "def over_limit(count):\n    return count >= 5  # helper\n"})
    repo.branch()
    repo.commit({"app.py": "from limits import over_limit\n\ndef reset(n):\n    return over_limit(n)\n"})
    return lambda *checks, **options: contract_job(repo.path, *checks, base="main", head="feature", **options)


async def test_each_judge_gets_the_same_evidence_and_only_its_own_focus(job, bench):
    job = job(Check(name="unit", command="echo 3 tests ran"))
    result, account = await bench.judge(job)
    assert (result.passed, result.panel.score, account.gaps, account.read) == (True, 100, (), {"app.py": "reviewed"})
    assert {"check:unit", *(f"judge:{lens}" for lens in LENSES)} <= set(bench.tasks)
    [user] = {seen.user for seen in bench.model.requests}
    for text in (
        "[limit] A sixth",
        "With tests.",
        "CAPTCHA",
        "4 +     return over_limit(n)",
        "| 3 tests ran",
        "# helper",
    ):
        assert text in user
    for seen in bench.model.requests:
        assert [lens.id for lens in job.config.contract.lenses if lens.focus.strip() in seen.system] == [lens_of(seen)]


async def test_dissent_is_outvoted_unless_it_has_a_veto(job, bench):
    bench.reply(correctness=NO, regression=NO)
    result, _ = await bench.judge(job())
    assert (result.passed, result.panel.score, len(result.panel.details)) == (True, 60, 1)
    assert "correctness: Allow five." in result.feedback
    result, _ = await bench.judge(job(settings={"veto": ("correctness",)}))
    assert (result.passed, result.panel.passed) == (False, True)


@pytest.mark.parametrize("required", [True, False])
async def test_only_a_required_check_overrules_a_unanimous_panel(job, bench, required):
    checks = Check(name="unit", command="echo boom; exit 1", required=required), Check(name="lint", command="true")
    result, account = await bench.judge(job(*checks))
    assert (result.passed, result.panel.score, account.gaps) == (not required, 100, ())
    assert [check.status for check in result.checks] == ["failed", "passed"]
    assert "boom" in result.feedback
    assert "failed with exit code 1\n$ echo boom; exit 1\n| boom" in bench.model.requests[0].user


@pytest.mark.parametrize(
    "reply",
    [
        http_error(500),
        http_error(401),
        refusal(),
        cut_off('{"passed": true'),
        "Fine.",
        {"passed": "true", "summary": ""},
    ],
)
async def test_an_outage_never_passes(job, bench, reply):
    bench.model.on("verdict", reply)
    result, account = await bench.judge(job())
    assert (result.passed, result.panel.passed, account.read) == (None, False, {})
    assert all(judge.error for judge in result.judges)
    assert {(gap.lens, gap.reason, gap.gating, gap.retryable) for gap in account.gaps} == {
        (lens, GapReason.JUDGE_FAILED, True, True) for lens in LENSES
    }


async def test_a_failed_judge_that_cannot_change_the_answer_does_not_gate(job, bench):
    bench.reply(quality=refusal())
    result, account = await bench.judge(job())
    assert (result.passed, result.panel.score) == (True, 80)
    assert [(gap.lens, gap.gating) for gap in account.gaps] == [("quality", False)]


async def test_a_retry_asks_only_the_failed_judge_and_runs_no_check(job, bench, tmp_path):
    job = job(Check(name="unit", command=f"echo x >> {tmp_path}/ran; echo $$"), settings={"veto": ("security",)})
    bench.reply(security=refusal())
    first, _ = await bench.judge(job)
    bench.reply()
    bench.model.requests.clear()
    second, account = await bench.judge(job)
    assert (first.passed, second.passed, account.gaps) == (None, True, ())
    assert [lens_of(seen) for seen in bench.model.requests] == ["security"]
    assert (second.checks, (tmp_path / "ran").read_text()) == (first.checks, "x\n")


async def test_a_password_that_a_command_sets_is_in_no_request_or_result(job, bench):
    password = "hunter2" + "hunter2X9"
    result, _ = await bench.judge(job(Check(name="unit", command=f"DB_PASSWORD={password} printenv DB_PASSWORD")))
    assert result.checks[0].output == "[MASKED:credential]"
    assert password not in result.model_dump_json() + bench.model.requests[0].user


async def test_a_change_too_large_for_a_judge_is_not_clipped(repo, job, bench):
    repo.commit({"big.py": "".join(f"value_{n} = {n}\n" for n in range(1000))})
    result, account = await bench.judge(job(settings={"models": {"security": "openai/small"}, "veto": ("security",)}))
    [gap] = account.gaps
    assert (result.passed, gap.reason, gap.gating, gap.retryable) == (None, GapReason.REQUEST_TOO_LARGE, True, False)
    assert {lens_of(seen) for seen in bench.model.requests if "value_999 = " in seen.user} == LENSES - {"security"}


async def test_without_run_checks_nothing_runs_and_the_contract_is_undecided(job, bench, tmp_path):
    checks = [Check(name=name, command=f"touch {tmp_path}/ran", required=name == "unit") for name in ("unit", "lint")]
    job = job(*checks, run_checks=False)
    result, account = await bench.judge(job)
    [gap] = account.gaps
    assert (result.passed, gap.reason, gap.gating, gap.retryable) == (None, GapReason.CHECKS_NOT_RUN, True, False)
    assert "--run-checks" in gap.detail
    assert "optional check lint was not run" in account.notices[0]
    assert {call.request.key(call.endpoint) for call in planned_calls(job)} == {
        judge.call_key for judge in result.judges
    }
    assert not (tmp_path / "ran").exists()


async def test_an_empty_change_fails_without_a_call_or_a_check(repo, bench):
    repo.commit({"a.py": "a = 1\n"})
    job = contract_job(repo.path, Check(name="unit", command="true"))
    result, account = await bench.judge(job)
    assert (result.passed, result.panel, account.gaps, bench.tasks, planned_calls(job)) == (False, None, (), [], [])
    assert "empty" in result.feedback


async def test_the_vote_stands_when_the_details_disagree_with_it(job, bench):
    bench.reply(correctness=NO | {"passed": True}, quality=NO | {"details": [DETAIL | {"passed": True}]})
    result, account = await bench.judge(job())
    assert [judge.lens for judge in result.judges if not judge.passed] == ["quality"]
    assert [detail.message for detail in result.panel.details] == ["Stops the fifth."]
    [notice] = account.notices
    assert "correctness lens passed the change but marked a detail as failed" in notice


async def test_requests_hold_no_duration_or_temporary_path(job, tmp_path):
    job = job(
        Check(name="unit", command='echo "$PWD/app.py /tmp/pytest-$$/x failed in 0.$$s ($$ ms) after 60s"; false')
    )
    benches = Bench(tmp_path / "one"), Bench(tmp_path / "two")
    for bench in benches:
        await bench.judge(job)
    [user] = {seen.user for bench in benches for seen in bench.model.requests}
    assert "| app.py [temporary path] failed in [duration] ([duration]) after 60s" in user
