"""The population from its tree."""

from functools import partial
from typing import Any

from reviewplan.base.names import closest
from reviewplan.base.wording import listing
from reviewplan.plan.conditions import read_condition
from reviewplan.plan.literals import IN_SOURCES, check_placeholders
from reviewplan.plan.model import FORMATS, Population
from reviewplan.plan.reading import Reader
from reviewplan.syntax.tree import Node


def read_population(reader: Reader, node: Node, lines: dict[str, Node]) -> Population:
    def read(topic: str, how: Any) -> Any:
        return reader.attempt(topic, how, lines.get(topic))

    kind: Any = node.children[1].kind
    location = read("source", partial(_location, reader))
    in_table = location is not None and lines["source"].kind == "table"
    return Population(
        kind=kind,
        description=reader.attempt("description", reader.string, node) or "",
        source=None if in_table else location,
        table=location if in_table else None,
        format=read("format", partial(_format, reader)),
        encoding=read("encoding", partial(_encoding, reader)),
        id=read("id", reader.fields) or (),
        id_is_row="id" in lines and bool(lines["id"].tokens("row")),
        items=read("items", lambda line: reader.count(line, "a number of items")),
        period=read("items", lambda line: "".join(reader.names(line))) or None,
        show=read("show", reader.fields) or (),
        attach=read("attach", reader.fields) or (),
        where=read("where", partial(read_condition, reader)),
    )


def _location(reader: Reader, node: Node) -> str:
    (token,) = node.tokens("STRING")
    if node.kind == "source":
        check_placeholders(reader, token, IN_SOURCES, strict=True)
    return reader.verbatim(token)


def _format(reader: Reader, node: Node) -> str:
    (name,) = reader.names(node)
    if (spelt := name.lower().replace("_", "-")) in FORMATS:
        return spelt
    guess = closest(name, FORMATS)
    hint = f"did you mean `{guess}`?" if guess else f"the formats are {listing(FORMATS)}"
    raise reader.refuse("syntax", node.children[1], f"`{name}` is not a format", hint)


def _encoding(reader: Reader, node: Node) -> str:
    name = reader.string(node)
    try:
        "a".encode(name)
    except LookupError, UnicodeError:
        hint = 'name one such as "utf-8", "utf-16" or "cp1252"'
        raise reader.refuse("syntax", node.children[1], f"`{name}` is not an encoding", hint) from None
    return name
