"""Rows of JSON as scripts write them, which DuckDB would refuse or respell, and a copy that it reads alike."""

import functools
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewplan.adapters.sources.formats.documents import Cursor
from reviewplan.adapters.sources.formats.logs import Item, json_line
from reviewplan.adapters.sources.formats.streams import open_text
from reviewplan.adapters.sources.locations import display
from reviewplan.adapters.sources.sql.tables import Wanted
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key

SAMPLED_ROWS = 1000


class _Spelt(float):
    """A number such as `1e5` or `3.10`, whose spelling counts where it names an item or a stratum."""

    text: str


def copy_rows(path: Path, encoding: str | None, wanted: Wanted, copy: Path) -> None:
    with copy.open("wb") as file:
        file.writelines(json_line(row | spelt) for row, spelt in _with_spellings(path, encoding, wanted))


def begins_with_spelt_numbers(path: Path, encoding: str | None, wanted: Wanted) -> bool:
    return any(spelt for _, spelt in itertools.islice(_with_spellings(path, encoding, wanted), SAMPLED_ROWS))


def check_is_not_wrapped(path: Path, encoding: str | None) -> None:
    """For a file that begins with an object. If that is all, it may hold the items or a data frame's columns."""
    first, *others = itertools.islice(_rows(path, encoding), 2)
    lists = [name for name, value in first.items() if isinstance(value, list) and dict in map(type, value)]
    if not others and (lists or all(isinstance(value, list | dict) for value in first.values())):
        raise ReviewplanError(
            f"{display(path)} holds one object, and not a list of items",
            f"if its `{lists[0]}` has the items, save that list as a file of its own"
            if lists
            else 'save it with one object for each item, as pandas does with `orient="records"`',
        )


def _with_spellings(path: Path, encoding: str | None, wanted: Wanted) -> Iterator[tuple[Item, Item]]:
    """Each row, with those of its naming fields that hold such a number, as text."""
    keys = wanted.naming_keys
    is_naming = functools.cache(lambda name: name_key(name) in keys)
    for row in _rows(path, encoding):
        written = ((name, _as_written(row[name])) for name in filter(is_naming, row))
        yield row, {name: value for name, value in written if value != row[name]}


def _as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_written(member) for name, member in value.items()}
    if isinstance(value, list):
        return list(map(_as_written, value))
    return value.text if isinstance(value, _Spelt) else value


def _number(text: str) -> float:
    if "e" not in text and repr(plain := float(text)) == text:
        return plain
    number = _Spelt(text)
    number.text = text
    return number


def _rows(path: Path, encoding: str | None) -> Iterator[Item]:
    """Objects, or lists of them, one after another."""
    decoder = json.JSONDecoder(
        parse_float=_number, parse_constant=lambda word: None if word == "NaN" else word
    )
    with open_text(path, encoding) as text:
        cursor, number = Cursor(text, path, decoder), 1
        try:
            while opener := cursor.peek():
                for _ in cursor.members("]") if opener == "[" else [None]:
                    if cursor.peek() != "{":
                        raise ValueError("expected {" if cursor.peek() else "the file ends there")
                    yield cursor.value()
                    number += 1
        except UnicodeError:
            raise
        except (ValueError, RecursionError) as error:
            line = "" if cursor.line == number else f" (line {cursor.line:,})"
            raise ReviewplanError(
                f"{display(path)} row {number}{line} is not a whole JSON object: "
                f"{getattr(error, 'msg', str(error)).removesuffix(' at').removesuffix(' starting')}",
                "mend or remove it, and check that the export had finished",
            ) from error
