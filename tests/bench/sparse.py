#!/usr/bin/python3
"""Times runs on sparse polytopes, as whole processes with default settings. See docs/polytopes.md.

The baseline is one SciPy `splu` of E D^2 E' and one solve in each round, with the faster of two
orderings, and with nothing charged for assembling the matrix or for the rest of a round.
"""
import argparse
import csv
import re
import sys
import time
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

import h5py
import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import splu
from timing import ARCHIVE, BUILD, execute, run

sys.path.append(str(Path(__file__).resolve().parents[1] / "command"))
from sparse_models import grid, read_mps  # noqa: E402

SYMMETRIC = {
    "permc_spec": "MMD_AT_PLUS_A",
    "diag_pivot_thresh": 0,
    "options": {"SymmetricMode": True},
}


class Case(NamedTuple):
    name: str
    keys: list[str]
    equalities: sp.spmatrix
    rounds: int


def cases(models: Optional[Path], rounds: int) -> Iterator[Case]:
    ones, unit = np.ones((1, 100)), sp.eye(100)
    sums = sp.vstack([sp.kron(unit, ones), sp.kron(ones, unit)]).tocsr()
    linear = "loss.kind=linear"
    yield Case("birkhoff 100", ["domain.kind=birkhoff", "domain.order=100", linear], sums, rounds)
    for order in (71, 224):  # 9,940 and 99,904 variables
        keys = ["domain.kind=flow", f"domain.order={order}", linear]
        yield Case(f"flow {order}", keys, grid(order), rounds)
    for name, length in (("iJO1366", 1), ("Recon2", rounds)) if models else ():
        path = Path(str(models), f"{name}.mps")
        keys = ["domain.kind=polytope", f"domain.file={path}", "loss.kind=objective"]
        yield Case(name, keys, read_mps(path)[0]["E"], length)


def baseline(equalities: sp.spmatrix) -> tuple[float, int]:
    """The seconds of a round, and the entries of the smaller triangular factor."""
    matrix = sp.csr_matrix(equalities, copy=True)
    matrix.eliminate_zeros()
    weights = sp.diags(np.random.default_rng(0).uniform(0.5, 2, matrix.shape[1]))
    normal = (matrix @ weights @ matrix.T + 1e-9 * sp.eye(matrix.shape[0])).tocsc()
    seconds, entries = [], []
    for options in ({}, SYMMETRIC) * 5:
        start = time.perf_counter()
        factor = splu(normal, **options)
        factor.solve(np.ones(normal.shape[0]))
        seconds.append(time.perf_counter() - start)
        entries.append(factor.L.nnz)
    return min(seconds), min(entries)


def predicted(keys: list[str]) -> dict[str, str]:
    report = execute(BUILD / "adabco", "run", *keys, "--dry-run").output
    found = {"memory": r"memory.*about (.*)", "time": r"time.*roughly (.*)"}
    return {f"predicted_{name}": re.findall(text, report)[0] for name, text in found.items()}


def measure(case: Case) -> dict[str, object]:
    keys = [*case.keys, f"rounds={case.rounds}"]
    timing = run("", *keys)
    with h5py.File(ARCHIVE) as archive:
        group = archive["runs/000000"]
        regret, standing = group["regret"][-1], group["standing_regret"][-1]
        setup, factorizations = group["seconds_setup"][()], int(group["factorizations"][-1])
    round_seconds, entries = baseline(case.equalities)
    return {
        "work": case.name,
        "variables": case.equalities.shape[1],
        "factor_entries": entries,
        "rounds": case.rounds,
        "seconds": f"{timing.seconds:.3g}",
        "setup_seconds": f"{setup:.3g}",
        "megabytes": round(timing.megabytes),
        "factorizations": factorizations,
        "regret": f"{regret:.4g}",
        "regret_over_standing_still": f"{regret / standing:.3f}",
        "splu_round_seconds": f"{round_seconds:.3g}",
        "speedup": f"{case.rounds * round_seconds / timing.seconds:.3g}" * (case.rounds > 1),
        **predicted(keys),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, help="a directory with iJO1366.mps and Recon2.mps")
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--output", type=Path, help="a CSV file, such as docs/results/sparse.csv")
    options = parser.parse_args()
    rows = []
    for case in cases(options.models, options.rounds):
        rows.append(measure(case))
        print(", ".join(f"{name} {value}" for name, value in rows[-1].items()), flush=True)
    columns = ("variables", "factor_entries", "seconds", "megabytes")
    growth = (f"{c} {float(str(rows[2][c])) / float(str(rows[1][c])):.1f}" for c in columns)
    print("flow 224 over flow 71:", ", ".join(growth))
    if options.output:
        options.output.parent.mkdir(exist_ok=True)
        with options.output.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
