"""A sheet as files."""

import hashlib
import re
from pathlib import Path

from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing
from reviewplan.render.sheets.grid import csv_sheet
from reviewplan.review.sheet import Sheet
lazy from reviewplan.adapters.sheets.attachments import read_attachments
lazy from reviewplan.adapters.sheets.workbook import workbook_bytes
lazy from reviewplan.render.sheets.label_studio import label_studio_project
lazy from reviewplan.render.sheets.page import review_page

KINDS = ("html", "xlsx", "csv", "label-studio")

_RESERVED = re.compile(r"findings|con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def sheet_files(sheet: Sheet, kind: str, attachments_folder: Path | None) -> dict[str, bytes]:
    """File names and their bytes. The same sheet and attachments always give the same bytes."""
    stem = file_stem(sheet.stamp.reviewer)
    match kind:
        case "html":
            attachments = read_attachments(sheet.attachments, attachments_folder)
            download_name = f"{sheet.stamp.plan}-{sheet.stamp.run}-{stem}-ratings.csv"
            return {f"{stem}.html": review_page(sheet, attachments, download_name).encode()}
        case "xlsx":
            return {f"{stem}.xlsx": workbook_bytes(sheet)}
        case "csv":
            return {f"{stem}.csv": csv_sheet(sheet)}
        case "label-studio":
            tasks, config = label_studio_project(sheet)
            return {f"{stem}.label-studio.json": tasks.encode(), f"{stem}.label-studio.xml": config.encode()}
    raise ReviewplanError(f"there is no kind of sheet called {kind!r}", f"choose {listing(KINDS, 'or')}")


def file_stem(reviewer: str) -> str:
    """A name that every file system takes, and that differs for any two reviewers."""
    stem = re.sub(r"[^\w@-]+", "-", reviewer).strip("-")[:40]
    if stem == reviewer and not _RESERVED.fullmatch(stem):
        return stem
    return f"{stem or 'reviewer'}-{hashlib.sha256(reviewer.encode()).hexdigest()[:6]}"
