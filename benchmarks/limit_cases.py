"""The inputs for benchmarks/limits.py. Each builder fills a folder and gives the flags for `lensgate review`."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.support import reviews
from tests.support.model_server import ModelServer, body
from tests.support.repos import Repo

KIB, MIB = 1 << 10, 1 << 20
CODE = "    total = compute(items[0], limit=options.limit)\n"
SECURITY = ["--profile", "security"]
DRY = [*SECURITY, "--dry-run"]


class Place(NamedTuple):
    folder: Path
    models: ModelServer


class Case(NamedTuple):
    name: str
    prepare: Callable[[Place], list[str]]
    code: int = 0
    says: str = ""
    holds: Callable[[Place], bool] = lambda _: True


def diff(place: Place, line: str = CODE, size: int = 0, files: int = 1, flags: list[str] = DRY) -> list[str]:
    """Return new files of one repeated line, in about `size` bytes."""
    count = max(1, (size // files - 80) // (len(line) + 1))
    with (place.folder / "x.diff").open("w") as file:
        for number in range(files):
            file.write(f"--- /dev/null\n+++ b/admin/f{number}.py\n@@ -0,0 +1,{count} @@\n" + f"+{line}" * count)
    return ["--diff", "x.diff", *flags]


def long_line(place: Place) -> list[str]:
    return diff(place, "var a=f(b,c);" * (60 * MIB // 13) + "\n")


def commits(place: Place, files: int = 1, size: int = 0) -> list[str]:
    repo, text = Repo(place.folder / "repo"), CODE * max(1, size // files // (len(CODE) + 1))
    start = "commit refs/heads/{}\ncommitter b <b@example.invalid> 0 +0000\ndata 0\n"
    stream = start.format("main") + f"blob\nmark :1\ndata {len(text)}\n{text}\n"
    stream += start.format("feature") + "from refs/heads/main\n"
    stream += "".join(f"M 100644 :1 d{number % 100}/f{number}.py\n" for number in range(files))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.encode(), check=True)
    return ["--repo", "repo", "--base", "main", "--head", "feature", *DRY]


def config(place: Place, text: Callable[[], str]) -> list[str]:
    (place.folder / "rules").mkdir()
    (place.folder / "rules/config.yaml").write_text(text())
    return [*diff(place), "--config", "rules"]


def filled(head: str, row: str, size: int = MIB - 100) -> Callable[[], str]:
    return lambda: head + "".join(row.format(number) for number in range(size // len(row.format(999_999))))


def nested(levels: int) -> Callable[[], str]:
    """Nest merged mappings, since no key takes a value this deep."""
    return lambda: "{<<: " * (levels - 1) + "{version: 1}" + "}" * (levels - 1)


def aliased(copies: int) -> Callable[[], str]:
    rows = (f"  p{number}: {{brief: *b, lenses: real}}\n" for number in range(copies))
    return lambda: f"profiles:\n  bugs: {{brief: &b {'word ' * 2000}}}\n" + "".join(rows)


def long_keys() -> str:
    return f"{{{'k' * 100}: " * 48 + "[" + "1," * 500_000 + "]" + "}" * 48


def bomb() -> str:
    return "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 40))


def contract(place: Place, name: str, text: Callable[[], str]) -> list[str]:
    (place.folder / name).write_text(text())
    return [*diff(place), "--contract", name]


def reply(place: Place, note: str = "", size: int = 0, model: str = "anthropic/claude-sonnet-5-5") -> list[str]:
    """Return a finder's answer with a list of one repeated JSON value. A `#` in that becomes a serial number."""
    count = size // len(note.replace("#", "000000") + ",")
    notes = "".join(note.replace("#", f"{number:06}") + "," for number in range(count))
    place.models.on("findings", f'{{"findings": [], "notes": [{notes}0]}}')
    return diff(place, flags=[*SECURITY, "--model", model])


def flood(place: Place, model: str) -> list[str]:
    flags = reply(place, model=model)
    place.models.on("findings", body(" " * (1024 * MIB)))
    return flags


def bundle(place: Place, size: int) -> list[str]:
    Repo(place.folder / "rules").write(reviews.GUARDED)
    flags = ["--config", "rules", "--lens-only", "--lens", "insider-abuse", "--yes"]
    return diff(place, size=size, files=10, flags=flags)


def bundles_fit(place: Place, *, several: bool) -> bool:
    sizes = [len(seen.user.encode()) for seen in place.models.seen("lens_findings")]
    return bool(sizes) and (len(sizes) > 1) == several and max(sizes) <= 200 * KIB


UNDER = 64 * MIB - 64 * KIB
PLANNED = "planned"
CASES = (
    Case("diff: one line, for comparison", diff, says=PLANNED),
    Case("diff: 64 MiB of code", partial(diff, size=UNDER, files=1000), says=PLANNED),
    Case("diff: 64 MiB of code, as commits", partial(commits, size=63 * MIB, files=1000), says=PLANNED),
    Case("diff: 64 MiB of one-character lines", partial(diff, line="a\n", size=UNDER), says=PLANNED),
    Case("diff: one 60 MiB line", long_line, says=PLANNED),
    Case("diff: 512 MiB", partial(diff, size=512 * MIB, files=1000), 2, "limit of 64 MiB"),
    Case("diff: 512 MiB, as commits", partial(commits, size=512 * MIB, files=1000), 2, "limit of 64 MiB"),
    Case("files: 20,000", partial(diff, files=20_000), says=PLANNED),
    Case("files: 20,000, as commits", partial(commits, files=20_000), says=PLANNED),
    Case("files: 200,000", partial(diff, files=200_000), 2, "limit of 20,000"),
    Case("files: 200,000, as commits", partial(commits, files=200_000), 2, "limit of 20,000"),
    Case("config: 1 MiB of checks", partial(config, text=filled("checks:\n", "- {{name: c{}, command: x}}\n"))),
    Case("config: 1 MiB of patterns", partial(config, text=filled("exclude:\n", "- gen/folder-{}/\n"))),
    Case("config: 1 MiB of unknown keys", partial(config, text=filled("", "key{}: 1\n")), 2, "key is unknown"),
    Case("config: 1 MiB of items below long keys", partial(config, text=long_keys), 2, "key is unknown"),
    Case("config: 64 MiB", partial(config, text=lambda: "# comment\n" * (64 * MIB // 10)), 2, "limit of 1 MiB"),
    Case("config: 50 levels", partial(config, text=nested(50))),
    Case("config: 100,000 levels", partial(config, text=nested(100_000)), 2, "limit of 50 levels"),
    Case("config: aliases that expand to 1 MB", partial(config, text=aliased(100))),
    Case("config: aliases that expand to 9^39 items", partial(config, text=bomb), 2, "limit of 1 MiB"),
    Case("contract: 1 MiB of Markdown", partial(contract, name="c.md", text=filled("", "- [ ] Case {} works\n"))),
    Case("contract: 8 MiB", partial(contract, name="c.md", text=lambda: "- x\n" * (2 * MIB)), 2, "limit of 1 MiB"),
    Case("reply: short, for comparison", reply),
    Case("reply: 1 MiB of prose", partial(reply, note=json.dumps("Nothing here. " * 100), size=MIB - 100)),
    Case("reply: 1 MiB of one-letter strings", partial(reply, note='"a"', size=MIB - 100)),
    Case("reply: 1 MiB of distinct near misses", partial(reply, note='"key=#"', size=MIB - 100)),
    Case("reply: 8 MiB", partial(reply, note='"a"', size=8 * MIB), 4, "limit of 1 MiB"),
    Case(
        "reply: a 1 GiB body, Anthropic SDK", partial(flood, model="anthropic/claude-sonnet-5-5"), 4, "limit of 1 MiB"
    ),
    Case("reply: a 1 GiB body, litellm", partial(flood, model="openai/gpt-6.2-sol"), 4, "limit of 1 MiB"),
    Case("bundle: 120 KiB of diff, in one", partial(bundle, size=120 * KIB), holds=partial(bundles_fit, several=False)),
    Case("bundle: 4 MiB of diff, in several", partial(bundle, size=4 * MIB), holds=partial(bundles_fit, several=True)),
    Case("bundle: 32 MiB of diff", partial(bundle, size=32 * MIB), 4, "100 bundles"),
)
