"""Takes a sample from a source: for a new run, or again for a stored one."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from reviewplan.adapters.sources.content import content_digest
from reviewplan.adapters.sources.locations import is_remote
from reviewplan.adapters.sources.model import DrawnItem, Progress, SourceRequest, Survey
from reviewplan.base.wording import listing
from reviewplan.plan.model import Plan
from reviewplan.review.model import Run
from reviewplan.review.sheet import Content
lazy from reviewplan.adapters.sources.drawing import Source, open_source


@dataclass(frozen=True, slots=True)
class Origin:
    """Where to read the items, if not where the plan says."""

    source: str | None = None
    content: str | None = None
    engine: str | None = field(default=None, repr=False)
    progress: Progress | None = None

    def open(self, plan: Plan, plan_path: Path, run: str, seed: str) -> AbstractContextManager[Source]:
        return open_source(
            SourceRequest(
                plan, plan_path.parent, run, seed, self.source, self.content, self.engine, self.progress
            )
        )


@dataclass(frozen=True, slots=True)
class Redraw:
    survey: Survey
    contents: dict[str, Content]
    difference: str | None
    """How the source differs from the one that the run was drawn from."""


def redraw(run: Run, plan_path: Path, origin: Origin) -> Redraw:
    """Draws again by the run's own plan, seed and sizes. Raises `SourceMissing` if it is not at hand."""
    draw = run.draw
    as_before = Origin(
        origin.source or _recorded(draw.source, plan_path),
        origin.content or _recorded(draw.content, plan_path),
        origin.engine,
        origin.progress,
    )
    with as_before.open(run.plan, plan_path, draw.run, draw.seed) as source:
        survey = source.survey()
        if difference := _other_items(run, survey):
            return Redraw(survey, {}, difference)
        items = source.select({stratum.name: stratum.sample_size for stratum in draw.strata})
        fingerprint = source.fingerprint()
    contents = contents_of(items)
    if [(item.id, item.stratum) for item in items] != [(item.id, item.stratum) for item in run.sample]:
        difference = "it gives another sample"
    elif content_digest(contents) != draw.content_digest or fingerprint != draw.population_digest:
        difference = "it has the same ids, with other text"
    return Redraw(survey, contents, difference)


def contents_of(items: list[DrawnItem]) -> dict[str, Content]:
    return {item.id: item.content for item in items}


def _recorded(source: str | None, plan_path: Path) -> str | None:
    return source if not source or is_remote(source) else str(plan_path.parent / source)


def _other_items(run: Run, survey: Survey) -> str | None:
    then = {stratum.name: stratum.population for stratum in run.draw.strata}
    now = survey.counts
    if sum(then.values()) != sum(now.values()):
        return f"it has {sum(now.values()):,} items, and had {sum(then.values()):,}"
    if moved := [name for name in then | now if then.get(name, 0) != now.get(name, 0)]:
        return f"it has other counts in {listing(moved, most=3)}"
    return None if survey.key_sum == run.draw.key_sum else "it has as many items, with other ids"
