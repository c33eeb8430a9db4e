"""The columns of a table of ratings, and how their names are recognised."""

import re
from collections.abc import Iterable
from typing import get_args

from reviewplan.base.names import name_key
from reviewplan.plan.model import SHEET_COLUMNS, Criterion
from reviewplan.review.model import Disposition

DISPOSITIONS: tuple[Disposition, ...] = get_args(Disposition.__value__)

_OTHER_NAMES = {"notes": "note", "comment": "note", "comments": "note", "rater": "annotator"}
_LABEL_STUDIO = ("annotator", "annotation_id")


def column_key(header: str) -> str:
    """`Item ID`, `item-id` and `item_id` name one column."""
    return re.sub(r"[\s_-]+", "_", name_key(header.strip("\ufeff\u200b")))


def meanings(rubric: Iterable[Criterion]) -> dict[str, str | Criterion]:
    """What each column that is read back stands for, by its key."""
    own = {name: name for name in (*SHEET_COLUMNS, *_LABEL_STUDIO)}
    return own | _OTHER_NAMES | {column_key(criterion.name): criterion for criterion in rubric}
