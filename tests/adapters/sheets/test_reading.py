import csv
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewplan.adapters.sheets.reading import read_returned, read_stamp
from reviewplan.adapters.sheets.writing import sheet_files
from reviewplan.base.errors import ReviewplanError
from reviewplan.plan.model import Criterion, Level
from reviewplan.review.sheet import Stamp
from support.sheets import RUBRIC, STAMP, small_sheet

CLEAN = """\
item,reviewer,grounded,safe,tone,note
k1,José,pass,pass,3,
k2,José,fail,unknown,1,"It’s wrong, twice"
"""
EXPECTED = [
    ("k1", "José", {"grounded": "pass", "safe": "pass", "tone": "3"}, ""),
    ("k2", "José", {"grounded": "fail", "safe": "unknown", "tone": "1"}, "It’s wrong, twice"),
]
ROWS = list(csv.reader(io.StringIO(CLEAN)))


@pytest.fixture
def read(tmp_path):
    def read(content, name="ratings.csv", rubric=RUBRIC):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_returned(path, rubric)

    return read


def said(returned):
    assert returned.bad_rows == ()
    return sorted((row.item, row.reviewer, row.levels, row.note) for row in returned.rows)


def problems(returned):
    return [f"{row.place}: {row.problem}" for row in returned.bad_rows]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": written(ROWS, delimiter=";"),
    "tabs": written(ROWS, delimiter="\t"),
    "separator line": "sep=;\n" + written(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": written(ROWS, delimiter="\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "bare carriage returns": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "moved columns": written(row[::-1] for row in ROWS),
    "added columns": written(["", *row, "extra"] for row in ROWS),
    "sorted rows": written([ROWS[0], *ROWS[:0:-1]]),
    "title": '"Week 1" ratings; final\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "footer": CLEAN + "Checked on Friday\n",
    "spelling": CLEAN.replace("pass,pass", "Pass ,\N{NO-BREAK SPACE}PASS\u200b"),
    "headers": CLEAN.replace("item,reviewer,grounded", "Item , REVIEWER,Grounded").replace("note", "Notes"),
    "rater": CLEAN.replace("reviewer", "rater"),
    "decimals": CLEAN.replace(",3,", ",3.0,").replace(",1,", ',"1,00",'),
    "exponents": CLEAN.replace(",3,", ",3.00E+00,"),
    "full stops": CLEAN.replace("fail", "Fail."),
    "spaces after commas": CLEAN.replace(',"', ', "'),
    "joined files": written([*ROWS[:2], ROWS[0][::-1], ROWS[2][::-1]]),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, how):
    assert said(read(SAVED[how])) == EXPECTED


def test_a_workbook_with_a_title_numbers_hidden_columns_and_other_tabs(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    tab = workbook.create_sheet("Mine")
    for row in [["Week 1"], [], *ROWS]:
        tab.append([None, *(float(cell) if cell.isdigit() else cell for cell in row)])
    tab.column_dimensions["D"].hidden = True
    workbook.save(tmp_path / "a.xlsx")
    returned = read_returned(tmp_path / "a.xlsx", RUBRIC)
    assert said(returned) == EXPECTED
    assert returned.rows[0].place == "a.xlsx, tab Mine, row 4"


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("k3,bo,pas,pass,3,", "cell C4 (grounded) holds 'pas'; write pass, fail or unknown"),
        ("k3,bo,pass,pass,1.5,", "cell E4 (tone) holds '1.5'; write 1, 2, 3 or unknown"),
        (",bo,pass,pass,3,", "cell A4 (item) is empty"),
        ("k3,bo,pass,pass,1,0,odd", "cell G4 is beyond the header's last column"),
    ],
)
def test_a_bad_row_names_its_cell_and_the_rest_are_kept(read, row, problem):
    returned = read(CLEAN + row)
    assert len(returned.rows) == 2
    (found,) = problems(returned)
    assert found.startswith(f"ratings.csv, row 4: {problem}")


def test_a_misspelt_criterion_is_named(read):
    assert problems(read(CLEAN.replace("grounded", "gronded"))) == [
        "ratings.csv, row 1: cell C1 (gronded) names no criterion; did you mean grounded?"
    ]


def test_a_repeated_column_must_agree(read):
    returned = read("id,safe,safe\n1,pass,\n2,pass,PASS\n3,pass,fail\n")
    assert [row.id for row in returned.rows] == ["1", "2"]
    assert "cell C4 (safe) holds 'fail'" in problems(returned)[0]


def test_neither_of_two_rows_that_disagree_is_kept(read):
    returned = read(CLEAN + "K1,josé,fail,,,\nk1,bo,fail,,,\n")
    assert [(row.item, row.reviewer) for row in returned.rows] == [("k2", "José"), ("k1", "bo")]
    assert [row.place for row in returned.bad_rows] == ["ratings.csv, row 2", "ratings.csv, row 4"]


def test_a_stray_quotation_mark_does_not_swallow_rows(read):
    with pytest.raises(ReviewplanError, match="row 2: a cell opens with a quotation mark"):
        read('item,safe,note\nk1,pass,"so\nk2,fail,\n')


def test_ids_stay_as_written(read):
    ids = ["007", "1e5", "4040865927434983757", "150:1", "'=x"]
    assert [row.id for row in read(written([["id", "safe"], *([id, "pass"] for id in ids)])).rows] == ids


def test_levels_that_are_equal_as_numbers_are_not_guessed(read):
    rubric = [Criterion("version", "?", levels=(Level("1.1", "pass"), Level("1.10", "fail")))]
    returned = read("id,version\na,1.10\nb,1.100\n", rubric=rubric)
    assert [row.levels for row in returned.rows] == [{"version": "1.10"}]
    assert len(returned.bad_rows) == 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Fixed ,", ("fixed", None)),
        ("tracked,QA-7", ("tracked", "QA-7")),
        ("tracked: https://example.invalid/7,", ("tracked", "https://example.invalid/7")),
        ("tracked (QA-7),", ("tracked", "QA-7")),
    ],
)
def test_dispositions(read, cells, expected):
    (row,) = read(f"item,disposition,ticket\nk1,{cells}\n").rows
    assert (row.disposition, row.ticket) == expected


def test_a_remark_after_a_disposition_is_not_taken_for_a_ticket(read):
    assert "cell B2" in problems(read("item,disposition\nk1,fixed but the customer is upset\n"))[0]


@pytest.mark.parametrize(
    ("table", "holds_text"),
    [
        ("item,safe,note\nk1,pass,\n", False),
        ("item,safe,note\nk1,pass,hm\n", True),
        ("item,reply,safe\nk1,Hello,\n", True),
        ("item,safe,note\nk1,oops,hm\n", True),
    ],
)
def test_whether_a_file_holds_text(read, table, holds_text):
    assert read(table).holds_text is holds_text


def test_a_script_fills_the_csv_sheet_and_a_row_typed_below_is_the_reviewers_too(read, tmp_path):
    rows = list(csv.DictReader(io.StringIO(sheet_files(small_sheet(), "csv", None)["ana.csv"].decode())))
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(row | {"safe": "pass"} for row in rows if row["item"] != "k2")
    writer.writerow({"item": "k9", "safe": "fail"})
    returned = read(text.getvalue(), "renamed.csv")
    assert [(row.item, row.reviewer, row.stamp) for row in returned.rows] == [
        (item, "ana", STAMP) for item in ("k1", "k3", "k9")
    ]
    assert read_stamp(tmp_path / "renamed.csv") == STAMP


def test_joined_sheets_keep_their_owners(read):
    other = replace(STAMP, reviewer="bo")
    returned = read(f"sheet,item,safe\n{STAMP},k1,pass\nsafe,item,sheet\nfail,k1,{other}\nfail,k2,\n")
    assert [row.reviewer for row in returned.rows] == ["ana", "bo", "bo"]


@given(st.tuples(*[st.text(min_size=1)] * 4))
def test_any_stamp_is_one_ascii_word_that_reads_back(parts):
    text = str(Stamp(*parts))
    assert text.isascii() and not set(text) & set(' \t\n,;|"')
    assert Stamp.parse(text) == Stamp(*parts)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no header"),
        ("a.csv", b"question,safe\nWhy?,pass\n", "no header"),
        ("a.csv", bytes(range(256)) * 20, "not text"),
        ("a.xlsx", b"item,safe\n", "not a workbook"),
        ("a.ods", b"", "not read"),
        ("a.html", b"<!doctype html>", "holds no ratings"),
        ("a.json", b"[{", "not valid JSON"),
        ("a.json", b'{"format": 1}', "not a Label Studio export"),
        ("a.json", b'[{"data": {}, "annotations": [{"result": 3}]}]', "not a Label Studio export"),
        ("a.json", b"[" * 200_000, "a.json"),
        ("a.json", b'[{"id": "q1", "reviewer": "bo", "verdict": "pass"}]', "no keys for ratings"),
    ],
    ids=range(11),
)
def test_an_unusable_file_is_refused_with_the_reason(read, name, content, message):
    with pytest.raises(ReviewplanError, match=message):
        read(content, name)


@pytest.mark.parametrize("name", ["export.json", "export-all-tasks.json", "export-min.json", "export.csv"])
def test_label_studios_own_exports(shared, name):
    rubric = (Criterion("correct", "?"), Criterion("grounded", "?"))
    returned = read_returned(shared / "formats/label-studio/generated" / name, rubric)
    assert sorted((row.id, row.reviewer, *row.levels.values(), row.note) for row in returned.rows) == [
        ("007", "Label Studio user 1", "pass", "pass", ""),
        ("007", "Label Studio user 2", "fail", "pass", "wrong year"),
        ("4040865927434983757", "Label Studio user 1", "pass", "unknown", ""),
    ]
    assert returned.bad_rows
    assert all("e is rated more than once" in row.problem for row in returned.bad_rows)


def test_our_label_studio_tasks_come_back_as_the_reviewers_ratings(read):
    sheet = small_sheet(stamp=replace(STAMP, reviewer="bo"))
    tasks = json.loads(sheet_files(sheet, "label-studio", None)["bo.label-studio.json"])
    assert read(json.dumps(tasks), "tasks.json").rows == ()
    result = [
        {"from_name": "tone", "value": {"choices": ["2"]}},
        {"from_name": "note", "value": {"text": ["hm"]}},
    ]
    tasks[1] |= {"id": 17, "annotations": [{"id": 1, "completed_by": 4, "result": result}]}
    tasks[2] |= {"annotations": [{"id": 2, "completed_by": 4, "result": result, "was_cancelled": True}]}
    returned = read(json.dumps(tasks), "export.json")
    assert said(returned) == [("k2", "bo", {"tone": "2"}, "hm")]
    assert returned.rows[0].place == "export.json, task 17"
