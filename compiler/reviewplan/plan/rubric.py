"""A rubric from its tree, in a plan or in a file of its own."""

from functools import lru_cache, partial
from typing import Any

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic, Span
from reviewplan.base.names import name_key
from reviewplan.base.wording import decimal
from reviewplan.plan.model import OUTCOMES, SHEET_COLUMNS, Criterion, Level
from reviewplan.plan.reading import Reader
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import Node, SourceFile
lazy from reviewplan.syntax.forms import FORMS


def read_rubric(reader: Reader, node: Node) -> tuple[Criterion, ...]:
    nodes = node.nodes()
    if not nodes and not node.tokens("BROKEN"):
        hint = f"add what reviewers are to judge, such as `{FORMS['criterion']}`"
        raise reader.refuse("missing-declaration", node.first_line(), "the rubric has no criteria", hint)
    reader.at_most(limits.CRITERIA, "criteria", nodes, "keep those that decide whether an item is acceptable")
    read = partial(reader.attempt, "rubric", partial(_read_criterion, reader))
    criteria = [(criterion, place) for place in nodes if (criterion := read(place))]
    reader.distinct("criterion", ((c.name, place.tokens("NAME", "STRING")[0]) for c, place in criteria))
    return tuple(criterion for criterion, _ in criteria)


@lru_cache(maxsize=64)
def read_rubric_file(name: str, text: str) -> tuple[tuple[Criterion, ...], tuple[Diagnostic, ...]]:
    """Cached, as many plans share one rubric."""
    parsed = parse(SourceFile(name, text), "rubric_file")
    reader = Reader(parsed)
    node = reader.statements(parsed.tree, {}).get("rubric")
    if node is None and not reader.problems:
        hint = f"write `{FORMS['rubric']}`"
        reader.problems.append(Diagnostic("missing-declaration", "this file has no rubric", Span(name), hint))
    return reader.attempt("rubric", partial(read_rubric, reader), node) or (), tuple(reader.problems)


def _read_criterion(reader: Reader, node: Node) -> Criterion:
    label = node.tokens("NAME", "STRING")[0]
    name = reader.name(label)
    if name_key(name) in SHEET_COLUMNS:
        message = f"a sheet already has a column called `{name}`"
        raise reader.refuse("duplicate-declaration", label, message, f"call the criterion `{name}_ok`, say")
    levels = [_read_level(reader, level) for level in node.nodes()]
    reader.distinct("level", ((level.name, place) for level, place in zip(levels, node.nodes(), strict=True)))
    if all(level.name == level.outcome for level in levels):
        # Only a scale has an order of its own.
        levels.sort(key=lambda level: OUTCOMES.index(level.outcome))
    return Criterion(name, reader.string(node), bool(node.tokens("critical")), tuple(levels))


def _read_level(reader: Reader, node: Node) -> Level:
    outcome: Any = node.children[0].kind
    *labels, description = node.tokens("NAME", "STRING", "NUMBER")
    name = outcome
    for label in labels:
        name = decimal(reader.number(label)) if label.kind == "NUMBER" else reader.name(label)
        if name_key(name) in OUTCOMES and name_key(name) != outcome:
            message = f"a bare `{name}` always means {name_key(name)}, so it cannot count as {outcome}"
            raise reader.refuse("duplicate-declaration", label, message, "give the level another name")
    return Level(name, outcome, reader.text(description))
