"""One finding stays one as its lines move, and identical lines stay apart: in tasks, revocations and statistics."""

import pytest

from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.statistics import statistics
from lensgate.domain.statistics import Filters
from tests.support.deciding import EXPORT, EXPORT_CODE, command, dismiss, flagging, journal_only, lens_flagging  # noqa: F401
from tests.support.reviews import GUARDED, injection, vote

FIND = "def find(x):\n    run(x)\n"
PURGE = "def purge(x):\n    run(x)\n"


async def reviewed(reviewer, code):
    reviewer.repo.commit({"a.py": code})
    return (await reviewer.review(base="main")).kept


def merge(repo):
    repo.commit()
    repo.git("branch", "-f", "main", "HEAD")


@pytest.fixture
def started(reviewer, repo):
    repo.commit({"TODOS.md": "", "a.py": ""})
    repo.branch()
    reviewer.on("findings", flagging("a.py", "run(x)"))


@pytest.mark.usefixtures("started")
async def test_an_identical_line_in_a_new_function_is_another_finding(reviewer, repo):
    [first] = await reviewed(reviewer, FIND)
    command(repo, "decide", first.id, "track", "--reason", "One.", "--share")
    command(repo, "feedback", first.id, "--validity", "confirmed")
    merge(repo)
    [second] = await reviewed(reviewer, f"{FIND}\n\n{PURGE}")
    assert second.fingerprint == first.fingerprint
    for _ in range(2):
        command(repo, "decide", second.id, "track", "--reason", "Two.", "--share")
    assert (repo.path / "TODOS.md").read_text().count("lensgate-task") == 2

    command(repo, "feedback", second.id, "--validity", "refuted")
    assert command(repo, "decide", second.id, "--revoke").code == 0
    shared = (repo.path / ".lensgate/decisions.yaml").read_text()
    assert (first.identity in shared, second.identity in shared) == (True, False)
    [(project,)] = query("SELECT project FROM as_of").rows
    assert [each.identity for each in decisions_for(project)] == [first.identity]
    finder = statistics(Filters(lens="finder")).lenses[0]
    assert (finder.findings, finder.confirmed, finder.refuted, finder.track) == (2, 1, 1, 1)


@pytest.mark.usefixtures("started", "journal_only")
async def test_a_revocation_reaches_a_decision_on_the_findings_older_code(reviewer, repo):
    [first] = await reviewed(reviewer, FIND)
    dismiss(repo, first.id)
    [edited] = await reviewed(reviewer, f"\n\n{FIND}    log()\n")
    assert command(repo, "decide", edited.id, "--revoke").code == 0
    assert (await reviewed(reviewer, FIND))[0].gating


@pytest.mark.usefixtures("started", "journal_only")
async def test_identical_lines_of_one_function_keep_their_identities_when_only_one_is_reported(reviewer, repo):
    [first] = await reviewed(reviewer, FIND)
    both = await reviewed(reviewer, f"{FIND}    run(x)\n")
    assert [each.identity == first.identity for each in both] == [True, False]
    repo.commit({"a.py": FIND})
    repo.git("branch", "-f", "main", "HEAD")
    repo.branch("another")
    assert [each.identity for each in await reviewed(reviewer, f"\n{FIND}    run(x)\n")] == [both[1].identity]


async def test_a_stakeholder_finding_counts_once_as_its_line_shifts(reviewer, repo):
    injection(repo, GUARDED, {EXPORT: EXPORT_CODE})
    reviewer.on("lens_findings", lens_flagging("everyone"))
    [found] = (await reviewer.review(base="main")).stakeholder.findings
    dismiss(repo, found.finding_id)
    command(repo, "feedback", found.finding_id, "--validity", "refuted")
    repo.commit({EXPORT: "\n" + EXPORT_CODE})
    await reviewer.review(base="main")
    stats = statistics(Filters(lens=found.lens))
    assert [(each.findings, each.dismiss, each.refuted) for each in stats.lenses] == [(1, 1, 1)]
    assert sum(each.gating + each.advisory for each in stats.timeline) == 1
    assert (
        query("SELECT identity, decision, validity FROM findings").rows == [(found.identity, "dismiss", "refuted")] * 2
    )


@pytest.mark.usefixtures("started")
async def test_labels_tell_twins_apart_and_follow_a_finding_that_is_later_discarded(reviewer, repo):
    twins = await reviewed(reviewer, f"{FIND}\n\n{PURGE}")
    command(repo, "feedback", twins[1].id, "--validity", "refuted")
    reviewer.on("vote", vote(False))
    repo.branch("another")
    assert not await reviewed(reviewer, f"\n{FIND}\n\n{PURGE}")
    rows = query("SELECT identity, validity, count(DISTINCT status) FROM findings GROUP BY ALL ORDER BY min(line)").rows
    assert rows == [(twins[0].identity, None, 2), (twins[1].identity, "refuted", 2)]
