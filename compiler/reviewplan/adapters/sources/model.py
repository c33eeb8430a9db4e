"""What a draw asks of a source, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reviewplan.base.errors import ReviewplanError
from reviewplan.plan.model import Plan
from reviewplan.review.sheet import Content

type Progress = Callable[[str, float | None], None]
"""Told what is being done and, if known, the share of it that is done."""


class SourceMissing(ReviewplanError):  # noqa: N818
    """The source is not at hand, which says nothing of whether it is sound."""


class UntidyRows(ReviewplanError):  # noqa: N818
    """The engine's reader refused a row of text, which the slower one may forgive."""


class ContentMissing(ReviewplanError):  # noqa: N818
    """The content file lacks drawn items. `ids` are all the drawn ones, for the user to export."""

    def __init__(self, message: str, hint: str, ids: Sequence[str]) -> None:
        super().__init__(message, hint)
        self.ids = tuple(ids)


def no_rows(name: str) -> ReviewplanError:
    return ReviewplanError(f"{name} has no rows", "check the export, and that this is the source you mean")


@dataclass(frozen=True, slots=True)
class SourceRequest:
    plan: Plan
    folder: Path
    """The plan's folder, which its `source` is relative to."""
    run: str
    seed: str
    source: str | Path | None = None
    """A path or glob, relative to the current folder, in place of the plan's `source` or `table`."""
    content: str | Path | None = None
    """A second file that holds the shown fields of the drawn ids."""
    engine: str | None = field(default=None, repr=False)
    """`spark`, or a PostgreSQL URL, which may hold a password. None is the embedded engine."""
    progress: Progress | None = None
    is_untidy: bool = False
    """Set once the engine's own reader has refused the files, so that they are read row by row."""


@dataclass(frozen=True, slots=True)
class Survey:
    """The population as it was found. All but `files` and `folder` is alike on every format and engine."""

    counts: dict[str, int]
    """Items by stratum: declared ones first, in order and even if empty. Then the rest by name."""
    out_of_scope: int
    unnamed: int
    """Items that no row names, and that an unwritten `otherwise` took."""
    unnamed_values: tuple[str, ...]
    """The commonest values among those items. Values that are unfit to commit are left out."""
    empty_days: tuple[str, ...]
    """Days of the run's period with no items, when the plan speaks of days."""
    key_sum: str
    """A sum over every item's key. Under one seed and run, it changes when any id does."""
    files: tuple[Path, ...]
    """Empty for a table."""
    folder: Path | None
    """What the paths of attachments are relative to."""


@dataclass(frozen=True, slots=True)
class DrawnItem:
    id: str
    stratum: str
    key: str
    content: Content


@dataclass(frozen=True, slots=True)
class FieldProfile:
    name: str
    path: tuple[str, ...]
    """The field as a plan holds it."""
    distinct: int
    """Among values that are not missing, less outer spaces. Long ones are all taken to differ."""
    missing: int
    mean_length: float
    is_prose: bool
    has_addresses: bool
    """Whether any value holds an email address."""
    values: dict[str, int] | None
    """When they are few: items for each value, named as strata would be, the commonest first."""


@dataclass(frozen=True, slots=True)
class Profile:
    format: str
    rows: int
    fields: tuple[FieldProfile, ...]
    has_own_id: bool
    """Whether the format supplies an id, so that a plan needs no `id`."""
    own_show: tuple[str, ...]
    """What the format shows when a plan has no `show`."""
    strata: dict[str, int] | None
    """Items for each stratum of `by`, the commonest first."""
