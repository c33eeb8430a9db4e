import math
from xml.etree import ElementTree

import pytest
from scipy.stats import beta

from reviewplan.render.report.trend import trend_files, trend_rows
from reviewplan.review.trend import trend
from support.report_examples import RUBRIC, design, make_run


def week(name, failures, solved=None, *, unrated=0, **draw):
    items = ["fp"] * failures + ["--"] * unrated + ["pp"] * (400 - failures - unrated)
    return make_run({"a": (10**10, items)}, solved, run=name, **draw)


def clopper_pearson(failures, tail):
    hits = 400 - failures
    return hits / 400, beta.ppf(tail, hits, failures + 1), beta.ppf(1 - tail, hits + 1, failures)


@pytest.mark.parametrize(("tier", "tail"), [("low", 0.025), ("high", 0.005)])
def test_a_change_is_mover_at_the_later_runs_confidence(tier, tail):
    _, second = trend([week("w1", 20), week("w2", 60, design(f"tier {tier}\ndouble_code 10%"))])
    (p1, l1, u1), (p2, l2, u2) = clopper_pearson(20, tail), clopper_pearson(60, tail)
    assert second.change.lower == pytest.approx(p2 - p1 - math.hypot(p2 - l2, u1 - p1), abs=1e-6)
    assert second.change.upper == pytest.approx(p2 - p1 + math.hypot(u2 - p2, p1 - l1), abs=1e-6)


def test_readings():
    reworded = design(rubric=RUBRIC.replace("right?", "correct?"))
    runs = [
        week("w1", 20),
        week("w2", 28),
        week("w3", 70),
        week("w4", 0, unrated=400, void="wrong | file"),
        week("w5", 5, unrated=9),
        week("w6", 20),
        week("w7", 90, reworded),
        week("w8", 90, reworded),
    ]
    points = trend(runs)
    header, *rows = trend_rows(points)
    assert [row[-1] for row in rows] == [
        "first with a rate",
        "no change shown since w1",
        "worse than w2",
        "void: wrong | file",
        "incomplete: 9 unrated",
        "better than w3",
        "new series: rubric changed",
        "no change shown since w7",
    ]
    assert "approximate" in header[-2]
    assert rows[1][-2] == "−2.0 (−5.6 to +1.5)"
    assert points[6].change is None
    files = trend_files("plan", points)
    assert r"void: wrong \| file" in files["trend.md"]
    assert len(ElementTree.fromstring(files["trend.svg"]).findall("{*}circle")) == 6


def test_a_plan_whose_only_run_is_void_still_has_a_figure():
    files = trend_files("plan", trend([week("w1", 0, unrated=400, void="no")]))
    assert ElementTree.fromstring(files["trend.svg"]).findall("{*}circle") == []
