"""What a file's fields look like, for proposing a plan."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewplan.adapters.sources.engines.base import Engine
from reviewplan.adapters.sources.engines.embedded import EmbeddedEngine
from reviewplan.adapters.sources.faults import check_fields
from reviewplan.adapters.sources.formats.recognition import format_of
from reviewplan.adapters.sources.locations import Files, find_files
from reviewplan.adapters.sources.model import FieldProfile, Profile, UntidyRows, no_rows
from reviewplan.adapters.sources.privacy import LONGEST, has_address
from reviewplan.adapters.sources.sql.conditions import Readings
from reviewplan.adapters.sources.sql.frame import spelling_of
from reviewplan.adapters.sources.sql.tables import DEFAULT_ID, Wanted
from reviewplan.adapters.sources.strata import commonest
from reviewplan.base import limits
from reviewplan.base.errors import ReviewplanError
from reviewplan.plan.model import Field, field_name

FEW = 100
"""The most values that are listed for a field."""
FIELDS = 200
PROSE_SPACES = 3
"""Text with this many spaces in a value, on average, is prose."""

_DOING = "Looking at the fields"


def profile(path: str | Path, by: Sequence[Field] | None = None) -> Profile:
    """Of the first `FIELDS` top-level fields."""
    files = find_files(str(path), Path.cwd(), "{run}")
    try:
        return _profile(files, by)
    except UntidyRows:
        return _profile(replace(files, is_untidy=True), by)


def _profile(files: Files, by: Sequence[Field] | None) -> Profile:
    with EmbeddedEngine(None) as engine:
        table = engine.read(files, Wanted(naming=tuple(by or ())))
        check_fields(engine, table, by or ())
        names = [name for name in table.shapes if name][:FIELDS]
        readings = Readings(table, str)
        columns = [f"{spelling_of(readings, by or ())} AS spelling"]
        for number, name in enumerate(names):
            text = readings.text((name,))
            columns += [
                f"length({text}) AS length{number}",
                f"len(string_split(left({text}, {LONGEST}), ' ')) - 1 AS spaces{number}",
                f"{has_address(table.dialect, text)} AS address{number}",
                f"CASE WHEN strlen({text}) <= {LONGEST} THEN {text} END AS short{number}",
            ]
        rows = readings.relation(f"{table.relation} WHERE {table.filled}")
        summary = engine.keep(f"SELECT {', '.join(columns)} FROM {rows}", _DOING)
        ((total,),) = engine.rows(f"SELECT count(*) FROM {summary}", _DOING)
        if not total:
            raise no_rows(table.name)
        return Profile(
            format_of(files),
            total,
            tuple(_field(engine, summary, number, name, total) for number, name in enumerate(names)),
            has_own_id=table.own_id != DEFAULT_ID,
            own_show=tuple(map(field_name, table.own_show)),
            strata=_strata(engine, summary, by) if by else None,
        )


def _field(engine: Engine, summary: str, number: int, name: str, total: int) -> FieldProfile:
    ((present, distinct, length, too_long, spaces, addresses),) = engine.rows(
        f"SELECT count(length{number}), count(DISTINCT short{number}), avg(length{number}), "
        f"count(length{number}) - count(short{number}), avg(spaces{number}), bool_or(address{number}) "
        f"FROM {summary}",
        _DOING,
    )
    return FieldProfile(
        name=name,
        path=(name,),
        distinct=distinct + too_long,
        missing=total - present,
        mean_length=length or 0.0,
        is_prose=(spaces or 0) >= PROSE_SPACES,
        has_addresses=bool(addresses),
        values=_counts(engine, summary, f"short{number}", FEW)
        if distinct <= 3 * FEW and not too_long
        else None,
    )


def _strata(engine: Engine, summary: str, by: Sequence[Field]) -> dict[str, int]:
    if counts := _counts(engine, summary, "spelling", limits.STRATA):
        return counts
    raise ReviewplanError(
        f"`{', '.join(map(field_name, by))}` has more values than the limit of {limits.STRATA:,} strata",
        "choose a field with fewer values",
    )


def _counts(engine: Engine, summary: str, column: str, most: int) -> dict[str, int] | None:
    query = f"SELECT coalesce({column}, ''), count(*) FROM {summary} GROUP BY 1 LIMIT {100 * most}"
    counts = commonest(dict(engine.rows(query, _DOING)))
    return counts if len(counts) <= most else None
