import hashlib
import itertools
import json
import random
import signal
import tempfile
from pathlib import Path

import duckdb
import pytest

from reviewplan.adapters.sources.engines import embedded
from reviewplan.adapters.sources.model import ContentMissing, SourceMissing
from support.sources import draw, lowest_keys, refusal, replies, write

BY_TASK = "strata by task"


def test_each_stratum_takes_its_lowest_keys():
    rows = replies(7000)
    drawn = draw(write("a.csv", rows), rest=BY_TASK, each=20)
    assert drawn.survey.counts == {"(missing)": 1000, "BILLING": 3000, "chat": 2000, "Éclair": 1000}
    groups = [{6}, {0, 1, 2}, {3, 4}, {5}]
    members = [[row["id"] for n, row in enumerate(rows) if n % 7 in group] for group in groups]
    assert drawn.ids == [item for ids in members for item in lowest_keys(ids, 20)]
    keys = {row["id"]: hashlib.sha256(f"seed:main:{row['id']}".encode()).hexdigest() for row in rows}
    assert all(item.key == keys[item.id] for item in drawn.items)
    assert int(drawn.survey.key_sum, 16) == sum(int(key[:15], 16) for key in keys.values())


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
def test_format_and_order_change_nothing(suffix):
    rows = replies(300)
    plan = {"population": "show text, size\nwhere size > 0", "rest": BY_TASK, "each": 5}
    expected = draw(write("first.jsonl", rows), **plan)
    random.Random(1).shuffle(rows)
    drawn = draw(write(f"second.{suffix}", rows), **plan)
    assert (drawn.outcome, drawn.items) == (expected.outcome, expected.items)
    assert drawn.survey.out_of_scope == 30


def test_a_source_without_an_earlier_samples_rows_still_fills_its_strata():
    rows = replies(1000)
    ranked = lowest_keys([row["id"] for row in rows], 1000)
    kept = [row for row in rows if row["id"] in ranked[400:]]
    assert draw(write("a.csv", kept), each=10).ids == ranked[400:410]


def test_the_fingerprint_knows_a_population_under_another_run_and_not_with_other_text():
    rows = replies(200)
    first, again = draw(write("a.csv", rows), each=5), draw("a.csv", each=9, run="other", seed="x")
    assert first.fingerprint == again.fingerprint
    assert first.survey.key_sum != again.survey.key_sum
    rows[99]["text"] = "changed"
    assert draw(write("a.csv", rows), each=5).fingerprint != first.fingerprint


def test_the_fingerprint_ignores_how_a_format_writes_values():
    rows = [{"id": "a", "n": 1.5, "ok": True, "at": "2027-01-05T10:00:00Z", "parts": {"x": 1}}]
    rows.append({"id": "b", "n": 2.0, "ok": False, "at": "2027-01-05T11:00:00Z", "parts": {"y": "z"}})
    flat = [row | {"parts": json.dumps(row["parts"]), "n": f"{row['n']:.2f}"} for row in rows]
    files = [write("a.jsonl", rows), write("a.parquet", rows), write("a.csv", flat)]
    assert len({draw(file, "show n, ok, at, parts").fingerprint for file in files}) == 1


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_ids_stay_as_written(suffix):
    ids = [
        "007",
        "7",
        "4040865927434983757",
        "4040865927434983758",
        "150:1",
        "1e5",
        "NA",
        "null",
        "ü",
        "it's",
    ]
    rows = [{"id": f"\t{item}\u00a0 ", "text": "x"} for item in ids]
    assert draw(write(f"a.{suffix}", rows)).ids == lowest_keys(ids, 99)


def test_long_json_integers_keep_their_digits():
    ids = [4040865927434983757, 4040865927434983758, 10**25 + 1]
    assert set(draw(write("a.jsonl", [{"id": n, "text": "x"} for n in ids])).ids) == set(map(str, ids))


def test_a_json_field_may_appear_or_change_type_late():
    rows = [{"id": n, "text": n} for n in range(100_100)]
    rows += [{"id": "late", "text": {"a": [1]}, "task": "new"}]
    drawn = draw(write("a.jsonl", rows), rest=BY_TASK, each=1)
    assert drawn.survey.counts == {"(missing)": 100_100, "new": 1}
    assert drawn.fields["late"] == {"text": {"a": [1]}}


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv"])
def test_nested_fields_and_compound_ids(suffix):
    rows = [
        {"run": "x", "n": 1, "reply": {"choices": [{"text": "one"}, {"text": "two"}], "lang": "en"}},
        {"run": "x", "n": 2, "reply": {"choices": [], "lang": None}},
    ]
    if suffix == "csv":
        rows = [row | {"reply": json.dumps(row["reply"])} for row in rows]
    path = write(f"a.{suffix}", rows)
    drawn = draw(path, "id run, n\nshow reply.choices[1].text, reply.choices", "strata by reply.lang, run")
    assert drawn.strata == {"x/1": "en/x", "x/2": "(missing)/x"}
    assert drawn.fields == {
        "x/1": {"reply.choices[1].text": "two", "reply.choices": [{"text": "one"}, {"text": "two"}]},
        "x/2": {"reply.choices[1].text": None, "reply.choices": []},
    }
    assert "has no field `reply.tongue`" in refusal(path, "id n\nshow reply.tongue")


def test_a_flat_file_may_name_a_column_with_a_dot():
    drawn = draw(write("a.csv", [{"id": 1, "reply.text": "hi"}]), "show reply.text")
    assert drawn.fields == {"1": {"reply.text": "hi"}}


def test_a_reply_that_is_json_stays_the_text_it_was():
    rows = [{"id": 1, "text": '{"a":  1}', "Text": "other"}, {"id": 2, "text": "null"}]
    assert draw(write("a.jsonl", rows)).fields == {"1": {"text": '{"a":  1}'}, "2": {"text": "null"}}


def test_a_part_of_a_field_that_is_always_null_is_missing():
    path = write("a.jsonl", [{"id": 1, "text": "x", "error": None}])
    assert draw(path, rest="strata by error.code").survey.counts == {"(missing)": 1}


def test_a_cell_that_is_not_json_has_no_parts():
    path = write("a.csv", [{"id": 1, "text": "x", "meta": "{'lang': 'en'}"}])
    assert "no field `meta.lang`" in refusal(path, rest="strata by meta.lang")


def test_id_row_numbers_rows_across_files_and_skips_empty_ones():
    Path("a.csv").write_text("Title\n\ntext,n\nfirst,1\n,\n\nsecond,2\n")
    Path("b.csv").write_text("n;text\n3;third\n")
    drawn = draw("*.csv", "id row\nshow text")
    assert drawn.fields == {"1": {"text": "first"}, "2": {"text": "second"}, "3": {"text": "third"}}


def test_id_row_follows_the_file_when_it_is_read_in_parallel():
    duckdb.sql("COPY (SELECT i + 1 AS text FROM range(100000) t(i)) TO 'a.parquet' (ROW_GROUP_SIZE 4096)")
    assert all(
        item == fields["text"]
        for item, fields in draw("a.parquet", "id row\nshow text", each=99).fields.items()
    )


def test_rows_with_when_come_first_then_names_then_otherwise():
    strata = """strata by task {
      billing
      big when size >= 8
      bigger when size == 9
      "(missing)"
      absent
    }"""
    drawn = draw(write("a.csv", replies(70)), rest=strata, each=1)
    counts = {"billing": 24, "big": 14, "bigger": 0, "(missing)": 8, "absent": 0, "otherwise": 24}
    assert list(drawn.survey.counts.items()) == list(counts.items())
    assert (drawn.survey.unnamed, drawn.survey.unnamed_values) == (24, ("chat", "Éclair"))
    assert list(drawn.strata.values()) == ["billing", "big", "(missing)", "otherwise"]


def test_a_written_otherwise_takes_the_rest_and_is_no_surprise():
    survey = draw(write("a.csv", replies(70)), rest="strata by task {\notherwise\nchat\n}").survey
    assert (list(survey.counts.items()), survey.unnamed) == ([("otherwise", 50), ("chat", 20)], 0)


def test_named_strata_bear_any_number_of_other_values():
    duckdb.sql("COPY (SELECT i AS id, 'c' || i AS task, 'x' AS text FROM range(120000) t(i)) TO 'a.parquet'")
    assert draw("a.parquet", rest="strata by task { C7 }", each=1).survey.counts == {
        "C7": 1,
        "otherwise": 119_999,
    }
    assert "more than 1,000 strata" in refusal("a.parquet", rest=BY_TASK)


def test_only_absent_null_and_blank_are_missing():
    rows = [{"id": n, "text": "x", "task": task} for n, task in enumerate([None, "", " \t", "NA", "null"])]
    counts = draw(write("a.jsonl", [*rows, {"id": "z", "text": "x"}]), rest=BY_TASK).survey.counts
    assert counts == {"(missing)": 4, "NA": 1, "null": 1}


def test_triage_by_rank_breaks_ties_by_key_and_puts_missing_values_last():
    scores = {"a": "10", "b": "9", "c": "", "d": "-1", "e": "9", "f": "9.0"}
    path = write("a.csv", [{"id": item, "score": score, "text": "x"} for item, score in scores.items()])
    tied = lowest_keys("bef", 3)
    assert draw(path, rest="select lowest score\nreview 3", each=3).ids == ["d", *tied[:2]]
    assert draw(path, rest="select highest score\nreview 6").ids == ["a", *tied, "d", "c"]
    assert "`text` cannot be read as a number or a time" in refusal(path, rest="select lowest text\nreview 1")


def test_triage_by_listed_ids():
    path = write("a.csv", replies(9))
    assert draw(path, rest='select "r00007", "r00002"').ids == ["r00007", "r00002"]
    assert 'no item has: "7"' in refusal(path, rest='select "r00007", "7"')


def test_days_of_files():
    write("logs/2027-01-04/a.jsonl", replies(2))
    write("logs/2027-01-05/a.jsonl", [])
    write("logs/2027-01-10/a.jsonl", replies(3)[2:])
    write("logs/2027-01-11/a.jsonl", replies(4)[3:])
    survey = draw("logs/{day}/*.jsonl", run="2027-W01").survey
    assert (survey.counts, survey.folder) == ({"all": 3}, Path.cwd() / "logs")
    assert survey.empty_days == tuple(f"2027-01-0{day}" for day in range(5, 10))
    export = write("export.csv", replies(3))
    assert draw("logs/{day}/*.jsonl", run="2027-W01", source=export).survey.empty_days == ()


@pytest.mark.parametrize(
    ("run", "ids", "empty"),
    [("2027-01-31", "b", 0), ("2027-W04", "b", 6), ("2027-02", "c", 27), ("2027-Q1", "abc", 87)],
)
def test_periods(run, ids, empty):
    times = {"a": "2027-01-01", "b": "2027-02-01T00:30:00+01:00", "c": "2027-02-01", "d": "2027-04-01"}
    path = write("a.csv", [{"id": item, "time": time, "text": "x"} for item, time in times.items()])
    drawn = draw(path, 'show text\nwhere time >= "{start}" and time < "{end}"', run=run)
    assert (sorted(drawn.ids), len(drawn.survey.empty_days)) == (list(ids), empty)


@pytest.mark.parametrize("run", ["main", "2027-13", "2027-W53", "2027-02-30"])
def test_a_run_that_is_no_period(run):
    assert f"`{run}` is not a period" in refusal("logs/{day}.csv", run=run)


def test_content_comes_from_a_second_file():
    rows = replies(50)
    write("ids.csv", [{"id": row["id"], "task": row["task"]} for row in rows])
    expected = draw(write("all.csv", rows), rest=BY_TASK, each=2)
    write("text/few.jsonl", [row for row in rows if row["id"] in expected.ids])
    drawn = draw("ids.csv", rest=BY_TASK, each=2, content="text/few.jsonl")
    assert (drawn.items, drawn.survey.folder.name) == (expected.items, "text")
    with pytest.raises(ContentMissing, match="no row for 4 of the 12 drawn ids") as caught:
        draw("ids.csv", rest=BY_TASK, each=3, content="text/few.jsonl")
    assert list(caught.value.ids) == draw("all.csv", rest=BY_TASK, each=3).ids
    assert "is repeated in twice.csv" in refusal("ids.csv", content=write("twice.csv", rows + rows))


def test_attachments():
    rows = [{"id": 1, "text": "x", "shot": "a.png", "logs": ["b.log", {"path": "c.log"}, "a.png", None]}]
    (item,) = draw(write("a.jsonl", rows), "show text\nattach shot, logs").items
    assert (item.content.fields, item.content.attachments) == ({"text": "x"}, ("a.png", "b.log", "c.log"))


def test_a_row_out_of_scope_may_lack_an_id_or_share_one():
    rows = [{"id": i, "env": env, "text": env} for i, env in [("a", "test"), ("a", "live"), ("", "test")]]
    assert draw(write("a.csv", rows), 'show text\nwhere env == "live"').fields == {"a": {"text": "live"}}


def test_missing_and_repeated_ids_are_named_by_file_and_row():
    Path("a.csv").write_text("Export\nid,text\n1,x\n\n ,y\n")
    write("b.csv", [{"id": item, "text": "x"} for item in ["2", "", "3"]])
    assert "the id is missing in 2 rows: a.csv row 5 and b.csv row 3" in refusal("*.csv")
    message = refusal(write("c.jsonl", [{"id": item, "text": "x"} for item in [1, "b", "1 ", "b", "c"]]))
    assert (
        '2 ids are repeated in c.jsonl: "1" and "b". "1" is in 2 rows: c.jsonl row 1 and c.jsonl row 3'
        in message
    )


def test_the_quick_search_for_repeats(monkeypatch):
    monkeypatch.setattr(embedded, "WORTH_NUMPY", 0)
    monkeypatch.setattr(embedded, "SORTED_AT_ONCE", 30)
    rows = replies(100)
    assert len(draw(write("a.csv", rows)).ids) == 100
    ranked = lowest_keys([row["id"] for row in rows], 100)
    for item in ranked[0], ranked[50], ranked[-1]:
        assert f'1 id is repeated in a.csv: "{item}"' in refusal(write("a.csv", [*rows, {"id": item}]))


@pytest.mark.parametrize(
    ("population", "words"),
    [
        ("show txet", "a.csv has no field `txet` | did you mean `text`? It has id, task, size and text"),
        ("show text\nwhere colour is missing", "no field `colour`"),
        ("id id", "add `show FIELD, …` to its population; a.csv has id, task, size and text"),
        ("show text\nwhere size > 99", "leaves out every row"),
        (
            "show text\nwhere task > 1",
            'a number in 6 rows: "Billing" at a.csv row 2, "billing" at a.csv row 3',
        ),
    ],
)
def test_refusals(population, words):
    assert words in refusal(write("a.csv", replies(7)), population)


def test_a_source_without_an_id_is_told_of_id_row():
    assert "`id row`" in refusal(write("a.csv", [{"text": "x"}]))


def test_production_output_commits_no_address_and_no_long_text():
    kind = "production_output"
    for unfit in "ana@example.com", "x" * 201:
        path = write("a.csv", [{"id": unfit, "n": "v@2", "text": "x"}])
        assert "ids get committed" in (message := refusal(path, kind=kind))
        assert unfit not in message
        assert "names get committed" in refusal(path, "id n\nshow text", "strata by id", kind=kind)
        assert draw(path, "id n\nshow text", "strata by id { a }", kind=kind).survey.unnamed_values == ()
        assert draw(path).ids == [unfit]


@pytest.mark.parametrize(
    "source", ["absent.csv", "http://127.0.0.1/a.csv", "file:///a.csv", "//127.0.0.1/a.csv"]
)
def test_a_source_that_is_not_on_this_machine_is_missing(source):
    with pytest.raises(
        SourceMissing, match="no file matches" if source == "absent.csv" else "only local files"
    ):
        draw(source)


def test_a_table_needs_an_engine_or_an_export():
    with pytest.raises(SourceMissing, match="no engine"):
        draw(None, 'table "logs"\nshow text')
    path = write("a.csv", replies(3))
    assert len(draw(None, 'table "logs"\nshow text', source=path).ids) == 3


def test_an_interrupt_stops_a_long_query():
    def interrupt_when_running(doing, share):
        if next(calls):
            signal.raise_signal(signal.SIGINT)

    calls = itertools.count()
    with embedded.EmbeddedEngine(interrupt_when_running) as engine:
        with pytest.raises(KeyboardInterrupt):
            engine.rows("SELECT max(sha256(i::TEXT)) FROM range(1000000000) t(i)", "Working")
        calls = itertools.repeat(0)
        assert engine.rows("SELECT 1", "Working") == [(1,)]


def test_progress_is_told_and_no_file_is_left(folder, monkeypatch):
    (scratch := folder / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    told = []
    draw(write("a.csv", replies(3)), progress=lambda doing, share: told.append(doing))
    refusal("a.csv", "show absent")
    assert {"Reading the source", "Fetching the drawn items"} <= set(told)
    assert not list(scratch.iterdir())
