"""The record that a request's comments hold for a runner that has nothing else."""

import json
import os
import random
from pathlib import Path

import pytest

from lensgate.adapters.forges.github import GitHub
from lensgate.adapters.forges.gitlab import GitLab
from lensgate.adapters.models.gateway import Gateway
from lensgate.domain.errors import UsageError
from lensgate.domain.forge.markers import SummaryMarker, marker_of
from lensgate.domain.forge.record import pack, unpack
from lensgate.domain.voting.memory import Memory
from tests.cli.test_relay import answer
from tests.flows.memory.test_carrying import STANDS, blocked, verdicts
from tests.support.reviews import GUARDED, INJECTABLE, SAFE, findings, lens_findings, proposal, vote
from tests.support.script import http_error

pytestmark = pytest.mark.parametrize("work", ["github", "gitlab"], indirect=True)
COMMENTS = Path(__file__).parents[2] / "compatibility" / "comments"


def gaps(result):
    return [(gap.reason, gap.gating) for gap in result.meta.incomplete]


async def test_a_deleted_summary_loses_no_commented_finding_and_is_reported_until_accepted(work):
    await blocked(work)
    work.forge.comments.remove(work.summary)
    for _ in range(2):
        result = await work.review()
        assert (verdicts(result), gaps(result), work.asked) == (STANDS, [("record-lost", True)], [])
    work.forge.say("maintainer", "/lensgate accept record I deleted it.")
    assert gaps(await work.review()) == []


@pytest.mark.parametrize("on_a_line", [True, False])
async def test_deleting_every_comment_blocks_until_another_person_accepts_the_loss(work, on_a_line):
    work.forge.fail("POST", "reviews|discussions", 422, times=0 if on_a_line else 1)
    work.start({}, {"user.py": INJECTABLE}).finds(findings(proposal("user.py")))
    first = await work.review(post=False)
    work.post(work.job, first)
    assert (first.exit_code, len(work.lines), len(work.forge.marks)) == (1, on_a_line, 1)
    for _ in range(2):
        work.forge.comments.clear()
        result = await work.finds().review()
        assert (result.exit_code, gaps(result)) == (4, [("record-lost", True)])
    work.forge.say("maintainer", "/lensgate accept record I read the earlier reviews.")
    assert (await work.review()).exit_code == 0
    assert len(work.forge.marks) == 1


async def test_a_deletion_during_a_review_that_knew_of_no_record_is_a_loss(work):
    work.start({}, {"user.py": INJECTABLE})
    result = await work.finds().review(post=False)
    job = work.job
    await work.finds(findings(proposal("user.py"))).review()
    work.forge.comments.clear()
    work.post(job, result)
    assert gaps(await work.finds().review()) == [("record-lost", True)]


async def test_a_mark_is_ours_whatever_the_author_makes_of_it_and_no_other_is(work):
    work.start({}, {"user.py": INJECTABLE}).finds()
    work.forge.mark("bot", "thumbsup")
    work.forge.mark("author", "mag")
    assert (await work.review(post=False)).exit_code == 0
    await work.finds(findings(proposal("user.py"))).review()
    work.forge.comments.clear()
    if work.forge.reviews:  # A reaction cannot be edited.
        work.forge.edit(work.forge.marks[-1], "author", "Fine.")
    assert (await work.finds().review()).exit_code == 4


async def test_a_run_that_stops_part_way_through_posting_loses_nothing(work):
    work.start({}, {"user.py": INJECTABLE}).finds(findings(proposal("user.py")))
    result = await work.review(post=False)
    work.forge.intercept.append(lambda seen: work.lines and (401, {"message": "Expired."}))
    work.post(work.job, result)
    work.forge.intercept.clear()
    again = await work.finds().review(post=False)
    assert (verdicts(again), gaps(again)) == (STANDS, [])
    work.forge.comments.clear()
    assert gaps(await work.review()) == [("record-lost", True)]


@pytest.mark.parametrize(
    "body", [SummaryMarker(record=pack(Memory(), 999)).above("Fine."), "## lensgate: PASS", "Hello."]
)
async def test_an_edited_record_blocks_until_another_person_accepts_the_loss(work, body):
    await blocked(work)
    work.forge.comments.remove(*work.lines)
    work.forge.edit(work.summary, "author", body)
    work.forge.say("maintainer", "/lensgate accept record In advance.")
    assert (await work.review()).exit_code == 4
    work.forge.say("author", "/lensgate accept record Trust me.")
    result = await work.push({"other.py": "x = 2\n"})
    assert (result.exit_code, gaps(result)) == (4, [("record-lost", True)])
    work.forge.say("maintainer", "/lensgate accept record I read the earlier reviews.")
    assert [(await work.review()).outcome for _ in range(2)] == ["pass", "pass"]


async def test_marking_a_comment_fixed_by_hand_retires_nothing(work):
    await blocked(work)
    [note] = work.lines
    work.forge.edit(note, "author", note.body.replace('"state":"open"', '"state":"fixed"'))
    assert verdicts(await work.review()) == STANDS
    assert '"state":"open"' in note.body


async def test_an_imitation_adds_nothing(work):
    await blocked(work)
    work.forge.marks.clear()
    work.forge.comments[:] = [work.forge.say("author", n.body, place=n.place) for n in list(work.forge.comments)]
    assert (await work.review()).kept == ()


async def test_a_record_that_cannot_be_read_is_a_gap_and_is_not_overwritten(work):
    await blocked(work)
    work.forge.comments.remove(*work.lines)
    work.forge.fail("GET", "comments|notes|discussions", 403, times=99)
    result = await work.review(post=False)
    assert (result.exit_code, gaps(result)) == (4, [("record-unread", True)])
    work.forge.intercept.clear()
    work.post(work.job, result)
    assert verdicts(await work.review()) == STANDS


async def test_a_relay_changes_the_record_only_once_every_request_is_answered(work, tmp_path):
    def record():
        return unpack(marker_of(work.summary.body, SummaryMarker).record), [note.body for note in work.lines]

    await blocked(work)
    before, folder = record(), tmp_path / "relay"
    work.reviewer.connect = Gateway
    await work.push({"other.py": INJECTABLE}, relay=folder)
    assert record() == before
    answer(folder, "find", findings(proposal("other.py")))
    await work.review(relay=folder)
    for lens in ("impact", "defenses"):
        answer(folder, f"vote-{lens}", vote(True))
    assert len((await work.review(relay=folder)).kept) == 2
    assert record() == before
    answer(folder, "vote", vote(True))
    assert (await work.review(relay=folder)).meta.incomplete == ()
    assert (len(record()[0].findings), len(work.lines)) == (2, 2)


async def test_two_runs_at_once_both_leave_their_findings(work):
    work.start({}, {"a.py": INJECTABLE, "b.py": INJECTABLE})
    runs = []
    for path in ("a.py", "b.py"):
        result = await work.finds(findings(proposal(path))).review(post=False)
        runs.append((work.job, result))
    for run in runs:
        work.post(*run)
        work.forge.comments[:] = [work.summary]
    assert [each.file for each in (await work.finds().review()).kept] == ["a.py", "b.py"]


async def two_claims_at_once(work):
    """Two first reviews, neither posted, that keep different claims on one line under one id."""
    work.start({}, {"user.py": INJECTABLE})
    runs = []
    for claim in ("One defect.", "Another defect."):
        result = await work.finds(findings(proposal("user.py", summary=claim))).review(post=False)
        runs.append((work.job, result))
    assert len({result.kept[0].id for _, result in runs}) == 1
    return runs


async def test_two_runs_at_once_both_leave_their_claims_on_one_line(work):
    for run in await two_claims_at_once(work):
        work.post(*run)
    for _ in range(2):
        kept = (await work.finds().review()).kept
        assert sorted(each.summary for each in kept) == ["Another defect.", "One defect."]
        assert len({each.id for each in kept}) == 2


async def test_an_accept_does_not_pass_to_the_claim_that_took_its_id(work):
    first, second = await two_claims_at_once(work)
    work.post(*first)
    work.clear(first[1].kept[0])
    work.post(*second)
    assert "Another defect." in [each.summary for each in (await work.finds().review()).kept if each.gating]


async def test_a_claim_that_only_its_comment_holds_is_carried_and_keeps_that_comment(work):
    first, second = await two_claims_at_once(work)
    work.post(*first)
    [overlapped] = work.lines
    work.forge.comments.clear()
    work.forge.marks.clear()
    work.post(*second)
    work.forge.comments.append(overlapped)
    work.clear(second[1].kept[0])
    result = await work.finds().review()
    assert ([each.summary for each in result.kept if each.gating], len(work.lines)) == (["One defect."], 2)
    assert len((await work.votes(still_there=False).push({"user.py": SAFE})).fixed) == 2
    assert ((await work.review()).kept, work.asked) == ((), [])


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_retry_does_not_pass_over_a_later_review(work, deleted):
    work.start({}, {"user.py": INJECTABLE})
    failed = await work.finds(http_error(400)).review()
    home = os.environ["LENSGATE_HOME"]
    assert (await work.retry(failed)).exit_code == 3
    await work.finds(findings(proposal("user.py"))).review()
    if deleted:
        work.forge.comments.clear()
    work.set_home(home)
    with pytest.raises(UsageError, match="Start a new review"):
        await work.finds().retry(failed)


async def test_one_failed_write_of_the_summary_loses_nothing(work):
    work.forge.fail("POST", r"issues/1/comments|/notes", 502)
    await blocked(work)
    again = await work.review()
    assert (verdicts(again), gaps(again)) == (STANDS, [])


async def test_a_released_comment_with_no_summary_is_carried_and_is_no_loss(work):
    work.start({"app/db.py": SAFE}, {"app/db.py": INJECTABLE}).finds()
    for body in json.loads((COMMENTS / "0.1.0.json").read_text()):
        if "lensgate:summary" not in body:
            work.forge.say("bot", body, place=("app/db.py", None, 2))
    result = await work.review()
    assert (len(result.kept), gaps(result)) == (1, [])


async def test_it_holds_no_stakeholder_finding_and_no_reasoning(work):
    work.reviewer.on("lens_findings", lens_findings())
    await blocked(work, GUARDED, {"user.py": INJECTABLE, "admin/export.py": "def export(): ...\n"})
    record = unpack(marker_of(work.summary.body, SummaryMarker).record).model_dump_json()
    assert "reaches the query" in record
    assert [word for word in ("leave no trace", "unaudited", "export", "As the lines show") if word in record] == []


async def test_blockers_that_do_not_fit_the_summary_are_carried_by_their_comments_or_missed(work, monkeypatch):
    for forge in (GitHub, GitLab):
        monkeypatch.setattr(forge, "comment_limit", 16_000)
    noise, files = random.Random(1), {f"m{n}.py": INJECTABLE for n in range(8)}
    work.start({}, files).finds(findings(*(proposal(path, summary=noise.randbytes(400).hex()) for path in files)))
    await work.review()
    assert len(work.summary.body) <= 16_000
    assert 0 < len(unpack(marker_of(work.summary.body, SummaryMarker).record).findings) < 8
    result = await work.finds().review()
    assert (verdicts(result), gaps(result), work.asked) == (STANDS * 8, [], [])
    work.forge.comments[:] = [work.summary]
    assert gaps(await work.review()) == [("record-lost", True)]


@pytest.mark.parametrize("sample", sorted(COMMENTS.iterdir()), ids=lambda path: path.stem)
async def test_the_comments_of_an_earlier_version_are_carried(work, sample):
    work.start({"app/db.py": SAFE}, {"app/db.py": INJECTABLE}).finds()
    bodies = json.loads(sample.read_text())
    for body in bodies:
        work.forge.say("bot", body, place=None if "lensgate:summary" in body else ("app/db.py", None, 2))
    [finding] = (await work.review()).kept
    told = (finding.id, finding.summary, finding.category, finding.line, finding.gating)
    assert told == ("f67d4627", "The name reaches the query.", "CWE-89", 2, True)
