"""Over many seeds, mean regret is below the mean certificate, also where rounds are cut."""
import h5py
import numpy as np
import pytest
from harness import adabco
from single_runs import play

SEEDS = 400


def box_chords(run):
    """The longest multiple of each round's offset that stays in [-1, 1]^n both ways."""
    return ((1 - abs(run["x"])) / abs(run["y"] - run["x"])).min(1)


def cut_rounds(run):
    return np.isclose(box_chords(run), 1 / 0.99)


MEASURED = ["algorithm.kind=adabco-measured", "algorithm.radius_factor=10"]
CUTTING = ["algorithm.directions=sphere", "algorithm.radius_factor=100"]


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize(
    "keys, cuts",
    [
        (["algorithm.kind=adabco-auto", "loss.kind=linear", *CUTTING], 0.25),
        (["loss={center: 0.9}", *MEASURED], 0.5),
        (["loss.kind=absolute", *MEASURED], 0.5),
        (["loss.kind=log-sum-exp", *MEASURED], 0.5),
        (["algorithm.kind=adabco-auto", "loss.kind=absolute"], 0),  # signs, and probes
        (["algorithm.kind=adabco-auto", "loss.kind=log-sum-exp"], 0),
    ],
)
def test_mean_regret_is_below_the_mean_certificate(tmp_path, keys, cuts):
    keys = [*keys, "domain.dim=30", "rounds=150", "loss.noise=0.01", "-o", tmp_path / "out.h5"]
    adabco("run", *keys, "record.every=1")
    with h5py.File(tmp_path / "out.h5") as archive:
        run = {name: archive["runs/000000"][name][()] for name in "xy"}
    assert cut_rounds(run).mean() >= cuts and box_chords(run)[(run["y"] != 0).any(1)].min() > 1
    adabco("run", *keys, f"replicates={SEEDS}", "record.every=150", "--force")
    with h5py.File(tmp_path / "out.h5") as archive:
        margins = [run["bound"][-1] - run["regret"][-1] for run in archive["runs"].values()]
    assert np.mean(margins) > 2 * np.std(margins) / np.sqrt(SEEDS)


def test_a_cut_round_pays_for_its_bias(tmp_path):
    """The certificate is the estimates' regret, the bias, the first round's worst case and the
    price of the cuts. The worst-case scale wants a delta beyond the reach."""
    n, loss = 60, {"kind": "absolute", "center": 3}
    algorithm = dict(kind="adabco-lipschitz", baseline="mean", reach="body", radius_factor=2)
    run = play(tmp_path, rounds=300, domain={"dim": n}, loss=loss, algorithm=algorithm)
    cut = cut_rounds(run)
    assert 0.2 < cut.mean() < 1
    x, radius, lipschitz = run["x"], run["delta"][:, None], np.sqrt(n)
    hessian = 2 * (1 + x**2) / (1 - x**2) ** 2
    d = (run["y"] - x) / radius
    duals, residuals, mean = hessian * d, [], run["feedback"][0]
    for t, value in enumerate(run["feedback"], 1):
        residuals.append(value - mean)
        mean += max(1 / t, 0.1) * (value - mean)
    estimates = n * np.c_[residuals] / radius * duals
    regret = (estimates * x).sum() + abs(estimates.sum(0)).sum()
    gauges, delta = 1 / (box_chords(run) * radius[:, 0]), [0.99]
    gauge = 0
    for t, value in enumerate(gauges[:-1], 1):
        gauge += max(1 / t, 0.1) * (value - gauge)
        delta.append(0.99 / (gauge + 2 / np.sqrt(n)))
    bias = 4 * lipschitz * np.sqrt((1 / hessian).mean(1)) @ delta
    spans = abs(duals).sum(1) + abs((duals * x).sum(1))
    price = (n * 2 * lipschitz * np.linalg.norm(d, axis=1) * spans)[cut].sum()
    assert price > 1e-3 * run["bound"][-1]
    assert run["bound"][-1] == pytest.approx(regret + bias + lipschitz * np.sqrt(n) + price)


@pytest.mark.parametrize(
    "domain, loss, directions, certified",
    [
        ("box", "max-affine", "auto", True),
        ("box", "max-affine", "signs", False),
        ("box", "absolute", "signs", True),
        ("simplex", "absolute", "auto", True),
        ("simplex", "absolute", "signs", False),
        ("simplex", "quadratic", "signs", True),
    ],
)
def test_signs_are_certified_only_where_unbiased(tmp_path, domain, loss, directions, certified):
    job = dict(rounds=20, domain={"kind": domain, "dim": 12}, loss={"kind": loss})
    assert ("bound" in play(tmp_path, algorithm={"directions": directions}, **job)) == certified
