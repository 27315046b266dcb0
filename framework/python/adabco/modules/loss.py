"""Losses that are written in Python."""
from numpy.typing import ArrayLike

from ..constants import write_constants
from ..library import Array, Pointer, array, number, read, write
from ..views.matrix import Matrix, StoredMatrix
from . import checkpoint
from .descriptor import Descriptor, Failure, Instance, defines, require
from .module import Module


class Loss(Module):
    """A sequence of convex losses. Only `value` is required.

    Set whichever of the four constants are known, in the class or in `create`. They must hold for
    every round. A run has a regret if there is a `minimizer`, or for a loss that never changes a
    `gradient` and a `hessian`.
    """

    loss_bound: float | None = None
    lipschitz: float | None = None
    smoothness: float | None = None
    strong_convexity: float | None = None

    def value(self, x: Array) -> float:
        raise NotImplementedError

    def gradient(self, x: Array) -> ArrayLike:
        raise NotImplementedError

    def hessian(self, x: Array) -> ArrayLike | Matrix:
        raise NotImplementedError

    def begin(self, round: int) -> None:
        """Moves to a round, counted from 1. Rounds may come in any order."""
        raise NotImplementedError

    def minimizer(self) -> ArrayLike:
        """The point of the body at which the sum of all rounds' losses is least."""
        raise NotImplementedError

    @classmethod
    def _descriptors(cls, failure: Failure) -> list[Descriptor]:
        require(cls, Loss, "value")
        optional = [name for name in ("gradient", "begin") if defines(cls, Loss, name)]
        if defines(cls, Loss, "minimizer"):
            optional.append("minimize")
        elif optional == ["gradient"] and defines(cls, Loss, "hessian"):
            optional.append("total")
        return [
            Descriptor(cls, failure, "AdabcoLoss", LossInstance, ["create", "value", *optional])
        ]


class LossInstance(Instance):
    def create(self, traits: Pointer) -> None:
        self.join_run()
        self.user.create()
        write_constants(traits.constants, self.user)
        traits.fixed = not self.descriptor.pointer.begin
        self.forms = checkpoint.forms(self.user)
        self.value_label, self.stored = self.label("value"), StoredMatrix(self.user.body)

    def value(self, x: Pointer, value: Pointer) -> None:
        value[0] = number(self.value_label, self.user.value(read(x, self.dim)))

    def slope(self, x: Pointer) -> Array:
        return array(self.label("gradient"), self.user.gradient(read(x, self.dim)), self.dim)

    def gradient(self, x: Pointer, gradient: Pointer) -> None:
        write(gradient, self.slope(x))

    def begin(self, round: int, constants: Pointer) -> None:
        self.user.begin(round)

    def minimize(self, x: Pointer, gap: Pointer, solved: Pointer) -> None:
        write(x, self.user.body._member(self.label("minimizer"), self.user.minimizer()))
        gap[0], solved[0] = 0, True

    def total(self, x: Pointer, smoothing: float, total: Pointer) -> None:
        rounds, point = self.user.rounds, read(x, self.dim)
        total.value = total.minorant = rounds * number(self.value_label, self.user.value(point))
        write(total.gradient, rounds * self.slope(x))
        total.hessian = self.stored.hold(self.label("hessian"), self.user.hessian(point))[0]
        total.hessian.scale = rounds
