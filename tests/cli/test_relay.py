"""`--relay`, with the test in the place of whoever answers."""

import json
import os
from pathlib import Path

import pytest

import lensgate
from lensgate.domain.errors import ConfigError, UsageError
from tests.support.model_server import http_error
from tests.support.repos import Repo
from tests.support.reviews import GUARDED, by_lens, findings, injection, proposal, vote


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "relay"


def waiting(folder, role=""):
    return [path for path in sorted(folder.glob(f"{role}*.request.md")) if not reply_to(path).exists()]


def reply_to(request):
    return Path(str(request).replace(".request.md", ".reply.json"))


def answer(folder, role, reply):
    requests = waiting(folder, role)
    assert requests, role
    for request in requests:
        reply_to(request).write_text(reply if isinstance(reply, str) else json.dumps(reply))
    return requests


def review(repo, folder, **options):
    return lensgate.review(**{"repo": repo.path, "relay": folder, "profiles": ["security"], **options})


def test_the_same_command_goes_round_by_round_with_no_key(repo, cli, home):
    secret = "AKIA" + "Q7LM2XV9RT4KP8ZW"
    injection(repo, change={"keys.py": f"KEY = '{secret}'\n"})
    command, folder = ("review", "--profile", "security", "--relay", ".relay", "--untracked"), repo.path / ".relay"

    first = cli(*command, cwd=repo.path)
    assert (first.code, "repeat this command" in " ".join(first.out.split())) == (4, True), first.err
    [request] = answer(folder, "find", findings(proposal()))
    text = request.read_text()
    assert ("db.execute(f" in text, '"additionalProperties": false' in text, secret in text) == (True, True, False)
    assert (request.stat().st_mode & 0o777, folder.stat().st_mode & 0o777) == (0o600, 0o700)

    assert cli(*command, cwd=repo.path).code == 4
    votes = answer(folder, "vote", vote(True))
    assert [path.name.split("-")[1] for path in votes] == ["defenses", "impact", "reachability"]

    done = cli(*command, "--format", "json", cwd=repo.path)
    meta = done.json["meta"]
    assert (done.code, [row["path"] for row in meta["coverage"]]) == (1, ["app/db.py", "keys.py"])
    assert (meta["usage"]["cost_estimate_usd"], meta["usage"]["cost_source"]) == (None, "unavailable")
    assert (repo.git("status", "--porcelain"), list(home.glob("cache/*/*"))) == ("", [])


@pytest.mark.parametrize("flag", [{}, {"allow_incomplete": True}, {"allow_transient": True}])
def test_nothing_turns_an_awaited_answer_into_a_pass(repo, folder, flag):
    injection(repo)
    result = review(repo, folder, profiles=["bugs"], **flag)
    assert (result.outcome, result.exit_code, result.meta.usage.cost_estimate_usd) == ("incomplete", 4, None)

    answer(folder, "find", findings(proposal()))
    review(repo, folder, profiles=["bugs"])
    for lens in ("real", "introduced"):
        answer(folder, f"vote-{lens}", vote(False))
    result = review(repo, folder, profiles=["bugs"], **flag)
    assert (result.exit_code, [gap.reason for gap in result.meta.incomplete]) == (4, ["answer-awaited"])
    assert lensgate.retry(result.run_id).exit_code == 4

    answer(folder, "vote", vote(False))
    assert lensgate.retry(result.run_id).outcome == "pass"


@pytest.mark.parametrize(("bad", "cause"), [("", "empty"), ("Looks fine.", "no JSON"), ('{"findings": 3}', "findings")])
def test_a_bad_reply_is_named_with_its_cause_and_can_be_corrected(repo, folder, bad, cause):
    review(injection(repo), folder, profiles=["bugs"])
    [request] = answer(folder, "find", bad)

    result = review(repo, folder, profiles=["bugs"])

    [gap] = result.meta.incomplete
    assert (result.exit_code, gap.detail.startswith(str(reply_to(request))), cause in gap.detail) == (4, True, True)
    reply_to(request).write_text(json.dumps(findings()), encoding="utf-16")
    assert review(repo, folder, profiles=["bugs"]).outcome == "pass"


def test_a_reply_that_points_at_nothing_is_named(repo, folder):
    review(injection(repo), folder)
    [request] = answer(folder, "find", findings(proposal("nowhere.py")))

    result = review(repo, folder)

    assert result.exit_code == 4
    assert any(reply_to(request).name in each for each in (*result.meta.notices, *map(str, result.meta.incomplete)))


def test_a_reply_does_not_outlive_its_change(repo, folder):
    review(injection(repo), folder)
    answer(folder, "find", findings())
    assert review(repo, folder).exit_code == 0
    repo.commit({"app/db.py": "eval(input())\n"})
    assert review(repo, folder).exit_code == 4


def test_a_retry_relays_only_what_is_missing(repo, folder, models, monkeypatch, home):
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=http_error(401)))
    run = review(injection(repo), None).run_id
    cached = sorted(home.glob("cache/*/*"))
    monkeypatch.delenv("ANTHROPIC_API_KEY")

    assert lensgate.retry(run, relay=folder).exit_code == 4
    [request] = answer(folder, "", vote(True))
    assert request.name.startswith("vote-impact")

    for result in (lensgate.retry(run, relay=folder), lensgate.retry(run, relay=folder)):
        assert [each.model.partition("/")[0] for each in result.kept[0].votes] == ["anthropic", "relay", "anthropic"]
    assert (result.exit_code, sorted(home.glob("cache/*/*"))) == (1, cached)


def test_a_mandatory_lens_is_never_relayed(repo, folder):
    injection(repo, GUARDED, {"admin/export.py": "export_all()\n"})

    result = review(repo, folder, profiles=["none"], allow_degraded_lens_isolation=True)

    assert (result.exit_code, result.stakeholder.lenses[0].isolation, waiting(folder)) == (4, "behavioral", [])


def test_an_author_cannot_bring_answers(repo, tmp_path, monkeypatch):
    injection(repo, change={"answers/find.reply.json": "{}"})
    (tmp_path / "elsewhere").mkdir()
    (repo.path / "link").symlink_to(tmp_path / "elsewhere")
    repo.commit()
    Repo(repo.path / "module").commit({"inner/find.reply.json": "{}"})
    for folder in ("answers", "link", "link/deeper", "module/inner", "."):
        with pytest.raises(UsageError, match="tracked files"):
            review(repo, repo.path / folder)

    monkeypatch.chdir(tmp_path)
    Path("patch").write_text("--- /dev/null\n+++ b/applied/find.reply.json\n@@ -0,0 +1 @@\n+{}\n")
    with pytest.raises(UsageError, match="its own answers"):
        lensgate.review(diff="patch", relay="applied")


def test_a_folder_of_other_files_is_refused_and_left_alone(repo):
    injection(repo).write({"new/code.py": "pass\n"})
    with pytest.raises(UsageError, match="holds other files"):
        review(repo, repo.path / "new")
    assert [path.name for path in (repo.path / "new").iterdir()] == ["code.py"]


@pytest.mark.parametrize("settings", ["relay: /var/relay", "models: {default: relay/files}"])
def test_a_repository_cannot_choose_it(repo, settings):
    injection(repo, {".lensgate/config.yaml": settings})
    with pytest.raises((ConfigError, UsageError), match=r"may not set this|Pass --relay"):
        review(repo, None)


def test_the_users_settings_choose_it_unless_a_model_is_named(repo, folder, models):
    Path(os.environ["LENSGATE_USER_CONFIG"]).write_text(f"relay: {folder}\nlimits: {{max_cost_usd: 5}}\n")
    assert (review(injection(repo), None).exit_code, len(waiting(folder)), models.requests) == (4, 1, [])
    assert review(repo, None, model="anthropic/claude-sonnet-5-5").exit_code == 0


def test_an_evaluation_asks_every_case_and_each_rerun_apart(cli, folder):
    done = cli("eval", "insider-abuse", "--relay", folder, "--allow-degraded-lens-isolation", "--format", "json")

    assert (done.code, done.json["usage"]["cost_source"]) == (4, "unavailable"), done.err
    assert "repeat this command" in done.json["notices"][-1]
    bodies = [path.read_text().partition("# Instructions")[2] for path in waiting(folder)]
    assert len(set(bodies)) < len(bodies) == len(done.json["outages"])
