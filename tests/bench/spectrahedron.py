#!/usr/bin/python3
"""A round on the spectrahedron against one LAPACK eigen-solve of its order, on a quiet machine.

    tests/bench/spectrahedron.py [ORDER ...]

The loss is linear. adabco's time is that of the whole process, divided by the rounds.
"""
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads it

import numpy as np  # noqa: E402
import plain  # noqa: E402
from scipy.linalg.lapack import dsyevd  # noqa: E402
from timing import duration, heading, row, run  # noqa: E402


def compare(order: int) -> None:
    matrix = np.random.default_rng(1).normal(size=(order, order))
    solve = plain.seconds_per_call(lambda: dsyevd(matrix))
    rounds = max(int(4 / solve), 20)
    for algorithm in "adabco-auto", "adabco-smooth":
        for ranks in 1, 2:
            timing = run(
                f"domain.kind=spectrahedron domain.order={order} loss.kind=linear threads=1 "
                f"algorithm.kind={algorithm} rounds={rounds} ranks_per_run={ranks}",
                ranks=ranks,
            )
            ours = timing.seconds / rounds
            times = duration(solve), duration(ours), f"{ours / solve:.2f}"
            row(order, algorithm, ranks, *times, f"{timing.megabytes:.0f}")


if __name__ == "__main__":
    heading(
        "spectrahedron",
        "The spectrahedron",
        "Order",
        "Algorithm",
        "Ranks",
        "dsyevd",
        "A round",
        "Ratio",
        "MB",
    )
    for argument in sys.argv[1:] or ["200"]:
        compare(int(argument))
