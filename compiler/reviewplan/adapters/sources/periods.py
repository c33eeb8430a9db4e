"""What `{run}`, `{start}`, `{end}` and `{day}` stand for."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from reviewplan.base.errors import ReviewplanError


@dataclass(frozen=True, slots=True)
class Placeholders:
    run: str

    def days(self) -> list[date]:
        try:
            first, count = _period(self.run.upper())
            return [first + timedelta(offset) for offset in range(count)]
        except (ValueError, OverflowError) as error:
            raise ReviewplanError(
                f"the plan uses {{start}}, {{end}} or {{day}}, and the run `{self.run}` is not a period",
                "name it for a day, week, month or quarter: --run 2027-01-05, 2027-W01, 2027-01 or 2027-Q1",
            ) from error

    def fill(self, text: str) -> str:
        if "{start}" in text or "{end}" in text:
            days = self.days()
            text = text.replace("{start}", str(days[0])).replace("{end}", str(days[-1] + timedelta(1)))
        return text.replace("{run}", self.run)

    def patterns(self, source: str) -> dict[str | None, str]:
        """A source's pattern for each of its days, or its one pattern under None."""
        source = self.fill(source)
        if "{day}" not in source:
            return {None: source}
        return {str(day): source.replace("{day}", str(day)) for day in self.days()}


def _period(name: str) -> tuple[date, int]:
    """The first day, and how many there are."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        return date.fromisoformat(name), 1
    if re.fullmatch(r"\d{4}-W\d\d", name):
        return date.fromisoformat(name), 7
    if not (match := re.fullmatch(r"(\d{4})-(?:(\d\d)|Q([1-4]))", name)):
        raise ValueError(name)
    year = int(match[1])
    months = [int(match[2])] if match[2] else [3 * int(match[3]) - before for before in (2, 1, 0)]
    return date(year, months[0], 1), sum(calendar.monthrange(year, month)[1] for month in months)
