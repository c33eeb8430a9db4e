"""Inspect's logs, as `.eval` archives or as JSON. An item is a sample in one epoch."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewplan.adapters.sources.formats.documents import DECODER, read_document
from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, at, joined, said, turns
from reviewplan.adapters.sources.formats.streams import SAMPLE_BYTES, check_expansion, too_long
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.base.errors import ReviewplanError

_BULKY = {"events", "events_data", "attachments", "transcript", "timelines"}


def _read(path: Path, files: Files) -> Iterator[Item]:
    header: Item = {}
    count = 0
    archived = zipfile.is_zipfile(path)
    for place, value in _archive(path) if archived else read_document(path, files.encoding, ("samples",)):
        if place == ("samples",):
            count += 1
            yield _item(value, header.get("eval"))
        elif place in {("eval",), ("results",)}:
            header[place[0]] = value
    # Among other logs, this one's samples would drop out of the population unseen.
    if not count and (total := at(header, "results", "total_samples")):
        raise ReviewplanError(
            f"{display(path)} is an Inspect log with no samples in it, though its run had {total}",
            "run the eval again without --no-log-samples, or leave this log out",
        )


def _archive(path: Path) -> Iterator[tuple[tuple[str], Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was run again is written again under its name, and the last one stands.
            members = {member.filename: member for member in archive.infolist()}
            check_expansion(path, path.stat().st_size, sum(member.file_size for member in members.values()))
            if any(member.file_size > SAMPLE_BYTES for member in members.values()):
                raise too_long(path, SAMPLE_BYTES)

            def load(member: zipfile.ZipInfo) -> Any:
                with archive.open(member) as file:
                    return DECODER.decode(file.read(member.file_size).decode())

            # A run that did not finish has no header yet.
            header = load(members.get("header.json") or members["_journal/start.json"])
            yield from (((name,), header.get(name)) for name in ("eval", "results"))
            for name, member in members.items():
                if name.startswith("samples/") and name.endswith(".json"):
                    yield ("samples",), load(member)
    except ReviewplanError:
        raise
    except Exception as error:  # Each kind of packing has errors of its own.
        raise ReviewplanError(
            f"{display(path)} is not a whole Inspect log: {error}",
            "check that `inspect log dump` can read it",
        ) from error


def _item(sample: Item, run: Any) -> Item:
    attached = sample.get("attachments")
    item = {name: value for name, value in sample.items() if name not in _BULKY}
    if attached:
        item = _resolved(item, attached)
    choice = at(item, "output", "choices", 0)
    stop_reason, scores = at(choice, "stop_reason"), item.get("scores") or {}
    status = "truncated" if stop_reason in {"max_tokens", "model_length"} else "completed"
    task, model = at(run, "task"), at(run, "model")
    return item | {
        ID: joined(task, model, item["id"], item.get("epoch")),
        "task": task,
        "model": model,
        "eval": {name: at(run, name) for name in ("task", "model", "task_args", "metadata", "created")},
        "input": turns(item.get("input")),
        "messages": turns(item.get("messages")) or turns(item.get("input")),
        "response": said(choice["message"]) if choice else at(item, "output", "completion"),
        "score": at(next(iter(scores.values()), item.get("score")), "value"),
        "stop_reason": stop_reason,
        "status": "error" if item.get("error") else "limit" if item.get("limit") else status,
        "error_message": at(item, "error", "message"),
    }


def _resolved(value: Any, attached: dict[str, str]) -> Any:
    """Long texts are stored once, and referred to."""
    if isinstance(value, dict):
        return {name: _resolved(member, attached) for name, member in value.items()}
    if isinstance(value, list):
        return [_resolved(member, attached) for member in value]
    if isinstance(value, str) and (reference := re.fullmatch(r"(?:attachment|tc)://(\w+)", value)):
        return attached.get(reference[1], value)
    return value


FORMAT = LogFormat(
    "an Inspect log",
    _read,
    fields=("id", "epoch", "choices", "target", "output", "scores", "metadata", "error", "limit"),
    show=("messages", "target", "error_message"),
)
