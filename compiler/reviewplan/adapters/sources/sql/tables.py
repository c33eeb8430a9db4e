"""A source as an engine sees it, and a plan's fields as expressions over it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from reviewplan.adapters.sources.locations import display
from reviewplan.adapters.sources.sql.dialects import Dialect
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import closest, name_key
from reviewplan.base.wording import listing
from reviewplan.plan.model import Field, field_name

type Scalar = Literal["text", "json", "nested", "exact", "float", "time", "other"]
"""`nested` is read by way of JSON. `exact` is an integer or a decimal."""
type Shape = Scalar | dict[str, Shape] | list[Shape]
"""A column's type. A struct is a dict, and an array is a list of its one element type."""

DEFAULT_ID: tuple[Field, ...] = (("id",),)


@dataclass(frozen=True, slots=True)
class Wanted:
    """The fields that will be asked for. They tell a header from a title, and what need not be read."""

    deciding: tuple[Field, ...] = ()
    shown: tuple[Field, ...] = ()
    naming: tuple[Field, ...] = ()
    """Those of the deciding fields whose spelling counts, as it makes an id or a stratum's name."""

    @property
    def heads(self) -> list[set[str]]:
        """For each field, the keys of the names that a top-level field holding it could have."""
        return [head_keys(path) for path in dict.fromkeys(self.deciding + self.shown)]

    @property
    def naming_keys(self) -> set[str]:
        return {key for path in self.naming for key in head_keys(path)}


@dataclass(frozen=True, slots=True)
class Column:
    text: str
    """The value as text, outer spaces included."""
    json: str | None = None
    """The value as JSON, where it may be a list or an object."""
    number: str | None = None
    time: str | None = None
    """Given, like `number`, where the engine holds the value as one."""
    holder: str | None = None
    """What the value lies in, if that has no schema: then only its rows say whether the field exists."""


@dataclass(frozen=True, slots=True)
class Origin:
    """A file as its owner knows it."""

    path: Path
    rows_above: int = 0
    """The header and any title, which a spreadsheet counts as rows."""

    @property
    def name(self) -> str:
        return display(self.path)


@dataclass(frozen=True, slots=True)
class Table:
    dialect: Dialect
    name: str
    relation: str
    shapes: Mapping[str, Shape]
    """By field name."""
    stored_as: Mapping[str, str] = field(default_factory=dict)
    """The expression for each field that is not a column of its own name."""
    record: str | None = None
    """The column that holds each row as one JSON object, in a table that has no other."""
    filled: str = "TRUE"
    """False for an empty row, which is no item."""
    file: str | None = None
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """By the value of `file`. Only the embedded engine gives them, and only it keeps rows in order."""
    position: str | None = None
    """A number for each row, where the engine can go straight to a row by it."""
    own_id: tuple[Field, ...] = DEFAULT_ID
    own_show: tuple[Field, ...] = ()

    def column(self, path: Field) -> Column:
        if self.record:
            return _within(self.dialect, self.record, path)
        # A flat file spells a nested field as one name, dots and all.
        for depth in range(len(path), 0, -1):
            if (name := spelled(field_name(path[:depth]), self.shapes)) is not None:
                value = self.stored_as.get(name) or self.dialect.name(name)
                return self._descend(value, self.shapes[name], path, depth)
        raise self.unknown(path, self.shapes)

    def unknown(self, path: Field, known: Iterable[str] = (), part: str | None = None) -> ReviewplanError:
        names = list(known)
        hint = f"it has {listing(names, most=30)}" if names else "check its spelling and letter case"
        if guess := closest(part or str(path[0]), names):
            hint = f"did you mean `{guess}`? {hint[0].upper()}{hint[1:]}"
        return UnknownFieldError(f"{self.name} has no field `{field_name(path)}`", hint)

    def _descend(self, value: str, shape: Shape, path: Field, depth: int) -> Column:
        dialect, rest = self.dialect, path[depth:]
        match shape, rest:
            case dict(), (str(part), *_):
                if (name := spelled(part, shape)) is None:
                    raise self.unknown(path, (f"{field_name(path[:depth])}.{m}" for m in shape), part)
                return self._descend(f"({value}).{dialect.name(name)}", shape[name], path, depth + 1)
            case [element], (int(index), *_):
                return self._descend(dialect.element(value, index), element, path, depth + 1)
            case "json", _:
                return _within(dialect, value, rest)
            case ("nested", _) | (dict() | list(), ()):
                return _within(dialect, dialect.to_json(value), rest)
            case "text", (_, *_):
                return replace(_within(dialect, dialect.try_json(value), rest), holder=value)
            case str(scalar), ():
                return _scalar(dialect, value, scalar)
        raise self.unknown(path, self.shapes)


class UnknownFieldError(ReviewplanError):
    pass


def is_filled(dialect: Dialect, titles: Mapping[str, str]) -> str:
    """For CSV's columns and their titles: false of an empty row, and of the header where files were joined."""
    differs = (
        f"coalesce({column} NOT IN ({dialect.literal(title)}, {dialect.literal(chr(0xFEFF) + title)}), TRUE)"
        for column, title in titles.items()
        if title
    )
    cells = ", ".join(titles)
    has_text = f"CASE WHEN coalesce({cells}) >= '!' THEN TRUE ELSE trim(concat_ws('', {cells})) <> '' END"
    return f"({has_text} AND ({' OR '.join(differs)}))"


def head_keys(path: Field) -> set[str]:
    return {name_key(field_name(path[:depth])) for depth in range(1, len(path) + 1)}


def spelled(name: str, names: Iterable[str]) -> str | None:
    """How a source spells a plan's name for a field: exactly, or else but for letter case and spaces."""
    alike = [other for other in names if name_key(other) == name_key(name)]
    if name in alike:
        return name
    if len(alike) > 1:
        raise ReviewplanError(
            f"`{name}` could be the field {listing((f'"{other}"' for other in alike), 'or')}",
            "spell it in the plan exactly as the source does",
        )
    return alike[0] if alike else None


def _within(dialect: Dialect, document: str, path: Field) -> Column:
    text, json = dialect.json_at(document, path)
    return Column(text, json, holder=document if path else None)


def _scalar(dialect: Dialect, value: str, scalar: str) -> Column:
    match scalar:
        case "exact":
            return Column(dialect.text(value), number=f"CAST({value} AS {dialect.DOUBLE})")
        case "float":
            # NaN is how data frames say missing. By way of text, a 32-bit 0.1 is the 0.1 that a plan means.
            text = f"nullif(nullif({dialect.text(value)}, 'NaN'), 'nan')"
            whole = f"{dialect.text(f'CAST({value} AS BIGINT)')} || '.0'"
            return Column(
                f"CASE WHEN abs({value}) < 1e15 AND {value} = floor({value}) THEN {whole} ELSE {text} END",
                number=f"CAST({text} AS {dialect.DOUBLE})",
            )
        case "time":
            return Column(
                dialect.text(f"CAST({value} AS TIMESTAMP)"), time=f"CAST({value} AS {dialect.TIME})"
            )
    return Column(dialect.text(value))
