import math

import pytest
from hypothesis import given, strategies

from reviewplan.design.config import sampling_config
from reviewplan.design.goals import method_half_width
from reviewplan.design.margins import overall_half_width, reviewed_parts
from reviewplan.design.solve import solve
from reviewplan.stats.interval import exact_interval
from support.plans import check_text, fired, solved, whole_plan


def strata(*rows):
    return "strata by task {\n" + "\n".join(rows) + "\n}"


def items(count):
    return f'population eval_results "All" {{ items {count} }}'


def sizes(design):
    return [stratum.sample_size for stratum in design.strata]


FOUR = ("a share 70%", "b share 20%", "c share 8%", "d share 2%")


@pytest.mark.parametrize(
    ("tier", "wanted"),
    [
        ("low", (185, 104, 42)),
        ("moderate", (738, 402, 124)),
        ("high", (1_060, 680, 190)),
        ("critical", (6_623, 4_193, 970)),
    ],
)
def test_the_tiers(tier, wanted):
    methods = ([], ["sizing exact"], ["sizing exact", "expect 5% unacceptable"])
    assert tuple(solved(f"tier {tier}", *lines).sample_size for lines in methods) == wanted


@pytest.mark.parametrize(
    ("population", "wanted"), [(2_000, 323), (20_000, 378), (200_000, 384), (2_000_000, 385)]
)
def test_the_finite_population_correction(population, wanted):
    assert solved(items(population), "precision ±5pp at 95%", "sizing approximate").sample_size == wanted


def test_the_margins_of_the_standards_four_strata():
    rows = (f"{row} review {count}" for row, count in zip(FOUR, (150, 150, 100, 100), strict=True))
    design = solved("precision ±3pp at 95%", "sizing approximate", "expect 5% unacceptable", strata(*rows))
    assert [round(row["half_width"] * 100, 1) for row in sampling_config(design)["strata"]] == [
        3.5,
        3.5,
        4.3,
        4.3,
    ]


def test_strata_do_not_raise_a_tier_and_floors_take_from_no_one():
    assert sizes(solved(strata(*FOUR))) == [517, 147, 59, 15]
    assert sizes(solved(strata(*FOUR, "each min 100"))) == [517, 147, 100, 100]


def test_equal_strata_share_a_total_in_the_order_written():
    assert sizes(
        solved("precision ±15pp at 95%", "review 100", strata("a", "b", "c", "each share 33.3%"))
    ) == [
        34,
        33,
        33,
    ]


def test_second_ratings_are_counted_in_exact_fractions():
    assert solved("precision ±15pp at 95%", "review 100", "double_code 7%").double_coded == 7


def test_a_stratums_precision_is_a_floor():
    assert sizes(solved(strata("a share 95%", "b share 5% precision ±10pp"))) == [701, 185]


def test_a_lone_row_without_a_size_takes_what_is_left():
    design = solved(items(10_000), strata("a share 70%", "b items 1_000", "otherwise"))
    assert [stratum.population for stratum in design.strata] == [7_000, 1_000, 2_000]


@pytest.mark.parametrize("option", ["min 100", "census", "review 50", 'unreviewed "Later"'])
def test_one_row_alone_is_not_the_whole_population(option):
    design = solved(items(3_000), strata(f"legal {option}"))
    assert (design.provisional, design.sample_size) == (True, 738)


def test_a_named_row_cannot_be_left_with_nothing():
    assert fired(strata("a share 100%", "b min 50")) == ["shares-do-not-add-up"]
    assert fired(strata("a share 100%", "otherwise min 50")) == []


def test_free_strata_make_up_for_a_short_fixed_count():
    a, b = sizes(solved(strata("a share 80%", "b share 20% review 60")))

    def half_width(count):
        return math.sqrt(math.log(40) / 2 * (0.8**2 / count + 0.2**2 / b))

    assert half_width(a) <= 0.05 < half_width(a - 1)
    assert fired(strata("a share 80%", "b share 20% review 25")) == ["sample-too-small"]


def test_exact_sizing_over_strata_meets_the_target_and_one_review_fewer_does_not():
    design = solved("sizing exact", items(20_000), strata(*FOUR))
    assert overall_half_width(design) <= 0.05
    assert design.sample_size < 430
    fewer = f"review {design.sample_size - 1}"
    assert "sample-too-small" in fired("sizing exact", items(20_000), strata(*FOUR), fewer)


def test_a_claim_over_strata_is_supported_by_a_clean_sample_despite_an_unreviewed_one():
    rows = ("a items 7_000", "b items 2_950", 'c items 50 unreviewed "Vendored"')
    design = solved("tier low", "claim unacceptable below 1%", strata(*rows))
    clean = exact_interval([7_000, 2_950, 50], sizes(design), [0, 0, 0], side="upper")
    assert design.driver == "claim"
    assert 0.0098 < clean.upper < 0.01


def test_detect_over_strata_counts_the_effective_size():
    design = solved("detect 5% to 7% unacceptable power 80%", strata("a share 90%", "b share 10% review 100"))
    a, b = sizes(design)
    assert 1 / (0.81 / a + 0.01 / b) >= 2212.2047 > 1 / (0.81 / (a - 1) + 0.01 / b)


def test_without_sizes_the_total_is_provisional_until_the_counts_are_known():
    design = solved("strata by task { each min 300 }")
    assert (design.provisional, design.sample_size) == (True, 738)
    drawn = solve(design.plan, {"z": 9_000, "a": 900, "m": 100})
    assert [(s.name, s.sample_size) for s in drawn.strata] == [("a", 300), ("m", 100), ("z", 664)]
    assert not drawn.provisional


def test_fixed_counts_stay_at_the_draw_up_to_a_census():
    plan = solved("tier low", strata("a share 50% review 200", "b share 50% review 200")).plan
    drawn = solve(plan, {"b": 5_000, "a": 120, "otherwise": 3})
    assert [(s.name, s.sample_size) for s in drawn.strata] == [("a", 120), ("b", 200), ("otherwise", 1)]
    assert solve(plan, {"b": 5_000}).strata[0].sample_size == 0


def test_floors_must_fit_within_a_fixed_total():
    assert fired("tier low", "review 300", strata(*FOUR, "each min 100")) == ["out-of-range"]
    assert fired("tier low", "review 300", strata("a", "b", "each min 200")) == ["out-of-range"]


@given(
    strategies.lists(
        strategies.tuples(strategies.integers(1, 400), strategies.integers(1, 80)), min_size=2, max_size=6
    ),
    strategies.integers(1, 900),
)
def test_a_fixed_total_is_shared_as_water_finds_its_level(rows, total):
    lines = [f"s{n} items {size} min {floor}" for n, (size, floor) in enumerate(rows)]
    design = solve(check_text(whole_plan("purpose triage", f"review {total}", strata(*lines))).draft.plan)

    def at(rate):
        return [min(max(rate * size, floor), size) for size, floor in rows]

    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(at(middle)) < total else (low, middle)
    assert design.sample_size == round(sum(at(low)))
    assert all(abs(size - level) < 1 + 1e-6 for size, level in zip(sizes(design), at(low), strict=True))


@given(strategies.lists(strategies.integers(1, 5_000), min_size=1, max_size=8), strategies.integers(1, 400))
def test_a_solved_design_meets_hoeffdings_bound_but_for_rounding(counts, floor):
    design = solved(
        "tier low", strata(*(f"s{n} items {count}" for n, count in enumerate(counts)), f"each min {floor}")
    )
    # The protocol prints this bound in place of the exact half-width.
    assert overall_half_width(design) <= method_half_width(design.plan, reviewed_parts(design)) + 1e-12
    for share, population, sample in reviewed_parts(design):
        assert min(floor, population) <= sample <= population
        assert sample > min(185, sum(counts)) * share - 1
