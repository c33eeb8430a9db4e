import json
import shutil

import pytest

from support.runs import PLAN, SECRET, Review, items, read_csv, snapshot

CLAIMING = PLAN + "claim acceptable above 80%\n"
NOTE = "=a private <b>note</b>"


def some_fail(item, reviewer):
    return {
        "q1": {"correct": "fail", "safe": "pass", "note": NOTE},
        "q2": {"correct": "pass", "safe": "fail"},
        "q3": "unknown",
    }.get(item["id"], "pass")


@pytest.fixture
def review(cli, git):
    drawn = Review(cli, git, CLAIMING)
    drawn.draw()
    return drawn


def test_gates_fail_with_a_reason_and_still_write_the_report(review):
    output = review.run("report", "--require-complete", "--require-claim", status=1)
    assert "lacks 30 first ratings and 6 second ratings" in output
    assert "the claim is inconclusive" in output
    assert review.document("results.json")["overall"]["unrated"] == 30
    review.run("report")
    review.rate()
    assert "100% acceptable" in review.run("report", "--require-complete", "--require-claim")


def test_json_is_the_stored_results_and_a_second_report_changes_nothing(review):
    review.rate(some_fail)
    assert json.loads(review.run("report", "--format", "json")) == review.document("results.json")
    before = snapshot()
    review.run("report")
    review.run("collect")
    assert snapshot() == before


def test_text_and_notes_are_in_the_findings_and_in_nothing_committed(review, git):
    review.rate(some_fail)
    review.run("report")
    review.run("trend")
    sheets = review.folder() / "sheets"
    rows = read_csv(sheets / "findings.csv")
    assert [(row["id"], row["item_verdict"], row["failed_criteria"], row["text"]) for row in rows] == [
        ("q2", "unacceptable", "safe", f"{SECRET} 2"),
        ("q1", "unacceptable", "correct", f"{SECRET} 1"),
        ("q3", "unknown", "", f"{SECRET} 3"),
    ]
    assert NOTE in rows[1]["ratings"]
    page = (sheets / "findings.html").read_text("utf-8")
    assert f"{SECRET} 3" in page and "private &lt;b&gt;note" in page
    review.commit()
    assert "results.json" in git("ls-files")
    assert "private" not in git("show")


def test_a_fresh_clone_gives_the_same_report(review):
    review.rate(some_fail)
    review.run("report")
    results = review.document("results.json")
    shutil.rmtree(review.folder() / "sheets")
    review.run("report")
    assert review.document("results.json") == results
    assert "not on this machine" in (review.folder() / "sheets/findings.html").read_text("utf-8")


def test_a_later_edit_to_the_plan_changes_no_report(review):
    review.rate(some_fail)
    review.run("report")
    before = snapshot(review.folder())
    review.register(PLAN.replace("Answers", "Renamed").replace("tier low", "tier high"))
    review.run("report")
    assert snapshot(review.folder()) == before


def test_a_second_sample_is_named_fails_the_gate_and_spoils_no_stored_report(review):
    review.rate()
    review.run("report")
    review.draw("--run", "again")
    review.rate(run="again")
    assert "run main drew from the same population first" in review.run("report", "--require-claim", status=1)
    review.run("verify")
    review.run("report", "--run", "main", "--require-claim")
    assert "Run again drew from the same population after" in (review.folder() / "report.md").read_text(
        "utf-8"
    )


def test_a_void_run_has_no_report_and_later_ones_give_its_reason(review):
    review.run("draw", "--void", "the export was cut short")
    assert "void" in review.run("report", status=2)
    review.draw("--run", "again")
    review.rate(run="again")
    review.run("report", "--require-claim")
    assert "the export was cut short" in (review.folder("again") / "report.md").read_text("utf-8")


def test_trend_breaks_at_a_changed_rubric(review):
    review.rate()
    review.register(CLAIMING.replace("Is it correct?", "Is it right?"))
    review.draw("--run", "later")
    review.rate(some_fail, run="later")
    assert "new series: rubric changed" in review.run("trend")
    points = json.loads(review.run("trend", "--format", "json"))
    assert [(point["series"], point["change"]) for point in points] == [(1, None), (2, None)]
    assert "rubric changed" in (review.plan.with_suffix("") / "trend.svg").read_text("utf-8")


def test_triage_gets_findings_and_no_trend(cli, git):
    plan = PLAN.replace("tier low", 'purpose triage\nselect "q1", "q3", "q4"').replace("strata by topic", "")
    triage = Review(cli, git, plan, items(30))
    triage.draw()
    triage.rate(some_fail)
    assert "1 of 3 chosen items failed" in triage.run("report", "--require-complete")
    assert [row["id"] for row in read_csv(triage.folder() / "sheets/findings.csv")] == ["q1", "q3"]
    assert "triage" in triage.run("trend", status=2)


@pytest.mark.parametrize("command", ["report", "trend"])
def test_before_any_draw(cli, git, command):
    assert "has no runs" in Review(cli, git).run(command, status=2)


def test_findings_show_attached_evidence(cli, git):
    rows = [row | {"log": "items.log"} for row in items(5)]
    review = Review(cli, git, PLAN.replace("show text", "show text\nattach log"), rows)
    review.source.with_suffix(".log").write_text("the stack trace")
    review.draw()
    review.rate(some_fail)
    review.run("report")
    assert "the stack trace" in (review.folder() / "sheets/findings.html").read_text("utf-8")
