"""Sweeps over kinds with keys of their own, and over combinations that do not apply."""
import csv
import io

import h5py
import pytest
import yaml
from harness import adabco
from histories import assert_same, load
from stored import interrupt

SMALL = ["rounds=30", "domain.dim=2"]
CROSSED = ["sweep.algorithm.kind=[center, fkm, adabco-smooth]", "sweep.algorithm.step=[0.1, 0.01]"]
PARTIAL = ["sweep.domain.dim=[2, 3]", "sweep.loss.center=[0.1, [0, 0.1, 0.2], 0.2]"]


def values(path, *keys):
    """For each run, the values of these keys in its own job."""
    with h5py.File(path) as archive:
        jobs = [yaml.safe_load(run.attrs["job"]) for run in archive["runs"].values()]
    parts = [key.split(".") for key in keys]
    return [tuple(job.get(section, {}).get(name) for section, name in parts) for job in jobs]


def exported(path, *keys):
    rows = csv.DictReader(io.StringIO(adabco("export", path, "--table", "runs").stdout))
    return [tuple(row[key] for key in keys) for row in rows]


def test_a_kind_without_a_swept_key_runs_once(path, tmp_path):
    adabco("run", *SMALL, *CROSSED, "-o", path)
    keys = "algorithm.kind", "algorithm.step"
    expected = [("center", None), ("fkm", 0.1), ("fkm", 0.01), ("adabco-smooth", None)]
    assert values(path, *keys) == expected
    assert exported(path, *keys) == [(kind, str(step or "")) for kind, step in expected]
    adabco("run", *SMALL, "algorithm={kind: fkm, step: 0.01}", "-o", tmp_path / "one.h5")
    assert_same(load(path)[2:3], load(tmp_path / "one.h5"))


def test_each_section_may_have_a_grid(path, tmp_path):
    (tmp_path / "job.yaml").write_text(
        "sweep:\n  algorithm:\n"
        "    - {kind: fkm, sweep: {step: [0.1, 0.01], algorithm.radius: [0.2, 0.3]}}\n"
        "    - center\n"
    )
    adabco("run", tmp_path / "job.yaml", *SMALL, "-o", path)
    expected = [(0.1, 0.2), (0.1, 0.3), (0.01, 0.2), (0.01, 0.3), (None, None)]
    assert values(path, "algorithm.step", "algorithm.radius") == expected
    assert "Identical to the archive: 5" in adabco("verify", path).stdout


@pytest.mark.parametrize("ranks", [None, 2])
def test_combinations_that_do_not_apply_are_listed_and_left_out(path, ranks):
    job = [*SMALL, *PARTIAL, "replicates=2", "ranks_per_run=1", "-o", path]
    assert "loss.center" in adabco("run", *job, status=2).stderr
    errors = adabco("run", *job, "skip_inapplicable=true", ranks=ranks).stderr
    line = "domain.dim=2, loss.center=[0, 0.1, 0.2]: loss.center"
    assert errors.count("skipped") == 1 and line in errors
    with h5py.File(path) as archive:
        assert archive.attrs["skipped"].startswith(line)
    assert values(path, "domain.dim")[::2] == [(2,), (2,), (3,), (3,), (3,)]
    kept = [("2", "0.1"), ("2", "0.2"), ("3", "0.1"), ("3", "[0, 0.1, 0.2]"), ("3", "0.2")]
    assert exported(path, "domain.dim", "loss.center")[1::2] == kept
    expected = load(path)
    interrupt(path, 0, 3)
    adabco("resume", path, ranks=ranks)
    assert_same(load(path), expected)
    assert "Identical to the archive: 10" in adabco("verify", path).stdout


@pytest.mark.parametrize(
    "setting, words",
    [
        ("sweep.algorithm.kind=[fkm, fmk]", "did you mean 'fkm'"),
        ("sweep.loss.noise=[0, -1]", "loss.noise must be in"),
        ("loss.nois=1", "did you mean 'noise'"),
        ("sweep.algorithm=[{kind: fkm, sweep: {stpe: [1]}}, center]", "did you mean 'step'"),
        ("sweep.algorithm=[{kind: fkm, sweep: {step: 1}}]", "must be a list"),
        ("sweep.algorithm=[{kind: fkm, sweep: [1]}]", "must map its keys to lists"),
        ("sweep.algorithm=[{kind: fkm, step: 1, sweep: {step: [2]}}]", "given twice"),
    ],
)
def test_a_mistake_is_not_skipped(path, setting, words):
    job = [*SMALL, *PARTIAL, "skip_inapplicable=true", setting]
    assert words in adabco("run", *job, "-o", path, status=2).stderr
    assert not path.exists()


def test_a_huge_grid_is_refused(path):
    grid = ", ".join(f"key{i}: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]" for i in range(25))
    done = adabco("run", f"sweep.algorithm=[{{sweep: {{{grid}}}}}]", "-o", path, status=2)
    assert "the limit is 100000" in done.stderr


def test_a_dry_run_and_a_check_skip_the_same(path):
    job = [*SMALL, *PARTIAL, "skip_inapplicable=true"]
    assert "configurations: 5" in adabco("run", *job, "--dry-run").stdout
    assert "configuration 5 of 5" in adabco("check", *job).stdout


def test_the_mistake_is_named_and_not_a_value_that_it_leaves_unused(path):
    job = ["sweep.loss=[quadratic, absolute]", "sweep.algorithm=[adabco-smooth, fmk]"]
    done = adabco("run", *SMALL, *job, "skip_inapplicable=true", "-o", path, status=2)
    assert "did you mean 'fkm'" in done.stderr
