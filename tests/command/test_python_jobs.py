"""Jobs and archives from Python: tables, signals, ranks, and other packages in the process."""
import io
import itertools
import signal
import time

import h5py
import numpy as np
import pandas
import pytest
from harness import SOURCE
from harness import adabco as command
from python_package import script, start_script

import adabco

JOB = {"domain.dim": 3, "rounds": 200, "replicates": 2, "sweep": {"loss.noise": [0, 0.1]}}


def test_a_dict_a_file_and_the_command_give_the_same_tables(tmp_path):
    job = tmp_path / "job.yaml"
    job.write_text("domain: {dim: 3}\nrounds: 200\nreplicates: 2\nsweep: {loss.noise: [0, 0.1]}\n")
    command("run", job, "-o", tmp_path / "c.h5")
    csv = command("export", tmp_path / "c.h5").stdout
    truth = pandas.read_csv(io.StringIO(csv), float_precision="round_trip")
    for name, source in (("dict", JOB), ("file", job)):
        study = adabco.run(source, tmp_path / f"{name}.h5")
        pandas.testing.assert_frame_equal(study.rounds, truth)
    with h5py.File(tmp_path / "c.h5") as archive:
        assert (study.iterates(3).x.values == archive["runs/000003/x"][()]).all()
        finals = [run["regret"][-1] for run in archive["runs"].values()]
    assert study.iterates(3).x.dims == ("round", "coordinate")
    assert study.runs.regret.tolist() == finals
    summary = study.summary(where={"loss.noise": 0.1})
    assert summary.regret.tolist() == pytest.approx([np.mean(finals[2:])])
    assert "my <title>" in study.plot(title="my <title>")._repr_svg_().replace("&lt;", "<")
    assert "Identical" in command("verify", tmp_path / "dict.h5").stdout


def test_an_archive_of_the_first_release_loads():
    path = SOURCE / "tests/fixtures/format1.h5"
    with h5py.File(path) as archive:
        run = archive["runs/000000"]
        assert (adabco.load(path).iterates().y.values == run["y"][: run["rows"][()]]).all()


def test_mistakes_are_value_errors_and_lose_nothing(tmp_path):
    study = adabco.run(JOB, tmp_path / "a.h5")
    before = study.paths[0].read_bytes()
    for mistake, cause in (
        (lambda: adabco.run(JOB, tmp_path / "a.h5"), "exists"),
        (lambda: adabco.run({"domain": "bal"}, tmp_path / "a.h5", force=True), "ball"),
        (lambda: adabco.run({"loss.noise": np.nan}, tmp_path / "b.h5"), "loss.noise"),
        (lambda: adabco.run({"loss": object()}, tmp_path / "b.h5"), "a job holds"),
        (lambda: adabco.load(tmp_path / "none.h5"), "none.h5"),
        (lambda: study.plot().save(tmp_path / "a.h5"), "a.h5"),
        (lambda: study.iterates(9), "no run 9"),
    ):
        with pytest.raises(ValueError, match=cause):
            mistake()
    assert study.paths[0].read_bytes() == before


def test_a_time_limit_stops_a_job_that_shows_its_progress(tmp_path, capsys):
    with pytest.raises(RuntimeError, match="1 of 1 runs unfinished"):
        adabco.run({"rounds": 10**10}, tmp_path / "a.h5", time_limit=1, progress=True)
    assert "0 of 1 runs ended" in capsys.readouterr().err


def rows(path):
    try:
        with h5py.File(path, locking=False) as archive:
            return archive["runs/000000/rows"][()]
    except OSError:
        return 0


@pytest.mark.parametrize("loss", ["'quadratic'", "mine.Huber"])
@pytest.mark.parametrize("number, status", [(signal.SIGINT, -signal.SIGINT), (signal.SIGUSR1, 75)])
def test_a_signal_stops_a_job_and_keeps_its_rows(tmp_path, loss, number, status):
    job = f"{{'loss': {loss}, 'rounds': 10**10, 'record.growth': 1.1, 'record.every': 10**9}}"
    text = f"import adabco, mine\nadabco.run({job}, 'a.h5', checkpoint_every=0.1)"
    process = start_script(tmp_path, text)
    while not rows(tmp_path / "a.h5") and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(number)
    output = process.communicate(timeout=30)[0]
    assert process.returncode == status, output
    assert ("KeyboardInterrupt" in output) == (number == signal.SIGINT)
    assert rows(tmp_path / "a.h5") > 10 and not (tmp_path / "a.h5.lock").exists()


@pytest.mark.parametrize(
    "job, presses",
    [("{'domain': {'kind': 'random-polytope', 'dim': 6000}}", 1), ("{'loss': Stuck}", 2)],
)
def test_ctrl_c_ends_a_long_set_up_or_a_stuck_method(tmp_path, job, presses):
    text = f"""import adabco, threading, time
class Stuck(adabco.Loss):
    def value(self, x):
        time.sleep(1000)
threading.Timer(0.5, print, ["running"], {{"flush": True}}).start()
adabco.run({job}, "a.h5")"""
    process = start_script(tmp_path, text)
    try:
        assert process.stdout.readline() == "running\n"
        for _ in range(presses):
            process.send_signal(signal.SIGINT)
            time.sleep(0.3)
        assert "KeyboardInterrupt" in process.communicate(timeout=20)[0]
    finally:
        process.kill()


SHARED_RUN = """import adabco, mine
job = {"domain": {"kind": "random-polytope", "dim": 6, "facets": 20}, "barrier": mine.WeightedLog,
       "loss": mine.Huber, "geometry.factor": "eigen", "rounds": 100, "ranks_per_run": RANKS,
       "sweep": {"algorithm": ["adabco-smooth", mine.Forecasting]}}
print(len(adabco.run(job, "RANKS.h5").runs), "runs on rank", adabco.rank())
"""


def test_python_modules_share_a_run_among_ranks(tmp_path):
    script(tmp_path, SHARED_RUN.replace("RANKS", "1"))
    assert "2 runs on rank 1" in script(tmp_path, SHARED_RUN.replace("RANKS", "2"), ranks=2)
    for run in range(2):
        alone, shared = (adabco.load(tmp_path / f"{k}.h5").iterates(run) for k in (1, 2))
        assert shared.attrs["ranks_per_run"] == 2 and "factor: eigen" in shared.attrs["job"]
        assert shared.y.values == pytest.approx(alone.y.values, abs=1e-7)


@pytest.mark.parametrize("ranks_per_run, method", [(1, "value"), (2, "value"), (2, "create")])
def test_an_exception_on_one_rank_ends_all(tmp_path, ranks_per_run, method):
    text = f"""import adabco, mine
class Fragile(mine.Huber):
    calls = 0
    def {method}(self, *x):
        self.calls += 1
        if adabco.rank() == 1 and (self.calls > 500 or not x):
            raise KeyError("planted")
        return super().{method}(*x)
job = {{"domain": "random-polytope", "loss": Fragile, "rounds": 10**9, "replicates": 2}}
adabco.run({{**job, "ranks_per_run": {ranks_per_run}}}, "a.h5")"""
    output = script(tmp_path, text, ranks=2, succeeds=False)
    assert 'raise KeyError("planted")' in output


OTHERS = "import h5py, netCDF4", "from mpi4py import MPI", "import adabco; adabco.run({}, 'a.h5')"


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize("first", range(3))
def test_it_shares_a_process_with_other_users_of_hdf5_and_mpi(tmp_path, first, ranks):
    lines = list(itertools.islice(itertools.cycle(OTHERS), first, first + 3))
    text = """
study = adabco.run({"rounds": 50}, "b.h5")
with h5py.File("b.h5") as one:
    regret = one["runs/000000/regret"][-1]
with netCDF4.Dataset("b.h5") as other:
    assert regret == other["runs/000000/regret"][-1] == study.runs.regret[0]
print("ranks:", MPI.COMM_WORLD.allreduce(1), adabco.verify("b.h5"))"""
    output = script(tmp_path, "\n".join(lines) + text, ranks)
    assert f"ranks: {ranks or 1}" in output and "Identical" in output
