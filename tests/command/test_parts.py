"""The keys that choose an algorithm's parts, adabco-measured and spsa, recomputed in NumPy."""
import numpy as np
import pytest
from harness import adabco
from histories import load
from single_runs import play, refusal

N = 20
BOX = {"kind": "box", "dim": N}


def box_hessian(x):
    return 2 * (1 + x**2) / (1 - x**2) ** 2


def residuals_from_the_mean(feedback):
    mean, residuals = feedback[0], [0]
    for t, value in enumerate(feedback[1:], 2):
        residuals.append(value - mean)
        mean += max(1 / t, 0.1) * (value - mean)
    return np.array(residuals)


def test_the_measured_schedule(tmp_path):
    loss = {"kind": "absolute", "noise": 0.01}
    algorithm = {"kind": "adabco-measured", "reach": "dikin"}
    run = play(tmp_path, rounds=1500, domain=BOX, loss=loss, algorithm=algorithm)
    x, delta, r = run["x"], run["delta"], residuals_from_the_mean(run["feedback"])
    prices = np.sqrt(N) * np.sqrt((1 / box_hessian(x)).mean(1))
    lengths = N * abs(r) / delta
    variance, alphas, eta, limited = 0, 0, np.inf, 0
    for t in range(1, len(x)):
        wanted = (eta * N**2 * variance / prices[t]) ** (1 / 3) if variance else 1
        assert delta[t] == pytest.approx(min(wanted, 0.99))
        alphas += 3 * (prices[t] * N) ** (2 / 3) * variance ** (1 / 3)
        own = np.sqrt(N / (2 * (lengths[: t + 1] ** 2).sum()))
        own = min(own, (N / alphas) ** 0.75) if alphas else own
        eta = min(eta, own, 1 / (2 * lengths[t]))
        limited += eta < own
        assert run["eta"][t] == pytest.approx(eta)
        variance += max(1 / t, 0.02) * (r[t] ** 2 - variance)
    assert delta[-1] < 0.99
    assert run["step_limited_share"][-1] == pytest.approx(limited / len(x), abs=2 / len(x))
    assert 0 < limited < len(x) / 2
    estimates = (N * r / delta**2)[:, None] * box_hessian(x) * (run["y"] - x)
    pull = run["eta"][:, None] * np.cumsum(estimates, 0)
    np.testing.assert_allclose(2 * x[1:] / (1 - x[1:] ** 2), -pull[:-1], atol=1e-6)


def test_the_keys_turn_one_rule_into_the_other(tmp_path):
    job = dict(rounds=300, domain=BOX, loss={"noise": 0.1})
    ours = {"baseline": "mean", "scale": "measured", "reach": "body"}
    papers = {"baseline": "none", "scale": "worst-case", "reach": "dikin"}
    smooth, measured, smooth_as_ours, measured_as_papers = (
        play(tmp_path, algorithm={"kind": kind, **keys}, **job)["y"]
        for kind, keys in [
            ("adabco-smooth", {}),
            ("adabco-measured", {}),
            ("adabco-smooth", ours),
            ("adabco-measured", papers),
        ]
    )
    assert (smooth_as_ours == measured).all() and (measured_as_papers == smooth).all()
    assert abs(smooth - measured).max() > 0.1


def test_fkm_with_the_previous_value_is_residual(tmp_path):
    algorithms = {"kind": "fkm", "baseline": "previous"}, {"kind": "residual"}
    first, second = (play(tmp_path, rounds=200, domain=BOX, algorithm=a)["y"] for a in algorithms)
    assert (first == second).all()


@pytest.mark.parametrize(
    "algorithm",
    [
        {"kind": "adabco-auto"},
        {"kind": "adabco-measured"},
        {"kind": "adabco-smooth"},
        {"kind": "saha-tewari"},
        {"kind": "fkm"},
        {"kind": "two-point"},
        {"kind": "spsa"},
    ],
    ids=lambda algorithm: algorithm["kind"],
)
def test_factors_multiply_the_step_and_radius(tmp_path, algorithm):
    def run(**keys):
        loss = {"kind": "linear", "noise": 1} if "measured" in algorithm["kind"] else {"noise": 1}
        return play(tmp_path, rounds=3, domain=BOX, loss=loss, algorithm=algorithm | keys)

    plain = run()
    first = np.flatnonzero(plain["eta"])[0]
    assert run(step_factor=0.125)["eta"][first] == pytest.approx(plain["eta"][first] / 8)
    narrow = run(radius_factor=0.01)
    length, plain_length = (np.linalg.norm(r["y"][0] - r["x"][0]) for r in (narrow, plain))
    assert length == pytest.approx(plain_length / 100)


SLACKS = {
    "box": lambda y: 1 - abs(y).max(1),
    "ball": lambda y: 1 - np.linalg.norm(y, axis=1),
    "simplex": lambda y: y.min(1),
    "l1-ball": lambda y: 1 - abs(y).sum(1),
}


@pytest.mark.parametrize("body", SLACKS)
def test_no_choice_of_parts_plays_outside(tmp_path, body):
    kinds = "[adabco-auto,adabco-measured,adabco-lipschitz,saha-tewari,fkm,spsa]"
    sweep = f"{{algorithm.kind: {kinds}, algorithm.directions: [sphere,signs], "
    sweep += "algorithm.reach: [dikin,body], algorithm.radius_factor: [1,1000]}"
    keys = [f"domain={{kind: {body}, dim: 9}}", "loss.kind=linear", "rounds=300", "record.every=1"]
    adabco("run", *keys, f"sweep={sweep}", "-o", tmp_path / "out.h5")
    runs = load(tmp_path / "out.h5")
    assert len(runs) == 40
    assert min(SLACKS[body](run["y"]).min() for run in runs) > -1e-12


def test_the_bodys_reach_goes_beyond_the_dikin_ellipsoid(tmp_path):
    job = dict(rounds=200, domain={"dim": 400}, loss={"kind": "linear"})
    run = play(tmp_path, algorithm={"kind": "adabco-measured"}, **job)
    offset = run["y"] - run["x"]
    lengths = np.sqrt((box_hessian(run["x"]) * offset**2).sum(1))
    np.testing.assert_allclose(lengths, run["delta"])
    assert np.median(lengths) > np.sqrt(400 / (2 * np.log(800)))
    assert (abs(offset) < 1 - abs(run["x"])).all()  # the opposite point is inside too


def test_spsa(tmp_path):
    center = np.array([2, -0.5, 0.1, 0.3, -3, 0])
    settings = {"kind": "spsa", "step": 0.2, "radius": 0.3}
    run = play(tmp_path, rounds=400, domain={"dim": 6}, loss={"center": center}, algorithm=settings)
    x = np.zeros(6)
    for k, (pair, values) in enumerate(
        zip(run["y"].reshape(-1, 2, 6), run["loss"].reshape(-1, 2)), 1
    ):
        signs, c = np.sign(pair[0] - pair[1]), 0.3 / k**0.101
        np.testing.assert_allclose(pair, np.clip([x + c * signs, x - c * signs], -1, 1), atol=1e-12)
        x = np.clip(x - 0.2 / (k + 20) ** 0.602 * (values[0] - values[1]) / (2 * c) * signs, -1, 1)
    np.testing.assert_allclose(x, np.clip(center, -1, 1), atol=0.35)


@pytest.mark.parametrize("time", ["fixed", "drifting"])
def test_regret_splits_into_the_iterates_and_explorings(tmp_path, time):
    loss = {"kind": "linear", "time": time, "vector": np.arange(N) - 7.5, "noise": 1}
    if time == "fixed":
        loss = {"center": 0.3, "noise": 0.1}
    run = play(tmp_path, rounds=500, domain=BOX, loss=loss)
    np.testing.assert_allclose(
        run["iterate_regret"] + run["exploring_regret"], run["regret"], atol=1e-7
    )
    if time == "fixed":
        iterates = np.cumsum(((run["x"] - 0.3) ** 2).sum(1) / 2)
        np.testing.assert_allclose(run["iterate_regret"], iterates)
    else:  # the vector stays put through the first round of its path
        first = (np.arange(N) - 7.5) @ (run["y"][0] - run["x"][0])
        assert run["exploring_regret"][0] == pytest.approx(first)
    table = adabco("inspect", tmp_path / "out.h5").stdout
    assert all(word in table for word in ("iterate", "exploring", "step limited", "clamped"))


def test_a_large_runs_split_is_close_though_it_skips_rounds(tmp_path):
    run = play(tmp_path, rounds=6000, domain={"dim": 1500}, loss={"center": 0.3, "noise": 5})
    exact = ((run["x"] - 0.3) ** 2).sum() / 2
    assert run["iterate_regret"][-1] == pytest.approx(exact, rel=1e-3)


def test_refusals_name_the_key(tmp_path):
    assert "algorithm.baseline" in refusal(tmp_path, algorithm={"baseline": "none"})
    printed = {"kind": "adabco-lipschitz", "schedule": "printed", "scale": "measured"}
    assert "worst-case" in refusal(tmp_path, algorithm=printed)
    bare = {"kind": "external", "command": ["cat"]}
    for kind, word in ("adabco-measured", "lipschitz"), ("spsa", "algorithm.step"):
        assert word in refusal(tmp_path, domain={"dim": 1}, loss=bare, algorithm={"kind": kind})
