"""The deployments of prefect.yaml, on a real server with a real worker."""

import os
import re
import shutil
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from lensgate.adapters.mirror import mirror
from lensgate.adapters.store import journal, runs
from tests.support.batch_server import BatchServer
from tests.support.browser import chromium
from tests.support.forge_server import TOKEN, GitHubServer
from tests.support.model_server import KEY, http_error
from tests.support.pipeline import assert_runs_the_pipeline
from tests.support.prefect_server import PATIENCE_S, PrefectServer, kill, until
from tests.support.repos import Repo
from tests.support.reviews import GUARDED, by_lens, findings, injection, lens_of, proposal, vote

EXPORT = {"admin/export.py": "def export(db):\n    return db.all()\n"}
SECURITY = {"profiles": ["security"]}
MARK = "kumquat"


@dataclass
class Site:
    server: PrefectServer
    models: BatchServer
    forge: GitHubServer
    home: Path
    user_config: Path
    worker: object

    def lose_worker(self):
        kill(self.worker)
        self.worker = self.server.worker()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    with BatchServer() as models, GitHubServer(Repo(folder / "hosted")) as forge:
        env = {"LENSGATE_HOME": str(folder / "home"), "LENSGATE_USER_CONFIG": str(folder / "config.yaml")}
        (folder / "config.yaml").touch()
        (folder / "gitconfig").write_text(f'[url "{forge.repo.path.as_uri()}"]\ninsteadOf = {forge.remote}\n')
        env["GIT_CONFIG_GLOBAL"] = str(folder / "gitconfig")
        with PrefectServer(folder, env | models.env | forge.env) as server:
            yield Site(server, models, forge, folder / "home", folder / "config.yaml", server.deploy())


@pytest.fixture
def site(running, home, monkeypatch):
    """With an empty store, which this process and the commands that it runs share with the worker."""
    shutil.rmtree(running.home, ignore_errors=True)
    running.user_config.write_text("")
    running.models.reset()
    for name, value in {"LENSGATE_HOME": str(running.home), **running.models.env}.items():
        monkeypatch.setenv(name, value)
    yield running
    assert not running.models.requests_with_tools


@pytest.fixture
def gate():
    """Holds back the replies that wait for it."""
    event = threading.Event()
    yield event
    event.set()


def url(repo):
    """A remote's default branch is the one that it has checked out."""
    repo.git("checkout", "-q", "main")
    return f"file://{repo.path}"


def bundles(site):
    return list(site.home.glob("lens-bundles/*"))


def picture(page, name):
    """docs/images is refreshed by running this file with SCREENSHOTS=docs/images."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(8000)  # For the graph to settle.
        page.screenshot(path=Path(folder, name), clip={"x": 0, "y": 0, "width": 1360, "height": 510})


def test_retry_in_the_ui_asks_the_two_failed_votes_and_the_server_never_sees_content(site, repo, cli):
    server, models = site.server, site.models
    queries = "".join(f'db.execute(f"SELECT {name} FROM {MARK}_diff WHERE id = {{id}}")\n' for name in "abc")
    repo.commit({"README": "A shop.\n"})
    repo.branch()
    pinned = repo.commit({f"{MARK}_file.py": queries}, f"{MARK} message")
    claims = [
        proposal(f"{MARK}_file.py", line, f"SELECT {name}", summary=f"{MARK} finding {name}")
        for line, name in enumerate("abc", 1)
    ]
    outage = threading.Event()
    outage.set()

    def votes(seen):
        name, lens = re.search(rf"{MARK} finding (\w)", seen.user)[1], lens_of(seen)
        if lens == "impact" and name != "c" and outage.is_set():
            return http_error(500, f"{MARK} error for key {KEY}")
        keep = {"reachability": name != "c", "impact": name == "a", "defenses": name == "a"}[lens]
        return vote(keep) | {"reasoning": f"{MARK} reasoning"}

    models.on("findings", findings(*claims)).on("vote", votes)
    run, state = server.run("review", stock=True, repository=url(repo), head="feature", **SECURITY)

    assert state["type"] == "FAILED"
    assert "Gaps: 2 vote-failed (transient)" in state["message"]
    cast = [task for task in server.tasks(run) if task["name"].startswith("vote:")]
    assert sorted(task["state_type"] for task in cast) == ["COMPLETED"] * 7 + ["FAILED"] * 2

    # The branch is rewritten, and git is made to drop whatever the mirror does not hold on to.
    repo.git("checkout", "-q", "-B", "feature", "main")
    repo.commit({"other.py": "pass\n"})

    mirror(url(repo)).run("gc", "--quiet", "--prune=now")
    outage.clear()
    models.requests.clear()
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 860})
        page.set_default_timeout(PATIENCE_S * 1000)
        # The run's graph is redrawn without pause, which takes a whole core where there is no GPU.
        page.add_init_script("window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 500)")
        page.goto(f"{server.url}/v2/runs/flow-run/{run}?tab=TaskRuns")
        page.get_by_text(re.compile(r"vote:security:\w+:impact")).first.wait_for()
        page.get_by_role("button", name="Open menu").first.click()
        picture(page, "service-failed.png")
        page.get_by_role("menuitem", name="Retry").click()
        with page.expect_response(lambda response: response.url.endswith("/set_state") and response.ok):
            page.get_by_role("alertdialog").get_by_role("button", name="Retry").click()
    state = server.wait(run)

    assert (state["type"], state["name"]) == ("COMPLETED", "Blocked")
    assert [lens_of(seen) for seen in models.requests] == ["impact", "impact"]
    again = [task["state_name"] for task in server.tasks(run, attempt=2) if task["name"].startswith("vote:")]
    assert sorted(again) == ["Cached"] * 7 + ["Completed"] * 2
    result = runs.stored_result(run)
    assert ([each.line for each in result.kept], sorted(each.line for each in result.discarded)) == ([1], [2, 3])
    assert result.meta.origin.head == pinned
    assert cli("sql", "SELECT count(*) AS n FROM reviews", "--format", "json").json == [{"n": 1}]

    until(lambda: server.log(run).count("Finished in state Blocked"), "the run's log")
    assert len(re.findall(r"vote:security:\w+:impact failed: transient", server.log(run))) == 2
    assert "Finished in state Completed" not in server.log(run)
    stored = server.stored_bytes()
    assert cast[0]["name"].encode() in stored
    assert MARK.encode() not in stored
    assert KEY.encode() not in stored
    assert MARK in (runs.run_folder(run) / "result.json").read_text()
    assert not server.post("/artifacts/filter", flow_runs={"id": {"any_": [run]}})


def test_the_command_and_the_ui_retry_from_one_store(site, repo, cli):
    injection(repo)
    site.models.on("findings", findings(proposal())).on("vote", by_lens(impact=http_error(503), defenses=False))
    run, state = site.server.run("review", repository=str(repo.path), head="feature", publish_report=True, **SECURITY)
    assert state["type"] == "FAILED"

    site.models.on("vote", by_lens(impact=False)).requests.clear()
    done = cli("retry", "--failed", "--since", "2h")
    assert (done.code, done.out.split()[0], len(site.models.requests)) == (0, run, 1), done.err

    site.server.retry(run)
    assert site.server.wait(run)["name"] == "Passed"
    assert len(site.models.requests) == 1
    reports = site.server.post("/artifacts/filter", flow_runs={"id": {"any_": [run]}})
    assert [each["type"] for each in reports] == ["markdown"] * 2
    assert any("The name reaches the query" in each["data"] for each in reports)


def test_a_run_stopped_by_its_limit_is_finished_under_a_raised_one(site, repo):
    injection(repo)
    change = {"repository": str(repo.path), "head": "feature", **SECURITY}
    run, state = site.server.run("review", **change, limits={"max_tokens": 10})
    assert (state["type"], site.models.requests) == ("FAILED", [])
    assert "finder-failed (limit). A limit stopped calls: to raise it, start a run with `retry_of`" in state["message"]

    _, state = site.server.run("review", **change, retry_of=run, limits={"max_tokens": 1_000_000})
    assert state["name"] == "Passed"
    assert [(each.run_id, each.attempts) for each in runs.list_runs()] == [(run, 2)]


def test_bad_input_is_explained_without_its_text(site, repo):
    injection(repo, {".lensgate/config.yaml": f"{MARK}_key: 1\n"})
    run, state = site.server.run("review", repository=str(repo.path), head="feature")

    assert (state["type"], state["name"]) == ("FAILED", "Invalid")
    assert state["message"].startswith(f"The configuration has 1 problem(s). Details: logs/{run}.log")
    assert f"{MARK}_key" in (site.home / f"logs/{run}.log").read_text()

    with_token = f"https://ci:{MARK}@127.0.0.1/shop.git"
    for parameters in ({"repository": with_token}, {"repository": "ext::true"}, {"head": "--all"}):
        refused = site.server.submit("review", **{"repository": str(repo.path), "head": "feature", **parameters})
        assert refused.status_code == 409
    assert site.server.submit("sweep", repositories=[with_token]).status_code == 409
    assert MARK.encode() not in site.server.stored_bytes()


def test_cancelling_purges_the_bundles(site, repo, gate):
    injection(repo, GUARDED, EXPORT)
    site.models.on("lens_findings", lambda _: gate.wait(PATIENCE_S) and None)
    run = site.server.start("review", stock=True, repository=str(repo.path), head="feature", profiles=["none"])
    until(lambda: site.models.seen("lens_findings"), "the lens")
    assert bundles(site)

    site.server.post(f"/flow_runs/{run}/set_state", state={"type": "CANCELLING"})

    assert site.server.wait(run)["type"] == "CANCELLED"
    until(lambda: not bundles(site), "the bundles to go")


def test_a_killed_worker_loses_no_answer_and_the_next_sweep_revives_its_run(site, repo, gate):
    injection(repo, GUARDED, EXPORT)
    server, models = site.server, site.models
    models.on("findings", findings(proposal())).on("lens_findings", lambda _: gate.wait(PATIENCE_S) and None)
    sweep = {"repositories": [url(repo)], "branches": ["*"], **SECURITY}
    server.run("sweep", **sweep)
    until(lambda: len(list(site.home.glob("runs/*/answers/*.json"))) == 4 and models.seen("lens_findings"), "answers")
    (run,) = [each.run_id for each in runs.list_runs()]

    site.lose_worker()
    assert bundles(site)
    assert server.state(run)["type"] == "RUNNING"
    models.requests.clear()
    gate.set()

    assert server.run("sweep", **sweep)[1]["message"].startswith("0 started, 1 revived")
    assert server.wait(run)["name"] == "Blocked"
    assert [seen.kind for seen in models.requests] == ["lens_findings", "safety"]
    assert not bundles(site)


def test_a_sweep_starts_each_change_once_and_goes_on_past_a_missing_repository(site, repo, tmp_path):
    injection(repo)
    repo.git("branch", "release", "feature")
    server, missing = site.server, f"file://{tmp_path}/missing"
    before = {each["id"] for each in server.runs("review")}

    def sweep():
        parameters = {"branches": ["feat*", "main"], "budget_usd": 5, "max_runs": 2, "block_at": "major", **SECURITY}
        run, state = server.run("sweep", repositories=[missing, url(repo)], **parameters)
        started = [each for each in server.runs("review") if each["id"] not in before]
        before.update(each["id"] for each in started)
        assert [server.wait(each["id"])["name"] for each in started] == ["Passed"] * len(started)
        return run, state, [each["parameters"] for each in started]

    run, state, (first,) = sweep()
    assert (first["head"], first["limits"]) == (repo.git("rev-parse", "feature"), {"max_cost_usd": 2.5})
    assert first["block_at"] == "major"
    assert state["type"] == "FAILED"
    assert state["message"].startswith(
        f"1 started, 0 revived, 0 already claimed, 0 deferred. Not fully swept: {missing}"
    )
    until(lambda: f"{missing}: The repository could not be fetched" in server.log(run), "the sweep's log")

    repo.git("checkout", "-q", "main")
    repo.commit({"unrelated.py": "pass\n"})
    _, state, started = sweep()
    assert (state["message"].startswith("0 started, 0 revived, 1 already claimed"), started) == (True, [])

    # The first claim is put back as a sweep would leave it that died just after starting its run.
    (claim,) = site.home.glob("claims/*.json")
    claim.write_text(re.sub(r'"run":"[^"]+"', '"run":null', claim.read_text()))
    repo.git("branch", "feature-kept", "feature")
    repo.git("checkout", "-q", "feature")
    pushed = repo.commit({"more.py": "pass\n"})
    assert [each["head"] for each in sweep()[2]] == [pushed]
    assert '"run":null' not in claim.read_text()


def test_a_sweep_reviews_open_requests_and_posts_on_them(site):
    server, forge = site.server, site.forge
    injection(forge.repo).branch("draft")
    forge.repo.commit({"unfinished.py": "pass\n"})
    forge.repo.git("checkout", "-q", "main")
    forge.open_request(1, "feature", description=f"{MARK} description")
    forge.open_request(2, "draft", draft=True)
    site.models.on("findings", findings(proposal()))

    stale = server.start("review", repository=forge.remote, pr=1, head="0" * 40, **SECURITY)
    _, state = server.run(
        "sweep", repositories=[forge.remote], requests=True, branches=["feature"], post=True, **SECURITY
    )

    assert state["message"] == "1 started, 0 revived, 0 already claimed, 0 deferred."
    (run,) = [each for each in server.runs("review") if each["name"].endswith(f"-pr1-{forge.head(1)[:8]}")]
    assert server.wait(run["id"])["name"] == "Blocked"
    assert server.wait(stale)["name"] == "Superseded"
    assert len(site.models.seen("findings")) == 1
    assert sorted((note.number, note.place is None) for note in forge.comments) == [(1, False), (1, True)]
    assert not any(secret.encode() in server.stored_bytes() for secret in (MARK, TOKEN))


def test_a_batch_survives_a_killed_worker_and_is_submitted_once(site, repo):
    injection(repo)
    site.models.on("findings", findings(proposal())).ending.clear()
    run = site.server.start("review", repository=url(repo), head="feature", batch=True, **SECURITY)
    until(lambda: site.models.polls, "the batch to be polled")

    site.lose_worker()
    site.models.ending.set()
    site.server.retry(run)

    assert site.server.wait(run)["name"] == "Blocked"
    assert (site.models.sizes, len(site.models.requests)) == ([1, 3], 4)


def test_the_form_takes_answers_and_without_them_the_review_goes_on(site, repo):
    injection(repo, {".lensgate/lens-policy.yaml": GUARDED[".lensgate/lens-policy.yaml"]}, EXPORT)
    server, change = site.server, {"repository": str(repo.path), "head": "feature", "profiles": ["none"], "ask": True}
    answered, ignored = server.start("review", **change), server.start("review", **change, ask_timeout_s=1)

    key = server.wait(answered, ["PAUSED"])["state_details"]["run_input_keyset"]["schema"]
    form = until(lambda: (got := server.http.get(f"/flow_runs/{answered}/input/{key}")).is_success and got.json(), key)
    typed = {"deployment_model": "Hosted for many tenants", "privileged_role_model": "Only owners may export."}
    fields = {name: typed[field["title"]] for name, field in form["properties"].items()}
    assert server.post(f"/flow_runs/{answered}/resume", run_input=fields)["status"] == "ACCEPT"

    assert server.wait(answered)["name"] == "Passed"
    assert server.wait(ignored)["name"] == "Incomplete"
    (seen,) = site.models.seen("lens_findings")
    assert all(answer in seen.user for answer in typed.values())
    history = [each["type"] for each in server.get(f"/flow_run_states/?flow_run_id={ignored}")]
    assert "PAUSED" in history
    assert "FAILED" not in history
    voting, contract = ("split", "context", "find", "surroundings", "vote"), ("contract-context", "check", "judge")
    assert_runs_the_pipeline(
        server.tasks(answered), without=(*voting, *contract, "look-up", "carry", "recheck", "synthesis", "post")
    )


def test_a_provider_limit_holds_across_runs(site, repo, tmp_path, gate):
    site.user_config.write_text("provider_limits: {anthropic: 1}\n")
    server, other = site.server, injection(Repo(tmp_path / "other"), change={"own.py": "pass\n"})
    site.models.on("findings", lambda _: gate.wait(PATIENCE_S) and None)
    both = [
        server.start("review", repository=str(each.path), head="feature", **SECURITY)
        for each in (injection(repo), other)
    ]

    def limit():
        return server.get("/v2/concurrency_limits/lensgate-anthropic")

    until(lambda: site.models.requests and server.has_denied_a_slot(), "one call to be sent and one to be held back")
    assert (len(site.models.requests), limit()["active_slots"]) == (1, 1)
    gate.set()

    assert [server.wait(run)["name"] for run in both] == ["Passed"] * 2
    assert (len(site.models.requests), limit()["active_slots"]) == (2, 0)


def test_the_schedules_are_safe_as_shipped_and_retention_takes_only_what_is_old(site, repo):
    injection(repo)
    run, _ = site.server.run("review", repository=url(repo), head="feature", **SECURITY)
    project = runs.stored_job(run).project
    events = journal.path_of(project)
    kept = events.read_text()
    events.write_text(re.sub(r'"ts": ?"\d{4}', '"ts":"2001', kept.splitlines()[0]) + "\n" + kept)
    long_ago = time.time() - 40 * 86400
    names = ("runs/old/job.json", "cache/00/old.json", "claims/old.json", "logs/old.log", "mirrors/old.git/HEAD")
    old = [site.home / name for name in (*names, "lens-bundles/old/bundle.json")]
    server_log = site.home / "logs/prefect-server.log"
    for path in (*old, server_log):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for each in (path, path.parent):
            os.utime(each, (long_ago, long_ago))

    idle, pruned = site.server.start("sweep"), site.server.start("retention")

    assert site.server.wait(idle)["name"] == "Idle"
    assert site.server.wait(pruned)["message"] == (
        "Removed: events 1, answers 1, runs 1, logs 1, bundles 1, claims 1, mirrors 1."
    )
    assert not any(path.exists() for path in old)
    assert server_log.exists()
    assert events.read_text() == kept
    assert runs.stored_result(run)
    assert len(list(site.home.glob("mirrors/*"))) == len(list(site.home.glob("cache/*/*"))) == 1
