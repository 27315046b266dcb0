"""Columns that modules declare reach the archive, export and verify."""
import io

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import BUILD, adabco

PLUGIN = ("--plugin", BUILD / "tests/plugins/recording.so")
JOB = ("domain={kind: box, dim: 2}", "loss.kind=summing", "rounds=40", "record.every=10")
ROUNDS = np.array([10, 20, 30, 40])
SUMS = np.cumsum(1 / np.arange(2, 42))[ROUNDS - 1]


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "out.h5"
    adabco("run", *PLUGIN, *JOB, "sweep.algorithm.kind=[center, counting]", "-o", path)
    return path


def table(archive, name):
    return pd.read_csv(io.StringIO(adabco("export", archive, "--table", name).stdout))


def test_the_archive_holds_them(archive):
    with h5py.File(archive) as file:
        still, counting = file["runs/000000"], file["runs/000001"]
        assert "square" not in still
        np.testing.assert_array_equal(counting["square"], ROUNDS**2)
        np.testing.assert_allclose(counting["first_sum"], SUMS, rtol=1e-14)
        assert counting["square"].attrs["description"] == "the round, squared"


def test_export_joins_them_by_name(archive):
    rounds, runs = table(archive, "rounds"), table(archive, "runs")
    np.testing.assert_array_equal(rounds["square"], [np.nan] * 4 + list(ROUNDS**2))
    np.testing.assert_allclose(rounds["first_sum"], [0] * 4 + list(SUMS), rtol=1e-14)
    np.testing.assert_array_equal(runs["square"], [np.nan, 1600])


def test_verify_compares_them(archive):
    adabco("verify", archive)
    with h5py.File(archive, "r+") as file:
        file["runs/000001/square"][1] = 401
    assert "square of round 20 is stored as 401" in adabco("verify", archive, status=1).stderr


@pytest.mark.parametrize(
    "name, complaint",
    [("regret", "the framework's own"), ("a/b", "lower-case"), ("square", "declared twice")],
)
def test_a_bad_name_is_refused(tmp_path, name, complaint):
    words = (*PLUGIN, *JOB, "algorithm.kind=counting", f"loss.name={name}")
    assert complaint in adabco("run", *words, "-o", tmp_path / "out.h5", status=2).stderr
