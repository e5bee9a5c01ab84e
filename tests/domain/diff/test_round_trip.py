import subprocess

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lensgate.domain.diff.apply import apply_patch, patch_fits
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.series import squash
from lensgate.domain.text import decode

AWKWARD = [
    "",
    " ",
    "-- a/x",
    "++ b/x",
    "@@ -1 +1 @@",
    "\\ No newline",
    "diff --git a b",
    "- ",
    "a\rb",
    "\x0c",
    "\u2028",
]
VERSION = st.lists(st.sampled_from([*AWKWARD, *"abcdef"]), max_size=25)
NAME = st.text('ab "\\é\t', min_size=1, max_size=6)


@settings(max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(VERSION, min_size=2, max_size=4, unique_by=tuple), NAME, st.integers(0, 3))
def test_a_series_of_real_diffs_leads_from_the_first_version_to_the_last(tmp_path, versions, name, context):
    for number, lines in enumerate(versions):
        (tmp_path / str(number)).mkdir(exist_ok=True)
        (tmp_path / str(number) / name).write_bytes("".join(line + "\n" for line in lines).encode())
    command = ["git", "diff", "--no-index", "--no-prefix", f"-U{context}"]
    output = b"".join(
        subprocess.run([*command, f"{n}/{name}", f"{n + 1}/{name}"], cwd=tmp_path, capture_output=True).stdout
        for n in range(len(versions) - 1)
    )
    [patch] = squash(parse_diff(decode(output), "x.diff"))
    assert patch.path == name
    assert patch_fits(patch, "-", versions[0])
    assert patch_fits(patch, "+", versions[-1])
    assert apply_patch(patch, versions[0]) == versions[-1]
