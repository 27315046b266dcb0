"""Every domain, barrier, algorithm and loss, through the command and through ask and tell."""
import json
from pathlib import Path
from typing import Iterator

import h5py
import numpy as np
import yaml
from timing import ARCHIVE, BUILD, SCRATCH, duration, execute, heading, row, run

BARRIERS = ["log", "entropic", "universal"]
WITHOUT_BARRIER = ["ogd", "fkm", "residual", "two-point"]
FOR_ANY_LOSS = ["adabco-auto", "adabco-lipschitz", "scrible", "center"]
FOR_SMOOTH_LOSSES = ["adabco-smooth", "saha-tewari"]
SMOOTH = ["linear", "quadratic", "log-sum-exp", "adversary", "logistic", "squared"]
KINKED = ["absolute", "max-affine", "hinge"]
FROM_FILES = ["logistic", "squared", "hinge", "portfolio"]


def domains(large: bool) -> Iterator[tuple[str, int, str]]:
    """Each one's kind, coordinates and settings. Sampling keeps the polytopes small."""
    n = 300 if large else 10
    for kind in "box", "ball", "simplex", "l1-ball":
        yield kind, n, f"domain.dim={n}"
    yield "ellipsoid", n, "domain.axes=" + str(np.geomspace(1, 0.1, n).tolist()).replace(" ", "")
    n, order = (12, 4) if large else (4, 3)
    yield "random-polytope", n, f"domain.dim={n} domain.facets={5 * n}"
    yield "birkhoff", order**2, f"domain.order={order}"


def data_file(dim: int, rows: int, prices: bool) -> Path:
    random, path = np.random.default_rng(0), Path(SCRATCH.name, f"{dim}-{prices}.csv")
    table = np.exp(0.02 * random.normal(size=(rows, dim)))
    labelled = np.c_[random.choice([-1, 1], rows), random.normal(size=(rows, dim)) / dim**0.5]
    header = "" if prices else ",".join(["label", *(f"x{i}" for i in range(dim))])
    np.savetxt(path, table if prices else labelled, "%.6g", ",", header=header, comments="")
    return path


def pairs(kind: str, dim: int, barrier: str) -> Iterator[tuple[list[str], list[dict[str, str]]]]:
    """Lists of algorithms, with the losses that they accept."""

    def losses(names: list[str]) -> list[dict[str, str]]:
        files = {name: str(data_file(dim, 200, name == "portfolio")) for name in FROM_FILES}
        return [{"kind": n, **({"file": files[n]} if n in files else {})} for n in names]

    smooth = SMOOTH + ["portfolio"] * (kind == "simplex")
    yield FOR_ANY_LOSS + WITHOUT_BARRIER * (barrier == "log"), losses(smooth + KINKED)
    yield FOR_SMOOTH_LOSSES, losses(smooth)
    yield ["hazan-levy"], losses(["quadratic"])


def archived_times(rounds: int) -> Iterator[tuple[float, float, str, str]]:
    with h5py.File(ARCHIVE) as archive:
        for group in archive["runs"].values():
            job = yaml.safe_load(group.attrs["job"])
            before = group["seconds_setup"][()] + group["seconds_comparator"][()]
            kinds = job["algorithm"]["kind"], job["loss"]["kind"]
            yield group["seconds_rounds"][()] / rounds, before, *kinds


def time_cell(kind: str, dim: int, domain: str, barrier: str, rounds: int) -> None:
    settings = f"domain.kind={kind} {domain} barrier.kind={barrier} rounds={rounds}"
    times: list[tuple[float, float, str, str]] = []
    for algorithms, losses in pairs(kind, dim, barrier):
        sweep = json.dumps({"algorithm.kind": algorithms, "loss": losses})
        run(settings, f"sweep={sweep}", f"record.every={rounds}")
        times += archived_times(rounds)
    called = [
        float(execute(BUILD / "tests/ask_tell", *settings.split(), f"algorithm.kind={name}").output)
        for name in sorted({entry[2] for entry in times})
    ]
    slowest, longest = max(times), max(times, key=lambda entry: entry[1])
    row(
        f"{kind} {dim}",
        barrier,
        len(times),
        duration(float(np.median([entry[0] for entry in times]))),
        f"{duration(slowest[0])} ({slowest[2]}, {slowest[3]})",
        f"{duration(longest[1])} ({longest[3]})",
        f"{duration(float(np.median(called)))}, {duration(max(called))}",
    )


def grid() -> None:
    columns = "Median round", "Slowest round", "Longest set-up", "Ask/tell: median, slowest"
    heading("grid", "Every combination", "Domain", "Barrier", "Runs", *columns)
    for large in False, True:
        for kind, dim, domain in domains(large):
            for barrier in BARRIERS:
                time_cell(kind, dim, domain, barrier, 100 if large else 500)
