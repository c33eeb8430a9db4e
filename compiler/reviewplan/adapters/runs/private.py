"""The folder that git never sees: sheets, items' text and reviewers' notes."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from reviewplan.adapters.files import write_atomically
from reviewplan.adapters.runs.lines import as_lines, read_lines, read_record
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.review.model import Draw, Note
from reviewplan.review.sheet import Content

SHEETS = "sheets"
# Names with a dot first are the tool's own, and `collect` passes over them.
_LOCATION = ".location"
_TEXT = ".text.json"
_NOTES = ".notes.jsonl"
_COLLECTED = ".collected.json"


@dataclass(frozen=True, slots=True)
class DrawnText:
    stamp: str
    contents: dict[str, Content]
    attachments_folder: str | None

    @classmethod
    def of(cls, draw: Draw, contents: dict[str, Content], attachments_folder: Path | None) -> Self:
        return cls(draw.stamp, contents, str(attachments_folder.resolve()) if attachments_folder else None)


def bytes_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hide_from_git(folder: Path) -> None:
    """Makes a folder that git ignores, its own .gitignore included."""
    rules = folder / ".gitignore"
    # An empty file is one that a kill cut short.
    found = rules.read_bytes().strip() if rules.exists() else b""
    if folder.is_symlink() or rules.is_symlink() or found not in {b"", b"*"}:
        raise ReviewplanError(
            f"{folder} is a link or has a .gitignore of someone else's, so it cannot be kept out of git",
            "remove that; to keep sheets elsewhere, use --sheets-dir",
        )
    if not found:
        folder.mkdir(parents=True, exist_ok=True)
        rules.write_bytes(b"*\n")


@dataclass(frozen=True, slots=True)
class PrivateFolder:
    """It may not exist yet, as on a fresh clone."""

    path: Path

    @classmethod
    def of_run(cls, run_path: Path) -> Self:
        """`sheets/`, or wherever `--sheets-dir` put it on this machine."""
        location = run_path / SHEETS / _LOCATION
        return cls(Path(read_record(location, str)) if location.exists() else run_path / SHEETS)

    def take_over(self, run_path: Path) -> None:
        """Becomes the run's private folder on this machine, with the notes that were kept so far."""
        self.add_notes(read_lines(self.of_run(run_path).path / _NOTES, Note))
        PrivateFolder(run_path / SHEETS).write(_LOCATION, msgspec.json.encode(str(self.path.resolve())))

    def write(self, name: str, data: bytes) -> Path:
        hide_from_git(self.path)
        write_atomically(self.path / name, data)
        return self.path / name

    def text(self) -> DrawnText | None:
        return read_record(self.path / _TEXT, DrawnText) if (self.path / _TEXT).exists() else None

    def keep_text(self, text: DrawnText) -> None:
        self.write(_TEXT, msgspec.json.encode(text))

    def contents(self) -> dict[str, Content] | None:
        """What reviewers saw, by id. None if the run was drawn elsewhere."""
        text = self.text()
        return text.contents if text else None

    def holds(self, file: Path) -> bool:
        return file.parent.resolve() == self.path.resolve()

    def is_as_collected(self, file: Path) -> bool:
        return self._collected().get(file.name) == bytes_digest(file.read_bytes())

    def mark_collected(self, files: Iterable[Path]) -> None:
        """Remembers those that lie here, since every later `collect` will meet them again."""
        known = self._collected()
        now = known | {file.name: bytes_digest(file.read_bytes()) for file in files if self.holds(file)}
        if now != known:
            self.write(_COLLECTED, msgspec.json.encode(now))

    def _collected(self) -> dict[str, str]:
        path = self.path / _COLLECTED
        return read_record(path, dict[str, str]) if path.exists() else {}

    def notes(self) -> Mapping[tuple[str, str], str]:
        """By id and `name_key` of the reviewer. A later note joins the earlier, unless it repeats it."""
        said: dict[tuple[str, str], list[str]] = {}
        for note in read_lines(self.path / _NOTES, Note):
            place = (note.id, name_key(note.reviewer))
            said[place] = [*(text for text in said.get(place, ()) if text not in note.text), note.text]
        return {place: "\n".join(texts) for place, texts in said.items()}

    def add_notes(self, notes: Iterable[Note]) -> None:
        kept = dict.fromkeys(read_lines(self.path / _NOTES, Note))
        merged = kept | dict.fromkeys(notes)
        if len(merged) > len(kept):
            self.write(_NOTES, as_lines(merged))
