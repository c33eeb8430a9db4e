"""DuckDB, in this process, over local files."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from concurrent import futures
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from reviewplan.adapters.sources.engines.base import Engine
from reviewplan.adapters.sources.formats.scans import NAN_MET, SUSPECT_ROW, Scanner
from reviewplan.adapters.sources.formats.streams import not_utf8
from reviewplan.adapters.sources.locations import Files
from reviewplan.adapters.sources.model import UntidyRows
from reviewplan.adapters.sources.sql.dialects import DUCKDB
from reviewplan.adapters.sources.sql.queries import PREFIXES
from reviewplan.adapters.sources.sql.tables import Origin, Table, Wanted
from reviewplan.base.errors import ReviewplanError

SORTED_AT_ONCE = 40_000_000
"""Keys, which take 8 bytes each."""
WORTH_NUMPY = 500_000
"""Below this many items, loading NumPy takes longer than the engine's own search for repeats."""

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,
    "preserve_insertion_order": False,
    "max_expression_depth": 20_000,
}
_LISTING = (
    "FORMAT parquet, COMPRESSION uncompressed, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 4096, "
    "ROW_GROUP_SIZE_BYTES '16MB'"
)
_RAGGED = (
    "put quotation marks around a cell that holds the separator or a line break, and end all lines alike"
)


class EmbeddedEngine(Engine):
    def connect(self, stack: ExitStack) -> None:
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="reviewplan-")))
        settings = _SETTINGS | {"temp_directory": str(self._scratch)}
        self._connection = stack.enter_context(duckdb.connect(config=settings))
        self._connection.execute(
            "SET TimeZone = 'UTC'; SET enable_progress_bar = true; SET enable_progress_bar_print = false; "
            # Reading ahead holds whole columns of text in memory, of which a few rows are wanted.
            "SET disable_parquet_prefetching = true; SET parquet_metadata_cache = true; "
            "SET disabled_filesystems = 'HTTPFileSystem,S3FileSystem,HuggingFaceFileSystem'"
        )
        self._origins: Mapping[str, Origin] = {}
        self._name = "the source"

    def read(self, files: Files, wanted: Wanted) -> Table:
        scanner = Scanner(self._connection, self._scratch, wanted, self.tell)
        self._origins, self._name = scanner.origins, files.name
        with self._explained():
            return scanner.table(files)

    def rows(self, query: str, doing: str) -> list[Any]:
        """In another thread: DuckDB can go minutes without looking for Ctrl-C, and this one can stop it."""
        self.tell(doing)
        with self._explained(), futures.ThreadPoolExecutor(1) as worker:
            result = worker.submit(lambda: self._connection.execute(query).fetchall())
            try:
                while not futures.wait([result], 0.1).done:
                    percent = self._connection.query_progress()
                    self.tell(doing, percent / 100 if percent >= 0 else None)
            finally:
                while not futures.wait([result], 0.01).done:
                    self._connection.interrupt()
            return result.result()

    def keep(self, query: str, doing: str) -> str:
        """In a file, so that memory does not grow with the source."""
        path = DUCKDB.literal(str(self._scratch / "listing.parquet"))
        self.rows(f"COPY ({query}) TO {path} ({_LISTING})", doing)
        return f"read_parquet({path}, hive_partitioning = false)"

    def may_repeat(self, listing: str, items: int) -> bool:
        """Equal ids have equal keys, and sorting numbers is far quicker than grouping text."""
        if items < WORTH_NUMPY:
            return True
        step = PREFIXES // (items // SORTED_AT_ONCE + 1) + 1
        for low in range(0, PREFIXES, step):
            self.tell("Looking for repeated ids", low / PREFIXES)
            query = f"SELECT prefix FROM {listing} WHERE prefix >= {low} AND prefix < {low + step}"
            with self._explained():
                prefixes: Any = self._connection.execute(query).fetchnumpy()["prefix"]
            prefixes.sort()
            if (prefixes[1:] == prefixes[:-1]).any():
                return True
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, OSError) as error:
            raise self._explain(str(error)) from error
        except UnicodeDecodeError as error:  # DuckDB's own message quoted the bytes at fault.
            raise self._explain(error.object.decode(errors="replace")) from error

    def _explain(self, message: str) -> ReviewplanError:
        """DuckDB's messages quote the row's text and advise on its own options, so few are passed on."""
        name = next((origin.name for path, origin in self._origins.items() if path in message), self._name)
        line = re.search(r"CSV Error on Line: (\d+)", message)
        place = f"{name} row {line[1]}" if line else name
        if re.search("Invalid unicode|invalid UTF-8|invalid utf-8", message):
            return not_utf8(place)
        if cells := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message):
            return UntidyRows(f"{place} does not have the header's {cells[1]} cells", _RAGGED)
        if re.search("unterminated quote|state machine reached an invalid state", message):
            return UntidyRows(f"{place} has a stray quotation mark, or mixed line ends", _RAGGED)
        if re.search("Maximum line size|maximum_object_size", message):
            return ReviewplanError(
                f"{place} has a row over the limit of 16 MiB", "leave its largest field out"
            )
        if SUSPECT_ROW in message:
            return UntidyRows(f"{name} has {SUSPECT_ROW}", _RAGGED)
        if NAN_MET in message:
            return UntidyRows(f"{NAN_MET} in {name}", "write a missing value as null")
        if broken := re.search(r"JSON.* in (?:line|record/value) (\d+): ([^.\n:]*)", message):
            row = int(broken[1]) - ("Malformed JSON" in message)  # The parser counts one too many.
            if " has duplicate key " in message:
                return ReviewplanError(f"{name} row {row} has a field twice", "keep one of the two")
            # Reading millions of rows again is slow, and would not mend one that is cut short.
            may_mend = row <= 1 or re.search("surrogate|byte order mark", broken[2])
            return (UntidyRows if may_mend else ReviewplanError)(
                f"{name} row {row} is not a whole JSON object: {broken[2]}", "mend or remove it"
            )
        reason = message.partition("\n")[0].split("Error: ", 1)[-1][:300]
        return ReviewplanError(f"cannot read {name}: {reason}", _hint(message, self._scratch))


def _hint(message: str, scratch: Path) -> str:
    if "No space left" in message or "Out of Memory" in message:
        return f"free some space in {scratch.parent}, or set TMPDIR to a folder that has more"
    return "check that it is whole, and in the format that its name or the plan's `format` says"
