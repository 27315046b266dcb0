"""Products, intersections, the spectrahedron and boxes with fixed coordinates."""
import shutil
import signal

import h5py
import numpy as np
import pytest
from bodies import TRIANGLE, ball, box, intersection, product, setting, simplex, spectrahedron
from harness import adabco
from histories import PLUGIN, assert_same, counted_rows, load
from probes import at, probe
from processes import started, wait_for
from scipy.optimize import brentq, minimize
from single_runs import comparator_total, play, refusal

BARRIERS = ["log", "entropic", "universal"]


def wave(dim):
    return np.sin(1 + 2.4 * np.arange(dim))


def in_simplex(points):
    return (points > 0).all() and np.allclose(points.sum(axis=1), 1, rtol=0, atol=1e-12)


def learn(tmp_path, domain, vector, least):
    """The plays of the default algorithm on a linear loss, whose minimum is known."""
    rounds = 20_000
    run = play(tmp_path, domain=domain, loss={"kind": "linear", "vector": vector}, rounds=rounds)
    assert comparator_total(run) / rounds == pytest.approx(least, abs=1e-9)
    assert 0 <= run["comparator_gap"] < 1e-8 * rounds
    assert run["regret"][-1] < 0.3 * rounds * (run["x"][0] @ vector - least)
    return run["y"]


def test_learning_on_simplex_times_ball(tmp_path):
    v = wave(18)
    plays = learn(tmp_path, product(simplex(10), ball(8)), v, v[:10].min() - np.linalg.norm(v[10:]))
    assert in_simplex(plays[:, :10]) and (np.linalg.norm(plays[:, 10:], axis=1) < 1).all()


def test_learning_on_simplex_within_ball(tmp_path):
    def weights(level):  # the optimality conditions
        return np.maximum(level - v, 0) / np.maximum(level - v, 0).sum()

    v = wave(10)
    best = weights(brentq(lambda level: np.linalg.norm(weights(level)) - 0.5, v.min() + 1e-6, 100))
    assert (best == 0).any()
    plays = learn(tmp_path, intersection("simplex", ball(10, 0.5)), v, v @ best)
    assert in_simplex(plays) and (np.linalg.norm(plays, axis=1) < 0.5).all()


def test_learning_on_the_spectrahedron(tmp_path):
    cost = np.random.default_rng(1).normal(size=(12, 12))
    least = np.linalg.eigvalsh(cost + cost.T)[0] / 2
    plays = learn(tmp_path, spectrahedron(12), cost.ravel(), least).reshape(-1, 12, 12)
    assert (plays == plays.transpose(0, 2, 1)).all() and in_simplex(np.linalg.eigvalsh(plays))


def test_a_portfolio_on_the_simplex_cut_by_a_risk_ellipsoid(tmp_path):
    rng = np.random.default_rng(2)
    returns = rng.normal([0, 0.002, 0.004, 0.02], [0.01, 0.02, 0.03, 0.08], (600, 4))
    returns += rng.normal(0, 0.01, (600, 1))
    np.savetxt(tmp_path / "r.csv", 1 + returns, delimiter=",", header="a,b,c,d", comments="")
    risk = np.cov(returns.T) / 0.02**2
    domain = intersection("simplex", {"kind": "ellipsoid", "matrix": (risk + risk.T) / 2})
    run = play(tmp_path, domain=domain, loss={"kind": "portfolio", "file": "r.csv"})
    assert in_simplex(run["y"]) and (np.einsum("ti,ij,tj->t", run["y"], risk, run["y"]) < 1).all()
    limits = [
        {"type": "eq", "fun": lambda x: x.sum() - 1},
        {"type": "ineq", "fun": lambda x: 1 - x @ risk @ x},
    ]
    best = minimize(
        lambda x: -np.log1p(returns @ x).sum(),
        [0.7, 0.1, 0.1, 0.1],
        bounds=[(0, 1)] * 4,
        constraints=limits,
        tol=1e-13,
    )
    assert best.x @ risk @ best.x == pytest.approx(1)
    assert comparator_total(run) == pytest.approx(best.fun, abs=1e-6)


@pytest.mark.parametrize("barrier", BARRIERS)
def test_a_products_barrier_is_the_sum_of_its_parts(barrier):
    parts = [simplex(3), {"kind": "l1-ball", "dim": 2}, TRIANGLE, ball(2, 3)]
    points = [[0.2, 0.1, 0.7], [0.5, -0.3], [0.2, 2], [1, 2]]
    alone = [probe(setting(part), f"barrier={barrier}", at(x)) for part, x in zip(parts, points)]
    nested = product(product(*parts[:2]), *parts[2:])
    whole = probe(setting(nested), f"barrier={barrier}", at(np.concatenate(points)))
    for key in ("value", "nu", "intrinsic_dim"):
        assert whole[key] == pytest.approx(sum(part[key] for part in alone), rel=1e-9)
    assert whole["gradient"] == pytest.approx(
        sum((part["gradient"] for part in alone), []), rel=1e-8
    )
    assert np.array(whole["inverse_hessian"])[3:5, 3:5] == pytest.approx(
        np.array(alone[1]["inverse_hessian"])
    )
    assert not np.array(whole["inverse_hessian"])[3:5, 5:].any()


@pytest.mark.parametrize("barrier, weight", [("log", 1), ("universal", 2)])
def test_the_spectrahedrons_barrier_is_the_log_determinant(barrier, weight):
    x = np.array([[0.5, 0.1, -0.2], [0.1, 0.2, 0], [-0.2, 0, 0.3]])
    found = probe(setting(spectrahedron(3)), f"barrier={barrier}", at(x.ravel()))
    inverse = np.linalg.inv(x)
    assert found["value"] == pytest.approx(-weight * np.linalg.slogdet(3 * x)[1])
    assert found["gradient"] == pytest.approx(
        weight * (np.trace(inverse) * np.eye(3) / 3 - inverse).ravel()
    )
    symmetric = (np.einsum("ik,jl->ijkl", x, x) + np.einsum("il,jk->ijkl", x, x)).reshape(9, 9) / 2
    square = (x @ x).ravel()
    expected = symmetric - np.outer(square, square) / np.trace(x @ x)
    np.testing.assert_allclose(found["inverse_hessian"], expected / weight, atol=1e-14)


BODIES = {
    "product": product(simplex(3), box([0, 1], [2, 1]), TRIANGLE, spectrahedron(2)),
    "intersection": intersection(simplex(4), box([0.3, 0.1, 0, 0], [1, 0.1, 1, 1]), ball(4, 0.7)),
    "nested": intersection(product(simplex(2), TRIANGLE), {"kind": "l1-ball", "radius": 1.5}),
    "spectrahedron": spectrahedron(4),
    "matrices": intersection(spectrahedron(2), box(0.1, 0.8)),
    "fixed": box([0, 1, 2, -3], [1, 1, 4, -3]),
}


@pytest.mark.parametrize("name", BODIES)
def test_the_check_passes(name):
    barriers = {
        "product": ["log", "universal"],
        "spectrahedron": ["log", "universal"],
        "fixed": BARRIERS,
    }.get(name, ["log"])
    losses = "sweep.loss=[linear, quadratic, absolute]"
    adabco("check", setting(BODIES[name]), f"sweep.barrier={barriers}", losses, "rounds=5")


@pytest.mark.parametrize(
    "domain", [product(simplex(3), ball(2), spectrahedron(2)), BODIES["fixed"], spectrahedron(3)]
)
def test_steps_are_uniform_on_the_dikin_ellipsoid(tmp_path, domain):
    """With a tiny step the iterate stays where the Hessian is known."""
    run = play(
        tmp_path,
        domain=domain,
        loss="linear",
        algorithm={"kind": "saha-tewari", "step": 1e-12, "radius": 0.5},
        rounds=4000,
    )
    local = probe(setting(domain), "--at=center")
    inverse, n = np.array(local["inverse_hessian"]), local["intrinsic_dim"]
    values, vectors = np.linalg.eigh(inverse)
    units = (run["y"] - run["x"]) / run["delta"][:, None] @ vectors[:, -n:] / np.sqrt(values[-n:])
    np.testing.assert_allclose(np.linalg.norm(units, axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(n * units.T @ units / 4000, np.eye(n), atol=0.07)
    np.testing.assert_allclose((units**4).mean(axis=0), 3 / n / (n + 2), rtol=0.15)


def test_a_quadratics_comparator_is_the_projection_onto_the_spectrahedron(tmp_path):
    center = np.random.default_rng(3).normal(size=(4, 4))
    values, vectors = np.linalg.eigh((center + center.T) / 2)
    level = brentq(lambda t: np.maximum(values - t, 0).sum() - 1, -9, 9)
    nearest = vectors * np.maximum(values - level, 0) @ vectors.T
    for algorithm in ("adabco-smooth", "ogd"):
        run = play(
            tmp_path,
            domain=spectrahedron(4),
            loss={"kind": "quadratic", "center": center.ravel()},
            algorithm=algorithm,
            rounds=300,
        )
        np.testing.assert_allclose(run["comparator"], nearest.ravel(), atol=1e-6)
    np.testing.assert_allclose(run["x"][-1], nearest.ravel(), atol=0.02)


@pytest.mark.parametrize("barrier", BARRIERS)
def test_fixed_coordinates_never_move(tmp_path, barrier):
    loss = {"kind": "quadratic", "center": [2, 0, 3, 0]}
    for factor in ("auto", "eigen"):
        run = play(
            tmp_path,
            domain=BODIES["fixed"],
            barrier=barrier,
            loss=loss,
            geometry={"factor": factor},
            rounds=2000,
        )
        assert (run["y"][:, [1, 3]] == [1, -3]).all() and (run["x"][:, [1, 3]] == [1, -3]).all()
        assert (abs(run["y"][:, [0, 2]] - [0.5, 3]) < [0.5, 1]).all()
        assert list(run["comparator"]) == [1, 1, 3, -3]
        np.testing.assert_allclose(run["x"][-1], run["comparator"], atol=0.1)


@pytest.mark.parametrize(
    "domain",
    [
        box([0, 1] * 10_000, 1),
        product(simplex(50_000), *[ball(500)] * 100),
        spectrahedron(200),
        intersection(simplex(20_000), ball(20_000, 0.1)),
    ],
    ids=["fixed", "product", "spectrahedron", "intersection"],
)
def test_large_bodies_need_no_dense_factor(tmp_path, domain):
    run = play(tmp_path, domain=domain, loss="linear", rounds=10, record={"every": 10})
    assert run["job"]["geometry"]["factor"] == "structured" and run["regret"][-1] > 0
    assert run["comparator_gap"] < 1e-7


@pytest.mark.parametrize(
    "domain", [BODIES["product"], BODIES["nested"], spectrahedron(2), spectrahedron(40)]
)
def test_two_ranks_play_the_same_points(tmp_path, domain):
    job = dict(
        domain=domain, loss="quadratic", algorithm="adabco-smooth", geometry={"drift": 1}, rounds=30
    )
    one, two = (play(tmp_path, ranks=ranks, ranks_per_run=ranks, **job) for ranks in (1, 2))
    assert two["job"]["ranks_per_run"] == 2
    np.testing.assert_allclose(two["y"], one["y"], atol=1e-7)


@pytest.mark.parametrize(
    "name, barrier",
    [("product", "log"), ("nested", "log"), ("spectrahedron", "log"), ("fixed", "entropic")],
)
def test_a_resume_is_exact(path, tmp_path, name, barrier):
    job = [
        "--plugin",
        PLUGIN,
        "loss.kind=scripted",
        setting(BODIES[name]),
        f"barrier={barrier}",
        "rounds=300",
        "record.every=1",
    ]
    adabco("run", *job, "-o", tmp_path / "whole.h5")
    with started(
        "run", *job, "loss.pause=0.003", "--checkpoint-every", 0.03, "-o", path
    ) as process:
        wait_for(lambda: counted_rows(path) >= 50)
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=60)
    assert process.returncode == 75
    adabco("resume", path)
    assert_same(load(path), load(tmp_path / "whole.h5"))


def test_unequal_widths_leave_a_spectrahedron_in_a_product_cheap(tmp_path):
    domain = product(spectrahedron(30), box(0, [1, 50]))
    run = play(tmp_path, domain=domain, loss="absolute", rounds=60, record={"every": 60})
    assert run["job"]["geometry"]["factor"] == "structured"


def test_a_polytope_in_a_product_keeps_its_factor(tmp_path):
    """A test of the distance from the last factor's point would renew it in most rounds."""
    domain = product({"kind": "random-polytope", "dim": 200}, ball(2))
    run = play(tmp_path, domain=domain, loss="linear", rounds=600)
    assert run["factorizations"][-1] < 0.4 * 600
    assert (np.linalg.norm(run["y"][:, 200:], axis=1) < 1).all()


def test_a_parts_keys_can_be_set_and_swept(path):
    domain = product(simplex(2), intersection(ball(2), {"kind": "box"}))
    sweep = "sweep.domain.parts.1.parts.0.radius=[0.5, 9]"
    done = adabco(
        "run",
        setting(domain),
        "domain.parts.0.dim=3",
        sweep,
        "loss={kind: linear, vector: 1}",
        "rounds=9",
        "-o",
        path,
    )
    corners = np.array([run["comparator"][3:] for run in load(path)])
    np.testing.assert_allclose(corners, [[-(0.125**0.5)] * 2, [-1, -1]], atol=1e-6)
    assert "domain.parts.1.parts.0.radius" in done.stdout
    adabco("verify", path)


def test_a_parts_file_is_an_input_of_the_archive(tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "t.ine").write_text("H-representation\nbegin\n3 3 real\n0 1 0\n0 0 1\n3 -2 -1\nend\n")
    run = play(
        folder,
        domain=intersection({"kind": "polytope", "file": "t.ine"}, "ball"),
        loss={"kind": "linear", "vector": [1, -1]},
        rounds=9,
    )
    assert run["comparator"] == pytest.approx([0, 1], abs=1e-6)
    adabco("verify", folder / "out.h5", cwd="/")
    moved = shutil.move(folder, tmp_path / "moved")
    adabco("verify", moved / "out.h5", cwd="/")
    (moved / "t.ine").write_text("H-representation\nbegin\n3 3 real\n0 1 0\n0 0 1\n1 -2 -1\nend\n")
    assert "t.ine" in adabco("verify", moved / "out.h5", status=2).stderr


def test_a_barriers_keys_reach_the_parts_that_have_them(path):
    job = [setting(product(TRIANGLE, ball(2))), "barrier=entropic", "rounds=30", "-o", path]
    adabco("run", *job, "barrier.method=sampled")
    with h5py.File(path) as archive:
        assert archive["runs/000000"].attrs["approximate"]
    adabco("verify", path)
    assert "barrier.metod" in adabco("run", *job, "--force", "barrier.metod=exact", status=2).stderr


def test_a_sampled_parts_ellipsoid_stays_inside(tmp_path):
    barrier = {"kind": "entropic", "method": "sampled", "samples": 1024}
    algorithm = {"kind": "saha-tewari", "step": 0.01, "radius": 0.99}
    run = play(
        tmp_path,
        domain=product(ball(1), TRIANGLE),
        barrier=barrier,
        loss="linear",
        algorithm=algorithm,
        rounds=600,
    )
    assert (run["y"][:, 1:] @ np.transpose(TRIANGLE["A"]) < TRIANGLE["b"]).all()


def test_a_products_eigenvectors_are_those_of_its_parts(tmp_path):
    domain = product(box([0, 1, 0], [2, 1, 6]), simplex(2))
    algorithm = {"kind": "scrible", "step": 1e-12, "radius": 0.5}
    run = play(tmp_path, domain=domain, loss="linear", algorithm=algorithm, rounds=100)
    steps = np.unique(abs(2 * (run["y"] - run["x"])).round(8), axis=0)
    expected = np.array([[0, 0, 0, 0.5, 0.5], [0, 0, 3, 0, 0], [1, 0, 0, 0, 0]]) / np.sqrt(2)
    np.testing.assert_allclose(steps, expected, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_thin_overlap_is_found(unit):
    lens = [
        {"kind": "ellipsoid", "axes": unit, "center": [side * unit * (1 - 1e-7), 0]}
        for side in (-1, 1)
    ]
    center = probe(setting(intersection(*lens, box(-unit, 3 * unit))), "--at=center")["x"]
    assert (abs(np.array(center)) < [1e-7 * unit, 1e-3 * unit]).all()


@pytest.mark.parametrize(
    "domain, message",
    [
        (intersection(simplex(4), ball(4, 0.49)), "is empty"),
        (intersection(TRIANGLE, box(5, 6)), "is empty"),
        (
            intersection(box([0, 1], [2, 1]), box([0, 2], [2, 2])),
            "equalities of its parts contradict",
        ),
        (intersection(simplex(4), ball(4, 0.5)), "is flat"),
        (intersection(box([0, 0], 1), box([1, 0], 2)), "is flat"),
        (intersection(TRIANGLE, box([-1, 0], [0, 1])), "is flat"),
        (intersection(simplex(2), box([0, 0.5], [1, 0.5])), "single point"),
        (intersection(simplex(4), ball(3)), "part 0 (simplex) has 4 and part 1 (ball) has 3"),
        (product(simplex(4), {"kind": "ball", "radios": 2}), "in domain.parts.1"),
        (product("simplex", "bal"), "ball"),
        (product(), "must be a list of domains"),
        ({"kind": "product"}, "domain.parts is missing"),
        ({**product("ball"), "parts.1.dim": 3}, "numbered from 0 to 0"),
        (product(product(product(product(product(product("ball")))))), "5 levels"),
        (box(1, 1), "single point"),
    ],
)
def test_refusals_name_the_cause(tmp_path, domain, message):
    assert message in refusal(tmp_path, domain=domain)


@pytest.mark.parametrize("name", ["intersection", "spectrahedron"])
def test_a_barrier_that_has_no_formula_is_refused(tmp_path, name):
    message = refusal(tmp_path, domain=BODIES[name], barrier="entropic")
    assert f"'entropic' is not defined on this kind of domain ({name})" in message
