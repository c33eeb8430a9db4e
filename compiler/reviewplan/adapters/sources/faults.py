"""Saying what is wrong with a source, and where. Each fault found costs one more pass to find its rows."""

from collections.abc import Collection, Iterable, Sequence

from reviewplan.adapters.sources.engines.base import Engine
from reviewplan.adapters.sources.model import no_rows
from reviewplan.adapters.sources.privacy import LONGEST, is_fit_to_commit
from reviewplan.adapters.sources.sql.frame import Frame, State
from reviewplan.adapters.sources.sql.queries import Listing
from reviewplan.adapters.sources.sql.tables import Table
from reviewplan.base import limits
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing, plural
from reviewplan.plan.model import Field, field_name

EXAMPLES = 3

_READ_AS = {
    "number": ("a number", "write it as 1234.5, with no unit or thousands mark"),
    "boolean": ("true or false", "write it as true or false"),
    "time": ("a time", "write it year first, as 2027-01-05 or 2027-01-05T09:30:00Z"),
    "rank": ("a number or a time", "write it as 1234.5 or as 2027-01-05T09:30:00Z"),
}


def check_fields(engine: Engine, table: Table, fields: Iterable[Field]) -> None:
    """Refuses a field that the table lacks. One inside JSON exists if any row has it, if only as null."""
    for field in dict.fromkeys(fields):
        column = table.column(field)
        if column.holder:
            found = engine.rows(_any_row(table, column.json), "Looking for fields")
            # Where what should hold it is always null, as `error` is in a good week, nothing can be told.
            if not found and engine.rows(_any_row(table, column.holder), "Looking for fields"):
                raise table.unknown(field)


def _any_row(table: Table, value: str | None) -> str:
    return f"SELECT 1 FROM {table.relation} WHERE {value} IS NOT NULL LIMIT 1"


def check_rows(engine: Engine, frame: Frame, states: Collection[int]) -> None:
    name, id_name = frame.table.name, listing(f"`{field_name(field)}`" for field in frame.id_fields)
    for reading, test in frame.unreadable.items() if State.UNREADABLE in states else ():
        if found := _examples(engine, frame, test, reading.text):
            kind, fix = _READ_AS[reading.kind]
            raise ReviewplanError(
                f"`{field_name(reading.field)}` cannot be read as {kind} in {found}",
                f"{fix}, or leave it blank",
            )
    if State.NO_ID in states:
        raise ReviewplanError(
            f"the id is missing in {_examples(engine, frame, f'{frame.state} = {State.NO_ID}')}",
            f"fill in {id_name}, name another field with `id`, or leave the rows out with `where`",
        )
    if State.UNFIT_ID in states:
        raise ReviewplanError(
            f"ids get committed, and the id holds an email address or passes {LONGEST} characters in "
            f"{_examples(engine, frame, f'{frame.state} = {State.UNFIT_ID}')}",
            f"in place of {id_name}, use a field that names no one, such as a request's id",
        )
    if not states:
        raise no_rows(name)
    if max(states) < 0:
        raise ReviewplanError(
            f"the plan's `where` leaves out every row of {name}", "check its values, and the run's name"
        )


def check_repeats(engine: Engine, items: Listing) -> None:
    if not (repeated := engine.rows(items.repeated(EXAMPLES), "Looking for repeated ids")):
        return
    frame, (first, total) = items.frame, repeated[0]
    test = f"{frame.state} >= 0 AND {frame.id} = {frame.table.dialect.literal(first)}"
    raise ReviewplanError(
        f"{plural(total, 'id is', 'ids are')} repeated in {frame.table.name}: "
        f"{quoted([item for item, _ in repeated], total)}. "
        f"{quoted([first])} is in {_examples(engine, frame, test)}",
        "remove the copies, or add a field that tells the rows apart, as in "
        f"`id {', '.join(map(field_name, frame.id_fields))}, attempt`",
    )


def check_strata(frame: Frame, names: Collection[str]) -> None:
    """Concerns strata that are found in the source, and not named in the plan."""
    if not frame.plan.strata or frame.plan.strata.rows:
        return
    if len(names) > limits.STRATA:
        raise too_many_strata(frame)
    unfit = sum(not is_fit_to_commit(name) for name in names)
    if unfit and frame.plan.population.kind == "production_output":
        raise ReviewplanError(
            f"stratum names get committed, and {_strata_line(frame)} finds {plural(unfit, 'name')} with an "
            f"email address or over {LONGEST} characters",
            "use another field, or name the strata in the plan",
        )


def too_many_strata(frame: Frame) -> ReviewplanError:
    return ReviewplanError(
        f"{_strata_line(frame)} finds more than {limits.STRATA:,} strata, which is the limit",
        "use a field with fewer values, or name the strata that matter and let `otherwise` take the rest",
    )


def _strata_line(frame: Frame) -> str:
    return f"`strata by {', '.join(map(field_name, frame.plan.strata.by if frame.plan.strata else ()))}`"


def quoted(values: Sequence[str], total: int | None = None) -> str:
    shown = [f'"{_short(value)}"' for value in values[:EXAMPLES]]
    return _and_more(shown, len(values) if total is None else total)


def _short(value: str) -> str:
    """A source's text may not steer the terminal."""
    return repr(value[:60])[1:-1] + "…" * (len(value) > 60)


def _and_more(shown: list[str], total: int) -> str:
    return listing([*shown, f"{total - len(shown):,} more"] if total > len(shown) else shown)


def _examples(engine: Engine, frame: Frame, test: str, shown: str = "''") -> str:
    """Reads `2 rows: "n/a" at logs.csv, row 7 and …`, or is empty if no row passes the test."""
    rows = engine.rows(frame.examples(test, shown, EXAMPLES), "Finding the rows at fault")
    if not rows:
        return ""
    places, total = [], rows[0][3]
    for file, number, value, _ in rows:
        origin = frame.table.origins.get(file)
        where = f"{origin.name} row {number + origin.rows_above}" if origin else file
        places.append(" at ".join(filter(None, [value and quoted([value]), where])))
    if not any(places):
        return f"{plural(total, 'row')} of {frame.table.name}"
    return f"{plural(total, 'row')}: {_and_more(places, total)}"
