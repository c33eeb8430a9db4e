"""A design in words."""

from reviewplan.base.wording import plural
from reviewplan.design.model import Design


def workload(design: Design) -> str:
    seconds = f" + {plural(design.double_coded, 'second rating')}" if design.double_coded else ""
    provisional = design.provisional and design.driver != "fixed"
    return plural(design.sample_size, "review") + seconds + " (provisional until the draw)" * provisional
