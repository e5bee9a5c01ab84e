"""Time the mining of a backtest: `python -m benchmarks.mining REPOSITORY...`. It fails past 30 s for 50,000 commits."""

import os
import sys
import time

from lensgate.commands.backtest.mine import mine
from lensgate.commands.backtest.target import DEFAULT_LIMIT
from lensgate.flows.prepare import open_repository

TARGET_S, TARGET_COMMITS = 30, 50_000


def within_target(folder):
    repo = open_repository(folder)
    commits = int(repo.run("rev-list", "--count", repo.default_branch() or "HEAD"))
    began, cpu_before = time.monotonic(), sum(os.times()[:4])
    cases = mine(repo, limit=DEFAULT_LIMIT)
    wall, cpu = time.monotonic() - began, sum(os.times()[:4]) - cpu_before
    print(f"{folder}: {commits:,} commits, {len(cases)} cases, {cpu:.1f} s of CPU with git's, {wall:.1f} s in all")
    return cpu < TARGET_S * max(commits / TARGET_COMMITS, 1)


if __name__ == "__main__":
    results = [within_target(folder) for folder in sys.argv[1:] or ["."]]
    sys.exit(0 if all(results) else 1)
