"""Signals and time limits act promptly, even inside a step that never looks at them."""
import os
import signal
import time

import pytest
from harness import BUILD, adabco
from histories import assert_same, load
from processes import started, wait_for

JOB = ["--plugin", BUILD / "tests/plugins/slow_setup.so", "loss.kind=slow", "rounds=50"]
PATIENCE = 15  # seconds; a stalled step would take for ever


@pytest.fixture
def stall(tmp_path_factory, monkeypatch):
    file = tmp_path_factory.mktemp("stall") / "file"
    file.touch()
    monkeypatch.setenv("STALL_FILE", str(file))
    return file


def interrupt(stall, number, *arguments, ranks=None):
    stall.write_text("")
    with started(*arguments, ranks=ranks) as process:
        wait_for(stall.read_text)
        process.send_signal(number)
        errors = process.communicate(timeout=PATIENCE)[1]
    return process.returncode, errors


@pytest.mark.parametrize("number, ranks", [(signal.SIGTERM, None), (signal.SIGUSR1, 2)])
def test_a_signal_before_the_archive_exists_changes_nothing(path, stall, number, ranks):
    path.write_text("old")
    status, errors = interrupt(stall, number, "run", *JOB, "-o", path, "--force", ranks=ranks)
    assert status == 1 and "before anything was written" in errors
    assert path.read_text() == "old" and os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize(
    "step, number, ranks, shared",
    [
        ("comparator", signal.SIGINT, None, 1),
        ("comparator", signal.SIGUSR1, 2, 1),
        ("round", signal.SIGUSR1, 2, 2),
    ],
)
def test_a_signal_later_leaves_an_archive_to_resume(path, stall, step, number, ranks, shared):
    job = [*JOB, f"loss.step={step}", f"ranks_per_run={shared}"]
    status, errors = interrupt(stall, number, "run", *job, "-o", path, ranks=ranks)
    assert status == 75 and "adabco resume" in errors
    stall.unlink()
    adabco("resume", path, ranks=ranks)
    adabco("run", *job, "-o", path.with_name("whole.h5"), ranks=ranks)
    assert_same(load(path), load(path.with_name("whole.h5")))


def test_time_limits_and_signals_in_the_setup_of_a_resume(path, stall):
    run = ["run", *JOB, "-o", path, "--time-limit"]
    assert "time limit" in adabco(*run, 1, status=1, timeout=PATIENCE).stderr
    stall.unlink()
    adabco(*run, 1e-6, status=75)
    stall.touch()
    adabco("resume", path, "--time-limit", 1, ranks=2, status=75, timeout=PATIENCE)
    assert interrupt(stall, signal.SIGTERM, "resume", path)[0] == 75
    stall.unlink()
    adabco("resume", path)


def test_a_dry_run_keeps_to_twenty_seconds(stall):
    start = time.monotonic()
    job = [*JOB, "sweep.loss.step=[create,none]", "replicates=3"]
    report = adabco("run", *job, "--dry-run", timeout=40).stdout
    assert time.monotonic() - start < 21
    assert "unbuilt runs    3," in report and "archive size" in report


def test_a_dry_run_on_two_ranks_takes_a_time_limit(stall):
    done = adabco("run", *JOB, "--dry-run", "--time-limit", 4, ranks=2, timeout=PATIENCE)
    assert "unbuilt runs    1," in done.stdout
