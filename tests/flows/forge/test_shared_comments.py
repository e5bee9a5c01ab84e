"""One comment for a line that two profiles report, and none for a minor finding."""

import json
from pathlib import Path

import pytest

from lensgate.domain.forge.markers import FindingMarker, marker_of
from tests.support.model_server import http_error
from tests.support.reviews import INJECTABLE, SAFE, findings, on_one_line, proposal, vote

both = pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
PROFILES = {"profiles": ["security", "bugs"]}
CLAIMS = ("The name reaches the query.", "An apostrophe breaks the query.")
RELEASED = Path(__file__).parents[2] / "compatibility" / "comments" / "0.1.0.json"


def rate(desk, severity):
    desk.reviewer.on("vote", vote(True) | {"severity": severity})


@both
async def test_one_comment_holds_both_findings_and_each_is_accepted_by_its_id(desk, forge):
    desk.open().reviewer.on("findings", on_one_line)
    rate(desk, "critical")
    assert await desk.post(**PROFILES, block_at="critical") == []
    [note], ids = desk.lines, [each.id for each in desk.result.kept]
    assert note.body.count("**Critical, blocking:**") == 2
    assert all(part in note.body for part in (*CLAIMS, *(f"/lensgate accept {each} REASON" for each in ids)))
    assert "Blocked by 1 finding" in desk.summary.body
    writes = len(forge.writes)
    assert (desk.publish(), len(forge.writes)) == ([], writes)

    for accepted, (name, exit_code) in enumerate(zip(ids, (1, 0), strict=True), 1):
        forge.say("maintainer", f"/lensgate accept {name} Only we call this.")
        await desk.post(**PROFILES, block_at="critical")
        assert (desk.result.exit_code, note.body.count("Risk accepted"), desk.lines) == (exit_code, accepted, [note])


async def test_each_finding_in_a_comment_has_a_life_of_its_own(desk):
    await desk.open().post()
    [note] = desk.lines
    desk.reviewer.on("findings", on_one_line)
    await desk.post(**PROFILES)
    shared = note.body
    assert [claim in shared for claim in CLAIMS] == [True, True]

    await desk.post()
    assert note.body == shared, "a review without the bugs profile cannot tell"
    desk.reviewer.on("findings", lambda seen: findings(proposal()) if "CWE-89" in seen.user else http_error(400))
    await desk.post(**PROFILES)
    assert note.body == shared, "nor can one whose bugs finder failed"

    desk.reviewer.on("findings", lambda seen: findings() if "CWE-89" in seen.user else on_one_line(seen))
    desk.push({"app/db.py": INJECTABLE + "# Edited.\n"})
    desk.fixed_when(lambda text: CLAIMS[0] in text)
    await desk.post(**PROFILES)
    standing, _, closed = note.body.partition("**Fixed:**")
    assert [[claim in part for claim in CLAIMS] for part in (standing, closed)] == [[False, True], [True, False]]

    desk.reviewer.on("findings", on_one_line)
    await desk.post(**PROFILES)
    assert ([claim in note.body for claim in CLAIMS], "Fixed" in note.body, desk.lines) == ([True, True], False, [note])


async def test_the_comments_that_a_release_posted_on_one_line_are_kept_up_to_date(desk, forge):
    desk.open().reviewer.on("findings", on_one_line)
    rate(desk, "major")
    released = [forge.say("bot", body, place=("app/db.py", None, 2)) for body in json.loads(RELEASED.read_text())]
    assert await desk.post(**PROFILES) == []
    assert desk.lines == released
    assert [[claim in note.body for claim in CLAIMS] for note in released] == [[True, False], [False, True]]
    assert all(marker_of(note.body, FindingMarker).record for note in released)
    assert ["**Blocking:**" in note.body for note in released] == [True, False]
    desk.finds()
    desk.push({"app/db.py": SAFE + "# Safe.\n"})
    desk.fixed_when(lambda _: True)
    await desk.post(**PROFILES)
    assert all("**Fixed:**" in note.body for note in released)


async def test_a_minor_finding_gets_a_comment_only_on_request_or_if_it_blocks(desk):
    rate(desk.open(), "minor")
    await desk.post(profiles=["bugs"])
    assert desk.lines == []
    assert CLAIMS[0] in desk.summary.body.partition("<summary>1 minor finding")[2]
    assert "Not shown on their lines" not in desk.summary.body

    desk.publish(post_minor=True)
    desk.publish()
    [note] = desk.lines
    assert "**Minor, advisory:**" in note.body
    desk.forge.comments.clear()
    await desk.post(profiles=["bugs"], block_at="minor")
    assert ["**Minor, blocking:**" in note.body for note in desk.lines] == [True]


async def test_a_comment_shows_the_second_place(desk):
    desk.open({"app/views.py": "def search(db, name):\n    return find(db, name)\n"})
    desk.finds(proposal() | {"also_at": "app/views.py:2"})
    await desk.post()
    [note] = desk.lines
    assert "return find(db, name)" in note.body.partition("Also at `app/views.py:2`")[2]
    assert "SELECT" not in note.body


async def test_a_rejected_comment_is_one_row_of_the_summary(desk, forge):
    desk.open().reviewer.on("findings", on_one_line)
    forge.fail("POST", "pulls/1/reviews", forge.invalid)
    await desk.post(**PROFILES)
    rows = desk.summary.body.partition("Not shown on their lines")[2].split("\n")
    [row] = (each for each in rows if each.startswith("- "))
    assert all(each.id in row and each.summary in row for each in desk.result.kept)
