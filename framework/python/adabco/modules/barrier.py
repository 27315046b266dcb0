"""Barriers, and bodies with their barriers, that are written in Python."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..library import Array, Pointer, address, array, ffi, lib, number, read, write
from ..views.body import BodyView
from ..views.matrix import Matrix, StoredMatrix
from .descriptor import Descriptor, Failure, Instance, instance_of, require
from .module import Module

OPERATIONS = ["create", "load", "value", "gradient", "hessian"]
SHAPES = (
    lib.ADABCO_BOX
    | lib.ADABCO_ELLIPSOID
    | lib.ADABCO_SIMPLEX
    | lib.ADABCO_L1_BALL
    | lib.ADABCO_POLYTOPE
)


class Barrier(Module):
    """A self-concordant barrier for the built-in bodies. Set `nu`, in the class or in `create`.

    Its methods must depend on nothing but x and what `create` set.
    """

    nu: float

    def inside(self, x: Array) -> bool:
        """Whether x is interior. The other methods get only points that are."""
        if self.body.has_facets:
            return bool(self.body.slacks(x).min() > 0)
        return self.body.gauge(x) < 1 - 1e-15

    def value(self, x: Array) -> float:
        raise NotImplementedError

    def gradient(self, x: Array) -> ArrayLike:
        raise NotImplementedError

    def hessian(self, x: Array) -> ArrayLike | Matrix:
        """A matrix, the vector of a diagonal one, or a Matrix."""
        raise NotImplementedError

    @classmethod
    def _descriptors(cls, failure: Failure) -> list[Descriptor]:
        require(cls, Barrier, "value", "gradient", "hessian")
        barrier = Descriptor(cls, failure, "AdabcoBarrier", BarrierInstance, OPERATIONS)
        barrier.pointer.shapes = SHAPES
        return [stateless(barrier)]


class Body(Barrier):
    """A convex body, given by `inside` and a barrier. The library derives all else from those.

    `create` sets `nu` and `interior_point`, and may set `equalities`: rows e for which e @ x is the
    same throughout the body.
    """

    interior_point: ArrayLike
    equalities: ArrayLike | None = None

    @classmethod
    def _descriptors(cls, failure: Failure) -> list[Descriptor]:
        require(cls, Barrier, "inside", "value", "gradient", "hessian")
        domain = Descriptor(cls, failure, "AdabcoDomain", BodyInstance, ["measure", "create"])
        barrier = Descriptor(cls, failure, "AdabcoBarrier", BodysBarrier, OPERATIONS)
        barrier.pointer.domain, barrier.pointer.module.parameters = barrier.text(cls.name), ffi.NULL
        return [stateless(domain), stateless(barrier)]


def stateless(descriptor: Descriptor) -> Descriptor:
    descriptor.pointer.module.visit, descriptor.pointer.module.stateless = ffi.NULL, True
    return descriptor


def attribute(instance: Instance, name: str) -> Any:
    if not hasattr(instance.user, name):
        raise ValueError(f"{instance.label('create')} must set self.{name}")
    return getattr(instance.user, name)


class BarrierInstance(Instance):
    def create(self, traits: Pointer) -> None:
        self.join_run()
        self.user.create()
        self.start(traits)

    def start(self, traits: Pointer) -> None:
        traits.nu = number(self.label("nu"), attribute(self, "nu"))
        self.stored = StoredMatrix(BodyView(self.scope))

    def load(self, x: Pointer) -> int:
        self.x = read(x, self.dim)
        inside = np.isfinite(self.x).all() and self.user.inside(self.x.copy())
        return lib.ADABCO_OK if inside else lib.ADABCO_OUTSIDE

    def value(self, value: Pointer) -> None:
        value[0] = number(self.label("value"), self.user.value(self.x.copy()))

    def gradient(self, gradient: Pointer) -> None:
        write(gradient, array(self.label("gradient"), self.user.gradient(self.x.copy()), self.dim))

    def hessian(self, hessian: Pointer) -> None:
        hessian[0] = self.stored.hold(self.label("hessian"), self.user.hessian(self.x.copy()))[0]


class BodysBarrier(BarrierInstance):
    def create(self, traits: Pointer) -> None:
        body = self.scope.context.body
        self.user, self.dim = instance_of(body.details).user, body.dim
        self.start(traits)


class BodyInstance(Instance):
    def measure(self, default_dim: int, size: Pointer) -> None:
        self.user = self.instantiate()
        self.user.create()
        point = attribute(self, "interior_point")
        self.center = array(self.label("interior_point"), point, np.size(point))
        size.dim = self.center.size
        if not self.user.inside(self.center.copy()):
            raise ValueError(f"{self.label('interior_point')} is not inside the body")

    def create(self, body: Pointer) -> None:
        body.center = center = lib.adabco_doubles(self.scope.context, body.dim)
        self.scope.call(lib.adabco_allocated)
        write(center, self.center)
        if self.user.equalities is not None:
            rows = np.atleast_2d(self.user.equalities)
            normals = array(self.label("equalities"), rows, len(rows), body.dim)
            self.scope.call(lib.adabco_body_set_equalities, body, len(rows), address(normals))
