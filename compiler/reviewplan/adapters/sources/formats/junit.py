"""JUnit XML. An item is a `testcase`."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, joined, without_colours
from reviewplan.adapters.sources.formats.streams import open_bytes
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.base.errors import ReviewplanError

_STATUSES = {"error": "error", "failure": "failed", "skipped": "skipped"}
# GoogleTest and CTest say some outcomes only in an attribute.
_STATED = {"notrun": "skipped", "disabled": "skipped", "fail": "failed"}
_FLAKY = {"flakyFailure", "flakyError"}
_PROBLEMS = {*_STATUSES, *_FLAKY, "rerunFailure", "rerunError"}
_DEEPEST = 100


def _read(path: Path, _: Files) -> Iterator[Item]:
    try:
        with open_bytes(path) as stream:
            yield from _cases(iterparse(stream, events=("start", "end")))
    except DefusedXmlException as error:
        raise ReviewplanError(
            f"{display(path)} declares XML entities, which can expand without bound",
            "remove its <!DOCTYPE …>",
        ) from error
    except ParseError as error:
        raise ReviewplanError(
            f"{display(path)} is not whole XML: {error}", "check that the test run had finished"
        ) from error


def _cases(events: Iterator[tuple[str, Element]]) -> Iterator[Item]:
    opened: list[Element] = []
    cases_open = 0
    for event, element in events:
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            opened.append(element)
            cases_open += element.tag == "testcase"
            if len(opened) > _DEEPEST:
                raise ParseError(f"it nests over {_DEEPEST} deep")
            continue
        opened.pop()
        if element.tag == "testcase":
            cases_open -= 1
            yield _item(element, [suite for suite in opened if suite.tag == "testsuite"])
        if opened and not cases_open:
            del opened[-1][:]  # Or the tree would hold the whole report.


def _item(case: Element, suites: list[Element]) -> Item:
    tags = {child.tag for child in case}
    problems = [child for child in case if child.tag in _PROBLEMS]
    suite = suites[-1].attrib if suites else {}
    name, classname = case.get("name"), case.get("classname")
    stated = _STATED.get(case.get("status", ""), "passed")
    stdout = _text(child.text for child in case.findall("system-out"))
    return {
        ID: joined(classname or suite.get("name"), name),
        "name": name,
        "classname": classname,
        "suite": suite.get("name"),
        "suites": joined(*(outer.get("name") for outer in suites), separator=" > "),
        "hostname": suite.get("hostname"),
        "timestamp": case.get("timestamp") or suite.get("timestamp"),
        "file": case.get("file") or suite.get("file"),
        "line": case.get("line"),
        "time": case.get("time"),
        "status": next((status for tag, status in _STATUSES.items() if tag in tags), stated),
        "flaky": not _FLAKY.isdisjoint(tags),
        "type": problems[0].get("type") if problems else None,
        "message": _text(problem.get("message") for problem in problems),
        "details": _text(problem.findtext("stackTrace") or problem.text for problem in problems),
        "stdout": stdout,
        "stderr": _text(child.text for child in case.findall("system-err")),
        "attachments": re.findall(r"\[\[ATTACHMENT\|([^\n\]]+)\]\]", stdout) if stdout else [],
        "properties": {
            entry.get("name", ""): entry.get("value", entry.text) for entry in case.iter("property")
        },
    }


def _text(parts: Iterator[str | None]) -> str | None:
    return "\n\n".join(filter(None, map(without_colours, parts))) or None


FORMAT = LogFormat(
    "a JUnit report",
    _read,
    fields=(),
    show=("name", "classname", "status", "message", "details", "stdout", "stderr"),
    numbers_repeats=True,
)
