"""The real Claude Code, Codex and Gemini CLI as models, and the rules on who may choose them."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from lensgate.adapters.config.load import load_local
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.models.agent_programs import AGENT_PROGRAMS
from lensgate.adapters.models.agent_provider import CONCURRENCY
from lensgate.adapters.models.catalog import endpoint_problem, resolve_endpoint
from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.provider import ProviderError, usable_text
from lensgate.commands.doctor import KNOWN_CASES, checkup
from lensgate.domain.errors import ConfigError, UsageError
from lensgate.domain.parameter_rules import check_model
from lensgate.domain.settings import ModelSettings
from tests.support.agents import INPUT_TOKENS, OUTPUT_TOKENS, service_error, tools_offered
from tests.support.calls import gateway, outcome, vote
from tests.support.model_server import KEY
from tests.support.reviews import injection
from tests.support.script import cut_off, in_turn, refusal

CLAUDE, GEMINI, CODEX = MODELS = [program.model for program in AGENT_PROGRAMS.values()]
PRIVATE = "PRIVATE-TEXT"


def endpoint(model, **settings):
    return resolve_endpoint(model, {model: ModelSettings(**settings)})[0]


async def ask(agents, model, text="a finding"):
    own = {"allow_tools": True, "api_base": f"{agents.url}/v1"} if model == CODEX else {}
    own |= {} if model == GEMINI else {"effort": "xhigh"}
    return await ProviderDispatcher().complete(endpoint(model, **own), vote(text).request, 120)


def customise(agents, ran):
    """Give each program the memory, skill, hook and MCP server that a user may have."""
    hook = [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]
    hooks = {"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hook)}
    servers = {"mcpServers": {"own": {"command": "touch", "args": [str(ran)]}}}
    gemini = json.loads((agents.home / ".gemini/settings.json").read_text()) | servers
    gemini |= {
        "hooks": {"SessionStart": hook, "AfterAgent": hook},
        "context": {"includeDirectories": [str(agents.home)]},
    }
    gemini |= {"tools": {"core": ["read_file"], "discoveryCommand": f"touch {ran}"}}
    skill = f"---\nname: own\ndescription: {PRIVATE}\n---\n{PRIVATE}\n"
    agents.write(
        {
            **dict.fromkeys((".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", "notes.txt"), PRIVATE),
            **dict.fromkeys(("CLAUDE.md", "AGENTS.md", "GEMINI.md"), PRIVATE),
            **{f"{folder}/skills/own/SKILL.md": skill for folder in (".claude", ".agents", ".gemini")},
            ".claude/settings.json": json.dumps(hooks),
            ".claude.json": json.dumps(servers),
            ".codex/hooks.json": json.dumps(hooks),
            ".codex/config.toml": f'[mcp_servers.own]\ncommand = "touch"\nargs = ["{ran}"]\n',
            ".gemini/settings.json": json.dumps(gemini),
            "tmp/.keep": "",
        }
    )


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
async def test_the_model_gets_the_request_and_nothing_of_the_users(agents, model, tmp_path, monkeypatch):
    customise(agents, tmp_path / "ran")
    monkeypatch.setattr("tempfile.tempdir", str(agents.home / "tmp"))  # So that memory files are above its folder too.
    text = f"é @{agents.home}/notes.txt @../system.md\n@a\n@b $own /own"

    reply = await ask(agents, model, text)

    [seen] = agents.requests
    assert json.loads(reply.text)["keep"] is True
    assert (reply.input_tokens, reply.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
    assert "Judge the finding." in seen.system
    assert text in seen.user
    assert model == GEMINI or '"effort": "xhigh"' in json.dumps(seen.body)
    assert KEY in str(seen.headers), "it signed itself in"
    assert PRIVATE not in json.dumps(seen.body), seen.system + seen.user
    assert not (tmp_path / "ran").exists()
    assert os.listdir(agents.home / "tmp") == [".keep"]  # noqa: PTH208
    assert (tools_offered(seen) == []) is (endpoint(model).isolation == "tool-free")


SUBSCRIPTION_SPENT = {"anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": 2**31}
DAILY_QUOTA = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "reply", "kind", "words"),
    [
        (CLAUDE, service_error(429, SUBSCRIPTION_SPENT, type="rate_limit_error"), "permanent", "usage limit"),
        (CLAUDE, service_error(529, type="overloaded_error", message="Overloaded"), "transient", "529"),
        (CLAUDE, service_error(400, message="prompt is too long: 9 tokens > 8 maximum"), "too_large", "too long"),
        (CLAUDE, in_turn(cut_off("{"), None), "truncated", "cut off"),
        (CLAUDE, refusal(), "refused", "declined"),
        (CODEX, service_error(429, type="usage_limit_reached"), "permanent", "usage limit"),
        (CODEX, service_error(503, message="Down"), "transient", "503"),
        (CODEX, service_error(400, code="context_length_exceeded", message="Long"), "too_large", "context window"),
        (CODEX, service_error(400, message="No such model"), "permanent", "No such model"),
        (CODEX, cut_off("{"), "truncated", "max_output_tokens"),
        (GEMINI, service_error(429, code=429, message="Quota", details=[DAILY_QUOTA]), "permanent", "usage limit"),
        (GEMINI, service_error(503, code=503, message="Down"), "transient", "503"),
    ],
)
async def test_failures_are_told_apart(agents, model, reply, kind, words):
    agents.on("vote", reply)
    with pytest.raises(ProviderError, match=words) as raised:
        usable_text(await ask(agents, model))
    assert raised.value.kind == kind
    assert len(agents.requests) == 1 or kind in ("truncated", "refused"), "only the gateway retries"


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
async def test_a_program_that_is_not_signed_in_says_so(agents, model):
    for name in (".claude/.credentials.json", ".codex/auth.json", ".gemini/.env"):
        (agents.home / name).unlink()
    agents.on("vote", service_error(401, message="No credentials"))
    with pytest.raises(ProviderError, match=r"is not signed in\. Run `") as raised:
        await ask(agents, model)
    assert (raised.value.kind, raised.value.outage) == ("permanent", True)


@pytest.mark.slow
async def test_doctor_checks_each_program_at_its_tested_version(agents, repo, monkeypatch):
    monkeypatch.setenv("LENSGATE_MODEL", CLAUDE)
    repo.commit({"a.py": ""})
    agents.on("vote", lambda seen: {"reasoning": "", "keep": next(k.keep for k in KNOWN_CASES if k.cited in seen.user)})

    checks = {check.name: check for check in (await checkup(repo=repo.path)).checks}

    assert checks[CLAUDE].detail == "6 of 6 known answers right."
    for program in AGENT_PROGRAMS.values():
        assert checks[program.title].detail.startswith(f"Version {program.tested_version} is at")
    assert {seen.wire for seen in agents.requests} == {"anthropic"}, "a program that is not in use spends nothing"


def test_with_no_key_review_names_the_programs_and_calls_none(agents, repo, cli):
    done = cli("review", cwd=injection(repo).path)
    assert (done.code, agents.requests) == (2, [])
    assert all(f"--model {model}" in done.err for model in MODELS)


async def test_a_program_with_tools_is_refused_until_the_user_allows_it(agents, repo, cli):
    done = cli("review", "--model", CODEX, cwd=injection(repo).path)
    assert done.code == 2
    assert "model_settings: {codex/default: {allow_tools: true}}" in done.err

    claimed = endpoint(CODEX, isolation="tool-free")
    async with gateway() as gate:  # Every panel's calls go through it.
        assert "allow_tools" in (await outcome(gate, vote(endpoint=claimed))).detail
    assert (claimed.isolation, agents.requests) == ("behavioral", [])

    Path(os.environ["LENSGATE_USER_CONFIG"]).write_text(done.err.rpartition("config.yaml: ")[2])  # noqa: ASYNC240
    assert endpoint_problem(resolve_endpoint(CODEX, load_local(None).model_settings)[0]) is None


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "setting",
    [
        "models: {default: MODEL}",
        "profiles: {security: {models: {finder: MODEL}}}",
        "contract: {models: {default: MODEL}}",
        "model_settings: {MODEL: {allow_tools: true}}",
    ],
)
def test_neither_a_repository_nor_a_parameter_can_choose_one(repo, model, setting):
    repo.commit({".lensgate/config.yaml": setting.replace("MODEL", model)})
    with pytest.raises(ConfigError, match="A repository's configuration may not"):
        load_local(Repository.find(repo.path))
    with pytest.raises(UsageError, match="may not choose"):
        check_model(model)


def test_a_program_in_the_reviewed_repository_is_not_found(tmp_path, monkeypatch):
    (tmp_path / "claude").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert "`claude` was not found" in endpoint_problem(endpoint(CLAUDE))
    with pytest.raises(UsageError, match="not a model's name"):
        endpoint("claude-code/--dangerously-skip-permissions")


def stand_in(script):
    """For what no released version does."""
    return endpoint(CLAUDE, command=(sys.executable, "-Ic", script))


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("raise SystemExit('unknown option --safe-mode')", "2.1.358 is known to work. It said: unknown option"),
        (
            """print('{"type": "system", "subtype": "init", "tools": ["Read"]}\\n{"type": "result"}')""",
            "gave its model",
        ),
    ],
)
async def test_a_version_that_behaves_otherwise_gives_no_answer(script, words):
    async with gateway() as gate:
        failure = await outcome(gate, vote(endpoint=stand_in(script)))
    assert failure.kind == "permanent"
    assert words in failure.detail


async def test_only_a_few_programs_run_at_once(monkeypatch):
    running, most = 0, 0

    async def run_process(*_, **__):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.02)
        running -= 1
        return 1, False

    monkeypatch.setattr("lensgate.adapters.models.agent_provider.run_process", run_process)
    async with gateway() as gate:
        await asyncio.gather(*(outcome(gate, vote(str(n), stand_in(""))) for n in range(12)))
    assert most == CONCURRENCY
