import pytest

from lensgate.commands.doctor import KNOWN_CASES, checkup
from lensgate.reports.evaluation.checkup import render_checkup
from tests.support.reviews import vote
from tests.support.script import http_error
from tests.support.scripted import ScriptedProvider

KEY = "plain-looking-" + "credential"


def truth(seen):
    return next(known.keep for known in KNOWN_CASES if known.cited in seen.user)


@pytest.fixture
def doctor(repo, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    repo.commit({"a.py": ""})
    return lambda provider, **options: checkup(repo=repo.path, provider=provider, backoff=lambda _: 0, **options)


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (lambda seen: vote(truth(seen)), "ok", "6 of 6"),
        (lambda seen: vote(truth(seen) or "localhost" in seen.user), "warning", "5 of 6"),
        (lambda seen: vote(truth(seen) or "/status" not in seen.user), "failed", "4 of 6"),
        (vote(True), "failed", "keeps every"),
        (vote(False), "failed", "rejects every"),
        ("I would keep it.", "failed", "schema"),
        (http_error(401, f"bad key {KEY}"), "failed", "Unreachable"),
    ],
)
async def test_models_are_told_apart(doctor, reply, status, words):
    result = await doctor(ScriptedProvider().on("vote", reply))
    assert [check.status for check in result.checks] == ["ok", "ok", status]
    assert result.healthy is (status != "failed")
    assert words in result.checks[-1].detail
    assert KEY not in render_checkup(result, "text") + render_checkup(result, "json")


async def test_every_model_in_use_is_asked_every_time(doctor, repo, home):
    config = "models: {safety: openai/gpt-4o}\nprofiles:\n  bugs:\n    models: {real: anthropic/other}\n"
    repo.write({".lensgate/config.yaml": config})
    model = ScriptedProvider()
    await doctor(model)
    details = {check.name: check.detail for check in (await doctor(model)).checks}
    assert "OPENAI_API_KEY" in details["openai/gpt-4o"]
    assert len(model.requests) == 2 * 2 * len(KNOWN_CASES)
    assert not list(home.iterdir())
    assert [check.name for check in (await doctor(model, model="anthropic/only")).checks[2:]] == ["anthropic/only"]


async def test_no_model_and_an_unwritable_store_both_fail(doctor, monkeypatch, home):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    home.write_text("")
    assert [check.status for check in (await doctor(ScriptedProvider())).checks] == ["ok", "failed", "failed"]


async def test_each_gate_is_described(doctor, repo):
    repo.write({".lensgate/config.yaml": "profiles: {bugs: {block_at: critical}}\n"})
    said = " ".join(render_checkup(await doctor(ScriptedProvider()), "text").split())
    assert "fail_on none, block_at critical, gate blocks on high confidence if critical," in said
    assert "block_at none, gate advisory," in said
