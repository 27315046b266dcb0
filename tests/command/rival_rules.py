"""The rivals of docs/rivals.md in plain NumPy, with dense matrices and general solvers. A bandit
rule is given a run's plays and feedback, and yields the iterate and radius that each round should
have had. The others play by themselves."""
import numpy as np
from scipy.linalg import null_space
from scipy.optimize import brentq, nnls
from scipy.special import softmax


class Body:
    """The unit ball, the box [-1, 1]^d or the simplex."""

    def __init__(self, kind, dim):
        self.kind, self.dim, self.job = kind, dim, {"kind": kind, "dim": dim}
        simplex = kind == "simplex"
        self.center = np.full(dim, 1 / dim if simplex else 0.0)
        self.basis = null_space(np.ones((1, dim))) if simplex else np.eye(dim)
        self.n = dim - simplex
        self.inner = (dim * self.n) ** -0.5 if simplex else 1
        self.outer = {"ball": 1, "box": dim**0.5, "simplex": (1 - 1 / dim) ** 0.5}[kind]
        self.diameter = 2**0.5 if simplex else 2 * self.outer
        self.rows = -dim * np.eye(dim) if simplex else np.r_[np.eye(dim), -np.eye(dim)]

    def flatten(self, vector):
        return self.basis @ (self.basis.T @ vector)

    def gauge(self, x):
        return np.linalg.norm(x) if self.kind == "ball" else (self.rows @ (x - self.center)).max()

    def project(self, x, shrink=1, matrix=None):
        matrix = np.eye(self.dim) if matrix is None else matrix
        reduced, pull = self.basis.T @ matrix @ self.basis, self.basis.T @ matrix @ (
            x - self.center
        )
        z = np.linalg.solve(reduced, pull)
        if self.gauge(self.center + self.basis @ z) <= shrink:
            return self.center + self.basis @ z
        if self.kind == "ball":

            def at(tau):
                return np.linalg.solve(matrix + tau * np.eye(self.dim), pull)

            most = np.linalg.norm(pull) / shrink
            return at(brentq(lambda tau: np.linalg.norm(at(tau)) - shrink, 0, most, xtol=1e-300))
        return self.center + self.basis @ nearest(self.rows @ self.basis, shrink, reduced, z)


def nearest(rows, bounds, matrix, z):
    """Lawson and Hanson's least-distance programme, for rows . x <= bounds."""
    root = np.linalg.inv(np.linalg.cholesky(matrix / np.trace(matrix))).T
    system = np.r_[-(rows @ root).T, [rows @ z - bounds]]
    target = np.eye(len(system))[-1]
    residual = system @ nnls(system, target)[0] - target
    return z - root @ residual[:-1] / residual[-1]


class Residuals:
    def __init__(self, baseline):
        self.baseline, self.level, self.variance, self.rounds, self.count = baseline, 0, 0, 0, 0

    def __call__(self, value):
        self.rounds += 1
        if self.rounds == 1 and self.baseline != "none":
            self.level = value
            return 0
        residual = value - self.level
        self.level += {"none": 0, "previous": 1}.get(
            self.baseline, max(0.1, 1 / self.rounds)
        ) * residual
        self.count += 1
        self.variance += max(0.02, 1 / self.count) * (residual**2 - self.variance)
        return residual


def practical_radius(body, size, lipschitz, t, variance):
    bias = lipschitz * (1 + body.outer / body.inner) / 2
    balanced = np.sqrt(body.outer * size * np.sqrt(variance / t) / bias)
    return min(max(balanced, 0.2 * body.inner / t**0.5), body.inner / 2)


def two_point(body, run, differences, sigma):
    x, squares, residuals = body.center, 0, Residuals("none")
    delta = practical_radius(body, body.n, run["lipschitz"], 1, 0)
    for t, (offset, value) in enumerate(zip(run["y"] - run["x"], differences), 1):
        yield x, delta
        g = body.n * residuals(value) * offset / (offset @ offset)
        squares += g @ g
        delta = practical_radius(body, body.n, run["lipschitz"], t + 1, residuals.variance)
        step = 1 / max(sigma * t, 2 * squares**0.5 / body.outer)
        x = body.project(x - step * g, 1 - delta / body.inner)


def pbgd(body, run, values, two, printed, bound=None):
    n, rounds, outer, lipschitz = body.n, len(values), body.outer, run.get("lipschitz")
    ranks = np.arange(1, np.ceil(np.log2(1 + 2 * rounds / 7) / 2) + 2)
    weights, points = 1 / (ranks * (ranks + 1)), np.tile(body.center, (len(ranks), 1))
    residuals, squares = Residuals("none" if two or printed else "mean"), 0
    if not printed:
        delta = practical_radius(body, n, lipschitz, 1, 0)
    elif two:
        delta, largest = min(body.inner / 2, n * outer / rounds**0.5), n * (bound or lipschitz)
        step = outer * np.sqrt(7 / (2 * rounds)) / largest
    else:
        bound = bound or run["loss_bound"]
        delta = min(body.inner / 2, outer * n**0.5 * rounds**-0.25)
        step, largest = (
            7**0.5 * outer**2 / (bound * n**0.5 * rounds**0.75),
            n * bound / delta,
        )
    for t, (offset, value) in enumerate(zip(run["y"] - run["x"], values), 1):
        weights = weights / weights.sum()
        yield weights @ points, delta
        g = n * residuals(value) * offset / (offset @ offset)
        squares += g @ g
        if printed:
            rate = 1 / (largest * outer * t**0.5)
        else:
            delta = practical_radius(body, n, lipschitz, t + 1, residuals.variance)
            step, rate = np.array([outer / 4, 4 / outer]) / (squares or 1) ** 0.5
        weights = weights * np.exp(-rate * points @ g)
        moved = points - np.outer(step * 2 ** (ranks - 1), g)
        points = np.array([body.project(point, 1 - delta / body.inner) for point in moved])


def l1_two_point(body, run, differences, schedule):
    """On the simplex the signs are lost in the plays, so they come from `run`."""
    d, entropy = body.dim, body.kind == "simplex"
    p, size = (1, np.log(d) ** 0.5) if entropy else (2, body.outer)
    b = (p * d ** (1 / p) if p < np.log(d) else np.e * np.log(d)) / (d + 1)
    z, squares, eta, residuals = np.zeros(d), 0, 0, Residuals("none")
    for t, (signs, value) in enumerate(zip(run["signs"], differences), 1):
        h = {
            "practical": practical_radius(body, d**1.5, run["lipschitz"], t, residuals.variance),
            "printed": 0.015 * size * d ** (1 / 2 + 1 / min(p, 2) - 1 / p) / (b * t**0.5),
            "printed-noisy": d ** (1 - 1 / (2 * p)) * np.sqrt(1.25 * size / (b * t**0.5)),
        }[schedule]
        h = min(h, body.inner / 2)
        shrink = 1 - h / body.inner
        if entropy:
            yield body.center + shrink * (softmax(eta * z) - body.center), h
        else:
            yield body.project(eta * z, shrink), h
        g = d / h * residuals(value) * signs
        z, squares = z - g, squares + np.linalg.norm(g, np.inf if entropy else 2) ** 2
        eta = size / np.sqrt(2.75 * squares)


def online_newton(body, run, printed):
    """Yields the mean, and the sample's squared length in the norm of the precision."""
    n, outer, lipschitz = body.n, body.outer, run["lipschitz"]
    margin, rate = (0.1, 1 / n) if printed else (1e-6, 2 / n)
    deviation = outer / n if printed else 0.2 * min(body.inner, outer / n**0.5)
    x, precision, squares = body.center, np.eye(body.dim) / deviation**2, 0
    residuals = Residuals("previous" if printed else "mean")
    for mean, y, length, value in zip(run["x"], run["y"], run["delta"], run["feedback"]):
        p, ray, inside = 1, y - body.center, mean - body.center
        if body.gauge(y) > 1 - margin - 1e-12:  # the sample is further along the ray
            p = np.roots([ray @ ray, -2 * ray @ inside, inside @ inside - length**2]).max()
        w = p * ray - inside
        square = w @ precision @ w
        yield x, square
        if printed:
            residual = residuals(p * value + 2 * run["loss_bound"] * (p - 1) / margin)
            eta = np.sqrt(n / len(run["x"])) / (1 + 1 / n) / (lipschitz * outer)
        else:
            residual = residuals(value + (p - 1) * lipschitz * outer / 2)
            squares += residual**2
            eta = np.sqrt(n / (squares or 1))
        pull, dual = np.clip(eta * residual, -(square**-0.5), square**-0.5), precision @ w
        b = np.clip(rate * pull / 4, -0.5 / square, 0.5)
        precision = precision + b * (np.outer(dual, dual) - precision)
        reduced = body.basis.T @ precision @ body.basis
        move = body.basis @ np.linalg.solve(reduced, body.basis.T @ (pull * dual))
        x = body.project(mean - move, 1 - margin, precision)


def luo_zhang_zhao(body, run, smooth, sigma, printed):
    """On a box with the log barrier, in the paper's own terms for a body of radius 1. Yields the
    iterate, and the play's squared distance from it in the norm of M."""
    n, rounds, radius, nu = body.n, len(run["x"]), body.outer, body.n
    weight, boost = (400, 1) if printed else (1, 2)
    unit = run["loss_bound"] if printed else run["lipschitz"] * radius / 4

    def constants():
        if smooth:
            size = sigma * radius**2 / unit + 1
            return size, n * size**0.5, 1 / 2
        size = run["lipschitz"] * radius / unit + 1
        return size, (n * size) ** (2 / 3), 1 / 3

    def step(total):
        size, total = constants()[0], total * radius**2 / unit
        if smooth:
            return boost / unit * np.sqrt(size / total + nu / (rounds * np.log(rounds))) / (2 * n)
        return boost / unit * n ** (-4 / 3) * size ** (2 / 3) * (1 / total + 1 / rounds) ** (1 / 3)

    size, a, p = constants()
    first = a ** (1 / p)
    if printed and smooth:
        first = size * max(512 * (1 + 32 * nu**0.5) ** 2, n**2)
    elif printed:
        inner = 16 * nu**0.5 * (n * (4 * size - 3)) ** (1 / 3) + size ** (2 / 3)
        first = max(first, 2**16 / n * inner**3)
    x, linear, total, squares = np.zeros(n), np.zeros(n), first * unit / radius**2, unit**2
    residuals = Residuals("none" if printed else "mean")
    for t, (mean, y, value) in enumerate(zip(run["x"], run["y"], run["feedback"]), 1):
        metric = weight * 2 * (1 + mean**2) / (1 - mean**2) ** 2 + step(total) * total
        square = metric @ (y - mean) ** 2
        yield x, square
        (_, a, p), scale = constants(), unit / radius**2
        added = scale * brentq(lambda z: z - a / ((total + sigma) / scale + z) ** p, 0, 1e6)
        residual = residuals(value + added * (y @ y) / 2)
        total += sigma + added
        if not printed:
            squares += residual**2
            unit = np.sqrt(squares / t)
        most = weight / step(total) / (square / weight) ** 0.5  # a move of local length 1
        size = np.clip(n * residual / (square / weight), -most, most)
        linear += size * metric / weight * (y - mean) - (sigma + added) * mean
        barrier, edge = 2 * weight / step(total), 1 - 1e-15
        x = [
            brentq(lambda z: c + total * z + barrier * z / (1 - z * z), -edge, edge, xtol=1e-18)
            for c in linear
        ]


def ogd(body, gradient, rounds, sigma):
    x, squares = body.center, 0
    for t in range(rounds):
        yield x
        g = body.flatten(gradient(t, x))
        squares += g @ g
        x = body.project(x - g / max(sigma * (t + 1), squares**0.5 / (2 * body.outer)))


def adagrad(body, gradient, rounds, practical, scalar):
    x, squares = body.center, np.zeros(body.dim)
    if practical:
        eta = body.diameter / 2 / (1 if scalar else body.dim**0.5)
    else:
        eta = (body.diameter if scalar else 1 if body.kind == "simplex" else 2) / 2**0.5
    for t in range(rounds):
        yield x
        g = body.flatten(gradient(t, x)) if practical else gradient(t, x)
        squares += g @ g if scalar else g**2
        x = body.project(x - eta * g / squares**0.5, 1, np.diag(squares**0.5))


def eg(vertices, gradient, rounds, step=None):
    totals, squares, eta = np.zeros(len(vertices)), 0, 0
    for t in range(rounds):
        x = softmax(-eta * totals) @ vertices
        yield x
        losses = vertices @ gradient(t, x)
        totals, squares = totals + losses, squares + (np.ptp(losses) / 2) ** 2
        eta = step or np.sqrt(np.log(len(vertices)) / squares)


def ons(body, gradient, rounds, gamma=None):
    """With a gamma it is the textbook's rule, on the gradients as they come."""
    x, practical, slope = body.center, gamma is None, 0
    matrix = None if practical else np.eye(body.dim) / (gamma * body.diameter) ** 2
    for t in range(rounds):
        yield x
        g = gradient(t, x)
        if practical and np.linalg.norm(body.flatten(g)) > 4 * slope:
            slope = np.linalg.norm(body.flatten(g))
            gamma, matrix = 1 / (slope * body.diameter), slope**2 * np.eye(body.dim)
        matrix = matrix + np.outer(g, g)
        x = body.project(x - np.linalg.solve(matrix, g) / gamma, 1, matrix)
