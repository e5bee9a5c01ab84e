"""Prints a Markdown table. Usage: python -m benchmarks.speed PATH_TO_PR_AGENT [ROUNDS]"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.speed.diffs import added_line, generate
from benchmarks.speed.tools import LITELLM, SDK, Sample, Tools
from tests.support.model_server import ModelServer
from tests.support.reviews import findings, proposal, vote

Row = tuple[str, str, str, bool]
ROUTES = {"the Anthropic SDK": SDK, "litellm": LITELLM}
TINY, SMALL, LARGE = generate(1, 1), generate(10, 300), generate(300, 20_000)


def in_turn(rounds: int, *runs: Callable[[], Sample]) -> list[list[Sample]]:
    """Measure in turns, which spreads the machine's other load evenly."""
    return [list(samples) for samples in zip(*([run() for run in runs] for _ in range(rounds)), strict=True)]


def cpu(samples: list[Sample]) -> float:
    return median(sample.cpu_s for sample in samples)


def ratio(case: str, ours: list[Sample], theirs: list[Sample], target: float) -> Row:
    share = cpu(ours) / cpu(theirs)
    return case, f"{share:.2f}x ({cpu(ours):.2f} s against {cpu(theirs):.2f} s)", f"{target}x", share <= target


def reviews(tools: Tools, rounds: int, name: str, diff: str, lines: int, litellm_target: float) -> Iterator[Row]:
    home = tools.new_home()
    tools.lensgate(diff, home=home)
    theirs, sdk, litellm, again = in_turn(
        rounds,
        lambda: tools.pr_agent(diff),
        lambda: tools.lensgate(diff, SDK),
        lambda: tools.lensgate(diff, LITELLM),
        lambda: tools.lensgate(diff, home=home),
    )
    sent = {sample.lines_sent for sample in (*theirs, *sdk, *litellm)}
    if sent != {lines}:
        raise SystemExit(f"{name}: the tools sent {sent} of {lines} lines, so their times cannot be compared.")
    yield ratio(f"{name}, Anthropic SDK", sdk, theirs, 0.5)
    yield ratio(f"{name}, litellm", litellm, theirs, litellm_target)
    peaks = [max(sample.peak_mib for sample in samples) for samples in (sdk, litellm, theirs)]
    memory = "{:.0f} MiB (SDK) and {:.0f} MiB (litellm) against {:.0f} MiB".format(*peaks)
    yield f"{name}, peak memory", memory, "no more", max(peaks[:2]) <= peaks[2]
    yield ratio(f"{name}, the same again", again, theirs, 0.2)


def repeats(tools: Tools) -> Iterator[Row]:
    home = tools.new_home()
    first = tools.lensgate(LARGE, home=home)
    again = tools.lensgate(LARGE, home=home, PYTHONPROFILEIMPORTTIME="1")
    providers = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()} & {"anthropic", "litellm"}
    measured = f"{again.calls} calls, {len(providers)} providers imported"
    yield "The same again", measured, "none of either", not again.calls and not providers
    edits = (tools.lensgate(generate(300, 20_000, edited=file), home=home) for file in range(0, 300, 15))
    worst = max(sample.request_bytes for sample in edits) / first.request_bytes
    yield "One file edited, worst of 20", f"{worst:.1%} of the request bytes", "15%", worst <= 0.15


def growth(tools: Tools, rounds: int) -> Iterator[Row]:
    """Measure in one process, since start-up varies from run to run by more than the large diff takes."""
    huge, room = generate(3000, 200_000), ("--max-tokens", "40000000")
    samples = [tools.after_start_up([TINY, LARGE, huge], *room) for _ in range(rounds)]
    one, ten = (median(sample[size] - sample[0] for sample in samples) for size in (1, 2))
    whole = tools.lensgate(huge, SDK, *room)
    measured = f"{ten / one:.1f}x ({ten:.2f} s against {one:.2f} s), {whole.peak_mib:.0f} MiB"
    met = 0 < ten <= 11 * one and whole.peak_mib < 1024 and whole.lines_sent == 200_000
    yield "Ten times the large diff, beyond start-up", measured, "11x, 1 GiB", met


def fan_out(tools: Tools, rounds: int) -> Iterator[Row]:
    def slowly(reply: object) -> Callable[[object], object]:
        return lambda _: time.sleep(1) or reply

    idle = {name: median(tools.lensgate(TINY, model).wall_s for _ in range(rounds)) for name, model in ROUTES.items()}
    places = [(file, line) for file in range(10) for line in range(5)]
    found = (proposal(f"src/package_{f}/module_{f}.py", line + 2, added_line(f, line)) for f, line in places)
    tools.server.on("findings", slowly(findings(*found))).on("vote", slowly(vote(False)))
    for name, model in ROUTES.items():
        samples = [tools.lensgate(SMALL, model) for _ in range(rounds)]
        wall = median(sample.wall_s for sample in samples) - idle[name]
        met = wall <= 11 * 1.15 and {sample.calls for sample in samples} == {151}
        yield f"50 findings at 1 s a call, through {name}", f"{wall:.1f} s of wall time beyond start-up", "12.65 s", met


def table(tools: Tools, rounds: int) -> Iterator[Row]:
    yield ratio("`--help`", *in_turn(rounds, lambda: tools.lensgate(None), lambda: tools.pr_agent(None)), 0.1)
    yield from reviews(tools, rounds, "10 files, 300 lines", SMALL, 300, 0.85)
    yield from reviews(tools, rounds, "300 files, 20,000 lines", LARGE, 20_000, 0.75)
    yield from repeats(tools)
    yield from growth(tools, rounds)
    yield from fan_out(tools, min(rounds, 3))


def main(pr_agent: str, rounds: str = "5") -> None:
    print("| Case | Measured | Target | Met |\n|---|---|---|---|")
    with ModelServer() as server, tempfile.TemporaryDirectory() as folder:
        for *cells, met in table(Tools(server, Path(folder), Path(pr_agent).absolute()), int(rounds)):
            print("|", " | ".join([*cells, "yes" if met else "**no**"]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
