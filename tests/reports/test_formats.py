"""What every format must say, and what none may let through."""

import html
import json
import re
import subprocess
import sys
from datetime import date

import pytest

from lensgate.domain.errors import UsageError
from lensgate.domain.gaps import GapReason
from lensgate.domain.result import ReviewResult, Usage
from lensgate.reports.content.gaps import MEANINGS
from lensgate.reports.formats import FORMATS, render
from tests.support import results
from tests.support.hostile import GFM, assert_inert_in_a_log, poisoned

for_people = pytest.mark.parametrize("format", ["text", "markdown", "html"])
in_words = pytest.mark.parametrize("format", ["text", "markdown", "html", "sarif", "gitlab"])


def read(result, format, **options):
    """The words that a reader gets, without layout."""
    report = render(result, format, width=500, **options)
    if format == "markdown":
        report = GFM.render(report)
    if format in ("markdown", "html"):
        report = re.sub(r"(?s)<head>.*</head>|<nav.*</nav>|</?code[^>]*>", "", report)
        report = html.unescape(re.sub(r"<[^>]+>", " ", report))
    return " ".join(report.replace("`", "").split())


def assert_in_order(text, *parts):
    assert re.search(".*".join(map(re.escape, parts)), text), text


@in_words
def test_outcome_and_gaps_come_before_findings(format):
    assert_in_order(read(results.everything(), format), "FAIL", "Votes failed", "interpolated into SQL")


@for_people
def test_what_to_do_comes_between_the_gaps_and_the_findings(format):
    said = read(results.failed(incomplete=[results.gap()]), format)
    dismiss = f"lensgate decide {results.finding().id} dismiss --reason"
    assert_in_order(said, "finder-failed", "Fix 1 blocking", f"lensgate retry {results.RUN_ID}", dismiss, "into SQL")


@in_words
def test_retry_is_offered_only_when_it_can_help(format):
    too_large = results.gap(reason=GapReason.REQUEST_TOO_LARGE, failures=["too_large"], retryable=False)
    said = read(results.incomplete(incomplete=[too_large]), format)
    assert "lensgate retry" not in said
    assert "Split the change" in said


@in_words
@pytest.mark.parametrize(
    ("gating", "tolerance", "why"),
    [(False, "none", "advisory"), (True, "incomplete", "--allow-incomplete"), (True, "transient", "--allow-transient")],
)
def test_an_incomplete_review_at_exit_0_says_why(format, gating, tolerance, why):
    gap = results.gap(reason=GapReason.VOTE_FAILED, gating=gating)
    said = read(results.incomplete(exit_code=0, tolerance=tolerance, incomplete=[gap]), format)
    assert_in_order(said, "INCOMPLETE", "does not block", why)
    assert "This blocks" not in said


@in_words
def test_a_flag_that_lifts_failed_votes_names_what_went_unvoted(format):
    finding = results.finding(gating=False, confidence=None)
    gap = results.gap(reason=GapReason.VOTE_FAILED, gating=True, finding=finding.id)
    result = results.incomplete(exit_code=0, tolerance="transient", incomplete=[gap])
    said = read(result.model_copy(update={"kept": (), "unreviewed": (finding,)}), format)
    assert_in_order(said, "--allow-transient", f"without a full vote: {finding.file}:{finding.line}", "into SQL")


@in_words
def test_an_outage_is_one_entry(format):
    said = read(results.errored(files=300), format)
    assert_in_order(said, "ERROR", "300 files", "This blocks")
    assert said.count("The finder gave no usable answer") == 1


@in_words
def test_a_bypass_is_shown_with_its_reason_even_on_a_pass(format):
    panel = results.StakeholderResult(bypass=results.BYPASS, mandatory_policy="bypassed")
    assert_in_order(read(results.result(stakeholder=panel), format), "PASS", "bypassed", results.BYPASS.reason)


@in_words
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "Dismissed by maintainer-1 on 2026-10-30: The name is checked"),
        ({"standing": "code_changed"}, "Lapsed because the code changed. Dismissed by"),
        (
            {"standing": "expired", "until": date(2026, 11, 1)},
            "expired. Dismissed by maintainer-1 on 2026-10-30, until",
        ),
    ],
)
def test_decisions_are_shown(format, fields, words):
    decided = results.finding(decision=results.decision(**fields), gating=bool(fields))
    assert words in read(results.failed(kept=[decided]), format)


@for_people
def test_an_empty_change_is_not_called_a_pass(format):
    said = read(results.empty(), format)
    assert "nothing to review" in said
    assert "PASS" not in said
    unmet = results.ContractResult(passed=False)
    assert_in_order(
        read(results.empty(outcome="fail", exit_code=1, contract=unmet), format), "FAIL", "nothing to review"
    )


@for_people
def test_an_unknown_cost_is_not_zero(format):
    said = read(results.result(usage=Usage(calls=2)), format)
    assert re.search("Cost:? unknown", said)
    assert "$" not in said


@for_people
def test_dissent_leads_the_contract(format):
    said = read(results.failed(contract=results.contract()), format)
    assert_in_order(
        said,
        "Dissent",
        "Contract: passed over unmet criteria",
        "off by one",
        "sixth export",
        "2/3",
        "unused import",
        "into SQL",
    )


@for_people
def test_a_judge_that_failed_is_not_dissent(format):
    judge = results.Judgement(lens="security", passed=False, summary="", error=results.OUTAGE)
    said = read(results.incomplete(contract=results.contract(passed=None, judges=[judge])), format)
    assert_in_order(said, "undecided", "no verdict", results.OUTAGE)
    assert "dissent" not in said.lower()


@for_people
def test_stakeholder_header_cluster_and_synthesis(format):
    panel = results.stakeholder(questions=[results.QUESTION])
    said = read(results.failed(stakeholder=panel), format)
    header = ["tool-free", "replaces no", "1 rejected, 2 below", "app/models.py", "satisfied", "roles.md", "inherited"]
    frames = [finding.stakeholder_frame for finding in panel.findings]
    assert_in_order(
        said, results.QUESTION.how, *header, "same evidence", *frames, "RETAIN", "Synthesis", "One export log"
    )
    assert said.count("csv(all_customers())") == 1
    assert "confirm" not in said.lower()


@for_people
def test_missing_context_is_asked_for_once(format):
    how = results.QUESTION.how
    lacking = results.lens_run(
        status="INSUFFICIENT_EVIDENCE",
        missing_required=[results.QUESTION.item],
        detail=how,
        what_would_make_actionable=how,
    )
    for questions in ([results.QUESTION], []):
        panel = results.StakeholderResult(lenses=[lacking], questions=questions)
        assert read(results.incomplete(stakeholder=panel), format).count(how) == 1


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_explain_adds_votes_context_discards_and_judges(format):
    short, full = (read(results.everything(), format, explain=explain) for explain in (False, True))
    for part in ["arrives here unchanged", "app/routes.py:20-26 (caller search)", "without a limit", "No new way in"]:
        assert part in full
        assert part not in short


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_long_lists_are_bounded_and_say_so(format):
    many = results.failed(kept=[results.finding(line=line) for line in range(1, 501)])
    said = read(many, format)
    assert said.count("into SQL") == 20
    assert_in_order(said, "490 more", "480 more")
    assert read(many, format, explain=True).count("into SQL") == 500


@pytest.mark.parametrize("explain", [False, True])
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("make", [results.everything, results.by_severity])
def test_hostile_text_in_every_field_is_inert_in_a_log(make, format, explain):
    report = render(poisoned(make()), format, explain=explain)
    assert "HOSTILE" in report
    assert_inert_in_a_log(report)


def test_json_round_trips_exactly_and_leads_with_the_outcome():
    result = poisoned(results.everything())
    report = render(result, "json")
    assert ReviewResult.model_validate_json(report) == result
    assert list(json.loads(report))[:4] == ["schema_version", "run_id", "outcome", "exit_code"]
    assert "lensVerdicts" in json.loads(report)["contract"]["panel"]


def test_every_gap_reason_has_words():
    assert set(MEANINGS) == set(GapReason)


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(UsageError, match="text, json, markdown"):
        render(results.result(), "pdf")


def test_the_text_report_loads_no_layout_library():
    code = "import sys, lensgate.reports.text; print({'jinja2', 'rich.console', 'markdown_it'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_help_loads_no_model_library():
    code = "import sys, lensgate.cli.main; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_new_format_is_one_module_and_one_registry_entry(tmp_path):
    (tmp_path / "verdict.py").write_text("def render(result, *, explain):\n    return f'It is a {result.outcome}.'\n")
    (tmp_path / "result.json").write_text(render(results.failed(), "json"))
    code = (
        "from lensgate.reports.formats import FORMATS; FORMATS['verdict'] = 'verdict'\n"
        "from lensgate.cli.main import run; run()"
    )

    def report(*args):
        return subprocess.check_output([sys.executable, "-c", code, "report", *args], text=True, cwd=tmp_path)

    assert "html, gitlab or verdict." in " ".join(report("--help").split())
    assert report("result.json", "--format", "verdict", "--output", "verdict=out.txt") == "It is a fail.\n"
    assert (tmp_path / "out.txt").read_text() == "It is a fail."
