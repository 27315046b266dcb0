"""Rounds of each body and algorithm, through the command, the C library and the Python package.

All three play the command's default quadratic, whose centre and constants come from its archive.
"""
import json
import sys
import time
from pathlib import Path
from typing import Any, Iterator

import h5py
import numpy as np
from timing import (
    ARCHIVE,
    BUILD,
    SCRATCH,
    duration,
    execute,
    heading,
    relative_regret,
    row,
    run,
    size,
)

sys.path.insert(0, str(BUILD / "python"))

import adabco  # noqa: E402

Keys = dict[str, Any]

SECONDS, MOST_ROUNDS = 0.5, 200_000  # for the command's rounds
PLUGIN = str(BUILD / "tests/plugins/lp_ball.so")
RIVALS = "spsa pbgd pbgd-two-point luo-zhang-zhao l1-two-point adagrad"


def body(kind: str, **keys: Any) -> Keys:
    return {"kind": kind, **keys}


def cases(large: bool) -> Iterator[tuple[str, Keys]]:
    """The large size is smaller where a round takes far more than a few passes over x."""
    n, dense, order = (size(100_000), size(300), size(60)) if large else (10, 10, 4)
    box, simplex = body("box", dim=n), body("simplex", dim=n)
    polytope = body("random-polytope", dim=dense)
    flow, birkhoff = (body(kind, order=max(order, 16)) for kind in ("flow", "birkhoff"))
    cut = body("intersection", parts=[simplex, body("ball", radius=1.3 / n**0.5)])
    bodies = {
        "box": box,
        "box with a fixed coordinate": body("box", lower=[1] + [-1] * (n - 1), upper=1),
        "simplex × ball": body("product", parts=[simplex, body("ball", dim=n)]),
        "polytope × box": body("product", parts=[polytope, body("box", dim=10 * dense)]),
        "simplex cut by a ball": cut,
        "spectrahedron": body("spectrahedron", order=order),
        "dense polytope": polytope,
        "sparse flow": flow,
        "sparse birkhoff": birkhoff,
    }
    for name, domain in bodies.items():
        yield name, {"domain": domain}
    yield "a plugin's body", {"plugins": [PLUGIN], "domain": body("lp-ball", dim=dense)}
    yield "box, from a start", {"domain": box, "start": 0.5}
    for name in "adabco-measured", *RIVALS.split():
        yield f"{name}, box", {"domain": box, "algorithm": {"kind": name}}
    yield "eg, simplex", {"domain": simplex, "algorithm": {"kind": "eg"}}
    for name in "online-newton", "ons":
        yield f"{name}, box", {"domain": body("box", dim=dense), "algorithm": {"kind": name}}
    for name in "simplex cut by a ball", "dense polytope", "sparse flow", "sparse birkhoff":
        yield f"pbgd, {name}", {"domain": bodies[name], "algorithm": {"kind": "pbgd"}}


def by_command(job: Path, keys: Keys) -> tuple[int, float, float]:
    """Plays ever more rounds until they take long enough. Gives their number, the seconds that each
    took, and those of the whole process beside them."""
    rounds = size(20)
    while True:
        job.write_text(json.dumps({**keys, "rounds": rounds}))
        whole = run(str(job)).seconds
        with h5py.File(ARCHIVE) as archive:
            seconds = float(archive["runs/000000/seconds_rounds"][()])
        more = size(min(MOST_ROUNDS, int(rounds * min(30, SECONDS / seconds))))
        if more < 1.5 * rounds:
            return rounds, seconds / rounds, whole - seconds
        rounds = more


def by_python(keys: Keys, rounds: int, center: np.ndarray, constants: Keys) -> float:
    learner = adabco.Learner(rounds=rounds, smoothness=1, strong_convexity=1, **constants, **keys)
    gradient, start = learner.wants_gradient, time.perf_counter()
    for _ in range(rounds):
        offset = learner.ask() - center
        if gradient:
            learner.tell(offset)
        else:
            learner.tell(offset @ offset / 2 if offset.ndim == 1 else [d @ d / 2 for d in offset])
    return (time.perf_counter() - start) / rounds


def feature_rounds() -> None:
    columns = "Coordinates", "Rounds", "Set-up", "Command", "C", "Python", "Regret / standing"
    heading("feature-rounds", "A round through each interface", "Feature", *columns)
    job, loss = Path(SCRATCH.name, "job.yaml"), Path(SCRATCH.name, "loss.bin")
    for (name, small), (_, large) in zip(cases(False), cases(True)):
        for keys in small, large:
            rounds, command, setup = by_command(job, keys)
            with h5py.File(ARCHIVE) as archive:
                group = archive["runs/000000"]
                center = group["comparator"][()]
                constants = {key: float(group.attrs[key]) for key in ("loss_bound", "lipschitz")}
            np.r_[list(constants.values()), center].tofile(loss)
            called = float(execute(BUILD / "tests/ask_tell", job, loss).output)
            times = setup, command, called, by_python(keys, rounds, center, constants)
            row(name, len(center), rounds, *map(duration, times), relative_regret())
