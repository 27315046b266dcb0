"""Seeded random jobs over all built-in modules. ADABCO_RANDOM_JOBS sets how many."""
import os
import random
import re
import subprocess

import numpy as np
import pytest
import yaml
from harness import adabco, command_line
from histories import assert_same, columns, load

COUNT = int(os.environ.get("ADABCO_RANDOM_JOBS", 44))
NEED_OTHER_INPUT = {"objective", "external"}
MISMATCH = "algorithm.kind|barrier.kind|geometry.factor"  # what a refusal of these jobs may name


def names(kind):
    listed = re.findall(r"^  (\S+)", adabco("list", kind).stdout, re.MULTILINE)
    return [name for name in listed if name not in NEED_OTHER_INPUT]


@pytest.fixture(scope="module")
def registry():
    return {kind: names(kind) for kind in ("domains", "barriers", "losses", "algorithms")}


def spectrahedron_excess(y):
    matrices = y.reshape(-1, 3, 3)
    return np.c_[-np.linalg.eigvalsh(matrices), abs(np.trace(matrices, axis1=1, axis2=2) - 1)]


def random_composite(kind, dim, numbers):
    choices = ["ball", "l1-ball", "ellipsoid", "polytope"]  # all hold the origin
    kinds = numbers.choice(choices + ["box", "simplex"] * (kind == "product"), 2).tolist()
    (first, cut, outside_first), (second, rest, outside_second) = (
        random_domain(part, dim, numbers) for part in kinds
    )
    start = cut if kind == "product" else 0
    return (
        {"parts": [{"kind": kinds[0], **first}, {"kind": kinds[1], **second}]},
        start + rest,
        lambda y: np.c_[outside_first(y[:, :cut]), outside_second(y[:, start:])],
    )


def random_domain(kind, dim, numbers):
    """Its keys, its points' dimension, and how far points lie outside it (None if unknown)."""
    size = numbers.uniform(0.2, 3, dim)
    if kind == "box":
        keys = {"dim": dim, "lower": (1 - size).tolist(), "upper": (1 + 2 * size).tolist()}
        return keys, dim, lambda y: np.maximum(1 - size - y, y - 1 - 2 * size)
    if kind in ("ball", "l1-ball"):
        order, radius = 2 if kind == "ball" else 1, float(size[0])
        return {"dim": dim, "radius": radius}, dim, lambda y: np.linalg.norm(y, order, 1) - radius
    if kind == "ellipsoid":
        return {"axes": size.tolist()}, dim, lambda y: np.linalg.norm(y / size, axis=1) - 1
    if kind == "simplex":
        return {"dim": dim + 1}, dim + 1, lambda y: np.c_[-y, abs(y.sum(1) - 1)]
    if kind == "birkhoff":
        sums = np.vstack([np.kron(np.eye(3), np.ones(3)), np.kron(np.ones(3), np.eye(3))])
        return {"order": 3}, 9, lambda y: np.c_[-y, abs(y @ sums.T - 1)]
    if kind == "random-polytope":
        return {"dim": dim, "facets": 10 * dim + 10, "seed": int(numbers.integers(99))}, dim, None
    if kind == "flow":
        return {"order": 3}, 12, None
    if kind == "spectrahedron":
        return {"order": 3}, 9, spectrahedron_excess
    if kind in ("product", "intersection"):
        return random_composite(kind, dim, numbers)
    assert kind == "polytope", "a new domain needs a case here"
    a = np.vstack([np.eye(dim), -np.eye(dim), numbers.normal(size=(3, dim))])
    b = numbers.uniform(0.5, 2, len(a))
    return {"A": a.tolist(), "b": b.tolist()}, dim, lambda y: y @ a.T - b


def random_loss(kind, dim, choose, numbers, directory):
    keys = {"scale": choose([1, 1e-3, 50]), "noise": choose([0, 0.01])}
    if kind in ("linear", "quadratic", "absolute"):
        keys["time"] = choose(["fixed", "independent", "switching", "drifting", "bursts"])
    if kind == "quadratic":
        keys["condition"] = choose([1, 100])
    if kind in ("portfolio", "logistic", "hinge", "squared"):
        rows = numbers.uniform(0.8, 1.2, (17, dim))
        if kind != "portfolio":
            rows = np.c_[(-1) ** np.arange(17), numbers.normal(size=(17, dim))]
        lines = [
            " ".join([f"{r[0]:g}", *(f"{i}:{v}" for i, v in enumerate(r[1:], 1))]) for r in rows
        ]
        if kind == "portfolio":
            lines = [",".join(map(str, row)) for row in rows]
        keys["file"] = "data.csv" if kind == "portfolio" else "data.libsvm"
        keys |= {"values": "relatives"} if kind == "portfolio" else {}
        (directory / keys["file"]).write_text("\n".join(lines) + "\n")
    return keys


def random_job(index, generator, registry, directory):
    """The algorithms take turns, so that each is met."""
    choose, numbers = generator.choice, np.random.default_rng(generator.getrandbits(32))
    algorithm = registry["algorithms"][index % len(registry["algorithms"])]
    loss = choose(registry["losses"])
    domain = choose(["simplex", "birkhoff"] if loss == "portfolio" else registry["domains"])
    keys, dim, excess = random_domain(domain, choose([1, 2, 3, 6]), numbers)
    job = {
        "rounds": choose([7, 23, 40]),
        "seed": generator.randrange(3),
        "domain": {"kind": domain, **keys},
        "barrier": {"kind": choose(registry["barriers"])},
        "loss": {"kind": loss, **random_loss(loss, dim, choose, numbers, directory)},
        "algorithm": {"kind": algorithm},
        "geometry": {"factor": choose(["auto", "eigen", "cholesky"]), "drift": choose([1, 1.25])},
    }
    (directory / "job.yaml").write_text(yaml.safe_dump(job))
    return excess


@pytest.mark.parametrize("index", range(COUNT))
def test_a_random_job(index, registry, tmp_path):
    generator, job, path = random.Random(index), tmp_path / "job.yaml", tmp_path / "out.h5"
    for _ in range(100):
        excess = random_job(index, generator, registry, tmp_path)
        command = command_line("run", job, "sweep.record.every=[1,5]", "-o", path)
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        if done.returncode != 2 or not re.search(MISMATCH, done.stderr):
            break
    assert done.returncode == 0, done.stderr + job.read_text()

    every, sparse = load(path)
    for name, data in every.items():
        data = data[-1] if name == "simple_regret" else data  # a changing loss has no other
        assert isinstance(data, bytes) or np.isfinite(data).all(), name + "\n" + job.read_text()
    assert excess is None or max(excess(every["x"]).max(), excess(every["y"]).max()) < 1e-9
    for name in columns(every):
        np.testing.assert_array_equal(every[name][sparse["round"] - 1], sparse[name], name)

    # With no time at all, each call plays one round and stops.
    adabco("run", job, "record.every=1", "-o", path, "--force", "--time-limit", 1e-9, status=75)
    for _ in range(generator.randrange(5)):
        adabco("resume", path, "--time-limit", 1e-9, status=75)
    adabco("resume", path)
    assert_same(load(path), [every])
