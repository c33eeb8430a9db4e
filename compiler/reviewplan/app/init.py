"""`init`: writes a first plan."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reviewplan.adapters.plans import PLAN
from reviewplan.adapters.sources.model import Profile
from reviewplan.app import proposal
from reviewplan.app.plans import design_of_text
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.design.model import Design
from reviewplan.plan.model import Field, Kind, field_name
from reviewplan.render.starter import starter_plan
from reviewplan.syntax import spelling
lazy from reviewplan.adapters.sources.privacy import is_fit_to_commit
lazy from reviewplan.adapters.sources.profile import profile


def init(
    path: Path, kind: Kind | None, tier: str, source: Path | None, by: Sequence[str], reviewers: Sequence[str]
) -> tuple[Path, Design]:
    if path.is_dir():
        raise ReviewplanError(f"{path} is a folder", f"name the plan too, such as {path / 'support.rplan'}")
    path = path if path.suffix == PLAN else Path(f"{path}{PLAN}")
    if path.name.startswith("."):
        raise ReviewplanError("a plan's name cannot begin with a dot", "try reviews/support.rplan")
    if os.path.lexists(path):
        raise ReviewplanError(f"{path} already exists", "choose another name: init never overwrites")
    for text in (path.stem, *by, *reviewers, *([str(source)] if source else [])):
        if not spelling.is_writable(text):
            raise ReviewplanError(f"a plan cannot hold {text!r}", "use a name without control characters")
    if len({name_key(name) for name in reviewers} - {"adjudicator"}) < max(
        len(reviewers), 2 * bool(reviewers)
    ):
        raise ReviewplanError(
            "double-coding takes two or more different reviewers", "give --reviewer for each"
        )
    fields: list[Field] = [tuple(name.strip().split(".")) for names in by for name in names.split(",")]
    found = profile(source, fields or None) if source else None
    kind = kind or proposal.likely_kind(found)
    details: dict[str, Any] = {"source": None, "counts": {}, "by": fields, "suggested_by": "task"}
    if source and found:
        details |= _from_source(found, kind, fields)
        details["source"] = Path(os.path.relpath(source, path.parent)).as_posix()
    details["by"] = list(map(_spelt, details["by"]))
    title = path.stem.replace("-", " ").replace("_", " ").strip().capitalize() or "Review"
    text = starter_plan(kind, tier, title=title, reviewers=list(map(spelling.name, reviewers)), **details)
    design = design_of_text(text, path.stem)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return path, design


def _from_source(found: Profile, kind: Kind, by: list[Field]) -> dict[str, Any]:
    identifier, groups = proposal.id_field(found), proposal.stratum_fields(found)
    counts = found.strata or {}
    if not all(map(is_fit_to_commit, counts)):
        message = f"`{', '.join(map(field_name, by))}` holds email addresses or long text, which a plan would commit"
        raise ReviewplanError(message, "stratify by another field")
    if not by and (few := [field for field in groups if field.distinct <= proposal.MOST_STRATA]):
        by, counts = [few[0].path], few[0].values or {}
    return {
        "id": None if found.has_own_id else _spelt(identifier.path) if identifier else "row",
        "items": found.rows,
        "show": []
        if found.own_show
        else [_spelt(field.path) for field in proposal.shown_fields(found, kind)],
        "by": by,
        "counts": counts,
        "suggested_by": _spelt(groups[0].path) if groups else "task",
    }


def _spelt(field: Field) -> str:
    return ".".join(spelling.name(str(part)) for part in field)
