"""Seeded reviews under faults, none of which may pass a change that a working model fails.

    python -m benchmarks.faults                            # 20,000 reviews
    python -m benchmarks.faults --first 1234 --reviews 1   # one seed again

The panels, the gateway and the outcome rule are the real ones. The model is scripted, and no result is stored.
It exits 1 if any result is wrong.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import chdir, nullcontext
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from lensgate.adapters.garbage import tune_gc
from lensgate.adapters.models import provider
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.domain.calls import Stage
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.flows import stakeholder
from lensgate.flows.attempt import Attempt
from lensgate.flows.context import Engine, Runtime
from lensgate.flows.review import run_panels
from tests.support.faults import DEFECTS, faulty, honest, job_with, violation
from tests.support.scripted import ScriptedProvider

T = TypeVar("T")


class InlineEngine(Engine):
    """Runs blocking steps without a thread, which is faster and makes a seed repeat exactly."""

    async def step(self, stage: Stage, work: Callable[[], T], *about: str) -> T:
        return work()


async def review(job: Job, reply: Callable[[Any], Any], folder: Path) -> ReviewResult:
    model = ScriptedProvider().on("*", reply)
    runtime = Runtime(InlineEngine(), connect=partial(Gateway, providers=lambda _: model, backoff=lambda _: 0))
    return await run_panels(job, runtime, Attempt(AnswerStore(None, read_cache=False, write_cache=False), folder))


def one_panel(job: Job, defect: str | None) -> Job:
    """Keep only the panel that has to find the defect, so that no other panel's gap can hide a false pass."""
    needed = {"lens": "stakeholder", "contract": "contract"}.get(defect or "", "profiles")
    off = {"profiles": (), "stakeholder": None, "contract": None}
    return job.model_copy(update={panel: value for panel, value in off.items() if panel != needed})


async def measure(seeds: range, folder: Path) -> int:
    cases = []
    for defect in DEFECTS:
        whole = await job_with(defect, folder)
        for job, share in ((whole, 1), (one_panel(whole, defect), 9)):
            truth = await review(job, partial(honest, defect=defect), folder)
            assert truth.exit_code == bool(defect), defect
            cases += [(defect, job, truth)] * share
    codes: Counter[tuple[str | None, int]] = Counter()
    wrong: Counter[str] = Counter()
    began = time.process_time()
    for seed in seeds:
        defect, job, truth = cases[seed % len(cases)]
        result = await review(job, faulty(seed, defect, job), folder)
        codes[defect, result.exit_code] += 1
        if fault := violation(result, truth):
            wrong[fault] += 1
            print(f"seed {seed}: {fault}", flush=True)
    print("| Defect | Exit 0 | Exit 1 | Exit 3 | Exit 4 |\n|---|---|---|---|---|")
    for defect in DEFECTS:
        print(f"| {defect or 'none'} | {' | '.join(f'{codes[defect, code]:,}' for code in (0, 1, 3, 4))} |")
    each_ms = 1000 * (time.process_time() - began) / len(seeds)
    print(f"{len(seeds):,} reviews at {each_ms:.1f} ms of CPU each.")
    print(f"False passes: {wrong['false pass']}. Wrong results of any kind: {wrong.total()}.")
    return int(bool(wrong))


def drop_repeated_work() -> None:
    """Mask each distinct reply once, and write no bundle to disk. Neither can change a result."""
    provider.mask_reply = cache(provider.mask_reply)
    stakeholder.bundle_folder = lambda _: nullcontext(SimpleNamespace(write=lambda _: None, notices=[]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    if options.reviews < 1:
        parser.error("--reviews must be at least 1")
    tune_gc(long_lived=True)
    drop_repeated_work()
    with tempfile.TemporaryDirectory() as name, chdir(name):
        (folder := Path(name)).joinpath("user.yaml").touch()
        own = {"LENSGATE_HOME": f"{name}/home", "LENSGATE_USER_CONFIG": f"{name}/user.yaml"}
        os.environ.update(own, ANTHROPIC_API_KEY="never-sent")
        return asyncio.run(measure(range(options.first, options.first + options.reviews), folder))


if __name__ == "__main__":
    sys.exit(main())
