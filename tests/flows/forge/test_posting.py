import re

import pytest

from lensgate.domain.forge.markers import below_marker
from tests.support.forge_server import TOKEN
from tests.support.model_server import http_error
from tests.support.reviews import GUARDED, INJECTABLE, SAFE, lens_findings, proposal

both = pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
SHELL = "import os\n\n\ndef run(name):\n    os.system(name)\n"
IN_SHELL = proposal("app/run.py", 5, "os.system(name)", "CWE-78", "The name reaches a shell.")
NEW_ON_A_LINE = r"pulls/1/reviews|discussions"


@both
async def test_the_life_of_a_finding(desk, forge):
    assert await desk.open().post() == []
    [first] = desk.lines
    assert first.place == ("app/db.py", None, 2)
    assert f"/lensgate accept {desk.result.kept[0].id} REASON" in first.body
    assert "lensgate: FAIL" in desk.summary.body
    writes = len(forge.writes)
    assert desk.publish() == []
    assert len(forge.writes) == writes

    desk.push({"app/db.py": "import re\n\n" + INJECTABLE, "app/run.py": SHELL})
    desk.finds(proposal(line=4), IN_SHELL)
    await desk.post()
    assert [note.place for note in desk.lines] == [first.place, ("app/run.py", None, 5)]

    desk.push({"app/db.py": "import re\n\n" + SAFE})
    desk.finds(IN_SHELL)
    desk.fixed_when(lambda _: True)
    await desk.post()
    assert ["**Fixed:**" in note.body for note in desk.lines] == [True, False]
    assert "The name reaches the query." in first.body
    assert "reaches the query" not in desk.summary.body.partition("Fixed since the last review")[0]

    desk.push({"app/db.py": INJECTABLE, "app/run.py": None})
    desk.finds(proposal())
    await desk.post()
    assert "Fixed" not in first.body
    assert ["**Fixed:**" in note.body for note in desk.lines] == [False, True]


async def test_nothing_is_marked_fixed_by_a_review_that_cannot_tell(desk):
    await desk.open().post()
    [note] = desk.lines
    body = below_marker(note.body)
    desk.reviewer.on("vote", http_error(400, "No."))
    desk.push({"app/db.py": INJECTABLE + "# Edited.\n"})
    await desk.post()
    assert [gap.reason for gap in desk.result.meta.incomplete] == ["recheck-failed"]
    desk.reviewer.on("findings", http_error(400, "No."))
    await desk.post()
    desk.finds()
    await desk.post(profiles=["bugs"])
    assert below_marker(note.body) == body

    desk.fixed_when(lambda _: True)
    await desk.post()
    assert "**Fixed:**" in note.body


async def test_a_finding_whose_code_reached_the_base_is_outdated(desk, forge):
    await desk.open().post()
    forge.repo.git("branch", "-f", "main", "HEAD")
    desk.push({"more.py": "x = 1\n"})
    desk.finds()
    await desk.post()
    assert ["**Outdated:**" in note.body for note in desk.lines] == [True]


async def test_identical_lines_have_a_comment_each(desk):
    twice = INJECTABLE + "\n\n\n\n" + INJECTABLE.replace("def find", "def fetch")
    desk.open(change={"app/db.py": twice}).finds(proposal(), proposal(line=8))
    await desk.post()
    assert len({each.fingerprint for each in desk.result.kept}) == 1
    assert [note.place[2] for note in desk.lines] == [2, 8]

    desk.push({"app/db.py": twice.replace(INJECTABLE, SAFE)})
    desk.finds(proposal(line=8))
    desk.fixed_when(lambda text: "line: 8" not in text)
    await desk.post()
    assert ["**Fixed:**" in note.body for note in desk.lines] == [True, False]
    assert f"accept {desk.result.kept[0].id} REASON" in desk.lines[1].body


@both
async def test_removed_and_unchanged_lines_of_a_renamed_file(desk):
    rest = "".join(f"    step_{n}(user)\n" for n in range(12))
    before = "def wipe(user):\n    require_admin(user)\n    drop_tables(user)\n" + rest
    after = "# Wiping.\n\n" + before.replace("    require_admin(user)\n", "")
    desk.open({"old.py": before}, {"old.py": None, "new.py": after})
    desk.finds(proposal("new.py", 4, "require_admin(user)", "CWE-862"), proposal("new.py", 4, "drop_tables(user)"))
    assert await desk.post() == []
    assert {note.place for note in desk.lines} == {("new.py", 2, None), ("new.py", 3, 4)}


@both
async def test_a_rejected_comment_goes_in_the_summary_and_costs_no_other(desk, forge):
    desk.open(change={"app/run.py": SHELL}).finds(proposal(), IN_SHELL)
    refusal = forge.invalid, {"message": "No."}
    forge.intercept.append(lambda s: re.search(NEW_ON_A_LINE, s.path) and "app/db.py" in str(s.body) and refusal)
    [notice] = await desk.post()
    assert "could not be put on its line" in notice
    assert [note.place[0] for note in desk.lines] == ["app/run.py"]
    assert "app/db.py:2" in desk.summary.body.partition("Not shown on their lines")[2]

    forge.intercept.clear()
    assert desk.publish() == []
    assert len(desk.lines) == 2
    assert "Not shown on their lines" not in desk.summary.body


async def thirty_findings(desk):
    desk.open(change={"app/run.py": "".join(f"os.system(name{number})\n" for number in range(30))})
    desk.finds(*(proposal("app/run.py", number + 1, f"(name{number})", "CWE-78") for number in range(30)))
    await desk.review()


async def test_thirty_comments_are_one_review_and_two_writes(desk, forge):
    await thirty_findings(desk)
    assert desk.publish() == []
    assert ([len(review) for review in forge.reviews], len(forge.writes)) == ([30], 2)


async def test_one_bad_line_among_thirty_costs_only_its_own_comment(desk, forge):
    await thirty_findings(desk)
    kept = [each.model_copy(update={"line": 99}) if each.line == 7 else each for each in desk.result.kept]
    desk.result = desk.result.model_copy(update={"kept": tuple(kept)})
    [notice] = desk.publish()
    assert next(each.id for each in kept if each.line == 99) in notice
    assert sorted(note.place[2] for note in desk.lines) == [line for line in range(1, 31) if line != 7]
    assert len(forge.reviews) <= 5


async def test_a_review_that_may_have_been_made_is_not_sent_again(desk, forge):
    desk.open(change={"app/run.py": SHELL}).finds(proposal(), IN_SHELL)
    forge.fail("POST", NEW_ON_A_LINE, 502)
    [notice] = await desk.post()
    assert ("502" in notice, sum(bool(seen.body.get("comments")) for seen in forge.writes)) == (True, 1)
    assert "app/run.py:5" in desk.summary.body.partition("Not shown on their lines")[2]


@both
async def test_an_imitation_is_neither_trusted_nor_edited(desk, forge):
    await desk.open().post()
    copies = [forge.say("author", note.body, place=note.place) for note in list(forge.comments)]
    forge.comments[:] = copies
    assert desk.publish() == []
    assert len(desk.lines) == 1
    assert desk.summary not in copies
    assert [note.editor for note in copies] == [None, None]


async def test_a_superseded_run_leaves_the_newer_summary(desk, forge):
    await desk.open().review()
    stale = desk.job, desk.result
    desk.push({"app/db.py": SAFE + "# Safe.\n"})
    desk.finds()
    desk.fixed_when(lambda _: True)
    await desk.post()
    desk.job, desk.result = stale
    [notice] = desk.publish()
    assert "left alone" in notice
    assert "lensgate: PASS" in desk.summary.body
    assert not desk.lines


async def test_a_push_while_posting_leaves_the_summary_to_the_newer_run(desk, forge):
    desk.open().finds()
    await desk.post()
    before = desk.summary.body
    desk.finds(proposal())
    await desk.review()
    forge.intercept.append(
        lambda seen: seen.path.endswith("reviews") and seen.body and desk.push({"more.py": "x = 1\n"}) and None
    )
    assert "left alone" in desk.publish()[-1]
    assert desk.summary.body == before


async def test_summaries_from_a_race_become_one(desk, forge):
    await desk.open().post()
    first = desk.summary
    forge.say("bot", first.body)
    desk.publish()
    assert desk.summary is first


@pytest.mark.parametrize(
    "answer",
    [
        (200, {"errors": [{"type": "RATE_LIMITED"}]}, {"Retry-After": 3600}),
        (200, {"errors": [{"type": "FORBIDDEN"}]}),
        (403, {"message": "No."}),
    ],
)
async def test_a_summary_whose_editor_cannot_be_learnt_keeps_its_record(desk, forge, answer):
    await desk.open().post()
    forge.say("maintainer", f"/lensgate accept {desk.result.kept[0].id} Fine.")
    before = desk.summary.body
    forge.intercept.append(lambda seen: "editor" in seen.body.get("query", "") and answer)
    [notice] = desk.publish(post_reasoning=True)
    assert ("summary is out of date" in notice, desk.summary.body) == (True, before)
    forge.intercept.clear()
    assert (await desk.review()).exit_code == 0


async def test_a_token_without_the_right_is_reported(desk, forge):
    await desk.open().review()
    forge.fail("POST", "comments", 403, times=9, message=f"Resource not accessible with {TOKEN}")
    notices = desk.publish()
    assert "the review could not be posted" in notices[-1]
    assert "permissions" in notices[-1]
    assert TOKEN not in str(notices)


async def test_a_huge_result_fits_the_comment_limit(desk, forge):
    await desk.open().review()
    one = desk.result.kept[0].model_copy(update={"summary": "A long story. " * 90, "side": "file"})
    many = [one.model_copy(update={"id": f"{n:08x}", "fingerprint": f"{n:032x}"}) for n in range(300)]
    desk.result = desk.result.model_copy(update={"kept": tuple(many)})
    assert desk.publish() == []
    assert "lensgate: FAIL" in desk.summary.body
    assert "more" in desk.summary.body.partition("Not shown on their lines")[2]


async def test_stakeholder_findings_and_reasoning_are_posted_only_on_request(desk, forge):
    desk.open(GUARDED, {"admin/export.py": "def export(): ...\n"}).reviewer.on("lens_findings", lens_findings())
    await desk.post()
    assert desk.result.stakeholder.findings
    private = ("leave no trace", "unaudited-export", "Line 2 says yes")
    assert not [word for word in private for note in forge.comments if word in note.body]
    desk.publish(post_stakeholder=True, post_reasoning=True)
    assert all(word in desk.summary.body for word in private)
    assert "Line 2 says yes" in desk.lines[0].body
