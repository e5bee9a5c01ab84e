"""Only the panel or a person retires a finding."""

import asyncio

import pytest

from lensgate.adapters.store import journal
from lensgate.domain.options import ReviewOptions
from lensgate.flows.review import prepare
from lensgate.reports.formats import render
from tests.support.pushes import asks_repeats, citing, claim_in
from tests.support.reviews import INJECTABLE, SAFE, findings, is_recheck, lens_of, proposal
from tests.support.script import http_error

everywhere = pytest.mark.parametrize("work", ["local", "github", "gitlab"], indirect=True)
INJECTION = citing('execute(f"')
CALLS_CLEAN = "from text import clean\n\n\n" + INJECTABLE.replace("    return", "    name = clean(name)\n    return")
NO_OP, ESCAPES = "def clean(name):\n    return name\n", "def clean(name):\n    return escape(name)\n"


async def blocked(work, base=None, change=None, **options):
    """Review an injection in `user.py`. From then on the finder misses it."""
    work.start(base or {"user.py": SAFE, "other.py": "x = 1\n"}, change or {"user.py": INJECTABLE}).finds(INJECTION)
    result = await work.review(**options)
    assert result.exit_code == 1
    work.finds()
    return result.kept[0]


def verdicts(result):
    return [(each.history, each.confidence, each.severity, each.gating) for each in result.kept]


STANDS = [("open", "high", "major", True)]


@everywhere
async def test_a_comment_pushed_to_another_file_leaves_the_blocker_standing_with_no_vote(work):
    first = await blocked(work)
    assert first.history is None
    result = await work.votes(still_there=False).push({"other.py": "# A comment.\nx = 1\n"})
    assert (result.exit_code, verdicts(result), result.kept[0].id, work.asked) == (1, STANDS, first.id, [])
    assert work.reviewer.seen("findings")
    assert "0 new, 1 still open, 0 fixed" in render(result, "text")
    if hasattr(work, "forge"):
        assert ["Fixed" in note.body for note in work.lines] == [False]


@everywhere
async def test_a_fix_in_another_file_is_put_to_the_panel(work):
    first = await blocked(work, {"text.py": NO_OP}, {"user.py": CALLS_CLEAN})
    result = await work.votes(still_there=False).push({"text.py": ESCAPES})
    assert (result.exit_code, result.kept, [each.id for each in result.fixed]) == (0, (), [first.id])
    assert [is_recheck(seen) and "escape(name)" in seen.user for seen in work.asked] == [True] * 3
    assert len({seen.user.rpartition("# Your question")[0] for seen in work.asked}) == 1
    assert "Fixed since the last review" in render(result, "markdown")
    if hasattr(work, "forge"):
        assert ["**Fixed:**" in note.body for note in work.lines] == [True]
    assert not (await work.review()).fixed
    assert not work.asked


@everywhere
async def test_a_nearby_edit_is_no_new_roll_of_the_dice(work):
    await blocked(work)
    work.votes(still_there=lambda seen: lens_of(seen) != "impact", severity="minor")
    result = await work.push({"user.py": "import os\n" + INJECTABLE})
    assert (verdicts(result), result.kept[0].line, len(work.asked)) == (STANDS, 3, 3)
    assert verdicts(await work.review()) == STANDS
    assert not work.asked


@everywhere
async def test_a_failed_vote_leaves_it_standing_and_is_asked_again(work):
    await blocked(work)
    work.votes(still_there=lambda seen: False if lens_of(seen) == "impact" else http_error(400))
    result = await work.push({"user.py": SAFE + "# Safe.\n"})
    assert (result.exit_code, verdicts(result)) == (1, STANDS)
    assert [gap.reason for gap in result.meta.incomplete] == ["recheck-failed"]
    assert (await work.votes(still_there=False).review()).exit_code == 0


@everywhere
async def test_it_survives_a_rebase_a_force_push_and_renames(work):
    filler = "".join(f"\n\ndef step_{n}():\n    return {n}\n" for n in range(6))
    first = await blocked(work, {"user.py": SAFE + filler}, {"user.py": INJECTABLE + filler})
    work.votes(still_there=False)
    work.repo.git("checkout", "-q", "main")
    work.repo.commit({"later.py": "y = 1\n"})
    work.repo.git("checkout", "-q", "feature")
    work.repo.git("rebase", "-q", "main")
    work.repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert verdicts(await work.review()) == STANDS
    for old, new in [("user.py", "people.py"), ("people.py", "db/names.py")]:
        result = await work.push({old: None, new: INJECTABLE + filler})
        assert (verdicts(result), result.kept[0].id, result.kept[0].file, work.asked) == (STANDS, first.id, new, [])
    if hasattr(work, "forge"):
        assert len(work.lines) == 1


async def test_it_follows_a_new_file_that_is_renamed_and_then_edited(work):
    await blocked(work, {"other.py": "x = 1\n"})
    result = await work.push({"user.py": None, "people.py": INJECTABLE})
    assert (result.kept[0].file, result.kept[0].line, work.asked) == ("people.py", 2, [])
    result = await work.push({"people.py": "\n\n" + INJECTABLE.replace("SELECT *", "SELECT id")})
    assert (verdicts(result), result.kept[0].line, len(work.asked)) == (STANDS, 4, 3)


@pytest.mark.parametrize("files", [{"user.py": None}, {"user.py": SAFE, "other.py": "x = 2\n"}], ids=["gone", "undone"])
async def test_even_a_file_that_leaves_the_change_needs_the_vote(work, files):
    await blocked(work)
    assert verdicts(await work.push(files)) == STANDS
    assert (await work.votes(still_there=False).push({"other.py": "x = 3\n", "user.py": SAFE})).fixed


async def test_hiding_the_file_where_nothing_is_read_is_no_pass(work):
    await blocked(work, {".lensgate/config.yaml": "exclude: ['vendor/**']\n"})
    assert (await work.push({"user.py": None, "vendor/user.py": INJECTABLE})).exit_code == 1


async def test_an_empty_change_passes_and_forgets_nothing(work):
    await blocked(work)
    assert (await work.push({"user.py": SAFE})).exit_code == 0
    assert verdicts(await work.push({"user.py": INJECTABLE})) == STANDS


async def test_code_that_reached_the_base_is_outdated_but_another_base_only_hides_it(work):
    await blocked(work)
    work.repo.git("branch", "lax")
    result = await work.push({"other.py": "x = 2\n"}, base="lax")
    assert (result.exit_code, result.outdated) == (0, ())
    assert verdicts(await work.review()) == STANDS
    work.repo.git("branch", "-f", "main", "lax")
    result = await work.review()
    assert (result.exit_code, len(result.outdated), result.fixed, work.asked) == (0, 1, (), [])


async def test_a_copy_that_becomes_a_rename_has_not_reached_the_base(work):
    await blocked(work, {"scripts/dev.py": INJECTABLE})
    result = await work.push({"scripts/dev.py": None})
    assert (verdicts(result), result.outdated) == (STANDS, ())


@pytest.mark.parametrize("base", ["HEAD~1", "pushed"])
async def test_a_base_that_moves_along_the_branch_forgets_nothing(work, base):
    work.start({}, {"user.py": INJECTABLE}).finds(INJECTION)
    work.repo.git("branch", "pushed", "HEAD~1")
    assert (await work.review(base=base)).exit_code == 1
    work.repo.git("branch", "-f", "pushed", "HEAD")
    result = await work.finds().push({"other.py": "x = 2\n"}, base=base)
    assert (result.exit_code, result.outdated) == (0, ())
    assert verdicts(await work.review()) == STANDS


async def test_fixing_one_of_two_identical_lines_retires_only_that_one(work):
    twice = INJECTABLE + "\n\n" + INJECTABLE.replace("def find", "def fetch")
    await blocked(work, change={"user.py": twice})
    work.votes(still_there=lambda seen: "line: 6" in seen.user)
    result = await work.push({"user.py": twice.replace(INJECTABLE, SAFE)})
    assert ([each.line for each in result.kept], [each.line for each in result.fixed]) == ([6], [2])


async def test_what_a_voter_looked_up_counts_as_seen(work):
    def reply(seen):
        return {"lookups": [{"kind": "search", "query": "QUOTING"}]} if "# search" not in seen.user else True

    work.votes(keep=reply)
    await blocked(work, {"settings.ini": "QUOTING=off\n"})
    assert (await work.votes(still_there=False).push({"settings.ini": "QUOTING=on\n"})).fixed


@everywhere
async def test_a_reworded_repeat_adds_no_finding_and_another_defect_does(work):
    first = await blocked(work)
    assert (verdicts(await work.finds(INJECTION).review()), work.asked) == (STANDS, [])
    for category in ("CWE-89", "other"):
        work.finds(citing("execute(f", category=category, summary="In other words.")).votes(repeats=True)
        result = await work.push({"other.py": f"x = {category!r}\n"})
        assert (verdicts(result), result.kept[0].id) == (STANDS, first.id)
        assert [asks_repeats(seen) for seen in work.asked] == [False] * 3 + [True] * 3
        if hasattr(work, "forge"):
            assert len(work.lines) == 1
    result = await work.votes(repeats=False).push({"other.py": "x = 4\n"})
    assert sorted(each.history for each in result.kept) == ["new", "open"]


@pytest.mark.parametrize("repeats", [False, None])
async def test_another_claim_on_its_line_is_voted_on_and_outlasts_its_dismissal(work, repeats):
    first = await blocked(work)
    work.finds(citing('execute(f"', summary="Another defect.")).votes(repeats=repeats)
    result = await work.push({"other.py": "x = 2\n"})
    work.clear(first)
    for later in (await work.reviewer.retry(result.run_id), await work.review()):
        assert [(each.summary, each.gating) for each in later.kept] == [
            ("Another defect.", True),
            (first.summary, False),
        ]
    assert not work.asked


async def test_a_finding_that_does_not_block_cannot_shield_its_line(work):
    work.start({"user.py": SAFE}, {"user.py": INJECTABLE}).finds(INJECTION)
    first = await work.votes(keep=lambda seen: lens_of(seen) != "impact").review()
    assert first.exit_code == 0
    work.finds(citing('execute(f"', summary="Worse."))
    result = await work.votes(repeats=True).review()
    assert (verdicts(result), result.kept[0].id) == (STANDS, first.kept[0].id)


@everywhere
async def test_carrying_a_finding_does_not_hide_its_failed_vote(work):
    work.start({"user.py": SAFE}, {"user.py": INJECTABLE}).finds(INJECTION)
    work.votes(keep=lambda seen: lens_of(seen) != "impact" or http_error(400))
    assert (await work.review()).exit_code == 4
    assert (await work.finds().push({"other.py": "x = 2\n"})).exit_code == 4
    assert (await work.votes().review()).exit_code == 1
    assert list(map(lens_of, work.asked)) == ["impact"]


async def test_one_that_is_voted_fixed_and_found_again_is_not_fixed(work):
    first = await blocked(work)
    result = await work.finds(INJECTION).votes(still_there=False).push({"user.py": "import os\n" + INJECTABLE})
    assert ([each.id for each in result.kept], result.fixed) == ([first.id], ())


@everywhere
async def test_a_profile_that_is_not_selected_keeps_its_findings_for_later(work):
    await blocked(work)
    result = await work.review(profiles=["bugs"])
    assert (result.exit_code, result.kept) == (0, ())
    assert any("findings of security stay open" in notice for notice in result.meta.notices)
    assert verdicts(await work.review()) == STANDS


async def test_other_branches_the_index_and_dry_runs_carry_nothing(work):
    await blocked(work)
    assert not (await prepare(ReviewOptions(repo=work.repo.path, base="main"), dry_run=True)).recall.scope
    assert (await work.review(head=work.repo.git("rev-parse", "HEAD"))).exit_code == 1
    work.repo.write({"other.py": "x = 2\n"})
    work.repo.git("add", "-A")
    assert (await work.review(base=None, staged=True)).exit_code == 0
    work.repo.branch("another")
    assert (await work.review()).exit_code == 0


async def test_a_retry_asks_nothing_new_and_loses_no_later_finding(work):
    await blocked(work)
    earlier = await work.votes(still_there=False).push({"user.py": SAFE + "# Safe.\n"})
    await work.finds(INJECTION).push({"more.py": INJECTABLE})
    again = await work.reviewer.retry(earlier.run_id)
    assert (work.reviewer.requests, again.fixed, again.kept) == ([], earlier.fixed, ())
    assert [each.file for each in (await work.finds().review()).kept] == ["more.py"]


async def test_two_reviews_at_once_both_leave_their_findings(work):
    work.start({}, {"a.py": INJECTABLE, "b.py": INJECTABLE})
    left = ["a.py", "b.py"]
    work.finds(lambda _: findings(proposal(left.pop())))
    both = await asyncio.gather(work.review(), work.review())
    assert [len(each.kept) for each in both] == [1, 1]
    assert [each.file for each in (await work.finds().review()).kept] == ["a.py", "b.py"]


async def test_a_damaged_memory_is_a_gap(work, home):
    await blocked(work)
    [path] = home.glob("projects/*/open-findings/*.json")
    path.write_text("{")
    result = await work.review()
    assert (result.exit_code, [gap.reason for gap in result.meta.incomplete]) == (4, ["record-unread"])
    assert str(path) in result.meta.incomplete[0].detail


async def test_events_say_what_was_fixed_and_count_each_vote_once(work):
    await blocked(work)
    await work.review()
    result = await work.votes(still_there=False).push({"user.py": SAFE + "# Safe.\n"})
    events = list(journal.events(result.meta.project))
    told = [(each.data["status"], each.data["severity"]) for each in events if each.type == "finding"]
    assert told == [("kept", "major"), ("kept", "major"), ("fixed", "major")]
    assert sum(each.type == "vote" for each in events) == 3
    assert [claim_in(seen) for seen in work.asked] == ["The name reaches the query."] * 3
