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
    lower = [-np.inf if low is None else low for low, _ in bounds]
    upper = [np.inf if high is None else high for _, high in bounds]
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
    if not all(isinstance(each, LinearConstraint) for each in listed):
        raise ValueError(
            "constraints must be LinearConstraint objects; a Body can be any convex set"
        )
    lower, upper = limits(bounds)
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
    return {"kind": "box", "lower": lower, "upper": upper}
