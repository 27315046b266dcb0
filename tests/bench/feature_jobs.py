"""Whole jobs and the work on their archives, as processes of the command, of a C program and of
Python. The C library has no calls for tables and figures."""
import gzip
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any, Iterator

import h5py
import numpy as np
import scipy.sparse
from grid import data_file
from timing import ARCHIVE, BUILD, SCRATCH, duration, execute, heading, row, size

Keys = dict[str, Any]

FOLDER = Path(SCRATCH.name)
JOB, STUDY = FOLDER / "job.yaml", FOLDER / "study.h5"
EXTERNAL = Path(__file__).resolve().parents[2] / "jobs/external/loss.py"
BEST = "algorithm.step_factor"

PYTHON_LOSS = """
class Square(adabco.Loss):
    def value(self, x):
        return (x - 0.3) @ (x - 0.3) / 2
"""


def compressed(path: Path) -> str:
    Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    return f"{path}.gz"


def tidy_prices(assets: int, days: int) -> str:
    path = FOLDER / "tidy.csv"
    prices = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, (days, assets)).cumsum(0))
    dates = np.datetime64("2000-01-01") + np.arange(days)
    lines = (f"{dates[t]},S{i},{price:.4f}" for (t, i), price in np.ndenumerate(prices))
    path.write_text("\n".join(["Date,Ticker,Close", *lines]))
    return str(path)


def sparse_file(triangles: int) -> str:
    rows = scipy.sparse.kron(scipy.sparse.eye(triangles), np.ones((1, 3)), "coo")
    with h5py.File(FOLDER / "sparse.h5", "w") as file:
        file.update({"E/shape": rows.shape, "E/data": rows.data})
        file.update({"E/row": rows.row, "E/col": rows.col})
        file.update(e=np.ones(triangles), lb=np.zeros(3 * triangles))
    return str(FOLDER / "sparse.h5")


def matrix_file(n: int) -> str:
    root = np.random.default_rng(0).normal(size=(n, n))
    np.savetxt(FOLDER / "matrix.csv", root @ root.T / n, delimiter=",")
    return str(FOLDER / "matrix.csv")


def sweep(replicates: int) -> Keys:
    """Kinds with different keys, of which one does not apply to the ball."""
    tuned: Keys = {"sweep": {"step_factor": [0.3, 1, 3]}}
    kinds = ["adabco-auto", "eg", {"kind": "spsa", **tuned}, {"kind": "pbgd", **tuned}]
    swept = {"domain.kind": ["ball", "simplex"], "algorithm": kinds}
    return {
        "rounds": size(2000),
        "replicates": replicates,
        "skip_inapplicable": True,
        "sweep": swept,
    }


def jobs(large: bool) -> Iterator[tuple[str, Keys]]:
    """Each yields before the next overwrites its files."""
    n, rows = (size(300), size(10_000)) if large else (10, size(200))
    box = {"domain": {"dim": n}, "rounds": 10 * rows}
    yield "Student noise", {**box, "loss": {"noise": 0.1, "noise_law": "student"}}
    yield "seeded signs", {**box, "loss": {"kind": "linear", "signs": 0.1, "time": "switching"}}
    yield "a quadratic's own matrix", {
        "rounds": rows,
        "loss": {"file": matrix_file(n), "linear": 0.1},
    }
    examples = {"file": compressed(data_file(n, rows, False)), "shuffle": True, "l2": 0.01}
    yield "compressed examples, shuffled", {
        "domain": {"kind": "ball"},
        "loss": {"kind": "logistic", **examples},
    }
    yield "linear losses from a file", {
        "loss": {"kind": "linear", "file": str(data_file(n, rows, True))}
    }
    prices = {"loss": {"kind": "portfolio", "file": tidy_prices(n // 3, rows)}}
    yield "tidy prices", prices
    yield "ten runs on those prices", {**prices, "replicates": 10}
    sparse = {"kind": "polytope", "file": sparse_file(30 * n)}
    yield "a sparse HDF5 polytope", {
        "domain": sparse,
        "rounds": size(1000),
        "loss": {"kind": "linear"},
    }
    program = {"kind": "external", "command": [sys.executable, str(EXTERNAL)], "minimum": 0}
    yield "an external loss", {"domain": {"dim": 3}, "rounds": 5 * rows, "loss": program}


def python(code: str) -> float:
    os.environ["PYTHONPATH"] = str(BUILD / "python")
    return execute(sys.executable, "-c", f"import adabco\n{code}").seconds


def command(*words: object) -> float:
    return execute(BUILD / "adabco", *words).seconds


def library(*words: object) -> float:
    return execute(BUILD / "tests/whole_job", *words).seconds


def time_run(keys: Keys) -> list[float]:
    JOB.write_text(json.dumps(keys))
    return [
        command("run", JOB, "-o", ARCHIVE, "--force"),
        library("run", ARCHIVE, JOB),
        python(f"adabco.run({str(JOB)!r}, {str(ARCHIVE)!r}, force=True)"),
    ]


def on_study(replicates: int) -> Iterator[tuple[str, list[float | None]]]:
    def copy() -> Path:
        return shutil.copy(STUDY, ARCHIVE)

    yield "a sweep over kinds", [*time_run(sweep(replicates))]
    shutil.copy(ARCHIVE, STUDY)
    more, study = f"replicates={replicates + 1}", f"adabco.load({str(STUDY)!r})"
    yield "extend it by a replicate", [
        command("extend", copy(), more),
        library("extend", copy(), more),
        python(f"adabco.extend({str(copy())!r}, {{'replicates': {replicates + 1}}})"),
    ]
    yield "verify it", [
        command("verify", STUDY),
        library("verify", STUDY),
        python(f"adabco.verify({str(STUDY)!r})"),
    ]
    command("run", JOB, f"replicate={replicates}", "-o", ARCHIVE, "--force")
    yield "merge it with a shard", [
        command("merge", STUDY, ARCHIVE, "-o", FOLDER / "merged.h5", "--force"),
        None,
        None,
    ]
    yield "its table of the best", [
        command("inspect", STUDY, "--best", BEST),
        None,
        python(f"{study}.inspect(best={BEST!r})"),
    ]
    yield "its rounds as a table", [command("export", STUDY), None, python(f"{study}.rounds")]
    figure = str(FOLDER / "figure.svg")
    yield "its figure, in panels", [
        command("plot", STUDY, "--best", BEST, "--panels", "domain.kind", "-o", figure),
        None,
        python(f"{study}.plot(best={BEST!r}, panels='domain.kind').save({figure!r})"),
    ]


def works(large: bool) -> Iterator[tuple[str, list[float | None]]]:
    for name, keys in jobs(large):
        yield name, [*time_run(keys)]
    n, rounds = (size(1000), size(100_000)) if large else (10, size(1000))
    own = f"{{'domain': {{'dim': {n}}}, 'rounds': {rounds}, 'loss': Square}}"
    yield "a loss in Python", [
        None,
        None,
        python(f"{PYTHON_LOSS}adabco.run({own}, {str(ARCHIVE)!r}, force=True)"),
    ]
    parts = [{"kind": "simplex", "dim": n}, {"kind": "ball", "radius": 1.3 / n**0.5}]
    JOB.write_text(json.dumps({"domain": {"kind": "intersection", "parts": parts}}))
    yield "check a body", [
        command("check", JOB),
        library("check", JOB),
        python(f"adabco.check({str(JOB)!r})"),
    ]
    yield from on_study(size(60) if large else 2)


def feature_jobs() -> None:
    heading("feature-jobs", "Whole processes", "Work", "Size", "Command", "C", "Python")
    for large in False, True:
        for name, times in works(large):
            cells = ("" if seconds is None else duration(seconds) for seconds in times)
            row(name, "large" if large else "small", *cells)
