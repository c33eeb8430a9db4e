"""The other runs that a report must name, so that drawing until the sample looks good shows."""

from collections.abc import Sequence
from dataclasses import replace

from reviewplan.review.model import Draw
from reviewplan.review.results import OtherRun


def other_runs(draw: Draw, draws: Sequence[Draw], named: Sequence[OtherRun] | None = None) -> list[OtherRun]:
    """Every run on the same population, and every earlier void one. `draws` is in the order drawn.

    Given those that a stored report `named`, leaves out what can have happened since: runs drawn later, and
    runs made void. An earlier run on the same population is never left out, even once deleted.
    """
    names = [other.run for other in draws]
    position = names.index(draw.run)
    known = {other.run: other for other in named or ()}
    deleted = [name for name in draw.earlier_tries if name not in names]
    found = [OtherRun(name, earlier=True, same_population=True, void=None) for name in deleted]
    for index, other in enumerate(draws):
        entry = OtherRun(
            other.run, index < position, other.population_digest == draw.population_digest, other.void
        )
        if named is not None:
            if other.run not in known and other.sequence >= draw.sequence:
                continue
            if other.run not in known or known[other.run].void is None:
                entry = replace(entry, void=None)
        if index != position and (entry.same_population or (entry.earlier and entry.void is not None)):
            found.append(entry)
    return found
