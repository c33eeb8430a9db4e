"""Errors that users are meant to read."""

from collections.abc import Mapping, Sequence

lazy from reviewplan.base.diagnostics import Diagnostic


class ReviewplanError(Exception):
    """A wrong call or unusable input. The message names the cause, and the hint says what to do."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class PlanError(ReviewplanError):
    """A plan that does not compile. `texts` holds the files that its diagnostics point into."""

    def __init__(self, diagnostics: Sequence[Diagnostic], texts: Mapping[str, str]) -> None:
        super().__init__(
            "\n".join(
                f"{d.span.file}:{d.span.line}:{d.span.column}: {d.severity}[{d.rule}]: {d.message}"
                for d in diagnostics
            )
        )
        self.diagnostics = tuple(diagnostics)
        self.texts = texts


class TooLargeError(ReviewplanError):
    """A file that passes a stated limit."""
