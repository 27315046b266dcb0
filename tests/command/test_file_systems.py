"""Network file systems, write errors and second writers. See tests/plugins/mock_system.c."""
import os
import subprocess

import pytest
from harness import SOURCE, adabco, mocked
from histories import SCRIPTED, assert_same, counted_rows, load
from processes import started, wait_for

JOB = ["domain.dim=2", "rounds=20", "replicates=16"]


@pytest.mark.parametrize("kind", ["nfs", "smb"])
def test_ranks_write_side_by_side(path, kind):
    adabco("run", *JOB, "-o", path, ranks=3, env=mocked(MOCK_FILES=kind))
    adabco("run", *JOB, "-o", path.with_name("local.h5"))
    assert_same(load(path), load(path.with_name("local.h5")))


@pytest.mark.parametrize(
    "kind, variables, status",
    [("eio", {}, 1), ("enospc", {}, 75), ("enospc", {"SLURM_JOB_ID": "7"}, 1)],
)
def test_a_lasting_write_error_does_not_ask_for_a_requeue(path, kind, variables, status):
    done = adabco("run", *JOB, "-o", path, status=status, env=mocked(MOCK_FILES=kind, **variables))
    assert "cannot write to" in done.stderr
    adabco("resume", path)


@pytest.mark.parametrize("rename", [os.link, os.rename])
def test_a_second_writer_is_refused_under_another_name(path, rename):
    other = path.with_name("other.h5")
    with started("run", *SCRIPTED, "loss.pause=0.1", "rounds=10000", "-o", path) as process:
        wait_for(lambda: counted_rows(path) > 0)
        rename(path, other)
        done = adabco("resume", other, "--time-limit", 5, status=2)
        assert "another job is writing" in done.stderr and process.poll() is None
    assert not other.with_name("other.h5.lock").exists()
    adabco("resume", other, "--time-limit", 1e-6, status=75)


@pytest.mark.parametrize(
    "version, present", [(11006, False), (11007, True), (11200, False), (11201, True)]
)
def test_file_locking_is_set_only_where_hdf5_has_it(tmp_path, version, present):
    (tmp_path / "hdf5.h").write_text(
        f"#define H5_VERSION_GE(a, b, c) ({version} >= a * 10000 + b * 100 + c)\n"
    )
    includes = [f"-I{folder}" for folder in (tmp_path, SOURCE / "framework")]
    source = SOURCE / "framework/io/hdf5_access.c"
    text = subprocess.check_output(["cc", "-E", *includes, source], text=True)
    assert ("H5Pset_file_locking" in text) == present
