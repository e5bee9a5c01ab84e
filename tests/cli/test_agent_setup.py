"""`lensgate init --agent`, and the stop hook that it sets up."""

import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from lensgate.adapters.config.agent_files import AGENTS, agent_files
from lensgate.commands.agent_session import AgentSettings
from lensgate.commands.stop_hook import answer_stop
from lensgate.domain.errors import UsageError
from tests.support.agents import tools_offered
from tests.support.model_server import KEY
from tests.support.reviews import SAFE, findings, injection, proposal, until_fixed

OWN_JSON = {"mcpServers": {"own": {"command": "é"}}, "hooks": {"Stop": [{"hooks": []}]}, "theme": "dark"}
OWN_TOML = '# Mine.\nmodel = "x"\n\n[mcp_servers.own]\ncommand = "own"'


def set_up(root, agent):
    return list(agent_files(root, agent, "claude-code/opus", stop_hook=True).write())


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("agent", AGENTS)
def test_entries_are_added_once_and_the_rest_is_kept(repo, agent):
    layout = AGENTS[agent]
    repo.write(
        {layout.hooks: json.dumps(OWN_JSON), layout.servers: OWN_TOML if agent == "codex" else json.dumps(OWN_JSON)}
    )
    (repo.path / layout.servers).chmod(0o640)

    set_up(repo.path, agent)

    text = (repo.path / layout.servers).read_text()
    servers = tomllib.loads(text)["mcp_servers"] if agent == "codex" else json.loads(text)["mcpServers"]
    assert list(servers) == ["own", "lensgate"]
    assert servers["lensgate"]["args"][-2:] == ["--model", "claude-code/opus"]
    assert agent != "codex" or text.startswith(OWN_TOML)
    assert (repo.path / layout.servers).stat().st_mode & 0o777 == 0o640
    hooks = json.loads((repo.path / layout.hooks).read_text())
    assert (hooks["theme"], hooks["hooks"]["Stop"][0]) == ("dark", {"hooks": []})
    assert f"lensgate stop-hook --agent {agent} --model" in str(hooks["hooks"][layout.stop_event][-1])
    _, front, skill = (repo.path / layout.skill).read_text().split("---\n", 2)
    assert set(yaml.safe_load(front)) == {"description", "alwaysApply" if agent == "cursor" else "name"}
    assert "--untracked --model claude-code/opus\n" in skill

    before = snapshot(repo.path)
    assert all(line.startswith("Kept") for line in set_up(repo.path, agent))
    assert snapshot(repo.path) == before


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude", ".claude/settings.json", "{"),
        ("claude", ".mcp.json", "[]"),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("gemini", ".gemini/settings.json", "// A comment would be lost.\n{}"),
        ("codex", ".codex/config.toml", "mcp_servers = {}"),
        ("cursor", ".cursor/hooks.json", b"\xff"),
    ],
)
def test_a_file_that_cannot_be_added_to_stops_all_writing(repo, agent, path, text):
    repo.write({path: text})
    before = snapshot(repo.path)
    with pytest.raises(UsageError, match="cannot add to") as raised:
        set_up(repo.path, agent)
    assert '"lensgate' in raised.value.remedy, "it shows the entry"
    assert snapshot(repo.path) == before


def test_links_are_not_written_through(repo, tmp_path):
    (repo.path / ".mcp.json").symlink_to(tmp_path / "elsewhere.json")
    with pytest.raises(UsageError, match="symbolic link"):
        set_up(repo.path, "claude")


def test_a_model_is_written_only_for_someone_without_one(repo, cli):
    assert cli("init", "--stop-hook", cwd=repo.path).code == 2
    cli("init", "--agent", "claude", cwd=repo.path, env={"ANTHROPIC_API_KEY": KEY})
    assert json.loads((repo.path / ".mcp.json").read_text())["mcpServers"]["lensgate"]["args"] == ["mcp"]
    assert not (repo.path / ".claude/settings.json").exists(), "a hook only on request"


async def stop(repo, agent, **event):
    reply, _ = await answer_stop(agent, json.dumps(event).encode(), AgentSettings(repo=repo.path))
    return reply


async def test_the_hook_sends_an_agent_back_a_bounded_number_of_times(repo, models):
    models.on("findings", lambda seen: findings(proposal()) if 'execute(f"' in seen.user else None)
    models.on("vote", until_fixed())
    injection(repo)

    replies = [await stop(repo, "claude", session_id="a", stop_hook_active=n > 0) for n in range(3)]

    assert [reply.get("decision") for reply in replies] == ["block", "block", None]
    assert "app/db.py:2" in replies[0]["reason"]
    assert "has not passed" in replies[2]["systemMessage"]
    assert (await stop(repo, "gemini", session_id="a", stop_hook_active=False))["decision"] == "deny"
    assert "app/db.py:2" in (await stop(repo, "cursor", conversation_id="b", loop_count=0))["followup_message"]
    assert await stop(repo, "cursor", conversation_id="b", status="aborted") == {}
    repo.write({"app/db.py": SAFE + "# Bound.\n"})
    assert await stop(repo, "claude", session_id="a", stop_hook_active=True) == {}


@pytest.mark.parametrize(("stdin", "words"), [(b'{"session_id": "a"}', "No model is named"), (b"", "no stop event")])
def test_a_hook_that_cannot_review_tells_the_user_and_does_not_exit_2(repo, cli, stdin, words):
    """To an agent, 2 means "go back", and it would do so for ever."""
    done = cli("stop-hook", "--agent", "claude", cwd=injection(repo).path, stdin=stdin)
    assert done.code == 0
    assert "did not review" in done.json["systemMessage"]
    assert words in done.json["systemMessage"]


CODEX_SETTINGS = """
model = "gpt-5.5"
model_provider = "loopback"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.loopback = {name = "loopback", base_url = "URL/v1"}
mcp_optional_startup_grace_ms = 60000
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "command"),
    [
        ("codex", "codex exec --trust --dangerously-bypass-hook-trust Finish."),
        ("gemini", "gemini --model flash --prompt Finish."),
    ],
)
def test_the_real_program_loads_the_skill_the_server_and_the_hook(agents, repo, cli, monkeypatch, agent, command):
    """Claude Code does so in the tutorial's test."""
    agents.write({".codex/config.toml": CODEX_SETTINGS.replace("URL", agents.url)})
    Path(os.environ["LENSGATE_USER_CONFIG"]).write_text(
        f"model_settings: {{codex/default: {{allow_tools: true, api_base: '{agents.url}/v1'}}}}"
    )
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    monkeypatch.setenv("GEMINI_CLI_NO_RELAUNCH", "true")
    model = "codex/default" if agent == "codex" else "claude-code/sonnet"
    assert cli("init", "--agent", agent, "--stop-hook", "--model", model, cwd=repo.path).code == 0
    injection(repo)

    def work(seen):
        if "Blocked by 1 finding" in seen.user:
            repo.write({"app/db.py": SAFE})
        return "Finished."

    agents.on("*", work).on("vote", None)
    agents.on("findings", lambda seen: findings(proposal()) if "CWE-89" in seen.user else None)
    done = subprocess.run(command.split(), cwd=repo.path, input="", capture_output=True, text=True, timeout=300)

    assert (done.returncode, len(agents.seen("unknown"))) == (0, 2), done.stdout + done.stderr
    first, sent_back = agents.seen("unknown")
    assert "lensgate/SKILL.md" in first.system + first.user
    assert "lensgate" in str(tools_offered(first)) or "independent review of the working tree" in json.dumps(first.body)
    assert "app/db.py:2" in sent_back.user
