"""Quantities that are zero but for rounding do not end a run."""
import h5py
import numpy as np
from harness import adabco


def test_days_on_which_all_prices_move_alike(tmp_path):
    relatives = 1 + 0.02 * np.random.default_rng(1).standard_normal((600, 12))
    relatives[2::3] = 1
    np.savetxt(tmp_path / "days.csv", relatives, delimiter=",")
    words = ("loss.kind=portfolio", "loss.file=days.csv", "loss.values=relatives", "replicates=40")
    adabco("run", *words, "-o", "out.h5", cwd=tmp_path)
    with h5py.File(tmp_path / "out.h5") as file:
        assert all(np.isfinite(run["bound"][-1]) for run in file["runs"].values())


def test_a_sampled_barrier_survives_a_curvature_that_swamps_it(path):
    body = "domain={kind: random-polytope, dim: 8, facets: 30}"
    barrier = "barrier={kind: entropic, samples: 2048}"
    adabco("run", body, barrier, "loss=absolute", "rounds=1000", "replicates=3", "-o", path)
    with h5py.File(path) as archive:
        for run in archive["runs"].values():
            assert run["regret"][-1] < run["standing_regret"][-1] / 2
