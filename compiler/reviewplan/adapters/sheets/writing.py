"""A sheet as files."""

import hashlib
import re
from pathlib import Path

from reviewplan.render.sheets.grid import csv_sheet
from reviewplan.review.sheet import Sheet

KINDS = ("csv",)

_RESERVED = re.compile(r"findings|con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def sheet_files(sheet: Sheet, kind: str, attachments_folder: Path | None) -> dict[str, bytes]:
    """File names and their bytes, which depend on the arguments alone."""
    stem = file_stem(sheet.stamp.reviewer)
    return {f"{stem}.csv": csv_sheet(sheet)}


def file_stem(reviewer: str) -> str:
    """A name that every file system takes, and that differs for any two reviewers."""
    stem = re.sub(r"[^\w@-]+", "-", reviewer).strip("-")[:40]
    if stem == reviewer and not _RESERVED.fullmatch(stem):
        return stem
    return f"{stem or 'reviewer'}-{hashlib.sha256(reviewer.encode()).hexdigest()[:6]}"
