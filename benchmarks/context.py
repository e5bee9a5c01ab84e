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

T = TypeVar("T")

FEATURES, FINDINGS, EDITED = 2500, 50, 300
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
    return 0 if votes_met and finder_met else 1


if __name__ == "__main__":
    sys.exit(main())
