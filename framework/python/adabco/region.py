"""SciPy's bounds and linear constraints as the `domain` of a job."""
from pathlib import Path
from typing import Any

import numpy as np

from .library import Array


def limits(bounds: Any) -> tuple[Array, Array]:
    """From Bounds, or from a (lower, upper) pair for each coordinate in which None is no limit."""
    if bounds is None:
        return np.array([-np.inf]), np.array([np.inf])
    if hasattr(bounds, "lb"):
        return np.atleast_1d(bounds.lb).astype(float), np.atleast_1d(bounds.ub).astype(float)
    pairs = np.array(bounds if hasattr(bounds, "__array__") else list(bounds), object)
    if pairs.shape[1:] != (2,):
        raise ValueError("bounds must be a Bounds object, or a (lower, upper) for each coordinate")
    lower = [-np.inf if low is None else low for low in pairs[:, 0]]
    upper = [np.inf if high is None else high for high in pairs[:, 1]]
    return np.array(lower, float), np.array(upper, float)


def write_polytope(path: Path, constraints: list[Any], lower: Array, upper: Array) -> None:
    import h5py
    from scipy import sparse

    rows = sparse.vstack([sparse.csr_matrix(each.A, dtype=float) for each in constraints], "csr")
    counts = [sparse.csr_matrix(each.A).shape[0] for each in constraints]
    low, high = (
        np.concatenate([np.broadcast_to(getattr(c, side), k) for c, k in zip(constraints, counts)])
        for side in ("lb", "ub")
    )
    if not (np.isfinite(rows.data).all() and (low < np.inf).all() and (high > -np.inf).all()):
        raise ValueError("constraints: there is a NaN, or an infinite value that no point can meet")
    equal = low == high
    above, below = ~equal & (high != np.inf), ~equal & (low != -np.inf)
    parts = {
        ("A", "b"): (sparse.vstack([rows[above], -rows[below]]), np.r_[high[above], -low[below]]),
        ("E", "e"): (rows[equal], high[equal]),
    }
    with h5py.File(path, "w") as file:
        file["lb"], file["ub"] = lower, upper
        for (name, side_name), (matrix, side) in parts.items():
            if side.size:
                file[side_name] = side.astype(float)
                for field in ("row", "col", "data", "shape"):
                    file[f"{name}/{field}"] = getattr(matrix.tocoo(), field)


def domain_of(x0: Any, bounds: Any, constraints: Any, path: Path) -> dict[str, Any]:
    """A polytope is written to the path, which is needed until its learner has been made."""
    from scipy.optimize import LinearConstraint

    listed = list(constraints) if isinstance(constraints, (list, tuple)) else [constraints]
    listed = [each for each in listed if each is not None]
    if not all(isinstance(each, LinearConstraint) for each in listed):
        raise ValueError(
            "constraints must be LinearConstraint objects; a Body can be any convex set"
        )
    lower, upper = limits(bounds)
    if np.isnan(lower).any() or np.isnan(upper).any():
        raise ValueError("bounds: there is a NaN; None or an infinite value means no limit")
    sizes = {lower.size, upper.size} - {1} | {np.shape(each.A)[-1] for each in listed}
    sizes |= set() if x0 is None else {np.size(x0)}
    if len(sizes) > 1:
        raise ValueError(f"x0, bounds and constraints disagree on the dimension: {sorted(sizes)}")
    lower, upper = (np.broadcast_to(side, max(sizes, default=1)) for side in (lower, upper))
    if listed:
        write_polytope(path, listed, lower, upper)
        return {"kind": "polytope", "file": path}
    if not np.isfinite([lower, upper]).all():
        raise ValueError("the region must be bounded: give finite bounds, constraints or a domain")
    return {"kind": "box", "dim": lower.size, "lower": lower, "upper": upper}
