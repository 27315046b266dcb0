"""Stops, kills and full disks lose nothing, and a resume gives the same numbers."""
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from harness import adabco, command_line
from histories import PLUGIN, SCRIPTED, assert_prefix, assert_same, columns, counted_rows, load
from kills import kill_and_resume
from processes import descendants, kill, started, wait_for

JOB = [*SCRIPTED, "rounds=600", "replicates=2", "record.every=1"]
SLOW = [*JOB, "loss.pause=0.002"]
OFTEN = ["--checkpoint-every", 0.03]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("expected") / "out.h5"
    adabco("run", *JOB, "-o", path)
    return load(path)


def stop_midway(path, *job, number=signal.SIGUSR1, ranks=None):
    with started("run", *job, *OFTEN, "-o", path, ranks=ranks) as process:
        wait_for(lambda: counted_rows(path) >= 50)
        process.send_signal(number)
        errors = process.communicate(timeout=60)[1]
    return process.returncode, errors


@pytest.mark.parametrize(
    "kind, ranks", [("structured", 4), ("dense", 2), ("sparse", 1), ("sampled", 1)]
)
def test_kills(tmp_path, kind, ranks):
    kill_and_resume(kind, ranks, 3, random.Random(1), tmp_path)


@pytest.mark.parametrize(
    "number, ranks",
    [(signal.SIGUSR1, None), (signal.SIGTERM, None), (signal.SIGINT, None), (signal.SIGUSR1, 3)],
)
def test_a_signal_stops_the_job(path, expected, number, ranks):
    status, errors = stop_midway(path, *SLOW, number=number, ranks=ranks)
    assert status == 75 and errors.count("adabco resume") == 1
    first = load(path)[0]
    assert first["status"] == b"started" and 0 < first["rows"] < 600
    assert_prefix(load(path), expected)
    for name in columns(first):
        rest = first[name][first["rows"] :]
        assert (rest == 0).all() if name == "round" else np.isnan(rest).all()
    adabco("resume", path, ranks=2)
    assert_same(load(path), expected)


def test_a_signal_to_one_rank_stops_all(path):
    with started("run", *SLOW, *OFTEN, "-o", path, ranks=3) as process:
        wait_for(lambda: counted_rows(path) > 0)
        os.kill(max(descendants(process.pid)), signal.SIGUSR1)
        assert process.wait(60) == 75
    assert [run["status"] for run in load(path)] == [b"started"] * 2


def test_resume_goes_on_from_the_checkpoint(path):
    """A mark in an early row survives, so those rounds were not played again."""
    stop_midway(path, *SLOW)
    with h5py.File(path) as archive:
        offset = archive["runs/000000/loss"].id.get_offset()
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(np.float64(-7).tobytes())
    size = path.stat().st_size
    adabco("resume", path)
    assert load(path)[0]["loss"][0] == -7
    assert path.stat().st_size < size, "the checkpoints are cut off"


@pytest.mark.parametrize("damaged", [(0,), (1,), (0, 1)])
def test_a_damaged_checkpoint_is_not_used(path, expected, damaged):
    stop_midway(path, *SLOW, "replicates=1")
    last_slot = path.stat().st_size // 4096 * 4096
    with open(path, "r+b") as file:
        for slot in damaged:
            file.seek(last_slot - 4096 * slot + 24)
            file.write(b"\x55" * 64)
    adabco("resume", path)
    assert_same(load(path), expected[:1])


def test_time_limit(path, expected):
    start = time.monotonic()
    adabco("run", *SLOW, "-o", path, "--time-limit", 1, status=75)
    assert time.monotonic() - start < 2
    rows = counted_rows(path)
    adabco("resume", path, "--time-limit", 0.5, status=75)
    assert counted_rows(path) > rows > 0
    adabco("resume", path)
    assert_same(load(path), expected)
    before = path.read_bytes()
    adabco("resume", path)
    assert path.read_bytes() == before


def test_a_plugin_that_cannot_save_starts_again(path, expected):
    job = [*SLOW, "loss.kind=forgetful", "replicates=1"]
    errors = adabco("run", *job, "-o", path, "--time-limit", 0.7, status=75).stderr
    assert "starts again" in errors and counted_rows(path) > 0
    adabco("resume", path)
    assert_same(load(path), expected[:1])


def test_a_changed_plugin_or_input_is_refused(path, tmp_path):
    plugin = shutil.copy(PLUGIN, tmp_path / "copy.so")
    body = tmp_path / "square.ine"
    text = "H-representation\nbegin\n4 3 real\n1 1 0\n1 -1 0\n1 0 1\n1 0 -1\nend\n"
    body.write_text(text)
    job = ["--plugin", plugin, "loss.kind=scripted", "loss.pause=0.002", "rounds=300"]
    stop_midway(path, *job, "domain.kind=polytope", f"domain.file={body}")
    before = path.read_bytes()
    body.write_text(text.replace("1 1 0", "2 1 0"))
    assert "square.ine has changed" in adabco("resume", path, status=2).stderr
    body.write_text(text)
    with open(plugin, "ab") as file:
        file.write(b"\0")
    assert "copy.so has changed" in adabco("resume", path, status=2).stderr
    assert path.read_bytes() == before
    shutil.copy(PLUGIN, plugin)
    adabco("resume", path, cwd="/")


def test_another_group_size_is_recorded(path):
    job = [*SLOW, "replicates=1", "geometry.factor=eigen", "ranks_per_run=2"]
    assert stop_midway(path, *job, ranks=2)[0] == 75
    before = load(path)[0]
    assert "another number of ranks" in adabco("resume", path).stderr
    after, rows = load(path)[0], before["rows"]
    assert after["changes"].decode() == f"from round {rows + 1}: ranks_per_run is now 1"
    assert after["status"] == b"finished" and np.isfinite(after["y"]).all()
    np.testing.assert_array_equal(after["y"][:rows], before["y"][:rows])


def test_another_cpu_is_recorded(path, expected):
    stop_midway(path, *SLOW, "replicates=1")
    with h5py.File(path, "r+") as archive:  # which also loses the checkpoints
        cpu, archive.attrs["cpu"] = archive.attrs["cpu"], "an abacus"
        archive["notes"] = np.arange(5000)
    assert f"cpu is now {cpu}" in adabco("resume", path).stderr
    run = load(path)[0]
    assert run["changes"].decode() == f"from round 1: cpu is now {cpu}"
    np.testing.assert_array_equal(run["y"], expected[0]["y"])
    with h5py.File(path) as archive:
        np.testing.assert_array_equal(archive["notes"], np.arange(5000))


def test_readers_are_let_in_and_writers_are_not(path, expected):
    with started("run", *JOB, "loss.pause=0.1", *OFTEN, "-o", path) as process:
        wait_for(lambda: counted_rows(path) > 0)
        link = path.with_name("link.h5")
        link.symlink_to(path)
        for arguments in (["resume", link], ["run", *JOB, "-o", path, "--force"]):
            assert "another job is writing" in adabco(*arguments, status=2).stderr
        with pytest.raises(OSError):
            h5py.File(path, "r+")
        adabco("inspect", path)
        assert process.poll() is None
        kill(process)
    assert_prefix(load(path), expected)


def test_a_limit_on_file_size(path, expected, tmp_path):
    """The first limit is met while the file is created, the second by a checkpoint."""

    def limited(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    adabco("run", *SLOW, "-o", path, "--time-limit", 1e-6, status=75)
    before = path.read_bytes()
    run = ["run", *SLOW, *OFTEN, "-o", path, "--force"]
    last_slot = len(before) // 4096 * 4096
    for size in (3000, last_slot // 2, last_slot - 8192):
        assert "File too large" in adabco(*run, status=1, preexec_fn=limited(size)).stderr
        assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]
    done = adabco("resume", path, *OFTEN, status=75, preexec_fn=limited(last_slot))
    assert "File too large" in done.stderr and counted_rows(path) > 0
    assert_prefix(load(path), expected)
    adabco("resume", path)
    assert_same(load(path), expected)


def test_a_full_disk(tmp_path, expected):
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("cannot mount a small private file system")
    script = """mount -t tmpfs -o size=1m none disk
        "$@" rounds=100000 2>too-large; echo $?
        "$@" --time-limit 1e-6; cat /dev/zero >disk/ballast; truncate -s -4096 disk/ballast
        "$1" resume disk/out.h5 --checkpoint-every 0.03 2>full; echo $?
        cp disk/out.h5 stopped.h5; rm disk/ballast
        "$1" resume disk/out.h5 >/dev/null; echo $?; cp disk/out.h5 ."""
    command = [*private, "bash", "-c", script, "-", *command_line("run", *SLOW, "-odisk/out.h5")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.stdout.split() == ["2", "75", "0"], done.stderr
    assert "its disk has space for" in (tmp_path / "too-large").read_text()
    assert "No space left" in (tmp_path / "full").read_text()
    assert_prefix(load(tmp_path / "stopped.h5"), expected)
    assert_same(load(tmp_path / "out.h5"), expected)


def test_a_round_without_a_metric_has_the_same_spectrum_after_a_resume(tmp_path):
    """adabco-auto plays its iterate itself in some rounds."""
    job = "domain.kind=random-polytope domain.dim=3 loss.kind=absolute loss.noise=0.01 rounds=40"
    job = [*job.split(), "geometry.drift=1", "geometry.factor=eigen", "record.every=1"]
    whole, parts = tmp_path / "whole.h5", tmp_path / "parts.h5"
    adabco("run", *job, "-o", whole)
    (run,) = load(whole)
    assert (run["x"] == run["y"]).all(axis=1)[1:].any()
    adabco("run", *job, "-o", parts, "--time-limit", 1e-9, status=75)
    while load(parts)[0]["rows"] < 38:
        adabco("resume", parts, "--time-limit", 1e-9, status=75)
    adabco("resume", parts)
    assert_same(load(parts), [run])
