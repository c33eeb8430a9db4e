"""lm-evaluation-harness's `samples_TASK_TIME.jsonl`. An item is a document, however many filters it has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewplan.adapters.sources.formats.documents import DECODER
from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, at, joined, turns
from reviewplan.adapters.sources.formats.streams import SAMPLE_BYTES, lines_of, open_text
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.base.errors import ReviewplanError

_TIME = r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d[.\d]*"
RESULTS = re.compile(rf"results_{_TIME}json")


def _read(path: Path, files: Files) -> Iterator[Item]:
    if RESULTS.fullmatch(path.name):
        raise ReviewplanError(
            f"{display(path)} holds a run's totals, and no samples",
            "draw from the samples_*.jsonl files, which lm_eval writes with --log_samples",
        )
    task = re.sub(rf"^samples_|(_{_TIME}|[.])jsonl?([.]\w+)?$", "", path.name)
    # The harness keeps each model's files in a folder of its own.
    model = path.parent.name
    one_model = all(other.parent == path.parent for other in files.paths)
    filters: defaultdict[Any, Item] = defaultdict(dict)
    for line in _lines(path, files):
        scores = {metric: line.get(metric) for metric in line.get("metrics") or ()}
        filters[line["doc_id"]][_filter(line)] = {"filtered_resps": line.get("filtered_resps"), **scores}
    for line in _lines(path, files):
        document = line["doc_id"]
        if _filter(line) == min(filters[document]):
            yield line | {
                ID: joined(None if one_model else model, task, document),
                "task": task,
                "model": model,
                "filters": filters[document],
                **_exchange(line),
            }


def _lines(path: Path, files: Files) -> Iterator[Item]:
    with open_text(path, files.encoding) as text:
        for number, line in enumerate(lines_of(text, path, SAMPLE_BYTES), 1):
            try:
                if line.strip():
                    yield DECODER.decode(line)
            except ValueError as error:
                raise ReviewplanError(
                    f"{display(path)} row {number} is not a whole JSON object", "mend or remove that row"
                ) from error


def _filter(line: Item) -> str:
    return line.get("filter") or "none"


def _exchange(line: Item) -> Item:
    """A generated reply, or for multiple choice each continuation with its log-likelihood."""
    arguments = line.get("arguments") or ()
    requests = [list(r.values()) for r in arguments.values()] if isinstance(arguments, dict) else arguments
    prompt, response = at(requests, 0, 0), at(line, "resps", 0, 0)
    if isinstance(at(requests, 0, 1), str):
        pairs = zip(requests, line.get("resps") or (), strict=False)
        response = "\n".join(f"{request[1].strip()}  (log-likelihood {at(r, 0, 0)})" for request, r in pairs)
    # A chat API's prompt is its messages as JSON, in a list of one.
    if isinstance(prompt, list) and len(prompt) == 1:
        with suppress(ValueError, TypeError):
            prompt = DECODER.decode(prompt[0])
    return {"prompt": turns(prompt), "response": response}


FORMAT = LogFormat(
    "a samples file of lm-evaluation-harness",
    _read,
    fields=("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter"),
    show=("prompt", "response", "target"),
)
