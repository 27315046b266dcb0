"""An archive from elsewhere is only data, and a folder can be moved."""
import os
import shutil
import sys

import h5py
import pytest
from harness import adabco
from histories import PLUGIN, assert_same, load
from stored import interrupt

SCRIPT = """import sys
open("ran", "w").close()
for line in sys.stdin:
    print(float(line.split()[0]) ** 2, flush=True)
"""
PROGRAM = f"""rounds: 20
domain: {{dim: 2}}
loss: {{kind: external, command: ['{sys.executable}', loss.py], stateless: true}}
"""
JOBS = {
    "program": PROGRAM,
    "plugin": "rounds: 20\nplugins: [lib/mine.so]\nloss: scripted\ndomain: {dim: 2}",
    "data": "loss: {kind: squared, file: data/rows.csv}",
}
COMMANDS = [["verify"], ["resume"], ["extend", "replicates=2"]]


@pytest.fixture
def study(tmp_path):
    """A folder with its own copy of everything that the jobs need."""
    folder = tmp_path / "study"
    for name in ("lib", "data", "results"):
        (folder / name).mkdir(parents=True)
    (folder / "loss.py").write_text(SCRIPT)
    (folder / "data" / "rows.csv").write_text("label,a\n1,0.5\n-1,0.25\n1,0.75\n")
    shutil.copy(PLUGIN, folder / "lib" / "mine.so")
    return folder


def stopped(study, name, **options):
    """An unfinished archive of that job, and the runs that it should end with."""
    (study / "job.yaml").write_text(JOBS[name])
    path = study / "results" / "out.h5"
    adabco("run", study / "job.yaml", "-o", path, **options)
    expected = load(path)
    interrupt(path, 0, rows=1)
    (study / "ran").unlink(missing_ok=True)
    return path, expected


def as_user(home):
    others = {name: value for name, value in os.environ.items() if name != "XDG_STATE_HOME"}
    return {"env": {**others, "HOME": str(home)}}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name, shown", [("program", "loss.py"), ("plugin", "lib/mine.so")])
def test_a_colleague_is_shown_what_would_run(study, tmp_path, command, name, shown):
    path, _ = stopped(study, name)
    before, arguments = path.read_bytes(), [command[0], path, *command[1:]]
    errors = adabco(*arguments, status=2, **as_user(tmp_path)).stderr
    assert shown in errors and str(study) in errors and "--trust" in errors
    assert path.read_bytes() == before and not (study / "ran").exists()
    adabco(*arguments, "--trust", **as_user(tmp_path))
    assert (study / "ran").exists() == (name == "program")


@pytest.mark.parametrize("command", [*COMMANDS, ["inspect"], ["export"]])
def test_an_untrusted_plugin_is_not_even_loaded(study, tmp_path, command):
    path, _ = stopped(study, "plugin")
    options = as_user(tmp_path)
    options["env"]["LD_DEBUG"] = "files"
    status = 2 if command in COMMANDS else 0
    errors = adabco(command[0], path, *command[1:], status=status, **options).stderr
    assert "calling init" in errors and "mine.so [0]" not in errors


@pytest.mark.parametrize("name", ["program", "plugin"])
def test_ones_own_job_needs_only_the_same_home(study, tmp_path, name):
    path, expected = stopped(study, name, **as_user(tmp_path))
    adabco("resume", path, ranks=2, cwd="/", **as_user(tmp_path))
    assert_same(load(path), expected)
    adabco("verify", path, **as_user(tmp_path))
    assert len(list((tmp_path / ".local" / "state" / "adabco" / "own").iterdir())) == 1


@pytest.mark.parametrize(
    "line",
    [
        "loss.command: [touch, forged]",
        "sweep.loss.command: [[touch, forged]]",
        "sweep: {loss: {command: [[touch, forged]]}}",
        "sweep.loss: [{sweep: {command: [[touch, forged]]}}]",
        'loss.command: [touch, forged, "\\e[2K\\r"]',
    ],
)
def test_an_edited_job_is_no_longer_ones_own(study, line):
    path, _ = stopped(study, "program")
    with h5py.File(path, "r+") as archive:
        archive.attrs["job"] = f"rounds: 20\ndomain.dim: 2\nloss.kind: external\n{line}\n"
    for ranks in (None, 2) if "\\e" in line else (None,):
        errors = adabco("verify", path, ranks=ranks, status=2, cwd=study).stderr
        assert errors.count("run touch forged") == 1 and "\x1b" not in errors
    assert not (study / "forged").exists()


def test_a_home_that_cannot_be_written_does_not_stop_a_job(study, tmp_path):
    (tmp_path / "file").touch()
    (study / "job.yaml").write_text(PROGRAM)
    done = adabco("run", "job.yaml", "-o", "a.h5", cwd=study, **as_user(tmp_path / "file"))
    assert "will need --trust" in done.stderr


@pytest.mark.parametrize("name", JOBS)
def test_a_moved_folder_is_resumed_verified_and_extended(study, tmp_path, name):
    _, expected = stopped(study, name)
    (tmp_path / "far").mkdir()
    moved = study.rename(tmp_path / "far" / 'my "new" étude')
    path, trust = moved / "results" / "out.h5", [] if name == "data" else ["--trust"]
    if trust:  # other code may now lie beside what was hashed
        assert "/far/my" in adabco("resume", path, status=2).stderr
    adabco("resume", path, *trust)
    assert_same(load(path), expected)
    assert (moved / "ran").exists() == (name == "program")
    assert "Identical to the archive: 1" in adabco("verify", path, *trust).stdout
    adabco("extend", path, "replicates=2", *trust)
    assert "Identical to the archive: 2" in adabco("verify", path).stdout


def test_an_input_is_found_by_its_hash_and_not_by_its_name(study, tmp_path):
    path, _ = stopped(study, "data")
    rows = (study / "data" / "rows.csv").read_text()
    path = shutil.move(path, tmp_path / "out.h5")
    shutil.rmtree(study)
    (tmp_path / "rows.csv").write_text(rows.replace("0.5", "0.6"))
    assert "rows.csv" in adabco("verify", path, status=2).stderr
    (tmp_path / "rows.csv").write_text(rows)
    adabco("verify", path)


def test_a_changed_script_is_a_changed_input(study):
    path, _ = stopped(study, "program")
    (study / "loss.py").write_text(SCRIPT.replace("** 2", "** 4"))
    assert "loss.py has changed" in adabco("resume", path, status=2).stderr
    assert not (study / "ran").exists()


def test_a_program_without_a_recorded_hash_is_found_by_name(study, tmp_path):
    path, expected = stopped(study, "program")
    with h5py.File(path, "r+") as archive:
        archive.attrs["inputs"] = "{}"
    path = study.rename(tmp_path / "moved") / "results" / "out.h5"
    adabco("resume", path, "--trust")
    assert_same(load(path), expected)


def test_a_path_is_drawn_in_a_moved_body_and_nothing_is_run(study, tmp_path):
    rows = ["H-representation", "begin", "3 3 integer", "0 1 0", "0 0 1", "1 -1 -1", "end"]
    (study / "data" / "body.ine").write_text("\n".join(rows))
    (study / "job.yaml").write_text(PROGRAM + "plugins: [lib/mine.so]")
    body = "domain={kind: polytope, file: data/body.ine}"
    adabco("run", "job.yaml", body, "-o", "results/out.h5", cwd=study)
    (study / "ran").unlink()
    moved = study.rename(tmp_path / "moved")
    options = as_user(tmp_path)
    options["env"]["LD_DEBUG"] = "files"
    done = adabco("plot", "results/out.h5", "--kind", "path", "-o", "a.gp", cwd=moved, **options)
    assert "$outline" in (moved / "a.gp").read_text()
    assert "mine.so [0]" not in done.stderr and not (moved / "ran").exists()
