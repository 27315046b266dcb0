"""Reusing a factor saves work and costs little regret."""
import sys

import h5py
import numpy as np
import pytest
from harness import SOURCE, adabco

sys.path.append(str(SOURCE / "tests" / "bench"))
from drift_regret import compare, random_polytope  # noqa: E402


@pytest.mark.parametrize("algorithm", ["adabco-smooth", "adabco-auto"])
@pytest.mark.parametrize("loss", ["quadratic", "linear"])
def test_mean_regret_is_within_a_tenth_of_drift_one(algorithm, loss):
    job = [*random_polytope(6, 24), f"algorithm.kind={algorithm}", f"loss.kind={loss}"]
    result = compare(job, rounds=1500, seeds=24)
    assert abs(result.ratio - 1) < 0.1
    assert result.error < 0.05
    # In six dimensions, adabco-auto's steps on a linear loss change a slack by about a third.
    assert result.rounds_per_factor > (1.5 if (algorithm, loss) == ("adabco-auto", "linear") else 5)


def test_reused_eigen_factors_give_one_history_on_any_ranks(tmp_path):
    histories = []
    for ranks in (1, 2, 4):
        path = tmp_path / f"{ranks}.h5"
        job = [*random_polytope(70, 200), "rounds=200", f"ranks_per_run={ranks}"]
        adabco("run", *job, "record.every=1", "-o", path, ranks=ranks)
        with h5py.File(path) as archive:
            histories.append(archive["runs/000000/y"][:])
    for history in histories[1:]:
        np.testing.assert_allclose(history, histories[0], rtol=0, atol=1e-8)
