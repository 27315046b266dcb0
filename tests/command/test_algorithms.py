"""Each algorithm's rule, recomputed from its recorded rounds."""
import numpy as np
import pytest
from harness import SHARED, adabco, needs_shared
from histories import load
from single_runs import play, refusal

BOX = {"kind": "box", "dim": 6}
ROUNDS = 400


def box_hessian(x):
    return 2 * (1 + x**2) / (1 - x**2) ** 2


def assert_close(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * 1e-3)


@pytest.mark.parametrize("factor", ["structured", "eigen"])
def test_the_printed_schedule(tmp_path, factor):
    run = play(
        tmp_path,
        rounds=3000,
        domain={"kind": "box", "dim": 2},
        loss={"kind": "absolute"},
        algorithm={"kind": "adabco-lipschitz", "schedule": "printed"},
        geometry={"factor": factor, "drift": 1},
    )
    n, c, lipschitz, beta = 2, run["loss_bound"], run["lipschitz"], 2 * np.log(3000)
    roots = (box_hessian(run["x"]) ** -0.5).sum(1)
    alphas = np.cumsum(2 * (2 * n * c**2 * lipschitz * roots) ** (1 / 3))
    anytime = 0.99 / (n * c) * np.sqrt(beta / (2 * run["round"]))
    limits = np.minimum((beta / alphas) ** 0.75, anytime)
    eta = np.minimum.accumulate(np.r_[0.99 / (4 * n * c), limits])
    wanted = (2 * eta[1:] * (n * c) ** 2 / (lipschitz * np.sqrt(roots / n))) ** (1 / 3)
    assert_close(run["eta"], eta[1:])
    assert_close(run["delta"], np.minimum(0.99, np.maximum(wanted, 4 * eta[:-1] * n * c)))
    assert run["delta"][-1] < 0.99
    total = np.cumsum((lipschitz * n * c**2 * roots) ** (1 / 3))
    assert_close(run["printed_bound"], 5 * beta**0.25 * total**0.75)


def test_eta_follows_each_rounds_constant(tmp_path):
    bursts = {"kind": "absolute", "time": "bursts", "center": [0.5], "height": 10}
    run = play(
        tmp_path,
        rounds=5000,
        domain={"kind": "box", "dim": 1},
        loss=bursts,
        algorithm={"kind": "adabco-lipschitz"},
    )
    slopes = run["loss"] / abs(run["y"][:, 0] - 0.5)
    assert_close(slopes.max() / slopes.min(), 10, 1e-6)
    spread, c, beta = slopes * box_hessian(run["x"][:, 0]) ** -0.5, run["loss_bound"], np.log(5000)
    lemma = (beta / np.cumsum(3 * (spread * c) ** (2 / 3))) ** 0.75
    limits = np.minimum(lemma, 0.99 / c * np.sqrt(beta / (2 * run["round"])))
    assert_close(run["eta"], np.minimum.accumulate(np.minimum(limits, 0.99 / (4 * c))), 1e-6)
    assert run["eta"][-1] == pytest.approx(lemma[-1])


@pytest.mark.parametrize("kind", ["fkm", "residual", "two-point", "ogd"])
def test_descent(tmp_path, kind):
    center = np.array([2, -0.5, 0.1, 0.3, -3, 0])
    settings = {"kind": kind, "step": 0.01} | ({} if kind == "ogd" else {"radius": 0.3})
    run = play(tmp_path, rounds=ROUNDS, domain=BOX, loss={"center": center}, algorithm=settings)
    x, offset = run["x"], run["y"] - run["x"]
    first, second = (((x + side * offset - center) ** 2).sum(1) / 2 for side in (1, -1))
    if kind == "ogd":
        estimate, limit = x - center, 1
    else:
        values = {
            "fkm": first,
            "residual": np.diff(first, prepend=first[0]),
            "two-point": (first - second) / 2,
        }
        estimate, limit = 6 / 0.3**2 * values[kind][:, None] * offset, 0.7
        assert_close(np.linalg.norm(offset, axis=1), 0.3)
    assert_close(run["loss"], (first + second) / 2 if kind == "two-point" else first)
    assert_close(x[1:], np.clip(x - 0.01 * estimate, -limit, limit)[:-1])
    assert abs(x).max() == pytest.approx(limit)


def test_defaults_come_from_the_body(tmp_path):
    n, rounds, outer, inner = 4, 90000, np.sqrt(4 * 9), 3
    job = dict(rounds=rounds, domain={"dim": n, "lower": -3, "upper": 3}, record={"every": rounds})
    run = play(tmp_path, algorithm={"kind": "fkm"}, **job)
    c, lipschitz, beta = run["loss_bound"], run["lipschitz"], n * np.log(rounds)
    radius = np.sqrt(outer * n * c / (lipschitz * (2 + outer / inner))) * rounds**-0.25
    smooth = (n * c / (2 * outer) ** 2) ** (1 / 3) * (2 * beta / rounds) ** (1 / 6)
    expected = {
        "fkm": (outer * radius / (n * c * rounds**0.5), radius),
        "two-point": (outer / (lipschitz * np.sqrt(n * rounds)), outer * (n / rounds) ** 0.5 / 4),
        "scrible": (0.99 * np.sqrt(beta / (2 * rounds)) / (n * c), 0.99),
        "saha-tewari": (smooth / (n * c) * np.sqrt(2 * beta / rounds), smooth),
        "hazan-levy": (0.99 * np.sqrt((n + 2) * np.log(rounds) / (2 * rounds)) / (n * c), 0.99),
    }
    for kind, values in expected.items():
        algorithm = {"kind": kind} | ({"schedule": "textbook"} if kind == "two-point" else {})
        resolved = play(tmp_path, algorithm=algorithm, **job)["job"]["algorithm"]
        assert_close([resolved["step"], resolved["radius"]], values)


@pytest.mark.parametrize("kind", ["scrible", "saha-tewari", "hazan-levy"])
def test_fixed_schedules_follow_the_leader(tmp_path, kind):
    settings = {"kind": kind, "step": 0.004, "radius": 0.8}
    run = play(tmp_path, rounds=ROUNDS, domain=BOX, algorithm=settings)
    x, offset, sigma = run["x"], run["y"] - run["x"], float(kind == "hazan-levy")
    metric = box_hessian(x) + 0.004 * sigma * run["round"][:, None]
    assert_close((metric * offset**2).sum(1), 0.8**2)
    linear = np.cumsum(6 / 0.8**2 * run["loss"][:, None] * metric * offset - sigma * x, 0)[:-1]
    pull = 0.004 * (linear + sigma * run["round"][:-1, None] * x[1:])
    np.testing.assert_allclose(2 * x[1:] / (1 - x[1:] ** 2), -pull, atol=1e-6)
    assert ("bound" in run) == (kind != "scrible")


@pytest.mark.parametrize("factor", ["structured", "eigen"])
def test_scrible_plays_along_eigenvectors(tmp_path, factor):
    run = play(
        tmp_path,
        rounds=3000,
        domain={"kind": "ball", "dim": 3},
        loss={"kind": "linear"},
        algorithm={"kind": "scrible"},
        geometry={"factor": factor, "drift": 1},
    )
    x, offset = run["x"][10:], (run["y"] - run["x"])[10:]
    cosines = (x * offset).sum(1) / np.linalg.norm(x, axis=1) / np.linalg.norm(offset, axis=1)
    np.testing.assert_allclose(cosines, cosines.round(), atol=1e-6)
    assert np.bincount(cosines.round().astype(int) + 1) / len(x) == pytest.approx(
        [1 / 6, 2 / 3, 1 / 6], abs=0.035
    )


@pytest.mark.parametrize("kind", ["quadratic", "absolute", "linear"])
def test_auto_ignores_the_scale_and_offset(tmp_path, kind):
    def points(scale, offset):
        loss = {"kind": kind, "scale": scale, "offset": offset, "noise": 0.05 * scale}
        return play(tmp_path, rounds=1000, domain=BOX, loss=loss)["y"]

    plain = points(1, 0)
    np.testing.assert_allclose(points(1e6, 0), plain, atol=1e-6)
    np.testing.assert_allclose(points(1e-3, 0.7), plain, atol=1e-6)


@pytest.mark.parametrize("domain", ["box", "ball", "simplex"])
@pytest.mark.parametrize("loss", ["quadratic", "absolute", "linear"])
def test_auto_learns_in_high_dimension_within_its_certificate(tmp_path, domain, loss):
    keys = [f"domain.kind={domain}", "domain.dim=100", f"loss.kind={loss}", "rounds=30000"]
    adabco("run", *keys, "sweep.algorithm.kind=[center,adabco-auto]", "-o", tmp_path / "out.h5")
    center, auto = load(tmp_path / "out.h5")
    assert auto["regret"][-1] < 0.25 * center["regret"][-1]
    # On a linear loss the two are equal in the mean, so one run may fall on either side.
    assert auto["regret"][-1] < (1.5 if loss == "linear" else 1) * auto["bound"][-1]


def final_values(tmp_path, *keys):
    """Regret and the certificate, for each run of a job."""
    adabco("run", *keys, "-o", tmp_path / "out.h5")
    return np.array([(run["regret"][-1], run["bound"][-1]) for run in load(tmp_path / "out.h5")]).T


def test_autos_certificate_covers_the_first_round(tmp_path):
    """On a segment it then equals the regret in the mean; without that round it is short by 1."""
    keys = ["domain.dim=1", "loss.kind=linear", "rounds=3", "replicates=400", "record.every=3"]
    regret, bound = final_values(tmp_path, *keys)
    assert bound.mean() > regret.mean() - 0.3


@pytest.mark.parametrize(
    "keys",
    [
        "domain.dim=1 loss.center=[0.5] replicates=100",  # repeated first points
        "domain.dim=1 loss.center=[0]",  # equal first losses
        "domain.dim=3 domain.kind=ball loss.center=[0,0,0]",
        "domain.dim=2 domain.kind=ball loss.center=[3,-4] loss.scale=0.1",
    ],
)
def test_auto_and_its_certificate_stay_small_on_easy_quadratics(tmp_path, keys):
    regret, bound = final_values(tmp_path, *keys.split(), "rounds=5000", "record.every=5000")
    assert regret.max() < 30 and bound.max() < 50


@pytest.mark.parametrize(
    "domain, center",
    [
        ("{dim: 1}", "[3]"),
        ("{kind: simplex, dim: 2}", "[3,-4]"),
        ("{dim: 3, lower: 1000000, upper: 1000001}", "[3,-4,5]"),
        ("{kind: polytope, A: [[-1,0],[0,-1],[1,1]], b: [-1e5,-1e5,200001]}", "[3,-4]"),
    ],
)
def test_auto_neither_reaches_nor_rebounds_from_a_vertex(tmp_path, domain, center):
    keys = [f"domain={domain}", "loss.kind=absolute", f"loss.center={center}", "seed=5"]
    regret, _ = final_values(tmp_path, *keys, "sweep.barrier.kind=[log,entropic]", "rounds=15000")
    assert regret.max() < 100


@pytest.mark.parametrize(
    "domain, loss",
    [
        ("box", {"kind": "linear"}),
        ("box", {"center": [2, 0.1, -0.3]}),
        ("simplex", {"kind": "absolute", "center": [2, -1, 0.3]}),
        ("ball", {"center": [2, 0.1, -0.3]}),
    ],
)
def test_auto_survives_a_noiseless_optimum_on_the_boundary(tmp_path, domain, loss):
    job = dict(rounds=300000, domain={"kind": domain, "dim": 3}, record={"every": 1000})
    run = play(tmp_path, loss=loss, **job)
    assert 0 < run["regret"][-1] < 1000


def test_refusals_name_the_cause(tmp_path):
    kinks = refusal(tmp_path, loss={"kind": "absolute"}, algorithm={"kind": "adabco-smooth"})
    assert "kinks" in kinks and "adabco-smooth" in kinks
    flat = refusal(tmp_path, loss={"kind": "linear"}, algorithm={"kind": "hazan-levy"})
    assert "convex" in flat
    assert "inner radius" in refusal(tmp_path, algorithm={"kind": "fkm", "radius": 1})
    dense = refusal(tmp_path, loss={"condition": 10}, geometry={"factor": "structured"})
    assert "geometry.factor" in dense and "dense" in dense
    printed = {"kind": "adabco-lipschitz", "schedule": "printed"}
    assert "eigenvalues" in refusal(tmp_path, algorithm=printed, geometry={"factor": "cholesky"})
    assert not (tmp_path / "out.h5").exists()


def simulated_totals(stream, kind, step, radius, starts):
    x, totals, random = starts.copy(), 0, np.random.default_rng(0)
    for label, *features in stream:
        u = random.normal(size=x.shape)
        u /= np.linalg.norm(u, axis=1, keepdims=True)
        first, second = (((x + side * radius * u) @ features - label) ** 2 / 4 for side in (1, -1))
        totals += first if kind == "fkm" else (first + second) / 2
        x -= step * 3 / radius * (first if kind == "fkm" else (first - second) / 2)[:, None] * u
        x /= np.maximum(1, np.linalg.norm(x, axis=1, keepdims=True) / (1 - radius))
    return totals


@needs_shared
@pytest.mark.parametrize(
    "kind, step, radius, published",
    [
        ("fkm", 0.00124232, 0.140866, [195.7, 200.3, 198.1, 300.0, 313.3]),
        ("two-point", 0.0062361, 0.03, [157.4, 156.4, 151.1, 181.7, 181.1]),
    ],
)
def test_descent_differs_from_pynol_only_in_its_first_point(
    tmp_path, kind, step, radius, published
):
    path = SHARED / "data" / "pynol_stream.csv"
    keys = "domain.kind=ball loss.kind=squared loss.scale=0.5 replicates=20".split()
    keys += [f"algorithm={{kind: {kind}, step: {step}, radius: {radius}}}", f"loss.file={path}"]
    adabco("run", *keys, "-o", tmp_path / "out.h5")
    ours = np.mean([run["cumulative_loss"][-1] for run in load(tmp_path / "out.h5")])
    starts = np.random.default_rng(1).normal(size=(300, 3))
    lengths = np.r_[np.zeros(50), np.linspace(0, 1 - radius, 250)]
    starts *= (lengths / np.linalg.norm(starts, axis=1))[:, None]
    stream = np.loadtxt(path, delimiter=",", skiprows=1)
    totals = simulated_totals(stream, kind, step, radius, starts)
    assert ours == pytest.approx(totals[:50].mean(), rel=0.01)
    assert totals.min() < min(published) and max(published) < totals.max()


@pytest.mark.parametrize("domain", ["box", "ball"])
def test_auto_learns_from_moves_too_small_for_a_reused_factor_to_follow(tmp_path, domain):
    keys = [f"domain={{kind: {domain}, dim: 3}}", "loss={center: [1e6, 0.3, -2], condition: 10}"]
    (fresh, reused), _ = final_values(tmp_path, *keys, "sweep.geometry.drift=[1,1.25]")
    assert reused < 1.5 * fresh


@pytest.mark.parametrize("barrier", ["log", "entropic"])
def test_auto_runs_on_a_very_long_ellipsoid(tmp_path, barrier):
    keys = ["domain={kind: ellipsoid, axes: [1e-4, 1, 1e4]}", "sweep.loss.condition=[1,10]"]
    regret, _ = final_values(tmp_path, *keys, f"barrier.kind={barrier}", "rounds=3000")
    assert regret.max() < 1


def test_a_reused_factor_keeps_up_with_long_moves_to_and_fro(tmp_path):
    segment = "domain={kind: polytope, A: [[1], [-1]], b: [3, -2]}"
    regret, _ = final_values(tmp_path, segment, "loss=adversary", "rounds=30000", "replicates=4")
    assert np.isfinite(regret).all()
