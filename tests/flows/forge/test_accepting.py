import pytest

from lensgate.adapters.store import journal
from lensgate.domain.options import RunOptions
from lensgate.flows.forge.accepts import with_accepts
from lensgate.flows.retry import load_job_with_accepts
from tests.support.reviews import INJECTABLE, proposal

both = pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
CHANGED = INJECTABLE.replace("name):", "name, admin=True):")


async def posted(desk):
    await desk.open().post()
    return f"/lensgate accept {desk.result.kept[0].id} Only we call this."


@both
async def test_an_accept_holds_while_the_code_is_unchanged(desk, forge):
    forge.say("maintainer", await posted(desk))
    await desk.post()
    assert desk.result.exit_code == 0
    assert "Risk accepted by maintainer" in desk.summary.body
    assert "Only we call this." in desk.lines[0].body

    desk.push({"app/db.py": "import re\n\n\n" + INJECTABLE})
    desk.finds(proposal(line=5))
    assert (await desk.review()).exit_code == 0
    [stored] = [each for each in journal.events(desk.job.project) if each.type == "disposition"]
    assert {"source": "forge", "actor": "maintainer", "profile": "security"}.items() <= stored.data.items()

    desk.push({"app/db.py": CHANGED})
    desk.finds(proposal())
    await desk.post()
    # The summary now records the new code, and the old comment must not attach itself to that.
    result = await desk.review()
    assert (result.exit_code, result.kept[0].decision.standing) == (1, "code_changed")


@both
async def test_accepts_that_clear_nothing(desk, forge):
    command = await posted(desk)
    forge.access["github-actions[bot]"] = forge.access["bot"] = forge.access["other-bot"] = "write"
    for by, body, why in [
        ("author", command, "their own"),
        ("reader", command, "write access"),
        ("stranger", command, "write access"),
        ("bot", command, "a person"),
        ("other-bot", command, "a person"),
        ("maintainer", command.removesuffix("Only we call this."), "a reason"),
        ("maintainer", "/lensgate accept 0123abcd Fine.", "on record"),
    ]:
        note = forge.say(by, body)
        job = with_accepts(desk.job)
        assert (job.decisions, why in job.notices[-1]) == ((), True), (by, body)
        forge.comments.remove(note)

    forge.edit(forge.say("maintainer", "Looks fine."), "author", command)
    job = with_accepts(desk.job)
    assert (job.decisions, "edited" in job.notices[-1]) == ((), True)


async def test_an_accept_written_before_the_finding_was_shown_clears_nothing(desk, forge):
    result = await desk.open().review()
    forge.say("maintainer", f"/lensgate accept {result.kept[0].id} In advance.")
    desk.publish()
    assert (await desk.review()).exit_code == 1


async def test_an_accept_after_an_unseen_push_is_for_the_code_that_was_shown(desk, forge):
    command = await posted(desk)
    desk.push({"app/db.py": CHANGED})
    forge.say("maintainer", command)
    await desk.post()
    assert (await desk.review()).exit_code == 1
    forge.say("maintainer", command)
    assert (await desk.review()).exit_code == 0


@both
async def test_a_summary_that_someone_else_edited_binds_nothing(desk, forge):
    forge.say("maintainer", await posted(desk))
    assert with_accepts(desk.job).decisions
    forge.edit(desk.summary, "author", desk.summary.body + " And more.")
    assert not with_accepts(desk.job).decisions
    desk.publish()
    assert desk.summary.editor == "bot"
    assert not with_accepts(desk.job).decisions


async def test_an_accept_lives_only_in_its_comment(desk, forge):
    note = forge.say("maintainer", await posted(desk))
    accepted = await desk.review()
    assert accepted.exit_code == 0
    forge.open_request(2)
    assert (await desk.review(pr=2)).exit_code == 1
    forge.comments.remove(note)
    assert (await desk.review()).exit_code == 1
    assert load_job_with_accepts(accepted.run_id, RunOptions()).decisions == ()


async def test_access_that_the_forge_does_not_confirm_clears_nothing(desk, forge):
    forge.say("maintainer", await posted(desk))
    forge.fail("GET", "permission", 403)
    job = with_accepts(desk.job)
    assert job.decisions == ()
    assert "none counts" in job.notices[-1]
