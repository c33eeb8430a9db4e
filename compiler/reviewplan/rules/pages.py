"""Each rule's page, from its docstring."""

import inspect
import re
import textwrap
from typing import NamedTuple

from reviewplan.rules.checking import ALL_RULES
from reviewplan.rules.registry import Rule
from reviewplan.rules.standard import CLAUSES


class Page(NamedTuple):
    summary: str
    reason: str
    bad: str
    good: str


def page(rule: Rule) -> Page:
    prose, bad, good = re.split(
        r"^(?:Refused|Warned of|Accepted):\n", inspect.getdoc(rule.check) or "", flags=re.MULTILINE
    )
    summary, reason = (" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n"))
    return Page(summary, reason, textwrap.dedent(bad).strip(), textwrap.dedent(good).strip())


def standing(rule: Rule) -> str:
    kind = "An error" if rule.severity == "error" else "A warning"
    waivable = "can" if rule.waivable else "cannot"
    return f"{kind} that {waivable} be waived. Standard, clause {rule.clause}: {CLAUSES[rule.clause]}."


def as_markdown(rule: Rule) -> str:
    summary, reason, bad, good = page(rule)
    verdict = "Refused" if rule.severity == "error" else "Warned of"
    examples = f"{verdict}:\n\n```\n{bad}\n```\n\nAccepted:\n\n```\n{good}\n```"
    return f"## {rule.name}\n\n{summary}\n\n{reason}\n\n{standing(rule)}\n\n{examples}\n"


def rules_page() -> str:
    rows = [
        f"| [`{rule.name}`](#{rule.name}) | {rule.severity} | {'yes' if rule.waivable else 'no'} | {rule.clause} |"
        for rule in ALL_RULES.values()
    ]
    return "\n".join(
        [
            "<!-- Written by `make docs` from the rules' docstrings. -->\n\n# Rules\n",
            "`reviewplan explain RULE` prints any of these. An example shows only the lines that matter.",
            'To waive a rule, write `waive RULE "reason"`; the protocol and the report print the reason.\n',
            "| Rule | Severity | Can be waived | Clause of [the standard](standard.md) |\n|---|---|---|--:|",
            *rows,
            "",
            *map(as_markdown, ALL_RULES.values()),
        ]
    )
