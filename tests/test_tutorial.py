"""The tutorial's commands are run, and the output that it and the README show is what the command prints."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.agents import tool_call, tools_offered
from tests.support.command import LENSGATE
from tests.support.desk import github_event
from tests.support.forge_server import GitHubServer
from tests.support.repos import Repo
from tests.support.reviews import findings, injection, proposal, until_fixed
from tests.support.script import in_turn

ROOT = Path(__file__).parent.parent


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def assert_shows(output, excerpt):
    """Check that the excerpt's parts, which a line of `…` separates, are in the output in that order."""
    parts = (re.escape(part.strip("\n")) for part in excerpt.split("…\n"))
    assert re.search(".*".join(parts), output, re.DOTALL), f"The page shows:\n{excerpt}\nIt printed:\n{output}"


@pytest.fixture
def scripted(models):
    return script(models)


def script(models):
    """The security finder reports the f-string wherever it is added, and every lens votes to keep it."""

    def find(seen):
        if "CWE-89" in seen.user and re.search(r'^2 \+ .*execute\(f"', seen.user, re.MULTILINE):
            return findings(proposal())
        return findings()

    models.on("findings", find)
    explanation = "The caller's name goes into the SQL text unescaped."
    models.on("vote", until_fixed({"explanation": explanation, "keep": True, "severity": "critical"}))
    return models


class Reader:
    """Follows the tutorial's numbered steps in a shell."""

    def __init__(self, folder):
        page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
        sections = re.findall(r"^## (\d+)\. (.*?)(?=^## )", page, re.DOTALL | re.MULTILINE)
        self.left = [(int(step), *block) for step, text in sections for block in blocks(text)]
        assert len(self.left) == len(blocks(page)), "a block is outside the numbered steps"
        self.cwd, self.cwd_file = folder, folder / "cwd"

    def take(self, step, *languages):
        taken = [block for block in self.left if block[0] == step and block[1] in languages]
        assert taken, f"step {step} has no such block"
        self.left = [block for block in self.left if block not in taken]
        return [block[1:] for block in taken]

    def follow(self, *steps):
        for step in steps:
            for language, text in self.take(step, "sh", "text"):
                if language == "sh":
                    output = self.run(text)
                else:
                    assert_shows(output, text)

    def run(self, script):
        """Run a block. Every command must succeed, except one that is marked `# exits N`."""
        script = re.sub(r"(?m)^(.*?) +# exits (\d+)$", r'code=0; \1 || code=$?; test "$code" = \2', script)
        path = f"{Path(LENSGATE).parent}{os.pathsep}{os.environ['PATH']}"
        done = bash(f"{script}pwd > '{self.cwd_file}'", self.cwd, PATH=path)
        assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
        self.cwd = Path(self.cwd_file.read_text().strip())
        return done.stdout


def bash(script, cwd, **env):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, input="", capture_output=True, text=True, check=False)


def run_check(forge, job):
    """Run the Review step of the workflow that the reader pushed, in a clone of `main`, and return its exit code."""
    clone = forge.clone(job / "clone")
    workflow = yaml.safe_load((clone.path / ".github/workflows/lensgate.yml").read_text())
    [script] = [step["run"] for step in workflow["jobs"]["lensgate"]["steps"] if step.get("name") == "Review"]
    (job / "lensgate-venv/bin").mkdir(parents=True)
    (job / "lensgate-venv/bin/lensgate").symlink_to(LENSGATE)
    event = github_event(job, "pull_request_target", {"pull_request": forge.pull(1)})
    runner = {"RUNNER_TEMP": str(job), "GITHUB_STEP_SUMMARY": str(job / "summary.md"), "REVIEW_FLAGS": ""}
    return bash(script, clone.path, **event, **runner).returncode


def test_the_tutorial_leads_from_a_first_review_to_a_passing_check(scripted, tmp_path, monkeypatch):
    reader = Reader(tmp_path)
    reader.follow(1, 2, 3)
    assert "The name reaches the query." in (tmp_path / "review.html").read_text()
    asked = len(scripted.requests)
    reader.follow(4)
    assert len(scripted.requests) == asked, "the cache answers"

    hosted = Repo(tmp_path / "hosted")
    hosted.git("config", "receive.denyCurrentBranch", "ignore")
    with GitHubServer(hosted) as forge:
        forge.install(monkeypatch)
        forge.adopt(Repo(reader.cwd))
        reader.follow(5)

        forge.open_request(1, "feature")
        assert run_check(forge, tmp_path / "opened") == 1
        [comment] = [note for note in forge.comments if note.place]
        assert comment.place == ("app/db.py", None, 2)
        reader.follow(6)

        [(_, accept)] = reader.take(7, "markdown")
        accepted = forge.say("maintainer", accept)
        assert run_check(forge, tmp_path / "accepted") == 0

        forge.comments.remove(accepted)
        assert "Fixed" not in comment.body
        reader.follow(7)
        assert run_check(forge, tmp_path / "fixed") == 0
        assert "Fixed" in comment.body
    assert {step for step, *_ in reader.left} == {8, 9}


@pytest.mark.slow
def test_the_tutorial_leads_someone_with_only_claude_code_to_a_block_a_fix_and_a_pass(agents, tmp_path):
    """The real program is both the agent and the model. Only what its service would say is scripted."""
    file = str(tmp_path / "shop/app/db.py")
    unsafe, bound = (
        """f"SELECT * FROM users WHERE name = '{name}'\"""",
        '"SELECT * FROM users WHERE name = :n", {"n": name}',
    )
    turns = in_turn(
        "There is nothing to do.",  # The stop hook sends it back.
        tool_call("Skill", skill="lensgate"),
        tool_call("mcp__lensgate__review"),
        tool_call("Read", file_path=file),
        tool_call("Edit", file_path=file, old_string=unsafe, new_string=bound),
        tool_call("mcp__lensgate__review"),
        "It passes now.",
    )
    script(agents).on("*", turns)

    reader = Reader(tmp_path)
    reader.follow(1, 8, 9)

    told = agents.seen("unknown")[-1].user
    assert_shows(
        told, 'Blocked by 1 finding\n…\n# Review with lensgate\n…\n"next_action":"fix"\n…\n"next_action":"done"'
    )
    assert len(agents.seen("unknown")) == 7
    assert not any(tools_offered(seen) for seen in agents.requests if seen.kind != "unknown")
    assert not [block for block in reader.left if block[0] >= 8]


def test_the_readme_shows_a_real_report(scripted, repo, cli):
    [excerpt] = [text for language, text in blocks((ROOT / "README.md").read_text("utf-8")) if language == "console"]
    command, _, shown = excerpt.partition("\n")
    done = cli(*command.removeprefix("$ lensgate ").split(), cwd=injection(repo).path)
    assert done.code == 1, done.err
    assert_shows(done.out, shown)
