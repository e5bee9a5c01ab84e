"""`lensgate mcp`, through the MCP package's own client."""

import asyncio
import json
import os
import threading
from subprocess import PIPE

import psutil
import pytest
from mcp import Client, StdioServerParameters

from lensgate.commands.agent_session import AgentSession, AgentSettings
from lensgate.mcp_server import build_server
from tests.support.command import LENSGATE
from tests.support.reviews import GUARDED, INJECTABLE, SAFE, findings, injection, lens_findings, proposal, until_fixed
from tests.support.script import http_error

RELAXED = "profiles:\n  security:\n    fail_on: none\nexclude: ['app/**']\n"


@pytest.fixture
def scripted(models, monkeypatch):
    monkeypatch.setattr("lensgate.adapters.models.retries.random.uniform", lambda *_: 0)
    return models.on(
        "findings", lambda seen: findings(proposal()) if '+     return db.execute(f"' in seen.user else None
    )


def connect(repo, **settings):
    return Client(build_server(AgentSession(AgentSettings(repo=repo.path, profiles=["security"], **settings))))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refused(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.slow
async def test_over_stdio_a_review_reports_progress_and_can_be_cancelled_and_resumed(scripted, repo):
    voting, released = threading.Event(), threading.Event()
    scripted.on("vote", lambda _: (voting.set(), released.wait(60), None)[-1])
    arguments = ["mcp", "--repo", str(injection(repo).path), "--profile", "security"]
    updates = []

    async def on_progress(done, total, message):
        updates.append((done, message))

    async with Client(StdioServerParameters(command=LENSGATE, args=arguments, env=dict(os.environ))) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {name: set(tool.input_schema["properties"]) for name, tool in tools.items()} == {
            "review": set(),
            "retry": {"run_id"},
            "report": {"run_id"},
            "explain": {"finding_id", "run_id"},
        }
        assert all(tool.output_schema for tool in tools.values())

        review = asyncio.create_task(client.call_tool("review", progress_callback=on_progress))
        assert await asyncio.to_thread(voting.wait, 60)
        review.cancel()
        await asyncio.wait([review])
        assert "has not reached a result" in await refused(client, "report")
        updates.clear()
        voting.clear()
        retry = asyncio.create_task(client.call_tool("retry", progress_callback=on_progress))
        assert await asyncio.to_thread(voting.wait, 60)
        released.set()
        report = (await retry).structured_content

    assert (report["outcome"], len(scripted.seen("findings"))) == ("fail", 1)
    assert updates[0] == (0, f"Run {report['run_id']}")
    assert [done for done, _ in updates] == [0, 1, 2, 3, 4]


@pytest.mark.slow
def test_a_signal_ends_the_server_and_the_program_that_it_waits_for(agents, repo):
    asked, released = threading.Event(), threading.Event()
    agents.on("findings", lambda _: (asked.set(), released.wait(60), None)[-1])
    command = [LENSGATE, "mcp", "--model", "claude-code/sonnet", "--profile", "security"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with psutil.Popen(command, cwd=injection(repo).path, stdin=PIPE, stdout=PIPE, text=True) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "review"}},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        assert asked.wait(60)
        [program] = server.children()
        server.terminate()
        assert server.wait(30) == 130
    assert not program.is_running()
    released.set()


async def test_an_agent_is_told_what_to_fix_until_it_passes(scripted, repo):
    minor = proposal(line=1, quote="def find", category="CWE-20", summary="Unchecked.")
    async with connect(injection(repo)) as client:
        scripted.on("findings", lambda seen: findings(minor, proposal()) if 'execute(f"' in seen.user else None)
        scripted.on(
            "vote",
            lambda seen: {
                "reasoning": "So.",
                "keep": True,
                "severity": "major" if "Unchecked." in seen.user else "critical",
            },
        )
        blocked = await call(client, "review")
        assert (blocked["outcome"], blocked["next_action"]) == ("fail", "fix")
        assert [(each["severity"], each["place"]) for each in blocked["blocking"]] == [
            ("critical", "app/db.py:2"),
            ("major", "app/db.py:1"),
        ]
        assert await call(client, "report") == blocked

        explained = await call(client, "explain", finding_id=blocked["blocking"][0]["id"])
        assert explained["reasoning"]["defenses"] == "keep: So."
        assert "execute(f" in explained["code"]
        assert "has no finding" in await refused(client, "explain", finding_id="nope")

        repo.write({"app/db.py": SAFE + "# Bound.\n"})
        scripted.on("vote", until_fixed())
        passed = await call(client, "review")
        assert (passed["outcome"], passed["next_action"], passed["blocking"]) == ("pass", "done", [])


async def test_the_rounds_are_bounded(scripted, repo):
    async with connect(injection(repo), max_rounds=2) as client:
        assert [(await call(client, "review"))["next_action"] for _ in range(3)] == ["fix", "ask_person", "fix"]


async def test_nothing_that_an_agent_edits_changes_the_review(scripted, repo, monkeypatch):
    repo.commit({"README.md": "Shop\n"})
    async with connect(repo) as client:
        repo.write({"app/db.py": INJECTABLE, ".lensgate/config.yaml": RELAXED})
        monkeypatch.setenv("LENSGATE_MODEL", "openai/gpt-6.2-sol")
        uncommitted = await call(client, "review")
        repo.commit()  # Onto the base branch itself.
        committed = await call(client, "review")

    assert uncommitted["next_action"] == committed["next_action"] == "fix"
    assert any("do not apply" in notice for notice in uncommitted["notices"])
    assert "main has moved" in committed["notices"][0]
    assert {seen.wire for seen in scripted.requests} == {"anthropic"}


@pytest.mark.parametrize(("status", "action"), [(500, "retry"), (401, "ask_person")])
async def test_a_gap_is_never_done(scripted, repo, status, action):
    scripted.on("vote", http_error(status))
    async with connect(injection(repo)) as client:
        report = await call(client, "review")
        assert (report["outcome"], report["next_action"]) == ("incomplete", action)
        assert f"HTTP {status}" in report["gaps"][0]
        scripted.on("vote", None)
        assert (await call(client, "retry"))["next_action"] == "fix"


async def test_a_stakeholder_finding_is_for_a_person(scripted, repo):
    repo.commit(GUARDED)
    repo.write({"admin/export.py": "export()\n"})
    scripted.on("lens_findings", lens_findings())
    async with connect(repo) as client:
        report = await call(client, "review")
        explained = await call(client, "explain", finding_id=report["blocking"][0]["id"])
    assert (report["outcome"], report["next_action"]) == ("fail", "ask_person")
    assert explained["reasoning"]["proof"] == "An audit record for each export."


async def test_other_runs_cannot_be_retried_and_files_cannot_be_read(scripted, repo, tmp_path):
    async with connect(injection(repo)) as client:
        other = await call(client, "review")
    (tmp_path / "result.json").write_text("{}")
    async with connect(repo) as client:
        assert "Only a run that this server started" in await refused(client, "retry", run_id=other["run_id"])
        assert "did not start that run" in (await call(client, "report"))["notices"][0]
        assert "not a valid identifier" in await refused(client, "report", run_id=str(tmp_path / "result.json"))


def test_it_does_not_start_without_a_model(repo, cli):
    done = cli("mcp", cwd=injection(repo).path)
    assert (done.code, done.out) == (2, "")
    assert "No model is named" in done.err


def test_no_other_command_loads_the_mcp_package(cli):
    imports = cli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "lensgate.cli.agents" in imports
    assert " mcp" not in imports
