from fractions import Fraction

import pytest

from reviewplan.base.records import from_plain, to_plain
from reviewplan.plan.conditions import condition_text
from reviewplan.plan.model import Level, Plan
from support.plans import EXAMPLES, check_text, fired, solved, whole_plan


def scoped(condition):
    return f'population test_cases "All" {{ where {condition} }}'


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_plan_comes_back_from_json(path):
    plan = check_text(path.read_text(encoding="utf-8")).design.plan
    assert from_plain(Plan, to_plain(plan)) == plan


def test_fifteen_digits_come_back_from_json():
    plan = solved("double_code 12.3456789012345%").plan
    assert from_plain(Plan, to_plain(plan)).double_code == Fraction("0.123456789012345")


def test_long_text_loses_its_indent_and_its_blank_ends():
    title = solved('plan """\n    Say "hello"\n      twice\n  """').plan.title
    assert title == 'Say "hello"\n  twice'


def test_text_that_only_looks_like_a_placeholder_or_a_date_is_text():
    assert fired(scoped('template == "{customer}" and version >= "3.1.2" and label == "1/2/2027"')) == []


def test_the_unicode_form_of_text_is_no_part_of_its_meaning():
    assert solved('plan "Caf\u00e9"').plan == solved('plan "Cafe\u0301"').plan


def test_levels_are_text_and_bare_ratings_are_always_accepted():
    (criterion,) = solved('rubric { criterion a "A?" {\npass 1.0 "Good"\nfail Major "Bad"\n} }').plan.rubric
    assert [level.name for level in criterion.choices] == ["1", "Major", "unknown"]
    assert criterion.level(" major ").outcome == "fail"
    assert criterion.level("PASS") == Level("pass", "pass")
    assert criterion.level("2") is None


def test_and_binds_tighter_than_or():
    written = 'a == 1 or b not in ["x", true] and not (c is missing or d < -2.50)'
    where = solved(scoped(written)).plan.population.where
    assert condition_text(where) == 'a == 1 or (b not in ["x", true] and not (c is missing or d < -2.5))'
    assert solved(scoped(condition_text(where))).plan.population.where == where


@pytest.mark.parametrize(
    "lines",
    [
        ["strata by t {", "Chat", "chat", "}"],
        ["strata by t {", "caf\u00e9", "cafe\u0301", "}"],
        ["strata by t {", "a min 30 census", "}"],
        ["strata by t {", "a", "otherwise", "otherwise", "}"],
        ["reviewers ana, Ana"],
        ["reviewers ana, adjudicator"],
        ['rubric { criterion Note "N?" }'],
        ['rubric { criterion a "A?" { pass fail "No" } }'],
        ['rubric { criterion a "A?" {', 'pass 1 "Yes"', 'fail 1.0 "No"', "} }"],
        ['population test_cases "All" {', 'source "a.csv"', 'table "b"', "}"],
    ],
)
def test_duplicates(lines):
    assert fired(*lines) == ["duplicate-declaration"]


@pytest.mark.parametrize(
    "line",
    [
        "review -5",
        "review 2.5",
        'population test_cases "All" { items 20.000 }',
        "review 0",
        "budget 0 ratings",
        "double_code 101%",
        "expect 0% unacceptable",
        "expect 100% unacceptable",
        "claim acceptable above 100%",
        "precision ±5pp at 100%",
        "precision ±5pp at 0.95%",
        "precision ±50pp at 95%",
        "detect 5% to 5% unacceptable power 80%",
        'population test_cases "All" { items 0 }',
        'strata by t { each unreviewed "No time" }',
    ],
)
def test_numbers_that_make_no_sense(line):
    assert fired(line) == ["out-of-range"]


@pytest.mark.parametrize(
    "lines", ["tier low\n" * 5_000, "reviewers a" + ", a" * 5_000], ids=["lines", "names"]
)
def test_a_flood_of_one_problem_is_cut_short(lines):
    assert fired(lines) == ["duplicate-declaration"] * 100


def rows(count):
    return "strata by t {\n" + "".join(f"s{n}\n" for n in range(count)) + "}"


def criteria(count):
    return "rubric {\n" + "".join(f'criterion c{n} "C?"\n' for n in range(count)) + "}"


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        (rows(1_000), rows(1_001), "1,000"),
        (criteria(100), criteria(101), "100"),
        (scoped("(" * 32 + "a == 1" + ")" * 32), scoped("(" * 33 + "a == 1" + ")" * 33), "32"),
        (
            scoped("b == 1 or c == 1 and not (" * 32 + "a == 1" + ")" * 32),
            scoped("not " * 33 + "a == 1"),
            "32",
        ),
        (scoped("a == 1"), scoped("(" * 100_000 + "a == 1" + ")" * 100_000), "32"),
        (scoped(f"a == {'9' * 15}"), scoped(f"a == {'9' * 16}"), "15 digits"),
        (scoped("a == 1"), scoped(f"a == {'9' * 100_000}"), "15 digits"),
        ("review 100_000", "review 100_001", "100,000"),
        ("precision ±0.5pp at 95%", "precision ±0.4pp at 95%", "100,000"),
        ("sizing exact", "sizing exact\nprecision ±0.0001pp at 95%", "100,000"),
        ("claim unacceptable below 0.01%", "claim unacceptable below 0.0001%", "100,000"),
        ("#" * (2**20 - 200), "#" * 2**20, "1 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_each_limit_is_refused_by_name(within, past, limit):
    assert fired(within) == []
    (found,) = check_text(whole_plan(past)).diagnostics
    assert found.rule == "out-of-range"
    assert f"limit of {limit}" in found.message
