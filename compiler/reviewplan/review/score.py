"""The Review Confidence score: the lowest of breadth, precision, sampling integrity and adherence."""

import math
from collections.abc import Sequence
from fractions import Fraction

from reviewplan.review.results import Overall, Progress, Score, StratumResult, Tally, Task, stored


def score(
    target: Fraction, overall: Overall, strata: Sequence[StratumResult], progress: Progress, registered: bool
) -> Score:
    precision = [attained(target, overall), *(attained(s.target, s) for s in strata if s.target)]
    parts = (_breadth(strata), min(precision), _integrity(progress, registered), _adherence(progress))
    return Score(math.floor(100 * min(parts)), *map(stored, parts))


def attained(target: float | Fraction, tally: Tally) -> Fraction:
    """Target ÷ half-width, at most 1."""
    if not tally.half_width:
        return Fraction(1)
    # Recovers the exact ratio from rounded bounds, so that a target just met scores 100 and not 99.
    return min(Fraction(target / tally.half_width).limit_denominator(10**6), Fraction(1))


def _breadth(strata: Sequence[StratumResult]) -> Fraction:
    known = [Fraction(s.acceptable + s.unacceptable, s.sampled or 1) for s in strata if s.population]
    return sum(known, Fraction(0)) / len(known)


def _integrity(progress: Progress, registered: bool) -> Fraction:
    counted = progress.first_ratings.done + progress.second_ratings.done
    return Fraction(counted - progress.stand_ins, counted or 1) / (1 if registered else 2)


def _adherence(progress: Progress) -> Fraction:
    if progress.second_ratings == Task(0, 0):
        return Fraction(0)
    return min(
        _share_done(progress.first_ratings),
        _share_done(progress.second_ratings),
        _share_done(progress.decisions, progress.dispositions),
    )


def _share_done(*tasks: Task) -> Fraction:
    done, owed = sum(task.done for task in tasks), sum(task.owed for task in tasks)
    return Fraction(done, done + owed) if owed else Fraction(1)
