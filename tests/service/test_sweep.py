"""What a sweep finds, claims and allows. test_deployed.py runs it on a server."""

import os
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from lensgate.adapters.store import claims
from lensgate.domain.errors import ConfigError, StoreError, UsageError
from lensgate.domain.options import ReviewOptions
from lensgate.domain.parameter_rules import with_saved_values
from lensgate.domain.sweep import SweepBudget, Target, round_robin
from lensgate.flows.service.parameters import review_options
from lensgate.flows.service.targets import survey
from tests.support.forge_server import GitHubServer, GitLabServer
from tests.support.reviews import injection

TARGET = Target("/srv/shop", "shop", "refs/heads/main", "base", "head", "configuration")


def keys(repo, **options):
    return [target.key for target in survey(str(repo.path), ["*"], False, ReviewOptions(**options)).targets]


def on_main(repo, files):
    repo.git("checkout", "-q", "main")
    repo.commit(files)


def test_a_claim_changes_with_the_head_the_rules_and_the_panels_but_not_with_other_work(repo):
    injection(repo)
    (first,) = keys(repo)
    on_main(repo, {"other.py": "pass\n", ".lensgate/config.yaml": "limits: {concurrency: 2}\n"})
    assert keys(repo) == [first]

    others = keys(repo, profiles=["bugs"]) + keys(repo, model="openai/gpt-6.2-sol")
    others += keys(repo, block_at=review_options(None, None, None, None, "critical").block_at)
    on_main(repo, {".lensgate/guidelines.md": "Amounts are in cents.\n"})
    others += keys(repo)
    repo.git("checkout", "-q", "feature")
    repo.commit({"more.py": "pass\n"})
    assert len({first, *others, *keys(repo)}) == 6


def test_merged_and_unrelated_branches_are_not_targets(repo):
    repo.commit({"a.py": "pass\n"})
    repo.git("branch", "merged")
    repo.git("checkout", "-q", "--orphan", "gh-pages")
    repo.commit({"index.html": "Hello\n"}, "Pages")
    assert keys(repo) == []


@pytest.mark.parametrize(
    ("patterns", "branches", "unmatched"),
    [
        (["fix/*"], ["fix/café"], []),
        (["origin/fix/*", "relase/*"], ["fix/café"], ["relase/*"]),
        (["*"], ["feature", "fix/café"], []),
        (["main", "HEAD", "o*"], [], ["HEAD", "o*"]),
    ],
)
def test_a_clones_remote_branches_are_swept_once_each(repo, tmp_path, patterns, branches, unmatched):
    injection(repo).branch("fix/café")
    repo.commit({"more.py": "pass\n"})
    repo.git("clone", "-q", "--branch", "feature", str(repo.path), str(tmp_path / "clone"))
    repo.git("-C", str(tmp_path / "clone"), "remote", "set-head", "origin", "main")

    found = survey(str(tmp_path / "clone"), patterns, False, ReviewOptions())

    assert (sorted(each.branch for each in found.targets), found.unmatched) == (branches, unmatched)


def test_a_schedule_overrides_only_what_it_sets():
    saved = {"budget_usd": 5, "post": True, "branches": ["*"], "limits": {"max_cost_usd": 1, "max_tokens": 10}}
    given = {"budget_usd": None, "post": False, "branches": [], "limits": {"max_cost_usd": None, "max_tokens": 20}}
    assert with_saved_values(given, saved) == given | {"budget_usd": 5, "limits": {"max_cost_usd": 1, "max_tokens": 20}}


def test_a_broken_configuration_is_a_problem_and_starts_nothing(repo):
    injection(repo, {".lensgate/config.yaml": "nonsense: 1\n"})
    found = survey(str(repo.path), ["*"], False, ReviewOptions())
    assert (found.targets, list(map(type, found.problems))) == ([], [ConfigError])


@pytest.mark.parametrize("server", [GitHubServer, GitLabServer])
def test_one_bad_request_does_not_hide_the_others(repo, tmp_path, monkeypatch, server):
    injection(repo).git("branch", "release", "main")
    with server(repo) as forge:
        forge.install(monkeypatch)
        clone = forge.clone(tmp_path / "clone")
        forge.open_request(1, base="release")
        forge.open_request(2, draft=True)
        forge.open_request(3, open=False)
        forge.open_request(4)
        repo.git("branch", "-D", "release")
        found = survey(str(clone.path), [], True, ReviewOptions())

    assert [(each.request, each.head) for each in found.targets] == [(4, forge.head(4))]
    assert ["no branch 'release'" in str(each) for each in found.problems] == [True]


def test_repositories_take_turns_and_no_change_comes_twice():
    a, b, c, d = (replace(TARGET, head=head) for head in "abcd")
    assert round_robin([[a, b, c, a], [d]]) == [a, d, b, c]


@pytest.mark.parametrize(
    ("max_runs", "budget", "each", "configured", "limits"),
    [
        (2, None, None, 9, [None, None]),
        (2, None, 4, None, [4, 4]),
        (3, 1, None, None, [1 / 3] * 3),
        (9, 5, 2, None, [2, 2]),
        (9, 1, 2, None, [1]),
        (4, 8, None, 0.5, [0.5] * 4),
    ],
)
def test_the_cost_limits_never_add_up_to_more_than_the_budget(max_runs, budget, each, configured, limits):
    allowance, target = SweepBudget(max_runs, budget, each), replace(TARGET, max_cost_usd=configured)
    assert [allowance.cost_limit(target) for _ in range(20) if allowance.take(target)] == limits


def test_a_claim_without_a_run_is_taken_up_again(home):
    claims.claim(TARGET)
    assert claims.claimed_run(TARGET) is None
    claims.claim(TARGET, run := uuid4())
    assert claims.claimed_run(TARGET) == run

    path = home / "claims" / f"{TARGET.key}.json"
    path.write_text("{")
    assert claims.claimed_run(TARGET) is None
    path.write_text('{"schema_version": 2}')
    with pytest.raises(StoreError, match="newer"):
        claims.claimed_run(TARGET)


def test_a_claim_lasts_for_as_long_as_sweeps_see_its_change(home):
    closed = replace(TARGET, head="closed")
    for target in (TARGET, closed):
        claims.claim(target, uuid4())
        os.utime(home / "claims" / f"{target.key}.json", (time.time() - 9e6,) * 2)
    claims.claimed_run(TARGET)

    assert claims.prune_claims(datetime.now(UTC) - timedelta(30)) == 1
    assert (claims.is_claimed(TARGET.key), claims.is_claimed(closed.key)) == (True, False)


@pytest.mark.parametrize("model", ["command/agent", "local/acme/weights", "Local/acme/weights"])
def test_a_parameter_cannot_choose_a_model_that_runs_on_the_worker(model):
    with pytest.raises(UsageError, match="may not choose"):
        review_options(None, None, model, None)


@pytest.mark.parametrize("model", ["openai/gpt-6.2-sol", "gpt-6.2-sol", "ollama/qwen"])
def test_a_parameter_is_held_to_the_workers_forbid_models(model, tmp_path, monkeypatch):
    monkeypatch.setenv("LENSGATE_USER_CONFIG", str(config := tmp_path / "config.yaml"))
    config.write_text("forbid_models: [openai/*, ollama_chat/*]")
    assert review_options(None, None, "claude-sonnet-5-5", None).model == "claude-sonnet-5-5"
    with pytest.raises(UsageError, match=r"forbidden by `(openai|ollama_chat)/\*`"):
        review_options(None, None, model, None)

    config.write_text("forbid_models: [openai/*")
    with pytest.raises(ConfigError):
        review_options(None, None, model, None)
