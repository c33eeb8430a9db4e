"""Queries over a frame's listing. They return counts and a few ids, however many items there are."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reviewplan.adapters.sources.sql.dialects import KEY_DIGITS, Dialect
from reviewplan.adapters.sources.sql.folding import fold, folded
from reviewplan.adapters.sources.sql.frame import MISSING, Frame

PREFIXES = 1 << 4 * KEY_DIGITS


class Quota(NamedTuple):
    """What to take of the stratum with this number."""

    stratum: int
    size: int
    bound: int = PREFIXES
    """Only keys with a prefix up to this are ranked."""


def likely_bound(size: int, population: int) -> int:
    """A prefix that the `size` lowest of `population` random keys stay under, ten deviations to spare."""
    return min(PREFIXES, PREFIXES * (size + 10 * math.isqrt(size) + 60) // population)


@dataclass(frozen=True, slots=True)
class Listing:
    frame: Frame
    relation: str

    @property
    def _dialect(self) -> Dialect:
        return self.frame.table.dialect

    @property
    def _row(self) -> str:
        """An item's id and its position in the source, if that has any."""
        return "item, row_at" if self.frame.table.position else "item, NULL AS row_at"

    def groups(self, names: Sequence[str] | None, most: int) -> str:
        """Rows of state, spelling, count and sum of prefixes. Spellings not among `names` merge as NULL."""
        groups = (
            f"SELECT state, spelling, count(*) AS items, {self._dialect.total('prefix')} AS prefixes "
            f"FROM {self.relation} GROUP BY state, spelling"
        )
        if names is not None:
            groups = (
                f"SELECT state, CASE WHEN {self._is_named(names)} THEN spelling END, sum(items), "
                f"sum(prefixes) FROM ({groups}) AS spellings GROUP BY 1, 2"
            )
        return f"{groups} LIMIT {most}"

    def unnamed(self, names: Sequence[str], most: int) -> str:
        return (
            f"SELECT spelling, items FROM (SELECT spelling, count(*) AS items FROM {self.relation} "
            f"WHERE in_scope AND state = 0 GROUP BY spelling) AS spellings WHERE NOT {self._is_named(names)} "
            f"ORDER BY items DESC, spelling LIMIT {most}"
        )

    def repeated(self, most: int) -> str:
        """The first ids that repeat, each with how many do in all."""
        return (
            f"SELECT item, count(*) OVER () FROM {self.relation} WHERE in_scope "
            f"GROUP BY item HAVING count(*) > 1 ORDER BY item LIMIT {most}"
        )

    def days(self) -> str:
        return f"SELECT DISTINCT dated FROM {self.relation} WHERE in_scope AND dated IS NOT NULL"

    def lowest_ids(self, most: int) -> str:
        return f"SELECT {self._row} FROM {self.relation} WHERE in_scope ORDER BY item LIMIT {most}"

    def lowest_keys(self, spellings: Mapping[str, int], rest: int, quotas: Sequence[Quota]) -> str:
        """Each stratum's first ids, with its number: by rank if the plan selects by one, and then by key."""
        order = self.frame.key("item")
        if (selection := self.frame.plan.selection) and selection.field:
            order = f"ranking {'DESC' if selection.order == 'highest' else 'ASC'} NULLS LAST, {order}"
        candidates = self._stratified(spellings, rest, f"prefix <= {max(quota.bound for quota in quotas)}")
        ranked = (
            f"SELECT {self._row}, stratum, size, row_number() OVER (PARTITION BY stratum ORDER BY {order}) AS place "
            f"FROM {candidates} JOIN {self._dialect.values(quotas, 'quotas (quota_of, size, bound)')} "
            f"ON stratum = quota_of WHERE prefix <= bound"
        )
        return f"SELECT item, row_at, stratum FROM ({ranked}) AS ranked WHERE place <= size ORDER BY stratum, place"

    def listed(self, spellings: Mapping[str, int], rest: int, ids: Iterable[str]) -> str:
        return f"SELECT {self._row}, stratum FROM {self._stratified(spellings, rest, self._dialect.among('item', ids))}"

    def _stratified(self, spellings: Mapping[str, int], rest: int, test: str) -> str:
        known = self._dialect.values(spellings.items() or [("", rest)], "known (known_spelling, number)")
        return (
            f"(SELECT items.*, CASE WHEN state > 0 THEN state - 1 ELSE coalesce(number, {rest}) END "
            f"AS stratum FROM (SELECT * FROM {self.relation} WHERE in_scope AND {test}) AS items "
            f"LEFT JOIN {known} ON spelling = known_spelling) AS stratified"
        )

    def _is_named(self, names: Sequence[str]) -> str:
        dialect = self._dialect
        value = folded(dialect, f"coalesce({dialect.trim('spelling')}, '{MISSING}')", names)
        return (
            f"({value} IN ({', '.join(dialect.literal(fold(name)) for name in names)}))" if names else "FALSE"
        )
