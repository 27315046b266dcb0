"""The cases of the comparison, and the jobs that play them."""
import itertools
from typing import Any, NamedTuple

import numpy as np

Job = dict[str, Any]


class Case(NamedTuple):
    body: str
    n: int
    loss: str
    noise: float  # as a share of the centre's excess loss
    variant: str


class Suite(NamedTuple):
    cases: list[Case]
    rounds: int
    rivals: tuple[str, ...]


def grid(sizes: dict[str, tuple[int, ...]], *axes: tuple[Any, ...]) -> list[Case]:
    return [Case(body, *rest) for body in sizes for rest in itertools.product(sizes[body], *axes)]


SHAPES = ("quadratic", "absolute", "linear")
BODIES: dict[str, tuple[int, ...]] = {"box": (10, 300), "ball": (10, 300), "simplex": (10, 300)}

SUITES = {
    # Optima far from the centre; that of `outside` is a quadratic's, on the boundary.
    "box": Suite(
        grid(
            {"box": (5, 15, 60, 200, 500, 1000)}, (*SHAPES, "outside"), (1e-3, 0.01, 0.1), ("far",)
        ),
        50000,
        ("spsa",),
    ),
    # Optima near the centre.
    "bodies": Suite(
        grid(BODIES, SHAPES, (0, 0.01, 0.1), ("fixed", "drifting")), 20000, ("spsa", "residual")
    ),
    # A dense polytope, on which the rivals' projections make the tuning slow.
    "skinny": Suite(
        grid({"skinny": (10, 30)}, SHAPES, (0, 0.01, 0.1), ("fixed", "drifting")),
        20000,
        ("spsa", "residual"),
    ),
    # `offset` adds 100 to the feedback, and `units` gives the sides lengths from 1/100 to 100.
    "variants": Suite(
        grid(
            {"box": (6, 30)},
            ("quadratic", "max-affine", "log-sum-exp"),
            (0.003,),
            ("far", "offset", "units"),
        ),
        20000,
        ("spsa", "residual", "fkm"),
    ),
}


def describe_body(case: Case) -> tuple[Job, float, float]:
    """The domain, its inner radius and roughly how far an optimum lies from its centre."""
    n = case.n
    if case.body == "skinny":  # a rotated box whose sides shrink evenly from 1 to 1/100
        axes = np.linalg.qr(np.random.default_rng(n).normal(size=(n, n)))[0]
        halves = np.geomspace(1, 0.01, n).tolist()
        rows = np.vstack([axes, -axes]).tolist()
        return {"kind": "polytope", "A": rows, "b": 2 * halves}, 0.01, 1
    if case.variant == "units":
        widths = half_widths(case)
        return {"kind": "box", "lower": (-widths).tolist(), "upper": widths.tolist()}, 0.01, 1
    sizes = {"box": (1, n**0.5), "ball": (1, 1), "simplex": ((n * (n - 1)) ** -0.5, n**-0.5)}
    return {"kind": case.body, "dim": n}, *sizes[case.body]


def half_widths(case: Case) -> np.ndarray:
    return np.geomspace(0.01, 100, case.n) if case.variant == "units" else np.ones(case.n)


def describe_loss(case: Case, seed: int) -> Job:
    """Before scaling. With `units`, it is the same loss in the stretched coordinates."""
    if case.variant in ("fixed", "drifting"):
        return {"kind": case.loss, "time": case.variant}
    random, widths = np.random.default_rng([seed, case.n]), half_widths(case)
    point = random.uniform(-0.9, 0.9, case.n)
    loss: Job = {"kind": case.loss, "offset": 100 if case.variant == "offset" else 0}
    if case.loss == "linear":
        return loss | {"vector": (point / widths).tolist()}
    if case.loss == "outside":
        return loss | {"kind": "quadratic", "center": (2.5 * point).tolist()}
    if case.loss in ("max-affine", "log-sum-exp"):
        slopes = random.normal(size=(case.n, case.n)) / np.sqrt(case.n) / widths
        loss["slopes"] = np.vstack([slopes, -slopes]).tolist()
    elif case.variant == "units":
        loss["weights"] = (widths**-2).tolist()
    return loss | {"center": (point * widths).tolist()}
