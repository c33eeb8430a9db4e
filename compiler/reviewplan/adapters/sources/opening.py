"""Choosing the engine and the table that a request means, and checking the plan's fields against it."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from reviewplan.adapters.sources.engines.base import Engine
from reviewplan.adapters.sources.faults import check_fields
from reviewplan.adapters.sources.locations import Files, find_files, is_remote
from reviewplan.adapters.sources.model import SourceMissing, SourceRequest
from reviewplan.adapters.sources.periods import Placeholders
from reviewplan.adapters.sources.sql.frame import Frame
from reviewplan.adapters.sources.sql.tables import DEFAULT_ID, Table, UnknownFieldError, Wanted
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing
from reviewplan.plan.model import Field, Plan
lazy from reviewplan.adapters.sources.engines.embedded import EmbeddedEngine
lazy from reviewplan.adapters.sources.engines.postgresql import PostgreSQLEngine
lazy from reviewplan.adapters.sources.engines.spark import SparkEngine


@dataclass(frozen=True, slots=True)
class Opened:
    engine: Engine
    frame: Frame
    files: Files | None
    show: tuple[Field, ...]
    attach: tuple[Field, ...] = ()


def open_population(request: SourceRequest, stack: ExitStack) -> Opened:
    plan = request.plan
    if request.source:
        plan = replace(plan, population=replace(plan.population, source=str(request.source)))
    engine, table, files = _table(request, stack)
    frame = _frame(request, plan, engine, table)
    if not request.content:
        return _with_text(engine, frame, files)
    show = []
    for field in plan.population.show or table.own_show:
        with suppress(UnknownFieldError):
            check_fields(engine, table, [field])
            show.append(field)
    return Opened(engine, frame, files, tuple(show))


def open_content(request: SourceRequest, stack: ExitStack) -> Opened | None:
    if not request.content:
        return None
    population = request.plan.population
    if population.id_is_row:
        raise ReviewplanError(
            "--content joins rows by their id, and `id row` is none", "name a field as the `id`"
        )
    plan = replace(
        request.plan, population=replace(population, where=None, source=None), strata=None, selection=None
    )
    files = find_files(str(request.content), Path.cwd(), request.run)
    engine = stack.enter_context(EmbeddedEngine(request.progress))
    return _with_text(engine, _frame(request, plan, engine, engine.read(files, _wanted(plan))), files)


def _table(request: SourceRequest, stack: ExitStack) -> tuple[Engine, Table, Files | None]:
    population, choice, progress = request.plan.population, request.engine or "duckdb", request.progress
    source, fields = str(request.source or population.source or ""), _wanted(request.plan)
    if choice.startswith(("postgresql://", "postgres://")):
        if source or not population.table:
            raise ReviewplanError(
                "PostgreSQL draws from a table, and not from files",
                'put `table "schema.name"` in the population, or leave out --engine',
            )
        server = stack.enter_context(PostgreSQLEngine(choice, progress))
        return server, server.table(population.table), None
    if choice not in {"duckdb", "spark"}:
        # What was typed is not repeated: it may be a mistyped address with a password in it.
        raise ReviewplanError(
            "--engine is not one that is known", "use `spark` or postgresql://user@host/database"
        )
    if not source:
        if not population.table:
            raise SourceMissing(
                "the plan names no source", 'put `source "FILE"` in its population, or pass --source'
            )
        if choice != "spark":
            raise SourceMissing(
                f"the plan draws from the table {population.table}, and no engine is named",
                "pass --engine postgresql://user@host/database or --engine spark, or an export as --source",
            )
        spark = stack.enter_context(SparkEngine(progress))
        return spark, spark.table(population.table), None
    if choice == "spark" and request.source and is_remote(source):
        # Only the person at the command line can send a draw to the network. A plan cannot.
        spark = stack.enter_context(SparkEngine(progress))
        addresses = list(Placeholders(request.run).patterns(source).values())
        return spark, spark.read_remote(addresses, population.format), None
    files = find_files(source, Path.cwd() if request.source else request.folder, request.run)
    files = replace(
        files, format=population.format, encoding=population.encoding, is_untidy=request.is_untidy
    )
    engine = SparkEngine(progress) if choice == "spark" else EmbeddedEngine(progress)
    stack.enter_context(engine)
    return engine, engine.read(files, fields), files


def _frame(request: SourceRequest, plan: Plan, engine: Engine, table: Table) -> Frame:
    if not plan.population.id and not plan.population.id_is_row:
        try:
            check_fields(engine, table, table.own_id)
        except UnknownFieldError as error:
            advice = "name the field that identifies an item, as in `id request_id`, or write `id row`"
            raise ReviewplanError(error.message, f"{advice}; {error.hint}") from error
    check_fields(engine, table, _deciding(plan))
    return Frame(plan, table, request.run, request.seed)


def _with_text(engine: Engine, frame: Frame, files: Files | None) -> Opened:
    table, population = frame.table, frame.plan.population
    if not population.show and not table.own_show:
        fields = f"; {table.name} has {listing(table.shapes, most=30)}" if table.shapes else ""
        raise ReviewplanError(
            "the plan does not say what reviewers see", f"add `show FIELD, …` to its population{fields}"
        )
    check_fields(engine, table, population.show + population.attach)
    return Opened(engine, frame, files, population.show or table.own_show, population.attach)


def _deciding(plan: Plan) -> list[Field]:
    """The fields that the sample depends on."""
    strata, selection = plan.strata, plan.selection
    conditions = [plan.population.where, *(row.when for row in (strata.rows if strata else ()))]
    return [
        *plan.population.id,
        *(strata.by if strata else ()),
        *(test.field for condition in conditions if condition for test in condition.tests()),
        *([selection.field] if selection and selection.field else []),
    ]


def _wanted(plan: Plan) -> Wanted:
    population = plan.population
    default_id = () if population.id or population.id_is_row else DEFAULT_ID
    naming = (*default_id, *population.id, *(plan.strata.by if plan.strata else ()))
    return Wanted((*default_id, *_deciding(plan)), population.show + population.attach, naming)
