#!/usr/bin/python3
"""Untuned adabco-auto against rivals whose step and radius are tuned in hindsight.

Each loss is scaled so that never leaving the centre costs 1 a round. The table of cases goes to
docs/results/comparison-SUITE.csv, and a summary is printed.
"""
import argparse
import csv
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cases import SUITES, Case, Job, Suite, describe_body, describe_loss
from tuning import Tuned, regrets, tune

RESULTS = Path(__file__).resolve().parents[2] / "docs" / "results"

Row = dict[str, str]


def cells(case: Case) -> tuple[str, ...]:
    return tuple(map(str, case))


def scaled_job(case: Case, suite: Suite, options: argparse.Namespace) -> Job:
    """The costly cases have two replicates."""
    job = {
        "rounds": suite.rounds,
        "seed": options.seed,
        "replicates": options.replicates if case.n < 500 and case.body != "skinny" else 2,
        "domain": describe_body(case)[0],
        "loss": describe_loss(case, options.seed),
        "record": {"every": suite.rounds},
    }
    unscaled = regrets(job, [{"kind": "center"}]).mean() / suite.rounds
    job["loss"].update(scale=1 / unscaled, noise=case.noise)
    return job


def best_rival(case: Case, job: Job, kinds: tuple[str, ...]) -> Tuned:
    _, inner, distance = describe_body(case)
    rate = distance / (case.n * job["rounds"] ** 0.5)
    best = Tuned(np.array([np.inf]), {})
    for kind in kinds:
        if kind == "spsa":  # its radius is a coordinate's, and is not limited by the body
            side = distance / case.n**0.5 if case.variant != "units" else 1
            guess = (2 * side, 4 * rate * case.n * (job["rounds"] / 20) ** 0.602 / case.n**0.5)
        else:
            guess = (0.9 * inner, rate)
        tuned = tune(job, kind, *guess, best.regrets.mean())
        best = min(best, tuned, key=lambda rival: rival.regrets.mean())
    return best


def compare(case: Case, suite: Suite, options: argparse.Namespace, old: Row | None) -> Row:
    job = scaled_job(case, suite, options)
    row = dict(zip(Case._fields, cells(case)))
    if old:
        row.update({name: old[name] for name in ("rival", "step", "radius", "rival_regret")})
    else:
        tuned, rival = best_rival(case, job, suite.rivals)
        row.update(rival=rival["kind"], step=f"{rival['step']:.3g}")
        row.update(radius=f"{rival['radius']:.3g}", rival_regret=f"{tuned.mean():.1f}")
    auto = regrets(job, [{"kind": "adabco-auto"}])[0]
    row.update(auto_regret=f"{auto.mean():.1f}")
    row.update(auto_standard_error=f"{auto.std(ddof=1) / np.sqrt(len(auto)):.1f}")
    return row | {"ratio": f"{auto.mean() / float(row['rival_regret']):.3f}"}


def print_summary(rows: list[Row]) -> None:
    groups = {"all": rows}
    for field in Case._fields:
        for row in rows:
            groups.setdefault(f"{field} {row[field]}", []).append(row)
    print("| Cases | Geometric mean of the ratio | Worst | Lost |\n|---|---|---|---|")
    for name, chosen in groups.items():
        ratios = np.array([float(row["ratio"]) for row in chosen])
        mean, lost = np.exp(np.log(ratios).mean()), (ratios > 1).sum()
        print(f"| {name} | {mean:.2f} | {ratios.max():.2f} | {lost} of {len(ratios)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--replicates", type=int, default=4)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--output", type=Path, help="another place for the table")
    parser.add_argument(
        "--keep-rivals",
        action="store_true",
        help="keep those rivals' results that the table has; it must come from the same options",
    )
    options = parser.parse_args()
    suite = SUITES[options.suite]
    path = options.output or RESULTS / f"comparison-{options.suite}.csv"
    lines = path.read_text().splitlines() if options.keep_rivals else []
    old = {tuple(row[name] for name in Case._fields): row for row in csv.DictReader(lines)}
    with ThreadPoolExecutor(options.processes) as pool:
        rows = list(
            pool.map(lambda case: compare(case, suite, options, old.get(cells(case))), suite.cases)
        )
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    print_summary(rows)


if __name__ == "__main__":
    main()
