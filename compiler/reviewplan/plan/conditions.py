"""Conditions from their trees, and back to text."""

from typing import Any

from reviewplan.base import limits
from reviewplan.base.wording import decimal
from reviewplan.plan.literals import IN_CONDITIONS, check_date, check_placeholders
from reviewplan.plan.model import Condition, Value, field_name
from reviewplan.plan.reading import Reader, Unreadable
from reviewplan.syntax.tree import Node, Token
lazy from reviewplan.syntax.messages import too_deep


def read_condition(reader: Reader, node: Node, depth: int = 0) -> Condition:
    if depth > limits.CONDITION_DEPTH:
        reader.problems.append(too_deep(reader.source, node.children[0]))
        raise Unreadable
    match node.kind:
        case "where" | "when":
            return read_condition(reader, node.nodes()[0], depth)
        case "group":
            return read_condition(reader, node.nodes()[0], depth + 1)
        case "negation":
            negated = node.nodes()[0]
            return _not(read_condition(reader, negated, depth + (negated.kind != "group")))
        case "any_of" | "all_of":
            operands = tuple(read_condition(reader, operand, depth) for operand in node.nodes())
            return Condition("or" if node.kind == "any_of" else "and", operands=operands)
    field = reader.field(node.nodes()[0])
    test: Any = {"membership": "in", "absence": "missing"}.get(node.kind, node.children[1].kind)
    literals = node.tokens("STRING", "NUMBER", "true", "false")
    values = tuple(_value(reader, token, ordered=test[0] in "<>") for token in literals)
    if test[0] in "<>" and values[0].kind == "boolean":
        raise reader.refuse("syntax", node, "true and false have no order", "compare with `==` or `!=`")
    condition = Condition(test, field, values)
    return _not(condition) if node.tokens("not") else condition


def _not(condition: Condition) -> Condition:
    return Condition("not", operands=(condition,))


def _value(reader: Reader, token: Token, *, ordered: bool) -> Value:
    if token.kind == "NUMBER":
        return Value("number", decimal(reader.number(token)))
    if token.kind == "STRING":
        text = reader.text(token, may_be_empty=True)
        check_placeholders(reader, token, IN_CONDITIONS, strict=ordered)
        check_date(reader, token, text, ordered=ordered)
        return Value("text", text)
    return Value("boolean", token.text)


def condition_text(condition: Condition) -> str:
    """The condition for people to read, much as a plan writes it."""
    negated = condition.test == "not"
    shown = condition.operands[0] if negated else condition
    values = ", ".join(f'"{value.text}"' if value.kind == "text" else value.text for value in shown.values)
    match shown.test:
        case "in":
            return f"{field_name(shown.field)} {'not ' * negated}in [{values}]"
        case "missing":
            return f"{field_name(shown.field)} is {'not ' * negated}missing"
        case _ if negated:
            return f"not ({condition_text(shown)})"
        case "and" | "or":
            return f" {shown.test} ".join(
                f"({condition_text(operand)})" if operand.test in {"and", "or"} else condition_text(operand)
                for operand in shown.operands
            )
    return f"{field_name(shown.field)} {shown.test} {values}"
