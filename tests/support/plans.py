"""Plans for tests: written from a few lines, or generated from the grammar."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from hypothesis import strategies

from reviewplan.app.plans import Workspace
from reviewplan.syntax.tables import lark_parser

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples").glob("*.rplan"))

_REQUIRED = {
    "plan": 'plan "Weekly review"',
    "population": 'population production_output "Every reply"',
    "tier|precision|purpose triage": "tier moderate",
    "rubric": 'rubric { criterion correct "Is it correct?" }',
    "double_code|purpose triage": "double_code 10%",
}


def whole_plan(*lines):
    """These lines first, then whichever required statements they lack."""
    text = "\n".join(lines)
    lacking = [line for word, line in _REQUIRED.items() if not re.search(rf"^({word})\b", text, re.MULTILINE)]
    return "\n".join([text, *lacking]) + "\n"


def check_text(text):
    """Rubric files are those of the examples."""
    return Workspace(lambda path: text.encode()).check(ROOT / "examples" / "plan.rplan")


def fired(*lines):
    return [found.rule for found in check_text(whole_plan(*lines)).diagnostics]


def solved(*lines):
    checked = check_text(whole_plan(*lines))
    assert not checked.has_errors, checked.diagnostics
    return checked.design


_SPELLINGS = {
    "NAME": ["a", "B", "b", "source", "id", "status", "thin-stratum", "भाषा", "csv", "pass"],
    "NUMBER": ["0", "1", "5", "10", "30", "50", "95", "100", "2.5", "-5", "1_000", "0.001", "9" * 16],
    "STRING": [
        '"x"',
        '""',
        '"a b"',
        '"{{ 7*7 }}|<b>#"',
        '"""\n  two\n    "lines"\n  """',
        '"support.rubric"',
    ],
    "_NEWLINE": ["\n", "\n\n\n", "  # after\n", "\n# above\n\n"],
}


@cache
def _grammar():
    parser = lark_parser()
    expansions = defaultdict(list)
    for rule in parser.rules:
        if "BROKEN" not in (names := [symbol.name for symbol in rule.expansion]):
            expansions[rule.origin.name].append(names)
    literals = {terminal.name: [terminal.pattern.value] for terminal in parser.terminals}
    return expansions, literals | _SPELLINGS


def sentence(random, symbol, depth=0):
    """Text that the grammar derives from `symbol`. The deeper it is, the more it leans to what ends soonest."""
    expansions, spellings = _grammar()
    if symbol not in expansions:
        return random.choice(spellings[symbol])
    choices = expansions[symbol]
    if depth > 12:
        fewest = min(map(len, choices))
        choices = [
            names for names in choices if len(names) == fewest and not {"negation", "group"} & {*names}
        ]
    return " ".join(sentence(random, name, depth + 1) for name in random.choice(choices))


@strategies.composite
def generated_plans(draw):
    random = draw(strategies.randoms(use_true_random=True))
    return whole_plan(*(sentence(random, "_statement") for _ in range(random.randint(1, 4))))


@strategies.composite
def mutated_plans(draw):
    """An example with a few of its words dropped, doubled, swapped or replaced."""
    random = draw(strategies.randoms(use_true_random=True))
    words = re.findall(r"\w+|\s+|.", random.choice(EXAMPLES).read_text(encoding="utf-8"))
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(words))
        odd = random.choice(
            ['"', '"""', "{", "}", "\n", "\0", "±", "-1", "0", "100", "9" * 30, "(", ",", "é", "%"]
        )
        words[at] = random.choice(["", words[at] * 2, random.choice(words), odd])
    return "".join(words)
