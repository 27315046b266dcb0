"""A large structured run gives the same bits on any number of threads."""
import numpy as np
import pytest
from single_runs import play

DIM = 70_001

BODIES = {kind: {"domain": {"kind": kind, "dim": DIM}} for kind in ("box", "ball", "simplex")}
BODIES["entropic"] = {**BODIES["box"], "barrier": {"kind": "entropic"}}
BODIES["product"] = {"domain": {"kind": "product", "parts": [{"kind": "ball", "dim": DIM}] * 2}}


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("algorithm", ["adabco-smooth", "adabco-auto"])
def test_numbers_do_not_depend_on_the_count(tmp_path, body, algorithm):
    job = dict(BODIES[body], algorithm={"kind": algorithm}, rounds=12)
    one, three = (
        play(tmp_path, loss={"kind": "quadratic"}, record={"every": 4}, threads=count, **job)
        for count in (1, 3)
    )
    assert (one["x"][-1] != one["x"][0]).mean() > 0.99
    for name in "x", "y", "regret", "eta", "delta", "bound":
        np.testing.assert_array_equal(one[name], three[name])


def test_a_review_of_the_step_does_not_depend_on_the_count(tmp_path):
    """adabco-auto reviews its path after every n / 16 steps."""
    job = dict(domain={"kind": "ball", "dim": 2**15}, loss={"kind": "linear"}, rounds=4200)
    one, two = (play(tmp_path, record={"every": 2100}, threads=count, **job) for count in (1, 2))
    for name in "x", "regret", "eta":
        np.testing.assert_array_equal(one[name], two[name])


def test_a_shared_round_on_the_box_is_the_textbook_one(tmp_path):
    job = dict(domain={"kind": "box", "dim": DIM}, loss={"kind": "linear"}, rounds=4)
    run = play(tmp_path, algorithm={"kind": "adabco-smooth"}, threads=2, **job)
    x, step = run["x"], (run["y"] - run["x"]) / run["delta"][:, None]
    dual = 2 * (1 + x**2) / (1 - x**2) ** 2 * step
    np.testing.assert_allclose((step * dual).sum(axis=1), 1, rtol=1e-9)
    estimates = (DIM * run["feedback"] / run["delta"])[:, None] * dual
    pull = run["eta"][:, None] * np.cumsum(estimates, axis=0)
    np.testing.assert_allclose(x[1:], (-pull / (1 + np.sqrt(1 + pull**2)))[:-1], atol=1e-15)
