"""Times the built programs as whole processes."""
import csv
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import h5py

BUILD = Path(os.environ.get("ADABCO_BUILD", Path(__file__).resolve().parents[2] / "build"))
SCRATCH = tempfile.TemporaryDirectory()
ARCHIVE = Path(SCRATCH.name, "out.h5")

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest rank
    output: str


def execute(*words: object, ranks: int = 1) -> Timing:
    peaks = Path(SCRATCH.name, "peaks")
    peaks.write_text("")
    launcher = ["mpirun", "-np", ranks] if ranks > 1 else []
    command = [*launcher, "/usr/bin/time", "-f", "%M", "-a", "-o", peaks, *words]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, words))}\n{done.stderr}")
    return Timing(seconds, max(map(int, peaks.read_text().split())) / 1000, done.stdout)


def run(settings: str, *more: str, ranks: int = 1) -> Timing:
    """`adabco run` with settings that are separated by spaces."""
    words = ["run", *settings.split(), *more, "-o", ARCHIVE, "--force"]
    return execute(BUILD / "adabco", *words, ranks=ranks)


def size(full: int) -> int:
    """A dimension or a number of rounds, which ADABCO_TRIAL makes tiny."""
    return min(full, 20) if os.environ.get("ADABCO_TRIAL") else full


def duration(seconds: float) -> str:
    scale, unit = next(pair for pair in UNITS if seconds >= pair[0] or pair == UNITS[-1])
    return f"{seconds / scale:.3g} {unit}"


UNITS = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]


tables: list[Path] = []  # the last is being written


def heading(name: str, title: str, *columns: str) -> None:
    """Begins a table. It is also saved as CSV if ADABCO_RESULTS names a folder."""
    if "ADABCO_RESULTS" in os.environ:
        tables.append(Path(os.environ["ADABCO_RESULTS"], f"speed-{name}.csv"))
        tables[-1].write_text("")
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if tables:
        with tables[-1].open("a", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow(cells)


def relative_regret() -> str:
    """The latest run's regret, as a share of that of standing still."""
    with h5py.File(ARCHIVE) as archive:
        last = archive["runs/000000"]
        return f"{last['regret'][-1] / last['standing_regret'][-1]:.3f}"
