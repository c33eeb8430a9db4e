"""The recursive bound: sum over one stratum's outcomes at a time, keeping the worst split of those before.

F_k(m, s) bounds the chance that the k lightest strata add at most s to T, when their hits have mass m:

    F_k(m, s) = max over M_k of Σ_x P(X_k = x | M_k) · F_{k−1}(m − M_k, s − w_k·x)

It comes close to trying every split, and is worked out when its tables are small: few strata, and few hits or
few items. That is where the tilted bound is loosest.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from reviewplan.stats.search import smallest
from reviewplan.stats.strata import Stratum, counts_items
from reviewplan.stats.stratified.hypergeometric import UNLIMITED, Floats, Indices, log_chance

MOST_STRATA = 12
MOST_OUTCOMES = 1000
MOST_THRESHOLDS = 96
MOST_CELLS = 1024
MOST_WORK = 3e8
"""In multiplications. Work is counted, never timed, so that every machine gets the same bound."""


def recursive_upper(strata: Sequence[Stratum], total: float, tail: float, bound: float) -> float:
    """No split with more mass than this has P(T ≤ total) > tail, given that none with more than `bound` has.

    The strata come lightest first. Masses go in cells: the tail falls as hits are added, so a cell is tested
    at its low end and credited with its high end.
    """
    outcomes = [min(s.sample, int(total // s.weight)) + 1 for s in strata]
    if len(strata) > MOST_STRATA or sum(outcomes) > MOST_OUTCOMES:
        return bound
    steps = _steps([float(s.weight) for s in strata], outcomes, total)
    cell = _finest_cell(strata, outcomes, steps, bound)
    credit = sum(min(cell - 1 if counts_items(strata) else cell, float(s.mass)) for s in strata)
    # The tilted bound gives away about half of the heaviest hit, so coarser cells could not beat it.
    if credit > strata[-1].weight / 2:
        return bound
    cells = int(bound * (1 + 1e-12) // cell) + 1
    lightest, *rest = (_chances(s, count, cell, cells) for s, count in zip(strata, outcomes, strict=True))
    tails = np.cumulative_sum(lightest, axis=1, include_initial=True)
    for chances, step in zip(rest, steps, strict=True):
        tails = _with_stratum(tails, chances, step, cells)
    return float(np.flatnonzero(tails[:, 1] > tail * (1 - 1e-9))[-1] * cell + credit)


def _with_stratum(tails: Floats, chances: Floats, step: Indices, cells: int) -> Floats:
    """F_k from F_{k−1}, by cell and threshold. Column 0 stands for the thresholds below 0, and holds 0."""
    worst = np.zeros((min(len(tails) + len(chances) - 1, cells), len(step)))
    by_outcome = np.take(tails, step.T, axis=1)
    for start in range(0, len(chances), 16):
        # Many small products, since BLAS gives a large one to threads that stall on a busy machine.
        sums = chances[start : start + 16] @ by_outcome[: len(worst) - start]
        for own_cell, table in enumerate(sums.swapaxes(0, 1), start):
            rows = worst[own_cell : own_cell + len(table)]
            np.maximum(rows, table[: len(rows)], out=rows)
    return np.pad(worst, ((0, 0), (1, 0)))


def _chances(stratum: Stratum, outcomes: int, cell: float, cells: int) -> Floats:
    """P(X = x) for each outcome x, at the low end of each cell."""
    size = float(stratum.population or UNLIMITED)
    hits = np.ceil(np.arange(cells) * (cell * size / float(stratum.mass)) * (1 - 1e-15))
    return np.exp(log_chance(size, stratum.sample, hits[hits <= size, None], np.arange(float(outcomes))))


def _steps(weights: Sequence[float], outcomes: Sequence[int], total: float) -> list[Indices]:
    """For all strata but the lightest: the column of F_{k−1} that each threshold s and outcome x lead to."""
    most = list(accumulate(w * (count - 1) * (1 + 1e-12) for w, count in zip(weights, outcomes, strict=True)))
    steps, thresholds = [], np.array([total])
    for k in range(len(weights) - 1, 0, -1):
        left = np.minimum(thresholds[:, None] - weights[k] * np.arange(outcomes[k]), most[k - 1])
        if k == 1:
            column = (np.minimum(left // weights[0], outcomes[0] - 1)).astype(np.intp)
        else:
            thresholds = _thinned(np.sort(left[left >= 0]))
            column = np.searchsorted(thresholds, left)
        steps.append(np.where(left < 0, 0, column + 1))
    return steps[::-1]


def _thinned(thresholds: Floats) -> Floats:
    """The highest of each close group. Raising a threshold can only raise the tail."""
    groups = thresholds
    if np.count_nonzero(np.diff(thresholds)) >= MOST_THRESHOLDS:
        groups = (thresholds - thresholds[0]) // (np.ptp(thresholds) / MOST_THRESHOLDS)
    return thresholds[np.diff(groups, append=np.inf) > 0]


def _finest_cell(
    strata: Sequence[Stratum], outcomes: Sequence[int], steps: Sequence[Indices], bound: float
) -> float:
    """The smallest cell that the work allows: a whole number of items, where masses count them."""
    counted = counts_items(strata)

    def cell_for(cells: int) -> float:
        return math.ceil(bound / cells) if counted else bound / cells

    def too_much(cells: int) -> bool:
        cell = cell_for(cells)
        own = [min(float(s.mass), bound) // cell + 1 for s in strata]
        before = [min(sum_of_own, bound // cell + 1) for sum_of_own in accumulate(own[:-1])]
        # A maximum costs about 40 multiplications, and a probability about 3,000.
        each = [len(step) * (step.shape[1] + 40) for step in steps]
        sums = sum(map(math.prod, zip(before, own[1:], each, strict=True)))
        return sums + 3000 * math.sumprod(own, outcomes) > MOST_WORK

    return cell_for((smallest(too_much, 2, MOST_CELLS) or MOST_CELLS + 1) - 1)
