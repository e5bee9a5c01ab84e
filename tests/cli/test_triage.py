"""The installed `triage`, through a pseudo-terminal."""

import os
import select
import signal
import subprocess

import pytest

from lensgate.adapters.store.dispositions import decisions_for
from lensgate.domain.triage import decidable, undecided_groups
from lensgate.reports.triage import render_group
from tests.support import results
from tests.support.command import LENSGATE
from tests.support.deciding import lens_id, two_lenses
from tests.support.hostile import assert_inert_in_a_log, poisoned
from tests.support.reviews import findings, injection, on_one_line, proposal, vote

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, repo, *words):
        self.screen, child = pty.openpty()
        env = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), child)
        self.process = subprocess.Popen([LENSGATE, *(words or ["triage"])], cwd=repo.path, env=env, **streams)
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def read(self):
        """Up to the next prompt, or the end."""
        text = b""
        while not text.endswith((b"\n> ", b"): ", b"[y/N] ")):
            assert select.select([self.screen], [], [], 120)[0], text
            try:
                chunk = os.read(self.screen, 65536)
            except OSError:
                chunk = b""
            if not chunk:
                break
            text += chunk
        return text.decode()

    def type(self, line):
        os.write(self.screen, line.encode() + b"\n")
        return self.read()


async def test_a_walk_that_is_interrupted_and_taken_up_again(reviewer, repo):
    reviewer.on("findings", findings(proposal(), proposal(category="CWE-78")))
    base = {".lensgate/config.yaml": "profiles: {security: {fail_on: none}}\n", "TODOS.md": ""}
    insider, enterprise = [("block", 3, "BLOCKING"), ("one", 2, "MATERIAL")], [("two", 2, "MATERIAL")]
    result = await two_lenses(reviewer, insider, enterprise, base)

    def decided():
        return {each.finding: (each.decision, each.reason) for each in decisions_for(result.meta.project)}

    with Terminal(repo) as terminal:
        first = terminal.read()
        assert "1 of 3: Blocking finding." in first
        assert "return csv(rows)" in first
        assert "Type one of" in terminal.type("")
        assert "Type one of" in terminal.type("dismiss all")
        assert "Abuse scenario" in terminal.type("m")
        assert "required" in terminal.type("x")
        assert "[x] dismiss" in terminal.type("")
        assert decided() == {}
        terminal.type("a")
        assert "2 of 3: 2 findings that cite the same evidence." in terminal.type("Only owners reach it.")
        terminal.process.send_signal(signal.SIGINT)
        assert "Decided 1 finding, and 4 left." in terminal.read()
        assert terminal.process.wait() == 130
    assert decided() == {lens_id(result, "block"): ("accept_risk", "Only owners reach it.")}

    with Terminal(repo) as terminal:
        assert "4 findings to decide, 1 decided." in terminal.read()
        assert "Type one of" in terminal.type("track all")
        terminal.type("t")
        assert "[x] dismiss all" in terminal.type("")
        terminal.type("x")
        assert f"lensgate retry {result.run_id}" in terminal.type("")
        assert terminal.process.wait() == 0
    assert sorted(each for each, _ in decided().values()) == ["accept_risk", "dismiss", "dismiss", "track", "track"]
    assert (repo.path / "TODOS.md").read_text().count("- [ ]") == 1
    assert (await reviewer.retry(result.run_id)).exit_code == 0


def test_with_no_terminal_it_points_at_decide(cli):
    done = cli("triage")
    assert (done.code, done.out, "lensgate decide ID DECISION" in done.err) == (2, "", True)


@pytest.mark.parametrize("more", [False, True])
def test_hostile_text_stays_text_on_every_screen(more):
    result = poisoned(results.everything())
    matters = undecided_groups(decidable(result))
    assert len(matters) > 2
    for group in matters:
        text = render_group(group, "1 of 2", result, more=more, color=False, width=80)
        assert "HOSTILE" in text
        assert_inert_in_a_log(text)


async def test_findings_on_one_line_are_one_screen_and_one_task_or_are_decided_apart(reviewer, repo):
    injection(repo, {"TODOS.md": ""})
    reviewer.on("findings", on_one_line).on("vote", vote(True) | {"severity": "critical"})
    result = await reviewer.review(profiles=["security", "bugs"])
    with Terminal(repo) as terminal:
        screen = terminal.read()
        assert "1 of 1: Blocking finding. 2 profiles report this line" in screen
        assert all(each.id in screen for each in result.kept)
        assert "Profile 1 of 2: Blocking finding." in terminal.type("o")
        assert "Profile 2 of 2: Advisory finding." in terminal.type("s")
        assert "Decided 0 findings" in terminal.type("q")
    with Terminal(repo) as terminal:
        terminal.read()
        assert "Decided 2 findings" in terminal.type("f")
    [_, task] = (repo.path / "TODOS.md").read_text().split("- [ ] ")
    assert task.startswith("Critical, fix now: Bind it")
    assert all(each.id in task for each in result.kept)
