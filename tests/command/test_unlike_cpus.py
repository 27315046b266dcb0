"""Other BLAS kernels, threads and orders of reduction, and checkpoints that move between CPUs."""
import os
import platform
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from harness import SOURCE, adabco, command_line
from histories import load
from studies import edited

POLYTOPE = ["domain.kind=random-polytope", "domain.dim=70", "domain.facets=200", "rounds=30"]
DENSE = [*POLYTOPE, "geometry.factor=eigen", "algorithm.kind=adabco-smooth"]
x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="it names an x86 BLAS kernel")


def on_unlike_ranks(*arguments):
    second = [":", "-np", "1", "env", "OPENBLAS_CORETYPE=Nehalem", *command_line(*arguments)]
    command = command_line(*arguments, ranks=1) + second
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@x86
def test_unlike_ranks_do_not_share_a_run(path):
    done = on_unlike_ranks("run", *DENSE, "ranks_per_run=2", "-o", path)
    assert done.returncode == 2 and not path.exists()
    assert f"rank 1 on {platform.node().split('.')[0]}" in done.stderr and "Nehalem" in done.stderr


@x86
def test_unlike_ranks_share_a_sweep(path):
    assert on_unlike_ranks("run", *DENSE, "replicates=2", "-o", path).returncode == 0
    assert b"Nehalem" in load(path)[1]["changes"]
    adabco("verify", path)


def test_the_order_of_mpis_reductions_changes_no_number(path):
    def reducing(algorithm):
        tuned = {"use_dynamic_rules": "1", "allreduce_algorithm": algorithm}
        tuned["reduce_algorithm"] = algorithm
        return {**os.environ, **{f"OMPI_MCA_coll_tuned_{k}": v for k, v in tuned.items()}}

    job = [*DENSE, "domain.dim=100", "rounds=2", "ranks_per_run=3"]
    adabco("run", *job, "-o", path, ranks=3, env=reducing("1"))
    assert (
        "Identical to the archive: 1" in adabco("verify", path, ranks=3, env=reducing("4")).stdout
    )


@pytest.mark.parametrize(
    "variable, value",
    [("OPENBLAS_NUM_THREADS", "2"), pytest.param("OPENBLAS_CORETYPE", "Nehalem", marks=x86)],
)
def test_verify_takes_the_archives_blas_settings(path, variable, value):
    job = [*DENSE, "domain.dim=200", "domain.facets=500", "rounds=2"]
    adabco("run", *job, "-o", path, env={**os.environ, variable: value})
    assert "Identical to the archive: 1" in adabco("verify", path).stdout


def from_another_cpu(path, *keys):
    job = ["domain.kind=random-polytope", "domain.dim=8", "domain.facets=30", "record.every=10"]
    adabco("run", *job, *keys, "-o", path, env={**os.environ, "OPENBLAS_CORETYPE": "Nehalem"})
    with h5py.File(path, "r+") as archive:
        archive.attrs.modify("cpu", "an abacus")
    return path


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """Steps that are too long for the loss's curvature amplify rounding, and so may its kinks."""
    folder = tmp_path_factory.mktemp("elsewhere")
    unstable = ["algorithm.kind=two-point", "algorithm.step=0.3", "rounds=10000"]
    return {
        "unstable": from_another_cpu(folder / "a.h5", *unstable),
        "default": from_another_cpu(folder / "b.h5", "loss.kind=absolute", "rounds=5000"),
    }


@x86
def test_a_run_that_amplifies_rounding_is_checked_in_part(archives):
    assert "amplify rounding: 1" in adabco("verify", archives["unstable"]).stdout
    adabco("verify", archives["unstable"], "--tolerance", 1e-6, status=1)
    adabco("verify", archives["default"])


@x86
@pytest.mark.parametrize(
    "kind, name, row",
    [("default", name, 3) for name in ("x", "y", "eta", "bound", "regret")]
    + [("default", "y", -1)]
    + [("unstable", name, -1) for name in ("loss", "feedback", "cumulative_loss", "regret")],
)
def test_such_a_run_is_still_found_wrong(archives, path, kind, name, row):
    shutil.copy(archives[kind], path)
    with edited(path, 0) as run:
        run[name][row] += 0.01 * (1 + np.abs(run[name][row]))
    assert "run 0: " in adabco("verify", path, status=1).stderr


def test_a_checkpoint_holds_its_sums_as_doubles(path):
    """A long double has other bytes on ARM than on x86. After one round the sums are exact."""
    adabco("run", "record.every=1", "-o", path, "--time-limit", 1e-6, status=75)
    (run,) = load(path)
    sums = np.array([run["cumulative_loss"][0], 0, run["regret"][0], 0])
    assert run["rows"] == 1 and sums.tobytes() in path.read_bytes()


def test_a_checkpoint_of_release_0_1_is_not_read(path):
    """It holds x86 long doubles, and was written after the first round."""
    shutil.copy(SOURCE / "tests/fixtures/format1_stopped.h5", path)
    with h5py.File(path) as archive:
        offset = archive["runs/000000/feedback"].id.get_offset()
    with open(path, "r+b") as file:  # a mark that survives unless round 1 is played again
        file.seek(offset)
        file.write(np.float64(-7).tobytes())
    adabco("resume", path)
    (run,) = load(path)
    assert run["feedback"][0] == run["loss"][0]
    np.testing.assert_allclose(run["cumulative_loss"], np.cumsum(run["loss"]), rtol=1e-14)
