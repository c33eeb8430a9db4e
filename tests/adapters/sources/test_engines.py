"""The same data gives the same draw on DuckDB, on a PostgreSQL server and on Spark."""

import json
import random
import unicodedata
from pathlib import Path

import duckdb
import pytest

from reviewplan.adapters.sources.drawing import engine_name, open_source
from reviewplan.adapters.sources.engines import postgresql as postgresql_engine
from reviewplan.adapters.sources.engines import spark as spark_engine
from reviewplan.adapters.sources.model import SourceRequest
from reviewplan.base.errors import ReviewplanError
from support.sources import RUBRIC, draw, lowest_keys, plan_of, refusal, replies, write

_TYPES = {"DOUBLE": "double precision", "FLOAT": "real", "VARCHAR": "text", "JSON": "jsonb"}


def load(server, parquet):
    """Copies a Parquet file into the table "Logs"."it's", nested columns as jsonb."""
    rows = duckdb.connect().read_parquet(str(parquet))
    kinds = {
        n: "JSON" if k.id in {"struct", "list"} else str(k)
        for n, k in zip(rows.columns, rows.types, strict=True)
    }
    quoted = {name: '"' + name.replace('"', '""') + '"' for name in kinds}
    columns = ", ".join(f"{quoted[name]} {_TYPES.get(kind, kind)}" for name, kind in kinds.items())
    texts = rows.select(", ".join(f"{quoted[name]}::{kind}::VARCHAR" for name, kind in kinds.items()))
    with server.connect() as connection:
        connection.execute('DROP SCHEMA IF EXISTS "Logs" CASCADE; CREATE SCHEMA "Logs"')
        connection.execute(f"""CREATE TABLE "Logs"."it's" ({columns})""")
        with connection.cursor().copy("""COPY "Logs"."it's" FROM STDIN""") as copy:
            for row in texts.fetchall():
                copy.write_row(row)


TABLE = """table "Logs.it's"\n"""


@pytest.fixture(params=["duckdb", "postgresql", "spark"])
def on_engine(request):
    """Draws from a Parquet file, or from a table that holds the same."""
    service = request.param != "duckdb" and request.getfixturevalue(request.param)

    def drawing(parquet, population="show text", rest="", **options):
        if request.param != "postgresql":
            return draw(parquet, population, rest, engine=request.param, **options)
        load(service, parquet)
        return draw(None, TABLE + population, rest, engine=service.url, **options)

    return drawing


def parquet_of(select):
    duckdb.connect().execute(f"COPY ({select}) TO 'typed.parquet'")
    return "typed.parquet"


def taken_by(on_engine, values, conditions):
    """For each condition on `v`, the values that pass it. One draw tests them all, each as a stratum's `when`."""
    rows = [
        {"id": f"{test}-{number}", "test": test, "v": value, "text": "x"}
        for test in range(len(conditions))
        for number, value in enumerate(values)
    ]
    whens = "".join(f"s{test} when test == {test} and ({text})\n" for test, text in enumerate(conditions))
    strata = on_engine(write("a.parquet", rows), rest=f"strata by test {{\n{whens}}}").strata
    return {
        text: [value for number, value in enumerate(values) if strata[f"{test}-{number}"] != "otherwise"]
        for test, text in enumerate(conditions)
    }


def test_text_is_equal_whatever_its_case_spaces_and_form(on_engine):
    words = [
        "Straße",
        "ÉCLAIR",
        "οδός",
        "İzmir",
        "izmir",
        "Kırk",
        "한국",
        "Tiếng Việt",
        "ᏣᎳᎩ",
        "ﬁle",
        "日本語",
    ]
    words += ["it's \\ ${x} %s ? -- $1", "'); DROP TABLE x; --"]
    spellings = (str.upper, str.lower, str.title, "\t{}\u3000\n".format, "{}x".format)
    values = sorted(
        {
            unicodedata.normalize(form, spell(w))
            for w in words
            for spell in spellings
            for form in ("NFC", "NFD")
        }
    )

    def key(text):
        return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text.strip()).casefold())

    expected = {f'v == "{word}"': [value for value in values if key(value) == key(word)] for word in words}
    assert taken_by(on_engine, values, list(expected)) == expected


def test_every_test_is_true_or_false(on_engine):
    expected = {
        'v != "EN"': [None, " ", "NA", "de", "Zulu", "Über"],
        'not v == "en"': [None, " ", "NA", "de", "Zulu", "Über"],
        'v not in ["en", "de"]': [None, " ", "NA", "Zulu", "Über"],
        'v in ["na", "zulu"] or v is missing': [None, " ", "NA", "Zulu"],
        "v is not missing": ["NA", "de", "En ", "Zulu", "Über"],
        'v <= "en"': ["de", "En "],
        'not (v > "na")': [None, " ", "NA", "de", "En "],
        'v == ""': [],
    }
    assert taken_by(on_engine, [None, " ", "NA", "de", "En ", "Zulu", "Über"], list(expected)) == expected


def test_numbers_and_booleans(on_engine):
    values = [None, "9", " 10 ", "1e1", "+010.", "-.5", "0.1"]
    expected = {
        "v == 10": [" 10 ", "1e1", "+010."],
        "v < 9": ["-.5", "0.1"],
        "v in [0.1, -0.5]": ["-.5", "0.1"],
    }
    expected |= {"v != 10": [None, "9", "-.5", "0.1"], 'v in ["9", 0.1]': ["9", "0.1"]}
    assert taken_by(on_engine, values, list(expected)) == expected
    expected = {"v == true": ["TRUE", "1", "Yes"], "v == false": [" False"], "v != true": [" False", None]}
    assert taken_by(on_engine, ["TRUE", "1", "Yes", " False", None], list(expected)) == expected


def test_times(on_engine):
    midnight = [
        "2027-01-05",
        "2027/1/5",
        "2027-01-05T00:00Z",
        "2027-01-05 0:00:00 UTC",
        "2027-01-05T01:30:00+01:30",
    ]
    midnight += ["2027-01-04 19:00 -0500", "2027-01-05 09:00:00.000+09"]
    before = ["2027-01-04T23:59:59.999999999Z", "2027-01-05T00:30:00+01:00"]
    expected = {'v == "2027-01-05"': midnight, 'v < "2027-01-05T02:00:00+02:00"': before}
    assert taken_by(on_engine, [*midnight, *before, None], list(expected)) == expected


@pytest.mark.parametrize(
    ("literal", "values"),
    [
        ("1", ["1,5", "NaN", "Infinity", "0x10", "1_000", "1d"]),
        ('"2027-01-05"', ["01/02/2027", "now", "2027", "1799107200"]),
    ],
)
def test_a_value_that_cannot_be_read_stops_the_draw(on_engine, literal, values):
    path = write("a.parquet", [{"id": n, "v": value, "text": "x"} for n, value in enumerate([*values, " "])])
    assert f" in {len(values)} rows: " in refusal(
        path, f"show text\nwhere id < 0 and v > {literal}", using=on_engine
    )


def test_typed_columns(on_engine):
    path = parquet_of(
        """SELECT 4040865927434983757 + i AS id, (i / 10)::FLOAT AS small, [1.0, 1e10, 'NaN'::DOUBLE][i + 1] AS large,
        (i + 0.5)::DECIMAL(9, 2) AS cost, i = 1 AS ok, DATE '2027-01-05' + i::INT AS day,
        TIMESTAMP '2027-01-05 23:30:00.5' + to_hours(i) AS naive,
        TIMESTAMPTZ '2027-01-05 23:30:00Z' + to_hours(i) AS zoned FROM range(3) t(i)"""
    )
    when = 'small == 0.1 and ok == true and cost > 1 and day == "2027-01-06"'
    when += ' and naive > "2027-01-06" and zoned < "2027-01-06T01:00Z"'
    drawn = on_engine(
        path,
        "show small, cost, ok, day, naive, zoned",
        f'strata by large {{\nall when {when}\n"1.0"\n"(missing)"\n}}',
    )
    assert drawn.strata == {
        "4040865927434983757": "1.0",
        "4040865927434983758": "all",
        "4040865927434983759": "(missing)",
    }
    shown = ["0.0", "0.50", "false", "2027-01-05", "2027-01-05 23:30:00.5", "2027-01-05 23:30:00"]
    assert list(drawn.fields["4040865927434983757"].values()) == shown
    assert on_engine(path, "show ok", "select highest zoned\nreview 1", each=1).ids == ["4040865927434983759"]


def awkward_rows():
    chance = random.Random(7)
    tasks = [
        "Éclair",
        "e\u0301clair ",
        "ÉCLAIR",
        "Zebra",
        "zebra",
        "it's",
        'a "b" \\',
        "日本",
        "😀",
        "\uff5e",
        None,
        " ",
    ]
    return [
        {
            "id": chance.choice(["", " ", "Z", "é", "😀", "\uff5e", "it's", '"\\', "${x}"]) + str(n),
            "task": chance.choice(tasks),
            "it's `a` ${b}": chance.choice(["x", None]),
            "time": f"2027-01-0{chance.randint(3, 8)}T12:00:00Z",
            "meta": {
                "heat": chance.choice([1.0, 0.5, None]),
                "turns": [{"role": "user", "content": f"é {n}", "tool": None, "p": 1.0}],
            },
            "text": chance.choice([f'{{"n":  {n}}}', f"line\n{n}"]),
        }
        for n in range(400)
    ]


AWKWARD = 'show text, meta.turns, meta.turns[0].content\nwhere time >= "{start}" and time < "{end}"'


@pytest.mark.parametrize(
    "strata",
    ["strata by task", 'strata by task, meta.heat {\n"éclair/1.0"\nquoted when "it\'s `a` ${b}" == "X"\n}'],
)
def test_the_same_draw(on_engine, strata):
    rows, options = awkward_rows(), {"each": 4, "run": "2027-W01"}
    expected = draw(write("a.jsonl", rows), AWKWARD, strata, **options)
    drawn = on_engine(write("a.parquet", rows[::-1]), AWKWARD, strata, **options)
    assert (drawn.outcome, drawn.items) == (expected.outcome, expected.items)
    assert json.dumps(drawn.fields, sort_keys=True) == json.dumps(expected.fields, sort_keys=True)
    assert drawn.survey.empty_days == ("2027-01-09", "2027-01-10")
    assert drawn.survey.unnamed_values == expected.survey.unnamed_values


def test_faults_are_found_in_the_engine(on_engine):
    path = write(
        "a.parquet",
        [{"id": item, "n": n, "text": "ana@example.com"} for n, item in enumerate(["a", "a ", None])],
    )
    assert "the id is missing in 1 row" in refusal(path, using=on_engine)
    assert ': "a". "a" is in 2 rows' in refusal(path, "show text\nwhere n < 2", using=on_engine)
    assert "ids get committed" in refusal(
        path, "id text, n\nshow n", kind="production_output", using=on_engine
    )
    assert "no field `txet`" in refusal(path, "show txet", using=on_engine)


def test_triage_in_the_engine(on_engine):
    path = write("a.parquet", rows := replies(40))
    lowest = lowest_keys([row["id"] for row in rows if row["size"] == 0], 3)
    assert on_engine(path, rest="select lowest size\nreview 3", each=3).ids == lowest
    assert on_engine(path, rest='select "r00009", "r00001"').ids == ["r00009", "r00001"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_spark_reads_text_files(spark, suffix):
    rows = awkward_rows()
    if suffix == "csv":
        rows = [row | {"meta": json.dumps(row["meta"])} for row in rows]
    write(f"logs [1]/a b.{suffix}", rows[:99], **{"delimiter": ";"} if suffix == "csv" else {})
    write(f"logs [1]/b.{suffix}", rows[99:], **{"delimiter": ";"} if suffix == "csv" else {})
    plan = {"population": AWKWARD, "rest": "strata by task, meta.heat", "each": 1, "run": "2027-W01"}
    drawn, expected = draw("logs [1]", engine="spark", **plan), draw("logs [1]", **plan)
    assert (drawn.outcome, drawn.items) == (expected.outcome, expected.items)


def test_spark_refuses_broken_rows(spark):
    Path("a.jsonl").write_text('{"id": 1, "text": "x"}\n\n{"id": 2, "te\n')
    assert "a.jsonl is not a whole JSON object" in refusal("a.jsonl", engine="spark")
    Path("a.csv").write_text("id,text\n1,x\n2,private,y\n")
    assert "private" not in (message := refusal("a.csv", engine="spark"))
    assert "a.csv" in message


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", b'id,text\n1,"open\n2,x\n3,"private, y"\n', "quotation mark"),
        ("a.jsonl", b'{"id": 1, "text": "x"}{"id": 2, "text": "private"}\n', "not a whole JSON object"),
        ("a.jsonl", b"\n" * 2**19 + b'{"id": "caf\xe9", "text": "private"}\n', "UTF-8"),
        ("a.jsonl", '{"id": 1, "text": "x"}'.encode("utf-16"), "JSONL in utf-16"),
        ("_a.csv", b"id,text\n1,x\n", "its name begins with `_`"),
    ],
    ids=["stray quote", "two objects", "latin-1", "utf-16", "hidden name"],
)
def test_spark_loses_no_row_in_silence(spark, name, content, words):
    Path(name).write_bytes(content)
    assert words in (message := refusal(name, engine="spark"))
    assert "private" not in message


def test_spark_reads_tables_and_addresses_from_the_command_line(spark):
    path = write("a.parquet", replies(30)).absolute()
    spark.read.parquet(str(path)).createOrReplaceTempView("replies")
    expected = draw(path, each=3).outcome
    assert draw(None, 'table "replies"\nshow text', engine="spark", each=3).outcome == expected
    assert draw(None, source=path.as_uri(), engine="spark", each=3).outcome == expected
    assert "only local files" in refusal(path.as_uri(), engine="spark")
    assert "no table or view absent" in refusal(None, 'table "absent"', engine="spark")
    assert "parquet." in refusal(None, f'table "parquet.{path.parent}"', engine="spark")
    assert "`id row` needs" in refusal(path, "id row\nshow text", engine="spark")
    assert spark.conf.get("spark.sql.session.timeZone") == "Asia/Tokyo"
    assert [table.name for table in spark.catalog.listTables()] == ["replies"]


def opened(server):
    load(server, write("a.parquet", replies(30)))
    return open_source(SourceRequest(plan_of(TABLE + "show text"), Path(), "main", "seed", engine=server.url))


def test_postgresql_is_read_in_one_snapshot(postgresql):
    with opened(postgresql) as source, postgresql.connect() as other:
        source.survey()
        other.execute('''DELETE FROM "Logs"."it's"''')
        assert len(source.select({"all": 30})) == 30


def test_postgresql_is_read_only(postgresql):
    with postgresql.connect() as connection:
        connection.execute("CREATE SEQUENCE n; CREATE VIEW writing AS SELECT nextval('n') AS id, 'x' AS text")
    assert "read-only" in refusal(None, 'table "Public.Writing"\nshow text', engine=postgresql.url)


def test_a_decimal_that_is_nan_is_missing(postgresql):
    with postgresql.connect() as connection:
        connection.execute("CREATE VIEW costs (id, cost) AS VALUES (1, 'NaN'::numeric), (2, 7.50)")
    strata = "strata by id {\ndear when cost > 5\nunknown when cost is missing\n}"
    drawn = draw(None, 'table "costs"\nshow cost', strata, engine=postgresql.url)
    assert (drawn.strata, drawn.fields["2"]) == ({"1": "unknown", "2": "dear"}, {"cost": "7.50"})


def test_a_database_that_is_not_utf8(postgresql):
    with postgresql.connect() as connection:
        connection.execute(
            "CREATE DATABASE postgres_old TEMPLATE template0 ENCODING SQL_ASCII LOCALE_PROVIDER libc LOCALE 'C'"
        )
    assert "encoding is SQL_ASCII" in refusal(None, TABLE, engine=f"{postgresql.url}_old")


def test_a_connection_lost_halfway(postgresql):
    with opened(postgresql) as source, postgresql.connect() as other:
        source.survey()
        other.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE state = 'idle in transaction'"
        )
        with pytest.raises(ReviewplanError, match="connection to PostgreSQL was lost"):
            source.select({"all": 3})


@pytest.mark.parametrize(
    ("password", "words"),
    [
        ("hunter2", "password authentication failed"),
        ("a", "password authentication failed"),
        ("x@hunter2", "%40"),
        ("hunter2/x", "%2F"),
        ("hunter2%zz", "not a PostgreSQL address"),
    ],
)
def test_no_password_reaches_a_message(postgresql, password, words):
    url = postgresql.url.replace(postgresql.password, password)
    assert words in (message := refusal(None, TABLE, engine=url))
    assert "hunter2" not in message + refusal(None, TABLE, engine=url[2:]) + engine_name(url)


@pytest.mark.parametrize("name", ["absent", "no.such", "x; DROP TABLE y"])
def test_a_missing_table(postgresql, name):
    assert f"no table or view {name}" in refusal(None, f'table "{name}"', engine=postgresql.url)


@pytest.mark.parametrize(
    ("module", "engine"), [(postgresql_engine, "postgresql://"), (spark_engine, "spark")]
)
def test_a_missing_extra(monkeypatch, module, engine):
    monkeypatch.setattr(module, "find_spec", lambda _: None)
    assert f'pip install ".[{engine_name(engine)}]"' in refusal(None, TABLE, engine=engine)


def test_the_command_leaves_no_run_after_an_error_and_no_password_after_a_draw(postgresql, cli):
    load(postgresql, write("a.parquet", replies(300)))
    population = f'population eval_results "Replies" {{\n{TABLE}show text\n}}'
    Path("p.rplan").write_text(f'plan "P"\n{population}\ntier low\n{RUBRIC}double_code 10%\nreviewers a, b\n')
    cli("compile", "p.rplan")
    wrong = postgresql.url.replace(postgresql.password, "wrong")
    assert cli("draw", "p.rplan", "--unregistered", "--engine", wrong).exit_code == 2
    assert not Path("p/runs/main").exists()
    result = cli("draw", "p.rplan", "--unregistered", "--engine", postgresql.url)
    written = [path.read_text() for path in Path("p").rglob("*") if path.is_file()]
    assert result.exit_code == 0
    assert postgresql.password not in "".join([result.output, *written])
    assert cli("verify", "p.rplan", "--source", "a.parquet").exit_code == 0
    assert cli("verify", "p.rplan", "--source", write("b.csv", replies(301))).exit_code == 1
