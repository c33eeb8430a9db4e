"""Strata from their tree."""

from dataclasses import replace
from functools import partial

from reviewplan.base import limits
from reviewplan.plan.conditions import read_condition
from reviewplan.plan.model import Effort, Strata, Stratum
from reviewplan.plan.reading import Reader, Unreadable
from reviewplan.syntax.tree import Node

_TOPICS = {"share": "size", "count": "size"} | dict.fromkeys(
    ("review", "min", "margin", "census", "unreviewed"), "effort"
)


def read_strata(reader: Reader, node: Node, places: dict[str, Node]) -> Strata:
    """Adds each row to `places`, as "stratum NAME"."""
    before = len(reader.problems)
    nodes = node.nodes("stratum", "otherwise")
    reader.at_most(
        limits.STRATA, "strata", nodes, "stratify by a coarser field, or leave rare values to `otherwise`"
    )
    for kind in ("each", "otherwise"):
        reader.distinct("row", ((kind, row) for row in node.nodes(kind)))
    read = partial(reader.attempt, "strata", partial(_read_row, reader))
    rows = [(row, place) for place in nodes if (row := read(place))]
    reader.distinct("stratum", ((row.name, place.children[0]) for row, place in rows if not row.takes_rest))
    each = read(next(iter(node.nodes("each")), None))
    strata = Strata(reader.fields(node), tuple(row for row, _ in rows), each)
    if len(reader.problems) > before or node.tokens("BROKEN"):
        raise Unreadable
    if not node.nodes("stratum"):
        _refuse_rows_that_need_names(reader, node, each)
    rest_name = strata.rest_name
    strata = replace(
        strata, rows=tuple(replace(r, name=rest_name) if r.takes_rest else r for r in strata.rows)
    )
    places.update((f"stratum {row.name}", place) for row, place in zip(strata.rows, nodes, strict=True))
    return strata


def _refuse_rows_that_need_names(reader: Reader, node: Node, each: Stratum | None) -> None:
    why = "with no named rows, each value found in the source is a stratum"
    for row in node.nodes("otherwise"):
        hint = f"{why}. Name the strata that you know, or write `each` to give them all a default"
        raise reader.refuse("missing-declaration", row, "`otherwise` has no named row before it", hint)
    if each and (each.share or each.items):
        hint = f"{why}, and its size comes from there. Name the strata, or remove the size"
        raise reader.refuse("missing-declaration", node.nodes("each")[0], "`each` has no rows to size", hint)


def _read_row(reader: Reader, node: Node) -> Stratum:
    name = reader.names(node)[0] if node.kind == "stratum" else node.kind
    options = reader.statements(node, _TOPICS)
    size, effort, when = options.get("size"), options.get("effort"), options.get("when")
    return Stratum(
        name,
        share=reader.rate(size.nodes()[0], "a share", "(0, 100]") if size and size.kind == "share" else None,
        items=reader.count(size, "a number of items") if size and size.kind == "count" else None,
        effort=_read_effort(reader, effort, name) if effort else None,
        when=read_condition(reader, when) if when else None,
        takes_rest=node.kind == "otherwise",
    )


def _read_effort(reader: Reader, node: Node, name: str) -> Effort:
    match node.kind:
        case "review":
            return Effort(exactly=reader.reviews(node, name))
        case "min":
            return Effort(at_least=reader.reviews(node, name))
        case "margin":
            return Effort(half_width=reader.half_width(node))
        case "unreviewed":
            return Effort(unreviewed=reader.string(node))
    return Effort(census=True)
