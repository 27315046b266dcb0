"""Losses that read a file, against NumPy, SciPy and published values."""

import h5py
import numpy as np
import pytest
import yaml
from harness import SHARED, adabco, needs_shared
from single_runs import comparator_total, play, refusal
from scipy import sparse
from scipy.optimize import linprog, minimize

RANDOM = np.random.default_rng(8)
FEATURES = RANDOM.normal(size=(40, 3)) * (RANDOM.random((40, 3)) < 0.7)
SIGNS = np.where(FEATURES @ [2, -1, 1] + RANDOM.normal(size=40) > 0, 1, -1)
RATIOS = np.exp(0.02 * RANDOM.normal(size=(60, 3)))
PRICES = np.cumprod(np.vstack([np.ones(3), RATIOS]), axis=0)
LINKS = {
    "logistic": lambda z, y: np.logaddexp(0, -y * z),
    "hinge": lambda z, y: np.maximum(0, 1 - y * z),
    "squared": lambda z, y: (z - y) ** 2 / 2,
}


def write_csv(path, table, header=""):
    np.savetxt(path, table, delimiter=",", header=header, comments="")


def write_hdf5(path, userblock_size=None, **datasets):
    with h5py.File(path, "w", userblock_size=userblock_size) as file:
        file.update(datasets)


def write_libsvm(path, labels):
    entries = [[f"{j + 1}:{a:.17g}" for j, a in enumerate(row) if a] for row in FEATURES]
    path.write_text("".join(f"{y} {' '.join(row)}\n" for y, row in zip(labels, entries)))


WRITERS = {
    "libsvm": (write_libsvm, {}),
    "first": (lambda path, y: write_csv(path, np.c_[y, FEATURES]), {"label": "1"}),
    "label": (lambda path, y: write_csv(path, np.c_[FEATURES, y], "a,b,c,label"), {}),
    "named": (lambda path, y: write_csv(path, np.c_[FEATURES, y], "a,b,c,k"), {"label": "k"}),
    "hdf5": (lambda path, y: write_hdf5(path, X=FEATURES, y=y), {}),
    "userblock": (lambda path, y: write_hdf5(path, 512, X=FEATURES, y=y), {}),
    "column": (lambda path, y: write_hdf5(path, any=np.c_[FEATURES, y]), {"label": "4"}),
}


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(
    "kind, labels",
    [("logistic", (SIGNS + 1) // 2), ("hinge", (SIGNS + 3) // 2), ("squared", SIGNS)],
)
def test_every_format_gives_the_formula_and_wraps_round(tmp_path, form, kind, labels):
    write, keys = WRITERS[form]
    write(tmp_path / "data", labels)
    run = play(tmp_path, loss={"kind": kind, "file": "data", **keys}, rounds=95)
    rows = np.arange(95) % 40
    expected = LINKS[kind]((FEATURES[rows] * run["y"]).sum(axis=1), SIGNS[rows])
    np.testing.assert_allclose(run["loss"], expected, rtol=1e-11, atol=1e-14)
    best = LINKS[kind](FEATURES[rows] @ run["comparator"], SIGNS[rows]).sum()
    assert comparator_total(run) == pytest.approx(best, rel=1e-12)
    worst = LINKS[kind](-SIGNS * abs(FEATURES).sum(axis=1), SIGNS).max()
    assert run["loss_bound"] == pytest.approx(worst, rel=1e-9)


@pytest.mark.parametrize("reach", [0.5, 20])
def test_the_hinge_comparator_matches_a_linear_program(tmp_path, reach):
    write_libsvm(tmp_path / "data", SIGNS)
    domain = {"lower": -reach, "upper": reach}
    run = play(tmp_path, loss={"kind": "hinge", "file": "data"}, domain=domain)
    margins = np.c_[-SIGNS[:, None] * FEATURES, -np.eye(40)]
    bounds = [(-reach, reach)] * 3 + [(0, None)] * 40
    minimum = linprog(np.r_[np.zeros(3), np.ones(40)], margins, -np.ones(40), bounds=bounds).fun
    assert -1e-11 <= comparator_total(run) - minimum <= run["comparator_gap"] + 1e-11 < 1e-8


def dated(table, days):
    return "".join(
        f"{np.datetime64('2024-01-01') + day},{','.join(map(repr, row.tolist()))}\n"
        for day, row in zip(days, table)
    )


def test_prices_and_their_ratios_give_the_same_run(tmp_path):
    write_csv(tmp_path / "ratios", RATIOS)
    write_csv(tmp_path / "dollars", 80 * PRICES, "a,b,c")
    write_hdf5(tmp_path / "hdf5", prices=PRICES)
    (tmp_path / "newest").write_text(dated(PRICES[::-1], range(60, -1, -1)))
    for keys in [
        {"file": "ratios"},
        {"file": "dollars"},
        {"file": "hdf5"},
        {"file": "newest", "values": "prices", "order": "reversed"},
    ]:
        run = play(tmp_path, loss={"kind": "portfolio", **keys})
        assert run["job"]["domain"]["kind"] == "simplex"
        np.testing.assert_allclose(run["loss"], -np.log((RATIOS * run["y"]).sum(1)), atol=1e-14)


@pytest.mark.parametrize(
    "text, keys, words",
    [
        (dated(PRICES, range(61)), {}, "set loss.values"),
        ("1,1\n1,2\n" * 30, {}, "set loss.values"),
        (dated(PRICES, range(60, -1, -1)), {"values": "prices"}, "set loss.order"),
        ("Date,A,B\n1/2/24,3,4\n1/3/24,5,0\n", {}, "line 3, data row 2, column 3 (B): 0 is not"),
        ("A,B\n3,4\n,5\n", {}, "line 3, data row 2, column 1 (A): the value is missing"),
        ("3,4\n", {"values": "prices"}, "needs two"),
        ("1,1.5\n0,2\n2,1\n", {"kind": "hinge", "label": "1"}, "row 3: the label 2 is a third"),
        ("y,alpha\n1,2\n", {"kind": "hinge", "label": "alhpa"}, "did you mean 'alpha'"),
    ],
    ids=range(8),
)
def test_doubtful_and_damaged_files_are_refused(tmp_path, text, keys, words):
    (tmp_path / "data").write_text(text)
    assert words in refusal(tmp_path, loss={"kind": "portfolio", "file": "data", **keys})


def test_a_domain_that_does_not_fit_is_refused(tmp_path):
    write_csv(tmp_path / "data", RATIOS)
    loss = {"kind": "portfolio", "file": "data"}
    assert "has 3 assets, but the domain has 4" in refusal(tmp_path, loss=loss, domain={"dim": 4})
    assert "wealth is not positive" in refusal(tmp_path, loss=loss, domain={"kind": "box"})


@needs_shared
@pytest.mark.parametrize(
    "name, best, uniform",
    [("djia", 1.239928, 0.812726), ("msci", 1.505693, 0.926836), ("nyse-o", 250.597075, 27.075246)],
)
def test_published_portfolios(tmp_path, name, best, uniform):
    loss = {"kind": "portfolio", "file": str(SHARED / f"data/portfolio/{name}_relatives.csv")}
    run = play(tmp_path, loss=loss, algorithm={"kind": "center"}, record={})
    assert np.exp(-comparator_total(run)) == pytest.approx(best, abs=1e-6)
    assert np.exp(-run["cumulative_loss"][-1]) == pytest.approx(uniform, abs=1e-6)


@needs_shared
def test_published_prices(tmp_path):
    loss = {"kind": "portfolio", "file": str(SHARED / "data/portfolio/djia_prices.csv")}
    assert "set loss.values" in refusal(tmp_path, loss=loss)
    run = play(tmp_path, loss={**loss, "values": "prices"})
    assert np.exp(-comparator_total(run)) == pytest.approx(1.252130, abs=1e-6)


@needs_shared
@pytest.mark.parametrize("name, mean", [("heart_scale", 0.422375506), ("mushrooms", 0.320874458)])
def test_published_logistic_minima(tmp_path, name, mean):
    loss = {"kind": "logistic", "file": str(SHARED / "data/libsvm" / name)}
    run = play(tmp_path, loss=loss, domain={"kind": "ball"}, record={})
    assert comparator_total(run) / run["rounds"] == pytest.approx(mean, abs=1e-9)


def test_wide_sparse_data_matches_scipy(tmp_path):
    rows = sparse.random(300, 1700, density=0.01, format="csr", random_state=1)
    labels = np.resize([1, -1], 300)
    entries = [[f"{j + 1}:{a:.17g}" for j, a in zip(row.indices, row.data)] for row in rows]
    lines = [f"{y} {' '.join(row)} 1701:0\n" for y, row in zip(labels, entries)]
    (tmp_path / "data").write_text("".join(lines))
    run = play(tmp_path, loss={"kind": "logistic", "file": "data"}, record={})

    def total(x):
        margins = labels * (rows @ x)
        return np.logaddexp(0, -margins).sum(), rows.T @ (-labels / (1 + np.exp(margins)))

    minimum = minimize(total, np.zeros(1700), jac=True, bounds=[(-1, 1)] * 1700, tol=1e-14).fun
    assert comparator_total(run) == pytest.approx(minimum, abs=1e-7)
    assert run["comparator_gap"] < 1e-7


def test_prices_with_dates_out_of_order_are_questioned(tmp_path):
    (tmp_path / "sorted_as_text").write_text(dated(PRICES[:4], [0, 10, 1, 2]))
    loss = {"kind": "portfolio", "file": "sorted_as_text", "values": "prices"}
    assert "out of order" in refusal(tmp_path, loss=loss)
    assert play(tmp_path, loss={**loss, "order": "file"})["rounds"] == 3


def test_prices_that_are_called_ratios_are_questioned(tmp_path):
    prices = np.exp(np.cumsum(0.01 * np.random.default_rng(1).normal(size=(100, 3)), axis=0))
    np.savetxt(tmp_path / "prices.csv", prices, delimiter=",")
    loss = {"kind": "portfolio", "file": "prices.csv"}
    assert "as prices do" in refusal(tmp_path, loss={**loss, "values": "relatives"})
    insisted = {**loss, "values": "wandering-relatives"}
    run = play(tmp_path, loss=insisted, algorithm={"kind": "center"})
    assert run["cumulative_loss"][-1] == pytest.approx(-np.log(prices.mean(1)).sum())


def test_runs_that_share_a_file_each_read_it_in_their_own_way(tmp_path):
    """The job parses each file once for each way of reading it. Playing the centre of [1, 3]^n
    loses twice the sum of a row."""
    tables = {name: np.random.default_rng(k).normal(size=(40, 3)) for k, name in enumerate("pq")}
    for name, table in tables.items():
        write_csv(tmp_path / f"{name}.csv", table, "a,b,c")
    swept = {
        "loss.file": ["p.csv", "q.csv"],
        "loss.ignore": ["a", "c"],
        "loss.shuffle": [True, False],
    }
    job = {"domain": {"lower": 1, "upper": 3}, "loss": {"kind": "linear"}, "algorithm": "center"}
    (tmp_path / "job.yaml").write_text(yaml.safe_dump({**job, "replicates": 2, "sweep": swept}))
    adabco("run", "job.yaml", "record.every=1", "-o", "out.h5", cwd=tmp_path)
    with h5py.File(tmp_path / "out.h5") as archive:
        assert len(archive["runs"]) == 16
        for run in archive["runs"].values():
            loss = yaml.safe_load(run.attrs["job"])["loss"]
            kept = [k for k, name in enumerate("abc") if name not in loss["ignore"]["words"]]
            expected = 2 * tables[loss["file"][-5]][:, kept].sum(1)
            order = np.sort if loss["shuffle"] else np.asarray
            assert order(run["loss"][:]) == pytest.approx(order(expected))
