#!/usr/bin/python3
"""Prints the cost and error of the sampled barriers as CSV. See docs/sampling.md."""
import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional

import h5py
import numpy as np
import yaml  # type: ignore
from scipy.linalg import eigvalsh

Answer = dict[str, Any]

BARRIERS = ["entropic", "universal"]
CLOSED_FORMS = {"cube10": "box", "simplex10": "simplex", "cross_10": "l1-ball"}
POLYTOPES = [*CLOSED_FORMS, "birk5", "polytope_e_coli", "birk10"]
PLACES = ["centre", "facet", "vertex"]
NEARNESS = 0.999
LARGER_SAMPLES = {"birk5": 600_000, "polytope_e_coli": 300_000, "birk10": 160_000}


def execute(*words: object) -> tuple[str, float]:
    """A command's output, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output([str(word) for word in words], text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def probe(adabco: Path, keys: list[str], x: Optional[np.ndarray]) -> tuple[Answer, float]:
    at = "center" if x is None else ",".join(map(repr, x.tolist()))
    output, seconds = execute(adabco, "probe", *keys, f"--at={at}")
    return json.loads(output), seconds


def domain_keys(path: Path) -> list[str]:
    return ["domain.kind=polytope", f"domain.file={path}"]


def inequalities(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """A and b of Ax <= b."""
    words = path.read_text().split("begin")[1].split("end")[0].split()
    table = np.array(words[3:], float).reshape(-1, int(words[1]))
    return -table[:, 1:], table[:, 0]


def place_point(adabco: Path, path: Path, place: str) -> np.ndarray:
    """The analytic centre, or the point most of the way from it to a random facet or vertex."""
    centre = np.array(probe(adabco, [*domain_keys(path), "barrier.kind=log"], None)[0]["x"])
    rows, bounds = inequalities(path)
    random = np.random.default_rng(0)
    x, met = centre, np.zeros((0, len(centre)))
    for _ in range({"centre": 0, "facet": 1, "vertex": len(centre)}[place]):
        direction = random.normal(size=len(x))
        direction -= met.T @ (met @ direction)
        rates = rows @ direction
        times = np.where(rates > 1e-6, (bounds - rows @ x) / np.maximum(rates, 1e-6), np.inf)
        x = x + times.min() * direction
        met = np.linalg.qr(np.vstack([met, rows[times.argmin()]]).T)[0].T
    return centre + NEARNESS * (x - centre)


def reference(options: argparse.Namespace, path: Path, barrier: str, x: np.ndarray) -> np.ndarray:
    """The inverse Hessian from a closed form, the exact method or a far larger sample."""
    keys, n = [f"barrier.kind={barrier}"], len(x)
    if path.stem in CLOSED_FORMS:
        x = np.append(x, 1 - x.sum()) if path.stem == "simplex10" else x
        keys += [f"domain.kind={CLOSED_FORMS[path.stem]}", f"domain.dim={len(x)}"]
    else:
        samples = options.reference or LARGER_SAMPLES[path.stem]
        keys += [*domain_keys(path), f"barrier.samples={samples}", "seed=1000"]
    return np.array(probe(options.adabco, keys, x)[0]["inverse_hessian"])[:n, :n]


def measure_place(options: argparse.Namespace, path: Path, barrier: str, place: str) -> str:
    x = place_point(options.adabco, path, place)
    truth = reference(options, path, barrier, x)
    keys = [*domain_keys(path), f"barrier.kind={barrier}", "barrier.method=sampled"]
    results = []
    for seed in range(1, options.seeds + 1):
        answer, seconds = probe(options.adabco, [*keys, f"seed={seed}"], x)
        inverse = np.array(answer["inverse_hessian"])
        ratios = eigvalsh(truth + truth.T, inverse + inverse.T)
        results.append((max(ratios[-1] - 1, 1 - ratios[0]), answer["sampling_error"], seconds))
    error, estimate, seconds = np.mean(results, axis=0)
    worst = max(result[0] for result in results)
    return f"{error:.3f},{worst:.3f},{estimate:.3f}" + f",{seconds:.1f}" * options.times


def print_errors(options: argparse.Namespace, paths: list[Path]) -> None:
    print(
        "polytope,barrier,point,mean_error,largest_error,mean_estimate"
        + ",cpu_seconds" * options.times
    )
    for path in paths:
        for barrier in options.barriers:
            for place in options.places:
                figures = measure_place(options, path, barrier, place)
                print(f"{path.stem},{barrier},{place},{figures}", flush=True)


def measure_run(adabco: Path, path: Path, keys: list[str]) -> str:
    rows, bounds = inequalities(path)
    with tempfile.TemporaryDirectory() as directory:
        output = Path(directory) / "run.h5"
        seconds = execute(adabco, "run", *domain_keys(path), *keys, "-o", output)[1]
        with h5py.File(output) as archive:
            run = archive["runs/000000"]
            if not np.all(run["y"][:] @ rows.T < bounds):
                raise SystemExit(f"a point was played outside {path.name} with {keys}")
            method = yaml.safe_load(run.attrs["job"])["barrier"]["method"]
            error = f"{np.median(run['sampling_error']):.2f}" if method == "sampled" else ""
            return f"{method},{error},{seconds:.1f}"


def print_runs(options: argparse.Namespace, paths: list[Path]) -> None:
    print("polytope,barrier,algorithm,loss,method,median_estimate,cpu_seconds")
    for path in paths:
        for barrier in options.barriers:
            for algorithm in ["adabco-lipschitz", "adabco-smooth", "adabco-auto"]:
                for loss in ["linear", "quadratic"]:
                    keys = [f"barrier.kind={barrier}", f"algorithm.kind={algorithm}"]
                    keys += [f"loss.kind={loss}", f"rounds={options.rounds}"]
                    figures = measure_run(options.adabco, path, keys)
                    names = ",".join([path.stem, barrier, algorithm, loss])
                    print(f"{names},{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["errors", "runs"])
    parser.add_argument("data", type=Path, help="a directory with volesti's .ine files")
    parser.add_argument("--adabco", type=Path, default=Path("build/adabco"))
    parser.add_argument("--polytopes", nargs="+", choices=POLYTOPES, default=POLYTOPES)
    parser.add_argument("--barriers", nargs="+", choices=BARRIERS, default=BARRIERS)
    parser.add_argument("--places", nargs="+", choices=PLACES, default=PLACES)
    parser.add_argument("--reference", type=int, help="the size of the sample taken as the truth")
    parser.add_argument("--seeds", type=int, default=3, help="for each error")
    parser.add_argument("--rounds", type=int, default=10_000, help="of each run")
    parser.add_argument("--times", action="store_true", help="add CPU seconds to the errors")
    options = parser.parse_args()
    paths = [options.data / f"{name}.ine" for name in options.polytopes]
    (print_errors if options.table == "errors" else print_runs)(options, paths)


if __name__ == "__main__":
    main()
