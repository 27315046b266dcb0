"""The user's own quadratic, linear losses from a file, the L2 term, shuffling and wealth."""

import subprocess
import time

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import adabco, command_line
from scipy.optimize import minimize
from single_runs import comparator_total, launch, play, refusal

RANDOM = np.random.default_rng(11)
ROOT = RANDOM.normal(size=(2, 4))
Q, B = ROOT.T @ ROOT, RANDOM.normal(size=4)
ROWS = RANDOM.normal(size=(30, 3))
SIGNS = np.sign(RANDOM.normal(size=30))
RATIOS = np.exp(ROWS / 20)


def least_on_box(total, dim):
    return minimize(total, np.zeros(dim), bounds=[(-1, 1)] * dim, method="SLSQP", tol=1e-14).fun


@pytest.mark.parametrize("algorithm", ["adabco-auto", "adabco-smooth", "ogd"])
@pytest.mark.parametrize("center", [None, [3, 0, 0.5, -1]])
def test_a_singular_matrix_and_a_linear_term(tmp_path, algorithm, center):
    keys = {"center": center} if center else {}
    run = play(
        tmp_path, loss={"matrix": Q, "linear": B, **keys}, algorithm={"kind": algorithm}, rounds=50
    )

    def loss(x):
        return (x - (center or 0)) @ Q @ (x - (center or 0)) / 2 + B @ x

    np.testing.assert_allclose(run["loss"], [loss(y) for y in run["y"]], atol=1e-10)
    assert comparator_total(run) / 50 == pytest.approx(least_on_box(loss, 4), abs=1e-8)


def test_a_matrix_from_pandas_with_few_digits(tmp_path):
    names = list("abcd")
    pd.DataFrame(Q, names, names).to_csv(tmp_path / "q.csv", float_format="%.7g")
    run = play(tmp_path, loss={"file": "q.csv", "center": 0.2}, rounds=50)
    expected = [(y - 0.2) @ Q @ (y - 0.2) / 2 for y in run["y"]]
    np.testing.assert_allclose(run["loss"], expected, atol=1e-5)
    assert comparator_total(run) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    "loss, words",
    [
        ({"matrix": [[1, 2], [2, 1]]}, "not convex"),
        ({"matrix": [[1, 0], [0, -1e-12]]}, "not convex"),
        ({"matrix": [[0, 1e-9], [1e-9, 1]]}, "not convex"),
        ({"matrix": [[1, 0.5], [0, 1]]}, "not symmetric"),
        ({"matrix": [[1, 0, 0], [0, 1, 0]]}, "square"),
        ({"matrix": [[1]], "weights": 2}, "only one"),
        ({"kind": "linear", "shuffle": True}, "loss.file"),
    ],
)
def test_wrong_keys_are_refused(tmp_path, loss, words):
    assert words in refusal(tmp_path, loss=loss)


FORMULAS = {
    "linear": lambda z, y: z,
    "logistic": lambda z, y: np.logaddexp(0, -y * z),
    "squared": lambda z, y: (z - y) ** 2 / 2,
}


def write_rows(directory, kind):
    frame = pd.DataFrame(ROWS, columns=list("abc"))
    (frame if kind == "linear" else frame.assign(y=SIGNS)).to_csv(directory / "data", index=False)
    return {"kind": kind, "file": "data"}


@pytest.mark.parametrize("kind", FORMULAS)
@pytest.mark.parametrize("l2", [0, 0.4])
def test_rows_with_and_without_an_l2_term(tmp_path, kind, l2):
    run = play(tmp_path, loss={**write_rows(tmp_path, kind), "l2": l2}, rounds=70)
    rows = np.arange(70) % 30

    def losses(x):
        return FORMULAS[kind]((ROWS[rows] * x).sum(-1), SIGNS[rows]) + l2 * (x**2).sum(-1) / 2

    np.testing.assert_allclose(run["loss"], losses(run["y"]), atol=1e-12)
    assert comparator_total(run) == pytest.approx(
        least_on_box(lambda x: losses(x).sum(), 3), abs=1e-7
    )
    assert run["strong_convexity"] == l2


@pytest.mark.parametrize("kind", [*FORMULAS, "hinge", "quadratic"])
def test_the_declared_constants_pass_the_audit(tmp_path, kind):
    own = {"matrix": Q + np.eye(4) / 3, "linear": B, "time": "bursts"}
    loss = own if kind == "quadratic" else {**write_rows(tmp_path, kind), "l2": 0.4}
    launch(tmp_path, {"loss": loss, "rounds": 40})
    adabco("check", tmp_path / "job.yaml")


@pytest.mark.parametrize("sparse", [False, True])
def test_shuffling_keeps_rows_whole_and_follows_the_replicate(tmp_path, sparse):
    """At the point (1, 1), row k has the loss k^2 / 2."""
    lines = [f"{2 * k} {k % 2 + 1}:{k}" if sparse else f"{2 * k},{k},0" for k in range(1, 31)]
    (tmp_path / "data").write_text("\n".join(lines))
    keys = {} if sparse else {"label": "1", "ignore": "none"}
    loss = {"kind": "squared", "file": "data", "shuffle": True, **keys}
    job = {"loss": loss, "domain": {"lower": 0, "upper": 2}, "algorithm": {"kind": "center"}}
    launch(tmp_path, {**job, "replicates": 2, "sweep": {"rounds": [30, 60]}})
    with h5py.File(tmp_path / "out.h5") as archive:
        first, second, longer, _ = [
            np.sqrt(2 * run["loss"][()]) for run in archive["runs"].values()
        ]
    assert sorted(first) == sorted(second) == list(range(1, 31))
    assert (first != second).sum() > 20 and (first != sorted(first)).sum() > 20
    assert list(longer) == 2 * list(first)


@pytest.mark.parametrize("keys", [{}, {"scale": 3, "offset": 1, "noise": 0.1, "l2": 1}])
def test_wealth_is_the_product_of_the_growths(tmp_path, keys):
    np.savetxt(tmp_path / "data", RATIOS)
    loss = {"kind": "portfolio", "file": "data", "values": "relatives", **keys}
    run = play(tmp_path, loss=loss)
    np.testing.assert_allclose(run["wealth"], (RATIOS * run["y"]).sum(1).cumprod(), rtol=1e-13)
    assert "wealth" in adabco("inspect", tmp_path / "out.h5").stdout


@pytest.mark.parametrize("column", ["wealth", "path_length"])
def test_running_totals_survive_an_interruption(tmp_path, column):
    np.savetxt(tmp_path / "data", np.r_[RATIOS, 1 / RATIOS] ** 0.01)
    portfolio = {"kind": "portfolio", "file": "data", "values": "relatives"}
    loss = portfolio if column == "wealth" else {"time": "independent"}
    job = {"loss": loss, "algorithm": {"kind": "fkm"}, "rounds": 3 * 10**6, "record": {}}
    whole = play(tmp_path, **job)
    process = subprocess.Popen(
        command_line("run", tmp_path / "job.yaml", "-o", tmp_path / "cut.h5")
    )
    while process.poll() is None and not (tmp_path / "cut.h5").exists():
        time.sleep(0.002)
    time.sleep(0.03)
    process.terminate()
    assert process.wait() == 75
    adabco("resume", tmp_path / "cut.h5")
    with h5py.File(tmp_path / "cut.h5") as archive:
        assert list(archive["runs/000000"][column]) == list(whole[column])


def test_wealth_comes_back_from_beyond_the_range_of_numbers(tmp_path):
    np.savetxt(tmp_path / "data", [[1e3, 1e3]] * 200 + [[1e-3, 1e-3]] * 200)
    loss = {"kind": "portfolio", "file": "data", "values": "wandering-relatives"}
    run = play(tmp_path, loss=loss, algorithm={"kind": "two-point", "step": 0.1, "radius": 0.01})
    assert np.isfinite(run["wealth"]).all() and run["wealth"][-1] == pytest.approx(1)
