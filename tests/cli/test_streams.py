"""Standard streams that cannot be written."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.command import LENSGATE
from tests.support.reviews import findings, injection

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def shell(arguments, cwd=None, **streams):
    command = ["sh", "-c", f'exec "$0" {arguments}', LENSGATE]
    return subprocess.run(command, cwd=cwd, stderr=subprocess.PIPE, text=True, check=False, **streams)


@pytest.mark.slow
def test_a_full_stdout_is_an_error_with_a_remedy_and_the_report_file_is_still_written(repo, models, home):
    models.on("findings", findings())
    done = shell("review --profile security --output json=out.json >/dev/full", injection(repo).path)
    assert (done.returncode, "standard output: No space left" in done.stderr) == (3, True), done.stderr
    assert ("lensgate report" in done.stderr, "bug" in done.stderr, "Exception" in done.stderr) == (True, False, False)
    assert json.loads((repo.path / "out.json").read_text())["exit_code"] == 0
    assert not (home / "logs").exists()


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("--help >/dev/full", 3), ("--version >/dev/full 2>&1", 3), ("typo 2>/dev/full", 2), ("--version >&-", 0)],
)
def test_no_stream_turns_an_exit_code_into_a_verdict(arguments, code):
    done = shell(arguments)
    assert (done.returncode, "bug" in done.stderr, "Exception" in done.stderr) == (code, False, False)


def test_a_reader_that_closes_the_pipe_changes_nothing():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        done = shell("--version", stdout=closed)
    assert (done.returncode, done.stderr) == (0, "")
