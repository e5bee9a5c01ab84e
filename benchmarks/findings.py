"""Time reviews with many findings in one long file: `python -m benchmarks.findings [WORD...]`.

Each shape of file is reviewed with 100 findings in 40,000 lines, and with a tenth of each. Words choose the shapes.
The model is scripted, in this process. CPU time leaves out git and start-up. Exits 1 if ten times the input takes more
than twenty times the CPU.
"""

import asyncio
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.support import reviews
from tests.support.in_process import Reviewer
from tests.support.repos import Repo

LINES_PER_FINDING = 400
MAX_GROWTH = 20
DEFECT = re.compile(r"^(\d+) [+-] +(run\(q\d*\))$", re.MULTILINE)


def functions(number: int, defect: str) -> str:
    return f"def f{number}(q):\n" if number % 4 == 0 else f"    {defect or f'v = step(q, {number})'}\n"


def one_function(number: int, defect: str) -> str:
    return f"    {defect or f'v = step(q, {number})'}\n" if number else "def main(q):\n"


SHAPES: dict[str, Callable[[int, str], str]] = {
    "small functions": functions,
    "one function": one_function,
    "top-level statements": lambda number, defect: f"{defect or f'v{number} = step({number})'}\n",
    "short statements": lambda number, defect: f"{defect or f'f({number})'}\n",
    "removed lines": one_function,
    "identical lines": lambda number, defect: functions(number, "run(q)"),
}


def finder(seen: object) -> object:
    rows = DEFECT.findall(seen.user)
    cited = [(int(line), quote) for line, quote in rows if quote != "run(q)" or int(line) % LINES_PER_FINDING == 2]
    return reviews.findings(*(reviews.proposal("big.py", line, quote) for line, quote in cited))


def cpu_s(shape: Callable[[int, str], str], findings: int, removed: bool = False) -> float:
    rows = range(findings * LINES_PER_FINDING)
    text = "".join(shape(number, f"run(q{number})" * (number % LINES_PER_FINDING == 1)) for number in rows)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LENSGATE_HOME", f"{folder}/home")
        patch.setenv("XDG_CONFIG_HOME", folder)
        base, change = ({"big.py": text}, {"big.py": "pass\n"}) if removed else ({}, {"big.py": text})
        reviewer = Reviewer(reviews.injection(Repo(Path(folder) / "repo"), base, change), patch)
        reviewer.on("findings", finder)
        reviewer.on("vote", reviews.vote(True))
        started = time.process_time()
        result = asyncio.run(reviewer.review(limits={"max_findings": findings}))
        used = time.process_time() - started
    if len(result.kept) != findings:
        sys.exit(f"{len(result.kept)} findings were kept, of {findings}.")
    return used


def main(words: list[str]) -> int:
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.invalid"})
    cpu_s(functions, 1)
    print("| File | 10 in 4,000 lines | 100 in 40,000 lines |\n|---|---|---|")
    slow = False
    for name, shape in SHAPES.items():
        if not words or any(word in name for word in words):
            small, large = (cpu_s(shape, count, removed="removed" in name) for count in (10, 100))
            print(f"| {name} | {small:.1f} s | {large:.1f} s |", flush=True)
            slow |= large > small * MAX_GROWTH
    return int(slow)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
