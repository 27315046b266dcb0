"""The shapes and their comparators, against NumPy's formulas and SciPy's solvers."""

import itertools

import numpy as np
import pytest
from harness import adabco
from single_runs import comparator_total, play, refusal
from scipy.linalg import toeplitz
from scipy.optimize import brentq, linprog, minimize
from scipy.special import logsumexp

RANDOM = np.random.default_rng(5)
DIM = 4
ROWS = np.vstack([RANDOM.normal(size=(14, DIM)), np.eye(DIM) / 3, -np.eye(DIM) / 3])
SIGNS = np.array(list(itertools.product([-1.0, 1.0], repeat=DIM)))
EYE = np.eye(DIM)
CENTER = np.array([1.5, -0.2, 0.3, -2.0])
SLOPES, OFFSETS = RANDOM.normal(size=(9, DIM)), RANDOM.normal(size=9)
PIECES = {"slopes": SLOPES, "offsets": OFFSETS}

# Each body with A and b such that it is Ax <= b.
BODIES = {
    "box": ({"dim": DIM}, np.vstack([EYE, -EYE]), np.ones(2 * DIM)),
    "l1-ball": ({"dim": DIM}, SIGNS, np.ones(len(SIGNS))),
    "simplex": ({"dim": DIM}, np.vstack([-EYE, SIGNS[[0, -1]]]), np.r_[np.zeros(DIM), -1, 1]),
    "polytope": ({"A": ROWS, "b": np.ones(len(ROWS))}, ROWS, np.ones(len(ROWS))),
}


def play_on(tmp_path, body, loss):
    keys, rows, bounds = BODIES[body]
    run = play(tmp_path, domain={"kind": body, **keys}, loss=loss, rounds=50)
    assert (rows @ run["comparator"] <= bounds + 1e-12).all()
    return run, rows, bounds


def check(run, loss, minimum, tolerance):
    np.testing.assert_allclose(run["loss"], [loss(y) for y in run["y"]], rtol=1e-12, atol=1e-13)
    total, gap = comparator_total(run), run["comparator_gap"]
    assert total == pytest.approx(50 * loss(run["comparator"]), abs=1e-9)
    assert -50 * tolerance <= total - 50 * minimum <= gap + 50 * tolerance
    assert gap <= 1e-8 * max(abs(total), 1)


def least_of_maximum(slopes, offsets, rows, bounds):
    """Minimises the largest of slopes x + offsets, through its epigraph."""
    matrix = np.block([[slopes, -np.ones((len(slopes), 1))], [rows, np.zeros((len(rows), 1))]])
    cost = np.r_[np.zeros(DIM), 1]
    return linprog(cost, matrix, np.r_[-offsets, bounds], bounds=(None, None)).fun


def least_of_smooth(loss, rows, bounds):
    inside = {"type": "ineq", "fun": lambda x: bounds - rows @ x, "jac": lambda x: -rows}
    return minimize(loss, np.full(DIM, 0.25), constraints=inside, tol=1e-13, jac="3-point").fun


def dense_form(dim, condition):
    def spectrum(ratio):
        return np.linalg.eigvalsh(toeplitz(ratio ** np.arange(dim)))

    ratio = brentq(lambda r: spectrum(r)[-1] / spectrum(r)[0] - condition, 0, 1 - 1e-9, xtol=1e-16)
    return toeplitz(ratio ** np.arange(dim)) / spectrum(ratio)[-1]


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "keys, slopes, offsets",
    [
        ({"kind": "linear", "vector": CENTER}, CENTER[None], np.zeros(1)),
        ({"kind": "absolute", "center": CENTER}, SIGNS, -SIGNS @ CENTER),
        ({"kind": "max-affine", **PIECES}, SLOPES, OFFSETS),
    ],
)
def test_piecewise_linear_comparators_match_linear_programs(tmp_path, body, keys, slopes, offsets):
    run, rows, bounds = play_on(tmp_path, body, keys)
    minimum = least_of_maximum(slopes, offsets, rows, bounds)
    check(run, lambda x: (slopes @ x + offsets).max(), minimum, 1e-11)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "keys, form",
    [
        ({}, EYE),
        ({"weights": [1, 0, 9, 0.1]}, np.diag([1, 0, 9, 0.1])),
        ({"condition": 50}, dense_form(DIM, 50)),
    ],
)
def test_quadratic_comparators_match_scipy(tmp_path, body, keys, form):
    def loss(x):
        return (x - CENTER) @ form @ (x - CENTER) / 2

    run, rows, bounds = play_on(tmp_path, body, {"kind": "quadratic", "center": CENTER, **keys})
    check(run, loss, least_of_smooth(loss, rows, bounds), 1e-8)


@pytest.mark.parametrize("body", BODIES)
def test_log_sum_exp_comparators_match_scipy(tmp_path, body):
    def loss(x):
        return 0.3 * logsumexp((SLOPES @ x + OFFSETS) / 0.3, b=1 / len(SLOPES))

    keys = {"kind": "log-sum-exp", "temperature": 0.3, **PIECES}
    run, rows, bounds = play_on(tmp_path, body, keys)
    check(run, loss, least_of_smooth(loss, rows, bounds), 1e-8)


def test_a_large_dense_quadratic_is_solved_without_its_matrix(tmp_path):
    """A centre of e + Q^-1 e, for a unit vector e, puts the optimum on the ball at e."""
    dim, ratio = 1600, 0.5  # in high dimension the condition number is ((1 + r)/(1 - r))^2
    form = toeplitz(ratio ** np.arange(dim)) / 3
    optimum = np.sin(np.arange(dim)) / np.linalg.norm(np.sin(np.arange(dim)))
    loss = {"kind": "quadratic", "condition": 9, "center": optimum + np.linalg.solve(form, optimum)}
    run = play(tmp_path, domain={"kind": "ball"}, loss=loss, rounds=2, algorithm={"kind": "center"})
    assert np.linalg.norm(run["comparator"] - optimum) < 1e-4
    assert run["comparator_gap"] < 1e-8


@pytest.mark.parametrize("time", ["independent", "switching", "drifting"])
def test_moving_centres_give_the_mean_the_median_and_dynamic_regret(tmp_path, time):
    def run_of(kind, **keys):
        loss = {"kind": kind, "time": time, "center": 0.4, **keys}
        return play(tmp_path, domain={"dim": 1}, loss=loss, rounds=401, algorithm={"kind": "fkm"})

    quadratic, absolute = run_of("quadratic"), run_of("absolute")
    # Both have the same centres, so two distances to each locate it.
    a, b = quadratic["y"][:, 0], absolute["y"][:, 0]
    options = a + np.array([[-1], [1]]) * np.sqrt(2 * quadratic["loss"])
    misfit = abs(abs(options - b) - absolute["loss"])
    known = abs(a - b) > 1e-6
    centres = np.where(known, options[misfit.argmin(axis=0), np.arange(401)], 0.4)
    assert misfit.min(axis=0).max() < 1e-9 and np.ptp(centres) > 0.05 and known[1:].all()
    if time != "independent":
        assert quadratic["comparator"][0] == pytest.approx(centres.mean(), abs=1e-9)
    assert absolute["comparator"][0] == pytest.approx(np.median(centres), abs=1e-9)
    np.testing.assert_allclose(absolute["dynamic_regret"], absolute["cumulative_loss"])
    assert "dynamic_regret" not in run_of("absolute", center=3)


def test_a_moving_vector_has_its_dynamic_regret(tmp_path):
    loss = {"kind": "linear", "time": "switching", "vector": [3, 4]}
    run = play(tmp_path, domain={"kind": "ball"}, loss=loss, rounds=40)
    np.testing.assert_allclose(run["dynamic_regret"], run["cumulative_loss"] + 5 * run["round"])


def test_the_adversary_follows_the_plays(tmp_path):
    loss = {"kind": "adversary", "memory": 5}
    run = play(tmp_path, domain={"kind": "ball", "dim": 3}, loss=loss, rounds=60)
    recent, total = np.zeros(3), np.zeros(3)
    for y, next_y, paid in zip(run["y"], run["y"][1:], run["loss"][1:]):
        recent += (y - recent) / 5
        total += recent / np.linalg.norm(recent)
        assert paid == pytest.approx(recent @ next_y / np.linalg.norm(recent), abs=1e-12)
    # The first vector is seeded: the least total is minus the length of `total` plus a unit vector.
    first = comparator_total(run) * run["comparator"] - total
    assert np.linalg.norm(first) == pytest.approx(1)
    assert first @ run["y"][0] == pytest.approx(run["loss"][0])
    assert run["reactive"] and not run["certificate_applies"]


@pytest.mark.parametrize("kind", ["linear", "quadratic", "absolute", "log-sum-exp"])
def test_the_resolved_job_gives_the_same_bits(tmp_path, kind):
    loss = {"kind": kind, "time": "drifting"}
    first = play(tmp_path, domain={"kind": "simplex", "dim": 5}, loss=loss, rounds=80, seed=3)
    assert len(first["job"]["loss"]["vector" if kind == "linear" else "center"]) == 5
    again = play(tmp_path, **first["job"])
    for name in ["y", "loss", "regret", "dynamic_regret", "comparator"]:
        np.testing.assert_array_equal(first[name], again[name])


def test_the_comparator_is_the_same_on_two_ranks(tmp_path):
    loss = {"kind": "absolute", "time": "drifting", "center": CENTER}
    job = {"domain": {"kind": "polytope", **BODIES["polytope"][0]}, "loss": loss, "rounds": 40}
    alone, shared = play(tmp_path, **job), play(tmp_path, ranks=2, ranks_per_run=2, **job)
    assert comparator_total(shared) == pytest.approx(comparator_total(alone), rel=1e-9)


@pytest.mark.parametrize(
    "keys, words",
    [
        (["loss.center=[1,2]"], ["loss.center has 2", "has 3"]),
        (["loss.weights=[1,2,3]", "loss.condition=5"], ["only one"]),
        (["loss.kind=max-affine", "loss.slopes=[[1,2]]"], ["rows of 2", "has 3"]),
        (["loss.kind=objective"], ["MPS"]),
        (["loss.kind=absolute", "algorithm.kind=adabco-smooth"], ["smooth"]),
    ],
)
def test_bad_keys_are_refused(tmp_path, keys, words):
    message = adabco("run", "domain.dim=3", *keys, "-o", tmp_path / "out.h5", status=2).stderr
    assert all(word in message for word in words), message


def test_a_negative_weight_is_refused(tmp_path):
    assert "loss.weights" in refusal(tmp_path, loss={"weights": [1, -1]})
