"""Reads numbers, names and statements out of a tree, and keeps what is wrong with them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction
lazy import textwrap

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic, Fix
from reviewplan.base.names import name_key
from reviewplan.plan.model import Field
from reviewplan.syntax.tree import Node, Parsed, Token

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Unreadable(Exception):  # noqa: N818
    """Ends the reading of a statement whose problem has been reported."""


class Reader:
    def __init__(self, parsed: Parsed) -> None:
        self.source = parsed.source
        self.complete = parsed.complete
        self.problems = list(parsed.problems)
        self.damaged: set[str] = set()
        """Statements that are written but could not be read whole, about which nothing more is said."""
        self.percentages: list[tuple[Node, Fraction, str | None]] = []
        """Each share written in place of a count, with its stratum."""

    def report(self, rule: str, place: Node | Token, message: str, hint: str, fix: Fix | None = None) -> None:
        self.problems.append(Diagnostic(rule, message, self.source.span(place), hint, fix=fix))

    def refuse(self, rule: str, place: Node | Token, message: str, hint: str) -> Unreadable:
        self.report(rule, place, message, hint)
        return Unreadable()

    def attempt[T](self, topic: str, read: Callable[[Node], T], node: Node | None) -> T | None:
        if node is None:
            return None
        try:
            return read(node)
        except Unreadable:
            self.damaged.add(topic)
            return None

    def statements(self, block: Node, same: dict[str, str]) -> dict[str, Node]:
        """A block's statements by topic: their keyword, unless `same` has them share one."""
        first: dict[str, Node] = {}
        for child in block.children:
            if isinstance(child, Node):
                topic = same.get(child.kind, child.kind)
                if topic in first:
                    if len(self.problems) < limits.PROBLEMS:
                        self._repeated(child, first[topic])
                    self.damaged.add(topic)
                else:
                    first[topic] = child
            elif child.kind == "BROKEN":
                self.damaged.add(same.get(child.text, child.text))
        return first

    def _repeated(self, again: Node, first: Node) -> None:
        line = self.source.position(first.start)[0]
        word, first_word = next(again.leaves()).text, next(first.leaves()).text
        if word == "population":
            message = f"a plan has one population, and line {line} declares it"
            hint = "move this one to a plan of its own: their rates cannot be combined"
            self.report("mixed-populations", again.first_line(), message, hint)
            return
        message = (
            f"`{word}` appears twice" if word == first_word else f"`{word}` cannot go with `{first_word}`"
        )
        fix = Fix("Remove this", self.source.span(again), "")
        self.report(
            "duplicate-declaration",
            again.first_line(),
            message,
            "keep one of them"
            if line == self.source.position(again.start)[0]
            else f"keep this or line {line}'s",
            fix,
        )

    def distinct(self, noun: str, named: Iterable[tuple[str, Node | Token]]) -> bool:
        """Reports names that repeat, and says whether none does."""
        first: dict[str, Node | Token] = {}
        before = len(self.problems)
        for name, place in named:
            if (earlier := first.setdefault(name_key(name), place)) is not place:
                line = self.source.position(earlier.start)[0]
                hint = f"it is first on line {line}; remove or rename one (letter case does not tell names apart)"
                self.report("duplicate-declaration", place, f"the {noun} `{name}` appears twice", hint)
                if len(self.problems) >= limits.PROBLEMS:
                    break
        return len(self.problems) == before

    def at_most(self, limit: int, nouns: str, nodes: list[Node], hint: str) -> None:
        if len(nodes) > limit:
            message = f"{len(nodes):,} {nouns} pass the limit of {limit:,}"
            raise self.refuse("out-of-range", nodes[limit].first_line(), message, hint)

    def text(self, token: Token, *, may_be_empty: bool = False) -> str:
        """The text of a string, a word or a number, in one Unicode form whichever the editor saved."""
        return unicodedata.normalize("NFC", self.verbatim(token, may_be_empty=may_be_empty))

    def verbatim(self, token: Token, *, may_be_empty: bool = False) -> str:
        """For paths and ids, which must match to the code point."""
        text = token.text
        if text.startswith('"""'):
            lines = textwrap.dedent(text[3:-3]).split("\n")
            text = "\n".join(line.rstrip() for line in lines).strip("\n")
        elif token.kind == "STRING":
            text = text[1:-1]
        elif not text.isascii():
            self._check_word(token)
        if control := _CONTROL.search(text):
            message = f"this text holds the control character U+{ord(control[0]):04X}"
            raise self.refuse("syntax", token, message, "remove it")
        if not may_be_empty and not text.strip():
            raise self.refuse(
                "missing-declaration", token, "this text is empty", "write it between the quotes"
            )
        return text

    def _check_word(self, token: Token) -> None:
        for character in token.text:
            # Persian and Indic scripts need the two joiners within words.
            if unicodedata.category(character)[0] not in "LMN" and character not in "_-\u200c\u200d":
                message = f"a word cannot hold U+{ord(character):04X} {unicodedata.name(character, '')}"
                raise self.refuse("syntax", token, message.strip(), "remove it, or put the name in quotes")

    def string(self, node: Node) -> str:
        return self.text(node.tokens("STRING")[-1])

    def name(self, token: Token) -> str:
        name = self.text(token).strip()
        if "\n" in name:
            raise self.refuse("syntax", token, "a name cannot run over several lines", "keep it on one")
        return name

    def names(self, node: Node) -> list[str]:
        return [self.name(token) for token in node.tokens("NAME", "STRING")]

    def field(self, node: Node) -> Field:
        return tuple(
            self.whole(part, "a position in a list", least=0) if part.kind == "NUMBER" else self.name(part)
            for part in node.tokens("NAME", "STRING", "NUMBER")
        )

    def fields(self, node: Node) -> tuple[Field, ...]:
        return tuple(dict.fromkeys(map(self.field, node.nodes("field"))))

    def number(self, token: Token, scale: int = 1) -> Fraction:
        whole, _, decimals = token.text.replace("_", "").partition(".")
        if len(whole.lstrip("+-")) + len(decimals) > limits.DIGITS:
            message = f"this number passes the limit of {limits.DIGITS} digits"
            raise self.refuse("out-of-range", token, message, "round it, or put it in quotes if it is an id")
        return Fraction(int(whole + decimals), scale * 10 ** len(decimals))

    def whole(self, token: Token, noun: str, least: int = 1, most: int | None = None) -> int:
        number = self.number(token)
        # 20.000 is twenty thousand to much of the world, so no count may have a point.
        if "." in token.text or number.numerator < least:
            grouped = re.fullmatch(r"\d{1,3}\.\d{3}", token.text)
            hint = (
                f"write {token.text.replace('.', '_')}"
                if grouped
                else f"write a whole number from {least} up"
            )
            raise self.refuse("out-of-range", token, f"{noun} cannot be {token.text}", hint)
        if most is not None and number.numerator > most:
            message = f"{noun} of {number.numerator:,} passes the limit of {most:,}"
            raise self.refuse("out-of-range", token, message, f"write {most:_} or less")
        return number.numerator

    def count(self, node: Node, noun: str) -> int:
        return self.whole(node.tokens("NUMBER")[0], noun)

    def reviews(self, node: Node, stratum: str | None = None) -> int | None:
        """The count of a `review` or `min`. A percentage is kept for its rule, and reads as no count."""
        for percent in node.nodes("percent"):
            self.percentages.append((node, self.rate(percent, "a share of the items", "(0, 100]"), stratum))
            return None
        return self.whole(node.tokens("NUMBER")[0], "a sample", most=limits.SAMPLE)

    def rate(self, node: Node, noun: str, within: str = "(0, 100)") -> Fraction:
        """A percentage or a number of points as a fraction. `within` is its range, as mathematics writes it."""
        token = node.tokens("NUMBER")[0]
        rate = self.number(token, scale=100)
        low, high = map(int, within[1:-1].split(","))
        above, below = (
            100 * rate.numerator - low * rate.denominator,
            high * rate.denominator - 100 * rate.numerator,
        )
        if above >= (within[0] == "(") and below >= (within[-1] == ")"):
            return rate
        unit = "pp" if node.kind == "points" else "%"
        lowest = f"{'above' if within[0] == '(' else 'at least'} {low}{unit}"
        highest = f"{'below' if within[-1] == ')' else 'at most'} {high}{unit}"
        message = f"{noun} cannot be {token.text}{unit}"
        raise self.refuse("out-of-range", node, message, f"write one that is {lowest} and {highest}")

    def half_width(self, node: Node) -> Fraction:
        return self.rate(node.nodes("points")[0], "a half-width", "(0, 50)")
