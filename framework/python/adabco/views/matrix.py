"""Symmetric matrices, described by their parts."""
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..library import Array, Pointer, address, array, ffi, number
from .body import BodyView


@dataclass
class Matrix:
    """The sum of the parts that are given. With only the first three, a round costs O(dim).

    `identity` plus `diagonal` must then be positive, but a low-rank weight may be negative.
    """

    identity: float = 0.0  # this multiple of I
    diagonal: ArrayLike | None = None
    low_rank: tuple[ArrayLike, ArrayLike] | None = None  # weights w and rows V: V.T @ diag(w) @ V
    facets: ArrayLike | None = None  # weights w >= 0 of the body's facets: A.T @ diag(w) @ A
    dense: ArrayLike | None = None


def described(given: ArrayLike | Matrix) -> Matrix:
    if isinstance(given, Matrix):
        return given
    part: dict[str, Any] = {("identity", "diagonal", "dense")[min(np.ndim(given), 2)]: given}
    return Matrix(**part)


class StoredMatrix:
    """Arrays that the library may point to. They keep their addresses for this object's life."""

    def __init__(self, body: BodyView) -> None:
        self.body = body
        self.pointer = ffi.new("AdabcoMatrix *", {"scale": 1})
        self.arrays: dict[str, Array] | None = None

    def parts(self, name: str, matrix: Matrix) -> dict[str, Array]:
        dim, parts = self.body._dim, {}
        if matrix.diagonal is not None:
            parts["diagonal"] = array(name, matrix.diagonal, dim)
        if matrix.low_rank is not None:
            weights, vectors = np.atleast_1d(matrix.low_rank[0]), np.atleast_2d(matrix.low_rank[1])
            parts["weights"] = array(f"{name}'s low-rank weights", weights, len(weights))
            parts["vectors"] = array(f"{name}'s low-rank part", vectors, len(weights), dim)
        if matrix.facets is not None:
            parts["row_weights"] = array(f"{name}'s facets", matrix.facets, self.body.facet_count)
            if parts["row_weights"].min() < 0:
                raise ValueError(f"{name} has a facet with a negative weight")
        if matrix.dense is not None:
            dense = parts["dense"] = array(name, matrix.dense, dim, dim)
            if np.abs(dense - dense.T).max() > 1e-8 * np.abs(dense).max():
                raise ValueError(f"{name} is not symmetric")
        return parts

    def hold(self, name: str, given: ArrayLike | Matrix) -> Pointer:
        matrix = described(given)
        parts = self.parts(name, matrix)
        self.pointer.identity = number(name, matrix.identity)
        if self.arrays is None:
            self.arrays = parts
            for field, values in parts.items():
                setattr(self.pointer, field, address(values))
            self.pointer.rank = len(parts.get("weights", ()))
            self.pointer.rows = self.body._facets.rows if "row_weights" in parts else ffi.NULL
        elif shapes(parts) != shapes(self.arrays):
            raise ValueError(f"{name} must have the same parts, of the same shapes, every time")
        for field, values in parts.items():
            self.arrays[field][...] = values
        return self.pointer


def shapes(parts: dict[str, Array]) -> dict[str, tuple[int, ...]]:
    return {field: values.shape for field, values in parts.items()}
