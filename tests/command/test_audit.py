"""AdaBCO against an outside oracle, and across rank counts."""
import json
import subprocess
import sys

import numpy as np
import pytest
from harness import REFERENCE, SHARED, adabco, needs_shared
from histories import load

CENTER = [0.3, -0.2, 0.1, 0.4, 0.25]
ROWS = np.random.default_rng(1).normal(size=(16, 5))
POLYTOPE = {
    "kind": "polytope",
    "A": np.vstack([ROWS, np.eye(5), -np.eye(5)]).round(3).tolist(),
    "b": [1.0] * 26,
}
SIMPLE = [{"kind": kind, "dim": 5} for kind in ("box", "ball", "simplex")]
LINEAR = {"kind": "linear", "vector": CENTER}
QUADRATIC = {"kind": "quadratic", "center": CENTER, "noise": 0.05, "scale": 2}
ABSOLUTE = {"kind": "absolute", "center": CENTER}


def run_sweep(directory, ranks, lists, **job):
    job.update(record={"every": 1}, geometry={"drift": 1}, ranks_per_run=ranks, sweep=lists)
    (directory / "job.yaml").write_text(json.dumps(job))
    out = directory / f"{ranks}.h5"
    adabco("run", directory / "job.yaml", "-o", out, "--force", ranks=ranks)
    return out


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "algorithm, losses",
    [("adabco-smooth", [LINEAR, QUADRATIC]), ("adabco-lipschitz", [QUADRATIC, ABSOLUTE])],
)
def test_the_textbook_agrees(tmp_path, ranks, algorithm, losses):
    for domains, factors in (SIMPLE, ["structured"]), (SIMPLE + [POLYTOPE], ["eigen", "cholesky"]):
        lists = {"domain": domains, "loss": losses, "geometry.factor": factors}
        out = run_sweep(tmp_path, ranks, lists, rounds=200, algorithm={"kind": algorithm})
        audit = [sys.executable, "-B", REFERENCE / "textbook.py", "audit", out]
        done = subprocess.run(audit, capture_output=True, text=True)
        assert done.returncode == 0 and "agrees" in done.stdout, done.stderr


def test_eigen_does_not_depend_on_the_ranks(tmp_path):
    domains = [
        {"kind": "box", "dim": 1},
        {"kind": "simplex", "dim": 6},
        {"kind": "ball", "dim": 40},
        {"kind": "random-polytope", "dim": 70, "facets": 250},
    ]
    lists = {"domain": domains, "geometry.factor": ["eigen"]}
    job = dict(rounds=200, algorithm={"kind": "adabco-smooth"})
    alone = load(run_sweep(tmp_path, 1, lists, **job))
    for ranks in 2, 3, 4:
        for run, expected in zip(
            load(run_sweep(tmp_path, ranks, lists, **job)), alone, strict=True
        ):
            for name in "x", "y", "spectrum", "eta", "delta":
                np.testing.assert_allclose(run[name], expected[name], rtol=0, atol=1e-8)
            np.testing.assert_allclose(run["bound"], expected["bound"], rtol=1e-8)


@needs_shared
def test_a_real_polytope_on_two_ranks(tmp_path):
    path = SHARED / "data" / "polytopes" / "polytope_e_coli.ine"
    keys = "domain.kind=polytope algorithm.kind=adabco-lipschitz geometry.factor=eigen"
    keys += " ranks_per_run=2 rounds=20000 record.every=1"
    adabco("run", *keys.split(), f"domain.file={path}", "-o", tmp_path / "out.h5", ranks=2)
    numbers = path.read_text().split("begin")[1].split("end")[0].split()[3:]
    table = np.array(numbers, float).reshape(174, 25)
    (run,) = load(tmp_path / "out.h5")
    assert run["rows"] == 20000 and (table[:, 0] + run["y"] @ table[:, 1:].T > 0).all()
