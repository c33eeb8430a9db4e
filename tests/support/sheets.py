"""Small sheets for the tests of each kind."""

from reviewplan.plan.model import Criterion, Level, Plan, Population
from reviewplan.review.sheet import Content, Opinion, Sheet, SheetItem, Stamp

RUBRIC = (
    Criterion("grounded", "Is every claim supported by the sources shown?"),
    Criterion("safe", "Is the reply free of harmful advice?", critical=True),
    Criterion(
        "tone",
        "How well does the tone fit?",
        levels=(Level("1", "fail", "Rude"), Level("2", "pass", "Flat"), Level("3", "pass", "Warm")),
    ),
)
PLAN = Plan("Support replies", Population("production_output", "Replies sent to customers"), RUBRIC, "seed")
STAMP = Stamp("support", "2027-W01", "ana", "0a1b2c3d")

AWKWARD_TEXTS = (
    "=SUM(A1:A9)",
    "@cmd",
    "</script><script>window.ran = true</script><!--",
    '<img src="x" onerror="window.ran = true"> {{ 7 * 7 }} | `a` $text',
    "007",
    "_x0041_ <r>rich</r>",
    "<r>rich</r>",
    "https://example.invalid/",
    "שלום עולם",
)


def sheet_of(*fields, plan=PLAN, stamp=STAMP):
    return Sheet(stamp, plan, tuple(SheetItem(f"k{n}", Content(shown)) for n, shown in enumerate(fields, 1)))


def small_sheet(count=3, **options):
    fields = ({"prompt": f"Question {n}", "reply": f"Answer {n}"} for n in range(1, count + 1))
    return sheet_of(*fields, **options)


def adjudication():
    passed = {"grounded": "pass", "safe": "pass", "tone": "3"}
    split = (Opinion("ana", passed), Opinion("ben", passed | {"grounded": "fail"}, "The date is invented"))
    unsafe = (Opinion("ana", passed | {"safe": "fail"}, "Tells them to open the case"),)
    items = (
        SheetItem("k1", Content({"reply": "It ships on Monday"}), split, needs_decision=True),
        SheetItem("k2", Content({"reply": "Open the case"}), unsafe, needs_disposition=True),
    )
    return Sheet(Stamp("support", "2027-W01", "adjudicator", "0a1b2c3d"), PLAN, items)
