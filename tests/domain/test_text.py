import pytest
from hypothesis import given
from hypothesis import strategies as st

from lensgate.domain.text import LOOSE_CUTOFF, decode, decode_path, encode_path, split_lines, suggest


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_read_alike(codec):
    assert decode("name = 'café 日本'\r\n".encode(codec)) == "name = 'café 日本'\r\n"


def test_undecodable_bytes_stay_distinct():
    assert decode(b"caf\xe9 caf\xe8") == r"caf\xe9 caf\xe8"


def test_a_utf16_mark_does_not_turn_a_script_into_chinese():
    assert decode(b"\xff\xfe\nls | sed s,.,x,\n#\xff\n") == "\\xff\\xfe\nls | sed s,.,x,\n#\\xff\n"


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes_decode_to_text_that_can_be_stored(mark, data):
    assert not any("\ud800" <= char <= "\udfff" for char in decode(mark + data))


def test_only_a_line_feed_ends_a_line():
    assert split_lines("a\rb\x0cc\u2028d\n\ne\n") == ["a\rb\x0cc\u2028d", "", "e"]
    assert split_lines("") == []


@given(st.lists(st.sampled_from([b"\\", b"x", b"e9", b"5c", b"\xe9", b"\xc3\xa9", b"a"])).map(b"".join))
def test_names_survive_a_round_trip(name):
    assert encode_path(decode_path(name)) == name


def test_a_suggestion_is_the_closest_name_or_else_the_fallback():
    known = ["bugs", "enterprise-readiness"]
    assert suggest("BUSG", known) == "Did you mean `bugs`?"
    assert suggest("enterprise", known) == "Use one of: bugs, enterprise-readiness."
    assert suggest("enterprise", known, "") == ""
    assert suggest("enterprise", known, "", LOOSE_CUTOFF) == "Did you mean `enterprise-readiness`?"
