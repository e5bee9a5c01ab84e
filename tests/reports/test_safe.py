import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lensgate.reports.safe import inert_json, one_line, plain, spreadsheet_cell
from tests.support.hostile import FRAGMENTS, assert_inert_in_a_log

hostile = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)).map("".join)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\x1b[2Jb", r"a\x1b[2Jb"),
        ("a\x9b31m", r"a\x9b31m"),
        ("ok\rFAIL", r"ok\rFAIL"),
        ("a\r\nb", "a\nb"),
        ("admin\u202e\u2066", r"admin\u202e\u2066"),
        ("a\u2028b\udcff", r"a\u2028b\udcff"),
        ("::error::x", r"\::error::x"),
        ("a\n \t\xa0::stop-commands::x", "a\n \t\xa0\\::stop-commands::x"),
        ("see ##[error]x", r"see ##\[error]x"),
        ("see ##VSO[task.complete]", r"see ##VSO\[task.complete]"),
    ],
)
def test_what_would_act_is_shown(text, shown):
    assert plain(text) == shown


def test_ordinary_text_is_untouched():
    text = "café\t日本語 std::move\n  ## Heading [x] می\u200cشود"
    assert plain(text) == text


@given(hostile)
def test_plain_is_inert_and_idempotent(text):
    assert_inert_in_a_log(plain(text))
    assert plain(plain(text)) == plain(text)


@given(hostile)
def test_json_is_exact_and_inert(text):
    written = inert_json({text: [text]})
    assert json.loads(written) == {text: [text]}
    assert written.isascii()
    assert "<" not in written
    assert_inert_in_a_log(written)


def test_a_name_cannot_start_a_line():
    assert one_line("a\r\nPASS") == r"a\r\nPASS"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_cell(text) == "'" + text
    assert spreadsheet_cell("a" + text) == "a" + text
