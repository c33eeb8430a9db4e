"""Plans that differ from one in their fixed counts, for saying what would mend it."""

from dataclasses import replace

from reviewplan.base import limits
from reviewplan.design.solve import solve
from reviewplan.plan.model import Effort, Plan, Stratum
from reviewplan.stats.search import smallest


def unfixed(plan: Plan) -> Plan:
    """With no fixed total, and each stratum's fixed count as a floor."""
    strata = plan.strata
    if strata:
        strata = replace(
            strata, rows=tuple(map(_floored, strata.rows)), each=strata.each and _floored(strata.each)
        )
    return replace(plan, review=None, strata=strata)


def needed_total(plan: Plan) -> int | None:
    """A `review` that meets every goal while one fewer does not, or None if the rows' counts allow none."""
    solved = solve(replace(plan, review=None))
    if solved.unmet or solved.sample_size > limits.SAMPLE:
        return None
    return smallest(
        lambda total: not solve(replace(plan, review=total)).unmet, 1, limits.SAMPLE, solved.sample_size
    )


def _floored(row: Stratum) -> Stratum:
    return (
        replace(row, effort=Effort(at_least=row.effort.exactly)) if row.effort and row.effort.exactly else row
    )
