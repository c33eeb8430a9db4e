import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from reviewplan.adapters.runs.lines import as_lines
from reviewplan.adapters.runs.store import RunFolder, load_run
from reviewplan.base.records import json_document
from reviewplan.review import seals
from reviewplan.review.results import METHOD
from support.runs import Review, items, snapshot, write_csv


@pytest.fixture
def review(cli, git):
    review = Review(cli, git)
    review.draw()
    review.rate(lambda item, _: {"correct": "fail", "safe": "unknown"} if item["id"] == "q7" else "pass")
    return review


def edit(review, name, old, new):
    path = review.folder() / name
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_an_untouched_run_passes_and_nothing_is_written(review, cli):
    review.run("report")
    before = snapshot()
    result = cli("verify", "--format", "json")
    (run,) = json.loads(result.output)
    assert result.exit_code == 0 and run["ok"]
    assert [check["status"] for check in run["checks"]] == ["passed"] * 5
    assert snapshot() == before


EDITS = [
    ("ratings.jsonl", '"correct":"fail"', '"correct":"pass"'),
    ("ratings.jsonl", '"safe":"unknown"', '"safe":"pass"'),
    ("ratings.jsonl", '"reviewer":"ana"', '"reviewer":"bo"'),
    ("ratings.jsonl", '"levels"', '"note":"x","levels"'),
    ("ratings.jsonl", "\n", "\n<<<<<<< HEAD\n"),
    ("sample.jsonl", '"id":"q7"', '"id":"q77"'),
    ("sample.jsonl", '"law"', '"maths"'),
    ("sample.jsonl", '["ana"]', '["bo"]'),
    ("sample.jsonl", "{", "["),
    ("draw.json", '"population": 10', '"population": 11'),
    ("draw.json", '"out_of_scope": 0', '"out_of_scope": 1'),
    ("draw.json", '"format": 1', '"format": 2'),
    ("sampling.json", "Is it safe?", "Is it nice?"),
    ("protocol.md", "Is it safe?", "Is it nice?"),
    ("report-skeleton.md", "Answers", "Other"),
]


def test_an_edit_before_any_report_is_caught(review):
    for name, old, new in EDITS:
        before = (review.folder() / name).read_bytes()
        edit(review, name, old, new)
        assert name in review.run("verify", status=1)
        (review.folder() / name).write_bytes(before)
    review.run("verify")


def test_no_command_builds_on_an_edited_rating(review):
    edit(review, *EDITS[0])
    for command in ("report", "collect"):
        assert "rating of q7 was edited" in review.run(command, status=2)


def test_an_edited_or_missing_file_of_a_report_is_caught(review):
    review.run("report")
    edits = [
        ("results.json", '"acceptable": 29', '"acceptable": 30'),
        ("results.json", '"complete": true', '"complete": false'),
        ("results.json", '"method"', '"extra": 1, "method"'),
        ("results.json", '"method"', '"methods"'),
        ("report.md", "96.", "99."),
        ("report.html", "96.", "99."),
        *((figure.name, "<svg", "<svg opacity='0'") for figure in review.folder().glob("*.svg")),
    ]
    for name, old, new in edits:
        before = (review.folder() / name).read_bytes()
        edit(review, name, old, new)
        assert name in review.run("verify", status=1)
        (review.folder() / name).unlink()
        assert name in review.run("verify", status=1)
        (review.folder() / name).write_bytes(before)


@pytest.mark.parametrize("name", ["draw.json", "sample.jsonl", "sampling.json", "protocol.md"])
def test_a_missing_file_is_caught(review, name):
    (review.folder() / name).unlink()
    assert name in review.run("verify", status=1)


def test_a_whole_collect_that_was_removed_shows_in_gits_history(review):
    ratings = review.folder() / "ratings.jsonl"
    before = ratings.read_bytes()
    review.collect([{"id": "q1", "reviewer": "eli", "correct": "fail"}])
    review.commit()
    ratings.write_bytes(before)
    review.commit()
    assert "lacks 1 line" in review.run("verify", status=1)


def reseal(review, change):
    """Edits a run as someone would who has read the code."""
    run = change(load_run(RunFolder(review.folder())))
    draw = seals.sealed(replace(run.draw, sample_digest=seals.sample_digest(run.sample)))
    (review.folder() / "draw.json").write_text(json_document(draw))
    (review.folder() / "sample.jsonl").write_bytes(as_lines(run.sample))


def with_first(run, **changes):
    return replace(run, sample=(replace(run.sample[0], **changes), *run.sample[1:]))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda run: with_first(run, id="q99"), "keys that the seed does not give"),
        (lambda run: with_first(run, reviewers=("eli",)), "codes or reviewers"),
        (lambda run: replace(run, sample=run.sample[1:]), "other counts"),
        (lambda run: replace(run, draw=replace(run.draw, seed="lucky")), "the seed lucky"),
        (lambda run: replace(run, draw=replace(run.draw, plan_digest="0" * 64)), "does not hold the plan"),
    ],
)
def test_new_seals_do_not_hide_an_edit(review, change, words):
    reseal(review, change)
    review.source.unlink()
    assert words in review.run("verify", status=1)


def test_a_renamed_run_is_caught(review):
    review.folder().rename(review.folder("other"))
    assert "holds the run main" in review.run("verify", status=1)


def test_a_report_is_out_of_date_after_more_ratings_but_not_after_another_run(review):
    review.run("report")
    review.draw("--run", "next")
    review.run("verify")
    review.collect([{"id": "q1", "reviewer": "eli", "correct": "fail", "safe": "pass"}], "--run", "main")
    assert "out of date" in review.run("verify", status=1)


def test_an_older_method_has_its_counts_checked_and_both_intervals_printed(review):
    review.run("report")
    path = review.folder() / "results.json"
    results = review.document("results.json") | {"method": METHOD - 1}
    results["overall"]["lower"] = 0.5
    path.write_text(json.dumps(results))
    edit(review, "report.md", "96.", "about 96.")
    assert f"gave 50.0% to 96.7%, and method {METHOD} gives 96.6% to 96.7%" in review.run("verify")
    path.write_text(json.dumps(results | {"method": METHOD + 1}))
    assert "upgrade" in review.run("verify", status=1)
    results["strata"][0]["acceptable"] += 1
    path.write_text(json.dumps(results))
    assert "other counts" in review.run("verify", status=1)


def test_the_source_is_drawn_again_where_it_is_at_hand(review):
    shutil.move(review.source, "returned-items.csv")
    assert "not at hand" in review.run("verify")
    assert "same sample" in review.run("verify", "--source", "returned-items.csv")
    assert "absent.csv" in review.run("verify", "--source", "absent.csv", status=2)
    write_csv(review.source, items(29))
    assert "has 29 items, and had 30" in review.run("verify", status=1)
    Path(review.source).write_text("name\nx\n")
    assert "not what was drawn from" in review.run("verify", status=1)


def test_a_source_that_moves_on_need_only_match_the_latest_run(review):
    write_csv(review.source, items(31))
    review.draw("--run", "v2")
    assert "moved on" in review.run("verify")
    review.run("verify", "--run", "main", "--source", review.source, status=1)
    review.run("verify", "--run", "v3", status=2)


def test_json_that_a_formatter_has_laid_out_again_still_passes(review):
    review.run("report")
    for path in review.folder().glob("*.json"):
        laid_out = json.dumps(json.loads(path.read_bytes()), sort_keys=True, indent=4)
        path.write_text(re.sub(r"(?<=\d)\.0(?=,?\n)", "", laid_out))
    assert "skipped" not in review.run("verify")


def test_markdown_that_a_formatter_has_laid_out_again_gives_the_same_report(review):
    review.run("report")
    before = (review.folder() / "report.md").read_text()
    # As Prettier does.
    changes = {r"-->\n": "-->\n\n", r"\|--": "| ------", r" \|": "    |", r"(?m)^(`.*_rows}}`)$": r"| \1 |"}
    for path in review.folder().glob("*.md"):
        for pattern, replacement in changes.items():
            path.write_text(re.sub(pattern, replacement, path.read_text()))
    assert "| `{{strata_rows}}` |" in (review.folder() / "report-skeleton.md").read_text()
    assert "skipped" not in review.run("verify")
    review.run("report")
    after = (review.folder() / "report.md").read_text()
    assert {line for line in before.splitlines() if line.startswith("| law")} < set(after.splitlines())
