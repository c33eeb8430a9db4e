import csv
import zipfile

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from reviewplan.adapters import tables
from reviewplan.adapters.tables import column_letters, read_tables, workbook_tabs
from reviewplan.base.errors import ReviewplanError

TAB = "xl/worksheets/sheet1.xml"


def workbook_with(folder, edit):
    """A workbook of two rows, with its tab's XML passed through `edit`."""
    workbook = openpyxl.Workbook()
    workbook.active.append(["item", "safe"])
    workbook.active.append([7.0, True])
    workbook.save(folder / "plain.xlsx")
    with (
        zipfile.ZipFile(folder / "plain.xlsx") as plain,
        zipfile.ZipFile(folder / "edited.xlsx", "w", zipfile.ZIP_DEFLATED) as edited,
    ):
        for name in plain.namelist():
            edited.writestr(name, edit(plain.read(name)) if name == TAB else plain.read(name))
    return folder / "edited.xlsx"


def cells(path):
    return [row for rows in workbook_tabs(path).values() for row in rows]


def test_a_tab_that_understates_its_size_is_read_whole(tmp_path):
    path = workbook_with(tmp_path, lambda xml: xml.replace(b'ref="A1:B2"', b'ref="A1:A1"'))
    assert cells(path) == [["item", "safe"], ["7", "true"]]


def test_an_archive_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "FILE_BYTES", 2**20)
    path = workbook_with(tmp_path, lambda xml: xml + b" " * 2**21)
    assert path.stat().st_size < 2**15
    with pytest.raises(ReviewplanError, match="the limit is 1 MiB"):
        cells(path)


def test_xml_entities_are_refused(tmp_path):
    path = workbook_with(tmp_path, lambda xml: b'<!DOCTYPE worksheet [<!ENTITY a "aaaa">]>' + xml)
    with pytest.raises(ReviewplanError, match="not a workbook"):
        cells(path)


def test_a_row_far_beyond_the_table_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "TAB_CELLS", 10_000)
    path = workbook_with(tmp_path, lambda xml: xml.replace(b'<row r="2"', b'<row r="999999999999"'))
    with pytest.raises(ReviewplanError, match="spans more than 10,000 cells"):
        cells(path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("😀✅—" * 30, "utf-8"),
        ("éàüñ" * 20, "utf-8"),
        ("\x1b[32m✓\x1b[0m ok\n" * 50, "utf-8"),
        ("a,b\n" * 100_000 + "José", "utf-8"),
        ("João,fail,não", "cp1252"),
        ("Søren,pass,£5", "cp1252"),
        ("Ольга,fail,Ответ содержит неверную дату доставки", "cp1251"),
        ("田中,pass,回答が間違っています", "cp932"),
    ],
    ids=range(8),
)
def test_text_is_decoded_as_it_was_saved(text, encoding):
    table = "item,reviewer,safe,note\n" + "k1,ana,pass,\n" * 5 + f"k2,{text}\n"
    assert tables.decode(table.encode(encoding)) == (table, encoding != "utf-8")


def test_column_letters_are_a_spreadsheets():
    assert [column_letters(index) for index in range(800)] == [get_column_letter(n) for n in range(1, 801)]


@pytest.mark.parametrize(
    ("name", "encoding", "separator"),
    [("anatomy", "utf-8-sig", ";"), ("econometrics", "utf-8-sig", ","), ("moral_scenarios", "latin-1", ",")],
)
def test_sheets_that_people_filled_in(shared, name, encoding, separator):
    path = shared / f"formats/spreadsheets/mmlu_{name}.csv"
    with path.open(encoding=encoding, newline="") as file:
        expected = [row["error_type"].strip() for row in csv.DictReader(file, delimiter=separator)]
    (table,) = read_tables(path, lambda header: "error_type" in header)
    column = table.header[1].index("error_type")
    assert [row[column].strip() for _, row in table.rows] == expected
