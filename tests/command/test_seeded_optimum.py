"""Where a loss puts the optimum that the job does not give."""

import h5py
import numpy as np
import pandas as pd
import pytest
import yaml
from harness import SOURCE, adabco
from single_runs import launch, play, refusal

STILL = {"algorithm": {"kind": "center"}, "rounds": 1}


def centers(directory, replicates, **job):
    launch(directory, {**STILL, "replicates": replicates, **job})
    with h5py.File(directory / "out.h5") as archive:
        jobs = [yaml.safe_load(run.attrs["job"]) for run in archive["runs"].values()]
    return np.array([job["loss"]["center"] for job in jobs], float)


@pytest.mark.parametrize("kind", ["quadratic", "absolute", "max-affine", "log-sum-exp"])
def test_repeated_facets_move_the_log_barriers_start_and_hardly_the_optimum(tmp_path, kind):
    """The square [0, 1]^2, whose analytic centre these rows take to (1/32, 1/2)."""
    rows = [[-1, 0], [0, -1], [0, 1]] + 31 * [[1, 0]]
    domain = {"kind": "polytope", "A": rows, "b": [0, 0, 1] + 31 * [1]}
    points = centers(tmp_path, 100, domain=domain, loss={"kind": kind})
    assert ((0 < points) & (points < 1)).all()
    np.testing.assert_allclose(points.mean(0), 0.5, atol=0.12)
    np.testing.assert_allclose(points.std(0), 12**-0.5, atol=0.06)


def test_later_points_come_from_the_whole_body_too(tmp_path):
    domain = {"kind": "polytope", "A": [[-1]] + 31 * [[1]], "b": [0] + 31 * [1]}
    loss = {"time": "independent", "spread": 1}
    run = play(tmp_path, domain=domain, loss=loss, algorithm={"kind": "center"}, rounds=2000)
    assert run["comparator"][0] == pytest.approx(0.5, abs=0.15)
    assert (
        run["job"]["loss"]["center"]
        == play(tmp_path, domain=domain, **STILL)["job"]["loss"]["center"]
    )


def test_signs_are_fresh_in_each_replicate_and_scaled_to_the_horizon(tmp_path):
    job = {"domain": {"kind": "ball", "dim": 8}, "loss": {"signs": 0.3, "decay": 0.25}}
    points = centers(tmp_path, 50, **job, rounds=81)
    np.testing.assert_allclose(abs(points), 0.1, rtol=1e-14)
    assert len(np.unique(points, axis=0)) > 35 and abs(np.sign(points).mean()) < 0.15
    again = play(tmp_path, **play(tmp_path, **job, rounds=81)["job"])
    np.testing.assert_allclose(again["comparator"], points[0], rtol=1e-14)
    assert "not both" in refusal(tmp_path, loss={"signs": 0.3, "center": 0.1})


@pytest.mark.parametrize(
    "keys",
    [
        {"time": "switching", "period": 7, "points": 3},
        {"time": "drifting", "period": 10, "steps": 4, "points": 3},
        {"time": "independent", "points": 5},
        {"time": "independent", "points": 300},
    ],
)
def test_the_path_length_adds_up_the_optimums_moves(tmp_path, keys):
    """From the end of the interval, the loss is the optimum's distance from there."""
    job = {"domain": {"dim": 1}, "start": [-0.99], "algorithm": {"kind": "center"}}
    run = play(tmp_path, **job, loss={"kind": "absolute", **keys}, rounds=100)
    moves = abs(np.diff(run["loss"], prepend=run["loss"][0]))
    assert moves.sum() > 0.5
    np.testing.assert_allclose(run["path_length"], moves.cumsum(), atol=1e-12)


def test_no_algorithm_beats_shamirs_lower_bound(tmp_path):
    adabco("run", SOURCE / "jobs/shamir.yaml", "-o", tmp_path / "out.h5")
    adabco("export", tmp_path / "out.h5", "--table", "runs", "-o", tmp_path / "runs.csv")
    means = pd.read_csv(tmp_path / "runs.csv").groupby(["algorithm.kind", "rounds"]).regret.mean()
    floor = 0.02 * 0.25 * 5 * np.sqrt(means.index.get_level_values("rounds"))
    assert (means > floor).all()
    np.testing.assert_allclose((means / floor)["center"], 1 / 8 / 0.02)
