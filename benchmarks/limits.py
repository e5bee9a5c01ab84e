"""Run the installed command just under and well over each stated limit: `python -m benchmarks.limits [WORD...]`.

Words choose the cases whose names hold one. Each run gets RLIMIT_CPU, and is killed if its resident memory passes the
cap; Linux only. CPU time includes git's, and peak memory is that of the largest process. Models are a loopback server.
Under a limit the command must work, and over it the command must refuse and name the limit. Exits 1 if one does not.
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.limit_cases import CASES, Case, Place
from tests.support.command import LENSGATE
from tests.support.model_server import ModelServer

CPU_CAP_S = 60
MEMORY_CAP_MIB = 2048


class Measured(NamedTuple):
    code: int
    cpu_s: float
    peak_mib: float
    output: str


def resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def measure(command: list[str], folder: Path, env: dict[str, str]) -> Measured:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (CPU_CAP_S, CPU_CAP_S))
        # RLIMIT_AS would count the address space that threads and DuckDB reserve and never touch.
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            if resident_mib(child.pid) > MEMORY_CAP_MIB:
                os.kill(child.pid, signal.SIGKILL)
            time.sleep(0.02)
        _, status, used = ended
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = " ".join(output.read().decode(errors="replace").split())
    return Measured(child.returncode, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, said)


def run(case: Case, folder: Path, runner: Executor) -> bool:
    with ModelServer() as models:
        place = Place(folder, models)
        flags = case.prepare(place)
        own = {"LENSGATE_HOME": str(folder / "home"), "XDG_CONFIG_HOME": str(folder)}
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), **own, **models.env}
        done = runner.submit(measure, [LENSGATE, "review", *flags], folder, env).result()
        right = done.code == case.code and case.says in done.output and case.holds(place)
    verdict = "ok" if right else "over a cap" if done.code == -signal.SIGKILL else f"WRONG: {done.output[:300]}"
    print(f"| {case.name} | {done.code} | {done.cpu_s:.1f} | {done.peak_mib:.0f} | {verdict} |", flush=True)
    return right


def main(words: list[str]) -> int:
    print("| Case | Exit | CPU s | Peak MiB | Verdict |\n|---|---|---|---|---|")
    wrong = 0
    # A child's peak memory starts from its parent's, so the process that builds the inputs cannot be that parent.
    with ProcessPoolExecutor(1, get_context("spawn")) as runner:
        for case in CASES:
            if not words or any(word in case.name for word in words):
                with tempfile.TemporaryDirectory() as folder:
                    wrong += not run(case, Path(folder), runner)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
