import json
import re
from pathlib import Path

import pytest

from reviewplan.design.solve import solve
from reviewplan.rules.checking import ALL_RULES, check_drawn
from reviewplan.rules.pages import page, rules_page
from reviewplan.syntax.tree import SourceFile
from support.plans import EXAMPLES, ROOT, check_text, fired, solved, whole_plan


def rules_fired_by(example, cli):
    for number, lines in enumerate(example.split("# In another plan:\n")):
        text = whole_plan(lines)
        Path(f"{number}.rplan").write_text(text.replace("tier moderate\n", "") if "teir" in text else text)
    return {found["rule"] for found in json.loads(cli("check", "--format", "json").stdout)}


@pytest.mark.parametrize("name", ALL_RULES)
def test_each_rules_examples(name, folder, cli):
    examples = page(ALL_RULES[name])
    assert rules_fired_by(examples.bad, cli) == {name}
    assert rules_fired_by(examples.good, cli) == set()
    assert examples.good.splitlines()[0] in cli("explain", name).output


def test_the_rules_page_is_current():
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == rules_page(), "run `make docs`"


@pytest.mark.parametrize(
    "name",
    [
        *("syntax", "duplicate-declaration", "percentage-policy", "sample-too-small", "approximate-tier"),
        *(
            "over-budget",
            "interval-reaches-zero",
            "unused-expectation",
            "nonrandom-measurement",
            "triage-claim",
        ),
        *("no-double-coding", "low-double-coding", "invalid-waiver", "unused-waiver"),
    ],
)
def test_each_quick_fix_mends_its_example(name):
    text = whole_plan(page(ALL_RULES[name]).bad)
    text = text.replace("tier moderate\n", "") if "teir" in text else text
    (found,) = check_text(text).diagnostics
    lines = SourceFile("", text).text.splitlines(keepends=True)
    _, line, column, end_line, end_column = found.fix.span
    before, after = "".join(lines[: line - 1]) + lines[line - 1][: column - 1], "".join(lines[end_line - 1 :])
    assert check_text(before + found.fix.replacement + after[end_column - 1 :]).diagnostics == []


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            ['population eval_results "All" { items 2_000 }', "review 1%"],
            ["20 reviews of 2,000 items", "±22", "738"],
        ),
        (["precision ±5pp at 95%", "sizing approximate", "budget 385 ratings"], ["424", "350"]),
        (["sizing approximate"], ["385", "402"]),
        (["review 385"], ["738", "402"]),
        (["expect 10% unacceptable", "tier critical"], ["6,623", "fewer"]),
        (['strata by s {\na share 98.8%\nb share 1.2% unreviewed "No"\n}'], ["1.20 points"]),
        (["strata by s {\na share 96%\nb share 2%\nc share 2%\n}"], ["2 strata", "20 more reviews"]),
    ],
)
def test_hints_use_the_plans_own_numbers(lines, words):
    (found,) = check_text(whole_plan(*lines)).diagnostics
    assert [word for word in words if word not in found.full_text] == []


@pytest.mark.parametrize(
    ("field", "refused"),
    [
        *(
            (field, True)
            for field in ("error", "response.finishReason", "HTTP_STATUS", "scores.f1.value", "reply.size")
        ),
        *(
            (field, False)
            for field in ("environment", "finish_time", "passenger", "region", "results.language")
        ),
    ],
)
def test_which_filters_could_drop_failures(field, refused):
    population = f'population production_output "All" {{\nshow reply\nwhere {field} == 1\n}}'
    assert fired(population) == ["filtered-failures"] * refused
    assert fired(population, 'waive filtered-failures "It is an input."') == ["unused-waiver"] * (not refused)


@pytest.mark.parametrize(
    ("shares", "refused"),
    [((33, 33, 33), False), ((33.3, 33.3, 33.3), False), ((33.1, 33.1, 33.1), True), ((60, 60), True)],
)
def test_shares_may_miss_by_their_rounding(shares, refused):
    rows = "\n".join(f"s{n} share {share}%" for n, share in enumerate(shares))
    assert fired(f"strata by t {{\n{rows}\n}}") == ["shares-do-not-add-up"] * refused


def test_strata_must_hold_the_populations_items():
    assert fired('population test_cases "All" { items 100 }', "strata by t {\na items 60\nb items 39\n}") == [
        "shares-do-not-add-up"
    ]


def test_an_unreviewed_share_can_put_a_claim_out_of_reach():
    rows = 'strata by t {\na share 98%\nb share 2% unreviewed "No"\n}'
    assert "unreachable-claim" in fired(rows, "claim acceptable above 98%")
    assert "unreachable-claim" not in fired(rows, "claim acceptable above 97%")


def test_rules_fire_again_on_the_counts_that_a_draw_finds():
    lines = ("strata by task", "budget 812 ratings")
    counts = {"common": 100_000, "rare": 50}
    assert [d.rule for d in check_drawn(solve(solved(*lines).plan, counts))] == [
        "over-budget",
        "thin-stratum",
    ]
    waived = solved(*lines, 'waive thin-stratum "Only the total matters."')
    assert fired(*lines, 'waive thin-stratum "Only the total matters."') == []
    assert [found.rule for found in check_drawn(solve(waived.plan, counts))] == ["over-budget"]


def test_shared_reviewers_are_found_anywhere_in_the_repository(git, cli, monkeypatch):
    Path("a").mkdir()
    Path("b").mkdir()
    Path("a/measure.rplan").write_text(
        whole_plan('population test_cases "All" { source "../t.csv" }', "reviewers bo, cy", "adjudicator Ana")
    )
    triage = whole_plan(
        "purpose triage", 'population test_cases "All" { source "../t.csv" }', "review 9", "reviewers ana"
    )
    Path("b/triage.rplan").write_text(triage)
    Path("b/elsewhere.rplan").write_text(triage.replace("../t.csv", "t.csv"))
    monkeypatch.chdir("a")
    (found,) = json.loads(cli("check", "--format", "json").stdout)
    assert (found["rule"], found["file"]) == ("shared-reviewers", "measure.rplan")
    assert "b/triage.rplan" in found["message"]


def test_the_examples_pass_strictly(cli):
    assert cli("check", "--strict", *EXAMPLES).exit_code == 0


def test_the_reference_plans_that_must_be_refused(shared, cli):
    paths = sorted((shared / "plans/invalid").glob("*.rplan"))
    assert paths
    for path in paths:
        result = cli("check", "--format", "json", path)
        errors = [found["rule"] for found in json.loads(result.stdout) if found["severity"] == "error"]
        assert (result.exit_code, errors) == (1, re.findall(r"# refused: (\S+)", path.read_text()))
