"""Bodies that plugins supply: what is derived for them, and what `adabco check` finds."""
import json
import subprocess

import numpy as np
import pytest
from harness import BUILD, SOURCE, adabco
from probes import at, probe
from scipy.optimize import minimize
from single_runs import comparator_total, play, refusal

BROKEN = str(BUILD / "tests/plugins/broken_domain.so")
VECTOR = np.array([0.3, -1.0, 0.0, 2.0, 0.7])


def compiled(source, folder):
    flags = ["-O2", "-shared", "-fPIC", "-Wall", "-Werror", "-I", SOURCE / "framework/include"]
    subprocess.run(["cc", *flags, SOURCE / source, "-lm", "-o", folder / "plugin.so"], check=True)
    return str(folder / "plugin.so")


@pytest.fixture(scope="module")
def lp(tmp_path_factory):
    return compiled("barriers/examples/lp_ball.c", tmp_path_factory.mktemp("lp"))


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 8, 30])
def test_the_lp_ball_passes_the_check(lp, p):
    job = ["--plugin", lp, "domain=lp-ball", f"domain.p={p}", "sweep.domain.dim=[1, 2, 7]"]
    assert adabco("check", *job).stdout.count("ok    self-concordance") == 3


def test_the_lp_barrier_follows_its_definition(lp):
    def definition(x, p=3.5):
        def lifted(logs):
            shares = np.exp(logs) / (1 + np.exp(logs).sum())
            s = abs(x) ** p + shares * (1 - (abs(x) ** p).sum())
            return -np.log(1 - s.sum()) - np.log(s * (s ** (2 / p) - x**2)).sum()

        return minimize(lifted, np.zeros(len(x)), tol=1e-10).fun

    x = np.array([0.8, 0, -0.6])
    found = probe("--plugin", lp, "domain={kind: lp-ball, dim: 3, p: 3.5}", at(x))
    assert found["value"] == pytest.approx(definition(x) - definition(0 * x), abs=1e-8)


@pytest.mark.parametrize("p, algorithm", [(1.5, "adabco-auto"), (4, "adabco-auto"), (3, "ogd")])
def test_learning_on_the_lp_ball(lp, tmp_path, p, algorithm):
    run = play(
        tmp_path,
        plugins=[lp],
        domain={"kind": "lp-ball", "p": p},
        loss={"kind": "linear", "vector": VECTOR},
        algorithm=algorithm,
        rounds=1500,
    )
    least = -np.linalg.norm(VECTOR, p / (p - 1))
    assert comparator_total(run) == pytest.approx(1500 * least, rel=1e-9)
    assert comparator_total(run) - run["comparator_gap"] <= 1500 * least
    assert (np.linalg.norm(run["y"], p, axis=1) < 1).all()
    assert run["regret"][-1] < 0.3 * 1500 * -least


def test_a_plugin_is_a_part_on_two_ranks(lp, tmp_path):
    parts = [{"kind": "lp-ball", "p": 4}, {"kind": "box", "lower": 0.2, "upper": 2}]
    job = dict(
        plugins=[lp],
        domain={"kind": "intersection", "parts": parts},
        loss={"kind": "linear", "vector": [-1, -1, 1]},
        algorithm="adabco-smooth",
        geometry={"factor": "eigen", "drift": 1},
        rounds=50,
    )
    one, two = (play(tmp_path, ranks=ranks, ranks_per_run=ranks, **job) for ranks in (1, 2))
    np.testing.assert_allclose(two["y"], one["y"], atol=1e-7)
    least = 0.2 - 2 * ((1 - 0.2**4) / 2) ** 0.25
    assert comparator_total(two) == pytest.approx(50 * least, rel=1e-7)
    adabco("verify", tmp_path / "out.h5", ranks=2)


@pytest.mark.parametrize(
    "fault, caught",
    [
        (name, name)
        for name in (
            "gauge",
            "chord",
            "support",
            "range",
            "extent",
            "farthest",
            "diameter",
            "projection",
            "facets",
        )
    ]
    + [
        ("chords", "chord"),
        ("loose-support", "supporting point"),
        ("stray-point", "supporting point"),
        ("forgetful", "repeatability"),
        ("farthest-l1", "farthest"),
        ("inner-radius", "inner radius"),
        ("no-projection", "projection"),
        ("outside", "centre"),
    ],
)
def test_the_check_finds_a_planted_fault(fault, caught):
    done = adabco("check", "--plugin", BROKEN, "domain=broken", f"domain.fault={fault}", status=1)
    assert f"FAIL  {caught} (" in done.stdout
    assert f"the domain broken fails the check of {caught}" in done.stderr


def test_the_check_passes_the_classical_bodies():
    inner = [
        "{kind: box, lower: [0, 5, 1], upper: [1, 5, 9]}",
        "simplex",
        "birkhoff",
        "random-polytope",
    ]
    done = adabco(
        "check",
        "--plugin",
        BROKEN,
        "domain=broken",
        f"sweep.domain.like={json.dumps(inner[1:] + inner[:1])}",
    )
    assert done.stdout.count("ok    projection") == 4


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"kind": "no-barrier"}, "the no-barrier has no barrier"),
        ({"kind": "bare", "fault": "outside"}, "is not an interior point"),
        ({"kind": "bare", "fault": "no-center"}, "gives no interior point"),
        ({"kind": "bare", "fault": "unbounded", "like": "simplex"}, "unbounded"),
    ],
)
def test_an_unusable_domain_is_refused(tmp_path, keys, message):
    assert message in refusal(tmp_path, plugins=[BROKEN], domain=keys)


def test_what_a_body_lacks_is_refused_by_name(tmp_path):
    message = refusal(tmp_path, plugins=[BROKEN], domain="bare", barrier="entropic")
    assert "'entropic' is not defined on this kind of domain (bare)" in message


def test_the_plugin_of_the_first_manual_still_works_and_serves_new_bodies(tmp_path):
    plugin = compiled("tests/fixtures/manual_0_1.c", tmp_path)
    for domain in ("simplex", "spectrahedron", {"kind": "intersection", "parts": ["box", "ball"]}):
        job = dict(plugins=[plugin], domain=domain, loss="distance", algorithm="search", rounds=50)
        run = play(tmp_path, **job)
        distances = np.linalg.norm(run["y"] - run["comparator"], axis=1)
        assert run["regret"][-1] == pytest.approx(distances.sum()) and distances.min() > 0


@pytest.mark.parametrize("kind", ["online-newton", "luo-zhang-zhao", "pbgd", "ons", "adagrad"])
def test_rivals_stay_in_the_lp_ball(lp, tmp_path, kind):
    job = dict(domain={"kind": "lp-ball", "p": 3}, loss={"kind": "linear", "vector": VECTOR})
    run = play(tmp_path, plugins=[lp], algorithm=kind, rounds=200, **job)
    assert 0.6 < np.linalg.norm(run["y"], 3, axis=1).max() <= 1
