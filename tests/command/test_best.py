"""--best, on regrets that the test sets."""
import shutil

import numpy as np
import pytest
from harness import adabco
from studies import frame, interval, make, numbers, rows, set_finals, spoil

GRID = """sweep.algorithm=[{kind: fkm, sweep: {step: [0.001, 0.01, 0.1]}},
    {kind: residual, sweep: {radius: [0.1, 0.2]}}, {kind: center}]"""
BEST = "--best=algorithm.step,algorithm.radius"

# Odd replicates choose the middle step; all four together, or the even ones, would not.
REGRETS = np.array(
    [[1, 6, 2, 6], [8, 4, 9, 5], [9, 9, 9, 9], [5, 5, 5, 5], [3, 2, 4, 2], [20, 30, 22, 30]]
)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    path = tmp_path_factory.mktemp("best") / "grid.h5"
    set_finals(make(path, "domain.dim=2", "rounds=20", "replicates=4", GRID), REGRETS)
    return path


def test_the_choice_and_the_result_come_from_different_replicates(grid, drawn):
    best = rows(grid, BEST)
    assert [row["configuration"] for row in best] == [1, 4, 5]
    for row in best:
        assert numbers(row["regret"]) == pytest.approx(interval(REGRETS[row["configuration"], ::2]))
    assert list(frame("export", grid, BEST, "--table=runs").run) == [4, 6, 16, 18, 20, 22]
    assert drawn(grid, BEST)["curve0"][-1, 1] == 8.5


def test_without_holding_out_it_says_so(grid):
    assert [row["regret"]["mean"] for row in rows(grid, BEST, "--no-holdout")] == pytest.approx(
        [3.75, 2.75, 25.5]
    )
    assert "same runs" in adabco("inspect", grid, BEST, "--no-holdout").stdout
    single = [f"--run={4 * index}" for index in range(6)]
    assert "too few replicates" in adabco("export", grid, BEST, *single).stderr
    assert not frame("inspect", grid, BEST, *single, "--format=csv").held_out.any()


def test_a_winner_on_the_edge_is_flagged_in_every_format(grid, tmp_path):
    assert [row["on_edge"] for row in rows(grid, BEST)] == [[], ["algorithm.radius"], []]
    assert "0.2 (edge)" in adabco("inspect", grid, BEST).stdout
    assert r"0.2$^\dagger$" in adabco("inspect", grid, BEST, "--format=latex").stdout
    assert frame("inspect", grid, BEST, "--format=csv").on_edge[1] == "algorithm.radius"
    assert (
        "radius = 0.2 is the greatest" in adabco("plot", grid, BEST, "-o", tmp_path / "a.gp").stderr
    )


def test_a_setting_that_failed_does_not_win_on_its_other_runs(grid, tmp_path):
    path = shutil.copy(grid, tmp_path)
    spoil(path, 7, "failed")
    assert rows(path, BEST)[0]["configuration"] == 0


def test_each_horizon_has_its_own_best_and_they_make_one_curve(path, drawn):
    make(
        path,
        "algorithm.kind=fkm",
        "domain.dim=2",
        "sweep.rounds=[10, 40]",
        "sweep.algorithm.step=[0.1, 0.01]",
    )
    set_finals(path, [2, 3, 9, 4])
    best = rows(path, "--best=algorithm.step")
    assert [row["keys"]["algorithm.step"] for row in best] == [0.1, 0.01]
    assert best[0]["regret_exponent"]["mean"] == pytest.approx(0.5)
    assert drawn(path, "--best=algorithm.step", "--kind=final")["curve0"][:, 1].tolist() == [2, 4]


def test_a_kind_without_the_key_is_level_across_the_grid(grid, drawn):
    kinds = ["--where=algorithm.kind=fkm", "--where=algorithm.kind=center"]
    blocks = drawn(grid, *kinds, "--x=algorithm.step")
    assert blocks["curve0"][:, :2].tolist() == [[0.001, 3.75], [0.01, 6.5], [0.1, 9]]
    assert blocks["curve1"][:, :2].tolist() == [[0.001, 25.5], [0.1, 25.5]]


def test_a_reference_must_be_one_configuration(grid):
    assert "--best" in adabco("inspect", grid, "--against=fkm", status=2).stderr
    difference = rows(grid, BEST, "--against=fkm")[2]["difference"]
    assert numbers(difference) == pytest.approx(interval((REGRETS[5] - REGRETS[1])[::2]))
    assert "algorithm.step" in adabco("inspect", grid, "--best=algorithm.stp", status=2).stderr
