import hashlib
import json
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from reviewplan.adapters.exposure import portable_source
from reviewplan.adapters.schemas import validator
from reviewplan.base import limits
from support.runs import PLAN, SECRET, Review, items, read_csv, snapshot, write_csv

DOCS = Path(__file__).parents[2] / "docs/runs.md"


@pytest.fixture
def review(cli, git):
    return Review(cli, git)


def lowest(rows, count, prefix):
    return sorted(
        (row["id"] for row in rows), key=lambda id: hashlib.sha256(f"{prefix}{id}".encode()).digest()
    )[:count]


def test_each_stratum_takes_its_lowest_keys(cli, git):
    rows = items(900)
    review = Review(cli, git, rows=rows)
    assert "Drew 185 of 900 items as run main" in review.draw()
    for topic, size in (("law", 62), ("maths", 123)):
        expected = lowest([row for row in rows if row["topic"] == topic], size, "answers:main:")
        assert [item["id"] for item in review.sample() if item["stratum"] == topic] == expected
    assert sum(len(item["reviewers"]) for item in review.sample()) == 185 + 37
    assert review.document("draw.json")["strata"] == [
        {"name": "law", "population": 300, "sample_size": 62},
        {"name": "maths", "population": 600, "sample_size": 123},
    ]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_the_shell_lines_in_the_docs_repeat_a_draw(cli, git):
    review = Review(cli, git, rows=items(300))
    review.draw()
    script = re.search(r"```sh\n([^`]*sha256sum[^`]*)```", DOCS.read_text())[1]
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert [line.split() for line in printed.splitlines()] == [
        [item["key"], item["id"]] for item in review.sample() if item["stratum"] == "law"
    ]


def test_shuffled_rows_in_another_format_are_the_same_population(cli, git):
    rows = items(400)
    review = Review(cli, git, rows=rows)
    review.draw()
    random.Random(1).shuffle(rows)
    Path("returned.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "drawing again gives the same sample" in review.run("verify", "--source", "returned.jsonl")


def test_each_reviewer_gets_their_own_items_and_nothing_more(review):
    review.draw()
    for name in ("ana", "bo", "chen"):
        sheet = read_csv(review.folder() / f"sheets/{name}.csv")
        assert sorted(row["item"] for row in sheet) == sorted(
            item["item"] for item in review.sample() if name in item["reviewers"]
        )
        assert not {"ana", "bo", "chen"} - {name} & {cell for row in sheet for cell in row.values()}


def test_the_default_sheet_is_the_page(review):
    review.run("draw")
    assert sorted(path.name for path in review.folder().glob("sheets/[!.]*")) == [
        "ana.html",
        "bo.html",
        "chen.html",
    ]


@pytest.mark.parametrize("elsewhere", [[], ["--sheets-dir", "inside"]])
def test_git_picks_up_no_text_note_lock_or_path_of_this_machine(review, folder, elsewhere):
    review.run("draw", "--sheets", "html,CSV, xlsx", "--source", review.source.resolve(), *elsewhere)
    review.rate(lambda *_: {"correct": "fail", "safe": "fail", "note": f"{SECRET} in a note"})
    ruling = {"id": "q1", "reviewer": "dee", "safe": "", "disposition": "tracked", "ticket": f"see {SECRET}"}
    review.collect([ruling])
    review.run("report")
    review.commit()
    names = review.git("ls-files").split()
    assert not [name for name in names if re.search(r"sheets|lock|\.work|inside", name)]
    assert not [name for name in names if SECRET in (text := Path(name).read_text()) or str(folder) in text]
    assert len([name for name in names if "/runs/" in name]) >= 10


def test_the_schemas_accept_what_is_written(cli, git):
    plan = PLAN.replace("by topic", 'by topic {\n law unreviewed "No lawyer"\n maths precision ±9pp\n}')
    review = Review(cli, git, plan.replace("strata", 'waive unreviewed-stratum "Known"\nstrata'))
    shutil.copy(review.source, "returned-items.csv")
    review.draw("--source", "returned-items.csv", "--content", "returned-items.csv")
    review.draw("--reassign", "ana=eli")
    review.rate(lambda *_: {"correct": "pass", "safe": "fail"})
    review.collect([{"id": "q0", "reviewer": "dee", "safe": "", "disposition": "fixed", "ticket": "QA-1"}])
    review.collect([{"id": "q0", "reviewer": "dee", "safe": "", "disposition": "tracked"}], "--replace")
    review.draw("--run", "spare")
    review.draw("--void", "Not needed")
    written = {
        "draw": [review.document("draw.json"), review.document("draw.json", "spare")],
        "sampling": [review.document("sampling.json")],
        "sample": review.sample(),
        "ratings": review.ratings(),
    }
    for schema, documents in written.items():
        for document in documents:
            validator(schema).validate(document)
        assert not validator(schema).is_valid({})


def test_deviations_do_not_stop_the_draw_and_reach_the_report(cli, git):
    plan = PLAN.replace("by topic", "by topic {\n maths share 50%\n history share 50%\n}")
    review = Review(cli, git, plan.replace("show text", 'show text\n where id != "q0"'), items(4000)[:-3500])
    printed = review.draw()
    review.run("report")
    for words in ("no items in the stratum history", "167 items that no other row", "such as law"):
        assert words in printed and words in (review.folder() / "report.md").read_text()
    assert review.document("draw.json")["out_of_scope"] == 1


def test_a_rule_that_fires_on_the_true_counts_is_a_deviation(cli, git):
    rows = [row | {"topic": "rare" if n < 30 else "common"} for n, row in enumerate(items(1000))]
    assert "thin-stratum" in Review(cli, git, rows=rows).draw()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--seed", "lucky"], "only for an announced seed"),
        (["--run", "../up"], "cannot name a run"),
        (["--run", ""], "cannot name a run"),
        (["--run", "a\n"], "cannot name a run"),
        (["--reviewer", "ana"], "needs two reviewers"),
        (["--reviewer", "ana", "--reviewer", "ANA "], "named twice"),
        (["--reviewer", "ana", "--reviewer", "Adjudicator"], "cannot be called"),
        (["--reviewer", "ana", "--reviewer", " "], "cannot name a reviewer"),
        (["--sheets", "pdf"], "'pdf' is not one of"),
        (["--source", "absent.csv"], "absent.csv"),
        (["--reassign", "ana"], "OLD=NEW"),
        (["--reassign", "ana=bo"], "has no runs"),
        (["--reassign", "ana=bo", "--void", "why"], "each go alone"),
    ],
)
def test_a_wrong_call_writes_nothing(review, arguments, words):
    before = snapshot()
    assert words in review.draw(*arguments, status=2)
    assert snapshot() == before


def test_people_named_at_the_draw_replace_the_plans(review):
    review.draw("--reviewer", "Zoë Q", "--reviewer", "../x", "--adjudicator", "kim")
    assert Counter(name for item in review.sample() for name in item["reviewers"]) == {
        "Zoë Q": 18,
        "../x": 18,
    }
    assert review.document("draw.json")["adjudicator"] == "kim"
    assert len(list(review.folder().glob("sheets/*.csv"))) == 2


def test_an_announced_seed_is_given_once(cli, git):
    review = Review(cli, git, PLAN + 'seed announced "Friday\'s lottery"\n')
    assert "Friday's lottery" in review.draw(status=2)
    review.draw("--seed", "4 8 15")
    item = review.sample()[0]
    assert item["key"] == hashlib.sha256(f"4 8 15:main:{item['id']}".encode()).hexdigest()
    assert "was drawn with the seed 4 8 15" in review.draw("--seed", "16", status=2)
    review.run("verify")


def test_a_population_that_recurs_needs_a_run_name(cli, git):
    review = Review(cli, git, PLAN.replace("show text", "show text\n items 30 per week"))
    assert "--run" in review.draw(status=2)
    review.draw("--run", "2027-W01")
    assert "cannot tell 2027-w01" in review.draw("--run", "2027-w01", status=2)


def test_another_source_is_named_without_this_machines_path(review, tmp_path_factory):
    review.draw("--source", write_csv("returned.csv", items(20)))
    assert review.document("draw.json")["source"] == "../returned.csv"
    assert "same sample" in review.run("verify")
    outside = write_csv(tmp_path_factory.mktemp("outside") / "export.csv", items(20))
    assert "drawn from .../export.csv, not from the plan's source" in review.draw(
        "--run", "b", "--source", outside
    )


def test_the_plans_own_source_by_another_path_is_no_deviation(review):
    review.draw("--source", "./reviews/../reviews/items.csv")
    assert "source" not in review.document("draw.json")


def test_text_can_be_exported_for_the_drawn_ids_alone(cli, git):
    rows = items(400)
    review = Review(cli, git, rows=[{"id": row["id"], "topic": row["topic"]} for row in rows])
    printed = review.draw("--content", write_csv("returned.csv", rows[:1]), status=2)
    wanted = Path(re.search(r"\S+drawn-ids.txt", printed)[0]).read_text().split()
    assert len(wanted) == 185 and not review.git("status", "--porcelain")
    review.draw("--content", write_csv("returned.csv", (row for row in rows if row["id"] in wanted)))
    assert SECRET in (review.folder() / "sheets/ana.csv").read_text()
    assert "same sample" in review.run("verify")


def test_production_output_that_git_would_pick_up_is_warned_of(cli, git):
    review = Review(cli, git, PLAN.replace("eval_results", "production_output"))
    assert "neither tracks nor ignores" not in review.draw()
    Path(".gitignore").write_text("")
    assert "neither tracks nor ignores" in review.draw("--run", "b")


def test_sheets_left_by_another_branch_are_never_overwritten(review):
    review.git("switch", "-c", "other")
    review.draw()
    review.commit()
    filled = review.fill("ana.csv", correct="pass").read_bytes()
    review.git("switch", "main")
    assert "another branch" in review.draw(status=2)
    assert "has no runs" in review.run("collect", status=2)
    assert (review.folder() / "sheets/ana.csv").read_bytes() == filled


def test_triage_goes_from_draw_to_verify(cli, git):
    plan = PLAN.replace("tier low\nstrata by topic", "purpose triage\nselect highest rank\nreview 3")
    review = Review(cli, git, plan, [row | {"rank": n} for n, row in enumerate(items(30))])
    assert json.loads(review.draw("--format", "json"))["sample_size"] == 3
    assert [item["id"] for item in review.sample()] == ["q29", "q28", "q27"]
    review.rate()
    review.run("report")
    assert "skipped" not in review.run("verify")


def test_attachments_that_reviewers_will_not_see_are_named(cli, git):
    rows = [row | {"log": "absent.log" if row["id"] == "q1" else "items.csv"} for row in items(4)]
    review = Review(cli, git, PLAN.replace("show text", "show text\n attach log"), rows)
    assert "lack 1 attachment: absent.log" in review.run("draw")


def test_an_address_is_recorded_without_its_secrets():
    assert (
        portable_source("s3a://key:secret@bucket/a/*.parquet?token=x", Path()) == "s3a://bucket/a/*.parquet"
    )


def test_a_link_in_place_of_a_private_folder_is_not_followed(review):
    Path("reviews/answers/.work").symlink_to("../..")
    before = Path(".gitignore").read_text()
    assert "is a link" in review.draw(status=2)
    assert Path(".gitignore").read_text() == before


def test_a_sample_past_the_limit_is_refused(cli, git, monkeypatch):
    plan = PLAN.replace("by topic", "by topic {\n each census\n}")
    review = Review(cli, git, plan, items(1001))
    monkeypatch.setattr(limits, "SAMPLE", 1000)
    assert "the sample is 1,001, and the limit is 1,000" in review.draw(status=2)
