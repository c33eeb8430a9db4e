"""Label Studio's JSON and JSON_MIN exports, as the table that its CSV export is."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewplan.adapters.tables import Table, read_text
from reviewplan.base.errors import ReviewplanError


def export_table(path: Path) -> Table:
    """A row for each annotation, numbered by its task."""
    try:
        tasks = json.loads(read_text(path).text)
        records = [
            (task.get("id", position) if "data" in task or "annotation_id" in task else position, record)
            for position, task in enumerate(tasks, 1)
            for record in _records(task)
        ]
        header = list(dict.fromkeys(name for _, record in records for name in record))
        rows = [(number, [_text(record.get(name)) for name in header]) for number, record in records]
    except json.JSONDecodeError as error:
        raise ReviewplanError(
            f"{path.name}, line {error.lineno}: not valid JSON", "export it again"
        ) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise ReviewplanError(
            f"{path.name} is not a Label Studio export", "export the project as JSON, JSON-MIN or CSV"
        ) from error
    return Table(path.name, "json", (1, header), iter(rows))


def _records(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if not isinstance(task.get("data"), dict):
        yield task
        return
    submitted = [
        annotation for annotation in task.get("annotations", ()) if not annotation.get("was_cancelled")
    ]
    if not submitted:
        yield task["data"]
    for annotation in submitted:
        user = annotation.get("completed_by")
        yield {
            **task["data"],
            **{
                result["from_name"]: result["value"]
                for result in annotation["result"]
                if "from_name" in result
            },
            "annotator": user["id"] if isinstance(user, dict) else user,
            "annotation_id": annotation.get("id"),
        }


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case {"choices": list(parts)} | {"text": list(parts)} | list(parts):
            return "\n".join(map(_text, parts))
    return str(value)
