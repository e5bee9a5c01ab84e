from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.domain.calls import estimate_tokens
from lensgate.domain.change import FileChange, Hunk
from lensgate.domain.code_format import format_file
from lensgate.stages.voting.split import halve, split

rows = st.builds(str.__add__, st.sampled_from("+- "), st.text("abé ", max_size=12) | st.just("x" * 900))
hunks = st.builds(
    Hunk,
    old_start=st.integers(1, 9999),
    new_start=st.integers(1, 9999),
    rows=st.lists(rows, min_size=1, max_size=60).map(tuple),
    secret_digests=st.dictionaries(st.integers(0, 59), st.text("0f", min_size=4, max_size=4), max_size=3),
)
changes = st.lists(st.lists(hunks, max_size=3), min_size=1, max_size=5).map(
    lambda files: [FileChange(path=f"f{number}.py", hunks=tuple(each)) for number, each in enumerate(files)]
)


def content(parts):
    files = [file for part in parts for file in part]
    return {file.path for file in files} | {(file.path, line) for file in files for line in file.lines()}


def size(part):
    return estimate_tokens("\n\n".join(map(format_file, part)))


@settings(deadline=None, max_examples=60)
@given(changes, st.integers(60, 900))
def test_every_line_is_sent_with_its_own_numbers_and_parts_fit(files, budget):
    parts = split(files, budget)

    assert content(parts) == content([files])
    for part in parts:
        assert size(part) <= budget or [len(hunk.rows) for file in part for hunk in file.hunks] == [1]


@settings(deadline=None, max_examples=40)
@given(changes)
def test_halves_are_smaller_and_lose_nothing(files):
    halves = halve(tuple(files))

    if halves:
        assert content(halves) == content([files])
        assert all(size(half) < size(files) for half in halves)
    else:
        assert len(files) == 1
        assert len(list(files[0].lines())) <= 1


def added(path, count):
    return FileChange(path=path, hunks=(Hunk(old_start=1, new_start=1, rows=("+value = compute()",) * count),))


def test_a_hunk_is_cut_with_an_overlap():
    first, second, *_ = (list(part[0].lines()) for part in split([added("big.py", 500)], 1000))
    assert first[-20:] == second[:20]


def test_growing_one_file_leaves_the_other_parts_alone():
    files = [added(f"src/module_{number:03}.py", 20) for number in range(200)]
    before = split(files, 4000)

    files[3] = added(files[3].path, 150)

    (lost,) = [part for part in before if part not in split(files, 4000)]
    assert files[3].path in [file.path for file in lost]


def test_parts_fit_with_long_line_numbers():
    for start in (999_990, 20_000_000, 9_999_999_999):
        file = FileChange(path="a.py", hunks=(Hunk(old_start=1, new_start=start, rows=("+ab",) * 900),))
        assert max(map(size, split([file], 1000))) <= 1000
