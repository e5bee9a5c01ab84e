import pytest

from lensgate.domain.gaps import GapReason
from lensgate.reports.formats import render
from lensgate.reports.markdown import finding_comment, summary
from tests.support import results
from tests.support.hostile import GFM, assert_inert_markdown, poisoned

OUR_TAGS = ("<details>", "</details>", "<summary>", "</summary>", "<sub>", "</sub>")


def structure(text):
    return [token.tag for token in GFM.parse(text) if token.type in ("heading_open", "fence", "html_block")]


@pytest.mark.parametrize("explain", [False, True])
@pytest.mark.parametrize("make", [results.everything, results.by_severity])
def test_hostile_text_adds_no_structure(make, explain):
    clean = poisoned(make(), "harmless")
    hostile = render(poisoned(make()), "markdown", explain=explain)
    assert_inert_markdown(hostile, OUR_TAGS)
    assert structure(hostile) == structure(render(clean, "markdown", explain=explain))


def test_the_cited_line_is_marked_in_a_diff():
    (code,) = (t for t in GFM.parse(render(results.failed(kept=[results.finding()]), "markdown")) if t.type == "fence")
    assert code.info == "diff"
    assert [line[:6] for line in code.content.splitlines() if line[2] == ">"] == ["+ > 12"]


def test_stakeholder_findings_are_posted_only_on_request_but_their_gate_is_stated():
    leak = results.gap(reason=GapReason.SYNTHESIS_FAILED, detail="cites unaudited-export twice", gating=False)
    result = results.failed(kept=(), stakeholder=results.stakeholder(), incomplete=[leak])
    private, public = (summary(result, stakeholder=wanted, reasoning=True, limit=60_000) for wanted in (False, True))
    assert "Blocked by 1 mandatory-lens finding (insider-abuse)" in private
    for part in ["support agent", "unaudited-export", "One export log", "export-files", "all_customers"]:
        assert part in public
        assert part not in private


def test_reasoning_is_posted_only_on_request():
    for wanted in (False, True):
        posted = summary(results.failed(), stakeholder=False, reasoning=wanted, limit=60_000)
        assert ("arrives here unchanged" in posted) is wanted
        assert ("arrives here unchanged" in finding_comment(results.finding(), reasoning=wanted)) is wanted


@pytest.mark.parametrize(
    ("limit", "hostile"),
    [*((limit, False) for limit in (0, 30, 120, 400, 700, 1_000, 2_000, 4_000, 8_000)), (3_000, True), (65_536, True)],
)
def test_a_summary_never_exceeds_its_limit(limit, hostile):
    result = results.everything(kept=[results.finding(line=line) for line in range(1, 13)])
    posted = summary(poisoned(result) if hostile else result, stakeholder=True, reasoning=True, limit=limit)
    assert len(posted) <= limit
    assert posted.count("<details>") == posted.count("\n</details>")
    assert_inert_markdown(posted, OUR_TAGS)
    if limit >= 30:
        assert "FAIL" in posted[:20]
        assert "vote-failed" in posted


def test_a_shortened_summary_keeps_what_matters_most_and_names_the_rest():
    posted = summary(results.everything(), stakeholder=True, reasoning=False, limit=2_400)
    assert "interpolated into SQL" in posted
    assert "### Synthesis" not in posted
    assert "synthesis" in posted.split("Left out for length:")[1]


def test_a_finding_comment():
    comment = finding_comment(results.finding(), reasoning=False)
    assert comment.startswith("**Blocking:** The customer's name")
    for part in ["bound parameter", "3 of 3", results.finding().id]:
        assert part in comment
    assert_inert_markdown(finding_comment(poisoned(results.finding()), reasoning=True), OUR_TAGS)


def test_a_summary_on_a_request_advises_no_command_that_needs_the_stored_run():
    def advised(request):
        result = results.everything()
        meta = result.meta.model_copy(update={"origin": result.meta.origin.model_copy(update={"request": request})})
        text = summary(result.model_copy(update={"meta": meta}), stakeholder=True, reasoning=False, limit=60_000)
        return {name for name in ("decide", "triage", "retry", "report") if f"lensgate {name} " in text}

    assert advised(None) == {"decide", "triage", "retry", "report"}
    assert advised(7) == set()
