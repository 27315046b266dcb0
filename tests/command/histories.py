"""Reads and compares archives."""
from pathlib import Path

import h5py
import numpy as np
from harness import BUILD

PLUGIN = BUILD / "tests" / "plugins" / "scripted.so"
SCRIPTED = ["--plugin", PLUGIN, "loss.kind=scripted", "domain.dim=3"]


def load(path):
    """Each run's datasets but for its times. As the format says, the counters are read first."""
    runs = []
    with h5py.File(path) as archive:
        for group in archive["runs"].values():
            names = dict.fromkeys(["status", "rows", *group])
            runs.append({n: group[n][()] for n in names if not n.startswith("seconds")})
    return runs


def columns(run):
    fixed = ("comparator", "mean_iterate", "coordinate", "mode")
    return [name for name, data in run.items() if np.ndim(data) and name not in fixed]


def assert_same(runs, expected):
    assert len(runs) == len(expected)
    for index, (run, other) in enumerate(zip(runs, expected)):
        assert run.keys() == other.keys()
        for name in run:
            np.testing.assert_array_equal(run[name], other[name], f"run {index}: {name}")


def assert_prefix(runs, expected):
    """Counted rows are right, and any other number is right or plainly unwritten."""
    for index, (run, other) in enumerate(zip(runs, expected, strict=True)):
        rows = run["rows"]
        assert run["status"] != b"finished" or rows == len(run["round"])
        for name in columns(run):
            np.testing.assert_array_equal(run[name][:rows], other[name][:rows], f"{index}: {name}")
            blank = run[name] == 0 if name == "round" else np.isnan(run[name])
            assert (blank | (run[name] == other[name])).all(), f"run {index}: {name}"


def counted_rows(path):
    if not Path(path).exists():
        return 0
    with h5py.File(path) as archive:
        return sum(run["rows"][()] for run in archive["runs"].values())
