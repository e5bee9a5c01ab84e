"""Count the secrets that masking misses, and the real lines that it masks: `python -m benchmarks.masking REPO...`.

Misses are counted on seeded random values in common syntaxes. Masked lines are counted among those that each
repository's latest commits add. Few of those hold a live secret, so each counts as a false mask.
"""

import argparse
import base64
import random
import string
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator

from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.masking import mask, mask_as_released
from lensgate.domain.text import decode

MASKS = {"0.1.0": mask_as_released, "now": mask}
SYNTAXES = (
    'API_KEY = "{}"', 'API_KEY_STAGING="{}"', "export API_KEY={};", "ENV DB_PASSWORD {}", "SECRET_KEY = '{}'",
    "- name: DB_PASSWORD\n  value: {}", '{{"name": "DB_PASSWORD",\n "value": "{}"}}', "AWS_SESSION_TOKEN={}",
    "  tls.key: {}", "client_secret: >-\n  {}", '<add key="ApiKey" value="{}" />', "define('DB_PASSWORD', '{}');",
    'os.environ.get("SECRET_KEY", "{}")', 'process.env.API_KEY || "{}"', 'client.setApiKey("{}");',
    'var signingKey = []byte("{}")', "mysql --password {} app", "machine db login app password {}",
    'variable "db_password" {{\n  type = string\n  default = "{}"', '#define WIFI_PASSWORD "{}"',
)  # fmt: skip
_BASE62 = string.ascii_letters + string.digits
_DJANGO = string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"
VALUES: dict[str, Callable[[random.Random], str]] = {
    "16 letters and digits": lambda rng: "".join(rng.choices(_BASE62, k=16)),
    "40 letters and digits": lambda rng: "".join(rng.choices(_BASE62, k=40)),
    "32 hex digits": lambda rng: rng.randbytes(16).hex(),
    "44 of base64": lambda rng: base64.b64encode(rng.randbytes(32)).decode(),
    "800 of base64": lambda rng: base64.b64encode(rng.randbytes(600)).decode(),
    "Django's SECRET_KEY": lambda rng: "".join(rng.choices(_DJANGO, k=50)),
}


def is_missed(secret: str, masked: str) -> bool:
    """Whether a run of 16 of the secret's characters is still there."""
    return any(secret[at : at + 16] in masked for at in range(len(secret) - 15))


def count_misses(samples: int) -> None:
    for kind, make in VALUES.items():
        rng = random.Random(kind)
        cases = [(secret := make(rng), syntax.format(secret)) for syntax in SYNTAXES for _ in range(samples)]
        missed = {name: sum(is_missed(secret, each(text)) for secret, text in cases) for name, each in MASKS.items()}
        print(f"{kind:24} missed of {len(cases):,}: {missed}")


def hunks(repository: str, commits: int) -> Iterator[list[str]]:
    log = ["git", "-C", repository, "log", "-p", "--no-merges", "--min-parents=1", "--format=", f"-{commits}"]
    for patch in parse_diff(decode(subprocess.run(log, capture_output=True, check=True).stdout), repository):
        yield from (hunk.rows for hunk in patch.hunks)


def count_masked(repositories: list[str], commits: int, show: bool) -> None:
    added, masked, seconds = 0, Counter[str](), dict.fromkeys(MASKS, 0.0)
    for rows in (rows for repository in repositories for rows in hunks(repository, commits)):
        added += sum(row[0] == "+" for row in rows)
        text = "\n".join(row[1:] for row in rows)
        for name, each in MASKS.items():
            start = time.process_time()
            lines = each(text).split("\n")
            seconds[name] += time.process_time() - start
            altered = [row for row, line in zip(rows, lines, strict=True) if row[0] == "+" and row[1:] != line]
            masked[name] += len(altered)
            for row in altered if show else ():
                print(name, row[:200])
    for name in MASKS:
        print(f"{name:6} masks {masked[name]:,} of {added:,} added lines, in {seconds[name]:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", metavar="REPO")
    parser.add_argument("--commits", type=int, default=500, help="for each repository")
    parser.add_argument("--samples", type=int, default=100, help="for each syntax and kind of value")
    parser.add_argument("--show", action="store_true", help="print the masked lines")
    options = parser.parse_args()
    count_misses(options.samples)
    if options.repositories:
        count_masked(options.repositories, options.commits, options.show)


if __name__ == "__main__":
    main()
