"""Archives for the tests of inspect, export, plot and verify, and the truth about them."""
import contextlib
import io
import json
import shutil

import h5py
import numpy as np
import pytest
from harness import adabco
from scipy import stats

needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")

SWEEP = [
    "domain.dim=3",
    "loss.noise=0.1",
    "replicates=4",
    "record.every=20",
    "sweep.algorithm.kind=[adabco-smooth, fkm]",
    "sweep.rounds=[100, 400, 1600]",
]

AWKWARD = "=1+`touch ran`;'a' \"b\",@c #d 50%s \\n x_1^{2} &#xZ <é>"


def make(path, *keys, **options):
    adabco("run", *keys, "-o", path, **options)
    return path


@contextlib.contextmanager
def edited(path, index):
    with h5py.File(path, "r+") as archive:
        yield archive[f"runs/{index:06}"]


def spoil(path, index, status):
    """Leaves a run failed or unfinished, with numbers that would show in any mean."""
    with edited(path, index) as run:
        run["status"][()] = np.bytes_(status)
        run["rows"][()] -= 1
        run["regret"][:] = 1e9


def interval(samples):
    """The mean over the first axis, and its 95% interval."""
    mean = np.mean(samples, axis=0)
    margin = stats.t.ppf(0.975, len(samples) - 1) * stats.sem(samples, axis=0)
    return np.stack([mean, mean - margin, mean + margin], axis=-1)


def rows(*arguments, **options):
    """The configurations that inspect finds."""
    return json.loads(adabco("inspect", *arguments, "--json", **options).stdout)["configurations"]


def numbers(estimate):
    return [estimate[name] for name in ("mean", "low", "high")]


def finals(runs, name="regret"):
    return np.array([run[name][-1] for run in runs])


def frame(*arguments, **options):
    """The CSV that a command prints."""
    import pandas

    return pandas.read_csv(
        io.StringIO(adabco(*arguments, **options).stdout), float_precision="round_trip"
    )


def set_finals(path, values, name="regret"):
    with h5py.File(path, "r+") as archive:
        for run, value in zip(archive["runs"].values(), np.ravel(values), strict=True):
            run[name][-1] = value


def awkward_files(directory):
    """An archive that sweeps two data files, one of them with an awkward name."""
    for name in (AWKWARD, "plain"):
        (directory / name).write_text("label,a,b\n1,0.5,0.1\n-1,0.2,0.9\n1,0.7,0.3\n")
    quoted = AWKWARD.replace("'", "''")
    keys = ["loss.kind=squared", "loss.format=csv", f"sweep.loss.file=['{quoted}', plain]"]
    return make(directory / "awkward.h5", *keys, cwd=directory)
