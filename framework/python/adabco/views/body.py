"""The body of a run, as a module sees it."""
import numpy as np
from numpy.typing import ArrayLike

from ..library import Array, Pointer, address, array, ffi, lib, number, read
from .scope import Scope, View

TOLERANCE = 1e-7  # relative to the body's size


class BodyView(View):
    def __init__(self, scope: Scope) -> None:
        body = scope.context.body
        self._scope, self._dim = scope, int(body.dim)
        self._facets: Pointer = None
        self.dim: int = body.dim  # coordinates of a point
        self.intrinsic_dim: int = body.intrinsic_dim  # n, which equalities make smaller
        self.has_facets: bool = lib.adabco_body_has_facets(body)
        if self.has_facets:
            self._facets = ffi.new("AdabcoFacets *")
            scope.call(lib.adabco_body_facets, self._facets)

    def _vector(self, name: str, given: ArrayLike) -> Pointer:
        return address(array(name, given, self._dim))

    def _measure(self, function: Pointer, *arguments: object) -> float:
        result = ffi.new("double *")
        self._scope.call(function, *arguments, result)
        return result[0]

    def _member(self, name: str, given: ArrayLike) -> Array:
        """The point, which must be in the body."""
        point, body = array(name, given, self._dim), self._scope.context.body
        outside = lib.adabco_body_gauge(self._scope.context, address(point)) > 1 + TOLERANCE
        if body.hull and not outside:
            center = self.center
            miss = np.abs(self.flatten(point - center) + center - point).max()
            outside = miss > TOLERANCE * max(np.abs(point).max(), np.abs(center).max())
        if outside:
            raise ValueError(f"{name} is outside the body")
        return point

    @property
    def center(self) -> Array:
        return read(self._scope.context.body.center, self._dim)

    @property
    def diameter(self) -> float:
        """An upper bound."""
        return self._measure(lib.adabco_body_diameter)

    @property
    def inner_radius(self) -> float:
        """Of a ball about the centre that fits in the body."""
        return self._measure(lib.adabco_body_inner_radius)

    def farthest(self, x: ArrayLike) -> float:
        """An upper bound on the distance from x to any point of the body."""
        return self._measure(lib.adabco_body_farthest, self._vector("x", x))

    def gauge(self, x: ArrayLike) -> float:
        """0 at the centre and 1 on the boundary."""
        return lib.adabco_body_gauge(self._scope.context, self._vector("x", x))

    def chord(self, x: ArrayLike, direction: ArrayLike) -> float:
        """The largest s with x + s direction in the body."""
        along = self._vector("direction", direction)
        return lib.adabco_body_chord(self._scope.context, self._vector("x", x), along)

    def support(self, direction: ArrayLike) -> tuple[float, Array]:
        """The maximum of direction @ x over the body, and a point that attains it."""
        bound, point = ffi.new("double *"), np.empty(self._dim)
        along = self._vector("direction", direction)
        self._scope.call(lib.adabco_body_support, along, bound, address(point))
        return bound[0], point

    def flatten(self, direction: ArrayLike) -> Array:
        """The part of a direction that keeps the body's equalities."""
        result = array("direction", direction, self._dim)
        lib.adabco_body_flatten(self._scope.context.body, address(result))
        return result

    def project(self, x: ArrayLike, shrink: float = 1.0) -> Array:
        """The nearest point of the body, after the body is scaled about its centre."""
        return self._project(x, shrink, lib.adabco_project_once)

    def _project(self, x: ArrayLike, shrink: float, function: Pointer, *norm: Pointer) -> Array:
        if not 0 <= number("shrink", shrink) <= 1:
            raise ValueError(f"shrink is {shrink}, and must be between 0 and 1")
        result = array("x", x, self._dim)
        self._scope.call(function, *norm, shrink, address(result))
        return result

    @property
    def facet_count(self) -> int:
        return self._listed().count

    def _listed(self) -> Pointer:
        if self._facets is None:
            raise ValueError("this body has no facets, as a polytope, box or simplex has")
        return self._facets

    def slacks(self, x: ArrayLike) -> Array:
        """b - A @ x, for the facets A @ x <= b."""
        context, result = self._scope.context, np.empty(self.facet_count)
        lib.adabco_facets_slacks(context, self._facets, self._vector("x", x), address(result))
        return result

    def combine_facets(self, weights: ArrayLike) -> Array:
        """A.T @ weights."""
        context, result = self._scope.context, np.empty(self._dim)
        given = address(array("weights", weights, self.facet_count))
        lib.adabco_rows_combine(context, self._facets.rows, given, address(result))
        return result
