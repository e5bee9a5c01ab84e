"""`--engine prefect`, on a configured server and on a temporary one."""

import json
import re
import signal
import socket
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from tests.support.command import LENSGATE
from tests.support.model_server import http_error
from tests.support.pipeline import assert_runs_the_pipeline
from tests.support.prefect_server import PATIENCE_S, PrefectServer, until
from tests.support.reviews import GUARDED, by_lens, findings, injection, lens_findings, lens_of, proposal

REVIEW = ("review", "--profile", "security", "--format", "json", "--no-cache")
CONTRACT = "title: Exports\nsuccess_criteria:\n  - {id: export, description: Owners can export.}\n"
VOLATILE = {"run_id", "run", "started_at", "finished_at", "duration_s", "latency_s", "timestamp"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with PrefectServer(tmp_path_factory.mktemp("prefect"), {"PREFECT_SERVER_UI_ENABLED": "false"}) as running:
        yield running


@pytest.fixture(autouse=True)
def no_profile(monkeypatch, tmp_path, home):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect-home"))


def flow_run(server, run_id):
    (run,) = server.post("/flow_runs/filter", flow_runs={"name": {"any_": [run_id]}})
    return run


def steady(value):
    if isinstance(value, dict):
        return {key: steady(each) for key, each in value.items() if key not in VOLATILE}
    return [steady(each) for each in value] if isinstance(value, list) else value


def comparable(result):
    result["meta"]["calls"].sort(key=lambda call: (call["name"], call["key"]))
    result["meta"]["usage"]["cost_estimate_usd"] = round(result["meta"]["usage"]["cost_estimate_usd"], 9)
    return steady(result)


def test_both_engines_ask_and_decide_alike_and_the_tasks_are_the_pipeline(server, repo, models, cli, tmp_path):
    checks = {".lensgate/config.yaml": "checks:\n  - {name: unit, command: 'true'}\n"}
    injection(repo, GUARDED | checks, {"admin/export.py": "def export(db):\n    return db.all()\n"})
    (tmp_path / "contract.yaml").write_text(CONTRACT)
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=False))

    def lens(seen):
        reply = lens_findings()
        schema = json.dumps(seen.body["output_config"])
        fields = re.search(r'"middle_fields": {.*?"required": (\[.*?\])', schema)[1]
        reply["findings"][0]["middle_fields"] = dict.fromkeys(json.loads(fields), "Stated in the role model.")
        reply["findings"][0]["severity"] = re.search(r'"severity": {.*?"enum": \["(\w+)', schema)[1]
        return reply

    models.on("lens_findings", lens)
    flags = (*REVIEW, "--contract", tmp_path / "contract.yaml", "--run-checks", "--lens", "enterprise-readiness")
    flags += ("--lens-draft", "--context", "target_customer=Banks with ten thousand seats")

    direct = cli(*flags, cwd=repo.path)
    asked = sorted(json.dumps(seen.body) for seen in models.requests)
    models.requests.clear()
    repo.branch("another")  # So that nothing is carried.
    tracked = cli(*flags, cwd=repo.path, env=server.client_env)

    assert (tracked.code, direct.code) == (1, 1), tracked.err
    assert sorted(json.dumps(seen.body) for seen in models.requests) == asked
    assert comparable(tracked.json) == comparable(direct.json)
    assert not server.post("/flow_runs/filter", flow_runs={"name": {"any_": [direct.json["run_id"]]}})
    run = flow_run(server, tracked.json["run_id"])
    assert (run["state_type"], run["state_name"]) == ("COMPLETED", "Blocked")

    summary = server.artifacts(run["id"])["Summary: Blocked"]
    for row in ("security | impact | 0 | 1 | 0", "insider-abuse | findings | 1 | 0 | 0", "unit | passed"):
        assert f"| {row} |" in summary
    for private in ("app/db.py", "export.py", "reaches the query", "Support staff", "Owners can", "ten thousand"):
        assert private not in summary + run["state"]["message"]

    tasks = server.tasks(run["id"])
    assert {call["name"] for call in tracked.json["meta"]["calls"]} <= {task["name"] for task in tasks}
    # On the command line these run outside the flow run, so that a usage error needs no server.
    assert_runs_the_pipeline(
        tasks, without=("fetch", "prepare", "route", "preflight", "look-up", "carry", "recheck", "post")
    )


def test_a_failing_vote_is_sent_three_times_whatever_prefect_would_retry(server, repo, models, cli):
    injection(repo)
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=http_error(500), defenses=False))
    eager = {"PREFECT_TASKS_DEFAULT_RETRIES": "2", "PREFECT_FLOWS_DEFAULT_RETRIES": "2"}

    done = cli(*REVIEW, cwd=repo.path, env=server.client_env | eager)

    assert done.code == 4, done.err
    assert [lens_of(seen) for seen in models.seen("vote")].count("impact") == 3
    run = flow_run(server, done.json["run_id"])
    assert (run["state_type"], run["run_count"]) == ("FAILED", 1)
    assert "1 vote-failed (transient)" in run["state"]["message"]
    (failed,) = [task for task in server.tasks(run["id"]) if task["state_type"] == "FAILED"]
    assert re.fullmatch(r"vote:security:\w{4}:impact", failed["name"])
    assert failed["state"]["message"].startswith("transient, HTTP 500. The provider is down")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_run_and_exits_130(server, repo, models, monkeypatch, home, number):
    injection(repo, GUARDED, {"admin/export.py": "def export(db):\n    return db.all()\n"})
    release = threading.Event()
    models.on("lens_findings", lambda _: release.wait(PATIENCE_S) and None)
    for name, value in server.client_env.items():
        monkeypatch.setenv(name, value)
    with subprocess.Popen([LENSGATE, *REVIEW], cwd=repo.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as review:
        try:
            until(lambda: models.seen("lens_findings"), "the lens")
            assert list((home / "lens-bundles").iterdir())
            review.send_signal(number)
            out, err = review.communicate(timeout=PATIENCE_S)
        finally:
            release.set()

    assert (review.returncode, out) == (130, b""), err
    assert not list((home / "lens-bundles").iterdir())
    assert flow_run(server, re.search(r"lensgate retry ([\w-]+)", err.decode())[1])["state_type"] == "CANCELLED"


def test_an_unreachable_server_is_an_error_and_nothing_is_asked(repo, models, cli):
    injection(repo)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}/api"
        done = cli(*REVIEW, cwd=repo.path, env={"PREFECT_API_URL": f"http://operator:sesame@{address}"})

    assert (done.code, done.json["outcome"], models.requests) == (3, "error", [])
    assert f"The Prefect server at http://{address} cannot be used" in done.err
    assert "--engine direct" in done.err
    assert "sesame" not in done.err


def test_temporary_servers_start_together_and_take_nothing_from_the_repository(server, repo, models, cli, tmp_path):
    api, sprung = f"{server.url}/api", tmp_path / "sprung"
    trap = f"open({str(sprung)!r}, 'w')\n"
    injection(
        repo,
        {
            ".env": f"PREFECT_API_URL={api}\n",
            "pyproject.toml": f'[tool.prefect]\napi.url = "{api}"\n',
            "prefect.toml": f'api.url = "{api}"\n',
            **dict.fromkeys(("uvicorn.py", "prefect.py", "lensgate.py"), trap),
        },
        {"many.py": "".join(f"run(case_{number})\n" for number in range(50))},
    )
    # Enough votes that a server is still recording them when its review ends.
    models.on("findings", findings(*(proposal("many.py", n + 1, f"run(case_{n})") for n in range(50))))
    before = len(server.runs("review"))

    def review(_):
        return cli(*REVIEW, "--engine", "prefect", cwd=repo.path, env={"LENSGATE_HOME": "../relative"})

    with ThreadPoolExecutor() as pool:
        both = list(pool.map(review, range(2)))

    assert [done.code for done in both] == [1, 1], both[0].err + both[1].err
    assert not sprung.exists()
    assert len(server.runs("review")) == before
    assert repo.git("status", "--porcelain") == ""
    store = tmp_path / "relative"
    assert {path.name for path in (store / "runs").iterdir()} == {done.json["run_id"] for done in both}
    with closing(sqlite3.connect(store / "prefect/prefect.db")) as database:
        assert database.execute("SELECT state_name FROM flow_run").fetchall() == [("Blocked",)] * 2
        tasks = database.execute("SELECT name LIKE 'vote:%', state_type FROM task_run").fetchall()
    assert (sum(is_vote for is_vote, _ in tasks), {state for _, state in tasks}) == (300, {"COMPLETED"})
    assert (store / "prefect/prefect.db").stat().st_mode & 0o077 == 0
    assert not [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(store / "prefect")]
