"""What every rival promises: it learns, in any units, inside any body, from any start."""
import sys

import numpy as np
import pytest
from histories import load
from single_runs import launch, play, refusal

BANDIT = ["two-point", "pbgd", "pbgd-two-point", "luo-zhang-zhao", "online-newton", "l1-two-point"]
RIVALS = BANDIT + ["ogd", "adagrad", "ons", "eg"]


def sweep(directory, kinds, **job):
    launch(directory, {"sweep": {"algorithm.kind": kinds}, **job})
    return load(directory / "out.h5")


def mean_regrets(directory, kinds, **job):
    runs = sweep(directory, kinds, replicates=3, record={}, **job)
    return np.reshape([run["regret"][-1] for run in runs], (-1, 3)).mean(1)


@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_the_defaults_learn(tmp_path, noise):
    job = dict(loss={"noise": noise}, rounds=20000)
    kinds = ["center"] + [kind for kind in RIVALS if kind != "eg"]
    center, *others = mean_regrets(tmp_path, kinds, domain={"kind": "ball", "dim": 4}, **job)
    assert max(others) < center / 2, dict(zip(kinds[1:], others))
    center, eg = mean_regrets(
        tmp_path, ["center", "eg"], domain={"kind": "simplex", "dim": 4}, **job
    )
    assert eg < center / 2


@pytest.mark.parametrize("loss", ["quadratic", "absolute", "linear"])
def test_units_and_offsets_do_not_matter(tmp_path, loss):
    def points(scale=1.0, offset=0.0, size=1.0, shift=0.0):
        center = np.array([0.5, -0.2, 1.3]) * size + shift
        where = {"vector": [0.6, -0.3, 0.1]} if loss == "linear" else {"center": center}
        factor = scale / size ** (2 if loss == "quadratic" else 1)
        keys = {"kind": loss, "scale": factor, "offset": offset, "noise": 0.05 * scale, **where}
        domain = {"dim": 3, "lower": shift - size, "upper": shift + size}
        runs = sweep(tmp_path, RIVALS[:-1], domain=domain, loss=keys, rounds=60)
        return (np.array([run["y"] for run in runs]) - shift) / size

    plain = points()
    for change in {"scale": 1e-90}, {"scale": 1e90}, {"offset": 300}, {"size": 1e-5}, {"shift": 40}:
        errors = abs(points(**change) - plain).max((1, 2))
        assert errors.max() < 1e-5, (change, dict(zip(RIVALS, errors)))


def test_eg_ignores_the_scale(tmp_path):
    job = dict(domain={"kind": "simplex", "dim": 4}, algorithm={"kind": "eg"}, rounds=60)
    small, large = (
        play(tmp_path, loss={"scale": s}, **job)["y"] for s in (2.0**-300, 2.0**300)
    )
    np.testing.assert_allclose(small, large, atol=1e-9)


def ball(points, radius=1):
    return np.linalg.norm(points, axis=1) - radius


def simplex(points):
    return np.maximum(-points.min(1), abs(points.sum(1) - 1))


SIMPLEX, BALL = {"kind": "simplex", "dim": 3}, {"kind": "ball", "dim": 3}
ROWS = np.array([[-1, 0, 0], [0, -1, 0], [0, 0, -1], [1, 2, 30]])
BODIES = [
    (SIMPLEX, simplex),
    ({"kind": "ellipsoid", "axes": [1, 5, 0.1]}, lambda y: ball(y / [1, 5, 0.1])),
    ({"kind": "l1-ball", "dim": 3}, lambda y: abs(y).sum(1) - 1),
    (
        {"lower": [0, 1, 2], "upper": [1, 1, 4]},
        lambda y: (abs(y - [0.5, 1, 3]) - [0.5, 0, 1]).max(1),
    ),
    (
        {"kind": "polytope", "A": ROWS, "b": [0, 0, 0, 1]},
        lambda y: (y @ ROWS.T - [0, 0, 0, 1]).max(1),
    ),
    (
        {"kind": "birkhoff", "order": 3},
        lambda y: np.maximum(simplex(y.reshape(-1, 3)).reshape(-1, 3).max(1), simplex(y[:, ::3])),
    ),
    (
        {"kind": "product", "parts": [SIMPLEX, BALL]},
        lambda y: np.maximum(simplex(y[:, :3]), ball(y[:, 3:])),
    ),
    (
        {"kind": "intersection", "parts": [SIMPLEX, {**BALL, "radius": 0.8}]},
        lambda y: np.maximum(simplex(y), ball(y, 0.8)),
    ),
    (
        {"kind": "spectrahedron", "order": 2},
        lambda y: simplex(np.linalg.eigvalsh(y.reshape(-1, 2, 2))),
    ),
]


@pytest.mark.parametrize("domain, excess", BODIES, ids=[d.get("kind", "box") for d, _ in BODIES])
def test_every_play_is_inside(tmp_path, domain, excess):
    """The optimum is on the boundary, and the steps and radii are far too large."""
    wild = {"step_factor": 10, "radius_factor": 30}
    algorithms = [{"kind": kind, **keys} for kind in BANDIT for keys in ({}, wild)]
    algorithms += [{"kind": "pbgd", "directions": "signs", **wild}, "ons", "adagrad"]
    job = dict(domain=domain, loss={"kind": "linear", "noise": 0.01}, rounds=150)
    launch(tmp_path, {"sweep": {"algorithm": algorithms}, **job})
    for algorithm, run in zip(algorithms, load(tmp_path / "out.h5")):
        kind = algorithm if isinstance(algorithm, str) else algorithm["kind"]
        points = np.r_[run["y"], 2 * run["x"] - run["y"]] if "two-point" in kind else run["y"]
        assert excess(points).max() < 1e-12, algorithm


def test_they_begin_at_the_start(tmp_path):
    for domain, start in (SIMPLEX, [0.5, 0.3, 0.2]), (
        {"kind": "l1-ball", "dim": 3},
        [0.3, -0.2, 0],
    ):
        for kind, run in zip(RIVALS, sweep(tmp_path, RIVALS, domain=domain, start=start, rounds=3)):
            np.testing.assert_allclose(run["x"][0], start, atol=1e-7, err_msg=kind)


def test_a_program_that_declares_nothing(tmp_path):
    code = "import sys\nfor line in sys.stdin: print(7 + abs(float(line.split()[-1]) - 0.6))"
    loss = {"kind": "external", "command": [sys.executable, "-uc", code]}
    kinds = [kind for kind in BANDIT if kind != "luo-zhang-zhao"]
    for kind, run in zip(kinds, sweep(tmp_path, kinds, domain={"dim": 2}, loss=loss, rounds=1000)):
        assert run["cumulative_loss"][-1] - 7000 < 300, kind
    assert "Lipschitz" in refusal(tmp_path, loss=loss, algorithm={"kind": "luo-zhang-zhao"})


@pytest.mark.parametrize(
    "algorithm, loss, words",
    [
        ({"kind": "eg"}, "linear", "eg needs a simplex or an l1-ball, not a box"),
        ({"kind": "l1-two-point", "map": "entropy"}, "linear", "algorithm.map"),
        ({"kind": "ons", "schedule": "textbook"}, "linear", "algorithm.exp_concavity"),
        ({"kind": "luo-zhang-zhao", "rule": "smooth"}, "absolute", "kinks"),
        ({"kind": "pbgd", "radius": 1}, "linear", "inner radius"),
        ({"kind": "pbgd", "bound": 1}, "linear", "printed"),
    ],
)
def test_refusals(tmp_path, algorithm, loss, words):
    assert words in refusal(tmp_path, algorithm=algorithm, loss={"kind": loss})


def test_the_summary_of_a_large_grid_is_short(tmp_path):
    grid = {"algorithm.step_factor": list(range(1, 202))}
    done = launch(tmp_path, {"algorithm": "pbgd", "rounds": 2, "sweep": grid})
    assert "201 configurations" in done.stdout and len(done.stdout.splitlines()) < 5


@pytest.mark.parametrize("domain", [BALL, {"kind": "random-polytope", "dim": 3, "facets": 9}])
def test_two_ranks_project_as_one_does(tmp_path, domain):
    job = dict(domain=domain, loss={"kind": "linear", "time": "independent"}, rounds=40)
    alone = play(tmp_path, algorithm="ons", **job)
    shared = play(tmp_path, ranks=2, ranks_per_run=2, algorithm="ons", **job)
    np.testing.assert_allclose(shared["x"], alone["x"], atol=1e-9)


def test_online_newton_learns_along_a_long_body(tmp_path):
    job = dict(domain={"kind": "ellipsoid", "axes": [1e-3, 1, 1e3]}, loss="linear", rounds=2000)
    center, newton = mean_regrets(tmp_path, ["center", "online-newton"], **job)
    assert newton < center / 5
