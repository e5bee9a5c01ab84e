from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.domain.globs import _compiled, matches

PIECES = ["a", "b", "/", "*", "**", "?", ".", "[ab]", "[[]", "[", "]", "{a,b/a/b}", "{", "}", ",", "\\"]


@settings(max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["a", "b", "ab", ".a", "[a]", "{", "a,b"]), min_size=1, max_size=4).map("/".join),
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), max_size=5),
)
def test_the_index_changes_no_answer(path, patterns):
    assert matches(path, patterns) == any(_compiled(pattern).match(path) for pattern in patterns)


def test_only_a_pattern_that_might_match_is_compiled():
    patterns = [form.format(number) for number in range(500) for form in ("generated/f{}/**", "**/*.x{}y")]
    before = _compiled.cache_info().misses
    assert [matches(path, patterns) for path in ("generated/f7/a", "a.x9y", "generated/g")] == [True, True, False]
    assert _compiled.cache_info().misses - before == 2
