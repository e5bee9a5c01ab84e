import pytest

from lensgate.domain.errors import ForgeError
from lensgate.domain.forge.accepts import accepts_in
from lensgate.domain.forge.markers import FindingMarker, SummaryMarker, marker_of


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("/lensgate accept ab12 It is  a test.\r\n", [("ab12", "It is a test.")]),
        ("/lensgate accept `a:b:c`: One\n\n/lensgate accept d Two\nThanks.", [("a:b:c", "One"), ("d", "Two")]),
        ("/lensgate accept ab12 ...", [("ab12", "")]),
        ("/lensgate accept", [("", "")]),
        ("/lensgate accepted ab12 Yes", []),
        ("> /lensgate accept ab12 Quoted", []),
        ("You could write:\n/lensgate accept ab12 Why", []),
        ("```\n/lensgate accept ab12 Why\n```", []),
    ],
)
def test_only_a_comment_that_opens_with_the_command_is_one(body, found):
    assert accepts_in(body) == found


def test_a_file_name_cannot_end_its_marker():
    marker = FindingMarker(fingerprint="f", profile="p", file="a---> @all\n<img>.py", line=1, code_digest="c-gating")
    body = marker.above("Text")
    assert (body.count("--"), body.count(">"), body.count("@")) == (2, 1, 0)
    assert marker_of(body, FindingMarker) == marker
    assert marker_of(body, SummaryMarker) is marker_of(f"> {body}", FindingMarker) is None


def test_a_newer_marker_is_refused():
    with pytest.raises(ForgeError, match="Upgrade"):
        marker_of(SummaryMarker().above("").replace(" v1 ", " v2 "), SummaryMarker)
