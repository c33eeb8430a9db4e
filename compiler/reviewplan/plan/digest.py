"""Digests of meaning, which comments, layout and line ends do not change."""

from reviewplan.base.records import digest
from reviewplan.plan.model import Plan


def plan_digest(plan: Plan) -> str:
    return digest(plan)


def rubric_digest(plan: Plan) -> str:
    return digest(plan.rubric)
