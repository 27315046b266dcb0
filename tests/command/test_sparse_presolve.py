"""Sparse polytopes: their files, dimension, centre and minimum, against SciPy."""
import h5py
import numpy as np
import probes
import pytest
import scipy.sparse as sp
from harness import SHARED, needs_shared
from single_runs import comparator_total, play, refusal
from sparse_models import awkward, grid, minimum, read_mps, rescaled, save, violation

PUBLIC = {
    "metabolic/iAB_RBC_283": (130, -2.935561467),
    "metabolic/iJR904": (232, -0.9219480951),
    "metabolic/iJO1366": (582, -0.9823718127),
    "metabolic/Recon2": (None, -250666.9179),
    "polytopes/pilot4": (None, -2581.1392589),
}


def linear(directory, domain, cost, rounds=50, **job):
    loss = {"kind": "linear", "vector": cost}
    return play(directory, domain=domain, loss=loss, rounds=rounds, **job)


def circulation(order=12):
    matrix = grid(order)
    nodes, edges = matrix.shape
    return {"E": matrix, "e": np.zeros(nodes), "lb": -np.ones(edges), "ub": np.full(edges, 2.0)}


@pytest.mark.parametrize(
    "seed, decades, dim", [(0, 0, 300), (1, 0, 150), (2, 3, 300), (11, 3, 150), (4, 6, 300)]
)
def test_degenerate_models_in_any_units(tmp_path, seed, decades, dim):
    model, dimension = awkward(seed, dim)
    generator = np.random.default_rng(seed)
    cost = generator.normal(size=dim)
    scaled, change = rescaled(model, generator, decades)
    run = linear(tmp_path, save(tmp_path / "model.h5", scaled), cost @ change)
    assert run["job"]["geometry"]["factor"] == "sparse"
    assert run["intrinsic_dim"] == dimension
    assert comparator_total(run) / 50 == pytest.approx(minimum(model, cost), rel=1e-8)
    assert run["comparator_gap"] < 1e-7 * abs(comparator_total(run))
    assert violation(scaled, [*run["y"], run["comparator"]]) < 1e-8


@needs_shared
@pytest.mark.parametrize("name", PUBLIC)
def test_public_models(tmp_path, name):
    path = SHARED / f"data/{name}.mps"
    domain = {"kind": "polytope", "file": str(path)}
    run = play(tmp_path, domain=domain, loss={"kind": "objective"}, rounds=300)
    dimension, least = PUBLIC[name]
    assert dimension in (None, run["intrinsic_dim"])
    assert comparator_total(run) / 300 == pytest.approx(least, rel=1e-9)
    model, cost = read_mps(path)
    assert violation(model, run["y"]) < 1e-9

    scaled, change = rescaled(model, np.random.default_rng(1), 2)
    other = linear(tmp_path, save(tmp_path / "model.h5", scaled), cost @ change)
    assert other["intrinsic_dim"] == run["intrinsic_dim"]
    assert comparator_total(other) / 50 == pytest.approx(least, rel=1e-9)


@needs_shared
@pytest.mark.parametrize("name", ["polytopes/pilot4", "metabolic/iJR904"])
@pytest.mark.parametrize("loss, seed", [("linear", 1), ("quadratic", 5)])
def test_projections_meet_a_public_models_equalities(tmp_path, name, loss, seed):
    """The first has nearly degenerate vertices; the second has very large multipliers."""
    path = SHARED / f"data/{name}.mps"
    job = {"domain": {"kind": "polytope", "file": str(path)}, "loss": {"kind": loss}}
    run = play(tmp_path, algorithm={"kind": "fkm"}, rounds=12, seed=seed, **job)
    assert violation(read_mps(path)[0], run["y"]) < 1e-9


def test_the_centre_is_the_barriers_minimiser(tmp_path):
    model = circulation()
    model["A"], model["b"] = sp.eye(5, 264) + sp.eye(5, 264, 7), np.full(5, 0.5)
    x = linear(tmp_path, save(tmp_path / "model.h5", model), np.ones(264), rounds=1)["x"][0]
    gradient = 1 / (2 - x) - 1 / (x + 1) + model["A"].T @ (1 / (model["b"] - model["A"] @ x))
    normals = model["E"].toarray().T
    assert abs(gradient - normals @ np.linalg.lstsq(normals, gradient, None)[0]).max() < 1e-9
    assert violation(model, x) < 1e-13


def test_every_layout_gives_the_same_run(tmp_path):
    model, cost = circulation(), np.sin(np.arange(264))
    runs = [
        linear(tmp_path, save(tmp_path / "model.h5", model, layout), cost)["y"]
        for layout in ("coo", "csr", "csc", "dense")
    ]
    columns = model.pop("E").tocsc()
    domain = save(tmp_path / "model.h5", model)
    with h5py.File(tmp_path / "model.h5", "a") as file:
        file.update({"E/jc": columns.indptr, "E/ir": columns.indices, "E/data": columns.data})
    for other in (*runs[1:], linear(tmp_path, domain, cost)["y"]):
        assert np.array_equal(other, runs[0])


def test_repeated_entries_are_added(tmp_path):
    matrix = sp.coo_matrix(([0.5, 1, 0.5, 0], ([0, 0, 0, 0], [1, 0, 1, 2])))
    model = {"A": matrix, "b": [1.0], "lb": np.zeros(3), "ub": np.full(3, 5.0)}
    run = linear(tmp_path, save(tmp_path / "model.h5", model), [0, -1, -1], rounds=1)
    assert comparator_total(run) == pytest.approx(-6)


@pytest.mark.parametrize(
    "layout, name, values, message",
    [
        ("coo", "col", np.full(528, 264), "'E/col' is 264, and must be a whole number from 0 to"),
        ("coo", "row", np.full(528, 0.5), "'E/row' is 0.5"),
        ("coo", "row", [0], "'E/row' has 1 entries"),
        ("coo", "shape", [144], "the numbers of rows and columns"),
        ("coo", "shape", None, "no dataset 'E/shape'"),
        ("csr", "indptr", [0, 528], "must have 145 entries"),
        ("csr", "shape", [264, 264], "is square"),
        ("csr", "data", np.full(528, np.nan), "E/data"),
    ],
)
def test_bad_sparse_files(tmp_path, layout, name, values, message):
    model = circulation()
    model["E"].eliminate_zeros()
    domain = save(tmp_path / "model.h5", model, layout)
    with h5py.File(tmp_path / "model.h5", "a") as file:
        del file[f"E/{name}"]
        if values is not None:
            file[f"E/{name}"] = values
    assert message in refusal(tmp_path, domain=domain)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"ub": np.full(264, np.inf), "lb": np.r_[np.full(200, -np.inf), np.zeros(64)]}, "unbou"),
        ({"ub": np.full(264, np.inf), "lb": np.full(264, -np.inf)}, "domain.lower and domain.up"),
        ({"ub": np.full(264, np.inf), "E": grid(12)[:100], "e": np.zeros(100)}, "unbounded"),
        ({"e": np.ones(144)}, "empty"),
        ({"e": 5 * (np.eye(144)[0] - np.eye(144)[-1])}, "empty"),
        ({"lb": np.full(264, 0.1)}, "empty"),
        ({"lb": np.zeros(264)}, "a single point"),
        ({"lb": np.r_[2 - 1e-13, -np.ones(263)]}, "too thin"),
    ],
)
def test_sets_that_are_no_bodies(tmp_path, change, message):
    domain = save(tmp_path / "model.h5", {**circulation(), **change})
    assert message in refusal(tmp_path, domain=domain)


def test_a_chain_of_variables_without_bounds(tmp_path):
    """|x_1| <= 1 and |x_j - x_(j-1)| <= 1, so that x_j reaches j."""
    steps = sp.eye(1000) - sp.eye(1000, k=-1)
    model = {"A": sp.vstack([steps, -steps]), "b": np.ones(2000)}
    run = linear(tmp_path, save(tmp_path / "model.h5", model), np.ones(1000))
    assert comparator_total(run) / 50 == pytest.approx(-1000 * 1001 / 2, rel=1e-9)
    assert abs(steps @ run["y"].T).max() < 1


def test_the_flow_polytope(tmp_path):
    runs = [
        linear(tmp_path, {"kind": "flow", "order": order, "seed": seed}, 1, rounds=20)
        for order, seed in ((12, 1), (12, 2), (3, 1))
    ]
    assert [run["intrinsic_dim"] for run in runs] == [121, 121, 4]
    supplies = [grid(12) @ run["y"].T for run in runs[:2]]
    assert np.ptp(supplies[0], axis=1).max() < 1e-11 < abs(supplies[0] - supplies[1]).max()
    assert 0 < runs[0]["y"].min() and runs[0]["y"].max() < 2


@pytest.mark.parametrize("source", ["inline", "ine", "h5"])
def test_lower_and_upper_bound_an_unbounded_set(tmp_path, source):
    """x + y >= 1"""
    domain = {"kind": "polytope", "A": [[-1, -1]], "b": [-1]}
    if source == "ine":
        (tmp_path / "half.ine").write_text("H-representation\nbegin\n1 3 integer\n-1 1 1\nend\n")
        domain = {"kind": "polytope", "file": str(tmp_path / "half.ine")}
    elif source == "h5":
        domain = save(tmp_path / "half.h5", {"A": [[-1, -1]], "b": [-1]})
    assert "domain.lower and domain.upper" in refusal(tmp_path, domain=domain)
    for keys, cost, least in [
        ({"upper": 3}, [1, 0], -2),
        ({"upper": [3, 4], "lower": [-1, -1e20]}, [1, -2], -9),
        ({"upper": [3, 4], "lower": [3, -1e20]}, [1, 1], 1),
    ]:
        run = linear(tmp_path, {**domain, **keys}, cost, rounds=1)
        assert comparator_total(run) == pytest.approx(least)
    assert "has 3 entries" in refusal(tmp_path, domain={**domain, "upper": [1, 2, 3]})
    assert "is above" in refusal(tmp_path, domain={**domain, "upper": 1, "lower": 2})


def test_equalities_and_bounds_need_no_inequalities():
    keys = ["domain.kind=polytope", "domain.E=[[1,1,1,1]]", "domain.e=1", "domain.lower=0"]
    assert probes.probe(*keys, "--at=center")["x"] == pytest.approx([0.25] * 4)
