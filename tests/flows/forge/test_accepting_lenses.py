"""Accepting a mandatory lens's finding, which the request does not show."""

import re

import pytest

from lensgate.adapters.store import journal
from lensgate.domain.options import RunOptions
from lensgate.reports.comments import summary_comment
from tests.support.reviews import GUARDED, lens_findings


@pytest.fixture
def desk(desk):
    desk.open(GUARDED, {"admin/export.py": "def export(): ...\n"}).finds()
    return desk


def claims(desk, *keys):
    answer = lens_findings()
    desk.reviewer.on("lens_findings", answer | {"findings": [answer["findings"][0] | {"claim_key": k} for k in keys]})
    return desk


async def posted(desk, *keys):
    await claims(desk, *keys).post()
    return re.findall(r"`([0-9a-f]{10})`", desk.summary.body)


async def blocking(desk, *keys):
    result = await claims(desk, *keys).review()
    found = sorted(each.claim_key for each in result.stakeholder.findings if each.gating)
    assert result.exit_code == bool(found)
    return found


def accept(forge, *ids):
    forge.say("maintainer", "\n".join(f"/lensgate accept `{each}` Audited upstream." for each in ids))


@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
async def test_the_summary_shows_an_id_that_clears_the_finding_however_it_is_worded(desk, forge):
    [alias] = await posted(desk, "unaudited-export")
    assert not re.search("unaudited|leave no trace|customer-export|AUDIT_GAP", desk.summary.body)
    private = summary_comment(desk.result, RunOptions(post_stakeholder=True), 60_000)
    assert f"`{alias}` is `{desk.result.stakeholder.findings[0].finding_id}`" in private
    assert "leave no trace" in private

    accept(forge, alias)
    assert await posted(desk, "export-not-audited") == [alias]
    assert (desk.result.exit_code, "cleared by maintainer" in desk.summary.body) == (0, True)
    assert await blocking(desk, "third-wording") == []
    [stored] = [each for each in journal.events(desk.job.project) if each.type == "disposition"]
    assert (stored.data["lens"], stored.data["actor"]) == ("insider-abuse", "maintainer")

    desk.push({"admin/export.py": "def export(everyone): ...\n"})
    assert await blocking(desk, "unaudited-export") == ["unaudited-export"]


async def test_an_accept_of_the_full_id_holds_for_one_finding_in_any_wording(desk, forge):
    await posted(desk, "first")
    accept(forge, desk.result.stakeholder.findings[0].finding_id)
    assert await blocking(desk, "reworded") == []
    assert await blocking(desk, "another", "first") == ["another"]


async def test_accepting_twice_clears_no_second_finding(desk, forge):
    [alias] = await posted(desk, "first")
    accept(forge, alias, alias)
    await posted(desk, "reworded")
    accept(forge, alias)
    assert await blocking(desk, "first", "second") == ["first", "second"]


async def test_an_accept_never_passes_to_a_finding_that_was_left_standing(desk, forge):
    one, other = await posted(desk, "first", "second")
    accept(forge, one)
    assert await blocking(desk, "second") == ["second"]
    assert f"listed with {one}" in str(desk.result.meta.notices)
    accept(forge, other)
    assert await blocking(desk, "reworded", "also-reworded") == []
    assert not [each for each in desk.result.meta.notices if "accept" in each]
