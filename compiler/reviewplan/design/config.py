"""A design as `sampling.json`."""

from fractions import Fraction
from typing import Any

from reviewplan.base.records import from_plain, to_plain
from reviewplan.design.margins import stratum_half_width
from reviewplan.design.model import Design
from reviewplan.plan.digest import plan_digest, rubric_digest
from reviewplan.plan.model import Plan

FORMAT = 1


def sampling_config(design: Design) -> dict[str, Any]:
    plan = design.plan
    return {
        "format": FORMAT,
        "plan_digest": plan_digest(plan),
        "rubric_digest": rubric_digest(plan),
        "confidence": _rate(plan.confidence),
        "half_width": _rate(plan.half_width),
        "population": design.population,
        "sample_size": design.sample_size,
        "double_coded": design.double_coded,
        "ratings": design.ratings,
        "provisional": design.provisional,
        "strata": [
            {
                "name": stratum.name,
                "share": _rate(stratum.share),
                "population": stratum.population,
                "sample_size": stratum.sample_size,
                # Rounded, as the last digits differ from one machine's mathematics library to another's.
                "half_width": (width := stratum_half_width(plan, stratum)) and round(width, 6),
            }
            for stratum in design.strata
        ],
        "plan": to_plain(plan),
    }


def _rate(rate: Fraction | None) -> float | None:
    return None if rate is None else float(rate)


def plan_of(config: dict[str, Any]) -> Plan:
    return from_plain(Plan, config["plan"])
