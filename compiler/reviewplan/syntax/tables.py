"""The LALR tables that Lark makes of the grammar.

A wheel ships them ready-made, because importing Lark and building them would be most of a hook's time.
"""

import json
import re
from functools import cache
from typing import Any, Literal, NamedTuple

lazy import lark
lazy from lark.parsers.lalr_analysis import Shift

from reviewplan.base.resources import data_folder

type Start = Literal["plan_file", "rubric_file"]

PREBUILT = "tables.json"


class Tables(NamedTuple):
    """A terminal is known by its text if it has only one, such as `tier` or `{`, and else by its name."""

    actions: list[dict[str, int]]
    """For each state and terminal: the state to shift to, or `~rule` to reduce by."""
    gotos: list[dict[str, int]]
    rules: list[tuple[str, int, int | None]]
    """Name, length, and the fewest children that make a node; with None the children always stand in."""
    starts: dict[Start, int]
    ends: dict[Start, int]
    keywords: list[str]
    token_pattern: str


def lark_parser() -> lark.Lark:
    grammar = (data_folder("grammar") / "reviewplan.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", start=["plan_file", "rubric_file"], keep_all_tokens=True)


def build_tables() -> Tables:
    parser = lark_parser()
    table: Any = parser.parse_interactive("", "plan_file").parser_state.parse_conf.parse_table
    literals = {t.name: t.pattern.value for t in parser.terminals if t.pattern.type == "str"}
    patterns = {t.name: t.pattern.value for t in parser.terminals if t.pattern.type == "re"}
    rule_numbers = {rule: number for number, rule in enumerate(parser.rules)}
    rule_names = {rule.origin.name for rule in parser.rules}
    states = [table.states[number] for number in range(len(table.states))]
    marks = sorted((text for text in literals.values() if not text.isidentifier()), key=len, reverse=True)
    groups = {"MARK": "|".join(map(re.escape, marks)), "$END": r"\Z", "STRAY": "."}
    space = patterns.pop("SPACE")
    alternatives = "|".join(f"(?P<{name.strip('$')}>{text})" for name, text in (patterns | groups).items())
    return Tables(
        actions=[
            {
                literals.get(symbol, symbol.strip("$")): target if action is Shift else ~rule_numbers[target]
                for symbol, (action, target) in state.items()
                if symbol not in rule_names
            }
            for state in states
        ],
        gotos=[{name: to for name, (_, to) in state.items() if name in rule_names} for state in states],
        rules=[
            (name, len(rule.expansion), None if name.startswith("_") else 2 if rule.options.expand1 else 0)
            for rule in parser.rules
            for name in [str(rule.origin.name)]
        ],
        starts=table.start_states,
        ends=table.end_states,
        keywords=sorted(text for text in literals.values() if text.isidentifier()),
        token_pattern=f"(?:{space})*+(?:{alternatives})",
    )


@cache
def tables() -> Tables:
    prebuilt = data_folder("grammar") / PREBUILT
    return Tables(*json.loads(prebuilt.read_bytes())) if prebuilt.exists() else build_tables()
