"""What `check` and `compile` share: their arguments, and how they print findings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from reviewplan.adapters.plans import RUBRIC
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.wording import plural
from reviewplan.cli.terminal import say
from reviewplan.design.phrases import workload
from reviewplan.rules.checking import Checked
lazy from reviewplan.cli.diagnostics import diagnostics_as_text

_MOST_LISTED = 20

staged_option = click.option(
    "--staged",
    is_flag=True,
    help="For hooks: add the plans whose rubric or compiled files are staged, and take no others unasked.",
)


def all_diagnostics(plans: Mapping[Path, Checked]) -> list[Diagnostic]:
    """Once each, though many plans may share a faulty rubric."""
    return list(dict.fromkeys(found for checked in plans.values() for found in checked.diagnostics))


def as_json(found: Diagnostic) -> dict[str, Any]:
    fields = {"rule": found.rule, "severity": found.severity, "message": found.message, "hint": found.hint}
    return fields | found.span._asdict() | {"label": found.label, "clause": found.clause}


def say_findings(plans: Mapping[Path, Checked]) -> None:
    """Every diagnostic, then each sound plan's workload."""
    if diagnostics := all_diagnostics(plans):
        texts = {
            name: text for plan in plans.values() if plan.diagnostics for name, text in plan.texts.items()
        }
        say(diagnostics_as_text(diagnostics, texts) + "\n")
    if len(plans) <= _MOST_LISTED:
        for path, checked in plans.items():
            if checked.design and not checked.has_errors:
                say(f"{path}: {workload(checked.design)}")


def tally(plans: Mapping[Path, Checked]) -> str:
    severities = [found.severity for found in all_diagnostics(plans)]
    counts = [plural(severities.count(kind), kind) for kind in ("error", "warning") if kind in severities]
    rubrics = sum(path.suffix == RUBRIC for path in plans)
    files = plural(len(plans) - rubrics, "plan") + f" and {plural(rubrics, 'unused rubric')}" * bool(rubrics)
    return f"{files}, {', '.join(counts) or 'no problems'}."
