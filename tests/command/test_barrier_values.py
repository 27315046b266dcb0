"""Every barrier against its definition, from the centre to the boundary and up to large sizes."""
import json

import barrier_truth as truth
import h5py
import mpmath as mp
import numpy as np
import probes
import pytest
from harness import REFERENCE, adabco

BARRIERS = ["log", "entropic", "universal"]
SMALL_CELLS = [
    *[("entropic", body) for body in ("box", "ball", "simplex", "l1-ball")],
    *[(barrier, body) for barrier in ("log", "universal") for body in ("ball", "l1-ball")],
]


@pytest.fixture
def probe(tmp_path):
    def run(barrier, domain, x, *options):
        point = tmp_path / "point.txt"
        point.write_text("\n".join(repr(float(v)) for v in x))
        keys = [f"domain.{key}={json.dumps(value)}" for key, value in domain.items()]
        return probes.probe(f"barrier.kind={barrier}", *keys, "--at", f"@{point}", *options)

    return run


def array(matrix):
    return np.array(matrix.tolist(), dtype=float).squeeze()


def assert_matches(found, value, gradient, inverse_hessian, tolerance):
    assert found["value"] == pytest.approx(value, rel=tolerance, abs=1e-13)
    for name, expected in (("gradient", gradient), ("inverse_hessian", inverse_hessian)):
        error = np.linalg.norm(np.array(found[name]) - expected)
        assert error <= tolerance * np.linalg.norm(expected), name


def point_near(body, dim, support, gap, random):
    """A point at `gap` from a part of the boundary on which `support` coordinates are large."""
    if body == "box":
        return np.r_[random.choice([-1, 1], support), random.uniform(-1, 1, dim - support)] * (
            1 - gap
        )
    x = np.r_[random.normal(size=support), random.normal(size=dim - support) * gap]
    if body == "simplex":
        return (1 - gap) * abs(x) / abs(x).sum() + gap / dim
    return (1 - gap) * x / np.linalg.norm(x, 2 if body == "ball" else 1)


def test_reference_values(probe):
    cases = json.loads((REFERENCE / "barrier_values.json").read_text())
    assert len(cases) >= 44
    for case in cases:
        found = probe(case["barrier"], case["domain"], case["x"])
        assert_matches(found, case["value"], case["gradient"], case["inverse_hessian"], 1e-7)


@pytest.mark.parametrize("barrier, body", SMALL_CELLS)
def test_definitions_up_to_faces_edges_and_vertices(probe, barrier, body):
    definition = getattr(truth, f"{barrier}_{body.replace('-', '_')}")
    random = np.random.default_rng(1)
    least = 2 if body == "simplex" else 1
    cases = [(least, 1, 0.999), (least, 1, 0.06), (least, 1, 1e-9), (2, 1, 1e-4), (4, 4, 0.5)]
    cases += [(4, 3, 0.04), (4, 5 - least, 1e-9), (4, 2, 1e-9), (4, 1, 1e-9)]
    for dim, support, gap in cases:
        x = point_near(body, dim, support, gap, random)
        found = probe(barrier, {"kind": body, "dim": dim}, x)
        value, gradient, inverse = definition(x.tolist(), found["gradient"])
        assert_matches(found, float(value), array(gradient), array(inverse), 1e-10)


@pytest.mark.parametrize("barrier", ["entropic", "universal"])
def test_ties_and_zeros_on_the_l1_ball(probe, barrier):
    x = [0.3, -0.3, 0.0, 0.3]
    found = probe(barrier, {"kind": "l1-ball", "dim": 4}, x)
    value, gradient, inverse = getattr(truth, f"{barrier}_l1_ball")(x, found["gradient"])
    assert_matches(found, float(value), array(gradient), array(inverse), 1e-10)


@pytest.mark.parametrize("barrier", BARRIERS)
def test_affine_images(probe, barrier):
    z, shift, axes = np.array([0.5, -0.2, 0.1]), np.array([1.0, -2, 3]), np.array([2.0, 0.1, 7])
    shear = np.array([[1, 0.5, 0], [0, 2, -1], [0.3, 0, 1]])
    form = np.linalg.inv(shear @ shear.T)
    images = [
        ("box", {"lower": list(shift - axes), "upper": list(shift + axes)}, np.diag(axes), shift),
        ("ball", {"dim": 3, "radius": 3}, 3 * np.eye(3), 0),
        ("l1-ball", {"dim": 3, "radius": 0.3}, 0.3 * np.eye(3), 0),
        ("ellipsoid", {"axes": list(axes), "center": list(shift)}, np.diag(axes), shift),
        ("ellipsoid", {"matrix": ((form + form.T) / 2).tolist()}, shear, 0),
    ]
    for kind, keys, linear, offset in images:
        unit = probe(barrier, {"kind": kind.replace("ellipsoid", "ball"), "dim": 3}, z)
        found = probe(barrier, {"kind": kind, **keys}, linear @ z + offset)
        gradient = np.linalg.solve(linear.T, unit["gradient"])
        inverse = linear @ unit["inverse_hessian"] @ linear.T
        assert_matches(found, unit["value"], gradient, inverse, 1e-11)


@pytest.mark.parametrize("dim", [3, 40, 64, 1001, 100_000])
def test_entropic_ball_of_any_order(probe, dim):
    """The marginal of z_1 has density (1 - z^2)^((n - 1)/2), and is integrated directly."""
    for radius in (0.003, 0.3, 0.8, 1 - 1e-9):
        x = np.r_[radius, np.zeros(dim - 1)]
        options = ["--no-hessian"] if dim > 100 else []
        found = probe("entropic", {"kind": "ball", "dim": dim}, x, *options)
        with mp.workdps(30):
            t, depth, power = mp.mpf(found["gradient"][0]), 1 - mp.mpf(radius), mp.mpf(dim - 1) / 2
            spread = depth * (2 - depth) / mp.sqrt(dim)
            cuts = sorted({min(2, max(0, depth + k * spread)) for k in (-90, -8, -2, 2, 8, 90)})

            def moment(k):
                def integrand(d):
                    shape = (d * (2 - d) / (depth * (2 - depth))) ** power
                    return ((depth - d) / spread) ** k * mp.exp(t * (depth - d)) * shape / spread

                return mp.quad(integrand, cuts)

            mass = moment(0)
            assert abs(moment(1) / mass) < 1e-11
            value = mp.log(mp.beta(0.5, power + 1) / (mass * spread))
            value -= power * mp.log(depth * (2 - depth))
            assert found["value"] == pytest.approx(float(value), rel=1e-11)
            if not options:
                variance = float(moment(2) / mass * spread**2)
                assert found["inverse_hessian"][0][0] == pytest.approx(variance, rel=1e-6, abs=0)


def grouped_point(body, dim, kind, gap):
    """Few distinct values. `outliers` are as far above the bulk as can trouble a contour."""
    counts = [1, 1, dim // 5, dim // 3]
    counts.append(dim - sum(counts))
    values = np.array([1.7, 0.8, 0.3, 1.1, 2.0]) / dim
    if kind == "outliers":
        values[:2] *= np.sqrt(dim) * (0.4 if body == "simplex" else 2)
    if kind == "edge":
        values = np.r_[0.6, 0.4, values[2:] * gap]
    values /= values @ counts
    return counts, values if body == "simplex" else values * (1 - gap) * [1, -1, -1, 1, -1]


@pytest.mark.parametrize("dim", [200, 100_000])
@pytest.mark.parametrize(
    "barrier, body", [("entropic", "simplex"), ("entropic", "l1-ball"), ("universal", "l1-ball")]
)
def test_quadratures_in_high_dimension(probe, barrier, body, dim):
    for kind, gap in (("outliers", 0.5), ("bulk", 1e-6), ("edge", 1e-9)):
        counts, values = grouped_point(body, dim, kind, gap)
        options = ["--no-hessian"] if dim > 200 else []
        found = probe(barrier, {"kind": body, "dim": dim}, np.repeat(values, counts), *options)
        first = np.cumsum([0, *counts[:-1]])
        theta = np.array(found["gradient"])[first].tolist()
        if barrier == "universal":
            value, gradient, inverse = truth.grouped_universal(values, counts)
        else:
            value, gradient, inverse = truth.grouped_entropic(values, counts, body, theta)
        assert found["value"] == pytest.approx(float(value), rel=1e-9)
        assert np.linalg.norm(theta - array(gradient)) < 1e-9 * np.linalg.norm(theta)
        if not options:
            by_group = np.add.reduceat(np.array(found["inverse_hessian"])[first], first, axis=1)
            assert np.linalg.norm(by_group - array(inverse)) < 1e-9 * np.linalg.norm(by_group)


@pytest.mark.parametrize("body", ["box", "ball", "simplex", "l1-ball"])
@pytest.mark.parametrize("loss", ["linear", "quadratic"])
def test_learners_beat_the_centre_and_stay_inside(tmp_path, body, loss):
    path = tmp_path / "out.h5"
    job = [f"domain={{kind: {body}, dim: 4}}", f"loss.kind={loss}", "rounds=3000"]
    adabco("run", *job, "algorithm.kind=center", "-o", path)
    with h5py.File(path) as archive:
        idle = archive["runs/000000/regret"][-1]
    adabco("run", *job, f"sweep={{barrier.kind: {BARRIERS}}}", "-o", path, "--force")
    with h5py.File(path) as archive:
        assert len(archive["runs"]) == len(BARRIERS)
        for run in archive["runs"].values():
            y = run["y"][:]
            order = {"box": np.inf, "ball": 2}.get(body, 1)
            assert y.min() > 0 if body == "simplex" else np.linalg.norm(y, order, 1).max() < 1
            assert run["regret"][-1] < 0.5 * idle
