"""Plain files as people save them give the clean file's draw, or a message that names the cause."""

import bz2
import gzip
import lzma
from compression import zstd
from pathlib import Path

import openpyxl
import pytest

from reviewplan.adapters.sources.formats import streams
from reviewplan.adapters.sources.profile import profile
from reviewplan.base.errors import ReviewplanError
from support.sources import draw, refusal, replies, write

CLEAN = 'id,task,text\n007,Café,"one, two; three"\n8,chat,"line\nbreak"\n9,café,plain\n'


def outcome(source, population=""):
    drawn = draw(source, f"show text\n{population}", "strata by task")
    return drawn.outcome, drawn.items


@pytest.fixture
def clean():
    Path("clean.csv").write_text(CLEAN, encoding="utf-8")
    return outcome("clean.csv")


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"one{separator}", "one,")


VARIANTS = {
    "semicolons": separated(";").encode(),
    "tabs": separated("\t").encode(),
    "bars": separated("|").encode(),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": separated("\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "title": f'"Export, 5 January"\n\nsep=;\n{separated(";")}'.encode(),
    "padded title": f"Export,,\n,,\n{CLEAN}".encode(),
    "empty rows": (CLEAN.replace("\n8", "\n\n,,\n8") + ",,\n\n").encode(),
    "joined": CLEAN.replace("\n9", "\nid,task,text\n9").encode(),
    "header": CLEAN.replace("id,task,text", " ID ,Task, TEXT").encode(),
    "unnamed column": (
        "," + CLEAN.replace("\n0", "\n0,0").replace("\n8", "\n1,8").replace("\n9", "\n2,9")
    ).encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_csv_variants(clean, any_size, variant):
    Path("a.csv").write_bytes(VARIANTS[variant])
    assert outcome("a.csv") == clean


def test_mixed_line_ends_and_a_line_of_spaces(clean):
    Path("a.csv").write_bytes(CLEAN.replace("\n9", "\r\n  \r\n9").encode())
    assert outcome("a.csv") == clean


def test_spaces_after_separators_and_spaces_of_the_text(any_size):
    Path("a.csv").write_text('id, text\n1, "a, b"\n')
    assert draw("a.csv").fields == {"1": {"text": "a, b"}}
    Path("a.csv").write_text("id,text\n1,    return x\n")
    assert draw("a.csv").fields == {"1": {"text": "    return x"}}


def test_files_that_were_joined(clean):
    Path("a.csv").write_text(CLEAN.replace("\n9", '\n\ufeff"id",task,text\n9'), encoding="utf-8-sig")
    assert outcome("a.csv") == clean
    Path("a.csv").write_text("id,text\n1,x\ntext,id\ny,2\n")
    assert "row 3 is the header again" in refusal("a.csv")


@pytest.mark.parametrize("texts", [['"It opens here.', 'And ends here."'], ['"Hi," she said', '"Whole"']])
def test_tsv_that_quotes_nothing(texts):
    Path("a.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert draw("a.tsv").fields == {str(n): {"text": text} for n, text in enumerate(texts)}


@pytest.mark.parametrize("text", ['"Hi," she said', "a\tb", "a\nb", '"a\n\tb"\n'])
def test_tsv_that_quotes(text):
    assert draw(write("a.tsv", [{"id": 1, "text": text}])).fields == {"1": {"text": text}}


def test_a_line_of_totals_is_no_item(any_size):
    Path("a.csv").write_text("id,n,text\n1,5,x\nTotal,5,\n\n")
    assert "a line of totals, in row 3" in refusal("a.csv")


def test_another_encoding_must_be_named(clean, any_size):
    Path("a.csv").write_text(CLEAN, encoding="cp1252")
    assert (
        'a.csv is not UTF-8 | save it as UTF-8, or name its encoding in the plan, as in `encoding "'
        in refusal("a.csv")
    )
    assert outcome("a.csv", 'encoding "windows-1252"') == clean
    assert "is not ascii" in refusal("a.csv", 'show text\nencoding "ascii"')


@pytest.mark.parametrize(("suffix", "packing"), [("gz", gzip), ("zst", zstd), ("bz2", bz2), ("xz", lzma)])
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_packed_files(any_size, kind, suffix, packing):
    packed = packing.compress(
        write(f"a.{kind}", replies(20_000 if suffix in {"gz", "zst"} else 99)).read_bytes()
    )
    Path(name := f"a.{kind}.{suffix}").write_bytes(packed)
    assert draw(name, each=9).outcome == draw(f"a.{kind}", each=9).outcome
    for end in (len(packed) * 3 // 4, len(packed) - 5):
        Path(name).write_bytes(packed[:end])
        assert name in refusal(name)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "json", "parquet"])
def test_many_files_with_columns_in_any_order(any_size, kind):
    rows = replies(60)
    write(f"it's [x]/a*.{kind}", rows[:20])
    write(f"it's [x]/deep/b.{kind}", [dict(reversed(row.items())) | {"more": 1} for row in rows[20:]])
    Path("it's [x]/_SUCCESS").touch()
    assert outcome("it's [x]") == outcome(f"it's*/**/*.{kind}") == outcome(write("all.csv", rows))


def test_folders_of_parquet_name_fields():
    write("logs/task=07/a.parquet", [{"id": 1, "text": "x"}])
    write("logs/task=chat/a.parquet", [{"id": 2, "text": "x"}])
    assert draw("logs", rest="strata by task").strata == {"1": "07", "2": "chat"}


def test_json_variants():
    rows = replies(9)
    expected, lines = outcome(write("clean.jsonl", rows)), Path("clean.jsonl").read_text()
    Path("lines.json").write_text(lines)
    Path("marked.jsonl").write_text(lines.replace("\n", "\r\n\r\n"), encoding="utf-8-sig")
    Path("wide.json").write_text(write("list.json", rows).read_text(), encoding="utf-16")
    Path("list.txt").write_text(Path("list.json").read_text())
    for name in "lines.json", "marked.jsonl", "wide.json":
        assert outcome(name) == expected
    assert outcome("list.txt", "format json") == expected
    assert "`format csv`" in refusal("list.txt")
    assert "mixes formats" in refusal(write("clean.csv", rows).with_suffix(".*"))


def test_a_list_inside_an_object_is_named_as_the_cause():
    Path("a.json").write_text('{"version": 1,\n"data": [{"id": 1, "text": "x"}]}')
    assert "one object" in refusal("a.json")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "id,text\n1,x\n2,private,y\n3,z\n4,z\n", "a.csv row 3 "),
        ("a.csv", "id,text\n1,x\nprivate\n3,z\n", "a.csv row 3 "),
        ("a.csv", 'id,text\n1,x\n2,"private\n3,z\n', "quotation mark"),
        ("a.csv", "id,text,Text\n1,x,y\n", "2 columns called `text`"),
        ("a.csv", "", "a.csv has no rows"),
        ("a.csv", "id,text\n", "a.csv has no rows"),
        ("a.jsonl", "", "a.jsonl has no rows"),
        ("a.json", "[]", "a.json has no rows"),
        ("a.jsonl", '{"id": 1, "text": "x"}\n{"id": 2, "text": "private\n{"id": 3}\n', "a.jsonl row 2 "),
        ("a.jsonl", '{"id": 1, "text": "x"}\n["private"]\n', "a.jsonl row 2 "),
        ("a.json", '[{"id": 1, "text": "x"},\n{"id": 2, "text": private}]', "a.json row 2 "),
        ("a.json", '[{"id": 1, "text": "x"},\n{"id": 2, "text": "private"}', "a.json"),
        ("a.parquet", "id,text\n1,private\n", "cannot read a.parquet"),
        ("a.xlsx", "id,text\n1,private\n", "a.xlsx is not a workbook"),
    ],
)
def test_broken_files(any_size, name, content, words):
    Path(name).write_text(content)
    assert words in (message := refusal(name))
    assert "private" not in message


def test_a_cell_of_megabytes(any_size):
    text = "word, " * 500_000
    assert draw(write("a.csv", [{"id": 1, "text": text}])).fields == {"1": {"text": text}}


@pytest.mark.parametrize(("suffix", "packing"), [("gz", gzip), ("bz2", bz2)])
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_file_that_unpacks_without_bound(monkeypatch, any_size, kind, suffix, packing):
    monkeypatch.setattr(streams, "SMALL_BYTES", 2**20)
    rows = write(f"a.{kind}", replies(9)).read_bytes() + (b" " * 2**16 + b"\n") * 2**7
    Path(name := f"a.{kind}.{suffix}").write_bytes(packing.compress(rows))
    assert "unpacks to over 500 times its size" in refusal(name)


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_damaged_gzip_file(any_size, kind):
    stored = gzip.compress(write(f"a.{kind}", replies(9000)).read_bytes(), compresslevel=0)
    Path(name := f"a.{kind}.gz").write_bytes(stored.replace(b"r08999", b"x08999"))
    assert "CRC check failed" in refusal(name)


def test_a_workbook_with_a_cover_and_a_title():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me", "first"])
    tab = workbook.create_sheet("Data")
    for row in [
        ["Replies"],
        [],
        [None, "ID", "Text"],
        [None, 7.0, "seven"],
        [],
        [None, "007", "text"],
        [None, None, "no id"],
    ]:
        tab.append(row)
    workbook.save("a.xlsx")
    assert "a.xlsx row 7" in refusal("a.xlsx")
    tab.delete_rows(7)
    workbook.save("a.xlsx")
    assert draw("a.xlsx").fields == {"7": {"text": "seven"}, "007": {"text": "text"}}
    workbook.copy_worksheet(tab)
    workbook.save("a.xlsx")
    assert "on the tabs Data and Data Copy" in refusal("a.xlsx")


def test_real_spreadsheets(shared):
    for name, encoding in {
        "anatomy": "utf-8",
        "econometrics": "utf-8",
        "moral_scenarios": "windows-1252",
    }.items():
        path = shared / f"formats/spreadsheets/mmlu_{name}.csv"
        assert draw(path, f'id row\nshow question\nencoding "{encoding}"', each=1).survey.counts == {
            "all": 100
        }


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet", "xlsx"])
def test_profile(kind):
    path = write(f"a.{kind}", [row | {"user": "ana@example.com"} for row in replies(700)])
    found = profile(path, [("task",)])
    fields = {field.name: field for field in found.fields}
    assert (found.format, found.rows, list(fields)) == (kind, 700, ["id", "task", "size", "text", "user"])
    assert (fields["id"].distinct, fields["id"].mean_length, fields["id"].values) == (700, 6, None)
    assert fields["task"].missing == 100
    assert (
        fields["task"].values
        == found.strata
        == {"BILLING": 300, "chat": 200, "(missing)": 100, "Éclair": 100}
    )
    assert [name for name, field in fields.items() if field.is_prose] == ["text"]
    assert [name for name, field in fields.items() if field.has_addresses] == ["user"]
    with pytest.raises(ReviewplanError, match="no field `tsak`"):
        profile(path, [("tsak",)])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_header_is_found_with_no_plan_to_go_by(variant):
    Path("a.csv").write_bytes(VARIANTS[variant])
    found = profile("a.csv")
    assert (found.rows, [field.name.lower() for field in found.fields]) == (3, ["id", "task", "text"])


def test_profile_tells_real_ids_apart(shared):
    assert profile(shared / "data/wmt-mqm/frame.csv").fields[0].distinct == 1040
