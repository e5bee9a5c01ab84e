import json
import re

import pytest
from rich.cells import cell_len

from lensgate.adapters.config.load import builtin_config
from lensgate.domain.change import FileChange, Hunk
from lensgate.domain.errors import UsageError
from lensgate.domain.preview import Preview
from lensgate.domain.voting.findings import Proposal
from lensgate.reports.formats import render, render_preview
from lensgate.stages.voting.ground import ground
from tests.support import results
from tests.support.hostile import assert_inert_in_a_log, poisoned

PAINT = re.compile(r"\x1b\[[\d;]+m")


def marked(finding):
    lines = render(results.failed(kept=[finding]), "text").split("\n")
    return [line.split("│")[1].strip() for line in lines if line.lstrip().startswith(">")]


def test_the_cited_line_is_marked_and_not_the_one_it_replaced():
    (added,) = marked(results.finding())
    (removed,) = marked(results.finding(side="removed", old_line=12))
    assert added.startswith('cursor.execute(f"')
    assert removed.endswith("(name,))")


def test_one_of_many_removed_lines_is_marked():
    rows = tuple(f"-step_{number}()" for number in range(40))
    file = FileChange(path="gone.py", kind="deleted", hunks=[Hunk(old_start=1, new_start=1, rows=rows)])
    proposal = Proposal(file=file.path, line=1, quote="step_30()", category="other", summary="s", recommendation="r")
    assert marked(ground(proposal, file, builtin_config().profiles["security"])) == ["step_30()"]


def test_long_evidence_is_cut_to_the_cited_line():
    evidence = "\n".join(f"{number} + row{number};" for number in range(1, 200))
    report = render(results.failed(kept=[results.finding(line=100, evidence=evidence)]), "text")
    assert re.findall(r"row(\d+);", report) == [str(number) for number in range(97, 104)]


def test_a_finding_on_a_file_without_lines():
    renamed = results.finding(side="file", line=1, evidence="=== app/db.py (renamed from db.py)")
    report = render(results.failed(kept=[renamed]), "text")
    assert "renamed from db.py" in report
    assert "app/db.py:1" not in report


@pytest.mark.parametrize("width", [40, 60, 100])
def test_everything_but_commands_fits_the_width(width):
    wide = results.finding(summary="語" * 90, file="a/" * 80, evidence="12 + \t" + "語x" * 90)
    report = render(results.everything(kept=[wide]), "text", explain=True, width=width)
    assert max(cell_len(line) for line in report.split("\n") if "$ lensgate" not in line) <= width
    assert report.count("語") == 180
    assert f"$ lensgate retry {results.RUN_ID}\n" in report


def test_wrapping_cannot_bring_a_command_to_the_start_of_a_line():
    result = results.result(notices=["some words " * 6 + "::error::x"])
    reports = [render(result, "text", width=width) for width in range(30, 90)]
    assert any("\\::error" in report for report in reports)
    assert_inert_in_a_log("".join(reports))


def test_colour_only_paints():
    colored, bare = (render(results.everything(), "text", color=color) for color in (True, False))
    assert PAINT.search(colored)
    assert PAINT.sub("", colored).split("\n")[1:] == bare.split("\n")[1:]
    assert_inert_in_a_log(PAINT.sub("", render(poisoned(results.everything()), "text", color=True, explain=True)))


def test_outside_clusters_a_lens_gets_one_place():
    findings = [results.lens_finding(claim_key=key, recommended_action=f"Do {key}") for key in ("first", "second")]
    report = render(results.failed(stakeholder=results.stakeholder(findings=findings, clusters=())), "text")
    assert "Do first" in report
    assert "Do second" not in report
    assert findings[1].finding_id in report


def test_a_preview_shows_routing_evidence_coverage_calls_and_cost():
    report = render_preview(results.preview(), "text")
    assert report.startswith("DRY RUN: 2 calls planned, 1 already cached")
    for part in [
        "admin_exports",
        "Supply `privileged_role_model`",
        "[excluded] uv.lock",
        "find:bugs:1",
        "4,000",
        "$0.13",
    ]:
        assert part in report
    assert Preview.model_validate(json.loads(render_preview(results.preview(), "json"))) == results.preview()
    assert_inert_in_a_log(render_preview(poisoned(results.preview(bypass=results.BYPASS)), "text"))


def test_a_preview_warns_of_an_oversize_call_and_an_unknown_price():
    call = results.PlannedCall(name="judge", model="openai/new", input_tokens=9**6, max_output_tokens=1, fits=False)
    report = render_preview(results.preview(calls=[call], input_cost_usd=None, max_cost_usd=None), "text")
    assert "1 request would be too large" in report
    assert "unknown: no price for openai/new" in report


def test_a_preview_of_nothing_and_in_the_wrong_format():
    nothing = Preview(origin=results.ORIGIN, nothing_to_review=True)
    assert render_preview(nothing, "text").startswith("nothing to review")
    with pytest.raises(UsageError, match="--format text"):
        render_preview(nothing, "sarif")


def test_a_blank_line_in_the_code_keeps_its_row():
    finding = results.finding(line=12, evidence="11 + \n12 + query = name\n")
    assert re.search(r"11 \+│\n *> 12 \+│ query = name", render(results.failed(kept=[finding]), "text"))
