from pathlib import Path

from tests.compatibility.surface import surface


def test_nothing_public_is_lost_and_nothing_becomes_public_by_accident():
    promised, present = set(Path(__file__).with_name("surface.txt").read_text().splitlines()), set(surface())
    assert sorted(promised - present) == [], "programs depend on these"
    assert sorted(present - promised) == [], "if these are meant to last, see surface.py"
