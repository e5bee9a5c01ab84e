"""The deployments of prefect.yaml, on a real server with a real worker."""

import os
import re
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lensgate.adapters.mirror import mirror
from lensgate.adapters.store import journal, runs
from tests.support.batch_server import BatchServer
from tests.support.browser import chromium
from tests.support.forge_server import TOKEN, GitHubServer
from tests.support.model_server import KEY, http_error
from tests.support.pipeline import assert_runs_the_pipeline
from tests.support.prefect_server import PATIENCE_S, PrefectServer, kill, until
from tests.support.repos import Repo
from tests.support.reviews import GUARDED, SECURITY_LENSES, by_lens, findings, injection, lens_of, proposal, vote

EXPORT = {"admin/export.py": "def export(db):\n    return db.all()\n"}
SECURITY = {"profiles": ["security"]}
MARK = "kumquat"
DAILY = f"0 {(time.gmtime().tm_hour + 12) % 24} * * *"
"""The scheduler makes several runs from it, and none is due during the tests."""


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
        env |= {
            "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "true",
            "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2",
        }
        with PrefectServer(folder, env | models.env | forge.env) as server:
            worker = server.deploy()
            for name in ("sweep", "retention"):
                server.edit_schedule(name, active=False)
            yield Site(server, models, forge, folder / "home", folder / "config.yaml", worker)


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


@pytest.fixture
def saved_sweep(site):
    """Saves the sweep's parameters as its Edit form does, and puts back the shipped ones afterwards."""
    shipped = site.server.deployment("sweep")

    def save(**parameters):
        site.server.http.patch(f"/deployments/{shipped['id']}", json={"parameters": parameters}).raise_for_status()

    yield save
    site.server.edit_schedule("sweep", active=False, parameters={})
    save(**shipped["parameters"])


@contextmanager
def ui():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 860})
        page.set_default_timeout(PATIENCE_S * 1000)
        # The run's graph is redrawn without pause, which takes a whole core where there is no GPU.
        page.add_init_script("window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 500)")
        page.route(re.compile(r"/set_state$|/schedules/"), patiently)
        yield page


def patiently(route):
    """A stock server on SQLite answers some writes with 503. `lensgate serve` repeats those, and so does this."""
    route.fulfill(response=until(lambda: (reply := route.fetch()).status != 503 and reply, "the database"))


def picture(page, name, height=510):
    """docs/images is refreshed by running this file with SCREENSHOTS=docs/images."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(8000)  # For the graph to settle.
        page.screenshot(path=Path(folder, name), clip={"x": 0, "y": 0, "width": 1360, "height": height})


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
    with ui() as page:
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
    assert list(server.artifacts(run)) == ["Summary: Blocked"]


def test_saving_the_schedule_dialog_drops_no_saved_parameter(site, repo, tmp_path, saved_sweep):
    server, shops = site.server, [repo, Repo(tmp_path / "other")]
    for shop in shops:
        injection(shop).branch("feature-two")
        shop.commit({"two.py": "pass\n"})
    limits = {"max_findings": 9}
    saved = {"repositories": list(map(url, shops)), "branches": ["feature*"], "model": "claude-sonnet-5-5", **SECURITY}
    saved |= {"budget_usd": 20, "max_runs": 5, "limits": limits, "publish_report": True}
    saved_sweep(**saved)
    before = {each["id"] for each in server.runs("review")}

    with ui() as page:
        page.goto(f"{server.url}/v2/deployments/deployment/{server.deployment('sweep')['id']}")
        page.get_by_role("complementary").get_by_role("button", name="Open menu").click()
        page.get_by_role("menuitem", name="Edit").click()
        dialog = page.get_by_role("dialog")
        dialog.get_by_text("budget_usd").wait_for()
        dialog.get_by_role("textbox").first.fill(DAILY)
        dialog.get_by_role("button", name="Save").click()
        page.get_by_text("Deployment schedule updated").wait_for()
    (schedule,) = server.deployment("sweep")["schedules"]
    assert (schedule["schedule"]["cron"], schedule["parameters"]) == (DAILY, {})

    run, state = server.run_scheduled("sweep")

    assert state["message"] == "4 started, 0 revived, 0 already claimed, 0 deferred."
    assert server.get(f"/flow_runs/{run}")["parameters"].items() >= saved.items()
    started = [each for each in server.runs("review") if each["id"] not in before]
    assert [server.wait(each["id"])["name"] for each in started] == ["Passed"] * 4
    assert [each["parameters"]["limits"] for each in started] == [limits | {"max_cost_usd": 4}] * 4
    assert {seen.model for seen in site.models.requests} == {"claude-sonnet-5-5"}


def test_a_later_sweep_retries_an_outage_and_the_blocked_run_explains_itself(site, repo, tmp_path, saved_sweep):
    server, models, clone = site.server, site.models, tmp_path / "clone"
    injection(repo).git("branch", "-m", "fix/login")
    repo.git("clone", "-q", url(repo), str(clone))
    sweep = {"repositories": [str(clone)], "branches": ["fix/*", "relase/*"], **SECURITY}
    models.on("findings", http_error(401, f"{MARK} says that {KEY} has expired"))

    _, state = server.run("sweep", **sweep)

    assert state["message"].startswith("1 started")
    assert state["message"].endswith("Warning: no branch matches `relase/*` in 1 repository.")
    (run,) = [each["id"] for each in server.runs("review") if each["name"].startswith("fix/login in ")]
    failed = server.wait(run)["message"]
    assert "HTTP 401: Check the key" in failed
    assert "| permanent, HTTP 401 | Check the key" in server.artifacts(run)["Summary: Failed"]
    log = (site.home / re.search(r"Details: (\S+)", failed)[1]).read_text()
    assert (f"{MARK} says that" in log, KEY in log) == (True, False)

    # The dialog stored these nulls under the first release's schema, and such schedules are still there.
    nulls = dict.fromkeys(("repositories", "branches", "budget_usd", "profiles", "lenses", "model", "limits"))
    saved_sweep(**sweep, budget_usd=6, max_runs=2)
    server.edit_schedule("sweep", schedule={"cron": DAILY}, parameters=nulls)
    models.on("findings", findings(proposal(summary=MARK))).on("vote", vote(True) | {"severity": "critical"})

    _, state = server.run_scheduled("sweep")

    assert "An outage left 1 head unreviewed: 1 retried, 0 deferred." in state["message"]
    assert f"Blocked by 1 finding. See the Artifacts tab, and `lensgate report {run}`" in server.wait(run)["message"]
    assert runs.stored_job(run).config.limits.max_cost_usd == 3
    assert server.get(f"/flow_runs/{run}")["tags"] == ["blocked"]
    with ui() as page:
        page.goto(f"{server.url}/v2/runs")
        with page.expect_response(
            lambda reply: "flow_runs/paginate" in reply.url and "blocked" in reply.request.post_data
        ) as got:
            page.get_by_placeholder("All tags").fill("blocked")
            page.keyboard.press("Enter")
        assert {each["state"]["name"] for each in got.value.json()["results"]} == {"Blocked"}
        page.get_by_role("link", name="fix/login in ").click()
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_text("Summary: Blocked").click()
        page.get_by_role("heading", name="Votes").wait_for()
        picture(page, "service-blocked.png", 860)
        # The page redraws as it polls, so each check waits.
        for row in ("critical 1 1", "major 0 0", *(f"security {lens} 1 0 0" for lens in SECURITY_LENSES)):
            expect(page.get_by_role("row", name=row, exact=True)).to_be_visible(timeout=30_000)
        for words in ("fail, exit 1", "fix/login (", "Cost: $0.0", f"lensgate report {run}"):
            expect(page.get_by_role("tabpanel")).to_contain_text(words, timeout=30_000)
    assert MARK.encode() not in server.stored_bytes()


def test_the_command_and_the_ui_retry_from_one_store(site, repo, cli):
    injection(repo)
    site.models.on("findings", findings(proposal())).on("vote", by_lens(impact=http_error(503), defenses=False))
    run, state = site.server.run("review", repository=str(repo.path), head="feature", publish_report=True, **SECURITY)
    assert state["type"] == "FAILED"
    assert "The name reaches the query" in site.server.artifacts(run)[f"The report of run {run}"]

    site.models.on("vote", by_lens(impact=False)).requests.clear()
    done = cli("retry", "--failed", "--since", "2h")
    assert (done.code, done.out.split()[0], len(site.models.requests)) == (0, run, 1), done.err

    site.server.retry(run)
    assert site.server.wait(run)["name"] == "Passed"
    assert len(site.models.requests) == 1
    artifacts = site.server.artifacts(run)
    assert sorted(artifacts) == ["Summary: Passed", f"The report of run {run}"]
    assert artifacts[f"The report of run {run}"].startswith("## lensgate: PASS")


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
    assert "no verdict for `feature`. The configuration has 1" in site.server.artifacts(run)["Summary: Invalid"]

    relative = site.server.submit("review", repository="../shop", head="feature").json()["detail"]
    assert relative.endswith("'An absolute path, or a git URL without credentials' was expected")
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
