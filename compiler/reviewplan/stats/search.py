"""Finding where a condition starts to hold, in few tries."""

from collections.abc import Callable


def smallest(meets: Callable[[int], bool], low: int, high: int, guess: int | None = None) -> int | None:
    """An m in low…high that meets while m − 1 does not, or None if the search reaches `high` in vain.

    It gallops away from the guess (`low` without one) and bisects, so it finds the smallest such m
    when the condition, once met, stays met.
    """
    if low > high:
        return None
    failing, meeting = low - 1, high + 1
    trial, stride = min(max(low, guess or low), high), 1
    while meeting - failing > 1:
        if meets(trial):
            meeting = trial
        else:
            failing = trial
        if meeting > high:
            trial = min(failing + stride, high)
        elif failing < low:
            trial = max(meeting - stride, low)
        else:
            trial = (failing + meeting) // 2
        stride *= 2
    return meeting if meeting <= high else None
