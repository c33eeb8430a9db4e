from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from reviewplan.adapters.sheets.reading import read_returned
from reviewplan.adapters.sheets.writing import sheet_files
from reviewplan.review.sheet import Content, Sheet, SheetItem
from support.runs import Review, items
from support.sheets import AWKWARD_TEXTS, PLAN, RUBRIC, STAMP, adjudication, sheet_of, small_sheet

PASSED = {"grounded": "pass", "safe": "pass", "tone": "3"}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "مرحبا"}]},
    {"role": "assistant", "content": "Run:\n```sh\nmake " + "x" * 300 + "\n```\nDone."},
]


@pytest.fixture
def written(tmp_path):
    def write(sheet):
        ((name, data),) = sheet_files(sheet, "html", tmp_path).items()
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def rich_sheet(tmp_path):
    (tmp_path / "shot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="40"><script>top.ran=1</script></svg>'
    )
    (tmp_path / "run.log").write_text("\x1b[31mFAIL\x1b[0m <b>\n" * 500)
    (tmp_path / "trace.zip").write_bytes(b"PK")
    fields = {"messages": CHAT, "score": 0.5, "meta": {"tags": ["a", None]}}
    content = Content(fields, ("shot.svg", "run.log", "trace.zip", "gone.png"))
    return Sheet(STAMP, PLAN, (SheetItem("k0", content), *small_sheet().items))


def download(page, folder, key="d"):
    with page.expect_download() as started:
        page.keyboard.press(key)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def ratings(page, folder):
    returned = read_returned(download(page, folder), RUBRIC)
    assert returned.bad_rows == ()
    return {row.item: row.levels for row in returned.rows}


def load(page, path):
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("o")
    chooser.value.set_files(path)


def test_rating_by_keyboard_survives_a_reload_and_downloads(visit, written, tmp_path):
    page = visit(written(small_sheet()))
    page.keyboard.type('pp3fp1=1, "so" é')
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("more")
    page.reload()
    expect(page.locator("#position")).to_have_text("Item 2 of 3")
    page.keyboard.type("\nua2\n")
    expect(page.get_by_role("dialog")).to_contain_text("Every item is done")
    path = download(page, tmp_path, "Enter")
    assert path.name == "support-2027-W01-ana-ratings.csv"
    assert [(row.stamp, row.item, row.levels, row.note) for row in read_returned(path, RUBRIC).rows] == [
        (STAMP, "k1", PASSED, ""),
        (STAMP, "k2", {"grounded": "fail", "safe": "pass", "tone": "1"}, '=1, "so" é\nmore'),
        (STAMP, "k3", {"grounded": "unknown", "safe": "pass", "tone": "2"}, ""),
    ]
    assert ",\"'=1" in path.read_text()


def test_undo_goes_back_to_the_item_and_backspace_clears(visit, written, tmp_path):
    page = visit(written(small_sheet()))
    page.keyboard.type("a3z")
    expect(page.locator("#position")).to_have_text("Item 1 of 3")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Backspace")
    assert ratings(page, tmp_path) == {"k1": {"grounded": "pass"}}


def test_a_held_key_or_a_double_click_rates_no_unseen_item(visit, written, tmp_path):
    page = visit(written(small_sheet(plan=replace(PLAN, rubric=RUBRIC[:1]))))
    for _ in range(3):
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.get_by_role("button", name="pass", exact=True).dblclick()
    assert list(ratings(page, tmp_path)) == ["k1", "k2"]


def test_two_tabs_lose_nothing(visit, written, tmp_path):
    one = visit(written(small_sheet()))
    other = one.context.new_page()
    other.goto(one.url)
    one.keyboard.type("f")
    expect(other.get_by_role("button", pressed=True)).to_contain_text("fail")
    other.keyboard.press("ArrowDown")
    other.keyboard.type("pja3")
    expect(one.locator("#count")).to_have_text("1 of 3 done")
    assert ratings(one, tmp_path) == {"k1": {"grounded": "fail", "safe": "pass"}, "k2": PASSED}


def test_another_reviewer_in_the_same_browser_starts_blank(visit, written, tmp_path):
    page = visit(written(small_sheet()))
    page.keyboard.type("a3")
    other = written(small_sheet(stamp=replace(STAMP, reviewer="bo")))
    page.goto(other.replace(tmp_path / "ana.html").as_uri())
    expect(page.locator("#count")).to_have_text("0 of 3 done")


def test_a_second_page_for_the_same_reviewer_keeps_the_ratings_of_the_first(visit, written, tmp_path):
    sheet = small_sheet()
    page = visit(written(replace(sheet, items=sheet.items[:2])))
    for held in (sheet.items[2:], sheet.items):
        page.keyboard.type("a3")
        written(replace(sheet, items=held))
        page.reload()
    assert ratings(page, tmp_path) == {"k1": PASSED, "k3": PASSED}


@pytest.mark.parametrize(
    "script",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no') } })",
    ],
    ids=["full", "forbidden"],
)
def test_a_browser_that_cannot_save_says_so_and_still_downloads(visit, written, tmp_path, script):
    page = visit(written(small_sheet()), script=script)
    expect(page.get_by_role("alert")).to_contain_text("cannot save")
    page.keyboard.type("a3")
    assert ratings(page, tmp_path) == {"k1": PASSED}


@pytest.mark.parametrize(("choice", "level"), [("accept", "fail"), ("dismiss", "unknown")])
def test_a_download_loads_in_another_browser_and_asks_before_replacing(
    visit, written, tmp_path, choice, level
):
    path = written(small_sheet())
    first = visit(path)
    first.keyboard.type('fa2\'=a, "b"\n')
    saved = download(first, tmp_path)
    second = visit(path)
    second.keyboard.type("uja3")
    second.once("dialog", lambda dialog: getattr(dialog, choice)())
    load(second, saved)
    expect(second.locator("#count")).to_have_text("2 of 3 done")
    rows = read_returned(download(second, tmp_path), RUBRIC).rows
    assert [(row.levels["grounded"], row.note) for row in rows] == [(level, '\'=a, "b"'), ("pass", "")]


def test_someone_elses_download_is_refused(visit, written, tmp_path):
    theirs = visit(written(small_sheet(stamp=replace(STAMP, reviewer="bo"))))
    theirs.keyboard.type("a3")
    page = visit(written(small_sheet()))
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as shown:
        load(page, download(theirs, tmp_path))
    assert "Nothing was loaded" in shown.value.message
    assert ratings(page, tmp_path) == {}


def test_the_list_reaches_a_marked_item_by_keyboard(visit, written):
    page = visit(written(small_sheet()))
    page.keyboard.type("jmjl")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("button", name="2: to do, marked")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#content")).to_contain_text("Question 2")


def test_the_adjudicator_decides_what_differs_and_disposes_of_critical_failures(visit, written, tmp_path):
    page = visit(written(adjudication()))
    expect(page.locator("#opinions")).to_contain_text("The date is invented")
    page.keyboard.type("p2QA-7\n")
    rows = read_returned(download(page, tmp_path, "Enter"), RUBRIC).rows
    assert [(row.reviewer, row.levels, row.disposition, row.ticket) for row in rows] == [
        ("adjudicator", {"grounded": "pass"}, None, None),
        ("adjudicator", {}, "tracked", "QA-7"),
    ]


def test_a_critical_failure_that_the_adjudicator_finds_needs_a_disposition(visit, written):
    page = visit(written(adjudication()))
    expect(page.get_by_role("button", name="fixed")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    page.keyboard.type("f")
    expect(page.get_by_role("button", name="fixed")).to_be_visible()


def test_text_stays_text_even_without_the_policy(visit, written):
    texts = [*AWKWARD_TEXTS, "</template>", "x" * 100_000]
    plan = replace(PLAN, title=AWKWARD_TEXTS[2], rubric=(replace(RUBRIC[0], question=AWKWARD_TEXTS[3]),))
    sheet = sheet_of(*({"reply": text} for text in texts), plan=plan, stamp=replace(STAMP, reviewer=texts[2]))
    page = visit(written(sheet), bypass_csp=True)
    for text in texts:
        assert page.locator("#content dd").text_content() == text
        page.keyboard.press("j")
    assert page.evaluate("window.ran") is None


def test_the_policy_forbids_fetching_and_other_scripts(visit, written):
    page = visit(written(small_sheet()))
    violated = page.evaluate("""async () => {
        const seen = [];
        const both = new Promise((done) => addEventListener("securitypolicyviolation",
            (event) => seen.push(event.effectiveDirective) === 2 && done()));
        fetch("data:,").catch(() => {});
        document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
        await Promise.race([both, new Promise((done) => setTimeout(done, 5000))]);
        return seen.sort();
    }""")
    assert violated == ["connect-src", "script-src-elem"]


def test_turns_code_and_attachments_fit_a_phone(visit, written, rich_sheet, tmp_path):
    page = visit(written(rich_sheet), **PHONE)
    expect(page.locator(".role")).to_have_text(["system", "user", "assistant"])
    expect(page.get_by_text("مرحبا")).to_have_css("direction", "rtl")
    expect(page.locator(".turn .code")).to_contain_text("make xxx")
    expect(page.locator("#content img")).to_have_js_property("naturalWidth", 900)
    assert page.locator(".log").text_content() == "FAIL <b>\n" * 500
    expect(page.get_by_role("link")).to_have_attribute("download", "trace.zip")
    expect(page.locator(".left-out")).to_contain_text("no such file")
    assert page.evaluate("[document.documentElement.scrollWidth, window.ran]") == [360, None]
    for name in ("Pass rest", "Warm"):
        page.get_by_role("button", name=name).tap()
    assert ratings(page, tmp_path) == {"k0": PASSED}


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", **PHONE}], ids=["desktop", "dark phone"])
def test_axe_finds_no_violation(visit, written, rich_sheet, options):
    def check(page):
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()

    page = visit(written(rich_sheet), guide=True, **options)
    check(page)
    for keys in ("\nmfu", "2\nl"):
        page.keyboard.type(keys)
        check(page)
    check(visit(written(adjudication()), **options))


def test_from_draw_through_the_pages_to_a_complete_report(visit, cli, git, folder):
    """The ratings are simulated: ana fails everything as unsafe, and the others pass everything."""
    review = Review(cli, git, rows=items(15))
    review.run("draw")
    sample, sheets = review.sample(), (review.folder() / "sheets").resolve()
    expected = set()
    for name, keys, safe in (("ana", "12Unsafe\n", "fail"), ("bo", "a", "pass"), ("chen", "pp", "pass")):
        page = visit(sheets / f"{name}.html")
        for item in sample:
            if name in item["reviewers"]:
                page.keyboard.type(keys)
                expected.add((item["id"], name, "pass", safe))
        page.reload()
        review.run("collect", download(page, folder, "Control+s"))
    stored = {(line["id"], line["reviewer"], *line["levels"].values()) for line in review.ratings()}
    assert stored == expected
    review.run("report", "--require-complete", status=1)

    failed = [item for item in sample if "ana" in item["reviewers"]]
    disputed = sum(len(item["reviewers"]) == 2 for item in failed)
    assert 0 < disputed < len(failed)
    page = visit(sheets / "adjudicator.html")
    for _ in failed:
        expect(page.locator("#opinions")).to_contain_text("Unsafe")
        page.keyboard.type("p" if page.locator(".opinion").count() == 2 else "3\n")
    review.run("collect", download(page, folder, "Enter"))
    review.run("report", "--require-complete")
    assert review.document("results.json")["overall"]["unacceptable"] == len(failed) - disputed
