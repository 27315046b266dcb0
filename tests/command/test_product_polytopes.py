"""Products with a polytope among their parts, each of which has a leader of its own."""
import signal

import h5py
import numpy as np
import pytest
from bodies import SHIFT, TRIANGLE, ball, box, cut_cube, image, product, setting, simplex
from harness import adabco
from histories import PLUGIN, assert_same, counted_rows, load
from probes import probe
from processes import started, wait_for
from single_runs import comparator_total, play
from sparse_models import grid

FLOW = {"kind": "flow", "order": 11}
DENSE = {"kind": "random-polytope", "dim": 30}


@pytest.mark.parametrize("start", [None, [0.2, 2, 0.5, -0.6]])
def test_the_iterates_follow_the_regularised_leader(tmp_path, start):
    """grad R(x) = grad R(x_1) - eta (the sum of the estimates), with R written out here."""
    rows, bounds = np.array(TRIANGLE["A"], float), np.array(TRIANGLE["b"])

    def derivatives(x):
        scaled = rows / (bounds - rows @ x[:2])[:, None]
        outward = 2 * x[2:] / (1 - x[2:] @ x[2:])
        hessian = np.zeros((4, 4))
        hessian[:2, :2] = scaled.T @ scaled
        hessian[2:, 2:] = 2 * np.eye(2) / (1 - x[2:] @ x[2:]) + np.outer(outward, outward)
        return np.r_[scaled.sum(axis=0), outward], hessian

    run = play(
        tmp_path,
        domain=product(TRIANGLE, ball(2)),
        loss={"kind": "linear", "vector": [1, -0.5, 0.3, 1]},
        algorithm={"kind": "saha-tewari", "step": 0.02, "radius": 0.5},
        geometry={"drift": 1},
        rounds=200,
        **({"start": start} if start else {}),
    )
    assert run["x"][0] == pytest.approx(start or [0.5, 1, 0, 0])
    expected = derivatives(run["x"][0])[0]
    for x, y, loss in zip(run["x"], run["y"], run["loss"]):
        gradient, hessian = derivatives(x)
        assert gradient == pytest.approx(expected, abs=1e-4)
        assert (y - x) @ hessian @ (y - x) == pytest.approx(0.5**2)
        expected = expected - 0.02 * 4 * loss * hessian @ (y - x) / 0.5**2


def test_like_parts_draw_independently_and_uniformly(tmp_path):
    domain = product(TRIANGLE, product(TRIANGLE, simplex(3)), TRIANGLE)
    algorithm = {"kind": "saha-tewari", "step": 1e-12, "radius": 0.5}
    run = play(tmp_path, domain=domain, loss="linear", algorithm=algorithm, rounds=6000)
    values, vectors = np.linalg.eigh(probe(setting(domain), "--at=center")["inverse_hessian"])
    units = 2 * (run["y"] - run["x"]) @ vectors[:, -8:] / np.sqrt(values[-8:])
    np.testing.assert_allclose(np.linalg.norm(units, axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(8 * units.T @ units / 6000, np.eye(8), atol=0.07)
    np.testing.assert_allclose((units**4).mean(axis=0), 3 / 8 / 10, rtol=0.15)


@pytest.mark.parametrize(
    "algorithm, loss, ranks",
    [
        ("adabco-auto", "linear", 1),
        ("adabco-auto", "quadratic", 1),
        ("adabco-lipschitz", "quadratic", 1),
    ]
    + [("adabco-auto", "quadratic", 2)],
)
def test_regret_and_certificate_are_those_of_one_dense_factor(path, algorithm, loss, ranks):
    domain = product({**DENSE, "dim": 5}, box(0, [1, 3]), ball(2))
    job = [
        setting(domain),
        f"algorithm={algorithm}",
        f"loss={loss}",
        "rounds=1000",
        "replicates=32",
    ]
    means = []
    for factor, group in (("auto", ranks), ("eigen", 1)):
        keys = [f"geometry.factor={factor}", f"ranks_per_run={group}"]
        adabco("run", *job, *keys, "-o", path, "--force", ranks=group if group > 1 else None)
        with h5py.File(path) as archive:
            runs = archive["runs"].values()
            means.append(np.mean([[r["regret"][-1], r["bound"][-1]] for r in runs], axis=0))
    assert means[0] == pytest.approx(means[1], rel=0.15)


def test_a_dense_part_is_factored_as_seldom_as_alone(tmp_path):
    polytope = {**DENSE, "dim": 100}
    alone, within = (
        play(tmp_path, domain=domain, loss="linear", rounds=3000)["factorizations"][-1]
        for domain in (polytope, product(ball(5), polytope))
    )
    assert 0 < within < 1.5 * alone


def test_a_large_sparse_part_stays_sparse(tmp_path):
    """A dense factor of this flow's 44,700 arcs would take 16 GB, and minutes to compute."""
    domain = product(ball(3), {**FLOW, "order": 150})
    run = play(tmp_path, domain=domain, loss="linear", rounds=20, record={"every": 5})
    supplies = grid(150) @ run["y"][:, 3:].T
    assert np.ptp(supplies, axis=1).max() < 1e-9 and np.ptp(run["y"], axis=0).min() > 0
    assert (np.linalg.norm(run["y"][:, :3], axis=1) < 1).all()


def test_learning_on_two_sparse_parts(tmp_path):
    order = 12
    cost = 1 - np.eye(order)
    birkhoff = {"kind": "birkhoff", "order": order}
    vector = np.r_[cost.ravel(), cost[::-1].ravel()]
    loss = {"kind": "linear", "vector": vector}
    run = play(tmp_path, domain=product(birkhoff, birkhoff), loss=loss, rounds=20_000)
    matrices = run["y"].reshape(-1, order, order)
    assert (matrices > 0).all() and abs(matrices.sum(axis=1) - 1).max() < 1e-9
    assert comparator_total(run) == pytest.approx(0, abs=1e-2)
    assert run["regret"][-1] < 0.5 * run["standing_regret"][-1]


def test_a_skinny_entropic_part_learns_as_a_round_one_does(tmp_path):
    regrets = []
    for aspect in (1, 1e6):
        polytope, inverse = image(cut_cube(), aspect, SHIFT)
        loss = {"kind": "linear", "vector": np.r_[0.4, -0.3, [1, 0.5, -0.3, 0.2] @ inverse]}
        domain = product(ball(2), polytope)
        run = play(tmp_path, domain=domain, barrier="entropic", loss=loss, rounds=1000)
        assert ((run["y"][:, 2:] - SHIFT) @ inverse.T @ cut_cube().T < 1 + 1e-8).all()
        assert run["regret"][-1] < 0.3 * run["standing_regret"][-1]
        regrets.append(run["regret"][-1])
    assert regrets[1] == pytest.approx(regrets[0], rel=0.3)


@pytest.mark.parametrize(
    "algorithm, ranks", [("adabco-auto", None), ("adabco-lipschitz", None), ("adabco-auto", 2)]
)
def test_a_resume_is_exact(path, tmp_path, algorithm, ranks):
    domain = product(box(0, [1, 3]), product(DENSE, ball(2)), FLOW)
    job = ["--plugin", PLUGIN, "loss.kind=scripted", setting(domain), f"algorithm={algorithm}"]
    job += ["rounds=400", "record.every=1", f"ranks_per_run={ranks or 1}"]
    adabco("run", *job, "-o", tmp_path / "whole.h5", ranks=ranks)
    slowly = ["loss.pause=0.004", "--checkpoint-every", 0.03]
    with started("run", *job, *slowly, "-o", path, ranks=ranks) as process:
        wait_for(lambda: counted_rows(path) >= 100)
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=60)
    assert process.returncode == 75
    adabco("resume", path, ranks=ranks)
    assert_same(load(path), load(tmp_path / "whole.h5"))
