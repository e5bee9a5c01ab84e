from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.domain.calls import estimate_tokens
from lensgate.domain.code_format import format_excerpt
from lensgate.domain.surrounding_code import CodeRegion, by_proximity, is_test, select_excerpts

LINES = ["" if row % 17 == 0 else f"line {row} {'é' * (row % 9)}" for row in range(1, 301)]


def spans(pieces, budget, lines=LINES):
    return [(each.start, each.end) for each in select_excerpts(pieces, lambda path: lines, budget)]


@st.composite
def pieces(draw):
    start, focus, end = sorted(draw(st.tuples(*[st.integers(1, 300)] * 3)))
    role = draw(st.sampled_from(["enclosing", "imports", "definition", "caller"]))
    return CodeRegion(draw(st.integers(0, 5)), draw(st.sampled_from("ab")), start, end, role, "f", start, (focus,))


@settings(deadline=None, max_examples=60, database=None)
@given(st.lists(pieces(), max_size=8), st.integers(0, 3000))
def test_excerpts_are_true_within_budget_and_never_overlap(found, budget):
    excerpts = select_excerpts(found, lambda path: LINES, budget)
    assert estimate_tokens("\n\n".join(map(format_excerpt, excerpts))) <= budget
    assert all(each.text.split("\n") == LINES[each.start - 1 : each.end] for each in excerpts)
    rows = [(each.path, row) for each in excerpts for row in range(each.start, each.end + 1)]
    assert len(rows) == len(set(rows))
    assert select_excerpts(found[::-1], lambda path: LINES, budget) == excerpts


def test_the_better_piece_is_served_first():
    found = [CodeRegion(2, "a", 1, 3, "caller"), CodeRegion(1, "a", 20, 22, "definition")]
    assert spans(found, 1000) == [(20, 22), (1, 3)]
    assert spans(found, 30) == [(20, 22)]


def test_a_long_enclosing_definition_leaves_room_and_takes_what_is_left():
    found = [CodeRegion(0, "a", 1, 200, "enclosing", "f", 2, (150,)), CodeRegion(1, "a", 290, 295, "definition")]
    signature, window, other = spans(found, 500)
    assert (signature, other) == ((1, 2), (290, 295))
    assert window[0] < 150 < window[1]
    assert spans(found, 1800) == [(1, 200), (290, 295)]


def test_a_minified_line_is_left_out():
    assert spans([CodeRegion(0, "a", 1, 3, "enclosing")], 6000, ["a", "b" * 2000, "c"]) == [(1, 1), (3, 3)]


def test_nearest_prefers_the_same_file_then_production_code_then_shared_folders():
    ordered = ["a/b/x.py", "a/b/z.py", "a/c/a.py", "0.py", "a/b/test_x.py"]
    assert by_proximity("a/b/x.py", reversed(ordered)) == ordered


def test_tests_are_told_by_their_paths():
    assert all(map(is_test, ["tests/a.py", "a_test.go", "a.spec.ts", "src/UserTest.java", "x/__tests__/a.js"]))
    assert not any(map(is_test, ["latest.py", "contest/a.go", "src/Audit.java", "attestation.rs"]))
