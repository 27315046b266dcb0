"""Neither kill -9, at any moment, nor a full disk makes `extend` or `merge` lose anything."""
import random
import resource
import shutil
import time
from collections import Counter

import pytest
from harness import adabco
from histories import assert_prefix, assert_same, load
from processes import started, wait_for

JOB = ["rounds=1500", "domain.dim=40", "loss.noise=0.1", "record.every=10", "sweep.seed=[1, 2]"]
KILLS = 8


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("growth")
    for name, keys in {"a": ["replicates=6"], "b": ["replicate=6", "replicates=6"]}.items():
        adabco("run", *JOB, *keys, "-o", folder / f"{name}.h5")
    adabco("run", *JOB, "replicates=12", "-o", folder / "whole.h5")
    return folder


def kill_during(arguments, path, delay, renamed=False):
    """Kills the command `delay` after its partial file appears or, if `renamed`, has gone again."""
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    with started(*arguments) as process:
        wait_for(lambda: partial.exists() or process.poll() is not None)
        wait_for(lambda: not renamed or not partial.exists())
        time.sleep(delay)


def test_extend(made, path):
    generator, left = random.Random(1), Counter()
    old, whole = load(made / "a.h5"), load(made / "whole.h5")
    extend = ["extend", path, "replicates=12", "--checkpoint-every", 1e-6]
    for kill in range(KILLS):
        if kill % 4 == 0:
            shutil.copy(made / "a.h5", path)
        kill_during(extend, path, generator.uniform(0, 0.03) * (kill % 4 > 0), renamed=kill % 4 > 1)
        runs = load(path)
        left[len(runs)] += 1
        assert_same(runs if len(runs) == 12 else runs[:6] + runs[12:18], old)
        if len(runs) == 24:
            assert_prefix(runs, whole)
        if kill % 4 == 3:
            adabco(*(extend if kill < 4 else ["resume", path]))
            assert_same(load(path), whole)
            assert list(path.parent.iterdir()) == [path]
    assert left[12] and left[24]


def test_merge(made, path):
    generator, whole = random.Random(1), load(made / "whole.h5")
    shards = [made / "a.h5", made / "b.h5"]
    before = [shard.read_bytes() for shard in shards]
    merge = ["merge", *shards, "-o", path, "--force"]
    for kill in range(KILLS):
        shutil.copy(shards[0], path)
        kill_during(merge, path, generator.uniform(0, 0.02 * kill))
        if path.read_bytes() != before[0]:
            assert_same(load(path), whole)
    adabco(*merge)
    assert_same(load(path), whole)
    assert [shard.read_bytes() for shard in shards] == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("command", ["extend", "merge"])
def test_a_full_disk_leaves_the_archive_as_it_was(made, path, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size,) * 2)

    shutil.copy(made / "a.h5", path)
    merged = [made / "a.h5", made / "b.h5", "--force", "-o", path]
    arguments = merged if command == "merge" else [path, "replicates=12"]
    assert "File too large" in adabco(command, *arguments, preexec_fn=limit, status=1).stderr
    assert path.read_bytes() == (made / "a.h5").read_bytes()
    assert list(path.parent.iterdir()) == [path]
