"""Several archives read as one study."""
import json
import shutil

import numpy as np
import pytest
from harness import adabco
from histories import load
from studies import edited, finals, frame, interval, make, numbers, rows

JOB = ["domain.dim=2", "loss.noise=0.1", "rounds=60"]
KINDS = "sweep.algorithm.kind=[adabco-smooth, fkm]"
DATA = "label,u\n1,0.5\n-1,0.2\n1,0.9\n"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return make(tmp_path_factory.mktemp("pool") / "first.h5", *JOB, KINDS, "replicates=2")


def test_shards_give_the_whole_jobs_table_and_figure(first, tmp_path, drawn):
    whole = make(tmp_path / "whole.h5", *JOB, KINDS, "replicates=5", "record.every=20")
    rest = make(tmp_path / "rest.h5", *JOB, KINDS, "replicate=2", "replicates=3", "record.every=20")
    table = ["--format=csv", "--against=fkm"]
    assert adabco("inspect", rest, first, *table).stdout == adabco("inspect", whole, *table).stdout
    np.testing.assert_array_equal(drawn(first, rest)["curve1"], drawn(whole)["curve1"])
    runs = frame("export", first, rest, "--table=runs")
    np.testing.assert_array_equal(runs.regret, finals(load(whole)))
    assert list(runs.archive[1:3]) == [str(first), str(rest)]


def test_other_seeds_are_further_replicates_and_a_new_baseline_is_paired(first, tmp_path):
    other = make(tmp_path / "other.h5", *JOB, "algorithm.kind=fkm", "seed=7", "replicates=2")
    still = make(tmp_path / "still.h5", *JOB, "algorithm.kind=center", "replicates=3")
    smooth, fkm, center = rows(first, other, still, "--against=fkm")
    regrets = finals(load(first)[2:] + load(other))
    assert smooth["runs"]["total"] == center["pairs"] == 2
    assert numbers(fkm["regret"]) == pytest.approx(interval(regrets))
    assert numbers(center["difference"]) == pytest.approx(
        interval(finals(load(still))[:2] - regrets[:2])
    )


@pytest.mark.parametrize("command", [["inspect"], ["export"], ["plot", "-o", "a.gp"]])
def test_the_same_run_never_counts_twice(first, tmp_path, command):
    copy = shutil.copy(first, tmp_path)
    assert "twice" in adabco(*command, first, copy, status=2, cwd=tmp_path).stderr
    adabco(*command, first, copy, "--separate", cwd=tmp_path)


@pytest.mark.parametrize("more", ["replicate=2", "seed=2"])
def test_two_rules_are_not_pooled(first, tmp_path, more):
    other = make(tmp_path / "other.h5", *JOB, "algorithm.kind=fkm", more)
    with edited(other, 0) as run:
        run.attrs["revisions"] = json.dumps(
            {name: 99 for name in json.loads(run.attrs["revisions"])}
        )
    assert "cannot pool" in adabco("inspect", first, other, status=2).stderr
    assert len(rows(first, other, "--separate")) == 3


def test_inputs_are_known_by_their_contents(tmp_path):
    def shard(name, text, *keys):
        (tmp_path / name).write_text(text)
        path = tmp_path / f"{len(list(tmp_path.glob('*.h5')))}.h5"
        return make(path, "loss.kind=squared", f"loss.file={tmp_path / name}", *keys)

    first, moved = shard("a.csv", DATA), shard("b.csv", DATA, "replicate=1")
    still = shard("c.csv", DATA, "algorithm.kind=center")
    pooled, center = rows(first, moved, still, "--against=center")
    assert (
        pooled["runs"]["total"] == 2 and pooled["pairs"] == 1 and "loss.file" not in center["keys"]
    )
    changed = shard("a.csv", DATA.replace("0.9", "0.8"), "replicate=2")
    assert "other contents" in adabco("inspect", first, changed, status=2).stderr
