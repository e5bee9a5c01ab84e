"""The pipelines' own shell steps, run as a runner would run them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from lensgate.adapters.config.scaffold import pipeline_files
from lensgate.cli.init import Ci, init
from lensgate.domain.forge.accepts import accepts_in
from tests.support.command import LENSGATE
from tests.support.desk import github_event, gitlab_event
from tests.support.forge_server import PROJECT
from tests.support.reviews import GUARDED, findings, lens_findings, proposal, vote

REVIEW, ACCEPT = map(yaml.safe_load, pipeline_files("github", None, "main").values())
GITLAB = yaml.safe_load(pipeline_files("gitlab", None, "main")[".gitlab/lensgate.yml"])["lensgate"]
ACTION = yaml.safe_load((Path(__file__).parents[3] / "action.yml").read_text())
STEPS = {step["name"]: step["run"] for step in REVIEW["jobs"]["lensgate"]["steps"] if "run" in step}


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def shell(script, cwd, **env):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True, check=False)


def runner(folder, program=LENSGATE):
    """A job's temporary folder, as the install step leaves it."""
    (folder / "lensgate-venv/bin").mkdir(parents=True)
    (folder / "lensgate-venv/bin/lensgate").symlink_to(program)
    return {"RUNNER_TEMP": str(folder), "GITHUB_STEP_SUMMARY": str(folder / "summary.md"), "REVIEW_FLAGS": ""}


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
    asked, again = len(models.requests), runner(tmp_path / "2") | flags
    shutil.copy(tmp_path / "1/lensgate-answers.gpg", tmp_path / "2")
    second = shell(STEPS["Review"], guarded.clone.path, **event, **again)
    assert (second.returncode, len(models.requests)) == (0, asked), second.stderr
    assert "lensgate: PASS" in guarded.summary.body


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
