"""Runs the rules."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.design.model import Design
from reviewplan.plan.draft import Draft, unwritten
from reviewplan.rules import coverage, declarations, people, sizes, waivers
from reviewplan.rules.case import Case, Neighbours
from reviewplan.rules.registry import RULES, Rule

_MODULES = [module.__name__ for module in (declarations, sizes, coverage, people, waivers)]

ALL_RULES = {
    rule.name: rule for rule in sorted(RULES.values(), key=lambda r: _MODULES.index(r.check.__module__))
}
"""In the order that they run."""


class Checked(NamedTuple):
    draft: Draft
    diagnostics: list[Diagnostic]
    design: Design | None
    """None if the plan is too broken to size. A plan with errors may still have one."""

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    @property
    def texts(self) -> dict[str, str]:
        return {file.name: file.text for file in (self.draft.source, self.draft.rubric_file) if file}


def check(draft: Draft, neighbours: Neighbours = lambda plan: ()) -> Checked:
    case = Case(draft, neighbours)
    diagnostics = _run(case, ALL_RULES.values())
    diagnostics.sort(key=lambda found: (found.span.file != draft.source.name, found.span))
    return Checked(draft, diagnostics, case.design)


def check_drawn(design: Design) -> list[Diagnostic]:
    """What fires on a design solved on the counts that a draw found."""
    draft = unwritten(design.plan)
    return _run(Case(draft, lambda plan: (), design), (rule for rule in ALL_RULES.values() if rule.at_draw))


def _run(case: Case, rules: Iterable[Rule]) -> list[Diagnostic]:
    diagnostics = []
    for rule in rules:
        if rule.reads.isdisjoint(case.draft.damaged):
            for span, message, hint, label, fix in islice(rule.check(case), limits.PROBLEMS):
                case.fired.add(rule.name)
                if not (rule.waivable and case.waives(rule.name)):
                    diagnostics.append(
                        Diagnostic(rule.name, message, span, hint, label, rule.severity, rule.clause, fix)
                    )
    return diagnostics
