"""Everything that follows from an item's key: its code, its reviewers, and its place on their sheets."""

import hashlib
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from reviewplan.review.model import Handover, SampledItem

# No vowels, so no words or months, and no letter that looks like a digit.
_LETTERS = "CDFHJKMNPRTVWX"
_DIGITS = "23456789"
_CODE = (_LETTERS, _LETTERS, _DIGITS, _LETTERS, _LETTERS, _DIGITS, _LETTERS, _LETTERS)


class Keyed(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def stratum(self) -> str: ...
    @property
    def key(self) -> str: ...


def item_key(seed: str, run: str, item_id: str) -> str:
    return hashlib.sha256(f"{seed}:{run}:{item_id}".encode()).hexdigest()


def assign(
    drawn: Sequence[Keyed], reviewers: Sequence[str], double_code: Fraction
) -> tuple[SampledItem, ...]:
    """The sample, in the order given. Workloads differ by at most one rating.

    Needs two reviewers if anything is double-coded.
    """
    shuffled = sorted(drawn, key=lambda item: _rehash(item.key, "second"))
    twice = math.ceil(double_code * len(drawn))
    deck = _Deck(reviewers)
    dealt = {item.key: deck.deal(item.key, 2) for item in shuffled[:twice]}
    # Stratum by stratum, so that no stratum's rate is one reviewer's strictness.
    for item in sorted(shuffled[twice:], key=lambda item: item.stratum):
        dealt[item.key] = deck.deal(item.key, 1)
    codes = _codes(dealt)
    return tuple(
        SampledItem(item.id, codes[item.key], item.stratum, item.key, dealt[item.key]) for item in drawn
    )


def hand_on(sample: Iterable[SampledItem], handovers: Iterable[Handover]) -> tuple[SampledItem, ...]:
    items = {item.item: item for item in sample}
    for handover in handovers:
        for code in items.keys() & handover.items:
            reviewers = tuple(
                handover.new if name == handover.old else name for name in items[code].reviewers
            )
            items[code] = replace(items[code], reviewers=reviewers)
    return tuple(items.values())


def sheet_order(item: SampledItem, reviewer: str) -> bytes:
    """Sorts a sheet so that a place on it tells nothing of stratum or double-coding."""
    return _rehash(item.key, f"order:{reviewer}")


class _Deck:
    """Deals reviewers in rounds. Each round holds everyone once, in an order of its own."""

    def __init__(self, reviewers: Sequence[str]) -> None:
        self._reviewers = reviewers
        self._round: list[str] = []

    def deal(self, key: str, count: int) -> tuple[str, ...]:
        hand: list[str] = []
        for _ in range(count):
            if not self._round:
                self._round = sorted(self._reviewers, key=lambda name: _rehash(key, f"reviewer:{name}"))
            hand.append(next(name for name in self._round if name not in hand))
            self._round.remove(hand[-1])
        return tuple(hand)


def _codes(keys: Collection[str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    for key in sorted(keys):
        attempt = 0
        while (code := _code(key, attempt)) in owners:
            attempt += 1
        owners[code] = key
    return {key: code for code, key in owners.items()}


def _code(key: str, attempt: int) -> str:
    number = int.from_bytes(_rehash(key, f"item:{attempt}")[:7])
    code = ""
    for alphabet in _CODE:
        number, index = divmod(number, len(alphabet))
        code += alphabet[index]
    return code


def _rehash(key: str, purpose: str) -> bytes:
    return hashlib.sha256(f"{key}:{purpose}".encode()).digest()
