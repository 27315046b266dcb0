"""Plays jobs, and tunes a rival's step and radius in hindsight."""
import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from cases import Job

BUILD = Path(os.environ.get("ADABCO_BUILD", Path(__file__).resolve().parents[2] / "build"))

# The search is over half powers of 2: of the step, from a guess, and of the radius, from its limit.
STARTS = list(itertools.product((-4, 2, 8), (-2, -7)))
NEIGHBOURS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]

Point = tuple[int, int]


class Tuned(NamedTuple):
    regrets: np.ndarray  # of every replicate
    algorithm: Job


def regrets(job: Job, algorithms: list[Job]) -> np.ndarray:
    """A row of replicates for each algorithm. A drifting loss is judged by dynamic regret."""
    with tempfile.TemporaryDirectory() as directory:
        path, out = Path(directory, "job.yaml"), Path(directory, "out.h5")
        path.write_text(json.dumps({**job, "sweep": {"algorithm": algorithms}}))
        command = [BUILD / "adabco", "run", path, "-o", out]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        name = "dynamic_regret" if job["loss"].get("time") == "drifting" else "regret"
        with h5py.File(out) as archive:
            finals = [run[name][-1] for run in archive["runs"].values()]
    return np.reshape(finals, (len(algorithms), -1))


def tune(job: Job, kind: str, widest: float, rate: float, to_beat: float) -> Tuned:
    """A pattern search from the step `rate` times the radius, which is at most `widest`. It is
    refined only if it comes near `to_beat`."""
    seen: dict[Point, np.ndarray] = {}

    def algorithm(point: Point) -> Job:
        radius = widest * 2 ** (point[1] / 2)
        return {"kind": kind, "radius": radius, "step": rate * radius * 2 ** (point[0] / 2)}

    def best_with(points: list[Point]) -> Point:
        fresh = [point for point in points if point not in seen and point[1] <= 0]
        if fresh:
            seen.update(zip(fresh, regrets(job, [algorithm(point) for point in fresh])))
        return min(seen, key=lambda point: seen[point].mean())

    best = best_with(STARTS)
    for stride in 2, 1:
        previous = np.inf
        while seen[best].mean() < 0.995 * previous:
            previous = seen[best].mean()
            best = best_with([(best[0] + stride * i, best[1] + stride * j) for i, j in NEIGHBOURS])
        if seen[best].mean() > 1.3 * to_beat:
            break
    return Tuned(seen[best], algorithm(best))
