"""Puts sheets in the private folder, and never over one that someone has edited."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewplan.adapters.runs.lines import as_lines, read_lines
from reviewplan.adapters.runs.private import PrivateFolder, bytes_digest
from reviewplan.review.seals import digest_of
from reviewplan.review.sheet import Sheet, SheetItem
lazy from reviewplan.adapters.sheets.writing import sheet_files

_RECORD = ".handouts.jsonl"


@dataclass(frozen=True, slots=True)
class _Handout:
    reviewer: str
    kind: str
    files: dict[str, str]
    """Each file's digest as it was written."""
    tasks: tuple[str, ...]


class Handouts:
    """The sheets that were written to one folder."""

    def __init__(self, folder: PrivateFolder) -> None:
        self._folder = folder
        self._recorded = read_lines(folder.path / _RECORD, _Handout)
        self._digests = {name: known for sheet in self._recorded for name, known in sheet.files.items()}

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(handout.kind for handout in self._recorded))

    def is_untouched(self, name: str) -> bool:
        path = self._folder.path / name
        return (
            name in self._digests
            and path.is_file()
            and bytes_digest(path.read_bytes()) == self._digests[name]
        )

    def files_of(self, reviewer: str) -> list[Path]:
        """Those of the last sheet of each kind."""
        last = {handout.kind: handout for handout in self._recorded if handout.reviewer == reviewer}
        return [self._folder.path / name for handout in last.values() for name in handout.files]

    def write(self, sheets: Iterable[Sheet], kinds: Sequence[str], attachments: Path | None) -> list[Path]:
        """Sees that each item is on a sheet of each kind, and returns the files that this took."""
        before = list(self._recorded)
        written = [
            path for sheet in sheets for kind in kinds for path in self._provide(sheet, kind, attachments)
        ]
        # Recorded last: a file that is not on record counts as edited, which is the safe mistake.
        if self._recorded != before:
            self._folder.write(_RECORD, as_lines(self._recorded))
        return written

    def _provide(self, sheet: Sheet, kind: str, attachments: Path | None) -> list[Path]:
        reviewer = sheet.stamp.reviewer
        wanted = {_task(item): item for item in sheet.items}
        earlier = [one for one in self._recorded if (one.reviewer, one.kind) == (reviewer, kind)]
        present = [one for one in earlier if all((self._folder.path / name).exists() for name in one.files)]
        # A reviewer's sheet may be sent out, so more items go on another. The adjudicator's is renewed.
        staying = [
            one
            for one in present
            if not all(map(self.is_untouched, one.files))
            or (not sheet.is_adjudication and wanted.keys() >= set(one.tasks))
        ]
        covered = {task for one in staying for task in one.tasks}
        tasks = tuple(task for task in wanted if task not in covered)
        if any(one.tasks == tasks for one in present):
            return []
        withdrawn = [one for one in earlier if one not in staying]
        spare = {name for one in withdrawn for name in one.files if self.is_untouched(name)}
        self._recorded = [one for one in self._recorded if one not in withdrawn]
        files = {}
        if tasks:
            rest = replace(sheet, items=tuple(wanted[task] for task in tasks))
            contents = sheet_files(rest, kind, attachments)
            files = {self._free_name(name, data, spare): data for name, data in contents.items()}
            digests = {name: bytes_digest(data) for name, data in files.items()}
            self._recorded.append(_Handout(reviewer, kind, digests, tasks))
        written = [self._folder.write(name, data) for name, data in files.items()]
        for name in spare - files.keys():
            (self._folder.path / name).unlink()
        return written

    def _free_name(self, name: str, data: bytes, spare: set[str]) -> str:
        """`ana.csv`, or else `ana.2.csv` and so on."""
        stem, _, suffix = name.partition(".")
        names = itertools.chain([name], (f"{stem}.{number}.{suffix}" for number in itertools.count(2)))
        return next(
            candidate
            for candidate in names
            if candidate in spare
            or not (path := self._folder.path / candidate).exists()
            or path.read_bytes() == data
        )


def _task(item: SheetItem) -> str:
    if not item.opinions:
        return item.item
    asked = (item.needs_decision, item.needs_disposition, [opinion.levels for opinion in item.opinions])
    return f"{item.item}:{digest_of(asked)[:8]}"
