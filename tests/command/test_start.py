"""The key `start`."""
import numpy as np
import pytest
from single_runs import play, refusal

START = [0.5, 0.3, 0.2]
DOMAINS = [
    {"kind": "box", "dim": 3},
    {"kind": "ball", "dim": 3},
    {"kind": "simplex", "dim": 3},
    {"kind": "l1-ball", "dim": 3, "radius": 2},
    {"kind": "random-polytope", "dim": 3, "facets": 10},
]


@pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: domain["kind"])
@pytest.mark.parametrize("barrier", ["log", "entropic", "universal"])
def test_a_leader_begins_there(tmp_path, domain, barrier):
    job = dict(domain=domain, barrier={"kind": barrier}, loss={"kind": "quadratic"}, rounds=5)
    run = play(tmp_path, algorithm={"kind": "adabco-smooth"}, start=START, **job)
    np.testing.assert_allclose(run["x"][0], START, atol=1e-7)
    np.testing.assert_allclose(run["x"][1], START, atol=0.2)


@pytest.mark.parametrize("kind", ["adabco-auto", "center", "ogd"])
def test_other_algorithms_begin_there(tmp_path, kind):
    job = dict(domain=DOMAINS[0], loss={"kind": "quadratic"}, rounds=5)
    run = play(tmp_path, algorithm={"kind": kind}, start=START, **job)
    np.testing.assert_allclose(run["x"][0], START, atol=1e-12)


@pytest.mark.parametrize("drift", [1, 1.25])
@pytest.mark.parametrize("as_polytope", [False, True])
def test_the_leader_and_certificate_of_a_tilted_barrier(tmp_path, as_polytope, drift):
    rows = {"kind": "polytope", "A": [[1], [-1]], "b": [1, 1]}
    job = dict(loss={"kind": "linear", "vector": [1]}, geometry={"drift": drift}, rounds=2000)
    domain = rows if as_polytope else {"kind": "box", "dim": 1}
    run = play(tmp_path, domain=domain, algorithm={"kind": "adabco-smooth"}, start=[0.9], **job)
    x, y, eta = run["x"][:, 0], run["y"][:, 0], run["eta"]
    estimates = run["feedback"] / (y - x)
    pull = eta * np.cumsum(estimates) - 2 * 0.9 / (1 - 0.9**2)
    leaders = -pull / (1 + np.sqrt(1 + pull**2))
    assert (abs(x[1:] - leaders[:-1]) <= 0.05 * (1 - leaders[:-1] ** 2)).all()
    against_the_best = np.cumsum(estimates * x) + abs(np.cumsum(estimates)) * (1 - 2 / 2000)
    assert (run["bound"] >= against_the_best).all()


@pytest.mark.parametrize(
    "domain, start, complaint",
    [
        (DOMAINS[0], [0.1, 0.2], "start has 2 numbers"),
        (DOMAINS[0], [0, 1, 0], "strictly inside"),
        (DOMAINS[2], [0.3, 0.3, 0.3], "from the domain's equalities"),
    ],
)
def test_a_bad_start_is_refused(tmp_path, domain, start, complaint):
    assert complaint in refusal(tmp_path, domain=domain, loss={"kind": "linear"}, start=start)
