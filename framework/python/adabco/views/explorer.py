"""The parts from which the built-in rules are made. The C headers of these names say more."""
from typing import TYPE_CHECKING

from ..library import Array, Pointer, choice, ffi, lib, number, read
from .geometry import Iterate
from .scope import View

if TYPE_CHECKING:
    from ..modules.algorithm import Algorithm

BASELINES = {
    "none": lib.ADABCO_BASELINE_NONE,
    "mean": lib.ADABCO_BASELINE_MEAN,
    "previous": lib.ADABCO_BASELINE_PREVIOUS,
}
REACHES = {"dikin": lib.ADABCO_REACH_DIKIN, "body": lib.ADABCO_REACH_BODY}
DIRECTIONS = {"sphere": lib.ADABCO_DIRECTIONS_SPHERE, "signs": lib.ADABCO_DIRECTIONS_SIGNS}


class Estimator(View):
    """Takes a baseline from the feedback, and measures the size of what is left."""

    def __init__(self, owner: "Algorithm", baseline: str = "mean") -> None:
        owner._scope.expect_creation(self)
        start = lib.adabco_estimator_start(choice("baseline", baseline, BASELINES))
        state = self._state = ffi.new("AdabcoEstimator *", start)
        owner._scope.kept.append(lambda to: lib.adabco_keep(to, state, ffi.sizeof(state[0])))

    def residual(self, feedback: float) -> float:
        return lib.adabco_estimator_residual(self._state, number("the feedback", feedback))

    @property
    def variance(self) -> float:
        """The running mean of the squared residuals."""
        return self._state.variance


class Explorer(View):
    """Plays around a leader's x without leaving the body, and keeps the regret's certificate.

    A round is leader.prepare, play, estimate and leader.update.
    """

    def __init__(
        self, owner: "Algorithm", leader: Iterate, reach: str = "body", directions: str = "sphere"
    ) -> None:
        scope = self._scope = owner._scope
        scope.expect_creation(self)
        if leader not in scope.leaders:
            raise ValueError("an Explorer needs a Leader or Mirror of the same algorithm")
        self._leader, self._body = leader, owner.body
        self._parts = parts = ffi.new("AdabcoParts *", {"step_factor": 1, "radius_factor": 1})
        parts.reach = choice("reach", reach, REACHES)
        parts.directions = choice("directions", directions, DIRECTIONS)
        made, rule = ffi.new("AdabcoExplorer **"), lib.adabco_best_bias_rule(scope.constants)
        options = ffi.new("AdabcoExplorerOptions *", {"rule": rule})  # a bare dict zeroes nothing
        arguments = scope.geometry, leader._leader, scope.constants, parts, options[0]
        scope.call(lib.adabco_explorer_create, *arguments, made)
        explorer = self._explorer = made[0]
        scope.kept.append(lambda snapshot: lib.adabco_explorer_visit(explorer, snapshot))
        scope.owned.append(self)
        self.smooth: bool = rule == lib.ADABCO_BIAS_SMOOTH
        self.certified: bool = lib.adabco_explorer_is_certified(explorer)
        self._played_in = -1

    def _ready(self) -> Pointer:
        return self._leader._ready() and self._explorer

    def _played(self) -> Pointer:
        if self._played_in != self._scope.round:
            raise RuntimeError("call `play` first, in each round")
        return self._ready()

    def price(self) -> float:
        """The round's c: the bias of exploring is c delta^2 if `smooth`, and else 2 c delta."""
        return self._body._measure(lib.adabco_explorer_price, self._ready(), self._scope.constants)

    @property
    def max_radius(self) -> float:
        return lib.adabco_explorer_max_radius(self._ready())

    @property
    def chord(self) -> float:
        """How far the body typically extends along a direction. Keep a move below half of it."""
        return lib.adabco_explorer_chord(self._ready())

    def play(self, delta: float) -> Array:
        """Goes delta along a random direction, but no further than max_radius or the body."""
        scope, query = self._scope, ffi.new("AdabcoQuery *")
        if not delta > 0:
            raise ValueError(f"delta is {delta}, and must be positive")
        radius = min(delta, self.max_radius)
        arguments = scope.round, scope.constants, radius, 1.0, query
        scope.call(lib.adabco_explorer_play, self._ready(), *arguments)
        self._played_in = self._leader._played_in = self._leader._drawn_in = scope.round
        return read(query.y, self._body._dim)

    @property
    def radius(self) -> float:
        """The delta that was really played."""
        return lib.adabco_explorer_radius(self._played())

    def estimate(self, residual: float) -> float:
        """The weight for the leader's update, from the feedback less a forecast of it."""
        return lib.adabco_explorer_estimate(self._played(), number("the residual", residual))

    def pay_round(self) -> None:
        """For a round that will have no estimate, such as a first one with no forecast. Call it in
        `ask`, and the certificate pays the worst case."""
        self._scope.call(lib.adabco_explorer_pay_round, self._ready(), self._scope.constants)

    def bound(self) -> float:
        """The certificate, or NaN unless `certified`."""
        return self._body._measure(lib.adabco_explorer_bound, self._explorer)
