"""Diagnostics as GitHub workflow commands, a SARIF 2.1.0 log and a GitLab Code Quality report."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
lazy import importlib.metadata
lazy import urllib.parse

from reviewplan.adapters.git import repository_root
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.records import digest
from reviewplan.rules.checking import ALL_RULES
lazy from reviewplan.rules.pages import as_markdown, page

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_MESSAGE_ESCAPES)
_PROPERTY = str.maketrans(_MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"})


def github(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    for found in diagnostics:
        span = found.span
        properties = {"file": _path(found), "line": span.line, "endLine": span.end_line}
        # GitHub takes columns only within one line.
        if span.line == span.end_line:
            properties |= {"col": span.column, "endColumn": span.end_column}
        properties["title"] = f"reviewplan: {found.rule}"
        listed = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
        yield f"::{found.severity} {listed}::{found.full_text.translate(_MESSAGE)}"


def sarif(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": page(rule).summary},
            "fullDescription": {"text": page(rule).reason},
            "help": {"text": page(rule).reason, "markdown": as_markdown(rule)},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in ALL_RULES.values()
    ]
    results = [
        {
            "ruleId": found.rule,
            "ruleIndex": list(ALL_RULES).index(found.rule),
            "level": found.severity,
            # Braces are placeholders in a SARIF message, and square brackets are links.
            "message": {
                "text": found.full_text.translate(
                    str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})
                )
            },
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": urllib.parse.quote(os.fsencode(_path(found)))},
                        "region": dict(
                            zip(
                                ("startLine", "startColumn", "endLine", "endColumn"),
                                found.span[1:],
                                strict=True,
                            )
                        ),
                    }
                }
            ],
        }
        for found in diagnostics
    ]
    driver = {"name": "reviewplan", "version": importlib.metadata.version("reviewplan"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def gitlab(diagnostics: Sequence[Diagnostic]) -> list[dict[str, Any]]:
    # GitLab merges equal fingerprints, so repeats are numbered. Lines are left out, as edits above move them.
    seen: Counter[tuple[str, ...]] = Counter()
    issues = []
    for found in diagnostics:
        identity = _path(found), found.rule, found.message
        seen[identity] += 1
        issues.append(
            {
                "description": found.full_text.replace("\n", " "),
                "check_name": found.rule,
                "fingerprint": digest([ascii(identity), seen[identity]]),
                "severity": "major" if found.severity == "error" else "minor",
                "location": {
                    "path": _path(found),
                    "lines": {"begin": found.span.line, "end": found.span.end_line},
                },
            }
        )
    return issues


def _path(found: Diagnostic) -> str:
    """From the top of the repository, where all three services look for it."""
    path = Path(found.span.file)
    root = repository_root(path.parent)
    return ((path.parent.resolve() / path.name).relative_to(root) if root else path).as_posix()
