import pytest

from lensgate.domain.backtest.case import Commit
from lensgate.domain.backtest.mining import History, evenly_spaced, looks_like_fix

ROOT, CULPRIT, OTHER, FIX, MERGE = (digit * 40 for digit in "0abcd")


def history(fix_message, culprit_message="Add a cache (#12)"):
    return History(
        [
            Commit(FIX, (OTHER,), 4, fix_message),
            Commit(OTHER, (CULPRIT,), 3, "Rename a flag"),
            Commit(CULPRIT, (ROOT,), 2, culprit_message),
            Commit(ROOT, (), 1, "Start"),
        ]
    )


def links(history):
    return [(link.culprit.id, link.evidence) for link in history.named_links()]


@pytest.mark.parametrize(
    "message",
    [
        f'Fixes: {CULPRIT[:12]} ("Add a cache")',
        f"Regression from {CULPRIT[:7]}.",
        f"The leak was\nintroduced in commit\n{CULPRIT}",
        "Fix the bug introduced in #12",
        "A regression caused by the change in PR #12.",
        "Broken by https://github.com/o/n/pull/12/files",
        f"Regressed in https://github.com/o/n/commit/{CULPRIT}",
        f"{CULPRIT[:10]} introduced a race bug",
        "#12 broke empty keys",
    ],
)
def test_a_message_names_its_culprit(message):
    assert links(history(message)) == [(CULPRIT, "named")]


@pytest.mark.parametrize(
    "message",
    [
        "Fixes #12",
        "Fixes: #12",
        "Follow-up to #12",
        "Fix the bug introduced in #123",
        "Speed up the cache introduced in #12",
        "Fix a typo introduced in #12",
        "Regression from other/project#12",
        "Regression from eeeeeee",
        f"Regression from {ROOT}",
        f"Regression from {FIX}",
    ],
)
def test_a_message_names_none(message):
    assert links(history(message)) == []


def test_a_revert_names_a_culprit_unless_that_was_a_revert_too():
    revert = f"This reverts commit {CULPRIT}."
    assert links(history(revert)) == [(CULPRIT, "revert")]
    assert links(history(revert, 'Revert "Add a cache"')) == []


@pytest.mark.parametrize(
    "message", ["Merge pull request #12 from a/b", "Cache\n\nCloses #12", "Merge\n\nSee merge request a/b!12"]
)
def test_a_number_finds_the_commit_that_merged_it(message):
    assert links(history("Regression from #12", message)) == [(CULPRIT, "named")]


def test_a_bug_fixed_before_its_branch_was_merged_did_not_escape():
    merged = History(
        [
            Commit(MERGE, (ROOT, FIX), 4, "Merge pull request #5 from a/b"),
            Commit(FIX, (CULPRIT,), 3, f"Fixes: {CULPRIT}"),
            Commit(CULPRIT, (ROOT,), 2, "Add a cache"),
            Commit(ROOT, (), 1, "Start"),
        ]
    )
    assert links(merged) == []
    assert [commit.id for commit in merged.ordinary(set())] == [MERGE]
    assert merged.ordinary({CULPRIT}) == []


def test_a_commit_that_is_mentioned_later_or_blamed_is_no_control():
    assert [commit.id for commit in history("Follow-up to #12").ordinary({FIX})] == [OTHER]


def test_controls_are_spread_and_never_repeat():
    assert evenly_spaced(range(10), 2) == [2, 7]
    assert evenly_spaced(range(2), 5) == [0, 1]
    assert evenly_spaced([], 5) == []


@pytest.mark.parametrize(("subject", "fix"), [("Fix a crash", True), ("Fix a typo", False), ("Add a prefix", False)])
def test_which_subjects_are_worth_a_blame(subject, fix):
    assert looks_like_fix(Commit(FIX, (ROOT,), 1, subject)) is fix
