"""A table or figure replaces an older one whole or not at all, and never replaces an input."""
import os
import resource
import shutil
import signal

import pytest
from harness import adabco

JOBS = {
    "data job.yaml": "loss: {kind: squared, file: data/rows.csv, label: label}\n",
    "program.yaml": "domain: {dim: 2}\nrounds: 5\nloss: {kind: external, command: [sh, loss.sh]}\n",
    "data/rows.csv": "label,a,b\n1,0.5,0.1\n-1,0.2,0.9\n1,0.7,0.3\n",
    "loss.sh": "while read -r point; do echo 0.5; done\n",
}
INPUTS = [
    ("data.h5", "data/rows.csv"),
    ("data.h5", "data job.yaml"),
    ("program.h5", "loss.sh"),
    ("program.h5", "program.yaml"),
]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "study"
    for name in ("data", "out"):
        (folder / name).mkdir(parents=True)
    for name, text in JOBS.items():
        (folder / name).write_text(text)
    adabco("run", "data job.yaml", "-o", "out/data.h5", cwd=folder)
    adabco("run", "program.yaml", "-o", "out/program.h5", cwd=folder)
    return folder


@pytest.mark.parametrize("move", [None, shutil.move, shutil.copytree])
def test_no_input_is_overwritten_under_any_name(folder, tmp_path, move):
    folder = move(folder, tmp_path / "elsewhere") if move else folder
    for index, (archive, name) in enumerate(INPUTS):
        soft, hard = tmp_path / f"soft{index}.gp", tmp_path / f"hard{index}.gp"
        soft.symlink_to(folder / name)
        os.link(folder / name, hard)
        for command, output in (("export", folder / name), ("plot", soft), ("plot", hard)):
            done = adabco(command, folder / "out" / archive, "-o", output, status=2)
            assert "not overwritten" in done.stderr and output.read_text() == JOBS[name]


def test_inputs_far_from_the_archive_are_safe(folder, tmp_path):
    program = folder / "data" / "my-loss"
    program.write_text("#!/bin/sh\n" + JOBS["loss.sh"])
    program.chmod(0o755)
    found = {"env": {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}}
    adabco(
        "run", "program.yaml", "loss.command=my-loss", "-o", tmp_path / "a.h5", cwd=folder, **found
    )
    for output in (program, folder / "program.yaml"):
        assert (
            "not overwritten"
            in adabco("export", tmp_path / "a.h5", "-o", output, status=2, **found).stderr
        )


def test_an_older_output_is_replaced_through_its_link_and_keeps_its_mode(folder):
    table, link = folder / "out" / "rows.csv", folder / "link.csv"
    table.write_text("old")
    table.chmod(0o640)
    link.symlink_to(table)
    adabco(
        "run",
        "data job.yaml",
        "loss.file=data/rows.csv",
        "-o",
        "out/data.h5",
        "--force",
        cwd=folder,
    )
    adabco("export", folder / "out/data.h5", "-o", link)
    assert link.is_symlink() and table.stat().st_mode & 0o777 == 0o640
    assert table.read_text() == adabco("export", folder / "out/data.h5").stdout


@pytest.mark.parametrize(
    "handler, status", [(signal.SIG_IGN, 1), (signal.SIG_DFL, -signal.SIGXFSZ)]
)
def test_a_full_disk_or_a_kill_leaves_the_older_file(folder, tmp_path, handler, status):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, handler)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    for command, output in (("export", tmp_path / "a.csv"), ("plot", tmp_path / "a.gp")):
        output.write_text("old")
        archive = folder / "out/data.h5"
        adabco(command, archive, "-o", output, status=status, preexec_fn=limit_file_size)
        assert output.read_text() == "old"
    assert status != 1 or not list(tmp_path.glob(".*"))


def test_a_job_file_stays_safe_after_an_extension(tmp_path):
    (tmp_path / "job.txt").write_text("rounds: 10\n")
    adabco("run", "-o", "out.h5", "job.txt", cwd=tmp_path)
    adabco("extend", "out.h5", "replicates=2", cwd=tmp_path)
    adabco("export", "out.h5", "-o", "job.txt", cwd=tmp_path, status=2)
    assert (tmp_path / "job.txt").read_text() == "rounds: 10\n"
