"""Surrounding code for 50 findings in a 10,000-file repository, from a cold reader. Exits 1 if a target is missed."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import TypeVar

from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.domain.change import FileChange, Hunk, Revision
from lensgate.domain.voting.lookups import Lookup

T = TypeVar("T")

FEATURES, FINDINGS, EDITED = 2500, 50, 300
SIGNATURES, ROUNDS = 20, 10
PYTHON = {
    "checks": "def vet_N(value):\n    return value.isalnum()\n",
    "store": "from fN.checks import vet_N\n\ndef lookup_N(name):\n    vet_N(name)\n"
    + "    name = name.strip()\n" * 8
    + "    return db.get(run(name), trace_call(name))\n",
    "service": "from fN.store import lookup_N\n\ndef find_N(name):\n    return lookup_N(name)\n",
    "web": "from fN.service import find_N\n\n@app.get('/routeN')\ndef show_N(name):\n    return find_N(name)\n",
}
TYPESCRIPT = {
    "checks": "export function vet_N(value: string) {\n  return /^\\w+$/.test(value);\n}\n",
    "store": "import { vet_N } from './checks';\n\nexport function lookup_N(name: string) {\n  vet_N(name);\n"
    + "  name = name.trim();\n" * 8
    + "  return db.get(run(name), trace_call(name));\n}\n",
    "service": "import { lookup_N } from './store';\n\nexport const find_N = (name: string) => lookup_N(name);\n",
    "web": "import { find_N } from './service';\n\napp.get('/routeN', (req, res) => {\n  find_N(req.query.a);\n});\n",
}
FILLER = {
    "py": "\n\ndef other_N_K(options):\n    value = options.get('key_K')\n    return run(value, K)\n",
    "ts": "\nfunction other_N_K(options: Options) {\n"
    "  const value = options.get('key_K');\n  return run(value, K);\n}\n",
}
SINK_LINE = 13


def store_path(feature: int) -> str:
    return f"f{feature}/store.{'ts' if feature % 2 else 'py'}"


def generate(root: str) -> Revision:
    stream = ["commit refs/heads/main\ncommitter benchmark <benchmark@example.invalid> 0 +0000\ndata 0\n"]
    for feature in range(FEATURES):
        ending, files = ("ts", TYPESCRIPT) if feature % 2 else ("py", PYTHON)
        filler = "".join(FILLER[ending].replace("K", str(number)) for number in range(20))
        for name, code in files.items():
            text = (code + filler).replace("N", str(feature))
            stream.append(f"M 100644 inline f{feature}/{name}.{ending}\ndata {len(text)}\n{text}\n")
    subprocess.run(["git", "init", "-q", "--bare", root], check=True)
    subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    return Revision(
        root=root, commit=subprocess.check_output(["git", "-C", root, "rev-parse", "main"], text=True).strip()
    )


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(name: str, target_s: float, work: Callable[[], T]) -> tuple[T, bool]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    result = work()
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    print(f"{name}: {wall:.2f} s wall, {cpu:.2f} s CPU with git (target {target_s} s wall)")
    return result, wall < target_s


def measure_uses(revision: Revision) -> bool:
    features = range(0, 2 * SIGNATURES, 2)
    hunks = {
        n: Hunk(old_start=3, new_start=3, rows=(f"-def lookup_{n}():", f"+def lookup_{n}(name):")) for n in features
    }
    files = [FileChange(path=store_path(feature), hunks=(hunk,)) for feature, hunk in hunks.items()]
    uses, met = measure(
        f"uses of {SIGNATURES} signatures", 2, lambda: CodeReader(revision, ()).uses_of_changed(files, 3000)
    )
    if {each.name for each in uses} != {f"find_{feature}" for feature in features}:
        sys.exit("a changed signature's caller was not selected")
    return met


def measure_lookups(revision: Revision, features: list[int]) -> bool:
    reader = CodeReader(revision, ())

    def one_round(feature: int) -> list[str]:
        asked = [Lookup(kind="definition", query=f"vet_{feature}"), Lookup(kind="uses", query=f"find_{feature}")]
        return [each.excerpts[0].path for each in reader.look_up(asked, store_path(feature), 6000)]

    found, met = measure(f"{ROUNDS} rounds of two look-ups", 2, lambda: list(map(one_round, features[:ROUNDS])))
    if not all("/checks." in definition and "/web." in use for definition, use in found):
        sys.exit("a look-up gave the wrong file")
    return met


def main() -> int:
    with tempfile.TemporaryDirectory() as root:
        revision = generate(root)
        features = [number * 49 for number in range(FINDINGS)]
        sites = [CodeLocation(store_path(feature), [SINK_LINE]) for feature in features]
        found, votes_met = measure(
            f"{FINDINGS} findings in {FEATURES * 4} files",
            2,
            lambda: CodeReader(revision, ()).surroundings_many(sites, 6000),
        )
        for feature, excerpts in zip(features, found, strict=True):
            if not {f"vet_{feature}", f"find_{feature}"} <= {each.name for each in excerpts} or not any(
                f"/route{feature}" in each.text for each in excerpts
            ):
                sys.exit(f"{store_path(feature)}: the validator, the caller or the route was not selected")

        hunk = Hunk(old_start=8, new_start=8, rows=("+    name = name.strip()",))
        files = [FileChange(path=store_path(feature), hunks=(hunk,)) for feature in range(EDITED)]
        around, finder_met = measure(
            f"hunks of {EDITED} files", 0.5, lambda: CodeReader(revision, ()).around_hunks(files, 100_000)
        )
        if len(around) != EDITED:
            sys.exit(f"{len(around)} enclosing definitions for {EDITED} hunks")
        others_met = [measure_uses(revision), measure_lookups(revision, features)]
    return 0 if votes_met and finder_met and all(others_met) else 1


if __name__ == "__main__":
    sys.exit(main())
