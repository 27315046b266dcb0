#!/usr/bin/python3
"""The benchmark. Run it on a quiet machine, after tests/run has built everything.

    tests/bench/speed.py [PART ...]

Parts: machine structured barriers dense textbook ranks threads overhead grid feature_rounds
feature_jobs release. Each ratio compares timings taken in this run. adabco's are of the whole
process, divided by the rounds.

`release` compares this build with the command whose path is in ADABCO_OTHER. ADABCO_TRIAL=1 makes
structured, dense, ranks, threads, the features and release tiny, to check that they run.
"""
import os
import sys
from typing import Callable

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads it

import plain  # noqa: E402
from feature_jobs import feature_jobs  # noqa: E402
from feature_rounds import feature_rounds  # noqa: E402
from grid import data_file, grid  # noqa: E402
from release import release  # noqa: E402
from timing import (  # noqa: E402
    ARCHIVE,
    BUILD,
    SCRATCH,
    duration,
    execute,
    heading,
    relative_regret,
    row,
    run,
    size,
)

SMOOTH = "algorithm.kind=adabco-smooth"
ALGORITHMS = "adabco-auto", "adabco-measured", "adabco-smooth"


def polytope(n: int, ratio: int = 3) -> str:
    return f"domain.kind=random-polytope domain.dim={n} domain.facets={ratio * n}"


def machine() -> None:
    heading("machine", "The machine, on one core", "dgemm", "Memory")
    row(f"{plain.dgemm_rate() / 1e9:.0f} GFLOP/s", f"{plain.memory_rate() / 1e9:.0f} GB/s")


def structured() -> None:
    columns = "NumPy", "Command", "Ratio", "Ask/tell ratio", "Passes over memory", "MB"
    title = "adabco-smooth with the log barrier"
    heading("structured", title, "Body", "n", "Loss", *columns, "Regret / standing")
    rate = plain.memory_rate()
    for kind, learner in ("box", plain.Box), ("ball", plain.Ball):
        for n, rounds in (10, 5_000_000), (1000, 300_000), (10**5, 3000), (10**6, 600):
            n, rounds = size(n), size(rounds)
            for loss in "linear", "quadratic":
                settings = f"{SMOOTH} domain.kind={kind} domain.dim={n} rounds={rounds}"
                numpy = plain.seconds_per_call(learner(n, loss == "quadratic").play)
                timing = run(settings, f"loss.kind={loss}")
                ours, called = timing.seconds / rounds, ""
                if loss == "quadratic":
                    seconds = execute(BUILD / "tests/ask_tell", *settings.split()).seconds
                    called = f"{numpy * rounds / seconds:.1f}"
                cells = duration(numpy), duration(ours), f"{numpy / ours:.1f}", called
                passes = f"{ours * rate / (8 * n):.0f}" if n == 10**6 else ""
                row(kind, n, loss, *cells, passes, f"{timing.megabytes:.0f}", relative_regret())


def barriers() -> None:
    heading(
        "barriers",
        "A round over the log barrier's",
        "Body",
        "n",
        "Loss",
        "Log",
        "Entropic",
        "Universal",
    )
    for kind in "box", "ball", "simplex", "l1-ball":
        for n, rounds in (10, 100_000), (1000, 10_000), (10**5, 100):
            for loss in "linear", "quadratic":
                settings = f"{SMOOTH} domain.kind={kind} domain.dim={n} loss.kind={loss}"
                log, *others = [
                    rounds_only(f"{settings} barrier.kind={barrier}", rounds)
                    for barrier in ("log", "entropic", "universal")
                ]
                row(kind, n, loss, duration(log), *(f"{other / log:.1f}" for other in others))


def rounds_only(settings: str, rounds: int, ranks: int = 1) -> float:
    """Seconds a round, without the set-up."""
    first, whole = (
        run(settings, f"rounds={count}", "record.every=1e9", ranks=ranks).seconds
        for count in (1, rounds + 1)
    )
    return (whole - first) / rounds


def dense() -> None:
    columns = "Textbook", "adabco", "Ratio", "Regret / standing"
    heading("dense", "Polytopes, 20,000 rounds", "n", "Facets", "Algorithm", "Loss", *columns)
    rounds = size(20_000)
    for n, ratio in (size(200), 3), (size(1000), 3), (size(437), 10):
        numpy = plain.seconds_per_call(plain.Polytope(n, ratio * n).play)
        for algorithm in ALGORITHMS:
            for loss in "quadratic", "linear":
                settings = f"{polytope(n, ratio)} algorithm.kind={algorithm} loss.kind={loss}"
                ours = run(settings, f"rounds={rounds}").seconds / rounds
                cells = duration(numpy), duration(ours), f"{numpy / ours:.0f}", relative_regret()
                row(n, ratio * n, algorithm, loss, *cells)


def textbook() -> None:
    heading(
        "textbook", "A fresh factor every round, n = 1000", "Factor", "Textbook", "adabco", "Ratio"
    )
    numpy = plain.seconds_per_call(plain.Polytope(1000, 3000).play)
    for factor in "eigen", "cholesky":
        settings = f"{polytope(1000)} {SMOOTH} geometry.drift=1 geometry.factor={factor}"
        ours = rounds_only(f"{settings} loss.center=0.001", 15)
        row(factor, duration(numpy), duration(ours), f"{numpy / ours:.2f}")


def ranks() -> None:
    columns = "One", "Two", "Ratio", "MB a rank", "Regret / standing"
    heading("ranks", "Two ranks against one", "Work", *columns)
    shared, rounds = f"{polytope(size(2000))} ranks_per_run=RANKS", f"rounds={size(20_000)}"
    works = {
        "n = 2000, adabco-auto, linear, 20,000 rounds": f"{shared} loss.kind=linear {rounds}",
        "n = 2000, adabco-auto, quadratic, 20,000 rounds": f"{shared} {rounds}",
        "n = 2000, linear, set-up alone": f"{shared} loss.kind=linear rounds=1",
        "n = 2000, adabco-smooth, 3 rounds at drift 1": f"{shared} {SMOOTH} geometry.drift=1 "
        "rounds=3 loss.center=0.001",  # a default centre would cost two linear programs
        "a sweep of 8 runs": f"domain.dim=1000 rounds={size(100_000)} replicates=8 "
        "ranks_per_run=1",
    }
    for name, work in works.items():
        timings, regrets = [], []
        for count in 1, 2:
            timings.append(run(work.replace("RANKS", str(count)), ranks=count))
            regrets.append(relative_regret())
        one, two = timings
        cells = duration(one.seconds), duration(two.seconds), f"{one.seconds / two.seconds:.2f}"
        row(name, *cells, f"{one.megabytes:.0f}, {two.megabytes:.0f}", ", ".join(regrets))


def threads() -> None:
    columns = "NumPy", "One thread", "Ratio", "Default threads", "Ratio", "Regret / standing"
    n, rounds = size(10**6), size(1000)
    heading("threads", "n = 10⁶, 1,000 rounds", "Body", "Algorithm", "Loss", *columns)
    for kind, learner in ("box", plain.Box), ("ball", plain.Ball):
        for loss in "linear", "quadratic":
            numpy = plain.seconds_per_call(learner(n, loss == "quadratic").play)
            for algorithm in ALGORITHMS:
                settings = f"domain.kind={kind} domain.dim={n} loss.kind={loss} rounds={rounds}"
                cells = [duration(numpy)]
                for count in "1", "auto":
                    timing = run(settings, f"algorithm.kind={algorithm}", f"threads={count}")
                    cells += [
                        duration(timing.seconds / rounds),
                        f"{rounds * numpy / timing.seconds:.1f}",
                    ]
                row(kind, algorithm, loss, *cells, relative_regret())


def overhead() -> None:
    heading("overhead", "Around the rounds", "Work", "Time", "MB")
    works = {
        "a tiny job": "domain.dim=3 rounds=100",
        "set-up of a 3000 × 1000 polytope": f"{polytope(1000)} rounds=1",
        "the same with a linear loss": f"{polytope(1000)} rounds=1 loss.kind=linear",
        "reading and solving 20,000 × 100 examples": "domain.kind=ball loss.kind=logistic "
        f"algorithm.kind=center loss.file={data_file(100, 20000, False)}",
        "10⁵ rounds at n = 100": "domain.dim=100 rounds=1e5",
        "10⁶ rounds at n = 100": "domain.dim=100 rounds=1e6",
        "1,000 tiny runs": "domain.dim=3 rounds=100 replicates=1000",
    }
    timings = {name: run(work) for name, work in works.items()}
    for words in ["inspect"], ["export"], ["verify"], ["plot", "-o", f"{SCRATCH.name}/a.svg"]:
        timings[f"{words[0]} on those"] = execute(BUILD / "adabco", *words, ARCHIVE)
    for name, timing in timings.items():
        row(name, duration(timing.seconds), f"{timing.megabytes:.0f}")
    heading("recording", "Default recording, against one row", "n", "Rounds", "Extra time")
    for n, rounds in (10, 5_000_000), (1000, 300_000), (10**6, 600):
        work = f"{SMOOTH} domain.dim={n} rounds={rounds}"
        default, bare = (
            min(run(work + more).seconds for _ in range(3)) for more in ("", " record.every=1e9")
        )
        row(n, rounds, f"{default / bare - 1:.1%}")


def main() -> None:
    parts: tuple[Callable[[], None], ...]
    parts = machine, structured, barriers, dense, textbook, ranks, threads, overhead, grid
    parts += feature_rounds, feature_jobs
    by_name = {part.__name__: part for part in (*parts, release)}
    if not set(sys.argv[1:]) <= set(by_name):
        raise SystemExit(__doc__)
    for name in sys.argv[1:] or [part.__name__ for part in parts]:
        by_name[name]()


if __name__ == "__main__":
    main()
