"""How long the review page takes to open and to move, and returned ratings to read."""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from measure import print_table
from playwright.sync_api import Browser, sync_playwright

from reviewplan.adapters.sheets.reading import read_returned
from reviewplan.adapters.sheets.writing import sheet_files
from reviewplan.plan.model import Criterion, Plan, Population
from reviewplan.review.sheet import Content, Sheet, SheetItem, Stamp

RUBRIC = tuple(Criterion(name, f"Is the reply {name}?") for name in ("grounded", "safe", "polite"))
PLAN = Plan("Benchmark", Population("production_output", "Generated conversations"), RUBRIC, "seed")
STAMP = Stamp("benchmark", "main", "ana", "00000000")
WORDS = ("the", "order", "was", "shipped", "on", "Monday", "and", "your", "refund", "follows", "tomorrow")

# Layout is forced, so that the time covers all of the page's work and no wait for the display.
PRESS = """(key) => {
    const started = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    document.body.getBoundingClientRect();
    return performance.now() - started;
}"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def conversations(count: int) -> Sheet:
    """Six turns of about 400 characters each."""
    generator = random.Random(0)

    def turns() -> list[dict[str, str]]:
        roles = ("user", "assistant") * 3
        return [{"role": role, "content": " ".join(generator.choices(WORDS, k=70))} for role in roles]

    return Sheet(STAMP, PLAN, tuple(SheetItem(f"k{n}", Content({"chat": turns()})) for n in range(count)))


def page_row(browser: Browser, folder: Path, count: int) -> list[str]:
    path = folder / "ana.html"
    path.write_bytes(sheet_files(conversations(count), "html", None)[path.name])
    openings, presses = [], []
    for _ in range(5):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(path.as_uri())
            openings.append(page.evaluate(PAINTED))
            page.keyboard.press("Enter")
            presses += [page.evaluate(PRESS, "a") for _ in range(40)]
            assert page.text_content("#count") == f"40 of {count} done"
    return [
        f"{count:,}",
        f"{path.stat().st_size / 1e6:.1f} MB",
        f"{statistics.median(openings):.0f} ms",
        f"{statistics.median(presses):.1f} ms",
        f"{statistics.quantiles(presses, n=20)[-1]:.1f} ms",
    ]


def reading_row(folder: Path, count: int) -> list[str]:
    path = folder / "ratings.csv"
    rows = (f"{STAMP},k{n},pass,Pass,fail,{'see the date' * (n % 10 == 0)}\n" for n in range(count))
    path.write_text("sheet,item,grounded,safe,polite,note\n" + "".join(rows))
    started = time.perf_counter()
    assert len(read_returned(path, RUBRIC).rows) == count
    return [f"{count:,}", f"{time.perf_counter() - started:.2f} s"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table(
            ("Items on the review page", "File", "Open", "Rate and move on, median", "95th percentile"),
            [page_row(browser, folder, count) for count in (200, 2_000, 20_000)],
        )
        print_table(("Ratings in CSV", "Read"), [reading_row(folder, count) for count in (11_000, 110_000)])


if __name__ == "__main__":
    main()
