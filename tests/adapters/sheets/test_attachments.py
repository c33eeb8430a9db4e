import os

import pytest

from reviewplan.adapters.sheets import attachments
from reviewplan.adapters.sheets.attachments import read_attachments


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    (folder / "logs").mkdir(parents=True)
    (folder / "logs/a.log").write_text("started", encoding="utf-16")
    (tmp_path / "private.txt").write_text("private")
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder / "loop")
    os.mkfifo(folder / "pipe")
    return folder


def test_files_inside_the_folder_are_read(source):
    paths = ["logs/a.log", "logs\\a.log", str(source / "logs/a.log"), "../source/logs/a.log"]
    assert [found.body for found in read_attachments(paths, source).values()] == ["started"] * 4


def test_nothing_outside_the_folder_is_read(source):
    paths = ["../private.txt", str(source.parent / "private.txt"), "link.txt", "up/private.txt"]
    found = read_attachments(paths, source).values()
    assert [(each.body, each.left_out) for each in found] == [(b"", "it is outside the source's folder")] * 4


@pytest.mark.parametrize("path", ["gone.png", "logs", "pipe", "loop", "a\0b", "", "x" * 5_000], ids=range(7))
def test_what_is_not_a_file_says_so(source, path):
    assert read_attachments([path], source)[path].left_out


def test_limits_leave_files_out_with_the_reason(source, monkeypatch):
    monkeypatch.setattr(attachments, "FILE_BYTES", 10)
    monkeypatch.setattr(attachments, "PAGE_BYTES", 15)
    for name, size in {"a": 11, "b": 10, "c": 10, "d": 5}.items():
        (source / name).write_text("x" * size)
    found = read_attachments("abbcd", source)
    assert "for one file" in found["a"].left_out
    assert "the page has reached" in found["c"].left_out
    assert (found["b"].body, found["d"].body) == ("x" * 10, "x" * 5)
