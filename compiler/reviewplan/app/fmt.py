"""`fmt`: lays out plans and rubrics."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reviewplan.adapters import plans as files
from reviewplan.adapters.files import write_atomically
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.errors import PlanError, ReviewplanError
from reviewplan.syntax.formatter import format_text
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import SourceFile


class Formatting(NamedTuple):
    files: list[Path]
    changed: list[Path]
    problems: list[Diagnostic]
    """Of the files that were left alone."""
    texts: dict[str, str]


def formatted(source: SourceFile) -> str:
    """Raises `PlanError` if the text does not parse."""
    parsed = parse(source, files.start_symbol(source.name))
    if parsed.problems:
        raise PlanError(parsed.problems, {source.name: source.text})
    return format_text(parsed)


def format_files(paths: Sequence[Path], *, write: bool) -> Formatting:
    done = Formatting(files.find_plans(paths, (files.PLAN, files.RUBRIC)), [], [], {})
    for path in done.files:
        if path.is_symlink():
            continue
        data = files.read_bytes(path)
        try:
            source = files.decode(path.as_posix(), data)
            text = formatted(source)
        except PlanError as error:
            done.problems.extend(error.diagnostics)
            done.texts.update(error.texts)
            continue
        except ReviewplanError as error:
            done.problems.append(files.undecodable(path.as_posix(), error))
            continue
        # Line ends are git's business: with autocrlf, changing them would dirty every checkout.
        if text != source.text:
            done.changed.append(path)
            if write:
                mode = path.stat().st_mode
                write_atomically(path, text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode())
                path.chmod(mode)
    return done
