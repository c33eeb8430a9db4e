"""The evidence that a page shows. Its paths come from the data, so none may leave the source's folder."""

from collections.abc import Iterable
from pathlib import Path

from reviewplan.adapters.tables import decode
from reviewplan.review.sheet import Attachment

FILE_BYTES = 25 * 10**6
PAGE_BYTES = 500 * 10**6

_MEDIA_TYPES = {
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".webm": "video/webm",
    ".mp4": "video/mp4",
    ".mp3": "audio/mpeg",
    ".wav": "audio/wav",
    ".ogg": "audio/ogg",
    ".pdf": "application/pdf",
    ".zip": "application/zip",
}


def read_attachments(paths: Iterable[str], folder: Path | None) -> dict[str, Attachment]:
    """One for each distinct path. One that cannot be included says why."""
    return {
        path: _read(path, found) if isinstance(found, Path) else Attachment(path, left_out=found)
        for path, found in locate_attachments(paths, folder).items()
    }


def locate_attachments(paths: Iterable[str], folder: Path | None) -> dict[str, Path | str]:
    """Each path's file, or the reason that it stays out of the page."""
    found: dict[str, Path | str] = {}
    room = PAGE_BYTES
    for path in dict.fromkeys(paths):
        found[path] = file = _locate(path, folder)
        if isinstance(file, Path):
            size = file.stat().st_size
            if size > FILE_BYTES:
                found[path] = f"it is over the limit of {FILE_BYTES // 10**6} MB for one file"
            elif size > room:
                found[path] = f"the page has reached its limit of {PAGE_BYTES // 10**6} MB of attachments"
            else:
                room -= size
    return found


def _locate(path: str, folder: Path | None) -> Path | str:
    if folder is None:
        return "the source has no folder to take it from"
    try:
        file = (folder / path.replace("\\", "/")).resolve()
    except OSError, ValueError:
        return "it is not a path"
    if not file.is_relative_to(folder.resolve()):
        return "it is outside the source's folder"
    return file if file.is_file() else "the source's folder has no such file"


def _read(path: str, file: Path) -> Attachment:
    try:
        data = file.read_bytes()
    except OSError as error:
        return Attachment(path, left_out=f"it cannot be read ({error.strerror})")
    if media_type := _MEDIA_TYPES.get(file.suffix.lower()):
        return Attachment(path, data, media_type)
    decoded = decode(data)
    return Attachment(path, decoded.text if decoded else data)
