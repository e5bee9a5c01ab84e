"""The pipelines' own shell steps, run as a runner would run them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest
import yaml

from lensgate.adapters.config.scaffold import pipeline_files
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.project import project_slug
from lensgate.cli.init import Ci, init
from lensgate.domain.forge.accepts import accepts_in
from tests.support.command import LENSGATE
from tests.support.desk import github_event, gitlab_event
from tests.support.forge_server import PROJECT, GitHubServer, Kept
from tests.support.reviews import GUARDED, SAFE, findings, lens_findings, proposal, until_fixed, vote

REVIEW, ACCEPT = map(yaml.safe_load, pipeline_files("github", None, "main").values())
GITLAB = yaml.safe_load(pipeline_files("gitlab", None, "main")[".gitlab/lensgate.yml"])["lensgate"]
ACTION = yaml.safe_load((Path(__file__).parents[3] / "action.yml").read_text())
STEPS = {step["name"]: step["run"] for step in REVIEW["jobs"]["lensgate"]["steps"] if "run" in step}
[UPLOAD] = (step for step in REVIEW["jobs"]["lensgate"]["steps"] if "upload-artifact" in step.get("uses", ""))


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def shell(script, cwd, **env):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, check=False)


def runner(folder, program=LENSGATE):
    """A job's temporary folder, as the install step leaves it."""
    (folder / "lensgate-venv/bin").mkdir(parents=True)
    (folder / "lensgate-venv/bin/lensgate").symlink_to(program)
    run = {"GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "1"}
    return {"RUNNER_TEMP": str(folder), "GITHUB_STEP_SUMMARY": str(folder / "summary.md"), "REVIEW_FLAGS": "", **run}


def uploaded(folder):
    """The files that the workflow's upload step would take from that runner."""
    path = Path(UPLOAD["with"]["path"].replace("${{ runner.temp }}", str(folder)).replace("${{ github.run_id }}", "7"))
    return {str(file.relative_to(path)): file.read_text() for file in sorted(path.rglob("*")) if file.is_file()}


@pytest.fixture
def guarded(desk, models):
    models.on("findings", findings(proposal()))
    models.on("vote", vote(True))
    models.on("lens_findings", lens_findings(impact="ADVISORY"))
    return desk.open(GUARDED, {"admin/export.py": "def export(): ...\n"})


@needs("gpg")
def test_the_workflow_fails_then_passes_from_its_cache_after_an_accept(guarded, forge, models, tmp_path):
    event = github_event(tmp_path, "pull_request_target", {"pull_request": forge.pull(1)})
    flags = {"REVIEW_FLAGS": "--profile\n  security"}
    first = shell(STEPS["Review"], guarded.clone.path, **event, **runner(tmp_path / "1") | flags)
    summary = (tmp_path / "1/summary.md").read_text()
    assert (first.returncode, "lensgate: FAIL" in summary) == (1, True), first.stderr
    assert models.seen("lens_findings")
    assert "leave no trace" not in first.stdout + first.stderr + summary + guarded.summary.body

    command = guarded.lines[0].body.partition("`/lensgate")[2].partition("REASON")[0]
    forge.say("maintainer", f"/lensgate{command}Only we call this.")
    asked, again = len(models.requests), runner(tmp_path / "2") | flags | {"GITHUB_RUN_ATTEMPT": "2"}
    shutil.copy(tmp_path / "1/lensgate-answers.gpg", tmp_path / "2")
    second = shell(STEPS["Review"], guarded.clone.path, **event, **again)
    assert (second.returncode, len(models.requests)) == (0, asked), second.stderr
    assert "lensgate: PASS" in guarded.summary.body
    # The second attempt deletes the first one's artifact, so its own has both.
    attempts = uploaded(tmp_path / "2").values()
    assert [json.loads(text.splitlines()[-1])["outcome"] for text in attempts] == ["fail", "pass"]
    assert not [text for text in attempts if "leave no trace" in text or "Only we call" in text]


@needs("gpg")
@pytest.mark.slow
@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
def test_the_manuals_week_of_two_runners_a_pull_and_a_query(desk, forge, models, tmp_path, cli, home):
    page = (Path(__file__).parents[3] / "docs/analysts.md").read_text()
    week = r'\$ lensgate (events pull.*?)\n(.*?)\n\$ duckdb -readonly -csv \S+ "(.*?)"\n(.*?)```'
    pull, said, query, table = re.search(week, page, re.DOTALL).groups()

    def review_on(folder):
        env, clone = runner(folder) | {"LENSGATE_HOME": str(folder / "home")}, forge.clone(folder / "clone").path
        if isinstance(forge, GitHubServer):
            event = github_event(folder, "pull_request_target", {"pull_request": forge.pull(1)})
            done, files = shell(STEPS["Review"], clone, **env, **event), uploaded(folder)
        else:
            done = shell(GITLAB["script"][1], clone, scratch=str(folder), **env, **gitlab_event(forge))
            files = {path: (clone / path).read_text() for path in GITLAB["artifacts"]["paths"]}
        forge.keep(files)
        shutil.rmtree(folder)
        return done.returncode

    desk.open({".lensgate/config.yaml": "default_profiles: [security]\n"})
    models.on("findings", findings(proposal()))
    models.on("vote", until_fixed(vote(True) | {"severity": "critical"}))
    assert review_on(tmp_path / "monday") == 1
    desk.push({"app/db.py": SAFE + "# Bound.\n"})
    models.on("findings", findings())
    assert review_on(tmp_path / "wednesday") == 0

    assert not home.exists()
    done = cli(*pull.split(), cwd=desk.clone.path)
    project = project_slug(Repository.find(desk.clone.path))
    assert (done.code, done.out.strip(), done.err) == (0, re.sub(r"acme-shop-\w+", project, said), "")
    with duckdb.connect(home / "events.duckdb", read_only=True) as plain:
        rows = [[column[0] for column in plain.execute(query).description], *plain.fetchall()]
    assert [",".join("NULL" if cell is None else str(cell) for cell in row) for row in rows] == table.split()


@needs("gpg")
@pytest.mark.parametrize("packing", ["--store", "--passphrase other --symmetric"])
def test_a_cache_that_the_key_did_not_seal_is_not_used(tmp_path, packing):
    env = runner(tmp_path, shutil.which("true")) | {"ANTHROPIC_API_KEY": "ours"}
    gpg = f"gpg --homedir . --batch --no-autostart --s2k-count 65536 -o lensgate-answers.gpg {packing}"
    assert shell(f"mkdir cache; touch cache/planted; tar -cf - cache | {gpg}", tmp_path).returncode == 0
    done = shell(STEPS["Review"], tmp_path, **env)
    assert (done.returncode, "not sealed" in done.stdout) == (0, True), done.stderr
    assert not list((tmp_path / "lensgate-home/cache").iterdir())


@needs("curl", "jq")
def test_a_writers_comment_reruns_the_latest_check_of_this_requests_head(desk, forge, tmp_path):
    desk.open()
    titles = {7: "lensgate 1", 8: "lensgate 1", 9: "lensgate 12"}
    runs = [{"id": number, "display_title": title, "status": "completed"} for number, title in titles.items()]
    runs = [each | {"path": ".github/workflows/lensgate-release.yml"} for each in runs]
    runs.append(runs[0] | {"id": 10, "path": ".github/workflows/labeller.yml"})

    def actions(seen):
        if seen.path.endswith("/actions/runs"):
            return 200, {"workflow_runs": runs if seen.query["head_sha"] == forge.head(1) else []}
        return (201, {}) if seen.path.endswith("/rerun") else None

    def comment(by):
        script = ACCEPT["jobs"]["rerun"]["steps"][0]["run"]
        return shell(script, tmp_path, GITHUB_REPOSITORY=PROJECT, NUMBER="1", COMMENTER=by).returncode

    forge.intercept.append(actions)
    assert (comment("reader"), forge.writes) == (0, [])
    assert comment("maintainer") == 0
    assert [seen.path for seen in forge.writes] == [f"/api/v3/repos/{PROJECT}/actions/runs/8/rerun"]
    runs.clear()
    assert comment("maintainer") == 1


@pytest.mark.parametrize("body", ["/lensgate accept 3f2a Why.", "/Lensgate  accept 3f2a Why.", "/lensgate\taccept a b"])
def test_writing_or_deleting_an_accept_in_any_spelling_starts_the_check(body):
    starts = re.findall(r"startsWith\(\S+, '(.*?)'\)", ACCEPT["jobs"]["rerun"]["if"])
    assert accepts_in(body)
    assert [body.lower().startswith(start) for start in starts] == [True, True]


@pytest.mark.parametrize("forge", ["gitlab"], indirect=True)
def test_the_gitlab_job_needs_no_checkout(guarded, forge, tmp_path):
    clone = tmp_path / "unchecked"
    forge.repo.git("clone", "-q", "--no-checkout", "--origin=hosted", ".", str(clone))
    guarded.clone.path = clone
    forge.adopt(guarded.clone)
    runner(tmp_path / "job")
    done = shell(GITLAB["script"][1], clone, scratch=str(tmp_path / "job"), **gitlab_event(forge))
    assert (done.returncode, "lensgate: FAIL" in done.stdout) == (1, True), done.stderr
    assert "leave no trace" not in done.stdout + done.stderr
    assert guarded.lines


@pytest.mark.parametrize("source", ["", "lensgate"])
def test_no_bare_name_is_installed(tmp_path, source):
    for script in (STEPS["Install lensgate"], GITLAB["script"][0]):
        done = shell(script, tmp_path, INSTALL_SOURCE=source)
        assert (done.returncode, "Set INSTALL_SOURCE" in done.stdout) == (2, True)


def test_a_queue_entry_finds_its_requests_cache(tmp_path):
    for request in ("12", "refs/heads/gh-readonly-queue/v1/pr-x/pr-12-abc123"):
        shell(STEPS["Name the cache"], tmp_path, REQUEST=request, GITHUB_OUTPUT="out")
    assert (tmp_path / "out").read_text() == "prefix=lensgate-12\n" * 2


def test_the_action_shares_the_workflows_scripts_and_none_has_event_text():
    action = {step["name"]: step["run"] for step in ACTION["runs"]["steps"] if "run" in step}
    assert [action[name] for name in ("Name the cache", "Review")] == [STEPS["Name the cache"], STEPS["Review"]]
    scripts = [*action.values(), *STEPS.values(), ACCEPT["jobs"]["rerun"]["steps"][0]["run"], *GITLAB["script"]]
    assert not [script for script in scripts if "${{" in script or "--run-checks" in script]


def test_a_failed_review_keeps_its_events_and_a_failed_upload_fails_no_check():
    assert UPLOAD in ACTION["runs"]["steps"]
    assert (UPLOAD["if"], UPLOAD["continue-on-error"]) == ("${{ !cancelled() }}", True)
    assert (UPLOAD["with"]["name"], GITLAB["artifacts"]["when"]) == (Kept.name, "always")


def test_the_actions_python_finds_its_library_outside_the_hosted_tool_cache(tmp_path):
    """Like setup-python's builds on a self-hosted runner, this Python starts only with its `lib` on the path."""
    steps = {step.get("name"): step for step in ACTION["runs"]["steps"]}
    (python := tmp_path / "_tool/x64/bin/python").parent.mkdir(parents=True)
    python.write_text(
        f'#!/bin/sh\ncase ":$LD_LIBRARY_PATH:" in *:{tmp_path}/_tool/x64/lib:*) ;; *) exit 127 ;; esac\n'
        f"mkdir -p lensgate-venv/bin; ln -sf {python} lensgate-venv/bin/pip\n"
    )
    python.chmod(0o755)
    done = shell(
        steps["Install lensgate"]["run"], tmp_path, PYTHON=str(python), GITHUB_OUTPUT="out", LD_LIBRARY_PATH="/a"
    )
    assert (done.returncode, (tmp_path / "out").read_text()) == (0, f"libraries={tmp_path}/_tool/x64/lib:/a\n")
    given = f"${{{{ steps.{steps['Install lensgate']['id']}.outputs.libraries }}}}"
    assert steps["Review"]["env"]["LD_LIBRARY_PATH"] == given


def test_the_gitlab_steps_warn_of_protected_variables_and_the_paid_tier(repo, capsys):
    init(repo.path, Ci.gitlab, "git+https://git.example/tools/lensgate@v1")
    manual = (Path(__file__).parents[3] / "docs/pull-requests.md").read_text()
    for text in (capsys.readouterr().err, (repo.path / ".gitlab/lensgate.yml").read_text(), manual):
        assert "variables do not reach merge request pipelines" in text
        assert re.search(r"On GitLab.com.* a paid tier", text)


def test_init_fills_in_the_source_and_keeps_an_existing_pipeline(repo, capsys):
    repo.write({".gitlab-ci.yml": "mine: {script: [make]}\n"})
    source = "git+https://git.example/tools/lensgate@v1"
    init(repo.path, Ci.gitlab, source)
    job = yaml.safe_load((repo.path / ".gitlab/lensgate.yml").read_text())["lensgate"]
    assert job["variables"]["INSTALL_SOURCE"] == source
    assert (repo.path / ".gitlab-ci.yml").read_text().startswith("mine")
    assert "under `include:`" in capsys.readouterr().err


@pytest.mark.parametrize(("branch", "pattern"), [("trunk", "trunk"), ("stable/c++", r"stable/c\+\+"), ('!"', r'\!"')])
def test_the_workflow_reports_its_check_for_the_default_branch_alone(repo, capsys, branch, pattern):
    repo.git("update-ref", f"refs/remotes/origin/{branch}", repo.commit({"a.py": ""}))
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{branch}")
    init(repo.path, Ci.github, "git+https://git.example/tools/lensgate@v1")
    text, said = (repo.path / ".github/workflows/lensgate.yml").read_text(), capsys.readouterr().err
    # YAML 1.1 reads the key `on` as true.
    assert [event["branches"] for event in yaml.safe_load(text)[True].values()] == [[pattern], [pattern]]
    assert f"`{branch}`" in said
    assert all("Settings > Actions > Policies" in each for each in (text, said))
