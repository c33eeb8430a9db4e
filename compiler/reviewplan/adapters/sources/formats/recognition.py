"""Telling a file's format from its name and its first bytes."""

from importlib import import_module
from pathlib import Path

from reviewplan.adapters.sources.formats.documents import Place, outline
from reviewplan.adapters.sources.formats.lm_eval import RESULTS
from reviewplan.adapters.sources.formats.logs import LogFormat
from reviewplan.adapters.sources.formats.streams import open_text, suffix_of
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.base.errors import ReviewplanError

LOGS = ("inspect", "lm-eval", "promptfoo", "junit", "ctrf")

_BINARY = {".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx", ".eval": "inspect"}
_TEXT = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "junit",
}
_SIGNS: list[tuple[str, set[Place]]] = [
    ("inspect", {("eval", "task"), ("eval", "run_id")}),
    ("lm-eval", {("doc_id",), ("doc",), ("resps",)}),
    ("promptfoo", {("results", "version"), ("results", "prompts")}),
    ("promptfoo", {("results", "version"), ("results", "results")}),
    ("ctrf", {("results", "tool")}),
    ("ctrf", {("results", "tests")}),
]


def format_of(files: Files) -> str:
    """The plan's `format` is for files that do not say, and a Parquet file or a workbook always does."""
    found = {
        _BINARY.get(suffix_of(path)) or files.format or _guess(path, files): path for path in files.paths
    }
    if len(found) > 1 and set(found) not in ({"csv", "tsv"}, {"json", "jsonl"}):
        (one, first), (other, second), *_ = found.items()
        raise ReviewplanError(
            f"the source mixes formats: {display(first)} is {one}, and {display(second)} is {other}",
            "narrow the pattern to files of one format",
        )
    return next(iter(found))


def format_by_name(path: Path) -> str | None:
    return (_BINARY | _TEXT).get(suffix_of(path))


def log_format(name: str) -> LogFormat:
    found: LogFormat = import_module(f"{__package__}.{name.replace('-', '_')}").FORMAT
    return found


def _guess(path: Path, files: Files) -> str:
    name = format_by_name(path)
    if name is None:
        raise ReviewplanError(
            f"the name of {display(path)} does not say what format it has",
            "add a line such as `format csv` to the plan's population, or save it as .csv, .jsonl or .xlsx",
        )
    if name not in {"json", "jsonl"}:
        return name
    if RESULTS.fullmatch(path.name):
        return "lm-eval"
    with open_text(path, files.encoding) as text:
        head = text.read(2**18).lstrip()
    places = outline(head) if head.startswith("{") else set()
    if path.name.startswith("samples_") and ("doc_id",) in places:
        return "lm-eval"
    return next(
        (log for log, signs in _SIGNS if signs <= places and (name == "json" or log == "lm-eval")), name
    )
