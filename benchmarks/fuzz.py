"""Coverage-guided fuzzing of the parsers that this project wrote.

    pip install --target build/atheris atheris
    PYTHONPATH=build/atheris python -m benchmarks.fuzz                    # every target, 45 s of CPU each
    PYTHONPATH=build/atheris python -m benchmarks.fuzz diff --seconds 600
    python -m benchmarks.fuzz diff --replay FILE                         # one saved input, with its traceback

Each target must give a right value or one of lensgate's own errors, in under 2 s of CPU, and what it accepts must come
back unchanged from a stored job. A run goes on past a fault and saves one input for each distinct fault in --keep,
beside the corpus that the next run starts from. It exits 1 if there was any. Keep what it finds as a test.
"""

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

NAMES = ("diff", "text", "masking", "replies", "yaml", "folder", "lens", "contract", "sarif")
SLOW_S = 2
# Changing bytes seldom gets past a syntax check, so most mutations swap a whole value or line instead.
VALUES = (
    "", "null", "true", "0", "-1", "1e999", "1e99", "0.5", "9" * 30, "9" * 5000, "NaN", "[]", "{}", "[[]]", "[null]",
    '{"a": 1}', '{"": {}}', '""', '" "', '"\\ud800"', '"\\u0000"', '"\\n"', "²", "İ", "/", "..", "**", '"{a,b"', '"["',
    '"[z-a]"', "&a x", "*a", "<<", "/dev/null", "0001-01-01T00:00:00+23:59", "9999-12-31", "[" * 300 + "]" * 300,
)  # fmt: skip
_VALUE = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|(?<=: )[^\n]+|[\w./-]+')


def mutate(data: bytes, seeds: list[bytes], chance: random.Random) -> bytes:
    donor = chance.choice(seeds)
    if chance.random() < 0.6 and (spans := [match.span() for match in _VALUE.finditer(data)]):
        start, end = chance.choice(spans)
        values = chance.choice([[value.encode() for value in VALUES], _VALUE.findall(donor) or [b""]])
        return data[:start] + chance.choice(values) + data[end:]
    lines, given = data.splitlines(keepends=True), donor.splitlines(keepends=True)
    at, source = chance.randint(0, len(lines)), chance.randint(0, len(given))
    lines[at : at + chance.choice((0, 1, 3))] = given[source : source + chance.choice((0, 1, 3, 12))]
    return b"".join(lines)


def too_slow(*_: object) -> None:
    raise TimeoutError(f"one input took more than {SLOW_S} s of CPU")


def fuzz(name: str, seconds: float, keep: Path) -> None:
    import atheris

    with atheris.instrument_imports(include=["lensgate"]):
        from benchmarks.fuzz_targets import TARGETS
    check, seeds = TARGETS[name]
    corpus = keep / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        check(seed)
        (corpus / f"seed-{number}").write_bytes(seed)
    faults: set[str] = set()
    runs, ends = 0, time.process_time() + seconds

    def one(data: bytes) -> None:
        nonlocal runs
        runs += 1
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_S)
            check(data)
        except Exception as error:  # noqa: BLE001 - each is a finding, and fails the run
            frames = traceback.extract_tb(error.__traceback__)
            frame = [each for each in frames if "site-packages" not in each.filename or "lensgate" in each.filename][-1]
            if (fault := f"{name}-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}") not in faults:
                faults.add(fault)
                (keep / fault).write_bytes(data)
                print(f"  {keep / fault}: {str(error)[:200]!a}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.process_time() > ends:
            print(f"{name:10} {runs:9,} inputs, {len(faults)} faults", flush=True)
            os._exit(bool(faults))  # libFuzzer never returns, and can stop only by the wall clock.

    def mutator(data: bytes, longest: int, seed: int) -> bytes:
        chance = random.Random(seed)
        return atheris.Mutate(data, longest) if chance.random() < 0.3 else mutate(data, seeds, chance)[:longest]

    signal.signal(signal.SIGVTALRM, too_slow)
    options = ["-max_len=16384", "-len_control=0", "-verbosity=0", "-timeout=60", f"-artifact_prefix={keep}/{name}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], one, custom_mutator=mutator)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", nargs="?", choices=NAMES)
    parser.add_argument("--seconds", type=float, default=45, help="CPU time for each target")
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "lensgate-fuzz"))
    parser.add_argument("--replay", type=Path)
    given = parser.parse_args()
    if given.target is None:
        if given.replay:
            parser.error("--replay needs a target")
        command = [sys.executable, "-m", "benchmarks.fuzz", f"--seconds={given.seconds}", f"--keep={given.keep}"]
        return int(sum(subprocess.run([*command, name], check=False).returncode != 0 for name in NAMES) > 0)
    keep, replay = given.keep.resolve(), given.replay and given.replay.read_bytes()
    scratch = keep / f"{given.target}.files"
    scratch.mkdir(parents=True, exist_ok=True)
    os.chdir(scratch)
    os.environ["LENSGATE_USER_CONFIG"] = str(own := scratch / "own.yaml")
    own.touch()
    if replay is None:
        fuzz(given.target, given.seconds, keep)
    else:
        from benchmarks.fuzz_targets import TARGETS

        TARGETS[given.target][0](replay)
    return 0


if __name__ == "__main__":
    sys.exit(main())
