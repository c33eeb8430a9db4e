"""Finds the data folders: inside an installed package, or at the top of a checkout."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent.parent


def data_folder(name: Literal["grammar", "templates", "schemas"]) -> Path:
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent.parent / name
