"""Merged shards equal the whole job run at once, and what must not be pooled is refused."""
import os
import shutil

import h5py
import pytest
from harness import adabco
from histories import PLUGIN, assert_same, load
from stored import assert_same_study, follow_other_rule, statuses

BASE = ["rounds=40", "domain.dim=2", "loss.noise=0.1"]
CROSSED = ["sweep.algorithm.kind=[center, fkm]", "sweep.algorithm.step=[0.1, 0.01]"]
ROWS = "label,a\n1,0.5\n-1,0.25\n"


def shards(directory, *jobs, common=BASE):
    paths = [directory / f"shard{index}.h5" for index in range(len(jobs))]
    for path, job in zip(paths, jobs):
        adabco("run", *common, *job, "-o", path, cwd=directory)
    return paths


@pytest.mark.parametrize(
    "jobs, whole",
    [
        (
            [[*CROSSED, "replicate=2"], [*CROSSED, "replicates=2"], [*CROSSED, "replicate=3"]],
            [*CROSSED, "replicates=4"],
        ),
        ([[], ["seed=2"], ["sweep.seed=[3, 4]"]], ["sweep.seed=[1, 2, 3, 4]"]),
        ([["loss.scale=1"], ["replicate=1"]], ["replicates=2"]),
        (
            [["algorithm=center"], ["algorithm=fkm", "sweep.algorithm.step=[0.1, 0.01]"]],
            CROSSED,
        ),
        (
            [["sweep.domain=[box, {kind: ball, radius: 2}]"], ["domain.kind=simplex"]],
            ["sweep.domain=[box, {kind: ball, radius: 2}, simplex]"],
        ),
        (
            [[f"seed={seed}", f"replicate={k}"] for k in (0, 1) for seed in (5, 6)],
            ["sweep.seed=[5, 6]", "replicates=2"],
        ),
    ],
)
def test_the_result_is_the_whole_job(path, tmp_path, jobs, whole):
    paths = shards(tmp_path, *jobs)
    before = [shard.read_bytes() for shard in paths]
    adabco("merge", *paths, "-o", path)
    adabco("run", *BASE, *whole, "-o", tmp_path / "whole.h5")
    assert_same_study(path, tmp_path / "whole.h5")
    assert [shard.read_bytes() for shard in paths] == before


@pytest.mark.parametrize(
    "jobs, words",
    [
        ([["replicates=2"], ["replicate=1"]], "replicate 1 is in both"),
        ([["seed=1"], []], "replicate 0 is in both"),
        ([[], ["replicate=2"]], "no shard has replicate 1"),
        ([[], ["replicate=1", "loss.noise=0.2"]], "no shard has replicate 1"),
        ([[], ["replicate=1", "record.every=7"]], "no shard has replicate"),
    ],
)
def test_shards_that_do_not_fit_are_refused(path, tmp_path, jobs, words):
    assert words in adabco("merge", *shards(tmp_path, *jobs), "-o", path, status=2).stderr
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize("second", ["replicate=1", "seed=2"])
def test_another_rule_is_refused(path, tmp_path, second):
    paths = shards(tmp_path, [], [second])
    follow_other_rule(paths[1], "loss", 0)
    assert "the rule has changed" in adabco("merge", *paths, "-o", path, status=2).stderr


def test_inputs_are_told_by_their_contents(path, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(ROWS)
    jobs = ["loss.file=a.csv"], ["loss.file=b.csv", "replicate=1"]
    paths = shards(tmp_path, *jobs, common=["loss.kind=squared"])
    adabco("merge", *paths, "-o", path)
    (tmp_path / "b.csv").unlink()
    assert "Identical to the archive: 2" in adabco("verify", path).stdout
    assert "input" in adabco("merge", *paths, "-o", tmp_path / "a.csv", "--force", status=2).stderr
    (tmp_path / "a.csv").write_text(ROWS.replace("0.5", "0.6"))
    adabco("run", "loss.kind=squared", *jobs[0], "replicate=2", "-o", "c.h5", cwd=tmp_path)
    errors = adabco("merge", path, "c.h5", "-o", "d.h5", cwd=tmp_path, status=2).stderr
    assert "inputs differ" in errors and "a.csv" in errors


def test_the_output_replaces_no_shard_and_no_archive_unasked(path, tmp_path):
    paths = shards(tmp_path, [], ["replicate=1"])
    assert "is the input" in adabco("merge", *paths, "-o", paths[0], "--force", status=2).stderr
    shutil.copy(paths[0], path)
    assert "--force" in adabco("merge", *paths, "-o", path, status=2).stderr
    adabco("merge", *paths, "-o", path, "--force")
    assert len(load(path)) == 2


def test_a_stopped_shard_is_finished_after_the_merge(path, tmp_path):
    job = [*BASE, "rounds=5000", "replicates=2"]
    paths = [tmp_path / "a.h5", tmp_path / "b.h5"]
    adabco("run", *job, "-o", paths[0], "--time-limit", 1e-6, status=75)
    adabco("run", *job, "replicate=2", "-o", paths[1])
    adabco("merge", *paths, "-o", path)
    assert statuses(path) == ["started", "pending", "finished", "finished"]
    assert_same(load(path)[:2], load(paths[0]))
    adabco("resume", path)
    adabco("run", *job, "replicates=4", "-o", tmp_path / "whole.h5")
    assert_same_study(path, tmp_path / "whole.h5")


def test_a_shard_from_another_machine_says_so(path, tmp_path):
    paths = shards(tmp_path, [], ["replicate=1"])
    with h5py.File(paths[1], "r+") as archive:
        archive.attrs["cpu"] = "an abacus"
    adabco("merge", *paths, "-o", path)
    assert [run["changes"] for run in load(path)] == [b"", b"cpu was an abacus"]


def test_merging_loads_no_plugin_and_makes_none_trusted(path, tmp_path):
    plugin = shutil.copy(PLUGIN, tmp_path / "mine.so")
    common = ["rounds=20", "--plugin", plugin, "loss.kind=scripted"]
    paths = shards(tmp_path, [], ["replicate=1"], common=common)
    colleague = {**os.environ, "XDG_STATE_HOME": str(tmp_path / "state")}
    plugin.rename(tmp_path / "hidden")
    adabco("merge", *paths, "-o", path, env=colleague)
    (tmp_path / "hidden").rename(plugin)
    assert "--trust" in adabco("verify", path, env=colleague, status=2).stderr
    adabco("merge", *paths, "-o", path, "--force")
    adabco("verify", path)


def test_a_default_that_varies_is_not_written_out(path, tmp_path):
    (tmp_path / "a.csv").write_text(ROWS)
    (tmp_path / "b.csv").write_text(ROWS + "1,0.75\n")
    common = ["loss.kind=squared", "sweep.loss.file=[a.csv, b.csv]"]
    jobs = [], ["rounds=2", "seed=2"]
    adabco("merge", *shards(tmp_path, *jobs, common=common), "-o", path)
    assert "Identical to the archive: 4" in adabco("verify", path).stdout


def test_a_key_that_is_swept_in_two_ways_is_refused(path, tmp_path):
    paths = shards(tmp_path, CROSSED, ["sweep.algorithm=[{kind: fkm, step: 1}]"])
    assert "in one of these ways" in adabco("merge", *paths, "-o", path, status=2).stderr


def test_what_was_merged_is_printed(path, tmp_path):
    paths = shards(tmp_path, CROSSED, [*CROSSED, "replicate=1"], [*CROSSED, "replicate=2"])
    said = adabco("merge", *paths[:2], "-o", path).stdout
    assert "replicates 0 to 1 of 3 configurations" in said and "missing" not in said
    said = adabco("merge", *paths[1:], "-o", path, "--force").stdout
    assert "replicates 1 to 2 of 3" in said and "the first may be missing" in said
