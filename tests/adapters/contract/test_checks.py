import asyncio
import os
import sys
import time

import psutil
import pytest

from lensgate.adapters.contract import checks
from lensgate.adapters.contract.checks import HEAD_CHARS, TAIL_CHARS
from lensgate.adapters.contract.environment import environment_for_checks
from lensgate.domain.contract.terms import Check

CHILD = "sleep 600 & echo $! > pid"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "GRACE_S", 0.5)
    return lambda command, secrets=(), **options: checks.run_check(
        Check(name="c", command=command, **options), tmp_path, os.environ, secrets
    )


async def assert_child_ends(folder):
    pid = int((folder / "pid").read_text())
    for _ in range(500):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        await asyncio.sleep(0.01)
    os.kill(pid, 9)
    pytest.fail("the check's child is still running")


async def test_a_result_has_the_exit_code_and_both_streams(run):
    result = await run("cat; printf '\\033[31mout\\033[0m\\n'; echo $PWD/a.py >&2; printf '\\377'; exit 3")
    assert (result.status, result.exit_code, result.output) == ("failed", 3, "out\na.py\n\ufffd")


async def test_a_list_does_not_go_through_the_shell(run):
    result = await run(("echo", "$HOME; false"))
    assert (result.status, result.output) == ("passed", "$HOME; false")


async def test_a_missing_program_could_not_start(run):
    result = await run(("./absent",))
    assert result.ending == "could not start: ./absent: No such file or directory"


@pytest.mark.parametrize(
    "command", [f"{CHILD}; wait", f"trap '' TERM; {CHILD}; wait", f"trap 'exit 0' TERM; {CHILD}; wait"]
)
async def test_a_hanging_check_is_ended_with_its_children(run, tmp_path, command):
    result = await run(f"echo started; {command}", timeout=1)
    assert (result.status, result.output.split("\n")[0]) == ("timed_out", "started")
    await assert_child_ends(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="descendants are traced through /proc")
async def test_a_child_in_a_session_of_its_own_is_ended_too(run, tmp_path):
    assert (await run(f"setsid {CHILD}; wait", timeout=1)).status == "timed_out"
    await assert_child_ends(tmp_path)


async def test_a_flood_is_ended_with_its_children(run, tmp_path):
    result = await run(f"{CHILD}; echo first; yes")
    assert result.ending == "failed: it was ended for writing more than 64 MiB"
    assert result.output.startswith("first\n")
    assert len(result.output) < HEAD_CHARS + TAIL_CHARS + 100
    await assert_child_ends(tmp_path)


async def test_a_background_child_that_holds_the_pipe_is_not_waited_for(run, tmp_path):
    result = await run(f"trap '' TERM; {CHILD}; echo done")
    assert (result.status, result.output) == ("passed", "done")
    await assert_child_ends(tmp_path)


async def test_cancelling_while_it_starts_ends_the_children(run, tmp_path):
    task = asyncio.create_task(run(f"{CHILD}; touch ready; wait"))
    while not (tmp_path / "ready").exists():
        await asyncio.sleep(0)
        time.sleep(0.2)  # noqa: ASYNC251 - the check gets ahead while the loop, which must connect its pipes, stands still
    task.cancel()
    # First, as a child that lived on would hold the pipes, and the task with them, until it ended by itself.
    await assert_child_ends(tmp_path)
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_cancelling_ends_the_children(run, tmp_path):
    task = asyncio.create_task(run(f"{CHILD}; touch ready; wait"))
    while not (task.done() or (tmp_path / "ready").exists()):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await assert_child_ends(tmp_path)


@pytest.mark.parametrize("lines", [5000, 500_000])
async def test_long_output_keeps_both_ends(run, lines):
    output = (await run(f"seq {lines}")).output
    assert output.startswith("1\n2\n")
    assert output.endswith(f"\n{lines - 1}\n{lines}")
    assert "left out" in output


async def test_secrets_are_masked_even_across_the_cut(run):
    key = "AKIA" + "Q7R2M4X9T1B5N8C3"
    result = await run(
        f"printf '%{HEAD_CHARS - 12}s{key}\\n'; seq 5000; echo plain-looking-value", ["plain-looking-value"]
    )
    assert "AKIA" not in result.output
    assert result.output.endswith("\n[MASKED:credential]")


def test_the_environment_loses_credentials_and_keeps_toolchains():
    kept = dict.fromkeys(
        [
            "PATH",
            "HOME",
            "LANG",
            "CI",
            "JAVA_HOME",
            "CARGO_HOME",
            "VIRTUAL_ENV",
            "GOPATH",
            "XAUTHORITY",
            "GIT_AUTHOR_NAME",
            "GITHUB_SHA",
            "TOKENIZERS_PARALLELISM",
            "PYTHON_KEYRING_BACKEND",
        ],
        "/opt/x",
    ) | {"HTTPS_PROXY": "http://proxy.invalid:3128"}
    dropped = dict.fromkeys(
        [
            "ANTHROPIC_API_KEY",
            "OPENAI_BASE_URL",
            "AWS_ACCESS_KEY_ID",
            "GOOGLE_APPLICATION_CREDENTIALS",
            "GH_TOKEN",
            "GH_PAT",
            "CI_JOB_JWT",
            "SSH_AUTH_SOCK",
            "npm_config__auth",
            "AUTHORIZATION",
            "PGPASSWORD",
            "GITHUB_ENV",
            "ACTIONS_RUNTIME_URL",
            "GIT_DIR",
            "GIT_INDEX_FILE",
            "GIT_CONFIG_VALUE_0",
            "GIT_CONFIG_PARAMETERS",
            "LENSGATE_HOME",
            "PREFECT_API_URL",
        ],
        "x",
    ) | {
        "OUR_GATEWAY": "plain-looking-value",
        "FLAGS": "--with plain-looking-value",
        "CI_REPOSITORY_URL": "https://ci:" + "pw@forge.invalid/x.git",
        "INNOCENT": "AKIA" + "Q7R2M4X9T1B5N8C3",
    }
    assert environment_for_checks(kept | dropped, {"OUR_GATEWAY"}) == kept


async def test_a_check_that_timed_out_may_clean_up(run):
    result = await run("trap 'echo cleaned; exit' TERM; sleep 600 & wait", timeout=1)
    assert (result.status, result.output) == ("timed_out", "cleaned")
