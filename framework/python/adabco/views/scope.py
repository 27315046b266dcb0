"""The library's objects are in reach only while the library is calling their module."""
from collections.abc import Callable
from typing import Any

from ..library import Pointer, error_for, lib


class View:
    """An object that belongs to a run, which also saves it in checkpoints."""


class Scope(View):
    def __init__(self, raise_pending: Callable[[], None]) -> None:
        self.current: Pointer = None  # the context of the call in progress
        self.raise_pending = raise_pending

        # An algorithm's.
        self.creating = False
        self.geometry: Pointer = None
        self.constants: Pointer = None  # the run's in `create`, and later the round's
        self.round = 0
        self.leaders: list[Any] = []
        self.kept: list[Callable[[Pointer], None]] = []  # visits of parts that it has to save
        self.owned: list[object] = []  # what the library points to until the run ends

    @property
    def context(self) -> Pointer:
        if self.current is None:
            raise RuntimeError("this belongs to a run, and works only inside its module's methods")
        return self.current

    def expect_creation(self, what: object) -> None:
        if not self.creating:
            raise RuntimeError(f"a {type(what).__name__} is made in an algorithm's `create`")

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        """Calls a function that takes the context first and returns a status."""
        context = self.context
        status = function(context, *arguments)
        self.raise_pending()
        if status != lib.ADABCO_OK:
            raise error_for(status, context.error)
