"""How far two independent ratings of the same items agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from reviewplan.stats.interval import exact_interval
from reviewplan.stats.levels import Rate


@dataclass(frozen=True, slots=True)
class Agreement:
    """A figure is None where it is undefined, and `reason` then says why."""

    pairs: int
    observed: float | None
    lower: float | None
    upper: float | None
    kappa: float | None
    ac1: float | None
    alpha: float | None
    reason: str | None


def agreement(pairs: Sequence[tuple[str, str]], confidence: Rate = 0.95) -> Agreement:
    """Observed agreement with its exact interval, Cohen's kappa, Gwet's AC1 and Krippendorff's alpha.

    The categories are the ratings that someone gave, and there are at least two.
    """
    count = len(pairs)
    if not count:
        return Agreement(0, None, None, None, None, None, None, "no item has two ratings")
    agreed = sum(first == second for first, second in pairs)
    firsts, seconds = (Counter(ratings) for ratings in zip(*pairs, strict=True))
    pooled = firsts + seconds
    differing = sum(used * (2 * count - used) for used in pooled.values())

    def beyond(chance: Fraction) -> float | None:
        return None if chance == 1 else float((Fraction(agreed, count) - chance) / (1 - chance))

    interval = exact_interval([None], [count], [agreed], confidence)
    return Agreement(
        count,
        interval.estimate,
        interval.lower,
        interval.upper,
        kappa=beyond(Fraction(sum(firsts[rating] * seconds[rating] for rating in pooled), count**2)),
        ac1=beyond(Fraction(differing, (2 * count) ** 2 * max(len(pooled) - 1, 1))),
        alpha=beyond(1 - Fraction(differing, 2 * count * (2 * count - 1))),
        reason=None if differing else "every rating is the same, so chance alone would agree as often",
    )
