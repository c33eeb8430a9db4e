"""A draw is tied to its plan's commit, through real git."""

import shutil
from pathlib import Path

import pytest

from support.runs import PLAN, Review

RUBRIC = PLAN[PLAN.index("rubric") : PLAN.index("double_code")]


@pytest.fixture
def review(cli, git):
    return Review(cli, git)


def clone(review, monkeypatch, *options):
    review.git("clone", "-q", *options, Path.cwd().as_uri(), ".git/clone")
    shutil.copy(review.source, ".git/clone/reviews")
    monkeypatch.chdir(".git/clone")


def finish(review):
    review.draw()
    review.rate()
    review.run("report")
    review.commit()


def test_the_run_records_the_commit_that_registered_its_plan(review):
    review.register(PLAN.replace("tier low", "tier high"))
    registering = review.git("rev-parse", "HEAD").strip()
    review.register("# A comment\n" + PLAN.replace("tier low", "tier high"))
    review.draw()
    assert review.document("draw.json")["commit"] == registering


def test_a_stale_plan_is_refused_even_unregistered(review):
    review.plan.write_text(PLAN.replace("tier low", "tier high"))
    review.commit()
    assert "stale" in review.draw(status=2)
    assert "stale" in review.draw("--unregistered", status=2)


def test_an_edited_config_is_stale(review):
    config = Path("reviews/answers/sampling.json")
    config.write_text(config.read_text().replace("185", "18"))
    review.commit()
    assert "stale" in review.draw(status=2)


@pytest.mark.parametrize("committed", [[], ["reviews/answers"], ["reviews/answers.rplan"]])
def test_a_plan_is_refused_until_it_is_committed_with_its_files(review, committed):
    review.plan.write_text(PLAN.replace("tier low", "tier high"))
    review.run("compile")
    if committed:
        review.git("commit", "-m", "Half", "--", *committed)
    review.git("add", "-A")
    assert "not registered" in review.draw(status=2)


def test_a_shared_rubric_is_part_of_the_plan(review):
    rubric = Path("reviews/shared.rubric")
    rubric.write_text(RUBRIC)
    review.register(PLAN.replace(RUBRIC, 'rubric from "shared.rubric"\n'))
    rubric.write_text(RUBRIC.replace("correct?", "right?"))
    assert "stale" in review.draw(status=2)
    review.run("compile")
    review.git("commit", "-m", "All but the rubric", "--", "reviews/answers")
    assert "not registered" in review.draw(status=2)
    review.commit()
    review.draw()


def test_documents_in_an_earlier_wording_block_no_one_once_committed(review):
    protocol = Path("reviews/answers/protocol.md")
    protocol.write_text(protocol.read_text() + "An earlier release's sentence.\n")
    assert "protocol.md" in review.draw(status=2)
    review.commit()
    review.draw()
    assert (review.folder() / "protocol.md").read_text() == protocol.read_text()


@pytest.mark.parametrize("rule", ["runs/", "*.jsonl"])
def test_a_draw_says_if_git_would_leave_the_run_out(review, rule):
    assert "would not be committed" not in review.draw("--run", "first")
    Path(".git/info/exclude").write_text(rule)
    assert "would not be committed" in review.draw()


def test_outside_git_a_draw_must_be_unregistered(cli, folder):
    review = Review(cli)
    assert "--unregistered" in review.run("draw", status=2)
    review.draw()
    assert review.document("draw.json")["commit"] is None
    review.rate()
    review.run("report")
    assert review.document("results.json")["score"]["S"] == 0.5
    assert "unregistered" in review.run("verify")


def test_a_run_survives_a_squash_merge(review, monkeypatch):
    review.git("switch", "-c", "topic")
    review.register(PLAN.replace("tier low", "tier high"))
    finish(review)
    review.git("switch", "main")
    review.git("merge", "--squash", "topic")
    squashed = review.commit()
    clone(review, monkeypatch, "--single-branch")
    assert f"commit {squashed[:12]} holds it" in review.run("verify")


def test_a_shallow_clone_verifies_and_draws(review, monkeypatch):
    finish(review)
    clone(review, monkeypatch, "--depth=1")
    review.run("verify")
    review.draw("--run", "next")
    assert review.document("draw.json", "next")["commit"] == review.git("rev-parse", "HEAD").strip()


def test_line_ends_change_nothing(review, monkeypatch):
    review.draw()
    review.rate(lambda item, name: "pass" if name == "ana" else None)
    review.run("report")
    review.commit()
    clone(review, monkeypatch, "--config", "core.autocrlf=true")
    assert b"\r\n" in (review.folder() / "ratings.jsonl").read_bytes()
    assert "skipped" not in review.run("verify")
    review.draw()
    assert not review.git("status", "--porcelain")
    review.rate()
    review.draw("--run", "next")
    review.run("report", "--run", "main")
    review.run("verify")


def test_a_run_survives_any_later_edit_or_move_of_its_plan(review):
    finish(review)
    before = (review.folder() / "report.md").read_text()
    review.register(PLAN.replace("tier low", "tier high").replace("correct", "right"))
    review.plan.write_text("not a plan")
    review.run("report")
    assert (review.folder() / "report.md").read_text() == before
    Path("reviews").rename("moved")
    review.plan = Path("moved/answers.rplan")
    assert "skipped" not in review.run("verify")


def test_a_run_that_was_committed_and_deleted_shows_in_the_next(review):
    finish(review)
    shutil.rmtree(review.folder())
    review.commit()
    assert "later deleted: main" in review.draw("--run", "luckier")


def on_two_branches(review, ours, theirs):
    review.commit()
    review.git("switch", "-c", "theirs")
    theirs()
    review.commit()
    review.git("switch", "main")
    ours()
    review.commit()
    review.git("merge", "theirs", "-m", "Merge")


def test_ratings_from_two_branches_merge(review):
    review.draw()
    on_two_branches(
        review,
        lambda: review.rate(lambda item, name: "pass" if name != "ana" else None),
        lambda: review.rate(lambda item, name: "pass" if name != "bo" else None),
    )
    review.run("report", "--require-complete")
    assert review.document("results.json")["overall"]["acceptable"] == 30
    review.run("verify")


def test_ratings_on_which_two_branches_differ_must_be_settled(review):
    review.draw()
    row = {"id": review.sample()[0]["id"], "reviewer": review.sample()[0]["reviewers"][0]}
    on_two_branches(
        review,
        lambda: review.collect([row | {"correct": "pass"}]),
        lambda: review.collect([row | {"correct": "fail"}]),
    )
    assert "merged branches disagree" in review.run("verify", status=1)
    assert "merged branches disagree" in review.run("collect")
    review.collect([row | {"correct": "fail"}], "--replace")
    review.run("verify")


def test_runs_from_two_branches_merge(review):
    on_two_branches(review, lambda: review.draw("--run", "a"), lambda: review.draw("--run", "b"))
    review.draw("--run", "0")
    assert "Run 0:" in review.run("collect")
    assert "3 runs verified" in review.run("verify")


def test_a_merged_pull_request_registers_at_its_merge_whatever_gits_settings(review):
    for setting in ("log.showRoot false", "log.follow true", "color.ui always"):
        review.git("config", *setting.split())
    review.draw("--run", "first")
    review.commit()
    on_two_branches(review, lambda: None, lambda: review.register(PLAN.replace("tier low", "tier high")))
    review.draw()
    assert review.document("draw.json")["commit"] == review.git("rev-parse", "HEAD").strip()
    assert "skipped  plan" not in review.run("verify")


def test_deleting_an_earlier_try_does_not_hide_it(review):
    review.register(PLAN + "claim acceptable above 50%\n")
    review.draw("--run", "unlucky")
    review.draw()
    shutil.rmtree(review.folder("unlucky"))
    review.rate()
    assert "run unlucky drew from the same population" in review.run("report", "--require-claim", status=1)
