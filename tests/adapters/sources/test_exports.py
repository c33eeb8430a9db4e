"""Files as data lakes, data frames and scripts really write them."""

from pathlib import Path

import duckdb
import pytest

from reviewplan.adapters.sources.formats import scans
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


def test_postgresqls_own_export_of_a_boolean_is_the_same_population():
    Path("a.csv").write_text("id,text\n1,t\n2,f\n")
    rows = [{"id": 1, "text": True}, {"id": 2, "text": False}]
    assert draw("a.csv").fingerprint == draw(write("a.jsonl", rows)).fingerprint


def test_an_address_given_without_its_option_keeps_its_password(cli):
    result = cli("draw", "a.rplan", "postgresql://reader:hunter2@db.example/logs")
    assert (result.exit_code, "hunter2" in result.stderr) == (2, False)
