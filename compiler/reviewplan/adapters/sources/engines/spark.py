"""Spark, with the master and the settings of its usual configuration."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from pyspark.sql import SparkSession

from reviewplan.adapters.sources.engines.base import Engine, missing_extra
from reviewplan.adapters.sources.formats.delimited import layout_of
from reviewplan.adapters.sources.formats.recognition import format_by_name, format_of
from reviewplan.adapters.sources.formats.streams import open_text
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.adapters.sources.model import no_rows
from reviewplan.adapters.sources.sql.dialects import SPARK
from reviewplan.adapters.sources.sql.tables import Shape, Table, Wanted
from reviewplan.base.errors import ReviewplanError

_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    # With these on, a field's name could be read as ${a.setting}, and a table's as the address of a file.
    "spark.sql.variable.substitute": "false",
    "spark.sql.runSQLOnFiles": "false",
    # With these on, items would drop out of the population unseen.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.csv.parser.columnPruning.enabled": "false",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
}
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("byte", "short", "integer", "long", "decimal"), "exact"),
    **dict.fromkeys(("float", "double"), "float"),
    **dict.fromkeys(("timestamp", "timestamp_ntz"), "time"),
    **dict.fromkeys(("string", "varchar", "char"), "text"),
    **dict.fromkeys(("map", "variant"), "nested"),
}
_FILE = "reviewplan_file"


class SparkEngine(Engine):
    def connect(self, stack: ExitStack) -> None:
        if not find_spec("pyspark"):
            raise missing_extra("spark")
        self.tell("Starting Spark")
        with _explained("Spark did not start", "it needs Java 17 or later, and a master that it can reach"):
            running = SparkSession.getActiveSession()
            self._spark: Any = running or SparkSession.builder.appName("reviewplan").getOrCreate()
            if not running:
                stack.callback(_quietly, self._spark.stop)
            for name, value in _SETTINGS.items():
                stack.callback(_quietly, self._spark.conf.set, name, self._spark.conf.get(name))
                self._spark.conf.set(name, value)

    def table(self, name: str) -> Table:
        quoted = ".".join(SPARK.name(part.strip("`")) for part in name.split("."))
        with _explained(
            f"Spark cannot open the table {name}", "check the plan's `table`, and Spark's catalog"
        ):
            if not self._spark.catalog.tableExists(quoted):
                raise ReviewplanError(f"Spark has no table or view {name}", "check the plan's `table`")
            return Table(SPARK, name, quoted, _members(self._spark.table(quoted).schema))

    def read(self, files: Files, wanted: Wanted) -> Table:
        name, options = format_of(files), {"encoding": files.encoding or "UTF-8"}
        if name in {"csv", "tsv"}:
            if not (layout := layout_of(files.paths[0], files.encoding, wanted)):
                raise no_rows(files.name)
            if layout.titles:
                raise _not_on_spark(f"the title above the header of {display(files.paths[0])}")
            with open_text(files.paths[0], files.encoding) as text:
                options = {"sep": layout.separator, "encoding": text.encoding.removesuffix("-sig")}
        elif files.encoding:
            raise _not_on_spark(f"{name} with an `encoding`")
        # Hadoop would take these characters in a file's name for a pattern.
        paths = ["file://" + re.sub(r"([\\*?\[\]{}])", r"\\\1", path.as_posix()) for path in files.paths]
        return self._load(
            files.name, paths, name, options | {"basePath": f"file://{files.folder.as_posix()}"}
        )

    def read_remote(self, addresses: Sequence[str], declared: str | None) -> Table:
        name = format_by_name(Path(addresses[0])) or declared or "parquet"
        return self._load("the source", addresses, name, {"sep": "\t" if name == "tsv" else ","})

    def rows(self, query: str, doing: str) -> list[Any]:
        self.tell(doing)
        with _explained("Spark stopped the query", "nothing was written: mend the cause and draw again"):
            return [tuple(row) for row in self._spark.sql(query).collect()]

    def keep(self, query: str, doing: str) -> str:
        with _explained("Spark stopped the query", "check the types of the plan's fields"):
            listing = self._spark.sql(query).persist()
            self._stack.callback(_quietly, listing.unpersist)
            return self._view(listing)

    def _load(self, title: str, paths: Sequence[str], name: str, options: dict[str, str]) -> Table:
        if name not in {"parquet", "csv", "tsv", "jsonl"}:
            raise _not_on_spark(name)
        with _explained(f"Spark cannot open {title}", "check that the driver and every executor can read it"):
            reader = self._spark.read.options(**options)
            if name == "parquet":
                rows = reader.parquet(*paths, mergeSchema=True)
            elif name == "jsonl":
                rows = reader.text(list(paths))
            else:
                # With `enforceSchema`, Spark would read every file by the first one's header.
                rows = reader.csv(
                    list(paths), header=True, multiLine=True, escape='"', mode="FAILFAST", enforceSchema=False
                )
            shapes = _members(rows.schema)
            view = self._view(rows.selectExpr("*", f"_metadata.file_path AS {_FILE}"))
        table = Table(SPARK, title, view, shapes, file=_FILE)
        if name == "jsonl":
            broken = f"raise_error('a line of ' || {_FILE} || ' is not a whole JSON object')"
            filled = (
                f"CASE WHEN {SPARK.trim('value')} = '' THEN FALSE "
                f"WHEN json_object_keys(value) IS NULL THEN {broken} ELSE TRUE END"
            )
            return replace(table, shapes={}, record="value", filled=filled)
        if name == "parquet":
            return table
        return replace(table, filled=f"coalesce({', '.join(map(SPARK.name, shapes))}) IS NOT NULL")

    def _view(self, rows: Any) -> str:
        name = f"reviewplan_{uuid.uuid4().hex}"
        rows.createTempView(name)
        self._stack.callback(_quietly, self._spark.catalog.dropTempView, name)
        return name


@contextmanager
def _explained(what: str, hint: str) -> Iterator[None]:
    try:
        yield
    except ReviewplanError:
        raise
    except Exception as error:  # From PySpark, from Py4J or from a socket, depending on what broke.
        # Spark's own message, which begins with its class in brackets, is buried in a Java stack trace.
        reasons = re.findall(r"\[[A-Z_.]{6,}\] ([^\n]*)", str(error)) or str(error).strip().splitlines()[:2]
        reason = " ".join(dict.fromkeys(reasons))
        reason = re.sub(r"://[^/\s]*@", "://", re.sub(r" ?SQLSTATE: \w+;?", "", reason))
        raise ReviewplanError(f"{what}: {reason[:400]}", hint) from None


def _quietly(action: Any, *arguments: str | None) -> None:
    """Tidying up after Spark has gone must not hide why it went."""
    with suppress(Exception):
        action(*arguments)


def _not_on_spark(what: str) -> ReviewplanError:
    return ReviewplanError(
        f"Spark cannot read {what}", "it draws from tables, Parquet, CSV, TSV and JSONL; leave out --engine"
    )


def _members(struct: Any) -> dict[str, Shape]:
    return {field.name: _shape(field.dataType) for field in struct.fields}


def _shape(kind: Any) -> Shape:
    match name := kind.typeName():
        case "struct":
            return _members(kind)
        case "array":
            return [_shape(kind.elementType)]
    return _SHAPES.get(name, "other")
