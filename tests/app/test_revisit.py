"""`draw` on a run that exists."""

import shutil
from pathlib import Path

import pytest

from reviewplan.adapters.runs.store import RunFolder
from support.runs import PLAN, SECRET, Review, items, read_csv, snapshot, write_csv


@pytest.fixture
def review(cli, git):
    review = Review(cli, git)
    review.draw()
    return review


def codes(review, sheet):
    return {row["item"] for row in read_csv(review.folder() / "sheets" / sheet)}


def test_drawing_again_restores_missing_sheets_and_touches_nothing_else(review):
    review.fill("ana.csv", correct="pass")
    before = snapshot()
    assert "No sheet is missing" in review.draw()
    (review.folder() / "sheets/bo.csv").unlink()
    assert "Wrote bo.csv in" in review.draw()
    assert {name: data for name, data in snapshot().items() if "/." not in name} == {
        name: data for name, data in before.items() if "/." not in name
    }


def test_a_fresh_clone_gets_the_same_sheets_though_the_plan_has_changed(review):
    before = snapshot(review.folder())
    review.register(PLAN.replace("Is it correct?", "Is it right?").replace("show text", "show topic"))
    shutil.rmtree(review.folder() / "sheets")
    assert "plan has changed" in review.run("draw")
    assert snapshot(review.folder()) == before


def test_sheets_come_back_after_the_source_has_gone(review):
    sheet = review.folder() / "sheets/bo.csv"
    before = sheet.read_bytes()
    sheet.unlink()
    review.source.unlink()
    review.draw()
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (items(31), "has 31 items, and had 30"),
        ([*items(29), {"id": "q29", "topic": "law", "text": "x"}], "other counts in law and maths"),
        ([*items(29), {"id": "z", "topic": "maths", "text": "x"}], "other ids"),
        ([*items(29), {"id": "q29", "topic": "maths", "text": "x"}], "other text"),
    ],
)
def test_a_different_population_is_refused(review, rows, words):
    write_csv(review.source, rows)
    before = snapshot()
    assert words in review.draw(status=2)
    assert snapshot() == before


def test_other_reviewers_are_refused(review):
    assert "--reassign" in review.draw("--reviewer", "x", "--reviewer", "y", status=2)


def test_reassign_hands_on_only_unrated_items(review):
    hers = [item for item in review.sample() if "ana" in item["reviewers"]]
    review.rate(lambda item, name: "pass" if name == "ana" and item in hers[:4] else None)
    review.source.unlink()
    assert "8 unrated items went from ana to eli" in review.draw("--reassign", "ANA=eli")
    assert codes(review, "eli.csv") == {item["item"] for item in hers[4:]}
    assert codes(review, "ana.csv") == {item["item"] for item in hers[:4]}
    review.rate()
    review.run("report", "--require-complete")
    assert review.document("results.json")["score"]["S"] == 1
    assert "went from ana to eli" in (review.folder() / "report.md").read_text()
    review.run("verify")


def test_reassign_never_gives_one_person_both_ratings_or_overwrites_a_sheet(review):
    shared = [item for item in review.sample() if set(item["reviewers"]) == {"ana", "bo"}]
    edited = {name: review.fill(name, note="begun").read_bytes() for name in ("ana.csv", "bo.csv")}
    assert f"ana keeps {len(shared)} item" in review.draw("--reassign", "ana=bo")
    assert [item for item in review.sample() if "ana" in item["reviewers"]] == shared
    assert len(codes(review, "bo.2.csv") - codes(review, "bo.csv")) == 12 - len(shared)
    assert {name: (review.folder() / "sheets" / name).read_bytes() for name in edited} == edited
    review.draw("--reassign", "ana=chen", "--reassign", "bo=ana")
    assert all(len(set(item["reviewers"])) == len(item["reviewers"]) for item in review.sample())
    review.run("verify")


def test_a_stand_in_is_not_handed_the_items_other_rating(review):
    item = next(item for item in review.sample() if len(item["reviewers"]) == 2)
    review.collect([{"id": item["id"], "reviewer": "Eli", "correct": "pass", "safe": "pass"}])
    review.draw("--reassign", f"{item['reviewers'][1]}=eli")
    assert item in review.sample()


@pytest.mark.parametrize(("pair", "words"), [("zed=bo", "not a reviewer"), ("bo=BO", "one person")])
def test_a_wrong_handover_changes_nothing(review, pair, words):
    before = snapshot()
    assert words in review.draw("--reassign", "ana=eli", "--reassign", pair, status=2)
    assert snapshot() == before


def test_a_void_run_takes_no_ratings_and_later_reports_give_the_reason(review):
    review.run("report")
    assert "needs a reason" in review.draw("--void", " ", status=2)
    review.draw("--void", "The export was cut short")
    assert "set aside" in review.draw(status=2)
    assert "set aside" in review.run("collect", review.fill("ana.csv", correct="pass"), status=2)
    review.draw("--run", "second")
    review.rate(run="second")
    review.run("report")
    assert "The export was cut short" in (review.folder("second") / "report.md").read_text()
    assert "cannot be set aside" in review.draw("--void", "It looks bad", status=2)
    review.run("verify")


def test_sheets_dir_keeps_all_text_outside_the_repository(cli, git, tmp_path_factory):
    review, outside = Review(cli, git), tmp_path_factory.mktemp("outside")
    review.draw("--sheets-dir", outside)
    sheet = outside / "answers/main/ana.csv"
    write_csv(sheet, [row | {"correct": "pass", "safe": "fail", "note": SECRET} for row in read_csv(sheet)])
    assert "12 new ratings" in review.run("collect")
    review.run("report")
    assert not [name for name, data in snapshot("reviews/answers").items() if SECRET.encode() in data]
    assert {"adjudicator.csv", "findings.html"} <= {path.name for path in sheet.parent.iterdir()}

    shutil.rmtree(review.folder())
    write_csv(review.source, items(31))
    assert "another draw" in review.draw("--sheets-dir", outside, status=2)
    assert SECRET in read_csv(sheet)[0]["note"]


def test_notes_follow_the_sheets_to_a_new_folder(review):
    review.rate(lambda *_: {"correct": "pass", "note": "kept"})
    review.draw("--sheets-dir", "elsewhere")
    private = RunFolder(review.folder()).private
    assert private.path == Path("elsewhere/answers/main").resolve()
    assert list(private.notes().values()) == ["kept"] * 36
