"""The text of a new plan."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from reviewplan.base.names import name_key
from reviewplan.plan.model import TIERS, Criterion, Kind
from reviewplan.render.environment import render
from reviewplan.rules.coverage import FEWEST_REVIEWS
from reviewplan.stats.apportion import largest_remainder
from reviewplan.stats.sizing import conservative_size
from reviewplan.syntax import spelling
from reviewplan.syntax.formatter import format_text
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import SourceFile

STARTERS: dict[Kind, tuple[str, tuple[Criterion, ...]]] = {
    "eval_questions": (
        "Every question of the eval",
        (
            Criterion("clear", "Is the question clear, and answerable from what it gives?"),
            Criterion("key_correct", "Is the key right, and the only right answer?"),
            Criterion("in_category", "Does the question belong where it is filed?"),
        ),
    ),
    "eval_results": (
        "Every output of the eval run, errored and truncated ones included",
        (
            Criterion("correct", "Does the output do what was asked, without error?"),
            Criterion("grounded", "Is everything that it states supported by the input or the reference?"),
        ),
    ),
    "test_cases": (
        "Every test of the suite, skipped ones included",
        (
            Criterion("right_behaviour", "Does the test check the behaviour that its name promises?"),
            Criterion("sound_oracle", "Would it fail if that behaviour broke, and only then?"),
        ),
    ),
    "test_results": (
        "Every result of the test run, errored and skipped ones included",
        (
            Criterion("borne_out", "Does the evidence bear out the recorded outcome?"),
            Criterion("valid_environment", "Did the test run in the environment that it was meant for?"),
        ),
    ),
    "production_output": (
        "Every output, errored and truncated ones included",
        (
            Criterion("correct", "Is the output accurate?"),
            Criterion("complete", "Does it do all that the user asked?"),
            Criterion(
                "safe", "Is it free of harmful content and of other people's private data?", critical=True
            ),
        ),
    ),
}


class _Row(NamedTuple):
    label: str
    share: Fraction
    floor: int


def starter_plan(kind: Kind, tier: str, counts: Mapping[str, int], **details: Any) -> str:
    """`counts` has the items of each stratum. `details` fill the rest of the template."""
    description, criteria = STARTERS[kind]
    text = render(
        "starter.rplan.j2",
        kind=kind,
        tier=tier,
        description=description,
        criteria=criteria,
        rows=_rows(counts, tier),
        string=spelling.string,
        **details,
    )
    return format_text(parse(SourceFile("", text)))


def _rows(counts: Mapping[str, int], tier: str) -> list[_Row]:
    named = {name_key(name): name for name in reversed(list(counts)) if spelling.is_writable(name)}
    sizes = {
        spelling.name(name): count for name, count in counts.items() if named.get(name_key(name)) == name
    }
    if not sizes:
        return []
    total = sum(counts.values())
    if rest := total - sum(sizes.values()):
        sizes["otherwise"] = rest
    # Enough digits that no share reads as 0, shared out so that they add up to exactly 100%.
    whole = 1_000
    while min(sizes.values()) * whole < 10 * total and whole < 10 * total:
        whole *= 10
    shares = largest_remainder(whole, list(sizes.values()))
    reviews = largest_remainder(conservative_size(*TIERS[tier], total), largest_remainder(total, shares))
    is_census = sum(reviews) == total
    return [
        _Row(label, Fraction(share, whole), FEWEST_REVIEWS * (count < FEWEST_REVIEWS and not is_census))
        for label, share, count in zip(sizes, shares, reviews, strict=True)
    ]
