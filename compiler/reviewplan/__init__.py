"""Plan, size, draw and report human reviews, with exact intervals."""

lazy from reviewplan.app.compile import compile_plan
lazy from reviewplan.base.errors import PlanError, ReviewplanError
lazy from reviewplan.stats.interval import Interval, exact_interval

__all__ = ["Interval", "PlanError", "ReviewplanError", "compile_plan", "exact_interval"]
