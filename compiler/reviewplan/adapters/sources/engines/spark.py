"""Spark, with the master and the settings of its usual configuration."""

import codecs
import functools
import itertools
import re
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from pyspark.logger import PySparkLogger
lazy from pyspark.sql import SparkSession

from reviewplan.adapters.sources.engines.base import Engine, missing_extra
from reviewplan.adapters.sources.formats.delimited import Layout, layout_of
from reviewplan.adapters.sources.formats.recognition import format_by_name, format_of
from reviewplan.adapters.sources.formats.streams import open_text
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.adapters.sources.model import no_rows
from reviewplan.adapters.sources.sql.dialects import SPARK
from reviewplan.adapters.sources.sql.tables import Shape, Table, Wanted, is_filled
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
    # With these on, values would read otherwise than on the other engines.
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.jsonGenerator.ignoreNullFields": "false",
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
                self._silence_log()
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
        name = format_of(files)
        for path in files.paths:
            _check_readable(path, name, files.encoding)
        with _opening(files.name):
            if name in {"csv", "tsv"}:
                layouts = [(_csv_layout(path, files, wanted), path) for path in files.paths]
                parts = [
                    self._csv(layout[0], layout[1], [_address(path) for _, path in group])
                    for layout, group in itertools.groupby(layouts, key=lambda pair: pair[0])
                    if layout
                ]
                if not parts:
                    raise no_rows(files.name)
                return self._table(files.name, name, functools.reduce(_stacked, parts))
            reader = self._spark.read.option("basePath", f"file://{files.folder.as_posix()}")
            return self._table(files.name, name, _load(reader, name, list(map(_address, files.paths))))

    def read_remote(self, addresses: list[str], declared: str | None) -> Table:
        name = format_by_name(Path(addresses[0])) or declared or "parquet"
        # With `enforceSchema`, Spark would read every file by the first one's header.
        reader = self._spark.read.options(sep="\t" if name == "tsv" else ",", enforceSchema=False)
        with _opening("the source"):
            return self._table("the source", name, _load(reader, name, addresses))

    def rows(self, query: str, doing: str) -> list[Any]:
        self.tell(doing)
        with _explained("Spark stopped the query", "nothing was written: mend the cause and draw again"):
            return [tuple(row) for row in self._spark.sql(query).collect()]

    def keep(self, query: str, doing: str) -> str:
        with _explained("Spark stopped the query", "check the types of the plan's fields"):
            listing = self._spark.sql(query).persist()
            self._stack.callback(_quietly, listing.unpersist)
            return self._view(listing)

    def _csv(self, layout: Layout, encoding: str, addresses: list[str]) -> Any:
        cells = [f"c{number}" for number in range(len(layout.header))]
        reader = self._spark.read.schema(", ".join(f"{cell} STRING" for cell in cells))
        rows = _load(reader.options(sep=layout.separator, encoding=encoding), "csv", addresses)
        names = (title.strip() or f"_{cell}" for cell, title in zip(cells, layout.header, strict=True))
        return rows.select(*cells, _FILE).toDF(*names, _FILE)

    def _table(self, title: str, name: str, rows: Any) -> Table:
        shapes = {field: shape for field, shape in _members(rows.schema).items() if field != _FILE}
        table = Table(SPARK, title, self._view(rows), shapes, file=_FILE)
        if name == "jsonl":
            broken = f"raise_error('a line of ' || {_FILE} || ' is not a whole JSON object in UTF-8')"
            # As a list, since Spark would read a line's first object and overlook whatever follows it.
            is_one_object = "ltrim(value) LIKE '{%' AND json_array_length('[' || value || ']') = 1"
            filled = (
                f"CASE WHEN {SPARK.trim('value')} IS NULL THEN FALSE "
                f"WHEN {is_one_object} AND is_valid_utf8(value) THEN TRUE ELSE {broken} END"
            )
            return replace(table, shapes={}, record="value", filled=filled)
        if name == "parquet":
            return table
        return replace(table, filled=is_filled(SPARK, {SPARK.name(title): title for title in shapes}))

    def _silence_log(self) -> None:
        """Unless asked for. It would bury an error under stack traces, which quote the rows at fault."""
        if not self._spark.conf.get("spark.log.level", None):
            PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
            with suppress(Exception):  # Under Spark Connect, the log is the server's.
                self._spark.sparkContext.setLogLevel("OFF")

    def _view(self, rows: Any) -> str:
        name = f"reviewplan_{uuid.uuid4().hex}"
        rows.createTempView(name)
        self._stack.callback(_quietly, self._spark.catalog.dropTempView, name)
        return name


def _address(path: Path) -> str:
    # Hadoop would take these characters in a file's name for a pattern.
    return "file://" + re.sub(r"([\\*?\[\]{}])", r"\\\1", path.as_posix())


def _check_readable(path: Path, name: str, encoding: str | None) -> None:
    """Spark would pass over such a file without a word, or take its bytes for text."""
    if path.name.startswith(("_", ".")) or ":" in path.name:
        raise ReviewplanError(
            f"Spark cannot read {display(path)}, as its name begins with `_` or a dot, or holds a colon",
            "rename it, or leave out --engine",
        )
    if path.suffix.lower() == ".xz":
        raise _not_on_spark("files packed as .xz")
    if name == "jsonl":
        with open_text(path, encoding) as text:
            if not codecs.lookup(text.encoding).name.startswith("utf-8"):
                raise _not_on_spark(f"JSONL in {text.encoding}")


def _csv_layout(path: Path, files: Files, wanted: Wanted) -> tuple[Layout, str] | None:
    layout = layout_of(path, files.encoding, wanted)
    if layout and layout.titles:
        raise _not_on_spark(f"the title above the header of {display(path)}")
    with open_text(path, files.encoding) as text:
        return (layout, text.encoding.removesuffix("-sig")) if layout else None


def _load(reader: Any, name: str, addresses: list[str]) -> Any:
    match name:
        case "parquet":
            rows = reader.parquet(*addresses, mergeSchema=True)
        case "jsonl":
            rows = reader.text(addresses)
        case "csv" | "tsv":
            strictly = {"mode": "FAILFAST", "unescapedQuoteHandling": "RAISE_ERROR"}
            rows = reader.csv(addresses, header=True, multiLine=True, escape='"', **strictly)
        case _:
            raise _not_on_spark(name)
    return rows.selectExpr("*", f"_metadata.file_path AS {_FILE}")


def _stacked(above: Any, below: Any) -> Any:
    return above.unionByName(below, allowMissingColumns=True)


def _opening(title: str) -> AbstractContextManager[None]:
    return _explained(f"Spark cannot open {title}", "check that the driver and every executor can read it")


@contextmanager
def _explained(what: str, hint: str) -> Iterator[None]:
    try:
        yield
    except ReviewplanError:
        raise
    except Exception as error:  # From PySpark, from Py4J or from a socket, depending on what broke.
        # Spark's own message, which begins with its class in brackets, is buried in a Java stack trace.
        reasons = re.findall(r"\[[A-Z_.]{6,}\] ([^\n]*)", str(error)) or str(error).strip().splitlines()[:2]
        if "Unescaped quote character" in str(error):
            reasons.append("A cell opens with a quotation mark and does not end with one.")
        reason = re.sub(r"Malformed .*", "A row is malformed.", " ".join(dict.fromkeys(reasons)))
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
