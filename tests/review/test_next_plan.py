import re

import pytest

from reviewplan.design.solve import solve
from support.report_examples import design, files_of, results_of

ROWS = "strata by topic {\na share 90%\nb share 10% min 40\n}"


def sample(failures, size=738):
    return {"a": (10**6, ["fp"] * failures + ["pp"] * (size - failures))}


def advice(failures, lines):
    return files_of(sample(failures), design(lines))["report.md"].partition("## For the next run")[2]


@pytest.mark.parametrize("failures", [0, 3, 37, 700, 738])
@pytest.mark.parametrize(
    "lines",
    [
        "tier moderate",
        "tier moderate\nreview 738\nbudget 812 ratings",
        "tier moderate\nsizing exact\nexpect 30% unacceptable",
        "precision ±4pp at 95%\nsizing approximate",
        "tier moderate\nstrata by topic",
        f"tier moderate\n{ROWS}",
    ],
)
def test_the_lines_compile_to_the_size_that_the_report_gives(lines, failures):
    lines += "\ndouble_code 10%"
    text, edited = advice(failures, lines), lines.splitlines()
    for sign, line in re.findall(r"^([-+]) (.*)", text, re.MULTILINE):
        (edited.append if sign == "+" else edited.remove)(line)
    size = design("\n".join(edited)).sample_size
    assert size < 738
    assert f" {size} reviews**" in text


def many_strata(effort, more=""):
    rows = "\n".join(f"s{n} items {900 + n} {effort if n == 3 else ''}" for n in range(13))
    return f"tier moderate\ndouble_code 10%\n{more}\nstrata by topic {{\n{rows}\n}}"


@pytest.mark.parametrize("more", ["", "budget 900 ratings"])
@pytest.mark.parametrize("effort", ["", "min 30", "review 60", 'unreviewed "Sealed"'])
def test_with_many_strata_the_lines_compile_to_at_least_that_size(effort, more):
    lines = many_strata(effort, more)
    edit = results_of(sample(37), design(lines)).next_plan
    assert edit.provisional and not edit.errors
    assert 100 < edit.sample_size <= design("\n".join([lines, *edit.add])).sample_size


@pytest.mark.parametrize(
    ("effort", "more", "error"),
    [
        ('unreviewed "Sealed"', "claim unacceptable below 12%", "unreachable-claim"),
        ('unreviewed "Sealed"', "claim unacceptable below 13.5%\nbudget 900 ratings", "over-budget"),
        ("", "claim unacceptable below 6%\nbudget 900 ratings", "over-budget"),
    ],
)
def test_with_many_strata_lines_that_would_be_refused_are_still_caught(effort, more, error):
    assert results_of(sample(37), design(many_strata(effort, more))).next_plan.errors == (error,)


def test_a_small_population_that_the_plan_did_not_size_gets_the_size_that_it_will_draw():
    lines = "tier moderate\ndouble_code 10%"
    edit = results_of({"all": (120, ["fp"] * 6 + ["pp"] * 114)}, design(lines)).next_plan
    drawn = solve(design("\n".join([lines, *edit.add])).plan, {"all": 120})
    assert edit.sample_size == drawn.sample_size < 100


def test_a_spotless_run_is_not_told_to_grow_for_a_failure_that_it_never_had():
    solved = design("tier low\ndouble_code 10%\nclaim unacceptable below 1%")
    assert files_of(sample(0, 299), solved)["report.md"].endswith("Leave the plan as it is.\n")


@pytest.mark.parametrize(("failures", "rate"), [(0, "0.14%"), (36, "4.9%"), (37, "5.1%"), (100, "14%")])
def test_the_expected_rate_is_rounded_up_and_never_zero(failures, rate):
    assert results_of(sample(failures)).next_plan.add == ("sizing exact", f"expect {rate} unacceptable")


def test_a_warning_that_the_lines_bring_is_named():
    assert "interval-reaches-zero" in advice(3, "tier moderate\ndouble_code 10%")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("claim unacceptable below 4%", "no sample is large enough"),
        ("claim unacceptable below 5.11%", "over 100,000"),
        ("claim unacceptable below 6%\nbudget 900 ratings", "over-budget"),
    ],
)
def test_lines_that_would_be_refused_are_not_offered(lines, reason):
    text = advice(37, f"tier moderate\ndouble_code 10%\n{lines}")
    assert reason in text
    assert "```" not in text


@pytest.mark.parametrize("items", [["pp", "--"], ["pp", "pp fp"], ["up", "up"]])
def test_there_are_no_lines_without_a_rate(items):
    assert results_of({"a": (90, items)}).next_plan is None


def test_unknown_verdicts_count_towards_the_expected_rate_and_unreviewed_strata_do_not():
    strata = {"a": (900, ["pp"] * 94 + ["fp"] * 4 + ["up"] * 2), "shut": (500, [])}
    assert "expect 6% unacceptable" in results_of(strata).next_plan.add
