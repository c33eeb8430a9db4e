"""The report with a named blank for every result, and the filling of those blanks."""

from collections.abc import Mapping

from reviewplan.base.errors import ReviewplanError
from reviewplan.design.model import Design
from reviewplan.render.environment import render
from reviewplan.render.markdown import BLANK


def skeleton(design: Design) -> str:
    kind = "triage" if design.plan.is_triage else "measurement"
    return render(f"report/{kind}-skeleton.md.j2", design=design, plan=design.plan)


def fill(text: str, blanks: Mapping[str, str]) -> str:
    """One pass, so that nothing filled in is taken for a blank in its turn."""
    if unknown := set(BLANK.findall(text)) - blanks.keys():
        raise ReviewplanError(
            f"the run's report-skeleton.md has a blank that cannot be filled: {min(unknown)}",
            "restore the file from git; if a newer reviewplan wrote it, upgrade",
        )
    return BLANK.sub(lambda match: blanks[match[1]], text)
