"""How reports show severity, look-ups, a second place, and one defect that two profiles found."""

import pytest

from lensgate.domain.defects import defects
from lensgate.reports.formats import render
from tests.reports.test_forge_formats import fingerprints, quality, sarif
from tests.reports.test_formats import assert_in_order, for_people, in_words, read
from tests.support import results
from tests.support.hostile import GFM

FLAG = "--block-at critical"


def gated(**settings):
    runs = results.profiles()
    return runs | {"bugs": runs["bugs"].model_copy(update=settings)}


@in_words
def test_each_finding_leads_with_its_severity(format):
    said = read(results.by_severity(), format).lower()
    assert_in_order(said, "critical", "into sql", "critical", "total first", "major", "partly", "minor", "from 0")


@in_words
def test_a_finding_without_a_severity_is_given_none(format):
    said = read(results.failed(), format).replace('"severity": "minor"', "").replace('"severity": "blocker"', "")
    assert [word for word in ("critical", "major", "minor", "severity", "none") if word in said.lower()] == []


def test_a_minor_finding_is_folded_unless_it_blocks():
    advisory, blocking = (results.failed(kept=[results.rated("minor", gating=each)]) for each in (False, True))
    for format, fold in [("markdown", "<summary>1 minor finding"), ("html", "<summary><h2>1 minor finding")]:
        assert "Round the number" in render(advisory, format).partition(fold)[2].partition("</details>")[0]
        assert fold not in render(blocking, format)
    brief = render(advisory, "text")
    assert_in_order(" ".join(brief.split()), "1 minor finding", "partly filled page", advisory.kept[0].id)
    assert "yield page" not in brief
    assert "yield page" in render(advisory, "text", explain=True)
    assert "yield page" in render(blocking, "text")


def test_a_minor_finding_is_not_folded_away_from_a_graver_one_on_its_line():
    result = results.failed(kept=[results.finding(), results.same_line("minor")])
    assert_in_order(read(result, "text"), "into SQL", "[minor] [advisory] same line")


@in_words
def test_a_pass_with_a_critical_finding_says_so_and_names_the_flag(format):
    said = read(results.result(kept=[results.rated("critical"), results.rated("minor", line=32)]), format)
    assert_in_order(said, "PASS", "1 critical finding and 1 other to consider", FLAG)


@pytest.mark.parametrize(
    ("finding", "profiles", "named"),
    [
        (results.advisory(severity="critical"), gated(), False),
        (results.advisory(severity="critical"), gated(block_at="critical"), False),
        (results.advisory(severity="critical"), gated(fail_on="high"), False),
        (results.rated("critical", decision=results.decision()), gated(), False),
        (results.rated("major"), gated(), False),
        (results.rated("critical"), gated(), True),
    ],
)
def test_the_flag_is_named_only_where_it_would_block(finding, profiles, named):
    for result in (results.result, lambda **fields: results.incomplete(exit_code=0, **fields)):
        said = read(result(kept=[finding], profiles=profiles), "text")
        assert (FLAG in said) is named
        assert ("1 critical finding" in said) is (finding.severity == "critical" and not finding.decision)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "advisory"),
        ({"block_at": "critical"}, "blocks on high confidence if critical"),
        ({"block_at": "major", "fail_on": "medium"}, "blocks on medium confidence if major or critical"),
        ({"block_at": "minor"}, "blocks on high confidence"),
    ],
)
def test_the_run_describes_each_gate(settings, words):
    assert f"bugs: {words} · needs" in read(results.result(profiles=gated(**settings)), "text")


@for_people
def test_explain_shows_each_look_up_and_which_were_cut(format):
    said = read(results.by_severity(), format, explain=True)
    cut = "Looked up the uses of pages (cut): app/jobs.py:7-10. 1 of 14 uses is shown."
    whole = "Looked up the text PAGE_SIZE =: nothing found."
    assert_in_order(said, "keep, critical", cut, whole, "The bugs finder", whole)
    assert said.count("(cut)") == 1
    assert "Looked up" not in read(results.by_severity(), format)


@for_people
def test_both_places_are_shown(format):
    said = read(results.result(kept=[results.in_a_caller()]), format)
    assert_in_order(said, "exports.py:30", "def pages(total, size)", "Also at app/jobs.py:9", "pages(PAGE_SIZE, total)")


def test_the_line_of_the_second_place_is_marked():
    report = render(results.result(kept=[results.in_a_caller()]), "markdown")
    _, caller = (token.content for token in GFM.parse(report) if token.type == "fence")
    assert [line.split()[1] for line in caller.splitlines() if line[2] == ">"] == ["9"]


@for_people
def test_two_profiles_on_one_line_are_shown_and_counted_once(format):
    pair = [results.finding(), results.same_line(gating=True)]
    said = read(results.failed(kept=pair), format)
    decide = f"lensgate decide {pair[0].id} {pair[1].id} dismiss"
    assert_in_order(said, "by 1 finding", "Fix 1 blocking", decide, "into SQL", pair[0].id, "apostrophe", pair[1].id)
    assert said.count("cursor.fetchall()") == 1


def test_an_entry_in_brief_keeps_both_claims_and_ids():
    pair = [results.rated("minor", results.finding, gating=False), results.same_line("minor")]
    said = read(results.result(kept=pair), "text")
    assert_in_order(said, "1 finding to consider", "1 minor finding", "into SQL", pair[0].id, "apostrophe", pair[1].id)


def test_clearing_one_finding_on_a_line_leaves_the_other_standing():
    result = results.result(kept=[results.finding(gating=False, decision=results.decision()), results.same_line()])
    assert_in_order(read(result, "text"), "1 finding to consider", "apostrophe", "Cleared by a decision", "into SQL")
    assert [len(each["suppressions"]) for each in sarif(result)["results"]] == [1, 0]


@pytest.mark.parametrize(
    "apart", [{"line": 13}, {"file": "app/other.py"}, {"side": "removed", "old_line": 12}, {"profile": "security"}]
)
def test_other_lines_and_the_same_profile_are_other_defects(apart):
    assert len(defects([results.finding(), results.same_line(**apart)])) == 2


def test_sarif_and_gitlab_carry_severity_both_ids_and_the_second_place():
    result = results.by_severity()
    found = sarif(result)["results"]
    assert [(each["level"], each["rank"], each["properties"]["severity"]) for each in found] == [
        ("error", 90, "critical"),
        ("warning", 90, "critical"),
        ("warning", 60, "major"),
        ("note", 20, "minor"),
    ]
    assert [each["severity"] for each in quality(result)[1:]] == ["blocker", "critical", "major", "minor"]
    assert found[0]["properties"]["ids"] == [results.finding().id, results.same_line().id]
    assert_in_order(found[0]["message"]["text"], "into SQL", "Major: A name with an apostrophe")
    [related] = (each["physicalLocation"] for each in found[1]["relatedLocations"])
    assert (related["artifactLocation"]["uri"], related["region"]) == ("app/jobs.py", {"startLine": 9})


def test_an_alert_keeps_its_fingerprint_whichever_profile_leads():
    alone = results.failed(kept=[results.finding()])
    led = results.failed(kept=[results.same_line("critical", gating=True), results.finding(gating=False)])
    assert fingerprints(led) == fingerprints(alone)
    assert [(each["ruleId"], each["level"]) for each in sarif(led)["results"]] == [("security/CWE-89", "error")]
