"""An extended archive equals the whole job run at once, and only what is new is played."""
import sys

import h5py
import pytest
from harness import adabco
from histories import SCRIPTED, assert_same, load
from stored import assert_same_study, follow_other_rule, interrupt, statuses

BASE = ["rounds=40", "domain.dim=2", "loss.noise=0.1"]
KINDS = "sweep.algorithm.kind=[fkm, center]"
GRID = "{kind: fkm, sweep: {step: [0.1, 0.01]}}"


def seconds(path):
    """A run that was played again would have another time."""
    with h5py.File(path) as archive:
        return {run["seconds_rounds"][()] for run in archive["runs"].values()}


@pytest.mark.parametrize(
    "first, addition, whole",
    [
        ([KINDS, "replicates=2"], ["replicates=3"], [KINDS, "replicates=3"]),
        (["replicate=2"], ["replicate=0", "replicates=2"], ["replicates=3"]),
        (["sweep.seed=[1, 3]"], ["sweep.seed=[3, 2, 1.0]"], ["sweep.seed=[3, 2, 1]"]),
        (["sweep.seed=[1, 3]"], ["sweep.seed=[2]"], ["sweep.seed=[1, 3, 2]"]),
        ([], ["sweep.domain.dim=[3]"], ["sweep.domain.dim=[2, 3]"]),
        ([], ["sweep.seed=[2, 1]"], ["sweep.seed=[2, 1]"]),
        ([], ["sweep.domain=[ball]"], ["sweep.domain=[box, ball]"]),
        (
            [KINDS, "sweep.seed=[1, 2]"],
            ["algorithm.kind=two-point", "replicates=2"],
            ["sweep.algorithm.kind=[fkm, center, two-point]", "sweep.seed=[1, 2]", "replicates=2"],
        ),
        (
            [KINDS, "sweep.algorithm.step=[0.1]"],
            ["sweep.algorithm.step=[1, 0.1]"],
            [KINDS, "sweep.algorithm.step=[1, 0.1]"],
        ),
        ([KINDS], [f"sweep.algorithm=[{GRID}]"], [f"sweep.algorithm=[fkm, center, {GRID}]"]),
        (
            [f"sweep.algorithm=[{GRID}]"],
            ["algorithm=center"],
            [f"sweep.algorithm=[{GRID}, center]"],
        ),
        (
            ["sweep.loss.center=[[0, 0.1], 0.2]", "skip_inapplicable=true"],
            ["sweep.domain.dim=[3]"],
            ["sweep.loss.center=[[0, 0.1], 0.2]", "sweep.domain.dim=[2, 3]", "skip_inapplicable=1"],
        ),
    ],
)
def test_the_result_is_the_whole_job(path, tmp_path, first, addition, whole):
    adabco("run", *BASE, *first, "-o", path)
    before = seconds(path)
    adabco("extend", path, *addition)
    adabco("run", *BASE, *whole, "-o", tmp_path / "whole.h5")
    assert_same_study(path, tmp_path / "whole.h5")
    assert before < seconds(path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["out.h5", "whole.h5"]


def test_an_edited_job_file_extends_on_several_ranks(path, tmp_path):
    job = tmp_path / "job.yaml"
    job.write_text("rounds: 40\nranks_per_run: 1\nsweep: {domain.dim: [2]}\n")
    adabco("run", job, "-o", path)
    job.write_text("rounds: 40\nranks_per_run: 1\nreplicates: 3\nsweep: {domain.dim: [3, 2]}\n")
    assert "kept: 1; to play: 5" in adabco("extend", path, job, ranks=2).stderr
    assert "kept: 6; to play: 0" in adabco("extend", path, job).stderr
    adabco("run", job, "-o", tmp_path / "whole.h5")
    assert_same_study(path, tmp_path / "whole.h5")


@pytest.mark.parametrize(
    "setting, words",
    [
        ("rounds=50", "sweep.rounds=[VALUE]"),
        ("loss.scale=2", "would change the runs"),
        ("replicates=1", "2 replicates already"),
        ("sweep.algorithm.kind=[fmk]", "did you mean"),
        ("sweep.loss.noise=[-1]", "loss.noise must be"),
    ],
)
def test_what_adds_nothing_is_refused(path, setting, words):
    adabco("run", *BASE, "replicates=2", "-o", path)
    before = path.read_bytes()
    assert words in adabco("extend", path, setting, status=2).stderr
    assert path.read_bytes() == before


def test_a_stopped_run_keeps_its_checkpoint(path, tmp_path):
    (tmp_path / "loss.py").write_text(
        "import os, signal, sys, time\n"
        "for line in sys.stdin:\n"
        "    print(line.split()[0], file=open('asked', 'a'))\n"
        "    if line.startswith('10 ') and not os.path.exists('go'):\n"
        "        os.kill(os.getppid(), signal.SIGUSR1)\n"
        "    time.sleep(0.003)\n"
        "    print(line.split()[1], flush=True)\n"
    )
    job = ["rounds=30", "domain.dim=2", "loss={kind: external, stateless: true, send_round: true}"]
    job += [f"loss.command=['{sys.executable}', loss.py]"]
    adabco("run", *job, "replicate=1", "-o", path, cwd=tmp_path, status=75)
    (tmp_path / "go").touch()
    adabco("extend", path, "replicate=0")
    assert sorted(map(int, (tmp_path / "asked").read_text().split())) == sorted([*range(1, 31)] * 2)
    adabco("run", *job, "replicates=2", "-o", "whole.h5", cwd=tmp_path)
    assert_same(load(path), load(tmp_path / "whole.h5"))


def test_another_rule_is_refused_unless_it_is_played_again(path, tmp_path):
    adabco("run", *BASE, KINDS, "-o", path)
    follow_other_rule(path, "algorithm", 0)
    before = path.read_bytes()
    errors = adabco("extend", path, "replicates=2", status=2).stderr
    assert "the rule has changed" in errors and path.read_bytes() == before
    assert "kept: 1; to play: 3" in adabco("extend", path, "replicates=2", "--restart").stderr
    adabco("run", *BASE, KINDS, "replicates=2", "-o", tmp_path / "whole.h5")
    assert_same_study(path, tmp_path / "whole.h5")


def test_a_changed_input_is_refused_unless_its_runs_are_played_again(path, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"label,{name}\n1,0.5\n-1,0.25\n")
    job = ["loss.kind=squared", "sweep.loss.file=[a.csv, b.csv]"]
    adabco("run", *job, "-o", path, cwd=tmp_path)
    (tmp_path / "b.csv").write_text("label,b\n1,0.5\n-1,0.75\n")
    assert "b.csv has changed" in adabco("extend", path, "replicates=2", status=2).stderr
    assert "kept: 1; to play: 1" in adabco("resume", path, "--restart").stderr
    adabco("run", *job, "-o", "whole.h5", cwd=tmp_path)
    assert_same_study(path, tmp_path / "whole.h5")


def test_failed_runs_are_kept_until_they_are_retried(path, tmp_path):
    (tmp_path / "loss.sh").write_text(
        'test "$1" = sound -o -e mended || exit 1\nwhile read x y; do echo $x; done\n'
    )
    job = [*BASE, "loss.kind=external", "sweep.loss.command=[[sh, loss.sh, sound], [sh, loss.sh]]"]
    adabco("run", *job, "-o", path, cwd=tmp_path, status=1)
    message = load(path)[1]["message"]
    adabco("resume", path, "--retry", status=1)
    (tmp_path / "mended").touch()
    adabco("extend", path, "replicates=2", status=1)
    assert statuses(path) == ["finished", "finished", "failed", "finished"]
    assert load(path)[2]["message"] == message != b""
    assert "kept: 3; to play: 1" in adabco("resume", path, "--retry").stderr
    adabco("run", *job, "replicates=2", "-o", "whole.h5", cwd=tmp_path)
    assert_same_study(path, tmp_path / "whole.h5")


def test_a_plugin_can_bring_a_new_value(path, tmp_path):
    first = ["rounds=20", "domain.dim=3", "sweep.loss.kind=[quadratic]"]
    adabco("run", *first, "-o", path)
    interrupt(path, 0, rows=3)
    adabco("extend", path, *SCRIPTED)
    assert "Identical to the archive: 2" in adabco("verify", path).stdout


def test_what_a_user_has_added_is_kept(path):
    adabco("run", *BASE, "replicate=1", "-o", path)
    with h5py.File(path, "r+") as archive:
        archive.attrs["note"] = "for the paper"
        archive["extra/weights"] = [1, 2, 3]
        archive["best"] = h5py.SoftLink("/extra")
        archive["runs/000000"].attrs["sizes"] = [4.0, 5.0]
        archive["runs/000000/regret"].attrs["unit"] = "euro"
    adabco("extend", path, "replicate=0")
    with h5py.File(path) as archive:
        assert archive.attrs["note"] == "for the paper" and list(archive["best/weights"]) == [
            1,
            2,
            3,
        ]
        assert list(archive["runs/000001"].attrs["sizes"]) == [4, 5]
        assert archive["runs/000001/regret"].attrs["unit"] == "euro"
        assert "sizes" not in archive["runs/000000"].attrs
    assert "Identical to the archive: 2" in adabco("verify", path).stdout
