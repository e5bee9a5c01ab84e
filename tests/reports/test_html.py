import pytest

from lensgate.reports.formats import render
from tests.support import results
from tests.support.browser import browser  # noqa: F401
from tests.support.hostile import poisoned


@pytest.fixture
def show(browser, tmp_path):  # noqa: F811
    """Opens a report from disk, and fails if it asks for anything else or the browser objects to anything."""
    events = []
    with browser.new_page() as page:
        page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
        page.on("console", lambda message: events.append(message.text))

        def show(result, width=1280, scheme="light", **options):
            path = tmp_path / "report.html"
            path.write_text(render(result, "html", **options), encoding="utf-8")
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            page.goto(path.as_uri())
            return page

        yield show
    assert events == []


def test_findings_stand_beside_their_code_above_a_grid_of_votes(show):
    page = show(results.everything())
    assert page.locator("h1").inner_text().startswith("FAIL")
    assert 'cursor.execute(f"SELECT' in page.locator("#findings mark").first.inner_text()
    discarded = page.locator("#votes tr", has_text="without a limit")
    assert discarded.locator("td .badge").all_inner_texts() == ["keep", "reject", "reject"]
    assert "arrives here unchanged" in discarded.inner_text()
    assert page.locator("#stakeholder .card .card").count() == 2
    assert page.locator("#coverage tbody tr").count() == 3


def test_the_style_passes_the_policy_and_follows_the_colour_scheme(show):
    background = "getComputedStyle(document.body).backgroundColor"
    assert len({show(results.result(), scheme=scheme).evaluate(background) for scheme in ("light", "dark")}) == 2


def test_hostile_text_makes_no_element_and_does_not_widen_the_page(show):
    page = show(poisoned(results.everything()), width=360, explain=True)
    assert "<script>alert(1)</script>" in page.locator("#findings").inner_text()
    assert page.locator("script, img, [src], [onerror], a:not([href^='#'])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_policy_allows_nothing_but_our_style():
    page = render(results.result(), "html")
    assert "default-src 'none'; style-src 'sha256-" in page
    assert "unsafe-" not in page


def test_a_table_copied_to_a_spreadsheet_holds_no_formula():
    row = results.Coverage(path="=1+1", status="reviewed", added=1, removed=0)
    assert ">&#39;=1+1<" in render(results.result(coverage=[row]), "html")
