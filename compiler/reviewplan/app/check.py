"""`check`: validates plans."""

from collections.abc import Sequence
from pathlib import Path

from reviewplan.app.plans import Workspace
from reviewplan.rules.checking import Checked


def check_plans(paths: Sequence[Path], *, staged: bool = False) -> dict[Path, Checked]:
    workspace = Workspace()
    return {path: workspace.check(path) for path in workspace.plans_for(paths, staged=staged)}
