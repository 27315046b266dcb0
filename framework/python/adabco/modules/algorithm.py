"""Algorithms that are written in Python."""
import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..constants import FLAGS, Constants, read_constants
from ..library import Pointer, address, array, ffi, lib, read
from . import checkpoint
from .descriptor import Descriptor, Failure, Instance, require
from .module import Module

FEEDBACK = {
    "value": lib.ADABCO_ONE_VALUE,
    "values": lib.ADABCO_MANY_VALUES,
    "gradient": lib.ADABCO_GRADIENT,
}
REPORTED = ("eta", "delta", "bound")


class Algorithm(Module):
    """`ask` and `tell` are required.

    The attributes eta, delta and bound are recorded if `create` sets them, and so are those that
    `columns` names. The iterate is the attribute x, or else the first leader's, or else the point
    that is played.
    """

    feedback: ClassVar[str] = "value"  # or "values", for several points a round, or "gradient"
    needs: ClassVar[tuple[str, ...]] = ()  # the constants that a loss must declare
    uses_barrier: ClassVar[bool] = True  # it makes a Leader or a Mirror
    anytime: ClassVar[bool] = False  # it never reads self.rounds
    columns: ClassVar[dict[str, str]] = {}  # attributes to record, with their descriptions

    def ask(self, round: int) -> ArrayLike:
        """The point to play in a round, counted from 1, or with "values" one in each row."""
        raise NotImplementedError

    def tell(self, feedback: Any) -> None:
        """Takes a float, or an array of the values or of the gradient."""
        raise NotImplementedError

    def report(self) -> None:
        """Called before a row is recorded, to set costly attributes such as `bound`."""

    @property
    def constants(self) -> Constants:
        """In `create` the worst case over the run, and afterwards the round's."""
        return self._scope.context and read_constants(self._scope.constants)

    @classmethod
    def _descriptors(cls, failure: Failure) -> list[Descriptor]:
        require(cls, Algorithm, "ask", "tell")
        if cls.feedback not in FEEDBACK or not set(cls.needs) <= set(FLAGS):
            raise ValueError(
                f"{cls.__name__}: feedback is one of {list(FEEDBACK)}, and needs has {list(FLAGS)}"
            )
        operations = ["create", "ask", "tell", "report"]
        descriptor = Descriptor(cls, failure, "AdabcoAlgorithm", AlgorithmInstance, operations)
        algorithm = descriptor.pointer
        algorithm.feedback = FEEDBACK[cls.feedback]
        algorithm.needs = sum(FLAGS[name] for name in set(cls.needs))
        algorithm.uses_barrier, algorithm.anytime = cls.uses_barrier, cls.anytime
        return [descriptor]


class AlgorithmInstance(Instance):
    def create(self, constants: Pointer, geometry: Pointer, reported: Pointer) -> None:
        scope = self.scope
        self.join_run()
        self.run_constants = scope.constants = constants
        scope.geometry, scope.creating = geometry or None, True
        try:
            self.user.create()
        finally:
            scope.creating = False
        if geometry and not scope.leaders:
            raise ValueError(f"{self.label('create')} makes no Leader: set uses_barrier = False")
        self.reported = [name for name in REPORTED if hasattr(self.user, name)]
        for name in self.reported:
            setattr(reported, name, 0)
        self.columns = {name: ffi.new("double *", math.nan) for name in self.user.columns}
        for name, value in self.columns.items():
            texts = [self.descriptor.text(text) for text in (name, self.user.columns[name])]
            scope.call(lib.adabco_record, *texts, value)
        self.forms = checkpoint.forms(self.user)
        self.many = self.user.feedback == "values"

    def ask(self, round: int, constants: Pointer, query: Pointer) -> None:
        scope, user, name = self.scope, self.user, f"the point from {self.label('ask')}"
        scope.round, scope.constants = round, constants
        answer = user.ask(round)
        points = np.atleast_2d(answer) if self.many else [answer]
        self.played = np.array([user.body._member(name, point) for point in points])
        if hasattr(user, "x"):
            self.iterate = array(self.label("x"), user.x, self.dim)
        else:
            self.iterate = scope.leaders[0].x if scope.leaders else self.played[0]
        query.x, query.y, query.count = address(self.iterate), address(self.played), len(points)

    def tell(self, feedback: Pointer) -> None:
        count = len(self.played) if self.many else self.dim
        try:
            self.user.tell(feedback[0] if self.user.feedback == "value" else read(feedback, count))
        finally:
            self.scope.constants = self.run_constants  # the round's do not outlast it

    def report(self, report: Pointer) -> None:
        self.user.report()
        for name in self.reported:
            setattr(report, name, self.recorded(name))
        for name, value in self.columns.items():
            value[0] = self.recorded(name)

    def recorded(self, name: str) -> float:
        value = getattr(self.user, name)
        try:
            return math.nan if value is None else float(value)
        except (TypeError, ValueError):
            raise ValueError(f"{self.label(name)} is recorded, so it must be one number") from None

    def keep(self, snapshot: Pointer) -> None:
        super().keep(snapshot)
        for part in self.scope.kept:
            part(snapshot)
