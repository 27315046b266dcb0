"""What a user's program learns about its run, and the regret that a known minimum gives."""

import os
import sys

import h5py
import numpy as np
from harness import adabco
from single_runs import launch, play


def external(expression, **keys):
    script = f"import os, sys\nfor line in sys.stdin: print({expression})"
    return {"kind": "external", "command": [sys.executable, "-uc", script], **keys}


def test_the_program_learns_its_seed_and_replicate(tmp_path):
    loss = external("os.environ['ADABCO_SEED'] + '.' + os.environ['ADABCO_REPLICATE']")
    job = {"loss": loss, "seed": 42, "replicates": 3, "rounds": 2}
    launch(tmp_path, job, env={**os.environ, "ADABCO_SEED": "7"})
    with h5py.File(tmp_path / "out.h5") as archive:
        assert [run["loss"][0] for run in archive["runs"].values()] == [42.0, 42.1, 42.2]


def test_a_minimum_gives_a_regret(tmp_path):
    loss = external("3 + (float(line) - 0.5) ** 2", minimum=3, scale=2, offset=10)
    run = play(tmp_path, loss=loss, domain={"dim": 1}, rounds=200)
    np.testing.assert_allclose(run["regret"], np.cumsum(2 * (run["y"][:, 0] - 0.5) ** 2))
    assert np.isnan(run["comparator"]).all()
    assert "regret" in adabco("inspect", tmp_path / "out.h5").stdout
    adabco("verify", tmp_path / "out.h5")
