"""A plan's meaning. Two plans that mean the same are equal, whatever their layout. Rates are fractions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from reviewplan.base.names import name_key

type Kind = Literal["eval_questions", "eval_results", "test_cases", "test_results", "production_output"]
type Sizing = Literal["conservative", "exact", "approximate"]
type Outcome = Literal["pass", "fail", "unknown"]
type Side = Literal["acceptable", "unacceptable"]

type Field = tuple[str | int, ...]
"""A path into an item: `response.choices[0].text` is `("response", "choices", 0, "text")`."""

OUTCOMES: tuple[Outcome, ...] = ("pass", "fail", "unknown")

FORMATS = (
    "csv",
    "tsv",
    "json",
    "jsonl",
    "parquet",
    "xlsx",
    "inspect",
    "lm-eval",
    "promptfoo",
    "junit",
    "ctrf",
)

SHEET_COLUMNS = ("id", "item", "item_id", "reviewer", "note", "disposition", "ticket", "sheet", "stratum")
"""Columns that sheets and ratings have of their own, and so no criterion may be called."""


def field_name(field: Field) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in field).removeprefix(".")


def field_words(field: Field) -> list[str]:
    """`response.finishReason` is response, finish and reason."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", field_name(field))]


class Target(NamedTuple):
    half_width: Fraction
    confidence: Fraction


TIERS = {
    "low": Target(Fraction(10, 100), Fraction(95, 100)),
    "moderate": Target(Fraction(5, 100), Fraction(95, 100)),
    "high": Target(Fraction(5, 100), Fraction(99, 100)),
    "critical": Target(Fraction(2, 100), Fraction(99, 100)),
}


@dataclass(frozen=True, slots=True)
class Value:
    """A literal in a condition.

    A number's text is a plain decimal, and a boolean's is `true` or `false`. Every string is `text` here:
    whether it is a time shows only once `{start}` and the like are filled in.
    """

    kind: Literal["text", "number", "boolean"]
    text: str


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of `field` against `values`, or `and`, `or` or `not` over `operands`.

    `not in` and `is not missing` are a `not` around `in` and `missing`.
    """

    test: Literal["==", "!=", "<", "<=", ">", ">=", "in", "missing", "and", "or", "not"]
    field: Field = ()
    values: tuple[Value, ...] = ()
    operands: tuple[Condition, ...] = ()

    def tests(self) -> Iterator[Condition]:
        """Every test of a field within this condition."""
        if self.field:
            yield self
        for operand in self.operands:
            yield from operand.tests()


@dataclass(frozen=True, slots=True)
class Population:
    kind: Kind
    description: str
    source: str | None = None
    table: str | None = None
    format: str | None = None
    encoding: str | None = None
    id: tuple[Field, ...] = ()
    """Empty for the format's own id, and under `id row`."""
    id_is_row: bool = False
    items: int | None = None
    period: str | None = None
    show: tuple[Field, ...] = ()
    attach: tuple[Field, ...] = ()
    where: Condition | None = None

    @property
    def recurs(self) -> bool:
        """Whether each run is of different items, and so needs a name."""
        texts = [self.source or ""]
        if self.where:
            texts += (value.text for test in self.where.tests() for value in test.values)
        return bool(self.period or re.search(r"\{(run|start|end|day)\}", " ".join(texts)))


@dataclass(frozen=True, slots=True)
class Effort:
    """How much of a stratum is reviewed. At most one field is set, and none means its proportional part."""

    exactly: int | None = None
    at_least: int | None = None
    half_width: Fraction | None = None
    census: bool = False
    unreviewed: str | None = None


@dataclass(frozen=True, slots=True)
class Stratum:
    name: str
    share: Fraction | None = None
    items: int | None = None
    effort: Effort | None = None
    when: Condition | None = None
    takes_rest: bool = False
    """True for the row `otherwise`."""


@dataclass(frozen=True, slots=True)
class Strata:
    by: tuple[Field, ...]
    rows: tuple[Stratum, ...] = ()
    """In the order written. With none, each value found in the source is a stratum."""
    each: Stratum | None = None
    """Defaults for every stratum."""

    @property
    def rest_name(self) -> str:
        """The name of the stratum that takes what no row does, whether or not it is written."""
        taken = any(name_key(row.name) == "otherwise" and not row.takes_rest for row in self.rows)
        return "(otherwise)" if taken else "otherwise"


@dataclass(frozen=True, slots=True)
class Level:
    """A rating that can be given. A lone description is a level named for its outcome."""

    name: str
    outcome: Outcome
    description: str = ""


@dataclass(frozen=True, slots=True)
class Criterion:
    name: str
    question: str
    critical: bool = False
    levels: tuple[Level, ...] = ()

    @property
    def choices(self) -> tuple[Level, ...]:
        """What a sheet offers: the written levels, then a bare rating for each outcome that has none."""
        covered = {level.outcome for level in self.levels}
        offered = self.levels + tuple(Level(bare, bare) for bare in OUTCOMES if bare not in covered)
        if all(level.name == level.outcome for level in offered):
            return tuple(sorted(offered, key=lambda level: OUTCOMES.index(level.outcome)))
        return offered

    def level(self, rating: str) -> Level | None:
        """The level that a rating names. A bare `pass`, `fail` or `unknown` is always one."""
        key = name_key(rating)
        for level in self.levels:
            if name_key(level.name) == key:
                return level
        return next((Level(bare, bare) for bare in OUTCOMES if bare == key), None)


@dataclass(frozen=True, slots=True)
class Claim:
    """`unacceptable` is claimed to lie below `limit`, or `acceptable` above it."""

    side: Side
    limit: Fraction

    @property
    def unacceptable_limit(self) -> Fraction:
        return self.limit if self.side == "unacceptable" else 1 - self.limit


@dataclass(frozen=True, slots=True)
class Detect:
    side: Side
    before: Fraction
    after: Fraction
    power: Fraction


@dataclass(frozen=True, slots=True)
class Selection:
    """Triage's choice of items: by rank in `field`, or the `ids` listed."""

    order: Literal["lowest", "highest", "listed"]
    field: Field = ()
    ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Waiver:
    rule: str
    reason: str


@dataclass(frozen=True, slots=True)
class Plan:
    title: str
    population: Population
    rubric: tuple[Criterion, ...]
    seed: str
    """The seed, which is the plan's name unless it says; or, if announced, where it will be published."""
    seed_is_announced: bool = False
    purpose: Literal["measurement", "triage"] = "measurement"
    tier: str | None = None
    half_width: Fraction | None = None
    """The target, from the tier or from `precision`. Triage has none."""
    confidence: Fraction | None = None
    sizing: Sizing = "conservative"
    expected: Fraction | None = None
    """The expected unacceptable rate."""
    claim: Claim | None = None
    detect: Detect | None = None
    review: int | None = None
    budget: int | None = None
    strata: Strata | None = None
    double_code: Fraction = Fraction(0)
    reviewers: tuple[str, ...] = ()
    adjudicator: str | None = None
    selection: Selection | None = None
    waivers: tuple[Waiver, ...] = ()

    @property
    def is_triage(self) -> bool:
        return self.purpose == "triage"
