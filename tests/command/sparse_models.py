"""Sparse polytopes for tests, as dictionaries of the datasets of an HDF5 file."""
import h5py
import numpy as np
import scipy.sparse as sp
from scipy.optimize import linprog


def save(path, model, layout="coo"):
    """Writes the file, and gives the keys that name it."""
    with h5py.File(path, "w") as file:
        for name, value in model.items():
            if not sp.issparse(value):
                file[name] = value
            elif layout == "dense":
                file[name] = value.toarray()
            else:
                matrix = value.asformat(layout)
                arrays = ("row", "col") if layout == "coo" else ("indptr", "indices")
                for array in (*arrays, "data", "shape"):
                    file[f"{name}/{array}"] = getattr(matrix, array)
    return {"kind": "polytope", "file": str(path)}


def minimum(model, cost):
    answer = linprog(
        cost,
        *(model.get(name) for name in ("A", "b", "E", "e")),
        bounds=np.c_[model["lb"], model["ub"]],
    )
    assert answer.status == 0
    return answer.fun


def violation(model, points):
    """The worst one, relative to the terms of its constraint."""
    points = np.atleast_2d(points)
    worst = 0.0
    if ((points < model["lb"]) | (points > model["ub"])).any():
        return np.inf
    for matrix, side in (("A", "b"), ("E", "e")):
        if matrix in model:
            excess = (model[matrix] @ points.T).T - model[side]
            sizes = (abs(model[matrix]) @ abs(points).max(axis=0)) + abs(model[side]) + 1e-300
            worst = max(worst, ((abs(excess) if side == "e" else excess) / sizes).max())
    return worst


def random_rows(generator, count, dim, length=3):
    starts = generator.integers(dim, size=(count, 1))
    columns = (starts + np.argsort(generator.random((count, 12)))[:, :length]) % dim
    values = generator.choice([-3, -2, -1, -0.3, 0.1, 1, 2], size=(count, length))
    rows = np.repeat(np.arange(count), length)
    return sp.csr_matrix((values.ravel(), (rows, columns.ravel())), shape=(count, dim))


def awkward(seed, dim=300):
    """A model with every kind of degeneracy, built around a point of its relative interior, and its
    dimension. Some variables are 1e-6 wide, and others have bounds of 999999 or none."""
    generator = np.random.default_rng(seed)
    point = generator.uniform(1, 2, dim)
    lower, upper = np.zeros(dim), np.full(dim, 999999.0)
    stuck, thin, signed, free = np.split(generator.permutation(dim)[:100], [20, 30, 90])
    point[stuck], point[thin], upper[thin] = 0, 5e-7, 1e-6
    lower[signed], lower[free], upper[free] = -999999, -np.inf, np.inf
    unit = sp.eye(dim, format="csr")
    stated = random_rows(generator, dim // 3, dim)
    # Sums of non-negative variables are zero, but only a combination of equalities says so.
    hiding = stated[:10] + unit[stuck[:10]] + 2 * unit[stuck[10:]]
    equalities = sp.vstack([stated, hiding, 0.1 * stated[:20] - 0.7 * stated[20:40]])
    pairs = random_rows(generator, 10, dim)
    loose = sp.vstack([random_rows(generator, 30, dim), unit[free] + unit[signed[:10]]])
    inequalities = sp.vstack([pairs, -pairs, loose, -loose[-10:]])
    model = {
        "A": inequalities,
        "b": inequalities @ point + np.r_[np.zeros(20), np.ones(50)],
        "E": equalities,
        "e": equalities @ point,
        "lb": lower,
        "ub": upper,
    }
    return model, dim - np.linalg.matrix_rank(sp.vstack([stated, pairs, unit[stuck]]).toarray())


def rescaled(model, generator, decades):
    """The same polytope in other units, with rows and columns shuffled: x = units * new[order]."""
    dim = len(model["lb"])
    order, units = generator.permutation(dim), 10 ** generator.uniform(-decades, decades, dim)
    change = sp.csr_matrix((units, (np.arange(dim), order)))
    new = {name: (model[name] / units)[np.argsort(order)] for name in ("lb", "ub")}
    for matrix, side in (("A", "b"), ("E", "e")):
        if matrix in model:
            count = len(model[side])
            scales = 10 ** generator.uniform(-decades, decades, count)
            mix = sp.csr_matrix((scales, (generator.permutation(count), np.arange(count))))
            new[matrix], new[side] = mix @ model[matrix] @ change, mix @ model[side]
    return new, change


def grid(order):
    """The incidence matrix of a square grid, with the edges in the order of the domain `flow`."""
    line = sp.eye(order - 1, order) - sp.eye(order - 1, order, 1)
    return sp.vstack([sp.kron(sp.eye(order), line), sp.kron(line, sp.eye(order))]).T.tocsr()


def read_mps(path):
    """Enough of the free format for the public test files: the model and its cost."""
    rows, columns, entries, sides, bounds, section = {}, {}, [], {}, [], None
    for line in path.read_text().splitlines():
        words = line.split()
        if not words or line[0] not in " \t":
            section = words[0] if words and line[0] != "*" else section
        elif section == "ROWS":
            rows[words[1]] = (len(rows), words[0])
        elif section == "COLUMNS":
            column = columns.setdefault(words[0], len(columns))
            entries += [(float(v), rows[r][0], column) for r, v in zip(words[1::2], words[2::2])]
        elif section == "RHS":
            sides.update((rows[r][0], float(v)) for r, v in zip(words[1::2], words[2::2]))
        else:
            assert section == "BOUNDS"
            bounds.append(words)
    values, *places = zip(*entries)
    matrix = sp.csr_matrix((values, places), shape=(len(rows), len(columns)))
    side = np.array([sides.get(i, 0.0) for i in range(len(rows))])
    kinds = np.array([kind for _, kind in rows.values()])
    model = {"lb": np.zeros(len(columns)), "ub": np.full(len(columns), np.inf)}
    for kind, _, name, *value in bounds:
        if kind in ("LO", "FX", "FR", "MI"):
            model["lb"][columns[name]] = float(value[0]) if value else -np.inf
        if kind in ("UP", "FX"):
            model["ub"][columns[name]] = float(value[0])
    model.update(E=matrix[kinds == "E"], e=side[kinds == "E"])
    signs = (kinds == "L") - 1.0 * (kinds == "G")
    if signs.any():
        model.update(A=(sp.diags(signs) @ matrix)[signs != 0], b=(signs * side)[signs != 0])
    return model, matrix[kinds == "N"][0].toarray().ravel()
