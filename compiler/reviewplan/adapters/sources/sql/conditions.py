"""A plan's conditions as SQL in which every test is true or false."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC
from typing import Literal

from reviewplan.adapters.sources.sql.folding import fold, folded
from reviewplan.adapters.sources.sql.tables import Table
from reviewplan.base.errors import ReviewplanError
from reviewplan.plan.literals import ISO_TIME, parse_time
from reviewplan.plan.model import Condition, Field, Value

type Kind = Literal["text", "number", "boolean", "time", "rank"]

_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,3})?$"
_CLOCK = "([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?"
_ZONE = "(Z| UTC| ?[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?)"
_TIME = f"^[0-9]{{4}}[-/](0?[1-9]|1[0-2])[-/](0?[1-9]|[12][0-9]|3[01])([T ]{_CLOCK}{_ZONE}?)?$"
_TIME_SPELLINGS = {"/": "-", " UTC": "Z", " +": "+", " -": "-"}
_TRUE, _FALSE = "'true', 't', 'yes', '1', '1.0'", "'false', 'f', 'no', '0', '0.0'"
_OPERATORS = {"==": "=", "!=": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


@dataclass(frozen=True, slots=True)
class Reading:
    """A field read as one kind of value."""

    field: Field
    kind: Kind
    text: str
    """Trimmed, and NULL if missing."""
    value: str
    """NULL if missing or unreadable."""
    can_fail: bool

    @property
    def unreadable(self) -> str:
        return f"({self.value} IS NULL AND {self.text} IS NOT NULL)" if self.can_fail else "FALSE"


class Readings:
    """Names each value that a query needs, so that a row's text is trimmed and parsed once."""

    def __init__(self, table: Table, fill: Callable[[str], str]) -> None:
        self._table = table
        self._dialect = table.dialect
        self._fill = fill
        self._layers: tuple[dict[str, str], ...] = ({}, {}, {}, {})

    def relation(self, rows: str) -> str:
        """`rows` with a column for each value named so far. No name of the source's is left to clash."""
        for depth, layer in enumerate(self._layers):
            columns = [f"{expression} AS {alias}" for expression, alias in layer.items()]
            rows = f"(SELECT {', '.join(['*'] * (depth > 0) + columns)} FROM {rows}) AS layer{depth}"
        return rows

    def keep(self, expression: str, depth: int = 0) -> str:
        """By depth: the source's values, trimmed text, parsed values and conditions."""
        layer = self._layers[depth]
        return layer.setdefault(expression, f"v{depth}_{len(layer)}")

    def raw(self, field: Field) -> str:
        return self.keep(self._table.column(field).text)

    def text(self, field: Field) -> str:
        column = self._table.column(field)
        if column.number or column.time:
            return self.raw(field)
        return self.keep(self._dialect.trim(self.raw(field)), 1)

    def read(self, field: Field, kind: Kind) -> Reading:
        column, text = self._table.column(field), self.text(field)
        if kind == "rank" and column.time:
            return Reading(field, kind, text, self.keep(self._dialect.epoch(column.time)), can_fail=False)
        if held := {"number": column.number, "rank": column.number, "time": column.time}.get(kind):
            return Reading(field, kind, text, self.keep(held), can_fail=False)
        if kind == "text":
            return Reading(field, kind, text, text, can_fail=False)
        return Reading(field, kind, text, self.keep(self._parsed(text, kind), 2), can_fail=True)

    def of(self, condition: Condition) -> list[Reading]:
        return [self.read(test.field, self.typed(v)[0]) for test in condition.tests() for v in test.values]

    def holds(self, condition: Condition) -> str:
        match condition.test:
            case "and" | "or":
                return f"({f' {condition.test} '.join(map(self.holds, condition.operands))})"
            case "not":
                return f"(NOT {self.holds(condition.operands[0])})"
            case "missing":
                return f"({self.text(condition.field)} IS NULL)"
        by_kind: dict[Kind, list[str]] = {}
        for kind, text in map(self.typed, condition.values):
            by_kind.setdefault(kind, []).append(text)
        tests = " OR ".join(self._compared(condition, kind, texts) for kind, texts in by_kind.items())
        return f"(NOT ({tests}))" if condition.test == "!=" else f"({tests})"

    def typed(self, value: Value) -> tuple[Kind, str]:
        """A literal's kind and text, once the run is filled in."""
        text = self._fill(value.text)
        if value.kind != "text" or not re.fullmatch(ISO_TIME, text.strip()):
            return value.kind, text
        try:
            time = parse_time(text)
        except ValueError as error:
            raise ReviewplanError(
                f'"{text}" in the plan is not a time',
                'write it as "2027-01-05" or "2027-01-05T09:30:00+01:00"',
            ) from error
        return "time", time.replace(tzinfo=time.tzinfo or UTC).isoformat()

    def _compared(self, condition: Condition, kind: Kind, texts: list[str]) -> str:
        dialect, operator = self._dialect, _OPERATORS.get(condition.test, "IN")
        value = read = self.read(condition.field, kind).value
        if kind == "text":
            value = folded(dialect, value, texts, ordered=operator not in {"=", "IN"})
            literals = [dialect.literal(fold(text)) for text in texts]
        else:
            target = {"number": dialect.DOUBLE, "time": dialect.TIME, "boolean": "BOOLEAN"}[kind]
            literals = [f"CAST({dialect.literal(text)} AS {target})" for text in texts]
        # Unlike `coalesce`, this form lets a database use an index.
        return f"({read} IS NOT NULL AND {value} {operator} ({', '.join(literals)}))"

    def _parsed(self, text: str, kind: Kind) -> str:
        """A pattern decides what can be read, as each engine's cast accepts oddities of its own."""
        dialect = self._dialect
        match kind:
            case "number":
                return f"CASE WHEN {dialect.matches(text, _NUMBER)} THEN CAST({text} AS {dialect.DOUBLE}) END"
            case "time":
                plain = text
                for spelling, standard in _TIME_SPELLINGS.items():
                    plain = f"replace({plain}, '{spelling}', '{standard}')"
                return f"CASE WHEN {dialect.matches(text, _TIME)} THEN {dialect.try_time(plain)} END"
            case "rank":
                return (
                    f"coalesce({self._parsed(text, 'number')}, {dialect.epoch(self._parsed(text, 'time'))})"
                )
        return (
            f"CASE WHEN lower({text}) IN ({_TRUE}) THEN TRUE WHEN lower({text}) IN ({_FALSE}) THEN FALSE END"
        )
