import csv
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewplan.adapters.sheets.reading import SUFFIXES, read_returned, read_stamp
from reviewplan.adapters.sheets.writing import KINDS, file_stem, sheet_files
from reviewplan.plan.model import Criterion
from reviewplan.render.sheets.grid import as_text_cell, from_text_cell
from support.sheets import AWKWARD_TEXTS, PLAN, RUBRIC, STAMP, adjudication, sheet_of, small_sheet

LONG_TEXT = "a" + "😀 ten more" * 11_111
AWKWARD = sheet_of(*({"reply": text} for text in (*AWKWARD_TEXTS, "a\x00\x1b[0m\ud800\uffff", LONG_TEXT)))
AS_SHOWN = [*AWKWARD_TEXTS, "a␀␛[0m\ufffd\ufffd", LONG_TEXT]


def saved(sheet, kind, folder):
    files = sheet_files(sheet, kind, None)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


def csv_rows(path):
    csv.field_size_limit(2**30)
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def replies(rows):
    return ["".join(cell for name, cell in row.items() if name.startswith("reply")) for row in rows]


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    program = shutil.which("soffice") or pytest.skip("LibreOffice is not installed")
    profile = tmp_path_factory.mktemp("libreoffice").as_uri()

    def convert(path, form):
        out = path.parent / "saved"
        command = [program, f"-env:UserInstallation={profile}", "--headless", "--convert-to", form]
        subprocess.run([*command, "--outdir", out, path], check=True, capture_output=True, timeout=120)
        return out / f"{path.stem}.{form.partition(':')[0]}"

    return convert


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sheet", [small_sheet(), adjudication()], ids=["reviewer", "adjudicator"])
def test_a_blank_sheet_is_stamped_says_nothing_and_is_always_the_same(tmp_path, sheet, kind):
    assert sheet_files(sheet, kind, None) == sheet_files(sheet, kind, None)
    path = saved(sheet, kind, tmp_path)
    if path.suffix in SUFFIXES:
        returned = read_returned(path, RUBRIC)
        assert (returned.rows, returned.bad_rows, returned.holds_text) == ((), (), True)
        assert read_stamp(path) == sheet.stamp


@pytest.mark.parametrize("kind", ["csv", "xlsx", "label-studio"])
def test_shown_fields_are_never_read_back_as_ratings(tmp_path, kind):
    names = ("id", "Item", "item id", "reviewer", "SAFE", "safe (shown)", "comment", "sheet", "grounde")
    returned = read_returned(saved(sheet_of(dict.fromkeys(names, "fail")), kind, tmp_path), RUBRIC)
    assert (returned.rows, returned.bad_rows) == ((), ())


def test_csv_keeps_all_text_and_guards_formulas(tmp_path):
    rows = csv_rows(saved(AWKWARD, "csv", tmp_path))
    assert replies(rows) == ["'=SUM(A1:A9)", "'@cmd", *AS_SHOWN[2:]]
    assert max(len(cell.encode("utf-16-le")) // 2 for row in rows for cell in row.values()) <= 32_767


@given(st.text("'=+-@ \t1.a"))
def test_the_formula_guard_comes_off_again(text):
    cell = as_text_cell(text)
    assert from_text_cell(cell) == text
    assert not cell.lstrip().startswith(("=", "@"))


def test_libreoffice_sees_all_of_a_workbooks_text_as_text(tmp_path, libreoffice):
    path = libreoffice(saved(AWKWARD, "xlsx", tmp_path), "csv:Text - txt - csv (StarCalc):44,34,76")
    assert replies(csv_rows(path)) == AS_SHOWN


def test_a_workbook_collects_unchanged_after_libreoffice_saves_it(tmp_path, libreoffice):
    path = saved(small_sheet(), "xlsx", tmp_path)
    workbook = openpyxl.load_workbook(path)
    for cell, value in zip(workbook["Ratings"]["E3:H3"][0], ["pass", "fail", 1, "née\nso"], strict=True):
        cell.value = value
    workbook.save(path)
    returned = read_returned(libreoffice(path, "xlsx"), RUBRIC)
    assert returned == read_returned(path, RUBRIC)
    (row,) = returned.rows
    assert (row.item, row.stamp, row.note) == ("k2", STAMP, "née\nso")
    assert row.levels == {"grounded": "pass", "safe": "fail", "tone": "1"}


def test_drop_downs_offer_each_criterions_choices(tmp_path):
    workbook = openpyxl.load_workbook(saved(small_sheet(), "xlsx", tmp_path))
    offered = {
        str(rule.sqref): [cell.value for (cell,) in workbook["Rubric"][rule.formula1.removeprefix("Rubric!")]]
        for rule in workbook["Ratings"].data_validations.dataValidation
    }
    plain = ["pass", "fail", "unknown"]
    assert offered == {"E2:E4": plain, "F2:F4": plain, "G2:G4": ["1", "2", "3", "unknown"]}
    assert workbook["Ratings"]["D2"].alignment.wrap_text


def test_rows_are_as_tall_as_their_text_or_say_that_it_goes_on(tmp_path):
    sheet = sheet_of({"reply": "line\n" * 9}, {"reply": "word " * 1_000})
    tab = openpyxl.load_workbook(saved(sheet, "xlsx", tmp_path))["Ratings"]
    assert (tab.row_dimensions[2].height, tab["C2"].comment) == (150, None)
    assert tab.row_dimensions[3].height <= 409
    assert "goes on" in tab["C3"].comment.text


def test_label_studio_tasks_hold_every_key_of_the_config_and_no_id():
    plan = replace(PLAN, rubric=(*RUBRIC, Criterion("shown_1", 'Is it under $5 & "<b>"?')))
    tasks, config = sheet_files(replace(AWKWARD, plan=plan), "label-studio", None).values()
    view = ElementTree.fromstring(config)
    keys = {key for tag in view.iter() for key in re.findall(r"\$(\w+)", tag.get("value", ""))}
    data = [task["data"] for task in json.loads(tasks)]
    assert all(set(task) == keys | {"sheet"} for task in data)
    (shown,) = keys - {"item"}
    assert [task[shown] for task in data] == AS_SHOWN
    names = [tag.get("name") for tag in view.iter() if tag.get("name")]
    assert len(names) == len(set(names))
    assert [choice.get("value") for choice in view.find("Choices[@name='tone']")] == [
        "1",
        "2",
        "3",
        "unknown",
    ]


def test_file_names_are_safe_and_distinct():
    reviewers = [
        "ana",
        "../ana",
        "ana/",
        "a b",
        "a-b",
        ".",
        "CON",
        "findings",
        "é" * 300,
        "李",
        "a@b.example",
    ]
    stems = list(map(file_stem, reviewers))
    assert stems[0] == "ana"
    assert len(set(stems)) == len(stems)
    assert all(re.fullmatch(r"[\w@-]{1,50}", stem) and stem not in {"CON", "findings"} for stem in stems)
