"""Reads the tool's own JSON files, each checked against its schema."""

import json
from functools import cache
from pathlib import Path
from typing import Any

lazy import jsonschema

from reviewplan.base.errors import ReviewplanError
from reviewplan.base.resources import data_folder


@cache
def validator(name: str) -> jsonschema.Draft202012Validator:
    schema = json.loads((data_folder("schemas") / f"{name}.schema.json").read_bytes())
    return jsonschema.Draft202012Validator(schema)


def read_document(path: Path, schema: str) -> Any:
    restore = "restore it from git; if a newer reviewplan wrote it, upgrade"
    try:
        document = json.loads(path.read_bytes())
    except ValueError as error:
        raise ReviewplanError(f"{path} is not JSON: {error}", restore) from error
    if problem := jsonschema.exceptions.best_match(validator(schema).iter_errors(document)):
        raise ReviewplanError(f"{path} is not valid at {problem.json_path}: {problem.message[:200]}", restore)
    return document
