"""Queries over the source itself: the frame that lists every row without its text, and the text of a few."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

from reviewplan.adapters.sources.periods import Placeholders
from reviewplan.adapters.sources.privacy import LONGEST, has_address
from reviewplan.adapters.sources.sql.conditions import Reading, Readings
from reviewplan.adapters.sources.sql.dialects import KEY_DIGITS
from reviewplan.adapters.sources.sql.tables import Table
from reviewplan.base.errors import ReviewplanError
from reviewplan.plan.model import Field, Plan

MISSING = "(missing)"


class State(IntEnum):
    """What became of a row. A state above 0 is the number of the strata row whose `when` took it."""

    BY_NAME = 0
    OUT_OF_SCOPE = -1
    UNREADABLE = -2
    NO_ID = -3
    UNFIT_ID = -4


class Frame:
    """A plan's reading of a table. Making one refuses any field that the table is known not to have."""

    def __init__(self, plan: Plan, table: Table, run: str, seed: str) -> None:
        self.plan = plan
        self.table = table
        self.id_fields = () if plan.population.id_is_row else plan.population.id or table.own_id
        self._dialect = table.dialect
        self._salt = f"{seed}:{run}:"
        self._readings = readings = Readings(table, Placeholders(run).fill)
        self.id = self._id()
        where, selection = plan.population.where, plan.selection
        self._scope = readings.keep(readings.holds(where), 3) if where else "TRUE"
        self._rank = readings.read(selection.field, "rank") if selection and selection.field else None
        rows = plan.strata.rows if plan.strata else ()
        whens = {number: row.when for number, row in enumerate(rows, 1) if row.when}
        self._whens = {number: readings.holds(when) for number, when in whens.items()}
        in_scope = [reading for when in whens.values() for reading in readings.of(when)]
        self.unreadable: dict[Reading, str] = {
            reading: f"({rows_that_count} AND {reading.unreadable})"
            for rows_that_count, found in (
                (self._scope, in_scope + [self._rank] * bool(self._rank)),
                ("TRUE", readings.of(where) if where else []),
            )
            for reading in found
            if reading and reading.can_fail
        }
        """For each reading that can fail, the test for a row that stops the draw."""
        self._spelling = spelling_of(readings, plan.strata.by if plan.strata else ())
        self.day = self._day()
        self._position = readings.keep(table.position) if table.position else None

    def key(self, item: str) -> str:
        return self._dialect.sha256(f"{self._dialect.literal(self._salt)} || {item}")

    @property
    def state(self) -> str:
        unfit = f"length({self.id}) > {LONGEST} OR {has_address(self._dialect, self.id)}"
        tests = [
            *((test, State.UNREADABLE) for test in self.unreadable.values()),
            (f"NOT {self._scope}", State.OUT_OF_SCOPE),
            (f"{self.id} IS NULL", State.NO_ID),
            *([(unfit, State.UNFIT_ID)] if self.plan.population.kind == "production_output" else []),
            *((test, number) for number, test in self._whens.items()),
        ]
        return f"CASE {' '.join(f'WHEN {test} THEN {int(state)}' for test, state in tests)} ELSE 0 END"

    def listing(self) -> str:
        """Each row's `state` and `in_scope`, and an item's id as `item`, its key's `prefix` and its `spelling`."""
        prefix = self._dialect.from_hex(f"left({self.key(self.id)}, {KEY_DIGITS})")
        of_items = {"item": self.id, "prefix": prefix, "spelling": self._spelling}
        optional = {"ranking": self._rank and self._rank.value, "dated": self.day, "row_at": self._position}
        columns = (
            f"CASE WHEN {self._scope} THEN {value} END AS {name}"
            for name, value in (of_items | optional).items()
            if value
        )
        return f"SELECT {self.state} AS state, {self._scope} AS in_scope, {', '.join(columns)} FROM {self._rows()}"

    def texts(self, ids: Mapping[str, int | None], fields: Sequence[Field], *, trim: bool) -> str:
        """For each of the ids, the id and then each field as text and as JSON.

        Without `trim`, rows are found by the positions given or, where there are none, by their ids as stored.
        """
        columns = map(self.table.column, fields)
        forms = [self._readings.keep(form) if form else "NULL" for c in columns for form in (c.text, c.json)]
        select, dialect = f"SELECT {', '.join([self.id, *forms])} FROM", self._dialect
        if self.table.position and self.id_fields and not trim:
            rows = self._rows(f"{self.table.position} IN (SELECT unnest({list(ids.values())}::BIGINT[]))")
            return f"{select} {rows}"
        if not self.id_fields:
            return f"{select} {self._rows()} WHERE {dialect.among(self.id, ids)} AND {self._scope}"
        # Tested on the table itself, or every row's text would be unpacked before the few are chosen.
        parts = [self.table.column(field).text for field in self.id_fields]
        item = _joined(map(dialect.trim, parts) if trim else parts)
        return f"{select} {self._rows(dialect.among(item, ids))} WHERE {self._scope}"

    def examples(self, test: str, shown: str, most: int) -> str:
        """The first rows that pass a test: their file, their row in it, `shown`, and how many pass in all."""
        table, keep = self.table, self._readings.keep
        file, filled, number = keep(self._dialect.text(table.file or "NULL")), keep(table.filled), "NULL"
        if table.origins:
            number = f"row_number() OVER (PARTITION BY {file} ORDER BY {keep('row_number() OVER ()')})"
        rows = (
            f"SELECT {file} AS file_name, {number} AS place, {shown} AS shown, {filled} AND {test} AS passes "
            f"FROM {self._readings.relation(table.relation)}"
        )
        return (
            f"SELECT file_name, place, shown, count(*) OVER () FROM ({rows}) AS numbered WHERE passes "
            f"ORDER BY {'file_name, place, ' * bool(table.origins)}shown LIMIT {most}"
        )

    def _rows(self, test: str = "TRUE") -> str:
        return self._readings.relation(f"{self.table.relation} WHERE {self.table.filled} AND {test}")

    def _id(self) -> str:
        if self.id_fields:
            return _joined(map(self._readings.text, self.id_fields))
        if not self.table.origins:
            raise ReviewplanError(
                f"`id row` needs rows in a fixed order, and this engine has none for {self.table.name}",
                "name a field that identifies each item, as in `id request_id`",
            )
        return self._readings.keep(self._dialect.text("row_number() OVER ()"))

    def _day(self) -> str | None:
        """Text that holds a row's day: its time, where the scope is the run's period, or its file's name."""
        population = self.plan.population
        for test in population.where.tests() if population.where else ():
            for value in test.values:
                if value.text.startswith(("{start}", "{end}")) and self._readings.typed(value)[0] == "time":
                    return self._dialect.text(
                        f"CAST({self._readings.read(test.field, 'time').value} AS DATE)"
                    )
        if "{day}" in (population.source or "") and self.table.file:
            return self._readings.keep(self.table.file)
        return None


def spelling_of(readings: Readings, fields: Sequence[Field]) -> str:
    """The value that names an item's stratum."""
    if len(fields) == 1:
        # A lone field is trimmed later: once for each distinct value, and not for each row.
        return f"coalesce({readings.raw(fields[0])}, '')"
    return _joined(f"coalesce({readings.text(field)}, '{MISSING}')" for field in fields) if fields else "''"


def _joined(parts: Iterable[str]) -> str:
    return "(" + " || '/' || ".join(parts) + ")"
