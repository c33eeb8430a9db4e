"""The rules by name. A rule is one function, and its docstring is its page."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from reviewplan.base.diagnostics import Fix, Severity, Span
from reviewplan.rules.case import Case


class Finding(NamedTuple):
    span: Span
    message: str
    hint: str
    label: str = ""
    fix: Fix | None = None


type Check = Callable[[Case], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    clause: int
    waivable: bool
    reads: frozenset[str]
    """The topics without which it stays silent, so that one mistake gives one message."""
    at_draw: bool
    """Whether it is checked again on the counts that a draw finds."""
    check: Check


RULES: dict[str, Rule] = {}


def rule(
    kind: Literal["error", "waivable error", "warning"],
    clause: int,
    reads: str = "",
    *,
    at_draw: bool = False,
) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        severity: Severity = "warning" if kind == "warning" else "error"
        RULES[name] = Rule(name, severity, clause, kind != "error", frozenset(reads.split()), at_draw, check)
        return check

    return register
