"""The archive's format, as other programs see it."""
import json
import shutil

import h5py
import numpy as np
import pytest
from harness import SOURCE, adabco
from histories import PLUGIN, SCRIPTED, columns, load

FIXTURE = SOURCE / "tests" / "fixtures" / "format1.h5"


def test_every_name_is_described_and_documented(path):
    job = ["domain.kind=simplex", "domain.dim=4", "geometry.factor=eigen", "rounds=30"]
    adabco("run", *job, "loss.time=switching", "algorithm.kind=adabco-smooth", "-o", path)
    manual = (SOURCE / "docs" / "archive.md").read_text()
    with h5py.File(path) as archive:
        run = archive["runs/000000"]
        for name in [*archive.attrs, *run.attrs, *run]:
            assert f"`{name}`" in manual
        for dataset in run.values():
            assert isinstance(dataset.attrs["description"], str) and dataset.chunks is None
            assert dataset.id.get_offset() % 8 == 0
        assert isinstance(run.attrs["job"], str)
        assert [axis[0] for axis in run["y"].dims] == [run["round"], run["coordinate"]]
        assert run["spectrum"].shape == (30, 3) and run["spectrum"].dims[1][0] == run["mode"]
        assert 0 < run["seconds_factor"][()] < run["seconds_rounds"][()]


def test_scales_and_their_datasets_list_each_other(path):
    adabco("run", "domain.dim=4", "geometry.factor=eigen", "rounds=30", "replicates=2", "-o", path)
    with h5py.File(path) as archive:
        for run in archive["runs"].values():
            scales = [run[name] for name in ("round", "coordinate", "mode")]
            others = [dataset for dataset in run.values() if dataset not in scales]
            for dataset in others:
                for axis, length in enumerate(dataset.shape):
                    (scale,) = dataset.dims[axis].values()
                    assert len(scale) == length and scale.parent == run
                    assert h5py.h5ds.is_attached(dataset.id, scale.id, axis)
            uses = sum(len(scale.attrs["REFERENCE_LIST"]) for scale in scales)
            assert uses == sum(dataset.ndim for dataset in others)


def test_provenance(path):
    adabco("run", *SCRIPTED, "rounds=5", "sweep.seed=[1,2]", "sweep.loss.scale=[1]", "-o", path)
    with h5py.File(path) as archive:
        root, run = dict(archive.attrs), dict(archive["runs/000001"].attrs)
    assert adabco("--version").stdout.split()[1] == root["version"]
    assert "HDF5 " in root["libraries"] and "sweep.seed=[1,2]" in root["command_line"]
    assert root["swept_keys"].splitlines() == ["seed", "loss.scale"]
    assert list(json.loads(root["inputs"])) == [str(PLUGIN.resolve())]
    assert run["reactive"] and not run["certificate_applies"] and "smoothness" not in run


def test_recorded_rounds(path):
    def rounds(*keys):
        adabco("run", "domain.dim=2", *keys, "-o", path, "--force")
        return list(load(path)[0]["round"])

    assert rounds("rounds=25", "record.every=10") == [10, 20, 25]
    assert rounds("rounds=5", "record.every=10") == [5]
    assert rounds("rounds=45", "record.every=20", "record.growth=3") == [1, 3, 9, 20, 40, 45]
    assert rounds("rounds=500") == list(range(1, 501))
    default = rounds("rounds=123457")
    assert default[:20] == list(range(1, 21)) and default[-1] == 123457 and len(default) <= 500


def test_rows_wider_than_the_buffer(path):
    adabco("run", "domain.dim=70000", "rounds=6", "sweep.record.every=[1,3]", "-o", path)
    dense, sparse = load(path)
    for name in columns(dense):
        np.testing.assert_array_equal(dense[name][2::3], sparse[name])
    truth = ((dense["y"] - dense["comparator"]) ** 2).sum(1) / 2
    np.testing.assert_allclose(dense["loss"], truth, rtol=1e-10)


@pytest.mark.parametrize("dim", [10**4, 10**6])
def test_default_rows_stay_under_100_mb(path, dim):
    adabco("run", f"domain.dim={dim}", "rounds=1e9", "-o", path, "--time-limit", 1e-6, status=75)
    with h5py.File(path) as archive:
        assert sum(dataset.nbytes for dataset in archive["runs/000000"].values()) < 100e6
    path.unlink()


def test_format_1_stays_readable(path):
    rows = adabco("export", FIXTURE).stdout.splitlines()
    header, last = rows[0].split(","), rows[-1].split(",")
    stored = load(FIXTURE)
    assert len(rows) == 1 + sum(run["rows"] for run in stored)
    assert float(last[header.index("regret")]) == stored[-1]["regret"][-1]
    adabco("inspect", FIXTURE)
    adabco("resume", shutil.copy(FIXTURE, path))


def newer(path):
    with h5py.File(path, "r+") as archive:
        archive.attrs["format_version"] = 2


def foreign(path):
    with h5py.File(path, "w") as archive:
        archive.attrs["format_version"] = 1


def without_a_run(path):
    with h5py.File(path, "r+") as archive:
        del archive["runs/000001"]


def overcounted(path):
    with h5py.File(path, "r+") as archive:
        archive["runs/000000/rows"][()] = 1000


@pytest.mark.parametrize(
    "spoil, words",
    [
        (newer, "has format 2"),
        (foreign, "not an adabco archive"),
        (without_a_run, "damaged"),
        (overcounted, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "truncated"),
        (lambda path: path.write_text("rounds: 10"), "not an HDF5 file"),
        (lambda path: path.write_text(""), "not an HDF5 file"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
@pytest.mark.parametrize("command", ["resume", "inspect"])
def test_other_files_are_refused(path, command, spoil, words):
    shutil.copy(FIXTURE, path)
    spoil(path)
    errors = adabco(command, path, status=2).stderr
    assert words in errors and path.name in errors and len(errors.splitlines()) == 1


def test_a_rewritten_dataset_is_not_written_over(path):
    adabco("run", "domain.dim=2", "-o", path, "--time-limit", 1e-6, status=75)
    with h5py.File(path, "r+") as archive:
        run = archive["runs/000000"]
        run.create_dataset("y", data=run.pop("y")[()], compression="gzip")
    assert "rewritten `y`" in adabco("resume", path, status=2).stderr
