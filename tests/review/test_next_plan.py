import re

import pytest

from report_examples import design, files_of, results_of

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


@pytest.mark.parametrize("effort", ["", "min 30", "census"])
def test_with_many_strata_the_lines_compile_to_at_least_that_size(effort):
    rows = "\n".join(f"s{n} items {900 + n} {effort if n == 3 else ''}" for n in range(13))
    lines = f"tier moderate\ndouble_code 10%\nstrata by topic {{\n{rows}\n}}"
    edit = results_of(sample(37), design(lines)).next_plan
    assert edit.provisional and not edit.errors
    assert 100 < edit.sample_size <= design("\n".join([lines, *edit.add])).sample_size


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
