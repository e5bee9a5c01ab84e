import pytest

from lensgate.domain.change import FileChange, Hunk, line_digest
from lensgate.domain.voting.findings import Proposal
from lensgate.domain.voting.profile import Profile, Thresholds
from lensgate.stages.voting.ground import ground, without_duplicates

PROFILE = Profile(
    id="security",
    brief="",
    categories={"CWE-89": "", "other": ""},
    lenses=(),
    policy=Thresholds(high=1, medium=None, low=None),
    fail_on="high",
)
ROWS = (
    " def view(user):",
    "-    check(user)",
    "-    log(user)",
    "+    run(query,",
    "+        user)",
    " ",
    "+    run(query,",
)


def file(start=10, rows=ROWS, **hunk):
    return FileChange(path="app.py", hunks=(Hunk(old_start=start, new_start=start, rows=rows, **hunk),))


def grounded(quote, line, change=None, category="CWE-89", summary="Claim."):
    claim = Proposal(file="app.py", line=line, quote=quote, category=category, summary=summary, recommendation="")
    return ground(claim, change or file(), PROFILE)


@pytest.mark.parametrize(
    ("quote", "cited", "line", "side", "matched"),
    [
        ("run(query,", 11, 11, "added", True),
        ("run( query ,", 99, 14, "added", True),
        ("run(query,\n user)", 12, 12, "added", True),
        ("run(query, user)", 99, 12, "added", True),
        ("check(user)", 3, 11, "removed", True),
        ("def view", 12, 10, "context", True),
        ("not in the diff", 12, 12, "added", False),
        ("", 11, 11, "added", False),
    ],
)
def test_a_finding_moves_to_its_quote(quote, cited, line, side, matched):
    finding = grounded(quote, cited)
    assert (finding.line, finding.side, finding.quote_matched) == (line, side, matched)


@pytest.mark.parametrize("quote", ["not in the diff", "", "  "])
def test_with_neither_quote_nor_line_it_is_dropped(quote):
    assert grounded(quote, 15) is None


def test_evidence_comes_from_the_diff_and_not_from_the_model():
    evidence = grounded("invented()", 11).evidence
    assert "11 +     run(query," in evidence
    assert "invented" not in evidence


def test_a_change_with_no_lines_can_still_have_a_finding():
    finding = grounded("", 1, FileChange(path="app.py", old_mode="100644", new_mode="100755"))
    assert (finding.side, finding.evidence) == ("file", "=== app.py (modified, mode 100644 -> 100755, executable)")


def test_a_fingerprint_survives_moving_and_rewording_but_not_another_secret():
    assert grounded("check(user)", 11).fingerprint == grounded("check", 51, file(50), summary="Other.").fingerprint
    assert grounded("check(user)", 11).fingerprint != grounded("check(user)", 11, category="other").fingerprint

    def masked(secret):
        change = file(rows=("+key = [MASKED:token]",), secret_digests={0: line_digest(f"key = {secret}")})
        return grounded("key =", 10, change).fingerprint

    assert masked("one") != masked("two")


def test_only_the_same_claim_about_the_same_line_is_a_duplicate():
    first, again = grounded("check(user)", 11), grounded("check", 11)
    others = [grounded("check", 11, summary="Another."), grounded("log(user)", 11)]
    assert without_duplicates([first, again, *others]) == [first, *others]
