"""Runs with the sparse factor."""
import re

import h5py
import numpy as np
import pytest
import scipy.sparse as sp
from harness import adabco
from single_runs import comparator_total, play, refusal
from sparse_models import awkward, grid, save, violation

FLOW = {"kind": "flow", "order": 11}


@pytest.mark.parametrize(
    "keys, ranks",
    [
        (["domain.kind=birkhoff", "loss.kind=linear"], 1),
        (["domain.kind=random-polytope", "domain.dim=5", "algorithm.kind=adabco-smooth"], 1),
        (["domain.kind=flow", "domain.order=3", "algorithm.kind=adabco-lipschitz"], 2),
        (["domain.kind=birkhoff", "loss.kind=linear"], 3),
    ],
)
def test_mean_regret_is_the_dense_factors(path, keys, ranks):
    sizes = ["rounds=2000", "replicates=64"] if ranks == 1 else ["rounds=100", "replicates=8"]
    means = []
    for factor, group in (("sparse", ranks), ("eigen", 1)):
        job = [*keys, *sizes, f"geometry.factor={factor}", f"ranks_per_run={group}"]
        adabco("run", *job, "-o", path, "--force", ranks=group if group > 1 else None)
        with h5py.File(path) as archive:
            means.append(np.mean([run["regret"][-1] for run in archive["runs"].values()]))
    assert means[0] == pytest.approx(means[1], rel=0.1)


def test_ranks_agree_on_a_sparse_body(tmp_path):
    job = {"domain": save(tmp_path / "model.h5", awkward(0)[0]), "rounds": 20}
    alone = play(tmp_path, loss={"kind": "linear"}, **job)
    together = play(tmp_path, ranks=3, ranks_per_run=3, loss={"kind": "linear"}, **job)
    assert together["y"] == pytest.approx(alone["y"], rel=1e-6, abs=1e-9)


def test_equalities_do_not_drift(tmp_path):
    model = {"E": grid(11), "e": np.zeros(121), "lb": -np.ones(220), "ub": np.full(220, 999999.0)}
    job = {"domain": save(tmp_path / "model.h5", model), "record": {"every": 100_000}}
    run = play(tmp_path, loss={"kind": "linear", "noise": 0.1}, rounds=10**6, **job)
    assert violation(model, run["y"]) < 1e-11
    assert run["regret"][-1] < 0.3 * run["standing_regret"][-1]


def test_projections_stay_inside_a_badly_scaled_body(tmp_path):
    model = awkward(1)[0]
    job = {"domain": save(tmp_path / "model.h5", model), "loss": {"kind": "linear"}, "rounds": 60}
    run = play(tmp_path, algorithm={"kind": "ogd"}, **job)
    assert run["regret"][-1] < 0.9 * run["standing_regret"][-1]
    assert (run["y"] > model["lb"] - 1e-9).all() and (run["y"] < model["ub"] + 1e-9).all()
    assert abs(model["E"] @ run["y"].T - model["e"][:, None]).max() < 1e-7


def algorithms():
    listing = adabco("list").stdout.split("Algorithms:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def test_every_algorithm_works_or_says_why_not(tmp_path):
    job = {"domain": FLOW, "loss": {"kind": "quadratic"}, "rounds": 30}
    supplies = grid(11) @ play(tmp_path, **job)["x"][0]
    worked = []
    for name in algorithms():
        try:
            run = play(tmp_path, algorithm={"kind": name}, **job)
        except AssertionError:
            assert name in refusal(tmp_path, algorithm={"kind": name}, **job)
            continue
        assert abs(grid(11) @ run["y"].T - supplies[:, None]).max() < 1e-11, name
        assert run["y"].min() >= -1e-12, name
        worked.append(name)
    assert {"adabco-auto", "adabco-smooth", "adabco-lipschitz", "two-point"} <= set(worked)


@pytest.mark.parametrize("kind", ["quadratic", "absolute", "log-sum-exp"])
def test_the_comparator_proves_its_answer(tmp_path, kind):
    loss = {"kind": kind} if kind == "log-sum-exp" else {"kind": kind, "center": 0.1}
    run = play(tmp_path, domain={"kind": "flow", "order": 30}, loss=loss, rounds=1)
    assert run["comparator_gap"] < 1e-7 * (abs(comparator_total(run)) + run["regret"][-1])


def test_the_nearest_point_of_the_birkhoff_polytope(tmp_path):
    """Twice a permutation matrix is nearest to that matrix."""
    loss = {"kind": "quadratic", "center": 2 * np.eye(40).ravel()}
    run = play(tmp_path, domain={"kind": "birkhoff", "order": 40}, loss=loss, rounds=1)
    assert run["comparator"] == pytest.approx(np.eye(40).ravel(), abs=1e-7)


def test_dense_work_is_still_possible_on_a_sparse_body(tmp_path):
    """Each variable equals the third after it, which leaves a cube."""
    model = {"E": sp.eye(207, 210) - sp.eye(207, 210, 3), "e": np.zeros(207)}
    model.update(lb=np.zeros(210), ub=np.ones(210))
    job = {"domain": save(tmp_path / "model.h5", model), "loss": {"kind": "linear"}, "rounds": 500}
    sparse = play(tmp_path, **job)
    assert sparse["job"]["geometry"]["factor"] == "sparse"
    for keys in ({"geometry": {"factor": "eigen"}}, {"barrier": {"kind": "entropic"}}):
        run = play(tmp_path, **keys, **job)
        assert run["job"]["geometry"]["factor"] == "eigen"
        assert violation(model, run["y"]) < 1e-12
        assert run["regret"][-1] < 0.6 * sparse["standing_regret"][-1]


def test_what_the_sparse_factor_cannot_do(tmp_path):
    job = {"domain": FLOW, "geometry": {"factor": "sparse"}}
    printed = {"kind": "adabco-lipschitz", "schedule": "printed"}
    assert "sparse does not apply" in refusal(tmp_path, algorithm=printed, **job)


def test_a_variable_in_every_row(tmp_path):
    """|x_j| <= t <= 1: a cone over the cube."""
    dim = 3000
    cone = sp.hstack([sp.vstack([sp.eye(dim), -sp.eye(dim)]), -np.ones((2 * dim, 1))])
    limits = {"lb": np.full(dim + 1, -2.0), "ub": np.r_[np.full(dim, 2.0), 1]}
    domain = save(tmp_path / "model.h5", {"A": cone, "b": np.zeros(2 * dim), **limits})
    run = play(tmp_path, domain=domain, loss={"kind": "linear", "vector": 1}, rounds=10)
    assert comparator_total(run) / 10 == pytest.approx(1 - dim, rel=1e-8)


def test_a_dry_run_predicts_sparse_memory():
    keys = ["domain.kind=flow", "domain.order=100", "loss.kind=linear"]
    report = adabco("run", *keys, "--dry-run").stdout
    assert 40 < float(re.search(r"([\d.]+) MB", report.split("emory")[1])[1]) < 150
