"""`run` loses neither an earlier archive nor an input."""
import os

import pytest
from harness import adabco
from histories import SCRIPTED, load
from stored import statuses

JOB = [*SCRIPTED, "rounds=20"]


@pytest.fixture
def earlier(path):
    adabco("run", "domain.dim=2", "rounds=10", "-o", path)
    return path.read_bytes()


def names(path):
    return sorted(file.name for file in path.parent.iterdir())


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_job_that_fails_leaves_the_earlier_archive_in_place(path, earlier, ranks):
    for _ in range(2):
        job = [*JOB, "loss.fault_round=1", "-o", path, "--force"]
        errors = adabco("run", *job, ranks=ranks, status=1).stderr
        assert "still the earlier archive" in errors and "round 1" in errors
        assert path.read_bytes() == earlier and names(path) == ["out.h5", "out.h5.failed"]
    assert statuses(f"{path}.failed") == ["failed"]


def test_a_job_that_succeeds_leaves_only_its_own(path, earlier):
    adabco("run", *JOB, "-o", path, "--force")
    assert names(path) == ["out.h5"] and load(path)[0]["rows"] == 20


def test_both_are_kept_when_some_runs_fail(path, earlier):
    job = [*JOB, "sweep.loss.fault_round=[0, 1]", "-o", path, "--force"]
    assert "kept as" in adabco("run", *job, status=1).stderr
    assert statuses(path) == ["finished", "failed"]
    adabco("run", *JOB, "-o", path, "--force")
    assert names(path) == ["out.h5", "out.h5.replaced"]
    assert path.with_name("out.h5.replaced").read_bytes() == earlier


def test_the_earlier_archive_waits_for_a_stopped_job(path, earlier):
    adabco("run", *JOB, "-o", path, "--force", "--time-limit", 1e-6, status=75)
    assert path.with_name("out.h5.replaced").read_bytes() == earlier
    adabco("resume", path)
    assert names(path) == ["out.h5"] and statuses(path) == ["finished"]


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
@pytest.mark.parametrize("name", ["job.yaml", "rows.csv", "loss.sh", "weights"])
def test_no_input_is_overwritten(tmp_path, name, link):
    (tmp_path / "job.yaml").write_text(
        "rounds: 2\nsweep.loss:\n- {kind: squared, file: rows.csv}\n"
        "- {kind: external, command: [sh, loss.sh, --from=weights]}\n"
    )
    (tmp_path / "rows.csv").write_text("label,a\n1,0.5\n-1,0.25\n")
    (tmp_path / "loss.sh").write_text("while read line; do echo 0; done\n")
    (tmp_path / "weights").write_text("1 2 3\n")
    output = tmp_path / ("link" if link else name)
    if link:
        link(tmp_path / name, output)
    before = output.read_bytes()
    done = adabco("run", "job.yaml", "-o", output, "--force", cwd=tmp_path, status=2)
    assert "one of the job's inputs" in done.stderr and output.read_bytes() == before
