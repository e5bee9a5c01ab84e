import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.adapters.models.provider import ProviderError
from lensgate.adapters.models.via_command import CommandProvider
from lensgate.domain.calls import FailureKind as Kind
from lensgate.domain.settings import ModelSettings
from tests.support.calls import gateway, outcome, vote


def program(*command):
    return resolve_endpoint("command/x", {"command/x": ModelSettings(command=command, context_tokens=10**6)})[0]


async def test_the_program_reads_the_prompt_in_an_empty_folder(monkeypatch):
    monkeypatch.setenv("GIT_DIR", "/reviewed/.git")
    code = """if True:
        import json, os, sys
        saw = [sys.stdin.read(), os.getcwd(), os.listdir(), "GIT_DIR" in os.environ]
        print(json.dumps({"reasoning": json.dumps(saw), "keep": False}))"""
    gate = gateway()
    answer = await gate.ask(vote("café", program(sys.executable, "-Xutf8", "-c", code)))
    prompt, folder, files, git_dir = json.loads(answer.value.reasoning)
    assert prompt.startswith("Judge the finding.")
    assert "JSON schema `vote`" in prompt
    assert prompt.endswith("shared code\n\ncafé\n")
    assert (files, git_dir, await asyncio.to_thread(Path(folder).exists)) == ([], False, False)
    assert gate.records[0].cost_estimate_usd is None


async def test_a_program_need_not_read_its_input():
    endpoint = program("sh", "-c", """echo '{"reasoning": "", "keep": true}'; sleep 600 &""")
    assert (await gateway().ask(vote("x" * 500_000, endpoint))).value.keep


@pytest.mark.parametrize(
    ("script", "kind", "attempts", "said"),
    [
        ("""echo '{"reasoning": "", "keep": true}'; echo sign in >&2; exit 1""", Kind.PERMANENT, 1, "sign in"),
        ("exit 75", Kind.TRANSIENT, 3, "status 75"),
        ("true", Kind.UNUSABLE, 2, "empty"),
        ("yes", Kind.UNUSABLE, 2, "1 MiB"),
    ],
)
async def test_failures(script, kind, attempts, said):
    failure = await outcome(gate := gateway(), vote(endpoint=program("sh", "-c", script)))
    assert (failure.kind, gate.records[0].attempts) == (kind, attempts)
    assert said in failure.detail


@pytest.mark.parametrize("launcher", ["", "timeout 600"] if sys.platform == "linux" else [""])
async def test_a_timeout_ends_the_program_s_children(tmp_path, launcher):
    endpoint = program("sh", "-c", f"{launcher} sleep 600 & echo $! >> {tmp_path}/pids; wait")
    assert (await outcome(gateway(), vote(endpoint=endpoint, timeout_s=0.3))).kind is Kind.TRANSIENT
    for pid in (tmp_path / "pids").read_text().split():
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE


async def test_only_the_start_of_a_long_stderr_is_held():
    endpoint = program("sh", "-c", "head -c 5000000 /dev/zero >&2; exit 1")
    with pytest.raises(ProviderError, match="status 1") as raised:
        await CommandProvider().complete(endpoint, vote().request, 30)
    assert len(str(raised.value)) < 1_000_000
