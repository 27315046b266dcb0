"""The laws of the noise, and feedback that rounding would spoil."""

import sys

import h5py
import numpy as np
import pytest
from harness import adabco
from scipy import stats
from single_runs import launch, play, refusal

LAWS = [
    ({}, stats.uniform(-(3**0.5), 12**0.5)),
    ({"noise_law": "gaussian"}, stats.norm()),
    ({"noise_law": "student"}, stats.t(3, scale=3**-0.5)),
    ({"noise_law": "student", "noise_degrees": 2.2}, stats.t(2.2, scale=(0.2 / 2.2) ** 0.5)),
]


def program(expression):
    return [sys.executable, "-uc", f"import sys\nfor line in sys.stdin: print({expression})"]


@pytest.mark.parametrize("keys, law", LAWS)
def test_noise_has_its_law_and_stays_out_of_the_regret(tmp_path, keys, law):
    loss = {"noise": 5, "center": 0.5, **keys}
    run = play(tmp_path, loss=loss, domain={"dim": 2}, algorithm={"kind": "center"}, rounds=20000)
    assert stats.kstest((run["feedback"] - run["loss"]) / 5, law.cdf).pvalue > 1e-3
    assert run["regret"][-1] == pytest.approx(20000 * 0.25)
    assert (abs(run["feedback"]).max() > run["loss_bound"]) == bool(keys)


@pytest.mark.parametrize("domain", ["box", "simplex", "random-polytope"])
def test_no_algorithm_dies_of_a_tail(tmp_path, domain):
    listing = adabco("list", "algorithms").stdout.splitlines()
    kinds = [line.split()[0] for line in listing if line.startswith("  ") and line[2] != " "]
    assert "fkm" in kinds
    kinds = [kind for kind in kinds if kind != "eg" or domain == "simplex"]
    loss = {"noise": 30, "noise_law": "student", "noise_degrees": 2.05}
    job = {"loss": loss, "domain": {"kind": domain, "dim": 3}, "rounds": 4000, "replicates": 2}
    sweep = {"sweep": {"algorithm.kind": kinds}, "skip_inapplicable": True, "record": {}}
    launch(tmp_path, {**job, **sweep})


@pytest.mark.parametrize("law", ["gaussian", "student"])
@pytest.mark.parametrize("algorithm", ["adabco-auto", "adabco-smooth"])
def test_the_certificate_holds_under_tails(tmp_path, law, algorithm):
    job = {
        "loss": {"noise": 1, "noise_law": law},
        "domain": {"dim": 3},
        "algorithm": {"kind": algorithm},
    }
    launch(tmp_path, {**job, "rounds": 20000, "replicates": 12, "record": {}})
    with h5py.File(tmp_path / "out.h5") as archive:
        ends = [(run["regret"][-1], run["bound"][-1]) for run in archive["runs"].values()]
    regret, certificate = np.mean(ends, axis=0)
    assert 0 < regret < certificate < np.inf


def test_tails_do_not_hide_a_wrong_bound(tmp_path):
    loss = {"kind": "external", "command": program(2), "loss_bound": 1}
    job = {"loss": {**loss, "noise": 9, "noise_law": "gaussian"}, "rounds": 5}
    assert "beyond the declared bound" in launch(tmp_path, job, status=1).stderr


@pytest.mark.parametrize("algorithm", ["adabco-auto", "fkm", "two-point"])
@pytest.mark.parametrize(
    "loss, words",
    [
        ({"offset": 1e16}, "loss.offset"),
        ({"offset": 1, "scale": 1e-16}, "loss.offset"),
        ({"kind": "max-affine", "slopes": [[1], [-1]], "offsets": [1e16, 1e16]}, "constant"),
        ({"weights": 1e200}, "units"),
        ({"weights": 1e-200}, "units"),
        ({"kind": "linear", "vector": [1e-70, 1e-70], "scale": 1e-100}, "units"),
    ],
    ids=range(6),
)
def test_losses_that_rounding_would_spoil_are_refused(tmp_path, algorithm, loss, words):
    assert words in refusal(tmp_path, loss=loss, algorithm={"kind": algorithm})


@pytest.mark.parametrize("value", ["1e200", "1e-200"])
def test_a_program_with_such_values_fails_its_run(tmp_path, value):
    job = {"loss": {"kind": "external", "command": program(value)}, "rounds": 5}
    assert "change its units" in launch(tmp_path, job, status=1).stderr


@pytest.mark.parametrize("algorithm", ["adabco-auto", "adabco-smooth", "fkm", "two-point", "ogd"])
def test_the_extreme_sizes_that_are_allowed_are_right(tmp_path, algorithm):
    def regret(factor):
        loss = {"weights": [factor, 2 * factor, 3 * factor]}
        run = play(tmp_path, loss=loss, algorithm={"kind": algorithm}, rounds=3000, record={})
        return run["regret"][-1] / factor

    np.testing.assert_allclose([regret(2.0**-425), regret(2.0**390)], regret(1), rtol=1e-3)
