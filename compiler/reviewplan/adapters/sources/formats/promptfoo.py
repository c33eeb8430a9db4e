"""promptfoo's JSON output. An item is one result: a test with one prompt and provider, in one repeat."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reviewplan.adapters.sources.formats.documents import DECODER, read_document
from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, at, joined, turns
from reviewplan.adapters.sources.locations import Files

_RESULTS = ("results", "results")
_EXECUTION_ERROR = 2


def _read(path: Path, files: Files) -> Iterator[Item]:
    return (
        _item(value) for place, value in read_document(path, files.encoding, _RESULTS) if place == _RESULTS
    )


def _item(result: Item) -> Item:
    # `error` is also set when an assertion fails.
    errored = result.get("failureReason") == _EXECUTION_ERROR or bool(at(result, "response", "error"))
    prompt = at(result, "prompt", "raw")
    with suppress(ValueError, TypeError):
        if at(messages := DECODER.decode(prompt), 0, "role"):
            prompt = turns(messages)
    return result | {
        ID: result.get("id") or joined(result["testIdx"], result["promptIdx"]),
        "input": prompt,
        "output": at(result, "response", "output"),
        "status": "error" if errored else "passed" if result.get("success") else "failed",
        "truncated": at(result, "response", "finishReason") == "length",
        "error_message": (result.get("error") or at(result, "response", "error")) if errored else None,
    }


FORMAT = LogFormat(
    "promptfoo's output",
    _read,
    fields=(
        "provider",
        "prompt",
        "response",
        "vars",
        "testCase",
        "metadata",
        "gradingResult",
        "score",
        "error",
    ),
    show=("input", "output", "error_message"),
)
