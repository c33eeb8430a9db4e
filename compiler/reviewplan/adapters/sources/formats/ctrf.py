"""Common Test Report Format. An item is a test."""

from collections.abc import Iterator
from pathlib import Path

from reviewplan.adapters.sources.formats.documents import read_document
from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, joined, without_colours
from reviewplan.adapters.sources.locations import Files

_TESTS = ("results", "tests")


def _read(path: Path, files: Files) -> Iterator[Item]:
    return (_item(value) for place, value in read_document(path, files.encoding, _TESTS) if place == _TESTS)


def _item(test: Item) -> Item:
    suite = test.get("suite")
    if isinstance(suite, list):
        suite = joined(*suite, separator=" > ")
    return test | {
        ID: joined(test.get("filePath"), suite, test["name"], test.get("browser")),
        "suite": suite,
        "flaky": bool(test.get("flaky")),
        "message": without_colours(test.get("message")),
        "trace": without_colours(test.get("trace")),
    }


FORMAT = LogFormat(
    "a CTRF report",
    _read,
    fields=(
        "status",
        "duration",
        "filePath",
        "retries",
        "tags",
        "browser",
        "screenshot",
        "attachments",
        "extra",
    ),
    show=("name", "suite", "status", "message", "trace"),
    numbers_repeats=True,
)
