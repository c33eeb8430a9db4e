"""A plan's text to as much of a typed plan as can be read from it."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic, Fix, Span
from reviewplan.base.errors import ReviewplanError, TooLargeError
from reviewplan.base.names import name_key
from reviewplan.plan.model import TIERS, Claim, Criterion, Detect, Plan, Population, Selection, Target, Waiver
from reviewplan.plan.population import read_population
from reviewplan.plan.reading import Reader
from reviewplan.plan.rubric import read_rubric, read_rubric_file
from reviewplan.plan.strata import read_strata
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import Node, SourceFile
lazy from reviewplan.syntax.forms import FORMS

type RubricLoader = Callable[[str], SourceFile]
"""Gives the file that `rubric from` names, or raises `ReviewplanError` with the reason."""

_TOPICS = {"tier": "target", "precision": "target", "rubric_from": "rubric"}
_WHAT_IS_MISSING = {
    "plan": "a title",
    "population": "a population",
    "rubric": "a rubric",
    "target": "a tier or a precision",
    "double_code": "a share of items to rate twice",
    "review": "a number of items to review",
}


class Draft(NamedTuple):
    """A plan that may have problems, with where each part of it was written."""

    plan: Plan
    source: SourceFile
    places: dict[str, Node]
    """Statements by topic, and rows as "stratum NAME" and "waive RULE"."""
    problems: list[Diagnostic]
    damaged: set[str]
    """Topics that are missing or could not be read; `plan` has defaults in their place."""
    percentages: list[tuple[Node, Fraction, str | None]]
    rubric_file: SourceFile | None


def unwritten(plan: Plan) -> Draft:
    """A plan that has no text, for the rules to look at."""
    return Draft(plan, SourceFile("", ""), {}, [], set(), [], None)


def no_plan(source: SourceFile, problems: Iterable[Diagnostic]) -> Draft:
    """A file that can have problems and holds no plan: a rubric, or one that cannot be decoded."""
    blank = Plan("", Population("eval_results", ""), (), "")
    return Draft(blank, source, {}, list(problems), set(_WHAT_IS_MISSING), [], None)


def draft_plan(source: SourceFile, name: str, load_rubric: RubricLoader) -> Draft:
    parsed = parse(source)
    reader = Reader(parsed)
    statements = Node("plan_file", [child for child in parsed.tree.children if child.kind != "waive"])
    places = reader.statements(statements, _TOPICS)

    def read[T](topic: str, how: Callable[[Reader, Node], T]) -> T | None:
        return reader.attempt(topic, partial(how, reader), places[topic]) if topic in places else None

    def word(topic: str, default: str) -> Any:
        return places[topic].children[1].kind if topic in places else default

    population = Population("eval_results", "")
    if node := places.get("population"):
        lines = reader.statements(node, {"table": "source"})
        places |= lines
        population = read_population(reader, node, lines)

    rubric_file = None
    if "rubric" in places and places["rubric"].kind == "rubric_from":
        rubric_file = read("rubric", partial(_load, load_rubric))
    target = read("target", _target)
    plan = Plan(
        title=read("plan", Reader.string) or "",
        population=population,
        rubric=_criteria(reader, places.get("rubric"), rubric_file),
        seed=read("seed", Reader.string) or name,
        seed_is_announced=word("seed", "") == "announced",
        purpose=word("purpose", "measurement"),
        tier=tier if (tier := word("target", "")) in TIERS else None,
        half_width=target.half_width if target else None,
        confidence=target.confidence if target else None,
        sizing=word("sizing", "conservative"),
        expected=read("expect", _expected),
        claim=read("claim", _claim),
        detect=read("detect", _detect),
        review=read("review", Reader.reviews),
        budget=read("budget", partial(Reader.count, noun="a budget")),
        strata=read("strata", partial(read_strata, places=places)),
        double_code=read("double_code", _double_code) or Fraction(0),
        reviewers=read("reviewers", _reviewers) or (),
        adjudicator=read("adjudicator", lambda reader, node: reader.names(node)[0]),
        selection=read("select", _selection),
        waivers=_waivers(reader, parsed.tree.nodes("waive"), places),
    )
    _require(reader, plan, places)
    return Draft(plan, source, places, reader.problems, reader.damaged, reader.percentages, rubric_file)


def _require(reader: Reader, plan: Plan, places: dict[str, Node]) -> None:
    required = ["plan", "population", "rubric"]
    if "purpose" in reader.damaged:
        pass
    elif not plan.is_triage:
        required += ["target", "double_code"]
    elif "select" not in reader.damaged and not (plan.selection and plan.selection.ids):
        required.append("review")
    source = reader.source
    for topic in required:
        if topic not in places and topic not in reader.damaged and reader.complete:
            line = FORMS["tier" if topic == "target" else topic]
            end = source.between(len(source.text), len(source.text))
            reader.problems.append(
                Diagnostic(
                    "missing-declaration",
                    f"this plan does not declare {_WHAT_IS_MISSING[topic]}",
                    source.span(places["plan"]) if "plan" in places else Span(source.name),
                    f"add a line such as `{line}`",
                    fix=Fix(f"Add {line}", end, "\n" * (not source.text.endswith("\n")) + line + "\n"),
                )
            )
    reader.damaged.update(topic for topic in required if topic not in places)


def _load(load_rubric: RubricLoader, reader: Reader, node: Node) -> SourceFile:
    try:
        return load_rubric(reader.verbatim(node.tokens("STRING")[0]))
    except ReviewplanError as error:
        rule = "out-of-range" if isinstance(error, TooLargeError) else "missing-declaration"
        raise reader.refuse(rule, node.children[-1], error.message, error.hint) from error


def _criteria(reader: Reader, node: Node | None, file: SourceFile | None) -> tuple[Criterion, ...]:
    if file:
        criteria, problems = read_rubric_file(file.name, file.text)
        reader.problems += problems
        return criteria
    if node and node.kind == "rubric":
        return reader.attempt("rubric", partial(read_rubric, reader), node) or ()
    return ()


def _target(reader: Reader, node: Node) -> Target:
    if node.kind == "tier":
        return TIERS[node.children[1].kind]
    return Target(reader.half_width(node), reader.rate(node.nodes()[1], "a confidence level", "[50, 100)"))


def _expected(reader: Reader, node: Node) -> Fraction:
    rate = reader.rate(node.nodes()[0], "an expected rate")
    return rate if node.tokens("unacceptable") else 1 - rate


def _claim(reader: Reader, node: Node) -> Claim:
    limit = reader.rate(node.nodes()[0], "a claim's limit")
    return Claim("unacceptable" if node.tokens("unacceptable") else "acceptable", limit)


def _detect(reader: Reader, node: Node) -> Detect:
    first, second, power = node.nodes()
    before, after = reader.rate(first, "a rate"), reader.rate(second, "a rate")
    if before == after:
        hint = "write the smallest change that would matter"
        raise reader.refuse("out-of-range", second, "there is no change between two equal rates", hint)
    side: Any = node.tokens("acceptable", "unacceptable")[0].kind
    return Detect(side, before, after, reader.rate(power, "power", "[50, 100)"))


def _double_code(reader: Reader, node: Node) -> Fraction:
    return reader.rate(node.nodes()[0], "the double-coded share", "[0, 100]")


def _reviewers(reader: Reader, node: Node) -> tuple[str, ...]:
    named = list(zip(reader.names(node), node.tokens("NAME", "STRING"), strict=True))
    for name, token in named:
        if name_key(name) == "adjudicator":
            message = "`adjudicator` is what ratings call the adjudicator"
            hint = "remove the comma before it, or use the person's own name"
            raise reader.refuse("duplicate-declaration", token, message, hint)
    if not reader.distinct("reviewer", named):
        reader.damaged.add("reviewers")
    return tuple(name for name, _ in named)


def _selection(reader: Reader, node: Node) -> Selection:
    for field in node.nodes():
        return Selection("lowest" if node.tokens("lowest") else "highest", reader.field(field))
    ids = tuple(dict.fromkeys(reader.verbatim(token).strip() for token in node.tokens("STRING")))
    if len(ids) > limits.SAMPLE:
        message = f"a sample of {len(ids):,} passes the limit of {limits.SAMPLE:,}"
        raise reader.refuse("out-of-range", node.children[0], message, "list fewer ids")
    return Selection("listed", ids=ids)


def _waivers(reader: Reader, nodes: list[Node], places: dict[str, Node]) -> tuple[Waiver, ...]:
    def read(node: Node) -> Waiver:
        rule, reason = node.tokens("NAME", "STRING")
        return Waiver(reader.name(rule), reader.text(reason, may_be_empty=True))

    waivers = [(waiver, node) for node in nodes if (waiver := reader.attempt("waive", read, node))]
    reader.distinct("waiver of", ((waiver.rule, node) for waiver, node in waivers))
    places.update((f"waive {waiver.rule}", node) for waiver, node in waivers)
    by_rule = {waiver.rule: waiver for waiver, _ in waivers}
    return tuple(by_rule[rule] for rule in sorted(by_rule))
