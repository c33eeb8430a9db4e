"""`trend`: a plan's runs side by side."""

from dataclasses import dataclass
from pathlib import Path

from reviewplan.adapters.runs.store import choose_run, load_run, run_folders
from reviewplan.adapters.runs.workspace import locked
from reviewplan.base.errors import ReviewplanError
from reviewplan.render.report.trend import TREND_PAGE, trend_files
from reviewplan.review.trend import Point, trend


@dataclass(frozen=True, slots=True)
class Trend:
    points: list[Point]
    page: Path


def write_trend(plan_path: Path) -> Trend:
    """Works from the ratings, not from stored results, which may be older."""
    if choose_run(plan_path, None).plan().is_triage:
        raise ReviewplanError(
            f"{plan_path} is for triage, which has no rate to follow",
            "hand-picked items say nothing of the rest; a trend needs a measurement plan",
        )
    folder = plan_path.with_suffix("")
    with locked(plan_path) as workspace:
        points = trend(map(load_run, run_folders(plan_path)))
        for name, text in trend_files(plan_path.stem, points).items():
            workspace.write(folder / name, text.encode())
    return Trend(points, folder / TREND_PAGE)
