"""Running each tool once, as a whole process, and reading what the kernel says it took."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.diffs import lines_in
from tests.support.command import LENSGATE
from tests.support.model_server import ModelServer

SDK, LITELLM = "anthropic/claude-sonnet-5-5", "openai/gpt-6.2-sol"

_REVIEW = ("review", "--profile", "security")
_FULL_COVERAGE = "[pr_reviewer]\nenable_large_pr_chunking = true\nmax_number_of_calls = 40\n"
_CLEAN_REVIEW = """\
review:
  estimated_effort_to_review_[1-5]: 1
  relevant_tests: "No"
  key_issues_to_review: []
  security_concerns: "No"
"""
_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "OTEL__IS_ENABLED": "false",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
# A child starts with its parent's peak memory, so a small process in between does the measuring.
_METER = """\
import json, os, sys, time
began = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
taken = [usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024]
open(sys.argv[1], "w").write(json.dumps(taken))
sys.exit(os.waitstatus_to_exitcode(status))
"""
# Reviews one after another in one process, writing the CPU time of each to a file.
_IN_ONE_PROCESS = """\
import json, os, sys, time
from lensgate.adapters.garbage import tune_gc
from lensgate.cli.main import app
tune_gc()
taken = []
for arguments in json.loads(sys.argv[2]):
    began = time.process_time()
    if app(arguments, standalone_mode=False):
        sys.exit("A review did not pass.")
    taken.append(time.process_time() - began)
open(sys.argv[1], "w").write(json.dumps(taken))
"""


@dataclass(frozen=True)
class Sample:
    cpu_s: float
    wall_s: float
    peak_mib: float
    calls: int
    request_bytes: int
    lines_sent: int
    stderr: str


@dataclass
class Tools:
    server: ModelServer
    folder: Path
    pr_agent_program: Path

    def __post_init__(self) -> None:
        self.server.on("*", lambda seen: _CLEAN_REVIEW if seen.kind == "unknown" else None)
        (self.folder / "coverage.toml").write_text(_FULL_COVERAGE)

    def new_home(self) -> str:
        return tempfile.mkdtemp(dir=self.folder)

    def lensgate(self, diff: str | None, model: str = SDK, *flags: str, home: str = "", **env: str) -> Sample:
        """Run a review, or `--help` with no diff. The home is new by default, so that nothing is cached."""
        args = [*_REVIEW, "--diff", self._saved(diff), "--model", model] if diff else ["--help"]
        return self.run([LENSGATE, *args, *flags], env | {"LENSGATE_HOME": home or self.new_home()})

    def after_start_up(self, diffs: Sequence[str], *flags: str) -> list[float]:
        """Return the CPU time of each review, in a process that has already reviewed the first of them."""
        names = [self._saved(diff, f"{number}.diff") for number, diff in enumerate([diffs[0], *diffs])]
        reviews = [[*_REVIEW, "--diff", name, "--model", SDK, "--no-cache", *flags] for name in names]
        taken = self.folder / "each.json"
        command = [sys.executable, "-c", _IN_ONE_PROCESS, str(taken), json.dumps(reviews)]
        self.run(command, {"LENSGATE_HOME": self.new_home()})
        return json.loads(taken.read_text())[1:]

    def pr_agent(self, diff: str | None) -> Sample:
        args = (
            ["--diff-file", self._saved(diff), "--extra_config_url", "coverage.toml", "review"] if diff else ["--help"]
        )
        env = self.server.env
        settings = {"OPENAI__KEY": env["OPENAI_API_KEY"], "OPENAI__API_BASE": env["OPENAI_BASE_URL"]}
        # Its tokenizer would otherwise be downloaded on every run, into our throwaway home.
        bundled = self.pr_agent_program.parent.parent.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers")
        settings["TIKTOKEN_CACHE_DIR"] = str(next(bundled))
        return self.run([str(self.pr_agent_program), *args], _OFFLINE | settings)

    def _saved(self, diff: str, name: str = "change.diff") -> str:
        (self.folder / name).write_text(diff)
        return name

    def run(self, command: list[str], env: dict[str, str]) -> Sample:
        self.server.requests.clear()
        taken = self.folder / "taken.json"
        own = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "GIT_CEILING_DIRECTORIES": str(self.folder.parent)}
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, taken, *command],
            cwd=self.folder,
            env=own | self.server.env | env,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise SystemExit(
                f"{' '.join(command)} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
            )
        seen = self.server.requests
        sent = sum(int(request.headers["content-length"]) for request in seen)
        return Sample(
            *json.loads(taken.read_text()), len(seen), sent, lines_in(each.user for each in seen), done.stderr
        )
