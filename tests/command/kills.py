"""Kills jobs at random moments and resumes them: python3 tests/command/kills.py KILLS [SEED]

After each kill the archive must open as it is, with every counted row right. Each job must end with
the history of one that was never interrupted.
"""
import itertools
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import adabco
from histories import assert_prefix, assert_same, load
from processes import started, wait_for

POLYTOPE = ["domain.kind=random-polytope", "loss.noise=0.01"]
JOBS = {
    "structured": ["domain.dim=50", "replicates=5", "loss.time=independent"],
    "dense": [*POLYTOPE, "domain.dim=8", "domain.facets=30", "replicates=2"]
    + ["sweep.geometry.factor=[eigen,cholesky]"],
    "sparse": ["domain.kind=flow", "domain.order=11", "loss.noise=0.01", "replicates=2"]
    + ["sweep.loss.kind=[linear,quadratic]"],
    "sampled": [*POLYTOPE, "domain.dim=4", "domain.facets=12", "replicates=3"]
    + ["barrier.kind=entropic", "barrier.method=sampled", "barrier.samples=1024"],
}
# For each size of group. Rounds on two ranks are slow where ranks share a core.
ROUNDS = {"structured": {1: 30000}, "dense": {1: 5000, 2: 40}, "sampled": {1: 100, 2: 12}}
ROUNDS["sparse"] = {1: 2000, 2: 40}
CASES = list(itertools.product(JOBS, (1, 2, 4)))


def attempt(arguments, path, ranks, delay=None, early=False):
    """Kills the job `delay` after it has its lock and, unless `early`, its archive.

    If the job ends first, gives the seconds that it took from then on.
    """
    lock = Path(f"{path}.lock")
    lock.unlink(missing_ok=True)
    options = ["--checkpoint-every", 1e-6]  # after every slice of rounds
    with started(*arguments, *options, ranks=ranks if ranks > 1 else None) as process:
        wait_for(lambda: lock.exists() and (early or path.exists()) or process.poll() is not None)
        start = time.monotonic()
        while lock.exists() and process.poll() is None:
            if delay is not None and time.monotonic() - start > delay:
                return None
            time.sleep(0.002)
        seconds = time.monotonic() - start
        assert process.wait(120) == 0, process.stderr.read()
        return seconds


def kill_and_resume(kind, ranks, kills, generator, directory):
    """Counts the kills by what they left."""
    path, left = directory / f"{kind}{ranks}.h5", Counter()
    group = min(ranks, max(ROUNDS[kind]))
    run = ["run", *JOBS[kind], f"rounds={ROUNDS[kind][group]}", f"ranks_per_run={group}"]
    run += ["-o", path]
    seconds = attempt(run, path, ranks)
    expected = load(path)
    while left.total() < kills:
        path.unlink()
        for _ in range(min(6, kills - left.total())):
            arguments = ["resume", path] if path.exists() else run
            delay, early = generator.uniform(0, 0.3 * seconds), generator.random() < 0.2
            if (took := attempt(arguments, path, ranks, delay, early)) is not None:
                seconds = min(seconds, took) if arguments is run else seconds
                break
            if not path.exists():
                left["no archive"] += 1
                continue
            subprocess.run(["h5dump", "-A", path], check=True, stdout=subprocess.DEVNULL)
            runs = load(path)
            assert_prefix(runs, expected)
            midway = any(r["status"] == b"started" and r["rows"] for r in runs)
            left["a run midway" if midway else "no run midway"] += 1
        adabco(*(["resume", path] if path.exists() else run), ranks=ranks if ranks > 1 else None)
        assert_same(load(path), expected)
        assert list(directory.glob(f"{path.name}*")) == [path]
    return left


def main(kills, seed=1):
    generator = random.Random(seed)
    with tempfile.TemporaryDirectory() as directory:
        for index, (kind, ranks) in enumerate(CASES):
            share = len(range(index, kills, len(CASES)))
            left = kill_and_resume(kind, ranks, share, generator, Path(directory))
            print(f"{kind} on {ranks}: {dict(left)}", flush=True)
    print(f"{kills} kills, and every history is identical")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
