"""Domains, as the values of a job."""
import json

import numpy as np

TRIANGLE = {"kind": "polytope", "A": [[-1, 0], [0, -1], [2, 1]], "b": [0, 0, 3]}
SHIFT = np.array([30.0, -50, 20, 10])


def product(*parts):
    return {"kind": "product", "parts": parts}


def intersection(*parts):
    return {"kind": "intersection", "parts": parts}


def simplex(dim):
    return {"kind": "simplex", "dim": dim}


def ball(dim, radius=1.0):
    return {"kind": "ball", "dim": dim, "radius": radius}


def box(lower, upper):
    return {"kind": "box", "lower": lower, "upper": upper}


def spectrahedron(order):
    return {"kind": "spectrahedron", "order": order}


def setting(domain):
    return "domain=" + json.dumps(domain)


def rotation(n):
    return np.linalg.qr(np.random.default_rng(n).normal(size=(n, n)))[0]


def image(rows, aspect, shift):
    """The image of {rows z <= 1} under x = shift + Q diag(aspect, 1, ...) z, and the inverse."""
    n = rows.shape[1]
    inverse = np.diag([1 / aspect] + [1] * (n - 1)) @ rotation(n).T
    return {"kind": "polytope", "A": rows @ inverse, "b": 1 + rows @ inverse @ shift}, inverse


def cut_cube():
    return np.vstack([np.eye(4), -np.eye(4), 0.6 * np.random.default_rng(0).normal(size=(3, 4))])
