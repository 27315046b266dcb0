import shutil

import numpy as np
import pytest
from harness import SOURCE, adabco
from histories import load
from studies import AWKWARD, awkward_files, finals, interval, make, numbers, rows, spoil


def test_means_and_intervals_are_those_of_the_runs(sweep):
    runs, summary = load(sweep), rows(sweep)
    assert [list(row["keys"].values()) for row in summary] == [
        [kind, rounds] for kind in ("adabco-smooth", "fkm") for rounds in (100, 400, 1600)
    ]
    for index, row in enumerate(summary):
        own = runs[4 * index : 4 * index + 4]
        assert numbers(row["regret"]) == pytest.approx(interval(finals(own, "regret")))
        assert row["clamped_share"]["mean"] == finals(own, "clamped").mean() / row["rounds"]
        assert row["seconds_rounds"]["mean"] > 0
    assert summary[0]["certificate"]["mean"] == pytest.approx(finals(runs[:4], "bound").mean())
    assert summary[3]["certificate"] is None


def test_the_table_agrees_with_the_json(sweep):
    table = adabco("inspect", sweep, "--columns", "regret,regret_exponent").stdout
    lines = [line for line in table.splitlines() if "[" in line]
    for line, row in zip(lines, rows(sweep), strict=True):
        cells = [float(cell.strip("[],")) for cell in line.split()[3:9]]
        expected = numbers(row["regret"]) + numbers(row["regret_exponent"])
        assert cells == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_the_exponent_is_the_slope_and_has_the_jackknifes_interval(sweep):
    for first, row in ((0, rows(sweep)[0]), (12, rows(sweep)[5])):
        regrets = finals(load(sweep)[first : first + 12], "regret").reshape(3, 4)

        def slope(samples):
            return np.polyfit(np.log([100, 400, 1600]), np.log(samples.mean(axis=1)), 1)[0]

        pseudovalues = [4 * slope(regrets) - 3 * slope(np.delete(regrets, r, 1)) for r in range(4)]
        _, low, high = interval(pseudovalues)
        exponent = row["regret_exponent"]
        assert exponent["mean"] == pytest.approx(slope(regrets))
        assert exponent["high"] - exponent["low"] == pytest.approx(high - low, rel=0.3)


def test_failed_and_unfinished_runs_are_left_out_and_named(sweep, tmp_path):
    path = shutil.copy(sweep, tmp_path)
    spoil(path, 0, "failed")
    spoil(path, 1, "started")
    first, second = rows(path)[:2]
    assert first["runs"] == {"total": 4, "pending": 0, "started": 1, "finished": 2, "failed": 1}
    assert numbers(first["regret"]) == pytest.approx(interval(finals(load(path)[2:4], "regret")))
    assert first["regret_exponent"] is None and second["fitted_horizons"] == 2
    table = adabco("inspect", path).stdout
    assert "2 of 4" in table and "Failed runs" in table and "Unfinished runs" in table


def test_a_bound_that_is_no_certificate_is_not_shown(tmp_path):
    keys = ["loss.kind=adversary", "algorithm.kind=adabco-lipschitz", "domain.dim=2", "rounds=50"]
    path = make(tmp_path / "a.h5", *keys)
    assert np.isfinite(load(path)[0]["bound"][-1])
    assert rows(path)[0]["certificate"] is None
    assert "reacts" in adabco("inspect", path).stdout
    header, line = adabco("export", path).stdout.splitlines()[:2]
    assert line.split(",")[header.split(",").index("bound")] == ""
    done = adabco("plot", path, "--certificate", "-o", tmp_path / "a.gp")
    assert "no certificate" in done.stderr and "certificate" not in (tmp_path / "a.gp").read_text()


def test_dynamic_regret_is_shown_and_one_run_has_no_interval(tmp_path):
    path = tmp_path / "a.h5"
    done = adabco("run", "loss.time=drifting", "domain.dim=2", "rounds=200", "-o", path)
    assert "dynamic" in done.stdout and done.stdout == adabco("inspect", path).stdout
    expected = load(path)[0]["dynamic_regret"][-1]
    assert numbers(rows(path)[0]["dynamic_regret"]) == [expected, None, None]


def test_a_swept_section_gives_its_keys(tmp_path):
    sweep = "sweep.algorithm=[{kind: fkm, step: 0.01}, {kind: center}]"
    path = make(tmp_path / "a.h5", "domain.dim=2", "rounds=20", sweep)
    assert [row["keys"] for row in rows(path)] == [
        {"algorithm.kind": "fkm", "algorithm.step": 0.01},
        {"algorithm.kind": "center", "algorithm.step": None},
    ]


def test_where_chooses_configurations(sweep):
    conditions = ["--where=algorithm.kind=fkm", "--where=rounds=1e2", "--where=rounds=1600"]
    assert [row["configuration"] for row in rows(sweep, *conditions)] == [3, 5]
    assert "--where" in adabco("inspect", sweep, "--where", "rounds=7", status=2).stderr
    assert "0 to 23" in adabco("inspect", sweep, "--run", 24, status=2).stderr


def test_awkward_text_survives_json(tmp_path):
    assert rows(awkward_files(tmp_path))[0]["keys"]["loss.file"] == str(tmp_path / AWKWARD)


def test_format_1_stays_readable():
    path = SOURCE / "tests" / "fixtures" / "format1.h5"
    row = rows(path)[0]
    regrets = finals(load(path)[: row["runs"]["total"]], "regret")
    assert row["regret"]["mean"] == pytest.approx(regrets.mean())
