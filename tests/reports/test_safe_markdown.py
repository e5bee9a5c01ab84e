import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lensgate.reports.safe_markdown import code_block, code_span, inline
from tests.support.hostile import FRAGMENTS, GFM, assert_inert_markdown

hostile = st.lists(st.sampled_from(FRAGMENTS) | st.text("a1.:-+_*`\\@#<! ", max_size=4)).map("".join)


@given(hostile)
@example("1GH-12")
def test_inline_text_is_one_paragraph_of_text_and_code(text):
    kinds = {token.type for token in assert_inert_markdown(inline(text))}
    assert kinds <= {"paragraph_open", "inline", "text", "code_inline", "paragraph_close"}


@given(hostile.filter(str.strip))
def test_a_span_cannot_be_left(text):
    tokens = assert_inert_markdown(f"a {code_span(text)} z")
    assert [token.type for token in tokens[2:-1]] == ["text", "code_inline", "text"]


@given(hostile)
def test_a_block_cannot_be_left(text):
    tokens = assert_inert_markdown(code_block(text) + "\n\nafter")
    assert [token.type for token in tokens] == ["fence", "paragraph_open", "inline", "text", "paragraph_close"]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Pass `name` to find_user.", "Pass <code>name</code> to find_user."),
        ("Ask @admins (see #12).", "Ask <code>@admins</code> (see <code>#12</code>)."),
        ("/approve\nnow", "<code>/approve</code> now"),
        ("=HYPERLINK(1) x", "<code>=HYPERLINK(1)</code> x"),
        ("a <b> & [c](d)", "a &lt;b&gt; &amp; [c](d)"),
        ("1. first", "1. first"),
    ],
)
def test_prose_stays_readable(text, html):
    assert GFM.render(inline(text)) == f"<p>{html}</p>\n"


def test_delimiters_stay_short_enough_for_parsers_that_cap_them():
    assert "`" * 80 not in code_span("`" * 300) + code_block("`" * 300)
