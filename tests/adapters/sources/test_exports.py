"""Files as data lakes, data frames and scripts really write them."""

from pathlib import Path

import duckdb
import pytest

from reviewplan.adapters.sources.formats import scans
from reviewplan.adapters.sources.profile import profile
from support.runs import Review, write_csv
from support.sources import draw, refusal, write

CLEAN = "id,text\n1,x\n2,y\n"


def parquet(name, query):
    duckdb.sql(query).write_parquet(name)


@pytest.mark.parametrize("kind", ["parquet", "csv", "jsonl"])
def test_folders_name_fields_but_never_overwrite_a_files_own(kind):
    write(f"model=above/task=a%2Fb/x.{kind}", [{"id": 1, "model": "own", "text": "x"}])
    write(f"model=above/task=__HIVE_DEFAULT_PARTITION__/x.{kind}", [{"id": 2, "model": "own", "text": "x"}])
    assert draw("model=above", rest="strata by model, task").strata == {"1": "own/a/b", "2": "own/(missing)"}


def test_ids_that_are_floats_in_one_file_do_not_respell_the_others():
    parquet("a.parquet", "SELECT 4040865927434983757 AS id, 'x' AS text, 1 AS score")
    parquet("b.parquet", "SELECT 7.0::DOUBLE AS id, 'x' AS text, 0.5::DOUBLE AS score")
    assert "whole numbers in a.parquet" in refusal("*.parquet")
    assert len(draw("*.parquet", "id row\nshow text\nwhere score > 0.1").ids) == 2


def test_text_stored_as_bytes():
    parquet("a.parquet", "SELECT encode('é') AS id, encode('café') AS text, '\\xFF'::BLOB AS image")
    assert draw("a.parquet").fields == {"é": {"text": "café"}}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n2", "\n   \n,\n , \n2"),
        CLEAN.replace("x\n", "x\r\n"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("text", "text,"),
        CLEAN.replace("\n2", "\n\ufeffid,text\n2"),
    ],
)
def test_a_large_csv_file_is_forgiven_what_a_small_one_is(text, monkeypatch):
    Path("a.csv").write_text(text, encoding="utf-8", newline="")
    monkeypatch.setattr(scans, "HAND_SAVED_BYTES", 0)
    assert draw("a.csv").fields == {"1": {"text": "x"}, "2": {"text": "y"}}


def test_a_large_file_hides_no_second_header_and_loses_no_rows_between_stray_quotes(monkeypatch):
    monkeypatch.setattr(scans, "HAND_SAVED_BYTES", 0)
    Path("a.csv").write_text("id,text\n1,x\ntext,id\ny,2\n")
    assert "the header again" in refusal("a.csv")
    Path("a.tsv").write_text('id\ttext\n1\t"five\n2\tsix\n3\tseven"\n')
    assert sorted(draw("a.tsv").ids) == ["1", "2", "3"]


def test_a_run_verifies_against_an_export_that_spells_its_values_otherwise(git, cli):
    rows = [{"id": n, "topic": "a", "text": n % 2 == 0} for n in range(30)]
    review = Review(cli, git, rows=rows)
    review.draw()
    export = write_csv("export.csv", (row | {"text": "ft"[row["text"]]} for row in rows))
    assert "drawing again gives the same sample" in review.run("verify", "--source", export)


def test_postgresqls_own_export_of_a_boolean_is_the_same_population():
    Path("a.csv").write_text("id,text\n1,t\n2,f\n")
    rows = [{"id": 1, "text": True}, {"id": 2, "text": False}]
    assert draw("a.csv").fingerprint == draw(write("a.jsonl", rows)).fingerprint


def test_an_address_given_without_its_option_keeps_its_password(cli):
    result = cli("draw", "a.rplan", "postgresql://reader:hunter2@db.example/logs")
    assert (result.exit_code, "hunter2" in result.stderr) == (2, False)


def lines(*rows, clean=0):
    """JSONL in which the rows come after some clean ones."""
    first = (f'{{"id": "c{n}", "task": "a", "text": "x"}}' for n in range(clean))
    Path("a.jsonl").write_text("\n".join([*first, *rows, ""]), encoding="utf-8")
    return "a.jsonl"


def test_unquoted_numbers_name_items_and_strata_as_written(any_size):
    ids = ["1e5", "100000", "1.10", "1.1", "1e-05", "4040865927434983757"]
    path = lines(*(f'{{"id": {item}, "on": {{"python": 3.10}}, "text": [1.10]}}' for item in ids))
    drawn = draw(path, rest="strata by on.python")
    assert (drawn.strata, drawn.fields["1e5"]) == (dict.fromkeys(ids, "3.10"), {"text": [1.1]})


def test_a_bare_nan_is_missing_and_a_quoted_one_is_text(any_size):
    path = lines('{"id": 1, "task": NaN}', '{"id": 2, "task": "NaN"}', clean=1500)
    assert draw(path, rest="strata by task", each=1).survey.counts == {"(missing)": 1, "NaN": 1, "a": 1500}
    assert draw(path, "show text\nwhere task is missing").ids == ["1"]


@pytest.mark.parametrize(
    ("row", "clean", "text"),
    [
        (r'{"id": 1, "text": "cut \ud83d"}', 1500, "cut ?"),
        ('\ufeff{"id": 1, "text": "y"}', 1500, "y"),
        ('{\n  "id": 1,\n  "text": "y"\n}', 0, "y"),
    ],
)
def test_json_as_scripts_write_it(any_size, row, clean, text):
    fields = draw(lines(row, clean=clean)).fields
    assert (len(fields), fields["1"]) == (clean + 1, {"text": text})


def test_a_name_twice_in_a_row_of_a_large_file(monkeypatch):
    monkeypatch.setattr(scans, "HAND_SAVED_BYTES", 0)
    assert "row 1 has a field twice |" in refusal(lines('{"id": 1, "text": "private", "text": "y"}'))


def test_init_forgives_what_a_draw_does(any_size):
    assert profile(lines(r'{"id": 1, "text": "cut \ud83d"}', clean=9)).rows == 10
    assert profile(lines('{"id": 1, "python": 3.10}'), [("python",)]).strata == {"3.10": 1}


def test_a_broken_row_is_named_by_its_line_too():
    assert "a.jsonl row 2 (line 4) " in refusal(lines("", "", "{oops", clean=1))


def test_a_list_that_was_cut_after_a_comma(any_size):
    Path("a.json").write_text("[" + "".join(f'{{"id": {n}, "text": "x"}},\n' for n in range(1500)))
    assert "the export had finished" in refusal("a.json")


@pytest.mark.parametrize(
    "text",
    [
        '{"id": {"0": 1, "1": 2}, "text": {"0": "x", "1": "y"}}',
        '{"id": [1, 2], "text": ["x", "y"]}',
        '{"id": "batch", "text": "x", "data": [{"id": 1, "text": "x"}]}',
    ],
)
def test_a_whole_table_in_one_object_is_no_item(any_size, text):
    Path("a.json").write_text(text)
    assert "one object" in refusal("a.json")


def test_a_file_for_each_item(any_size):
    for n in 1, 2:
        Path(f"{n}.json").write_text(f'{{"id": {n},\n"text": [{{"role": "user"}}]}}')
    assert sorted(draw("*.json").ids) == ["1", "2"]
