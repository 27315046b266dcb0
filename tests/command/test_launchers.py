"""Other launchers, Slurm's variables, memory limits and sizes, all mocked."""
import os
import re
import subprocess

import pytest
from harness import SOURCE, adabco, mocked

JOB = ["domain.dim=2", "rounds=10"]
STEP = {"SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"}


@pytest.mark.parametrize(
    "variables",
    [
        {"PMI_RANK": "0", "PMI_SIZE": "4"},
        {"MV2_COMM_WORLD_RANK": "0", "MV2_COMM_WORLD_SIZE": "4"},
        {"PMI_RANK": "0", "PMI_SIZE": "4", **STEP},
        STEP,
    ],
)
def test_tasks_that_mpi_cannot_connect_are_refused(path, variables):
    done = adabco("run", *JOB, "-o", path, status=2, env={**os.environ, **variables})
    assert "is 4" in done.stderr and "srun --mpi=pmix" in done.stderr and not path.exists()


@pytest.mark.parametrize("more", [{}, {"PMIX_RANK": "0"}])
@pytest.mark.parametrize("ranks", [None, 2])
def test_a_shell_from_srun_is_one_task(path, more, ranks):
    shell = {**os.environ, **STEP, "SLURM_PTY_PORT": "1", **more}
    adabco("run", *JOB, f"ranks_per_run={ranks or 1}", "-o", path, ranks=ranks, env=shell)


def test_an_srun_typed_in_such_a_shell_is_several_tasks(path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as task:
        variables = {**os.environ, **STEP, "SLURM_PTY_PORT": "1", "SLURM_TASK_PID": str(task.pid)}
        adabco("run", *JOB, "-o", path, status=2, env=variables)


def test_the_dense_script_counts_tasks_without_slurm_ntasks(tmp_path):
    (tmp_path / "mpirun").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "mpirun").chmod(0o755)
    variables = {"PATH": f"{tmp_path}:{os.defpath}", "SLURM_TASKS_PER_NODE": "64(x15),32"}
    script = ["bash", SOURCE / "jobs/dense.sbatch", "out.h5", "job.yaml"]
    words = subprocess.check_output(script, env=variables, text=True)
    assert "-np 992 " in words and "ranks_per_run=992 " in words


@pytest.mark.parametrize(
    "groups, limits",
    [
        ("0::/job/step", {"job/memory.max": 200000000, "job/step/memory.max": "max"}),
        ("0::/", {"memory.max": 200000000}),
        ("5:cpu:/\n4:memory:/job/step", {"memory/job/memory.limit_in_bytes": 200000000}),
    ],
)
def test_a_control_groups_memory_limit_is_seen(tmp_path, path, groups, limits):
    files = {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{k}": v for k, v in limits.items()}}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    job = ["run", "rounds=1", "-o", path]
    done = adabco(*job, "domain.dim=3000000", status=2, env=mocked(MOCK_ROOT=tmp_path))
    assert "0.2 GB is available" in done.stderr
    adabco(*job, "domain.dim=1000", env=mocked(MOCK_ROOT=tmp_path))


@pytest.mark.parametrize(
    "factor, dim, ranks, entries",
    [("eigen", 40000, 4, 2**28), ("eigen", 24000, 2, 2**28), ("cholesky", 100000, 4, 2**31)],
)
def test_a_dry_run_refuses_sizes_that_overflow_scalapack(factor, dim, ranks, entries):
    """`entries` is how many a rank can count: pdgemr2d counts bytes, and the rest count entries."""
    job = ["run", f"domain.dim={dim}", f"geometry.factor={factor}", "--dry-run"]
    errors = adabco(*job, f"ranks_per_run={ranks}", status=2).stderr
    needed = int(re.search(r"at least (\d+) ranks", errors)[1])
    assert needed == dim**2 // entries + 1
    adabco(*job, f"ranks_per_run={needed}")
