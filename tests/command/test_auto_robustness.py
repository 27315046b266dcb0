"""adabco-auto with unequal units, bad conditioning, near kinks and loose constants."""
import sys

import numpy as np
import pytest
from data_files import CASES
from harness import SHARED, adabco, needs_shared
from histories import load
from single_runs import play

# usage: POWER WIDTH...; the loss on the box [0, WIDTH] is the same in every choice of units.
SCALED_LOSS = """
import sys
power, *widths = map(float, sys.argv[1:])
for line in sys.stdin:
    z = [float(word) / width - 0.3 for word, width in zip(line.split(), widths)]
    print(abs(z[0] + z[1]) ** power + abs(z[1] - 0.4) ** power + abs(z[2]) ** power, flush=True)
"""


def mean_regret(directory, *keys):
    adabco("run", *keys, "-o", directory / "out.h5", "--force")
    return np.mean([run["regret"][-1] for run in load(directory / "out.h5")])


def external(directory, rounds, domain, *arguments, **constants):
    loss = {"kind": "external", "command": [sys.executable, *map(str, arguments)], **constants}
    return play(directory, rounds=rounds, domain=domain, loss=loss)


@pytest.mark.parametrize("power", [1, 2])
def test_units_do_not_change_the_points_played(tmp_path, power):
    def run(widths):
        domain = {"kind": "box", "lower": 0, "upper": widths}
        return external(tmp_path, 2000, domain, "-c", SCALED_LOSS, power, *widths)

    widths = [1e-3, 7, 1e4]
    plain, stretched = run([1, 1, 1]), run(widths)
    np.testing.assert_allclose(stretched["y"][:60] / widths, plain["y"][:60], atol=1e-3)
    assert 1 / 1.5 < stretched["cumulative_loss"][-1] / plain["cumulative_loss"][-1] < 1.5


def test_a_kinked_loss_in_unequal_units(tmp_path):
    sweep = "sweep.rounds=[10000]", "sweep.algorithm.kind=[adabco-auto]"
    assert mean_regret(tmp_path, CASES / "unequal_units.yaml", *sweep) < 16


def test_a_smooth_external_loss_in_unequal_units(tmp_path):
    domain = {"kind": "box", "lower": 0, "upper": [1, 100]}
    run = external(tmp_path, 5000, domain, CASES / "unequal_units.py", 1, 100)
    assert run["cumulative_loss"][-1] < 5
    np.testing.assert_allclose(run["x"][-1], [0.3, 70], rtol=0.01)


def test_a_badly_conditioned_loss(tmp_path):
    run = external(tmp_path, 20000, {"dim": 3}, CASES / "ill_conditioned.py", 1000)
    assert np.linalg.norm(run["x"][-1] - [0.3, -0.5, 0.5]) < 0.05


@pytest.mark.parametrize(
    "keys, most", [(["domain.lower=0", "domain.upper=1000"], 4e4), (["loss.temperature=1e-5"], 80)]
)
def test_a_nearly_kinked_loss_with_a_loose_smoothness(tmp_path, keys, most):
    assert mean_regret(tmp_path, "domain.dim=3", "loss=log-sum-exp", "replicates=4", *keys) < most


def test_loose_constants_change_only_the_certificate(tmp_path):
    arguments = 500, {"dim": 3}, CASES / "ill_conditioned.py", 1
    tight = external(tmp_path, *arguments, smoothness=2, loss_bound=7)
    loose = external(tmp_path, *arguments, smoothness=1e9, loss_bound=1e9)
    assert (tight["y"] == loose["y"]).all()
    assert tight["cumulative_loss"][-1] < tight["bound"][-1] < loose["bound"][-1]


@needs_shared
def test_noise_that_grows_with_the_distance_from_the_start(tmp_path):
    keys = ["domain={kind: ball, radius: 100}", "loss.kind=logistic", "rounds=100000"]
    keys += [f"loss.file={SHARED / 'data/libsvm/heart_scale'}", "replicates=4"]
    assert mean_regret(tmp_path, *keys) < mean_regret(tmp_path, *keys, "algorithm.kind=center")


def test_the_horizon_does_not_change_the_points_played(tmp_path):
    job = dict(domain={"dim": 5}, loss={"kind": "max-affine", "noise": 0.1})
    short, long = (play(tmp_path, rounds=rounds, **job)["y"] for rounds in (200, 900))
    assert (short == long[:200]).all()


def test_a_constant_loss_leaves_the_iterate_alone(tmp_path):
    code = "import sys\nfor line in sys.stdin: print(7, flush=True)"
    run = external(tmp_path, 300, {"dim": 3}, "-c", code)
    assert not run["x"].any()


def test_no_seed_goes_astray_on_a_small_simplex(tmp_path):
    keys = ["domain={kind: simplex, dim: 10}", "rounds=20000", "replicates=8", "seed=2"]
    standing = mean_regret(tmp_path, *keys, "algorithm.kind=center")
    assert mean_regret(tmp_path, *keys) < 0.005 * standing


def test_an_optimum_far_along_a_very_thin_body(tmp_path):
    axes = np.linalg.qr(np.random.default_rng(1).normal(size=(8, 8)))[0]
    halves = np.geomspace(1, 1e-6, 8)
    domain = {"kind": "polytope", "A": np.vstack([axes, -axes]), "b": np.r_[halves, halves]}
    run = play(tmp_path, rounds=2000, domain=domain, loss={"center": 0.7 * axes[0], "noise": 0.01})
    assert run["regret"][-1] < 0.4 * run["standing_regret"][-1]
