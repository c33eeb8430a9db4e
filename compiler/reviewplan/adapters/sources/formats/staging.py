"""Writing a log's items as JSON lines, which the engine then reads like any other source."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from reviewplan.adapters.sources.formats.logs import ID, Item, LogFormat, json_line, numbered
from reviewplan.adapters.sources.locations import Files, display
from reviewplan.base.errors import ReviewplanError


class Stager:
    def __init__(self, log: LogFormat, files: Files, is_wanted: Callable[[str], bool]) -> None:
        self.names = {name: is_wanted(name) for name in (ID, *log.show, *log.fields)}
        """Every field met, and whether it is written."""
        self.longest = 0
        self._log, self._files, self._is_wanted = log, files, is_wanted
        self._seen: Counter[str] = Counter()

    def write(self, path: Path, copy: Path) -> int:
        names, count = self.names, 0
        with copy.open("wb") as file:
            for item in self._items(path):
                for name in [name for name in item if name not in names]:
                    names[name] = self._is_wanted(name)
                if self._log.numbers_repeats:
                    item[ID] = numbered(item[ID], self._seen)
                line = json_line({name: value for name, value in item.items() if names[name]})
                self.longest = max(self.longest, file.write(line))
                count += 1
        return count

    def _items(self, path: Path) -> Iterator[Item]:
        try:
            yield from self._log.read(path, self._files)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            cause = f"an item has no {error}" if isinstance(error, KeyError) else "an item has another shape"
            raise ReviewplanError(
                f"{display(path)} is not {self._log.title}: {cause}",
                "name its format in the plan, as in `format json`",
            ) from error
