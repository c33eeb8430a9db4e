import json
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reviewplan.adapters.schemas import validator
from reviewplan.base.errors import ReviewplanError
from reviewplan.render.report.skeleton import BLANK, fill, skeleton
from reviewplan.review.model import ADJUDICATOR, Rating
from reviewplan.review.results import OtherRun
from support.report_examples import design, files_of, rating

HOSTILE = "`{{run}}` {{ 7 * 7 }} | <script>alert(1)</script> ![x](overall.svg) *a* &amp;"
FULL = "tier low\ndouble_code 10%\nclaim unacceptable below 10%\nstrata by topic"
TRIAGE = "purpose triage\nselect lowest confidence\nreview 5"
PLANS = [
    "tier low\ndouble_code 10%",
    FULL,
    'tier low\ndouble_code 0%\nwaive no-double-coding "One expert"',
    TRIAGE,
    TRIAGE + "\ndouble_code 20%\nstrata by topic",
]
SAMPLES = [["-- --", "--"], ["pp pp", "pp"], ["pp fp", "pf", "up", "fp"]]


def summary(files):
    return files["report.md"].partition("\n## ")[0]


@pytest.mark.parametrize("lines", PLANS)
@pytest.mark.parametrize("items", SAMPLES)
def test_filling_changes_only_the_blanks_and_leaves_tidy_valid_files(lines, items):
    solved = design(lines, title="On two  \nlines")
    files = files_of({"all": (90, items)}, solved)
    fixed = BLANK.split(skeleton(solved))[::2]
    assert re.fullmatch("(?s:.+?)".join(map(re.escape, fixed)), files["report.md"])
    assert "{{" not in files["report.md"]
    validator("results").validate(json.loads(files["results.json"]))
    for text in (skeleton(solved), *files.values()):
        assert text == "\n".join(map(str.rstrip, text.rstrip().splitlines())) + "\n"
    assert set(re.findall(r'href="#(.*?)"', files["report.html"])) <= set(
        re.findall(r'<h2 id="(.*?)"', files["report.html"])
    )


def test_the_skeleton_depends_on_meaning_alone():
    shuffled = "\n\n# A remark\n".join(reversed(FULL.splitlines()))
    assert skeleton(design(FULL)) == skeleton(design(shuffled))


def test_a_blank_that_this_release_does_not_know_is_an_error():
    with pytest.raises(ReviewplanError, match="novel"):
        fill("`{{novel}}`", {})


def test_users_text_stays_text():
    rubric = f'rubric {{\ncriterion right "{HOSTILE}"\ncritical criterion safe "Safe?"\n}}'
    files = files_of(
        {HOSTILE: (90, ["pf"]), "\x01\x1b": (9, ["pp"])},
        design(FULL, title=HOSTILE, rubric=rubric),
        more=[Rating(HOSTILE + "0", ADJUDICATOR, {}, "tracked", HOSTILE)],
        others=[OtherRun("x", earlier=True, same_population=False, void=HOSTILE)],
        deviations=(HOSTILE,),
        seed=HOSTILE,
    )
    tokens = MarkdownIt("commonmark").enable("table").parse(files["report.md"])
    inline = [child for token in tokens for child in token.children or ()]
    assert "".join(child.content for child in inline if child.type == "text").count(HOSTILE) == 9
    assert "<script" not in files["report.html"]
    assert files["report.html"].count('class="figure"') == 2
    assert "`{{run}}` {{ 7 * 7 }}" in "".join(ElementTree.fromstring(files["strata.svg"]).itertext())


@pytest.mark.parametrize(("failures", "verdict"), [(6, "supported"), (20, "inconclusive"), (60, "refuted")])
def test_the_first_five_lines_give_the_answer_in_the_words_fixed_beforehand(failures, verdict):
    solved = design(FULL)
    files = files_of({"a": (5000, ["fp"] * failures + ["pp"] * (200 - failures))}, solved)
    rate, claim, critical = files["report.md"].splitlines()[2:5]
    assert rate.startswith(f"- **{100 - failures / 2}% acceptable")
    assert "95% confidence" in rate and "200 of 5,000" in rate
    (sentence,) = re.findall(rf"\| {verdict} \| (.*) \|", skeleton(solved))
    assert claim.startswith(f"- **Claim {verdict}.** {sentence}")
    assert critical.startswith("- **No critical failures.")


def test_an_unfinished_review_says_so_first():
    text = summary(files_of({"a": (900, ["pp"] * 90 + ["--"] * 10)}))
    assert "**Incomplete: 10 unrated.**" in text
    assert "lacks 10 first ratings" in text


def test_no_failures_in_300_is_not_a_zero_rate():
    text = summary(files_of({"a": (10**9, ["pp"] * 300)}, design(FULL)))
    assert "between 98.77% and 100%" in text
    assert "At worst 1.00% are unacceptable" in text


@pytest.mark.parametrize("population", [200, 202])
def test_only_a_census_is_said_to_have_reviewed_every_item(population):
    text = files_of({"a": (population, ["pp"] * 200)}, design(FULL))["report.md"]
    assert "100%, with no margin" in text
    assert bool(re.search("(?<!nearly )every item was reviewed", text, re.IGNORECASE)) == (population == 200)


def test_unreviewed_strata_are_named_at_the_top():
    text = summary(files_of({"a": (960, ["pp"] * 90), "shut": (40, [])}, design(FULL)))
    assert "No one reviewed “shut”, so 4.0% of the population (40 items) counts as unknown." in text


def test_a_critical_criterion_that_could_not_be_judged_is_said_beside_the_failures():
    assert "could not judge “safe” on 2 items" in summary(files_of({"a": (3, ["pu", "pu", "up"])}))


@pytest.mark.parametrize("reviewer", ["eve", ADJUDICATOR])
def test_a_critical_failure_in_a_rating_that_does_not_count_is_still_heard_of(reviewer):
    files = files_of({"a": (90, ["pp", "pp"])}, more=[rating("a1", reviewer, "pf")])
    results = json.loads(files["results.json"])
    assert (results["critical_failures"], results["uncounted_critical"]) == ([], ["a1"])
    assert "No counted critical failures" in summary(files)
    assert "look at a1 in the findings" in summary(files)


def test_a_bound_near_100_is_not_rounded_to_it():
    text = summary(files_of({"a": (2500, ["fp"] + ["pp"] * 2400)}))
    assert "and 99.96%" in text


def test_a_bound_is_printed_on_its_own_side_of_the_limit():
    solved = design(FULL.replace("10%\nstrata", "0.994%\nstrata"))
    assert "At worst 0.9937% are" in summary(files_of({"a": (10**9, ["pp"] * 300)}, solved))


def test_low_agreement_is_said_at_the_top_with_its_pairs():
    assert "3 of 4 pairs" in summary(files_of({"a": (90, ["pp pp"] * 3 + ["pp fp"])}))
    assert "Agreement" not in summary(files_of({"a": (90, ["pp pp"] * 4 + ["pp fp"])}))


def test_reviewers_who_pass_everything_get_words_in_place_of_kappa():
    text = files_of({"a": (900, ["pp pp"] * 40)})["report.md"]
    assert re.search(r"The verdict\*\* \| 100% \| .* \| undefined \| 1.00 \| undefined \|", text)
    assert "every rating was the same" in text


def test_a_low_kappa_beside_a_high_ac1_is_explained():
    skewed = files_of({"a": (900, ["pp pp"] * 95 + ["pp fp"] * 3 + ["fp pp"] * 2)})["report.md"]
    assert re.search(r"\| 95.0% \| .* \| −0.02 \| 0.95 \|", skewed)
    assert "Kappa is low beside a high AC1" in skewed
    balanced = files_of({"a": (900, ["pp pp"] * 50 + ["fp fp"] * 45 + ["fp pp"] * 5)})["report.md"]
    assert "Kappa is low" not in balanced


def test_every_kind_of_deviation_is_listed():
    other = OtherRun("first", earlier=True, same_population=True, void=None)
    files = files_of(
        {"a": (90, ["fp", "--", "pp"])},
        more=[rating("a0", "ana", "pp"), rating("a1", "eve", "pp"), rating("a2", "eve", "fp")],
        others=[replace(other, run="spoilt", void="wrong file"), other],
        commit=None,
        deviations=("The source was another.",),
    )
    listed = files["report.md"].partition("## Deviations from the plan\n\n")[2].partition("\n\n")[0]
    marks = ["another", "unregistered", "wrong file", "Run first", "assigned", "not counted", "to acceptable"]
    assert all(mark in line for mark, line in zip(marks, listed.splitlines(), strict=True))
    assert "7 deviations" in summary(files)


def test_critical_failures_are_listed_with_their_fates():
    rulings = [Rating("a1", ADJUDICATOR, {}, "tracked", "T-9"), rating("a2", ADJUDICATOR, "pp")]
    files = files_of({"a": (90, ["pf", "pf", "pf pp"])}, more=rulings)
    assert "1 still open, 1 tracked and 1 overruled" in summary(files)
    assert "| a1 | a | safe | Tracked: T-9 |" in files["report.md"]


@pytest.mark.parametrize("lines", PLANS[3:])
def test_triage_has_counts_and_no_rate_interval_or_score(lines):
    files = files_of({"all": (900, ["fp", "fp", "pp fp", "pp"])}, design(lines))
    results = json.loads(files["results.json"])
    assert "2 of 4 chosen items failed" in summary(files)
    assert not re.search("%|interval|confidence|score", files["report.md"], re.IGNORECASE)
    assert files.keys() == {"report.md", "report.html", "results.json"}
    rates = [
        tally[key] for tally in (results["overall"], *results["strata"]) for key in ("estimate", "lower")
    ]
    assert {*rates, results["score"], results["claim"], results["agreement"]["lower"]} == {None}


@pytest.mark.parametrize("count", [1, 4, 57, 200])
def test_the_figure_places_each_stratum_on_its_axis(count):
    strata = {f"s{i}-": (20, ["fp"] * (i % 9) + ["pp"] * (20 - i % 9)) for i in range(count)}
    plot = ElementTree.fromstring(files_of(strata, design(FULL))["strata.svg"]).find("{*}svg")
    ticks = [float(text.text[:-1]) for text in plot.findall("{*}text") if text.text[0].isdigit()]
    read_off = [
        ticks[0] + (ticks[-1] - ticks[0]) * float(dot.get("cx")[:-1]) / 100
        for dot in plot.findall("{*}circle")
    ]
    assert sorted(read_off) == pytest.approx(sorted(100 - 5 * (i % 9) for i in range(count)), abs=0.01)


@pytest.mark.parametrize(
    "counts", [(1, 1, 1), (930, 65, 6), (2999, 0, 1), (1, 2998, 1), (0, 3, 0), (1997, 2, 2)]
)
def test_the_printed_shares_add_up_to_100_and_hide_no_verdict(counts):
    items = [letters for letters, count in zip(("pp", "fp", "up"), counts, strict=True) for _ in range(count)]
    text = files_of({"a": (5000, items)})["report.md"]
    printed = [
        Fraction(share) for share in re.findall(r"^\| \w+ \| [\d,]+ \| ([\d.]+)% \|$", text, re.MULTILINE)
    ]
    assert sum(printed) == 100
    assert list(map(bool, printed)) == list(map(bool, counts))
    assert printed == pytest.approx([100 * count / len(items) for count in counts], abs=0.1)


@pytest.mark.parametrize("earlier", [True, False])
def test_a_supported_claim_that_fails_the_gate_says_so_on_its_own_line(earlier):
    other = OtherRun("x", earlier, same_population=True, void=None)
    line = files_of({"a": (5000, ["pp"] * 200)}, design(FULL), others=[other])["report.md"].splitlines()[3]
    assert "Claim supported" in line
    assert ("Do not rely" in line) == earlier
