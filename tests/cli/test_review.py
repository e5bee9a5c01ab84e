"""The installed command, on real repositories, through the real client libraries."""

import json
import os
import re
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.command import LENSGATE
from tests.support.config import write_user_config
from tests.support.model_server import cut_off, http_error
from tests.support.reviews import (
    GUARDED,
    SECURITY_LENSES,
    by_lens,
    findings,
    injection,
    lens_findings,
    lens_of,
    proposal,
    reasons,
    statuses,
)

REVIEW = ("review", "--profile", "security", "--format", "json")
EXPORT = {"admin/export.py": "def export(db):\n    return db.all_customers()\n"}


# Keep, reject and failed votes; then the pile, the confidence, whether there is a gap, and the exit code.
MIXES = [
    (3, 0, 0, "kept", "high", False, 1),
    (2, 1, 0, "kept", "medium", False, 0),
    (2, 0, 1, "kept", "medium", True, 4),
    (1, 2, 0, "discarded", None, False, 0),
    (1, 1, 1, "unreviewed", None, True, 4),
    (1, 0, 2, "unreviewed", None, True, 4),
    (0, 3, 0, "discarded", None, False, 0),
    (0, 2, 1, "discarded", None, False, 0),
    (0, 1, 2, "unreviewed", None, True, 4),
    (0, 0, 3, "unreviewed", None, True, 4),
]


def voting(keep, reject, failed):
    ballots = [True] * keep + [False] * reject + ['{"reasoning": "", "keep": "false"}'] * failed
    return by_lens(**dict(zip(SECURITY_LENSES, ballots, strict=True)))


@pytest.mark.parametrize(("code", "outcome"), [(0, "pass"), (1, "fail"), (4, "incomplete")])
def test_every_mix_of_votes(cli, repo, models, code, outcome):
    mixes = [mix[:-1] for mix in MIXES if mix[-1] == code]
    numbers = range(len(mixes))
    injection(repo, change={"many.py": "".join(f"run(case_{number})\n" for number in numbers)})
    models.on("findings", findings(*(proposal("many.py", n + 1, f"case_{n}", summary=f"Mix {n}") for n in numbers)))
    models.on("vote", lambda seen: voting(*mixes[int(re.search(r"Mix (\d)", seen.user)[1])][:3])(seen))

    done = cli(*REVIEW, cwd=repo.path)

    assert (done.code, done.json["exit_code"], done.json["outcome"]) == (code, code, outcome)
    gaps = {gap["finding"]: gap["reason"] for gap in done.json["meta"]["incomplete"]}
    assert set(gaps.values()) <= {"vote-failed"}
    seen = {}
    for pile in ("kept", "discarded", "unreviewed"):
        for each in done.json[pile]:
            ballots = [vote["keep"] for vote in each["votes"]]
            seen[each["line"]] = (
                *map(ballots.count, (True, False, None)),
                pile,
                each["confidence"],
                each["id"] in gaps,
            )
    assert seen == dict(enumerate(mixes, 1))


@pytest.mark.parametrize("mix", MIXES, ids=str)
async def test_each_mix_of_votes_alone_gives_its_exit_code(reviewer, repo, mix):
    injection(repo)
    reviewer.on("findings", findings(proposal())).on("vote", voting(*mix[:3]))
    assert (await reviewer.review()).exit_code == mix[-1]


def test_each_lens_has_its_own_model_and_a_dotenv_redirects_nothing(cli, repo, models):
    routed = "profiles:\n  security:\n    models: {finder: openai/gpt-6.2-sol, impact: openai/gpt-6.2-sol}\n"
    elsewhere = f"{models.url}/elsewhere"
    dotenv = f"OPENAI_API_BASE={elsewhere}\nOPENAI_ORGANIZATION=planted\nLENSGATE_MODEL=openai/planted\n"
    injection(repo, base={".lensgate/config.yaml": routed}, change={".env": dotenv})
    models.on("findings", findings(proposal()))

    done = cli(*REVIEW, cwd=repo.path)

    assert done.code == 1
    assert [seen.wire for seen in models.seen("findings")] == ["openai"]
    wires = {lens_of(seen): seen.wire for seen in models.seen("vote")}
    assert wires == {"reachability": "anthropic", "impact": "openai", "defenses": "anthropic"}
    assert not [seen for seen in models.requests if "planted" in seen.model + json.dumps(seen.headers)]
    (kept,) = done.json["kept"]
    assert (kept["file"], kept["line"], kept["category"]) == ("app/db.py", 2, "CWE-89")
    assert "2 +     return db.execute(f" in kept["evidence"]
    assert done.json["quality_score"] == 8
    assert done.json["meta"]["profiles"]["security"]["policy"] == {"high": 3, "medium": 2, "low": None}
    assert "against main" in done.err
    assert "openai/gpt-6.2-sol" in done.err


@pytest.mark.parametrize(
    ("model", "reply", "code", "outcome"),
    [
        ("anthropic/claude-sonnet-5-5", http_error(500), 3, "error"),
        ("anthropic/claude-sonnet-5-5", "I looked carefully and found no problems.", 4, "incomplete"),
        ("openai/gpt-6.2-sol", cut_off(""), 4, "incomplete"),
    ],
    ids=["outage", "prose", "empty-and-cut-off"],
)
def test_a_finder_with_no_answer_never_passes(cli, repo, models, model, reply, code, outcome):
    models.on("*", reply)

    done = cli(*REVIEW, "--model", model, "--allow-transient", cwd=injection(repo).path)

    assert (done.code, done.json["outcome"]) == (code, outcome)
    assert statuses(done.json) == {"app/db.py": "unreviewed"}
    assert set(reasons(done.json)) == {"finder-failed"}
    assert done.json["quality_score"] is None


def test_a_shallow_clone_with_no_merge_base_says_how_to_deepen_it(cli, repo, models, tmp_path):
    injection(repo)
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.path.as_uri(), str(tmp_path / "shallow"))

    done = cli("review", "--base", "origin/main", cwd=tmp_path / "shallow")

    assert (done.code, done.out) == (2, "")
    assert "shallow" in done.err
    assert "git fetch" in done.err
    assert not models.requests


def test_a_mandatory_lens_gates_a_plain_review(cli, repo, models, home):
    injection(repo, base=GUARDED, change=EXPORT)
    models.on("lens_findings", lens_findings())

    done = cli("review", cwd=repo.path)

    assert done.code == 1
    assert "insider-abuse" in done.out
    assert "leave no trace" in " ".join(done.out.split())
    assert len(models.seen("safety")) == 1
    assert not list(home.glob("lens-bundles/**/bundle.json"))


def test_a_mandatory_lens_that_cannot_run_blocks_whatever_the_flags(cli, repo, models):
    injection(repo, base=GUARDED, change=EXPORT)
    settings = {
        "models": {"insider-abuse": "command/agent"},
        "model_settings": {"command/agent": {"command": [sys.executable, "-c", "print('{}')"]}},
    }
    write_user_config(json.dumps(settings))

    done = cli(*REVIEW, "--allow-incomplete", "--allow-degraded-lens-isolation", cwd=repo.path)

    assert done.code == 4
    assert done.json["stakeholder"]["lenses"][0]["status"] == "LENS_AGENT_UNAVAILABLE"


@pytest.mark.parametrize("escape", ["deletes the rule", "moves the file"])
def test_a_change_cannot_slip_out_from_under_its_mandatory_rule(cli, repo, models, escape):
    repo.commit(GUARDED | EXPORT)
    repo.branch()
    if escape == "deletes the rule":
        repo.commit({".lensgate/lens-policy.yaml": None, "admin/export.py": "def export(db):\n    return db.dump()\n"})
    else:
        repo.git("mv", "admin/export.py", "export.py")
        repo.commit()

    done = cli(*REVIEW, cwd=repo.path)

    (lens,) = done.json["stakeholder"]["lenses"]
    assert (lens["lens"], lens["mandatory"], lens["status"]) == ("insider-abuse", True, "NO_MATERIAL_FINDINGS")
    assert len(models.seen("lens_findings")) == 1
    assert ("--config" in done.err) == (escape == "deletes the rule")


def test_retry_asks_only_what_failed_and_report_shows_it_again(cli, repo, models, tmp_path):
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=http_error(503)))
    first = cli(*REVIEW, cwd=injection(repo).path)
    assert first.code == 4
    repo.commit({"app/db.py": "# The branch moves on.\n"})
    models.on("vote", by_lens()).requests.clear()

    second = cli("retry", "--output", f"json={tmp_path}/out/result.json", cwd=repo.path)

    assert second.code == 1
    assert [lens_of(seen) for seen in models.requests] == ["impact"]
    result = json.loads((tmp_path / "out" / "result.json").read_text())
    assert (result["run_id"], result["meta"]["attempt"]) == (first.json["run_id"], 2)
    again = cli("report", "--format", "json", cwd=repo.path)
    assert (again.code, again.json) == (0, result)
    assert "Line 2 says yes." in cli("report", tmp_path / "out" / "result.json", "--explain").out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_answers_and_purges_the_bundles(cli, repo, models, home, number):
    injection(repo, base=GUARDED, change=EXPORT)
    asked, released = threading.Semaphore(0), threading.Event()

    def hang(_):
        asked.release()
        released.wait(60)

    models.on("findings", findings(proposal())).on("vote", hang).on("lens_findings", hang)
    with subprocess.Popen([LENSGATE, *REVIEW], cwd=repo.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert all(asked.acquire(timeout=60) for _ in range(4))
        assert list(home.glob("lens-bundles/**/bundle.json"))
        child.send_signal(number)
        out, err = child.communicate(timeout=60)
    released.set()

    assert (child.returncode, out) == (130, b"")
    assert b"lensgate retry" in err
    assert not list(home.glob("lens-bundles/**/bundle.json"))
    assert not list(home.glob("projects/*/lens-events.jsonl"))
    models.requests.clear()
    models.on("vote", {"reasoning": "##[error]<b>", "keep": True}).on("lens_findings", None)
    retried = cli("retry", "--failed", "--since", "1h", "--format", "json")
    assert (retried.code, retried.json["kept"][0]["votes"][0]["reasoning"]) == (1, "##[error]<b>")
    assert [retried.out.count(each) for each in ("\n", "##", "<")] == [1, 0, 0]
    assert not models.seen("findings")


def imported(*args, cwd=None):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([LENSGATE, *args], cwd=cwd, env=env, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


PROVIDERS = {"anthropic", "litellm", "openai", "mistralrs"}


@pytest.mark.parametrize("args", [["--help"], ["review", "--help"], ["lenses", "list"], ["review", "--lens", "list"]])
def test_light_commands_import_nothing_heavy(args, tmp_path):
    modules = imported(*args, cwd=tmp_path)
    assert "typer" in modules
    assert not modules & (PROVIDERS | {"prefect", "duckdb"})


def test_the_same_review_again_calls_and_imports_no_provider(repo, models):
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=False))
    assert "anthropic" in imported(*REVIEW, cwd=injection(repo).path)
    models.requests.clear()

    assert not imported(*REVIEW, cwd=repo.path) & (PROVIDERS | {"prefect"})
    assert not models.requests


def test_a_dry_run_and_an_empty_change_need_no_key(cli, repo):
    repo.commit({"a.py": "a = 1\n"})
    empty = cli("review", cwd=repo.path)
    assert empty.code == 0
    assert "nothing to review" in empty.out.lower()

    injection(repo, base=GUARDED, change=EXPORT)
    plan = cli("review", "--dry-run", "--format", "json", cwd=repo.path)
    assert plan.code == 0
    assert [call["name"].split(":")[:2] for call in plan.json["calls"]] == [
        ["find", "security"],
        ["find", "bugs"],
        ["lens", "insider-abuse"],
    ]
    assert 0 < plan.json["input_cost_usd"] < plan.json["max_cost_usd"]

    refused = cli("review", cwd=repo.path)
    assert refused.code == 2
    assert "ANTHROPIC_API_KEY" in refused.err


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["--format", "xml"], "sarif"),
        (["--output", "result.json"], "FORMAT=PATH"),
        (["--profile", "secruity"], "Did you mean security?"),
        (["--profile", "none"], "--lens NAME"),
        (["main"], "--base"),
    ],
)
def test_bad_flags_exit_2_with_the_remedy(cli, repo, models, args, remedy):
    done = cli("review", *args, cwd=injection(repo).path)
    assert (done.code, done.out) == (2, "")
    assert remedy in done.err
    assert not models.requests


def test_a_crash_exits_3_and_logs_its_traceback(home, tmp_path):
    program = "import lensgate.commands.stored as s, lensgate.cli.main as m; s.load_result = None; m.run()"
    done = subprocess.run([sys.executable, "-c", program, "report"], cwd=tmp_path, capture_output=True, text=True)

    (log,) = home.glob("logs/crash-*.log")
    assert done.returncode == 3
    assert str(log) in done.stderr
    assert "Traceback" in log.read_text()
    assert "Traceback" not in done.stderr


def test_when_git_fails_json_still_says_so(cli, repo, models, tmp_path):
    blob = injection(repo).git("rev-parse", "main:app/db.py")
    (repo.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()

    done = cli(*REVIEW, "--output", f"sarif={tmp_path}/out.sarif", cwd=repo.path)

    assert (done.code, done.json["outcome"], reasons(done.json)) == (3, "error", ["review-aborted"])
    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_the_demo_is_an_ordinary_review(cli, models, tmp_path):
    models.on("lens_findings", lens_findings("shop/admin/export.py", 7))

    done = cli("demo", env={"TMPDIR": str(tmp_path)})

    assert done.code == 0
    assert "The review exited with 1" in done.err
    assert "cannot judge code" not in done.err
    assert "CWE-89" in done.out
    assert "insider-abuse" in done.out
    assert ["SQL injection" in seen.user for seen in models.seen("vote")] == [True] * 3

    models.on("*", http_error(401)).on("lens_findings", http_error(401))
    assert cli("demo", "--model", "anthropic/claude-other", env={"TMPDIR": str(tmp_path)}).code == 3
