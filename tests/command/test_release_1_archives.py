"""Archives of release 0.1 are verified, resumed and extended where their rules still hold."""
import json
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from harness import SOURCE, adabco, command_line
from histories import assert_same, load
from stored import interrupt

FIXTURES = SOURCE / "tests" / "fixtures"
FKM = FIXTURES / "format1-fkm.h5"


@pytest.mark.parametrize("name", ["format1.h5", FKM.name])
def test_other_numbers_come_only_with_another_revision(name):
    done = subprocess.run(command_line("verify", FIXTURES / name), capture_output=True, text=True)
    assert done.returncode == 0 or "the rule has changed" in done.stderr, done.stderr


def test_the_rules_of_this_fixture_have_not_changed(tmp_path):
    """If one is raised, make the fixture anew with release 0.1, from a job that avoids it."""
    with h5py.File(FKM) as archive:
        assert archive.attrs["version"] == "0.1.0"
        (tmp_path / "job.yaml").write_text(archive.attrs["job"])
    adabco("run", "job.yaml", "-o", "new.h5", cwd=tmp_path)
    with h5py.File(tmp_path / "new.h5") as archive:
        assert not any(json.loads(archive["runs/000000"].attrs["revisions"]).values())
    assert "Recomputed 16 rows of 2 runs" in adabco("verify", FKM).stdout


@pytest.mark.parametrize("command", [["resume"], ["extend", "replicates=3"]])
def test_a_stopped_job_goes_on_and_its_finished_runs_stay_whole(path, command):
    expected = load(FKM)
    interrupt(shutil.copy(FKM, path), 1, rows=3)
    adabco(command[0], path, *command[1:])
    runs = load(path)
    assert b"version was 0.1.0" in runs[0]["changes"]
    assert_same([{**runs[0], "changes": b""}], expected[:1])
    for name in ("x", "loss", "cumulative_loss", "regret"):  # normals have single precision
        np.testing.assert_allclose(runs[1][name], expected[1][name], rtol=1e-5, atol=1e-7)
    adabco("verify", path)
    adabco("inspect", path)
