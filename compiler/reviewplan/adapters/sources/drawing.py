"""The draw: count a source's items by stratum, then take each stratum's lowest keys."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from reviewplan.adapters.sources import content, faults, strata
from reviewplan.adapters.sources.model import ContentMissing, DrawnItem, SourceRequest, Survey, UntidyRows
from reviewplan.adapters.sources.opening import Opened, open_content, open_population
from reviewplan.adapters.sources.periods import Placeholders
from reviewplan.adapters.sources.privacy import is_fit_to_commit
from reviewplan.adapters.sources.sql.frame import State
from reviewplan.adapters.sources.sql.queries import PREFIXES, Listing, Quota, likely_bound
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.records import digest
from reviewplan.base.wording import plural
from reviewplan.review.assignment import item_key

WITNESSES = 100
"""How many of the lowest ids lend their text to the fingerprint."""
SPELLINGS = 100_000
UNNAMED_VALUES = 5


@contextmanager
def open_source(request: SourceRequest) -> Iterator[Source]:
    with ExitStack() as stack:
        try:
            source = _surveyed(request, stack)
        except UntidyRows:
            stack.close()
            source = _surveyed(replace(request, is_untidy=True), stack)
        yield source


def _surveyed(request: SourceRequest, stack: ExitStack) -> Source:
    population = open_population(request, stack)
    return Source(request, population, open_content(request, stack) or population)


def engine_name(engine: str | None) -> str:
    """What may be stored of --engine: no host, user or password."""
    return "duckdb" if engine in {None, "duckdb"} else "spark" if engine == "spark" else "postgresql"


@dataclass(frozen=True, slots=True)
class _Census:
    items: Listing
    placement: strata.Placement
    survey: Survey


class _Chosen(NamedTuple):
    position: int | None
    stratum: int


class Source:
    """Making one reads and counts every row, and refuses a source that cannot be drawn from."""

    def __init__(self, request: SourceRequest, population: Opened, texts: Opened) -> None:
        self._request = request
        self._population = population
        self._texts = texts
        self._rows = population.engine.rows
        self._witnesses: dict[str, content.Values] | None = None
        self._census = self._count()

    def survey(self) -> Survey:
        return self._census.survey

    def select(self, sizes: Mapping[str, int]) -> list[DrawnItem]:
        """By stratum, and then by key or rank. A plan that lists its ids gets those, in its order."""
        request, selection = self._request, self._request.plan.selection
        chosen = self._listed(selection.ids) if selection and selection.ids else self._lowest(sizes)
        fetch = self._fetch if self._texts is self._population else self._fetch_content
        values = fetch({item: row.position for item, row in chosen.items()})
        names, attach = list(self.survey().counts), request.plan.population.attach
        return [
            DrawnItem(
                item,
                names[row.stratum],
                item_key(request.seed, request.run, item),
                content.content_of(values[item], self._texts.show, attach),
            )
            for item, row in chosen.items()
        ]

    def fingerprint(self) -> str:
        """Recognises the population under any seed, run, format or engine. It is cheapest after `select`."""
        if self._witnesses is None:
            self._fetch({})
        shown = {
            item: [content.meaning(values[field]) for field in self._population.show]
            for item, values in (self._witnesses or {}).items()
        }
        return digest({"counts": self.survey().counts, "lowest": shown})

    def _count(self) -> _Census:
        engine, frame, plan = self._population.engine, self._population.frame, self._request.plan
        items = Listing(frame, engine.keep(frame.listing(), "Reading the source"))
        groups = self._rows(items.groups(strata.row_names(plan.strata), SPELLINGS), "Counting items")
        if len(groups) == SPELLINGS:
            raise faults.too_many_strata(frame)
        states: Counter[int] = Counter()
        for state, _, count, _ in groups:
            states[state] += int(count)
        faults.check_rows(engine, frame, states)
        found = [(state, spelling, int(count)) for state, spelling, count, _ in groups if state >= 0]
        placement = strata.place(plan.strata, found)
        faults.check_strata(frame, placement.counts)
        if engine.may_repeat(items.relation, sum(placement.counts.values())):
            faults.check_repeats(engine, items)
        files, text_files = self._population.files, self._texts.files
        survey = Survey(
            counts=placement.counts,
            out_of_scope=states[State.OUT_OF_SCOPE],
            unnamed=placement.unnamed,
            unnamed_values=self._unnamed_values(items) if placement.unnamed else (),
            empty_days=self._empty_days(items),
            key_sum=f"{sum(int(prefixes or 0) for *_, prefixes in groups):x}",
            files=tuple(dict.fromkeys(path for read in (files, text_files) if read for path in read.paths)),
            folder=text_files.folder if text_files else None,
        )
        return _Census(items, placement, survey)

    def _unnamed_values(self, items: Listing) -> tuple[str, ...]:
        query = items.unnamed(strata.row_names(self._request.plan.strata) or (), 20 * UNNAMED_VALUES)
        values = strata.commonest(dict(self._rows(query, "Counting items")))
        return tuple(filter(is_fit_to_commit, values))[:UNNAMED_VALUES]

    def _empty_days(self, items: Listing) -> tuple[str, ...]:
        files = self._population.files
        empty = set(files.absent_days if files else ())
        if items.frame.day:
            origins = items.frame.table.origins
            dated = [text for (text,) in self._rows(items.days(), "Counting items")]
            seen = " ".join(str(origins[text].path) if text in origins else text for text in dated)
            empty.update(day for day in map(str, Placeholders(self._request.run).days()) if day not in seen)
        return tuple(sorted(empty))

    def _lowest(self, sizes: Mapping[str, int]) -> dict[str, _Chosen]:
        items, placement = self._census.items, self._census.placement
        quotas = [
            Quota(number, size, likely_bound(size, count))
            for number, (name, count) in enumerate(placement.counts.items())
            if (size := min(sizes.get(name, 0), count))
        ]
        if not quotas:
            return {}
        # The bounds spare the engine a sort of every key. They are dropped for a selection by rank, and if
        # too few keys lie under them, which happens when a source has lost the rows of an earlier sample.
        unbounded = [quota._replace(bound=PREFIXES) for quota in quotas]
        for attempt in [unbounded] if self._request.plan.selection else [quotas, unbounded]:
            chosen = self._choose(items.lowest_keys(placement.spellings, placement.rest, attempt))
            if len(chosen) == sum(quota.size for quota in quotas):
                return chosen
        raise self._changed()

    def _listed(self, ids: Sequence[str]) -> dict[str, _Chosen]:
        items, placement, ids = self._census.items, self._census.placement, [item.strip() for item in ids]
        found = self._choose(items.listed(placement.spellings, placement.rest, ids))
        if absent := [item for item in ids if item not in found]:
            raise ReviewplanError(
                f"`select` lists {plural(len(absent), 'id')} that no item has: {faults.quoted(absent)}",
                "spell each as the source does, and check that `where` does not leave it out",
            )
        return {item: found[item] for item in ids}

    def _choose(self, query: str) -> dict[str, _Chosen]:
        return {item: _Chosen(*rest) for item, *rest in self._rows(query, "Drawing")}

    def _fetch(self, ids: dict[str, int | None]) -> dict[str, content.Values]:
        """One pass over the source serves both the sheets and the fingerprint."""
        lowest = dict(self._rows(self._census.items.lowest_ids(WITNESSES), "Drawing"))
        wanted = ids | lowest
        # Few sources pad their ids, and an engine finds rows far sooner if it need not trim them all.
        values = content.fetch(self._population, wanted, trim=False)
        if padded := {item: None for item in wanted if item not in values}:
            values |= content.fetch(self._population, padded)
        if values.keys() != wanted.keys():
            raise self._changed()
        self._witnesses = {item: values[item] for item in lowest}
        return values

    def _fetch_content(self, ids: dict[str, int | None]) -> dict[str, content.Values]:
        values = content.fetch(self._texts, ids)
        if absent := [item for item in ids if item not in values]:
            raise ContentMissing(
                f"{self._texts.frame.table.name} has no row for {len(absent):,} of the "
                f"{plural(len(ids), 'drawn id')}: {faults.quoted(absent)}",
                "export the text of every drawn id, and draw again: the sample will be the same",
                list(ids),
            )
        return values

    def _changed(self) -> ReviewplanError:
        return ReviewplanError(
            f"{self._population.frame.table.name} changed while it was being read",
            "draw from a finished export",
        )
