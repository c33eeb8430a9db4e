"""What `reviewplan draw` has done, in whichever of its uses."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from reviewplan.adapters.runs.store import RunFolder
from reviewplan.review.model import Draw, Run
from reviewplan.review.verdicts import item_states
from reviewplan.review.workload import Workload, workload

type Action = Literal["drawn", "restored", "reassigned", "voided"]


@dataclass(frozen=True, slots=True)
class Drawn:
    action: Action
    folder: str
    sample_size: int
    double_coded: int
    draw: Draw
    workload: Workload
    sheets: tuple[str, ...]
    """The files that this command wrote."""
    notices: tuple[str, ...]

    @classmethod
    def of(
        cls,
        action: Action,
        run: Run,
        folder: RunFolder,
        sheets: Iterable[Path] = (),
        notices: Iterable[str] = (),
    ) -> Self:
        return cls(
            action,
            str(folder.path),
            len(run.sample),
            sum(len(item.reviewers) > 1 for item in run.sample),
            run.draw,
            workload(run, item_states(run)),
            tuple(map(str, sheets)),
            tuple(notices),
        )
