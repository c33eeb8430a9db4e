"""What a draw needs of an engine."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from typing import Any, Self

from reviewplan.adapters.sources.model import Progress
from reviewplan.base.errors import ReviewplanError


class Engine(ABC):
    """A context manager. What `connect` puts on the stack is undone on the way out, however that is."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.connect(stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @abstractmethod
    def connect(self, stack: ExitStack) -> None: ...

    @abstractmethod
    def rows(self, query: str, doing: str) -> list[Any]:
        """Runs a query. Whatever goes wrong is a `ReviewplanError`."""

    @abstractmethod
    def keep(self, query: str, doing: str) -> str:
        """A relation for a query that will be read several times."""

    def may_repeat(self, listing: str, items: int) -> bool:
        """False if the engine has a quick way to show that no id of a listing repeats."""
        return True

    def tell(self, doing: str, share: float | None = None) -> None:
        if self._progress:
            self._progress(doing, share)


def missing_extra(extra: str) -> ReviewplanError:
    return ReviewplanError(
        f"this engine needs reviewplan's `{extra}` extra, which is not installed",
        f'install reviewplan again with it: in its checkout, pip install ".[{extra}]"',
    )
