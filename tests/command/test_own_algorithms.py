"""Algorithms written as plugins on the public interface, followed round by round in NumPy."""
import numpy as np
import pytest
from harness import BUILD, adabco
from scipy.optimize import lsq_linear
from single_runs import play

BOX = {"kind": "box", "dim": 3}
SLOPE = np.array([0.6, -0.3, 0.1])
LINEAR = {"kind": "linear", "vector": SLOPE}


def plugin(name):
    return [str(BUILD / f"tests/plugins/{name}.so")]


def changes(run):
    return np.diff(run["feedback"], prepend=run["feedback"][0])


def test_online_newton(tmp_path):
    job = dict(domain=BOX, loss=LINEAR, algorithm={"kind": "own-newton"}, rounds=400)
    run = play(tmp_path, plugins=plugin("newton"), **job)
    matrix, projections = 20 * np.eye(3), 0
    for t, change in enumerate(changes(run)[:-1]):
        x, delta = run["x"][t], run["delta"][t]
        direction = (run["y"][t] - x) / delta
        assert direction @ matrix @ direction == pytest.approx(1)
        assert delta == pytest.approx(min(1, 0.99 * ((1 - abs(x)) / abs(direction)).min()))
        gradient = 3 * change / delta * matrix @ direction
        matrix += 0.02 * np.outer(gradient, gradient)
        free = x - 0.5 * np.linalg.solve(matrix, gradient)
        root = np.linalg.cholesky(matrix).T
        nearest = lsq_linear(root, root @ free, (-0.8, 0.8), method="bvls", tol=1e-14).x
        np.testing.assert_allclose(run["x"][t + 1], nearest, atol=1e-7)
        projections += abs(free).max() > 0.8
    assert projections > 50


def box_leader(pull):
    """The minimiser of pull . x - sum log(1 - x^2)."""
    return -pull / (1 + np.sqrt(1 + pull**2))


@pytest.mark.parametrize("domain", [BOX, {"kind": "polytope", "A": np.r_[np.eye(3), -np.eye(3)]}])
def test_an_ensemble_shares_one_query(tmp_path, domain):
    domain = {**domain, "b": [1] * 6} if "A" in domain else domain
    job = dict(domain=domain, loss=LINEAR, geometry={"drift": 1}, rounds=300)
    run = play(tmp_path, plugins=plugin("ensemble"), algorithm={"kind": "ensemble"}, **job)
    total, losses = np.zeros(3), np.zeros(3)
    for t, change in enumerate(changes(run)):
        points = box_leader(np.outer([0.002, 0.02, 0.2], total))
        weights = np.exp(-0.05 * (losses - losses.min()))
        np.testing.assert_allclose(run["x"][t], weights @ points / weights.sum(), atol=1e-4)
        hessian = 2 * (1 + points[-1] ** 2) / (1 - points[-1] ** 2) ** 2
        gradient = 3 * change / run["delta"][t] ** 2 * hessian * (run["y"][t] - run["x"][t])
        total, losses = total + gradient, losses + points @ gradient
    assert run["x"][-1] @ SLOPE < -0.6


@pytest.mark.parametrize(
    "domain", [BOX, {"kind": "simplex", "dim": 3}, {"kind": "random-polytope", "dim": 3}]
)
def test_many_queries_a_round(tmp_path, domain):
    job = dict(domain=domain, loss={**LINEAR, "noise": 0.01}, rounds=1500)
    algorithm = {"kind": "pairs", "pairs": 8}
    run = play(tmp_path, plugins=plugin("many_points"), algorithm=algorithm, **job)
    np.testing.assert_array_equal(run["queries"], 16 * run["round"])
    np.testing.assert_allclose(run["loss"], run["x"] @ SLOPE, atol=1e-12)  # the pairs' mean
    assert np.std(run["feedback"] - run["loss"]) == pytest.approx(0.01 / 4, rel=0.1)
    assert run["regret"][-1] < 0.2 * run["standing_regret"][-1]
    adabco("verify", tmp_path / "out.h5")
