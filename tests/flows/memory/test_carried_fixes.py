"""A carried finding's replacement is checked against each new revision."""

import pytest

from tests.support.fixes import FIXED_CALL, RUN, fixing
from tests.support.reviews import findings


@pytest.mark.parametrize("work", ["local", "github", "gitlab"], indirect=True)
async def test_it_is_offered_for_as_long_as_it_applies(work):
    work.start({"README": "A shop.\n"}, {"run.py": RUN}).finds(findings(fixing()))
    assert (await work.review()).kept[0].replacement.start == 6
    assert all("```suggestion" in note.body for note in getattr(work, "lines", ()))

    [shifted] = (await work.finds().push({"run.py": "import re\n" + RUN})).kept
    assert (shifted.history, shifted.replacement.start, shifted.replacement.new) == ("open", 7, (FIXED_CALL,))

    edited = RUN.replace("'ls '", "'rm '")
    [stale] = (await work.push({"run.py": edited})).kept
    assert (stale.history, stale.replacement) == ("open", None)
    assert not any("```suggestion" in note.body for note in getattr(work, "lines", ()))


async def test_a_fixed_finding_has_none(work):
    await work.start({"README": "A shop.\n"}, {"run.py": RUN}).finds(findings(fixing())).review()
    result = await work.finds().votes(still_there=False).push({"run.py": RUN.replace("os.system", "print")})
    assert [each.replacement for each in result.fixed] == [None]
