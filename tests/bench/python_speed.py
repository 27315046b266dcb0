#!/usr/bin/python3
"""The Python package against plain NumPy, the C library and pycma. Run it on a quiet machine.

    tests/bench/python_speed.py

pycma is left out unless the module `cma` can be imported.
"""
import importlib.util
import os
import sys
import time
from collections.abc import Callable
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads it

import numpy as np  # noqa: E402
import plain  # noqa: E402
from timing import BUILD, duration, heading, row  # noqa: E402

sys.path.insert(0, str(BUILD / "python"))

import adabco  # noqa: E402
from adabco.library import ffi, lib  # noqa: E402

Function = Callable[[np.ndarray], float]


def quadratic(n: int) -> Function:
    center = 0.8 * np.sin(1 + 2.4 * np.arange(n))

    def f(x: np.ndarray) -> float:
        offset = x - center
        return float(offset @ offset) / (4 * n)

    return f


def problems(n: int) -> dict[str, Function]:
    """Each has the minimum 0 on [-1, 1]^n."""
    center, weights = 0.8 * np.sin(1 + 2.4 * np.arange(n)), np.logspace(0, 3, n)
    return {
        "quadratic": quadratic(n),
        "absolute": lambda x: float(np.abs(x - center).sum()) / n,
        "condition 1000": lambda x: float(weights @ (x - center) ** 2 / weights.sum()),
    }


def learner_for(n: int, algorithm: str) -> adabco.Learner:
    known: dict[str, Any] = {"loss_bound": 1, "smoothness": 0.5 / n, "strong_convexity": 0.5 / n}
    domain = {"kind": "box", "dim": n}
    return adabco.Learner(domain=domain, algorithm=algorithm, rounds=10**9, **known)


def against_numpy() -> None:
    heading("python", "A round of adabco-smooth, with its loss", "n", "NumPy", "adabco", "Ratio")
    for n in 10, 1000:
        learner, f = learner_for(n, "adabco-smooth"), quadratic(n)
        ours = plain.seconds_per_call(lambda: learner.tell(f(learner.ask())))
        numpy = plain.seconds_per_call(plain.Box(n, True).play)
        row(n, duration(numpy), duration(ours), f"{numpy / ours:.1f}")


def against_c() -> None:
    """The two take turns, and are told the same values, so they do the same work."""
    heading(
        "python-overhead",
        "What the package adds at n = 100,000",
        "Algorithm",
        "C calls",
        "Package",
        "Extra",
    )
    for algorithm in "adabco-auto", "adabco-smooth":
        learner, bare = learner_for(10**5, algorithm), learner_for(10**5, algorithm)
        f, query, seconds = quadratic(10**5), ffi.new("AdabcoQuery *"), [0.0, 0.0]
        for _ in range(10):
            values = []
            for _ in range(300):
                start = time.perf_counter()
                y = learner.ask()
                values.append(f(y))
                learner.tell(values[-1])
                seconds[1] += time.perf_counter() - start
            for value in values:
                start = time.perf_counter()
                lib.adabco_learner_ask(bare._learner, ffi.NULL, query, ffi.NULL)
                f(np.frombuffer(ffi.buffer(query.y, 8 * 10**5)))
                lib.adabco_learner_tell(bare._learner, [value], ffi.NULL)
                seconds[0] += time.perf_counter() - start
        times = (duration(each / 3000) for each in seconds)
        row(algorithm, *times, f"{seconds[1] / seconds[0] - 1:.0%}")


def by_adabco(f: Function, n: int, evaluations: int, seed: int) -> None:
    learner = adabco.Learner(domain={"kind": "box", "dim": n}, seed=seed)
    for _ in range(evaluations):
        learner.tell(f(learner.ask()))


def by_cma(f: Function, n: int, evaluations: int, seed: int) -> None:
    """With its default population, and a first deviation of a quarter of the box's width. Once it
    has converged its last point is counted for the rest, untimed."""
    import cma

    options = {"bounds": [-1, 1], "seed": seed, "verbose": -9, "verb_log": 0}
    strategy = cma.CMAEvolutionStrategy(np.zeros(n), 0.5, options)
    while strategy.countevals + strategy.popsize <= evaluations and strategy.sigma > 1e-9:
        points = strategy.ask()
        strategy.tell(points, [f(point) for point in points])


def measure(program: Callable[..., None], f: Function, n: int, noise: float) -> tuple[float, float]:
    """Seconds an evaluation, less the function's own, and the regret over 10,000 of them."""
    seconds, calls, regrets = 0.0, 0, []
    for seed in range(1, 4):
        points: list[np.ndarray] = []
        errors = np.random.default_rng(seed).normal(0, noise * f(np.zeros(n)), 10_000).tolist()

        def noisy(x: np.ndarray) -> float:
            nonlocal seconds
            start = time.perf_counter()
            points.append(x)
            value = f(x) + errors[len(points) - 1]
            seconds -= time.perf_counter() - start
            return value

        start = time.perf_counter()
        program(noisy, n, 10_000, seed)
        seconds += time.perf_counter() - start
        calls += len(points)
        regrets.append(sum(map(f, points)) + (10_000 - len(points)) * f(points[-1]))
    return seconds / calls, float(np.mean(regrets)) / f(np.zeros(n))


def against_cma() -> None:
    columns = "pycma", "adabco", "Ratio", "pycma's regret", "adabco's regret"
    heading(
        "python-cma",
        "An evaluation; standing still has regret 10,000",
        "n",
        "Loss",
        "Noise",
        *columns,
    )
    for n in 10, 100:
        for name, f in problems(n).items():
            for noise in 0, 0.03:
                (theirs, their_regret), (ours, regret) = (
                    measure(program, f, n, noise) for program in (by_cma, by_adabco)
                )
                cells = duration(theirs), duration(ours), f"{theirs / ours:.0f}"
                row(n, name, noise, *cells, f"{their_regret:.0f}", f"{regret:.0f}")


if __name__ == "__main__":
    against_numpy()
    against_c()
    if importlib.util.find_spec("cma"):
        against_cma()
