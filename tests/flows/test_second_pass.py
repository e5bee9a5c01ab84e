"""A large part is read twice."""

import json

import pytest

from lensgate.commands.dry_run import preview
from tests.support.reviews import findings, injection, proposal, vote
from tests.support.script import http_error

NIT = proposal("long.py", 1, "x = 0", "other", "Untidy.")


def passes(first, second):
    return lambda seen: second if "<reported-" in seen.user else first


@pytest.fixture(autouse=True)
def change(repo):
    """301 changed lines, two of them the injection's."""
    injection(repo).commit({"long.py": "".join(f"x = {n}\n" for n in range(299))})


async def test_it_is_shown_the_first_findings_and_its_own_are_voted_on(reviewer):
    reviewer.on("findings", passes(findings(NIT), findings(proposal(), NIT))).on("vote", vote(True))

    result = await reviewer.review()

    first, second = reviewer.seen("findings")
    assert "long.py:1: Untidy." in second.user
    assert second.user.startswith(first.user.rpartition("\n\n")[0]), "a provider can serve this from its cache"
    assert (sorted(each.file for each in result.kept), len(reviewer.seen("vote"))) == (["app/db.py", "long.py"], 6)
    assert result.meta.profiles["security"].parts == 1

    reviewer.requests.clear()
    assert len((await reviewer.review()).kept) == 2
    assert not reviewer.requests


@pytest.mark.parametrize(("lines", "calls"), [(300, 2), (301, 1), (0, 1)])
async def test_only_a_part_over_the_limit_is_read_twice_as_a_dry_run_says(reviewer, lines, calls):
    limits = {"second_pass_lines": lines}
    planned = preview(await reviewer.job(limits=limits)).calls
    assert (await reviewer.review(limits=limits)).exit_code == 0
    assert len(planned) == len(reviewer.seen("findings")) == calls


@pytest.mark.parametrize("second", [http_error(400), f"Only an example: {json.dumps(findings(NIT))}"])
async def test_one_that_gives_no_answer_is_a_gap_and_the_first_findings_stand(reviewer, second):
    reviewer.on("findings", passes(findings(NIT), second)).on("vote", vote(False))
    result = await reviewer.review()
    assert (result.exit_code, [each.summary for each in result.discarded]) == (4, ["Untidy."])
    assert {row.status for row in result.meta.coverage} == {"partial"}


async def test_there_is_none_after_a_first_pass_that_failed(reviewer):
    result = await reviewer.on("findings", http_error(400)).review()
    assert (result.exit_code, len(reviewer.seen("findings"))) == (3, 1)
