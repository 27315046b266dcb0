"""This build's time over that of another, such as the last release, on the same jobs."""
import os
from typing import Iterator

from timing import ARCHIVE, BUILD, duration, execute, heading, row, size

REPEATS = 3


def jobs() -> Iterator[tuple[str, str]]:
    works = [
        (algorithm, body, loss)
        for algorithm in ("adabco-smooth", "adabco-auto")
        for body in ("box", "ball", "simplex")
        for loss in ("linear", "quadratic")
    ]
    works += [(name, "box", "quadratic") for name in ("adabco-lipschitz", "scrible", "fkm")]
    for algorithm, body, loss in works:
        for n, rounds in (10, 500_000), (1000, 30_000):
            keys = f"algorithm.kind={algorithm} domain.kind={body} loss.kind={loss} domain.dim={n}"
            yield f"{algorithm}, {body}, {loss}, n = {n}", f"{keys} rounds={size(rounds)}"
    smooth = "algorithm.kind=adabco-smooth"
    # Releases differ in where they put a default centre, and so would solve different problems.
    polytope = "domain.kind=random-polytope domain.dim=200 domain.facets=600 loss.center=0.01"
    yield "adabco-smooth, 600 × 200 polytope", f"{smooth} {polytope} rounds={size(10_000)}"
    yield "a tiny job", "domain.dim=3 rounds=100"
    yield "1,000 tiny runs", f"{smooth} domain.dim=3 rounds=100 replicates={size(1000)}"


def release() -> None:
    other = os.environ.get("ADABCO_OTHER")
    if not other:
        raise SystemExit("Set ADABCO_OTHER to the path of the other build's adabco command.")
    heading(
        "release",
        f"Against another build, best of {REPEATS}",
        "Work",
        "Other",
        "This",
        "This / other",
    )
    for name, keys in jobs():
        words = "run", *keys.split(), "-o", ARCHIVE, "--force"
        pairs = [
            [execute(command, *words).seconds for command in (other, BUILD / "adabco")]
            for _ in range(REPEATS)
        ]
        theirs, ours = (min(pair[k] for pair in pairs) for k in (0, 1))
        row(name, duration(theirs), duration(ours), f"{ours / theirs:.2f}")
