import json
from pathlib import Path

import pytest

from reviewplan import exact_interval
from support.plans import whole_plan


def size(cli, *arguments):
    return json.loads(cli("size", *arguments, "--format", "json").stdout)


def counts(answer):
    return [row["sample_size"] for row in answer["methods"]]


def test_the_methods_side_by_side(cli):
    assert counts(size(cli, "--tier", "moderate")) == [738, 402, 385]
    assert counts(size(cli, "--precision", "±5pp", "--confidence", "0.95", "--items", "2,000"))[2] == 323
    assert counts(size(cli, "--claim", "0.1%")) == [2_995] * 3
    assert counts(size(cli, "--detect", "5%", "7%")) == [2_213] * 3
    assert counts(size(cli, "--precision", "0.1pp")) == [None] * 3
    assert "over 100,000" in cli("size", "--precision", "0.1pp").output


def test_what_a_count_buys(cli):
    assert size(cli, "--reviews", 300)["buys"]["bound_with_no_failures"] == pytest.approx(
        1 - 0.05 ** (1 / 300)
    )
    assert size(cli, "--reviews", 2_213)["buys"]["detectable_to"] == 0.07
    assert "±0 points" in cli("size", "--reviews", 300, "--items", 300).output


def test_the_exact_half_width_of_any_allocation(cli):
    bought = size(cli, "--stratum", "14000:150", "--stratum", "400:100")["buys"]
    assert bought["exact_half_width"] == exact_interval([14_000, 400], [150, 100], [75, 50]).half_width


def test_a_plan_that_is_refused_can_be_sized_and_changed_on_trial(folder, cli):
    Path("a.rplan").write_text(whole_plan("review 385"))
    assert size(cli, "a.rplan")["buys"]["sample_size"] == 385
    assert counts(size(cli, "a.rplan", "--tier", "high"))[0] == 1_060


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--expect", "0.05"], "5% or 0.05%"),
        (["--precision", "0"], "not between"),
        (["--tier", "low", "--precision", "3"], "a tier sets"),
        (["--stratum", "70%:10"], "one population"),
        (["--stratum", "10:50"], "more reviews than items"),
        (["--claim", "1%", "--expect", "2%"], "no sample"),
    ],
)
def test_wrong_calls(arguments, words, cli):
    result = cli("size", *arguments)
    assert (result.exit_code, words in result.stderr) == (2, True)
