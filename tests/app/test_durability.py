"""A command that is killed, or meets a full disk, at each of its writes in turn; and commands that race."""

import itertools
import shutil
import signal
from pathlib import Path

import pytest

from reviewplan.adapters.runs.store import RunFolder, load_run
from support import faults
from support.runs import PLAN, SECRET, Review, items, snapshot, write_csv

NOTE = "private-note"
EXPECTED = {"kill": -signal.SIGKILL, "full": 2, "size": 2}
each_fault = pytest.mark.parametrize("fault", EXPECTED)


@pytest.fixture
def review(cli, git):
    return Review(cli, git, PLAN.replace("strata by topic\n", "").replace(", chen", ""), items(8))


def visible(files):
    return {name: data for name, data in files.items() if not name.endswith(".tmp")}


def interruptions(review, arguments, fault):
    """Yields once after each interruption, having checked that git would pick up nothing private."""
    before = shutil.copytree("reviews", ".git/before")
    points = (4**n for n in itertools.count()) if fault == "size" else itertools.count(1)
    for count, at in enumerate(points):
        shutil.rmtree("reviews")
        shutil.copytree(before, "reviews")
        status = faults.run([arguments[0], review.plan, *arguments[1:]], fault=fault, at=at)
        if status == 0:
            assert count >= 4
            return
        assert status == EXPECTED[fault]
        for name in review.git("ls-files", "--others", "--modified", "--exclude-standard").splitlines():
            data = Path(name).read_text()
            assert SECRET not in data and NOTE not in data
            assert not name.endswith((".tmp", "lock"))
        yield


def outcome(review, arguments):
    """The files that the command leaves when nothing goes wrong. The folder is then as it was."""
    before = shutil.copytree("reviews", ".git/untouched")
    review.run(*arguments)
    files = snapshot("reviews")
    shutil.rmtree("reviews")
    shutil.move(before, "reviews")
    return files


@each_fault
def test_a_draw_is_whole_or_absent(review, fault):
    arguments = ["draw", "--sheets", "csv"]
    whole = outcome(review, arguments)
    for _ in interruptions(review, arguments, fault):
        assert not review.folder().exists()
    assert snapshot("reviews") == whole


def test_a_killed_draw_does_not_stand_in_the_way_of_the_next(review):
    arguments = ["draw", "--sheets", "csv"]
    whole = outcome(review, arguments)
    assert faults.run(["draw", review.plan], fault="kill", at=20) == -signal.SIGKILL
    assert any(Path("reviews/answers/.work/scratch").iterdir())
    review.run(*arguments)
    assert snapshot("reviews") == whole


@each_fault
def test_collect_loses_no_rating_or_note(review, fault):
    review.draw()
    first, *rest = (
        {
            "id": item["id"],
            "reviewer": name,
            "correct": "pass",
            "safe": "fail",
            "note": f"{NOTE} {item['id']}",
        }
        for item in review.sample()
        for name in item["reviewers"]
    )
    review.collect([first])
    arguments = ["collect", write_csv("returned.csv", rest)]
    whole = outcome(review, arguments)
    folder = RunFolder(review.folder())
    for _ in interruptions(review, arguments, fault):
        stored = len(load_run(folder).ratings)
        assert stored in {1, 1 + len(rest)}
        assert len(folder.private.notes()) >= stored
        review.run(*arguments)
        assert (
            visible(snapshot("reviews")).items()
            >= {
                name: data
                for name, data in whole.items()
                if not name.endswith(("adjudicator.csv", ".handouts.jsonl"))
            }.items()
        )
        assert whole[str(review.folder() / "sheets/adjudicator.csv")] in snapshot("reviews").values()


@pytest.mark.parametrize("change", [["--reassign", "ana=eli"], ["--void", "A wrong export"]])
def test_a_killed_change_to_a_run_can_be_finished(review, change):
    review.draw()
    review.commit()
    arguments = ["draw", *change]
    whole = outcome(review, arguments)
    for _ in interruptions(review, arguments, "kill"):
        load_run(RunFolder(review.folder()))
        review.run(*arguments)
        assert visible(snapshot("reviews")) == whole


def test_a_killed_report_can_be_written_again(review):
    review.draw()
    review.rate(lambda *_: {"correct": "fail", "safe": "pass", "note": NOTE})
    whole = outcome(review, ["report"])
    for _ in interruptions(review, ["report"], "kill"):
        assert visible(snapshot("reviews")).items() <= whole.items()
    assert snapshot("reviews") == whole


def test_an_ignore_file_that_was_cut_short_is_mended_before_any_note_is_written(review):
    review.draw()
    (review.folder() / "sheets/.gitignore").write_text("")
    review.rate(lambda *_: {"correct": "pass", "note": NOTE})
    assert "sheets" not in review.git("status", "--porcelain", "--untracked-files=all")


def test_collects_at_once_lose_nothing(review):
    review.draw()
    rows = [
        {"id": item["id"], "reviewer": item["reviewers"][0], "correct": "pass", "safe": "fail", "note": NOTE}
        for item in review.sample()
    ]
    files = [write_csv(f"returned-{n}.csv", [row, rows[0]]) for n, row in enumerate(rows)]
    assert faults.at_once([["collect", review.plan, file] for file in files]) == [0] * 8
    assert sorted(rating["id"] for rating in review.ratings()) == sorted(row["id"] for row in rows)
    assert len(RunFolder(review.folder()).private.notes()) == 8
    review.run("verify")


def test_draws_at_once_get_a_number_each(review):
    assert faults.at_once([["draw", review.plan, "--run", name] for name in "aabc"]) == [0] * 4
    assert sorted(review.document("draw.json", name)["sequence"] for name in "abc") == [1, 2, 3]
