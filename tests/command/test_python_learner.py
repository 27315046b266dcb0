"""Learner and minimize."""
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest
import python_package  # noqa: F401
import scipy.optimize as so
from harness import adabco as command
from scipy import sparse

import adabco

CENTER = np.array([0.3, -0.2, 0.1, 0.5])
BALL = {"kind": "ball", "dim": 4}
CONSTANTS = {"loss_bound": 4, "lipschitz": 4, "smoothness": 2}


def play(learner, rounds):
    for _ in range(rounds):
        y = learner.ask()
        learner.tell(2 * (y - CENTER) if learner.wants_gradient else ((y - CENTER) ** 2).sum(-1))
    return learner.x


def test_a_learner_plays_the_commands_points(tmp_path):
    job = "domain.kind=ball domain.dim=4 algorithm.kind=fkm rounds=50 record.every=1 seed=7"
    command("run", *job.split(), "-o", tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5") as archive:
        run = archive["runs/000000"]
        told = {name: run.attrs[name] for name in ("loss_bound", "lipschitz")}
        learner = adabco.Learner(domain=BALL, algorithm="fkm", rounds=50, seed=7, **told)
        for x, y, feedback in zip(run["x"], run["y"], run["feedback"]):
            assert (learner.x == x).all() and (learner.ask() == y).all()
            learner.tell(feedback)
    with pytest.raises(ValueError, match="all 50 have been played"):
        learner.ask()


def test_only_an_algorithm_that_needs_no_horizon_runs_without_one():
    endless, limited = adabco.Learner(domain=BALL), adabco.Learner(domain=BALL, rounds=3000)
    assert (play(endless, 2999) == play(limited, 2999)).all()
    assert play(endless, 12000) == pytest.approx(CENTER, abs=0.01)
    with pytest.raises(ValueError, match="rounds: .* horizon"):
        adabco.Learner(domain=BALL, algorithm="adabco-smooth", **CONSTANTS)


@pytest.mark.parametrize("algorithm", ["adabco-auto", "adabco-smooth", "two-point", "ogd"])
@pytest.mark.parametrize("domain", [BALL, {"kind": "random-polytope", "dim": 4, "facets": 20}])
@pytest.mark.parametrize("before, asked", [(0, False), (30, True), (1100, True), (1100, False)])
def test_a_pickled_learner_goes_on_with_the_same_numbers(algorithm, domain, before, asked):
    constants = {**CONSTANTS, "loss_bound": 1e3}
    learners = [
        adabco.Learner(domain=domain, algorithm=algorithm, rounds=1200, **constants) for _ in "ab"
    ]
    for learner in learners:
        play(learner, before)
    if asked:
        learners[0].ask()
    copy = pickle.loads(pickle.dumps(learners[0]))
    assert copy.round == before
    assert (play(copy, 100) == play(learners[1], 100)).all()
    assert pickle.loads(pickle.dumps(copy)).x.tolist() == learners[1].x.tolist()


def test_a_damaged_or_foreign_state_is_refused():
    learner = adabco.Learner(domain=BALL)
    learner.tell(learner.ask()[0])
    state = learner.__getstate__()
    flipped = state["saved"][:-1] + bytes([state["saved"][-1] ^ 1])
    other_seed = {**state["arguments"], "seed": 2}
    for change in ({"saved": flipped}, {"saved": b"short"}, {"arguments": other_seed}):
        with pytest.raises(ValueError, match="damaged, or is of another job"):
            adabco.Learner.__new__(adabco.Learner).__setstate__({**state, **change})


@pytest.mark.parametrize(
    "feedback, cause",
    [
        (float("nan"), "NaN"),
        (np.float32("inf"), "infinite"),
        ([1.0, 2.0], r"shape \(2,\)"),
        ("1", "real numbers"),
        (None, "real numbers"),
        (1j, "real numbers"),
        (5.0, "beyond the declared bound"),
    ],
)
def test_bad_feedback_is_named_and_leaves_the_round_open(feedback, cause):
    learner = adabco.Learner(domain=BALL, **CONSTANTS)
    with pytest.raises(ValueError, match="ask before telling"):
        learner.tell(0.0)
    y = learner.ask()
    with pytest.raises(ValueError, match=cause):
        learner.tell(feedback)
    assert (learner.ask() == y).all()
    learner.tell(1)
    assert learner.round == 1


def test_a_point_belongs_to_the_caller():
    learner = adabco.Learner(domain={"kind": "box", "dim": 300_000})
    y = learner.ask()
    kept = y.copy()
    learner.ask()[:] = 7
    assert (learner.ask() == kept).all()
    learner.tell(1.0)
    del learner
    gc.collect()
    assert (y == kept).all()


def test_threads_have_learners_of_their_own():
    def result(seed):
        return play(adabco.Learner(domain=BALL, seed=seed), 500).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(result, range(8))) == list(map(result, range(8)))


def test_minimize_finds_a_known_minimum_in_unequal_units():
    scale, seen = np.array([1e-3, 1, 1e3]), []

    def f(x, target):
        seen.append(x)
        return np.abs(x / scale - target).sum()

    bounds = list(zip(0 * scale, scale))
    result = adabco.minimize(f, args=([0.2, 0.7, 0.4],), bounds=bounds, rounds=4000)
    assert isinstance(result, so.OptimizeResult) and result.success
    assert result.x / scale == pytest.approx([0.2, 0.7, 0.4], abs=0.01)
    assert (result.nit, result.nfev) == (4000, len(seen))
    assert result.fun == f(result.x, [0.2, 0.7, 0.4])
    assert np.all((np.array(seen) >= 0) & (np.array(seen) <= scale))


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("x0", [[0.25, 0.25, 0.25, 0.25], [5, 5, 5, 5]])
def test_as_a_method_of_scipy_it_agrees_with_slsqp(form, x0):
    rows, seen = np.array([[1.0, 1, 1, 1], [1, -1, 0, 0]]), []
    sides = [1, -0.1], [1, 0.1]

    def f(x):
        seen.append(x)
        return ((x - CENTER) ** 2).sum()

    region = {"bounds": so.Bounds(0, np.inf), "constraints": so.LinearConstraint(rows, *sides)}
    truth = so.minimize(f, np.full(4, 0.25), method="SLSQP", **region)
    region["constraints"] = [so.LinearConstraint(form(rows), *sides)]
    seen.clear()
    result = so.minimize(f, x0, method=adabco.minimize, options={"maxiter": 5000}, **region)
    assert result.fun == pytest.approx(truth.fun, abs=2e-3)
    products = np.array(seen) @ rows.T
    assert np.min(seen) >= 0 and np.abs(products[:, 1]).max() <= 0.1
    assert products[:, 0] == pytest.approx(1, abs=1e-9)


def test_a_callback_sees_the_start_and_can_stop_the_search():
    iterates = []

    def callback(x):
        iterates.append(x)
        if len(iterates) == 5:
            raise StopIteration

    result = adabco.minimize(np.sum, [0.9, 0.1], bounds=so.Bounds(0, 1), callback=callback)
    assert (result.nit, result.success) == (5, False)
    assert iterates[0] == pytest.approx([0.9, 0.1], abs=0.05)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"x0": [0, 0]}, "must be bounded"),
        ({"bounds": [(0, None)]}, "must be bounded"),
        ({"x0": [0, 0, 0], "bounds": [(0, 1)] * 2}, "disagree"),
        ({"bounds": [(0, 1)], "constraints": {"type": "ineq", "fun": abs}}, "LinearConstraint"),
        ({"bounds": [(0, 1)], "domain": "ball"}, "either"),
        ({"domain": "ball", "algoritm": "spsa"}, "algorithm"),
        ({"domain": "ball", "fun": lambda x: x}, r"value of fun has the shape \(10,\)"),
        ({"domain": "ball", "fun": lambda x: np.nan}, "value of fun is NaN"),
    ],
)
def test_minimize_names_what_is_wrong(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        adabco.minimize(**{"fun": np.sum, **arguments})


def test_a_pickled_learner_is_refused_once_its_polytope_file_has_changed(tmp_path):
    path = tmp_path / "body.ine"
    square = "H-representation\nbegin\n4 3 real\n{} -1 0\n1 1 0\n1 0 -1\n1 0 1\nend\n"
    path.write_text(square.format(9))
    learner = adabco.Learner(domain={"kind": "polytope", "file": path})
    for _ in range(200):
        learner.tell(-learner.ask()[0])
    saved = pickle.dumps(learner)
    assert (pickle.loads(saved).ask() == learner.ask()).all()
    path.write_text(square.format(1))
    with pytest.raises(ValueError, match="damaged, or is of another job"):
        pickle.loads(saved)
