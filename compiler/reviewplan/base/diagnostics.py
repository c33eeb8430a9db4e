"""The one shape of a finding about a plan."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

type Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count code points from 1, and the end is exclusive."""

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1


class Fix(NamedTuple):
    """An edit that an editor can apply."""

    title: str
    span: Span
    replacement: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    rule: str
    message: str
    span: Span
    hint: str
    label: str = ""
    severity: Severity = "error"
    clause: int | None = None
    fix: Fix | None = None

    @property
    def full_text(self) -> str:
        """For where the source is already on view."""
        return f"{self.message}{f' ({self.label})' * bool(self.label)}.\nHelp: {self.hint}"
