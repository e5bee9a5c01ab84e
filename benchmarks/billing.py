"""What a review is billed for its input, on a loopback server that models Anthropic's prompt cache.

Usage: python -m benchmarks.billing OTHER_LENSGATE PR_AGENT CLONES HALF...

Each control in those sets of the real-bugs benchmark is reviewed with the default profiles, by this lensgate and by
another version. Each profile's finder reports two findings, every vote keeps, and nobody asks for a look-up.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.speed.tools import SDK, Tools
from lensgate.commands.backtest.case_file import read_cases
from tests.support.command import LENSGATE
from tests.support.model_server import ModelServer, Seen
from tests.support.reviews import findings, proposal

READ, WRITE = 0.1, 1.25
"""The price of a cached token, as a share of an ordinary one's."""
SMALLEST_ENTRY = 1024
BYTES_PER_TOKEN = 4
FIRST_TOKEN_S, REPLY_S = 1.0, 3.0
FINDINGS_PER_PROFILE = 2
VOTES = 2 * FINDINGS_PER_PROFILE * 3
TARGET = 0.55
CASES = Path(__file__).parent / "real_bugs" / "cases.yaml"

_HEADING_OR_ADDED = re.compile(r"^=== (\S+)|^(\d+) \+ (.{20,})", re.MULTILINE)


class CachingModel:
    """Bills each request. A marked prefix of the schema, system and blocks can be read once its reply has begun."""

    def __init__(self) -> None:
        self.billed = 0.0
        self._cached: set[str] = set()

    def __call__(self, seen: Seen) -> object:
        blocks = [{"text": json.dumps(seen.body["output_config"])}, *seen.body["system"]]
        blocks += seen.body["messages"][0]["content"]
        prefixes = list(accumulate(block["text"] for block in blocks))
        marked = [prefix for prefix, block in zip(prefixes, blocks, strict=True) if "cache_control" in block]
        entries = [prefix for prefix in marked if _tokens(prefix) >= SMALLEST_ENTRY]
        stored = max(map(_tokens, entries), default=0)
        read = max((_tokens(each) for each in prefixes if each in self._cached and _tokens(each) <= stored), default=0)
        self.billed += READ * read + WRITE * (stored - read) + _tokens(prefixes[-1]) - stored
        time.sleep(FIRST_TOKEN_S)
        self._cached.update(entries)
        time.sleep(REPLY_S - FIRST_TOKEN_S)
        return _findings(seen) if seen.kind == "findings" else None


def _tokens(text: str) -> int:
    return len(text.encode()) // BYTES_PER_TOKEN


def _findings(seen: Seen) -> object:
    """Report evenly spaced added lines, and other ones for each profile, so that no two findings share their code."""
    added, path = [], ""
    for heading, number, text in _HEADING_OR_ADDED.findall(seen.user[seen.user.index("<diff-") :]):
        path = heading or path
        if number:
            added.append(proposal(path, int(number), text, "other", "This line mishandles an empty value. " * 4))
    step = len(added) // (2 * FINDINGS_PER_PROFILE)
    first = step if "CWE-89" in seen.system + seen.user else 0
    return findings(*(added[first + 2 * step * each] for each in range(FINDINGS_PER_PROFILE)))


class Bill(NamedTuple):
    tokens: float
    votes: int
    request_bytes: int
    wall_s: float


class Comparison(NamedTuple):
    this: Bill
    other: Bill
    pr_agent_bytes: int


def review(tools: Tools, program: str, repository: Path, commit: str) -> Bill:
    model = CachingModel()
    tools.server.on("findings", model).on("vote", model)
    change = ("--repo", str(repository), "--base", f"{commit}~1", "--head", commit)
    (config := tools.folder / "advisory").mkdir(exist_ok=True)
    (config / "config.yaml").write_text("profiles: {security: {fail_on: none}}\n")
    command = [program, "review", *change, "--model", SDK, "--config", str(config)]
    sample = tools.run(command, {"LENSGATE_HOME": tools.new_home()})
    votes = sum(each.kind == "vote" for each in tools.server.requests)
    return Bill(model.billed, votes, sample.request_bytes, sample.wall_s)


def compare(tools: Tools, other: str, repository: Path, commit: str) -> Comparison | None:
    """Return None for a commit that does not give four findings, as it has too few added lines or several parts."""
    this, before = (review(tools, program, repository, commit) for program in (LENSGATE, other))
    if this.votes != before.votes:
        raise SystemExit(f"{commit} took {this.votes} votes, but {before.votes} in the other version. Find out why.")
    if this.votes != VOTES:
        print(f"Left out {commit}: {this.votes} votes, not {VOTES}.", file=sys.stderr)
        return None
    diff = subprocess.check_output(["git", "-C", repository, "diff", f"{commit}~1", commit], text=True)
    return Comparison(this, before, tools.pr_agent(diff).request_bytes)


def row(name: str, compared: list[Comparison]) -> str:
    billed, before = sum(each.this.tokens for each in compared), sum(each.other.tokens for each in compared)
    ratios = [each.this.tokens / each.other.tokens for each in compared]
    cells = (
        name,
        f"{billed:,.0f}",
        f"{before:,.0f}",
        f"{billed / before:.2f}",
        f"{max(ratios):.2f}",
        f"{sum(ratio <= TARGET for ratio in ratios)} of {len(ratios)}",
        f"{sum(each.this.request_bytes for each in compared) / 1000:,.0f}",
        f"{sum(each.pr_agent_bytes for each in compared) / 1000:,.0f}",
    )
    return f"| {' | '.join(cells)} |"


def main(other: str, pr_agent: str, clones: str, *halves: str) -> None:
    controls = [case for half in halves for case in read_cases(CASES, half) if not case.fix]
    by_repository: dict[str, list[Comparison]] = {}
    with ModelServer() as server, tempfile.TemporaryDirectory() as folder:
        tools, other = Tools(server, Path(folder), Path(pr_agent).absolute()), str(Path(other).absolute())
        for case in controls:
            if compared := compare(tools, other, Path(clones, case.repository).absolute(), case.commit):
                by_repository.setdefault(case.repository, []).append(compared)
    every = list(chain(*by_repository.values()))
    print(f"| Repository | Billed tokens | Other version | Ratio | Worst | Within {TARGET} | KB sent | PR-Agent's KB |")
    print("|---" * 8 + "|")
    for name, group in (by_repository | {"All": every}).items():
        print(row(name, group))
    for name, bills in (("this", [each.this for each in every]), ("the other", [each.other for each in every])):
        walls = [each.wall_s for each in bills]
        print(f"Wall time of {name} version: median {median(walls):.1f} s, longest {max(walls):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
