from dataclasses import replace
from importlib.resources import files

import pytest

from lensgate.adapters.corpus import read_corpus
from lensgate.commands.evaluation.add_case import CaseOptions, add_case
from lensgate.commands.evaluation.cases import case_jobs
from lensgate.commands.evaluation.evaluate import measure
from lensgate.commands.evaluation.target import EvalOptions, resolve_target
from lensgate.domain.errors import UsageError
from lensgate.stages.prompting import system_prompt
from tests.support import reviews
from tests.support.evaluation import MODEL, failed, rate_of
from tests.support.reviews import GUARDED, findings, proposal
from tests.support.scripted import ScriptedProvider

INJECTABLE, SAFE = (code.replace("find(", "find_user(") for code in (reviews.INJECTABLE, reviews.SAFE))
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
CALLER = f'from app.db import find_user\n\nTOKEN = "{TOKEN}"\n\n\ndef search(q):\n    return find_user(DB, q)\n'


@pytest.fixture
def fix(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "never-sent")
    repo.commit({"app/db.py": INJECTABLE, "app/views.py": CALLER, "app/unrelated.py": "X = 1\n"})
    repo.commit({"app/db.py": SAFE, "tests/test_db.py": "def test_injection(): ...\n"}, "Fix the injection")
    return CaseOptions(commit="HEAD", corpus=tmp_path / "cases", repo=repo.path)


async def evaluate(fix, name, model, **options):
    target = resolve_target(
        EvalOptions(**{"name": name, "model": MODEL, "corpus": fix.corpus, "repo": fix.repo} | options)
    )
    async with case_jobs(target) as stage:
        return await measure(stage, model)


async def test_a_reversed_fix_becomes_a_masked_case_that_gives_nothing_away(fix):
    case, path, notices = add_case(replace(fix, reverse=True))
    assert read_corpus(fix.corpus).cases == (case,)
    assert (case.after, list(case.before)) == ({"app/db.py": INJECTABLE}, ["app/db.py", "app/views.py"])
    assert [(label.file, label.line, label.end_line) for label in case.expect] == [("app/db.py", 2, 2)]
    assert TOKEN not in path.read_text()
    assert "tests/test_db.py" in notices[0]
    for no_context in (False, True):
        model = ScriptedProvider().on("findings", findings(proposal()))
        assert rate_of(await evaluate(fix, "security", model, no_context=no_context), "defects_kept") == (1, 1)
        assert ("def search" in model.seen("vote")[0].user) is not no_context
        assert not any("Fix the injection" in seen.user for seen in model.requests)


async def test_an_advisory_profile_is_measured_as_if_it_blocked_and_model_takes_every_role(fix, repo):
    add_case(replace(fix, harmless=True))
    repo.write({".lensgate/config.yaml": "profiles:\n  bugs:\n    models: {real: openai/other}\n"})
    model = ScriptedProvider().on("findings", findings(proposal(category="logic")))
    result = await evaluate(fix, "bugs", model)
    assert (rate_of(result, "harmless_blocked"), result.panel.advisory) == ((1, 1), True)
    assert {seen.model for seen in model.requests} == {MODEL.partition("/")[2]}


async def test_a_projects_own_lens_is_held_to_the_tool_and_placeholder_criteria(fix, repo, monkeypatch):
    def unfilled_rules(name, values):
        return "Apply {{directive}}." if name == "stakeholder/rules.md" else system_prompt(name, values)

    monkeypatch.setattr("lensgate.stages.stakeholder.analyse.system_prompt", unfilled_rules)
    shipped = (files("lensgate.lenses") / "stakeholder" / "insider-abuse.md").read_text()
    ours = shipped.replace("insider-abuse", "ours").replace("malicious-insider", "our-alias")
    repo.write({".lensgate/lenses/ours.md": ours})
    repo.write(GUARDED | {".lensgate/config.yaml": f"model_settings:\n  {MODEL}: {{isolation: behavioral}}\n"})
    assert "privileged_role_model" in add_case(replace(fix, harmless=True))[0].context
    with pytest.raises(UsageError, match="cannot be kept from using tools"):
        await evaluate(fix, "ours", ScriptedProvider())
    result = await evaluate(fix, "our-alias", ScriptedProvider(), allow_degraded_lens_isolation=True)
    assert failed(result) >= {"tools", "placeholders"}
    assert (rate_of(result, "tools"), rate_of(result, "placeholders")) == ((2, 2), (1, 2))


async def test_the_projects_context_does_not_fill_a_cases_gaps(fix, repo):
    add_case(replace(fix, harmless=True))
    repo.write(GUARDED)
    with pytest.raises(UsageError, match="lacks privileged_role_model"):
        await evaluate(fix, "insider-abuse", ScriptedProvider())


async def test_a_case_that_is_excluded_cannot_pass_as_harmless(fix, repo):
    add_case(replace(fix, harmless=True))
    repo.write({".lensgate/config.yaml": "exclude: ['**/*.py']\n"})
    with pytest.raises(UsageError, match="excluded"):
        await evaluate(fix, "security", ScriptedProvider())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Nothing says"),
        ({"harmless": True, "labels": ["app/db.py:2"]}, "nothing to label"),
        ({"labels": ["app/db.py"]}, "cannot use"),
        ({"labels": ["app/views.py:1"]}, "does not touch"),
        ({"harmless": True, "commit": "HEAD~1"}, "no parent"),
    ],
)
def test_add_case_refuses(fix, options, message):
    with pytest.raises(UsageError, match=message):
        add_case(replace(fix, **options))
    assert not fix.corpus.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "securty"}, "Did you mean `security`"),
        ({"name": "impact"}, "eval security"),
        ({"name": "competitor"}, "DEFERRED"),
        ({"name": "bugs"}, "No corpus ships"),
        ({"name": "security", "concurrency": 0}, "concurrency"),
        ({"name": "security", "model": MODEL, "repo": None}, "needs a key"),
    ],
)
def test_eval_refuses(repo, monkeypatch, options, message):
    monkeypatch.chdir(repo.path)
    with pytest.raises(UsageError, match=message):
        resolve_target(EvalOptions(**{"dry_run": "model" not in options} | options))
