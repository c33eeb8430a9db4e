import json
import os
import shutil
from pathlib import Path

import pytest

from reviewplan.adapters.runs.store import RunFolder, load_run
from support.runs import PLAN, SECRET, Review, items, read_csv, snapshot, write_csv

PASS = {"correct": "pass", "safe": "pass"}


@pytest.fixture
def review(cli, git):
    review = Review(cli, git)
    review.draw()
    return review


@pytest.fixture
def row(review):
    """The start of a row, for an item with one reviewer, who is ana."""
    return {
        "id": next(item["id"] for item in review.sample() if item["reviewers"] == ["ana"]),
        "reviewer": "ana",
    }


def standing(review):
    return {(one.id, one.reviewer): one.cells for one in load_run(RunFolder(review.folder())).ratings}


def owed(review):
    work = json.loads(review.run("collect", "--format", "json"))["runs"][0]["workload"]
    by_reviewer = {share["reviewer"]: share["owed"] for share in work["reviewers"]}
    return by_reviewer | {"decisions": work["decisions_owed"], "dispositions": work["dispositions_owed"]}


def test_sheets_filled_in_place_are_collected_once(review):
    review.fill("ana.csv", **PASS, note="Fine")
    assert "12 new ratings" in review.run("collect")
    before = snapshot()
    assert "no new ratings" in review.run("collect")
    assert snapshot() == before
    assert owed(review) == {"ana": 0, "bo": 12, "chen": 12, "decisions": 0, "dispositions": 0}


def test_a_blank_never_erases_a_rating(review, row):
    review.collect([row | {"correct": "fail", "safe": ""}])
    assert owed(review)["ana"] == 12
    review.collect([row | {"correct": "", "safe": "pass"}], "--replace")
    assert standing(review) == {(row["id"], "ana"): {"correct": "fail", "safe": "pass"}}
    assert owed(review)["ana"] == 11


def test_good_rows_are_kept_and_each_bad_one_is_named(review, row):
    other = next(item for item in review.sample() if item["id"] != row["id"])
    rows = [
        row | PASS,
        {"id": other["id"], "reviewer": "bo", "correct": "maybe"},
        {"item": "XX2XX2XX", "reviewer": "bo"} | PASS,
        {"id": other["id"]} | PASS,
        {"id": row["id"], "item": other["item"], "reviewer": "chen"} | PASS,
        {"id": other["id"], "reviewer": f"{SECRET} " * 9} | PASS,
    ]
    printed = review.collect(rows, status=1)
    assert [f"returned.csv, row {number}" in printed for number in range(2, 8)] == [False] + [True] * 5
    assert standing(review) == {(row["id"], "ana"): PASS}


def test_items_outside_the_sample_are_named_and_not_counted(review, row):
    assert "not counted: q999" in review.collect([row | PASS | {"id": "q999"}])
    assert not review.ratings()


def test_codes_and_names_are_read_whatever_their_case(review):
    item = review.sample()[0]
    review.collect([{"item": f" {item['item'].lower()}", "reviewer": item["reviewers"][0].upper()} | PASS])
    assert standing(review) == {(item["id"], item["reviewers"][0]): PASS}


def test_anyone_else_fills_an_empty_place_or_is_kept_uncounted(review, row):
    assert "no items were assigned to eli" in review.collect([row | PASS | {"reviewer": "eli"}])
    assert owed(review)["ana"] == 11
    assert "kept but not counted" in review.collect([row | PASS])


def test_a_changed_rating_needs_replace_and_the_earlier_stays_on_record(review, row):
    review.collect([row | PASS])
    assert "correct from pass to fail" in review.collect([row | {"correct": "fail"}], status=1)
    assert "1 replaced" in review.collect([row | {"correct": "fail"}], "--replace")
    review.collect([row | {"correct": "fail"}], "--replace")
    assert "from fail to pass" in review.collect([row | PASS], status=1)
    review.collect([row | PASS], "--replace")
    assert [line["levels"]["correct"] for line in review.ratings()] == ["pass", "fail", "pass"]


@pytest.mark.parametrize("flags", [[], ["--replace"]])
def test_an_old_sheet_neither_fails_nor_undoes_a_replacement(review, row, flags):
    old = review.fill("ana.csv", **PASS)
    review.run("collect")
    review.collect([row | {"correct": "fail"}], "--replace")
    assert "since replaced" in review.run("collect", *flags)
    for files in ([old, "returned.csv"], ["returned.csv", old]):
        review.run("collect", *files, *flags)
    assert standing(review)[row["id"], "ana"] == {"correct": "fail", "safe": "pass"}


def test_a_sheet_that_is_changed_where_it_lies_and_changed_back_needs_replace_each_time(review, row):
    review.fill("ana.csv", **PASS)
    review.run("collect")
    for old, new in [("pass", "fail"), ("fail", "pass")]:
        review.fill("ana.csv", correct=new)
        for _ in range(2):
            assert f"correct from {old} to {new}" in review.run("collect", status=1)
        assert "12 replaced" in review.run("collect", "--replace")
        assert standing(review)[row["id"], "ana"]["correct"] == new


def test_the_later_of_two_downloads_is_the_change_whatever_their_names(review, row):
    files = [write_csv("r (1).csv", [row | {"correct": "fail"}]), write_csv("r.csv", [row | PASS])]
    os.utime("r.csv", (0, 0))
    assert "r (1).csv, row 2: it changes" in review.run("collect", *files, status=1)
    for _ in range(2):
        review.run("collect", *files, "--replace")
    assert [line["levels"]["correct"] for line in review.ratings()] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Ayşe", "cp1254"), ("王伟", "gbk"), ("José", "mac_roman"), ("Łukasz", "cp1252")]
)
def test_a_garbled_name_is_never_taken_for_a_stand_in(cli, git, name, encoding):
    review = Review(cli, git)
    review.draw("--reviewer", name, "--reviewer", "bo")
    table = "id,reviewer,correct,safe\n" + "".join(f"q{n},{name},pass,pass\n" for n in range(30))
    Path("returned.csv").write_text(table, encoding, "replace")
    assert "CSV UTF-8" in review.run("collect", "returned.csv", status=1)
    Path("returned.csv").write_text(table, "utf-8")
    review.run("collect", "returned.csv")
    assert {line["reviewer"] for line in review.ratings()} == {name}


@pytest.mark.parametrize(
    "table",
    [
        "id,reviewer,safe\né1,ana,pass",
        "id,reviewer,safe,sûr\nq1,ana,,pass",
        "id,reviewer,sûr\nq1,ana,pass",
        "id,reviewer,safe\nq1,ana,sûr",
    ],
    ids=["id", "criterion", "only criterion", "level"],
)
def test_other_garbled_words_are_named_with_the_cause(cli, git, table):
    rows = [*items(29), {"id": "é1", "topic": "law", "text": "x"}]
    review = Review(cli, git, PLAN.replace("criterion correct", "criterion sûr"), rows)
    review.draw()
    Path("returned.csv").write_text(table, "mac_roman")
    result = cli("collect", review.plan, "returned.csv")
    assert result.exit_code and "CSV UTF-8" in result.output
    assert not review.ratings()


def test_the_adjudicator_decides_and_disposes(review):
    disputed = next(item for item in review.sample() if len(item["reviewers"]) == 2)
    unsafe = next(item for item in review.sample() if len(item["reviewers"]) == 1)

    def level(item, name):
        if item == disputed and name == item["reviewers"][1]:
            return PASS | {"correct": "fail", "note": "Off by one"}
        return PASS | ({"safe": "fail"} if item == unsafe else {})

    assert "adjudicator.csv to dee" in review.rate(level)
    sheet = review.folder() / "sheets/adjudicator.csv"
    assert {line["item"] for line in read_csv(sheet)} == {disputed["item"], unsafe["item"]}
    assert "Off by one" in sheet.read_text()
    assert owed(review) == {"ana": 0, "bo": 0, "chen": 0, "decisions": 1, "dispositions": 1}

    review.collect([{"id": disputed["id"], "reviewer": "Dee"} | PASS])
    assert [line["item"] for line in read_csv(sheet)] == [unsafe["item"]]
    review.fill("adjudicator.csv", disposition="tracked", ticket="QA-7")
    assert "Nothing is owed" in review.run("collect")
    assert standing(review)[unsafe["id"], "adjudicator"] == {"disposition": "tracked", "ticket": "QA-7"}
    review.run("report", "--require-complete")


def test_an_adjudicators_begun_sheet_is_kept_and_new_items_go_on_another(review):
    first, second = [item for item in review.sample() if len(item["reviewers"]) == 1][:2]
    review.rate(lambda item, _: {"safe": "fail"} if item == first else None)
    begun = review.fill("adjudicator.csv", note="Thinking")
    before = begun.read_bytes()
    assert "adjudicator.2.csv" in review.rate(lambda item, _: {"safe": "fail"} if item == second else None)
    assert begun.read_bytes() == before
    assert [line["item"] for line in read_csv(begun.with_name("adjudicator.2.csv"))] == [second["item"]]


def test_only_the_adjudicator_gives_a_disposition(review, row):
    assert "only the adjudicator" in review.collect(
        [row | {"safe": "fail", "disposition": "accepted"}], status=1
    )
    assert owed(review)["dispositions"] == 1


def test_an_adjudicator_who_also_reviews_has_two_names(cli, git):
    review = Review(cli, git)
    review.draw("--adjudicator", "ana")
    review.rate()
    assert {line["reviewer"] for line in review.ratings()} == {"ana", "bo", "chen"}


def test_no_note_is_lost_or_repeated(review, row):
    for note in ("Wrong", "Wrong year", "Rude too", "Wrong"):
        review.collect([row | {"correct": "", "note": note}])
    assert RunFolder(review.folder()).private.notes() == {(row["id"], "ana"): "Wrong year\nRude too"}


def test_a_late_renamed_sheet_lands_in_its_own_run(review):
    late = shutil.move(review.fill("ana.csv", **PASS), "returned-bo.csv")
    review.register(PLAN.replace("criterion correct", "criterion right"))
    review.draw("--run", "next")
    assert "Run main: 12 new ratings" in review.run("collect", late, "--run", "next")
    assert {line["reviewer"] for line in review.ratings()} == {"ana"}
    assert not review.ratings("next")


def test_with_several_runs_a_file_must_show_its_own(review, row):
    review.draw("--run", "next")
    assert "--run with next or main" in review.collect([row | PASS], status=2)
    assert "did you mean main" in review.collect([row | PASS], "--run", "mian", status=2)
    write_csv(review.folder("next") / "sheets/mine.csv", [row | PASS])
    assert "Run next: 1 new rating" in review.run("collect")


def test_a_sheet_of_another_draw_is_refused(review):
    sheet = shutil.move(review.fill("ana.csv", **PASS), "returned.csv")
    shutil.rmtree(review.folder())
    write_csv(review.source, items(31))
    review.draw()
    assert "another draw" in review.run("collect", sheet, status=2)


def test_an_unusable_file_does_not_hold_up_the_rest(review, row):
    Path("returned").mkdir()
    write_csv("returned/good.csv", [row | PASS])
    Path("returned/broken.xlsx").write_text("not a workbook")
    Path("returned/~$open.xlsx").write_text("a spreadsheet's lock")
    printed = review.run("collect", "returned", status=1)
    assert "broken.xlsx" in printed and "open.xlsx" not in printed and "1 new rating" in printed


def test_the_findings_are_not_taken_for_ratings(review):
    review.rate(lambda *_: "fail")
    review.run("report")
    review.run("collect")
    assert "no new ratings" in review.run("collect", *review.folder().glob("sheets/*.csv"))


def test_a_returned_file_with_text_is_named_if_git_would_pick_it_up(review, row):
    sheet = shutil.copy(review.fill("ana.csv", **PASS), "from ana.csv")
    assert "text or notes in from ana.csv" in review.run("collect", sheet)
    assert "text or notes" not in review.run("collect", write_csv("bare.csv", [row | PASS]))
    assert "text or notes" not in review.collect([row | PASS | {"note": "Ignored by git"}])


def test_collect_works_on_a_fresh_clone(review):
    shutil.rmtree(review.folder() / "sheets")
    assert "no filled sheet" in review.run("collect")
    assert "needs the items' text" in review.rate(
        lambda *_: {"correct": "pass", "safe": "fail", "note": SECRET}
    )
    assert "sheets" not in review.git("status", "--porcelain", "--untracked-files=all")
    review.draw()
    assert len(read_csv(review.folder() / "sheets/adjudicator.csv")) == 30


def test_a_file_with_no_reviewer_at_all_gets_one_message(review):
    printed = review.collect(({"id": item["id"]} | PASS for item in review.sample()), status=2)
    assert printed.count("whose rating") == 1


def test_the_adjudicator_decides_between_the_two_ratings_that_count(review):
    item = next(item for item in review.sample() if len(item["reviewers"]) == 2)
    names = [*item["reviewers"], "eli"]
    levels = ("pass", "fail", "fail")
    review.collect(
        {"id": item["id"], "reviewer": name, "correct": level, "safe": "pass", "note": f"Said by {name}"}
        for name, level in zip(names, levels, strict=True)
    )
    sheet = (review.folder() / "sheets/adjudicator.csv").read_text()
    assert [f"Said by {name}" in sheet for name in names] == [True, True, False]
