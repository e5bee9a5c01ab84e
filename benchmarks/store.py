"""The store with a million events. From the checkout: `python -m benchmarks.store [EVENTS] [FOLDER]`.

The history is synthetic: a year of reviews with random votes. Each measurement is a process of its own, so start-up
counts. A FOLDER is kept, and its journal is used again by the next run. Exits 1 if a target is missed.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lensgate.adapters.store import journal
from lensgate.adapters.store.home import private_dir
from lensgate.domain.base import digest
from lensgate.domain.events import disposition_event, feedback_events, timestamp
from lensgate.domain.review_events import review_events
from tests.support.history import decision, finding, result

PROJECT = "shop"
LENSGATE = str(Path(sys.executable).with_name("lensgate"))
WORDS = "the value query input reaches caller handler check path user request unchanged escapes before after".split()  # noqa: SIM905

NAMES = ("finding", "finding_id", "identity")

RECORD = """
import time, uuid
from tests.support.history import finding, result
review = result(uuid.uuid4().hex, [finding(uuid.uuid4().hex, "kkr") for _ in range(5)])
wall, cpu = time.perf_counter(), time.process_time()
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.record import record_review
decisions_for("shop")
assert record_review(review) == []
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def template(chance: random.Random) -> list[dict]:
    """A review of five findings. Three in a hundred are retried, and one in four is repeated from the cache."""
    ballots = ["".join(chance.choices("krx", (odds, 1 - odds, 0.02), k=3)) for odds in chance.choices((0.2, 0.8), k=5)]
    found = [
        finding(f"f{index}", ballot).model_copy(update={"identity": f"i{index}"})
        for index, ballot in enumerate(ballots)
    ]
    events = review_events(result("a", found), "dev-1")
    if chance.random() < 0.03:
        events += review_events(result("a", found, attempt=2, source="run"), "dev-1")
    if chance.random() < 0.25:
        events += review_events(result("b", found, source="cache"), "dev-1")
    if chance.random() < 0.02:
        events.append(disposition_event(PROJECT, "a", decision("f0", identity="i0"), profile="security"))
    if chance.random() < 0.1:
        validity = chance.choice(("confirmed", "refuted"))
        events += feedback_events(PROJECT, "a", "f1", identity="i1", profile="security", validity=validity)
    return [each.model_dump() | ({"tracked": True} if each.type == "review" else {}) for each in events]


def write_history(count: int) -> None:
    """Real events with their ids, times and prose varied, which is far quicker than recording each review."""
    chance, now = random.Random(1), datetime.now(UTC)
    templates = [template(chance) for _ in range(500)]
    prose = [" ".join(chance.choices(WORDS, k=30)) for _ in range(20_000)]
    private_dir(journal.path_of(PROJECT).parent)
    with open(journal.path_of(PROJECT), "w", opener=journal.private_opener) as file:
        written = 0
        while written < count:
            run = digest(str(written), length=40)
            shared = {"head": run, "ts": timestamp(now - timedelta(365 * (1 - written / count)))}
            for event in chance.choice(templates):
                fields = (
                    event
                    | shared
                    | {"run_id": run[:20] + event["run_id"], "event_id": f"{chance.getrandbits(128):032x}"}
                )
                fields |= {key: digest(run, event[key], length=16) for key in NAMES if key in event}
                fields |= {key: digest(run, event[key]) for key in ("call_key",) if key in event}
                fields |= {key: chance.choice(prose) for key in ("reasoning", "summary") if key in event}
                fields |= {key: chance.lognormvariate(1, 0.5) for key in ("latency_s",) if key in event}
                file.write(json.dumps(fields, separators=(",", ":")) + "\n")
                written += 1


def measure(home: Path, *command: str) -> tuple[float, float, float]:
    """Return wall seconds, CPU seconds and peak MiB. A command that prints two numbers has timed itself."""
    started = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | {"LENSGATE_HOME": str(home)}, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    whole = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    wall, cpu = map(float, printed) if len(printed) == 2 else whole
    return wall, cpu, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def report(name: str, samples: list[tuple[float, float, float]]) -> list[float]:
    wall, cpu, memory = medians = [statistics.median(column) for column in zip(*samples, strict=True)]
    print(f"{name:<36} {wall:6.2f} s wall {cpu:6.2f} s CPU {memory:5.0f} MiB  (median of {len(samples)})", flush=True)
    return medians


def main(count: int, folder: Path) -> int:
    full = folder / "full"
    os.environ["LENSGATE_HOME"] = str(full)
    if not journal.path_of(PROJECT).exists():
        write_history(count)
    print(f"{count:,} events, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    report("events rebuild", [measure(full, LENSGATE, "events", "rebuild")])
    os.sync()  # Or the kernel is still writing the new file out while `stats` is timed.
    sizes = (path.stat().st_size >> 20 for path in (journal.path_of(PROJECT), full / "events.duckdb"))
    print("journal {} MiB, database {} MiB".format(*sizes))
    wall, _, memory = report("stats", [measure(full, LENSGATE, "stats") for _ in range(15)])
    report("stats --since 30d", [measure(full, LENSGATE, "stats", "--since", "30d") for _ in range(3)])

    record = (sys.executable, "-c", RECORD)
    samples: dict[Path, list] = {folder / "empty": [], full: []}
    for _ in range(10):
        for home, own in samples.items():
            own.append(measure(home, *record))
    # The first round creates the empty store, which would flatter the comparison.
    empty, million = (report(f"record a review, {home.name} store", own[1:]) for home, own in samples.items())
    ratio = million[1] / empty[1]
    targets = {
        "stats under 1 s": wall < 1,
        "stats under 500 MiB": memory < 500,
        f"recording within 20% of an empty store's CPU ({ratio:.2f}x)": ratio <= 1.2,
    }
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return int(not all(targets.values()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        events = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
        sys.exit(main(events, Path(sys.argv[2] if sys.argv[2:] else temporary)))
