"""Files of any format as one DuckDB relation."""

import glob
import itertools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from reviewplan.adapters.sources.formats import delimited, objects
from reviewplan.adapters.sources.formats.logs import ID, LogFormat
from reviewplan.adapters.sources.formats.partitions import with_folder_fields
from reviewplan.adapters.sources.formats.recognition import LOGS, format_of, log_format
from reviewplan.adapters.sources.formats.staging import Stager
from reviewplan.adapters.sources.formats.streams import (
    PACKED,
    ROW_BYTES,
    is_plain_utf8,
    last_line,
    open_text,
    suffix_of,
)
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.adapters.sources.model import Progress, no_rows
from reviewplan.adapters.sources.sql.dialects import DUCKDB
from reviewplan.adapters.sources.sql.tables import Origin, Shape, Table, Wanted, head_keys, is_filled
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key

HAND_SAVED_BYTES = 2**23
"""Up to this size text is read row by row, which forgives more and is as quick as it needs to be."""
NAN_MET = "a field holds NaN"

SUSPECT_ROW = "a row that may be a header, or several rows"

_FILE = "reviewplan_file"
_CSV = (
    "auto_detect = false, header = true, quote = '\"', escape = '\"', "
    f"max_line_size = {ROW_BYTES}, buffer_size = {ROW_BYTES}"
)
_SCALARS: dict[str, Shape] = {
    "varchar": "text",
    "map": "nested",
    "variant": "nested",
    "float": "float",
    "double": "float",
    "decimal": "exact",
}


class Scanner:
    """With nothing wanted, every field is read."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, scratch: Path, wanted: Wanted, tell: Progress
    ) -> None:
        self.origins: dict[str, Origin] = {}
        self._connection, self._scratch, self._wanted, self._tell = connection, scratch, wanted, tell

    def table(self, files: Files) -> Table:
        return with_folder_fields(self._table(files))

    def _table(self, files: Files) -> Table:
        match name := format_of(files):
            case "parquet":
                return self._parquet(files)
            case "json" | "jsonl":
                return self._json(files)
            case _ if name in LOGS:
                return self._log(files, log_format(name))
        return self._delimited(files, is_workbook=name == "xlsx")

    def _parquet(self, files: Files) -> Table:
        paths = [self._register(path, path) for path in files.paths]
        scan = f"read_parquet({_sources(paths)}, union_by_name = true)"
        relation = self._connection.sql(f"FROM {scan}")
        shapes = {
            n: _shape(kind) for n, kind in zip(relation.columns, relation.types, strict=True) if n != _FILE
        }
        naming = self._wanted.naming_keys
        self._check_floats(paths, [n for n in shapes if shapes[n] == "float" and name_key(n) in naming])
        # Older writers store text as bare bytes.
        stored_as = {
            name: f"coalesce(try(decode({DUCKDB.name(name)})), {DUCKDB.text(DUCKDB.name(name))})"
            for name, kind in zip(relation.columns, relation.types, strict=True)
            if kind.id == "blob"
        }
        shapes |= dict.fromkeys(stored_as, "text")
        has_numbers = len(paths) == 1 and "file_row_number" not in map(name_key, shapes)
        position = "file_row_number" if has_numbers else None
        return Table(
            DUCKDB, files.name, scan, shapes, stored_as, file=_FILE, origins=self.origins, position=position
        )

    def _check_floats(self, paths: Sequence[str], names: Sequence[str]) -> None:
        """One file of floats would make 7.0 of every other file's 7, and round long ids."""
        for name in names:
            query = (
                f"SELECT file_name FROM parquet_schema({_paths(paths)}) "
                f"WHERE name = {DUCKDB.literal(name)} AND type IN ('INT32', 'INT64') ORDER BY 1"
            )
            if found := self._connection.execute(query).fetchone():
                raise ReviewplanError(
                    f"`{name}` holds whole numbers in {self.origins[found[0]].name}, and floats in another file",
                    "save it as text, or as integers in every file: data frames make floats of a column with gaps",
                )

    def _delimited(self, files: Files, *, is_workbook: bool) -> Table:
        by_hand = _is_read_by_hand(files)
        layouts = []
        for path, copy in self._with_copies(files):
            if is_workbook:
                layout = delimited.copy_workbook(path, self._wanted, copy)
            else:
                layout = delimited.layout_of(path, files.encoding, self._wanted)
            if layout is None:
                continue
            needs_copy = is_workbook or by_hand or delimited.may_end_with_totals(path)
            if not needs_copy and is_plain_utf8(path, files.encoding):
                layouts.append((layout, self._register(path, path, layout.titles + 1)))
                continue
            if not is_workbook:
                delimited.copy_text(path, files.encoding, layout, copy)
            layouts.append((delimited.Layout(layout.header), self._register(path, copy, layout.titles + 1)))
        if not by_hand and self._wanted.heads:
            # While one thread lags, DuckDB holds what the others have read of a CSV file, up to this limit.
            self._connection.execute(f"SET memory_limit = '{200 + 80 * (os.process_cpu_count() or 1)}MB'")
        if not layouts:
            raise no_rows(files.name)
        # Files may order and spell their columns differently. A column is known by its name's key.
        names = {name_key(cell): cell.strip() for layout, _ in reversed(layouts) for cell in layout.header}
        names.pop("", None)
        parts = [
            self._csv_scan(layout, [path for _, path in group], list(names))
            for layout, group in itertools.groupby(layouts, key=lambda pair: pair[0])
        ]
        stored_as = {name: f"f{number}" for number, name in enumerate(names.values())}
        return Table(
            DUCKDB,
            files.name,
            f"({' UNION ALL '.join(parts)})",
            dict.fromkeys(stored_as, "text"),
            stored_as,
            filled="filled",
            file=_FILE,
            origins=self.origins,
        )

    def _csv_scan(self, layout: delimited.Layout, paths: Sequence[str], keys: Sequence[str]) -> str:
        own = [name_key(cell) for cell in layout.header]
        for key in (key for heads in self._wanted.heads for key in heads if own.count(key) > 1):
            raise ReviewplanError(
                f"{self.origins[paths[0]].name} has {own.count(key)} columns called `{key}`",
                "rename all but one",
            )
        cells = [f"c{number}" for number in range(len(own))]
        filled = is_filled(DUCKDB, dict(zip(cells, layout.header, strict=True)))
        if len(cells) > 1 and paths[0] == str(self.origins[paths[0]].path):
            filled = f"CASE WHEN {_is_suspect(cells, layout)} THEN error('{SUSPECT_ROW}') ELSE {filled} END"
        columns = (
            f"{cells[own.index(key)] if key in own else 'NULL::TEXT'} AS f{n}" for n, key in enumerate(keys)
        )
        return (
            f"SELECT {', '.join(columns)}, {_FILE}, {filled} AS filled "
            f"FROM read_csv({_sources(paths)}, {_columns(dict.fromkeys(cells, 'VARCHAR'))}, {_CSV}, "
            f"skip = {layout.titles}, delim = {DUCKDB.literal(layout.separator)})"
        )

    def _json(self, files: Files) -> Table:
        by_hand = _is_read_by_hand(files) or objects.begins_with_spelt_numbers(
            files.paths[0], files.encoding, self._wanted
        )
        forms = [
            self._json_file(files, path, copy, by_hand=by_hand) for path, copy in self._with_copies(files)
        ]
        sources = [
            f"{_sources(path for _, path in group)}, format = '{form}'"
            for form, group in itertools.groupby(forms, key=lambda pair: pair[0])
        ]
        names = self._json_names(sources, "LIMIT 1000")
        keys = {name_key(name) for name in names}
        # A field may first appear anywhere, so one that the first rows lack is looked for in them all.
        if not self._wanted.heads or any(keys.isdisjoint(heads) for heads in self._wanted.heads):
            names = self._json_names(sources, "")
        if not names:
            raise no_rows(files.name)
        table = self._json_table(files, sources, names, self._wanted)
        # DuckDB reads a bare NaN, which is a missing value, as it reads the text "NaN".
        guarded = {
            name: f"CASE WHEN {DUCKDB.name(name)} = 'NaN' THEN error('{NAN_MET}') ELSE {DUCKDB.name(name)} END"
            for name, shape in table.shapes.items()
            if shape == "text" and not by_hand
        }
        return replace(table, stored_as={**table.stored_as, **guarded})

    def _json_file(self, files: Files, path: Path, copy: Path, *, by_hand: bool) -> tuple[str, str]:
        """DuckDB's name for the file's form, and the place to read it from."""
        with open_text(path, files.encoding) as text:
            opener = text.read(2**12).lstrip()[:1]
        is_document = suffix_of(path) == ".json"
        if is_document and opener == "{" and len(files.paths) == 1:
            objects.check_is_not_wrapped(path, files.encoding)
        if by_hand:
            objects.copy_rows(path, files.encoding, self._wanted, copy)
            return "nd", self._register(path, copy)
        if is_plain_utf8(path, files.encoding):
            copy = path
        else:
            with open_text(path, files.encoding) as text, copy.open("w", encoding="utf-8") as file:
                shutil.copyfileobj(text, file)
        if opener != "[":
            return "unstructured" if is_document else "nd", self._register(path, copy)
        # DuckDB takes a list that was cut after a comma for a whole one.
        if copy.suffix != ".gz" and not last_line(copy).endswith(b"]"):
            raise ReviewplanError(
                f"{display(path)} ends before its list does", "check that the export had finished"
            )
        return "array", self._register(path, copy)

    def _json_names(self, sources: Iterable[str], limit: str) -> list[str]:
        self._tell("Looking for fields", None)
        rows = " UNION ALL ".join(f"SELECT json FROM read_json_objects({source})" for source in sources)
        query = (
            f"SELECT name FROM (SELECT unnest(names) AS name, generate_subscripts(names, 1) AS place FROM "
            f"(SELECT DISTINCT json_keys(json) AS names FROM ({rows} {limit}))) "
            "GROUP BY name ORDER BY min(place), name"
        )
        return [name for (name,) in self._connection.execute(query).fetchall()]

    def _log(self, files: Files, log: LogFormat) -> Table:
        own_id, own_show = ((ID,),), tuple((name,) for name in log.show)
        wanted = self._wanted
        if wanted.heads:
            wanted = Wanted(wanted.deciding + own_id, wanted.shown + own_show)
        stager = Stager(log, files, _is_among(wanted))
        copies = {
            self._register(path, copy): stager.write(path, copy) for path, copy in self._with_copies(files)
        }
        if not any(copies.values()):
            raise ReviewplanError(
                f"{files.name} is {log.title} with no samples or tests in it",
                "run it again so that it records each one, or check that this is the file you mean",
            )
        largest = max(ROW_BYTES, stager.longest + 1)
        source = f"{_sources(copies)}, format = 'nd', maximum_object_size = {largest}"
        table = self._json_table(files, [source], list(stager.names), wanted)
        return replace(table, own_id=own_id, own_show=own_show)

    def _json_table(
        self, files: Files, sources: Iterable[str], names: Sequence[str], wanted: Wanted
    ) -> Table:
        """Types are declared, never guessed: a field is text, or JSON if it is shown or has parts."""
        paths = [*wanted.shown, *(path for path in wanted.deciding if len(path) > 1)]
        whole = {key for path in paths for key in head_keys(path)}
        shapes: dict[str, Shape] = {
            name: "json" if name_key(name) in whole or not wanted.heads else "text" for name in names
        }
        read = [name for name in names if name and _is_among(wanted)(name)] or names[:1]
        types = {name: "JSON" if shapes[name] == "json" else "VARCHAR" for name in read}
        if len({name.lower() for name in read}) < len(read):
            # DuckDB cannot have columns that differ only in letter case, so these are looked up in each row.
            stored_as = {name: DUCKDB.json_at("json", (name,))[1] for name in read}
            scans = " UNION ALL ".join(f"FROM read_json_objects({source})" for source in sources)
            shapes = dict.fromkeys(names, "json")
        else:
            stored_as = {}
            scans = " UNION ALL ".join(
                f"FROM read_json({s}, records = true, {_columns(types)})" for s in sources
            )
        return Table(DUCKDB, files.name, f"({scans})", shapes, stored_as, file=_FILE, origins=self.origins)

    def _with_copies(self, files: Files) -> Iterator[tuple[Path, Path]]:
        """Each file, with the place for a copy of it that the engine can read."""
        for number, path in enumerate(files.paths):
            self._tell("Opening the source", number / len(files.paths) or None)
            yield path, self._scratch / f"{number:09}.copy"

    def _register(self, path: Path, read_from: Path, rows_above: int = 0) -> str:
        self.origins[str(read_from)] = Origin(path, rows_above)
        return str(read_from)


def _is_suspect(cells: Sequence[str], layout: delimited.Layout) -> str:
    """Rows that DuckDB would take as they are, and that only the slower reader can judge."""
    titles = ", ".join(map(DUCKDB.literal, layout.header))
    in_order = " AND ".join(f"{c} = {DUCKDB.literal(t)}" for c, t in zip(cells, layout.header, strict=True))
    tests = [f"({' AND '.join(f'{cell} IN ({titles})' for cell in cells[:8])} AND NOT ({in_order}))"]
    # Two stray quotation marks in TSV make one cell of the rows between them.
    tests += [f"contains({cell}, chr(9))" for cell in cells if layout.separator == "\t"]
    return " OR ".join(tests)


def _is_read_by_hand(files: Files) -> bool:
    # Text packs to about a tenth of its size.
    sizes = (path.stat().st_size * (10 if path.suffix.lower() in PACKED else 1) for path in files.paths)
    return files.is_untidy or sum(sizes) <= HAND_SAVED_BYTES


def _is_among(wanted: Wanted) -> Callable[[str], bool]:
    keys = set[str]().union(*wanted.heads)
    return lambda name: not keys or name_key(name) in keys


def _paths(paths: Iterable[str]) -> str:
    # DuckDB would take brackets and stars in a file's name for a pattern.
    return f"[{', '.join(DUCKDB.literal(glob.escape(path)) for path in paths)}]"


def _sources(paths: Iterable[str]) -> str:
    return f"{_paths(paths)}, filename = '{_FILE}', hive_partitioning = false"


def _columns(types: Mapping[str, str]) -> str:
    return f"columns = {{{', '.join(f"{DUCKDB.name(name)}: '{kind}'" for name, kind in types.items())}}}"


def _shape(kind: Any) -> Shape:
    if kind.id == "struct":
        return {name: _shape(member) for name, member in kind.children}
    if kind.id in {"list", "array"}:
        return [_shape(kind.children[0][1])]
    if str(kind) == "JSON":
        return "json"
    if kind.id.startswith("timestamp"):
        return "time"
    return "exact" if kind.id.endswith(("int", "integer")) else _SCALARS.get(kind.id, "other")
