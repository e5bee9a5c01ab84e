"""What a review is billed for its input, on a loopback server that models Anthropic's prompt cache.

Usage: python -m benchmarks.billing OTHER_LENSGATE PR_AGENT REPOSITORY COMMIT...

Each commit is reviewed against its parent with the default profiles, by this lensgate and by another version of it.
Each profile's finder reports two findings, every vote keeps, and nobody asks for a look-up.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.speed.tools import SDK, Tools
from tests.support.command import LENSGATE
from tests.support.model_server import ModelServer, Seen
from tests.support.reviews import findings, proposal

READ, WRITE = 0.1, 1.25
"""The price of a cached token, as a share of an ordinary one's."""
SMALLEST_ENTRY = 1024
BYTES_PER_TOKEN = 4
FIRST_TOKEN_S, REPLY_S = 1.0, 3.0
FINDINGS_PER_PROFILE = 2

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


def review(tools: Tools, program: str, repository: Path, commit: str) -> tuple[float, int, float]:
    """Return the billed tokens, the bytes sent and the wall time."""
    model = CachingModel()
    tools.server.on("findings", model).on("vote", model)
    change = ("--repo", str(repository), "--base", f"{commit}~1", "--head", commit)
    (config := tools.folder / "advisory").mkdir(exist_ok=True)
    (config / "config.yaml").write_text("profiles: {security: {fail_on: none}}\n")
    command = [program, "review", *change, "--model", SDK, "--config", str(config)]
    sample = tools.run(command, {"LENSGATE_HOME": tools.new_home()})
    if sample.calls != 2 + 2 * FINDINGS_PER_PROFILE * 3:
        raise SystemExit(f"{commit} took {sample.calls} calls. Choose a commit of one part, with four added lines.")
    return model.billed, sample.request_bytes, sample.wall_s


def main(other: str, pr_agent: str, repository: str, *commits: str) -> None:
    print("| Commit | Billed tokens | Other version | Ratio | Wall time | Other version | KB sent | Other | PR-Agent |")
    print("|---" * 9 + "|")
    with ModelServer() as server, tempfile.TemporaryDirectory() as folder:
        tools, repo = Tools(server, Path(folder), Path(pr_agent).absolute()), Path(repository).absolute()
        for commit in commits:
            billed, sent, wall = review(tools, LENSGATE, repo, commit)
            before, sent_before, wall_before = review(tools, str(Path(other).absolute()), repo, commit)
            diff = subprocess.check_output(["git", "-C", repo, "diff", f"{commit}~1", commit], text=True)
            sizes = (f"{size / 1000:.0f}" for size in (sent, sent_before, tools.pr_agent(diff).request_bytes))
            cells = (
                f"{billed:,.0f}",
                f"{before:,.0f}",
                f"{billed / before:.2f}",
                f"{wall:.1f} s",
                f"{wall_before:.1f} s",
            )
            print("|", " | ".join([commit[:10], *cells, *sizes]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
