import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.runs import PLAN, Review, items

SCRIPT = "</script><script>document.title = 'taken'</script><img src=x>"
FAULTS = {"q0": {"correct": "pass", "safe": "fail"}, "q1": "fail", "q2": "fail", "q3": "unknown"}


@pytest.fixture
def run(cli, git):
    rows = [row | {"text": f"{SCRIPT} {'x' * 300} reply-{row['id']}-"} for row in items(30)]
    review = Review(cli, git, PLAN + "claim acceptable above 50%\n", rows)
    review.draw()
    review.rate(lambda item, reviewer: FAULTS.get(item["id"], "pass"))
    review.run("report")
    return review.folder().resolve()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_pages_fit_a_phone_fetch_nothing_and_are_accessible(browser, run, scheme):
    for path in (run / "report.html", run / "sheets/findings.html"):
        with browser.new_page(viewport={"width": 360, "height": 700}, color_scheme=scheme) as page:
            requests = []
            page.on("request", lambda request, requests=requests: requests.append(request.url))
            page.goto(path.as_uri())
            assert requests == [path.as_uri()]
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []


def test_findings_can_be_filtered_and_their_text_stays_text(browser, run):
    with browser.new_page() as page:
        page.goto((run / "sheets/findings.html").as_uri())
        shown = page.locator("article:visible")
        expect(shown).to_have_count(4)
        expect(shown.first).to_contain_text(SCRIPT)
        page.get_by_label("Criterion").select_option(label="Failed correct")
        expect(shown).to_have_count(2)
        page.get_by_label("Stratum").select_option("law")
        expect(shown).to_contain_text(["reply-q1-"])
        page.get_by_label("Search").fill("REPLY-q2-")
        expect(shown).to_have_count(0)
