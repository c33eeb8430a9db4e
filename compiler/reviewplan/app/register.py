"""Checks that git's last commit holds a plan as it is now."""

from pathlib import Path

from reviewplan.adapters import registration
from reviewplan.adapters.git import file_at, repository_root
from reviewplan.adapters.plans import decode
from reviewplan.app.plans import Workspace
from reviewplan.plan.digest import plan_digest
from reviewplan.plan.model import Plan


def register(plan_path: Path, plan: Plan, documents: dict[str, str]) -> str:
    """Returns the registering commit. Plan and rubric are compared by meaning, so comments may differ."""
    commit = registration.registering_commit(plan_path, documents, plan_digest(plan))
    draft = Workspace(_committed, lambda path: decode(str(path), _committed(path))).draft(plan_path)
    if draft.problems or draft.plan != plan:
        raise registration.uncommitted(f"the current {plan_path} with its rubric")
    return commit


def _committed(path: Path) -> bytes:
    root = repository_root(path)
    return (root and file_at(root, "HEAD", path.resolve())) or b""
