"""Metrics, leaders and mirror descent. The C headers of those names give the equations."""
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..library import Array, Pointer, address, array, choice, ffi, lib, non_negative, number, read
from .matrix import Matrix, StoredMatrix
from .scope import View

if TYPE_CHECKING:
    from ..modules.algorithm import Algorithm

DIRECTIONS = {
    "sphere": lib.ADABCO_SPHERE,
    "signs": lib.ADABCO_SIGNS,
    "gaussian": lib.ADABCO_GAUSSIAN,
    "axes": lib.ADABCO_AXES,
}


class Directions(View):
    """A matrix A, held as F with F @ F.T = inv(A), and the round's random direction F @ u."""

    def __init__(self, owner: "Algorithm", directions: str, stream: str | None) -> None:
        self._scope, self._body = owner._scope, owner.body
        self._scope.expect_creation(self)
        self._scope.owned.append(self)
        self._stream = ffi.NULL if stream is None else ffi.new("char[]", stream.encode())
        law = choice("directions", directions, DIRECTIONS)
        self._options = {"directions": law, "stream": self._stream}
        self._metric: Pointer = None
        self._ready_in = self._drawn_in = -1  # the rounds in which that was last so

    def _ready(self) -> Pointer:
        if self._scope.context and self._ready_in != self._scope.round:
            raise RuntimeError("call `prepare` first, in each round")
        return self._metric

    def _drawn(self) -> Pointer:
        if self._scope.context and self._drawn_in != self._scope.round:
            raise RuntimeError("call `draw` first, in each round")
        return self._metric

    def draw(self, index: int | None = None) -> None:
        """u depends only on the seed, the replicate, the stream and the index: the round."""
        metric, round = self._ready(), self._scope.round
        self._scope.call(lib.adabco_metric_draw, metric, round if index is None else index)
        self._drawn_in = round

    @property
    def direction(self) -> Array:
        """F @ u."""
        return read(lib.adabco_metric_direction(self._drawn()), self._body._dim)

    @property
    def dual(self) -> Array:
        """A @ F @ u. The gradient's estimate is this times n * loss / delta."""
        return read(lib.adabco_metric_dual(self._drawn()), self._body._dim)

    def solve(self, b: ArrayLike) -> Array:
        """inv(A) @ b."""
        x = array("b", b, self._body._dim)
        lib.adabco_metric_solve(self._scope.context, self._ready(), address(x), address(x))
        return x

    def trace(self) -> float:
        """The trace of inv(A)."""
        return self._body._measure(lib.adabco_metric_trace, self._ready(), ffi.NULL)


class Metric(Directions):
    """The metric of your own matrix. The one given here shows which parts it will have."""

    def __init__(
        self,
        owner: "Algorithm",
        matrix: ArrayLike | Matrix,
        directions: str = "sphere",
        stream: str | None = None,
    ) -> None:
        super().__init__(owner, directions, stream)
        self._stored, made = StoredMatrix(owner.body), ffi.new("AdabcoMetric **")
        terms = self._stored.hold("the matrix", matrix)
        self._scope.call(lib.adabco_metric_create, terms, 1, [self._options], made)
        self._metric = made[0]

    def prepare(self, matrix: ArrayLike | Matrix) -> None:
        """Factors the round's matrix."""
        self._ready_in = self._drawn_in = -1
        terms = self._stored.hold("the matrix", matrix)
        self._scope.call(lib.adabco_metric_factor, self._metric, terms, 1)
        self._ready_in = self._scope.round

    def project(self, x: ArrayLike, shrink: float = 1.0) -> Array:
        """The nearest point of the body in the matrix's norm, as `body.project`."""
        self._ready()
        return self._body._project(x, shrink, lib.adabco_project_in_norm, self._stored.pointer)


class Iterate(Directions):
    """An iterate x with the local metric of the run's barrier."""

    def __init__(self, owner: "Algorithm", directions: str, stream: str | None) -> None:
        super().__init__(owner, directions, stream)
        if self._scope.geometry is None:
            raise ValueError(f"a {type(self).__name__} needs uses_barrier = True")
        self.nu: float = lib.adabco_geometry_nu(self._scope.geometry)
        metric = {**self._options, "traced": self._scope.constants.smoothness_matrix}
        self._leader_options = {"metric": metric, "uses_chord": True}
        self._begun_in = self._played_in = -1

    def _adopt(self, leader: Pointer) -> None:
        self._leader, self._metric = leader, lib.adabco_leader_metric(leader)
        self._scope.leaders.append(self)

    def _begin(self, function: Pointer, subject: Pointer, *arguments: object) -> None:
        scope = self._scope
        if scope.round == 0 or self._begun_in == scope.round:
            raise RuntimeError("`prepare` is called once in a round, from `ask`")
        self._begun_in = scope.round
        scope.call(function, subject, scope.round, *arguments)
        self._ready_in = scope.round

    def _end(
        self,
        functions: tuple[Pointer, Pointer],
        subject: Pointer,
        estimate: ArrayLike,
        *arguments: float,
    ) -> None:
        self._ready()
        if np.ndim(estimate):
            function, given = functions[1], address(
                array("the estimate", estimate, self._body._dim)
            )
        elif self._played_in != self._scope.round:
            raise RuntimeError("call `play` before an update by a weight")
        else:
            function, given = functions[0], number("the weight", estimate)
        self._ready_in = self._drawn_in = -1
        self._scope.call(function, subject, given, *arguments)

    @property
    def x(self) -> Array:
        return read(self._scope.context and lib.adabco_leader_point(self._leader), self._body._dim)

    @property
    def max_radius(self) -> float:
        """Every direction stays in the body for a delta below this, which is at most 1."""
        return self._ready() and lib.adabco_leader_max_radius(self._leader)

    def chord(self) -> float:
        """The largest t with both x + t * direction and x - t * direction in the body."""
        return self._drawn() and lib.adabco_leader_chord(self._scope.context, self._leader)

    def play(self, delta: float) -> Array:
        """x + delta * direction."""
        point = self._drawn() and lib.adabco_leader_play(self._leader, number("delta", delta))
        self._played_in = self._scope.round
        return read(point, self._body._dim)


class Leader(Iterate):
    """x minimises the estimated losses so far plus the barrier over eta. With `curvature`, the
    estimates include the curvature that the loss declares."""

    def __init__(
        self,
        owner: "Algorithm",
        curvature: bool = False,
        directions: str = "sphere",
        stream: str | None = None,
    ) -> None:
        super().__init__(owner, directions, stream)
        scope, made = self._scope, ffi.new("AdabcoLeader **")
        options = {**self._leader_options, "curvature": scope.constants if curvature else ffi.NULL}
        scope.call(lib.adabco_leader_create, scope.geometry, [options], made)
        self._adopt(made[0])

    def prepare(self, eta: float = 0.0) -> None:
        """Begins a round. eta matters here only with curvature."""
        arguments = non_negative("eta", eta), self._scope.constants
        self._begin(lib.adabco_leader_prepare, self._leader, *arguments)

    def update(self, estimate: ArrayLike, eta: float) -> None:
        """Ends the round. The estimate is a gradient, or the number that multiplies `dual`."""
        functions = lib.adabco_leader_update, lib.adabco_leader_update_gradient
        self._end(functions, self._leader, estimate, non_negative("eta", eta))


class Mirror(Iterate):
    """Mirror descent with the barrier, whose step may rise as well as fall."""

    def __init__(
        self, owner: "Algorithm", directions: str = "sphere", stream: str | None = None
    ) -> None:
        super().__init__(owner, directions, stream)
        scope, made = self._scope, ffi.new("AdabcoMirror **")
        scope.call(lib.adabco_mirror_create, scope.geometry, ffi.NULL, [self._leader_options], made)
        self._mirror = made[0]
        self._adopt(lib.adabco_mirror_leader(self._mirror))

    def prepare(self) -> None:
        self._begin(lib.adabco_mirror_prepare, self._mirror, 0.0)

    def update(self, estimate: ArrayLike, eta: float) -> None:
        """As a leader's."""
        functions = lib.adabco_mirror_update, lib.adabco_mirror_update_gradient
        self._end(functions, self._mirror, estimate, non_negative("eta", eta), 1.0)
