"""AdaBCO in plain NumPy, with a fresh eigen-decomposition every round: an independent oracle.

    python3 textbook.py audit RUN.h5     checks every round of every run in an archive

It knows the log barrier on the default box, ball and simplex and on an inline polytope, and the
linear, quadratic and absolute losses with their vector given in the job. An audit needs
record.every=1 and geometry.drift=1. It needs no random numbers: y - x determines the estimate.
"""
import sys
from typing import Any, Callable, Optional

import h5py
import numpy as np
import yaml
from scipy.linalg import cho_factor, cho_solve, null_space
from scipy.stats import chi2

DELTA_MAX = 0.99
Array = Any  # of NumPy
Section = dict[str, Any]


class Body:
    """The points origin + basis z, with the log barrier in z."""

    def __init__(self, domain: Section) -> None:
        self.kind = domain["kind"]
        d = len(domain["A"][0]) if self.kind == "polytope" else domain["dim"]
        self.origin, self.basis = np.zeros(d), np.eye(d)
        if self.kind == "box":
            self.a, self.b, self.nu = np.vstack([np.eye(d), -np.eye(d)]), np.ones(2 * d), d
        elif self.kind == "simplex":
            self.origin, self.basis = np.full(d, 1 / d), null_space(np.ones((1, d)))
            self.a, self.b, self.nu = -self.basis, self.origin, d - 1
        elif self.kind == "polytope":  # the origin must be inside
            self.a, self.b = np.array(domain["A"], float), np.array(domain["b"], float)
            self.nu = len(self.b)
        else:
            self.nu = 1
        self.n = self.basis.shape[1]
        self.center = self.argmin(np.zeros(self.n), np.zeros(self.n), 0)

    def slack(self, z: Array) -> Array:
        return np.array([1 - z @ z]) if self.kind == "ball" else self.b - self.a @ z

    def value(self, z: Array) -> float:
        return np.log(self.slack(self.center)).sum() - np.log(self.slack(z)).sum()

    def derivatives(self, z: Array) -> tuple[Array, Array]:
        s = self.slack(z)
        if self.kind == "ball":
            return 2 * z / s, 2 * np.eye(self.n) / s + 4 * np.outer(z, z) / s**2
        scaled = self.a / s[:, None]
        return scaled.sum(0), scaled.T @ scaled

    def argmin(self, z: Array, linear: Array, ridge: float) -> Array:
        """Minimise linear.z + ridge |z|^2 / 2 + R(z) by damped Newton steps from z."""
        while True:
            g, h = self.derivatives(z)
            g = g + linear + ridge * z
            step = cho_solve(cho_factor(h + ridge * np.eye(self.n)), g)
            decrement = np.sqrt(g @ step)
            z = z - step / (1 + decrement if decrement > 0.25 else 1)
            if decrement < 1e-4:
                return z


class AdaBCO:
    def __init__(self, body: Body, kind: str, rounds: int, constants: Section) -> None:
        self.body, self.smooth, self.k = body, kind == "adabco-smooth", constants
        self.nc = body.n * constants["loss_bound"]
        self.beta = body.nu * np.log(max(rounds, 3))
        self.eta = DELTA_MAX / (4 * self.nc)
        self.z, self.linear = body.center, np.zeros(body.n)
        self.t = 0
        self.alpha = self.bias = self.cross = 0.0

    def prepare(self) -> None:
        """Set this round's metric, its eigen-decomposition, eta and delta."""
        self.t += 1
        self.metric = self.body.derivatives(self.z)[1] + self.eta * self.t * self.k[
            "strong_convexity"
        ] * np.eye(self.body.n)
        self.values, self.vectors = np.linalg.eigh(self.metric)
        mean_square, previous = np.mean(1 / self.values), self.eta
        if self.smooth:
            c, gamma, power = self.k["smoothness"] * mean_square, 1 / 2, 1 / 4
            self.alpha += 2 * self.nc * np.sqrt(c)
        else:
            c, gamma, power = self.k["lipschitz"] * np.sqrt(mean_square), 1 / 3, 1 / 3
            self.alpha += 3 * (c * self.nc) ** (2 / 3)
        lemma7 = (self.beta / self.alpha) ** (1 / (1 + gamma)) if self.alpha else np.inf
        self.eta = min(previous, lemma7, DELTA_MAX / self.nc * np.sqrt(self.beta / (2 * self.t)))
        balanced = (self.eta * self.nc**2 / c) ** power if c else np.inf
        self.delta = min(DELTA_MAX, max(balanced, 4 * previous * self.nc))
        self.bias += c * self.delta**2 if self.smooth else 2 * c * self.delta

    def update(self, offset: Array, feedback: float) -> None:
        estimate = self.body.n * feedback / self.delta**2 * (self.metric @ offset)
        sigma = self.k["strong_convexity"]
        self.cross += estimate @ self.z - sigma * self.z @ self.z / 2
        self.linear += estimate - sigma * self.z
        self.z = self.body.argmin(self.z, self.eta * self.linear, self.eta * self.t * sigma)

    def bound(self) -> float:
        leader = (
            self.linear @ self.z
            + self.t * self.k["strong_convexity"] * self.z @ self.z / 2
            + self.body.value(self.z) / self.eta
        )
        return self.bias + self.cross - leader + self.beta / self.eta + 2 * self.k["loss_bound"]


def make_loss(loss: Section) -> tuple[Callable[[Array], float], Section]:
    """The function, and constants that hold for it on any body within [-1, 1]^d."""
    scale, v = float(loss.get("scale", 1)), np.array(
        loss["vector" if loss["kind"] == "linear" else "center"], float
    )
    far = 1 + abs(v)
    kinds: Section = {
        "linear": (
            lambda x: v @ x,
            dict(
                loss_bound=abs(v).sum(),
                lipschitz=np.linalg.norm(v),
                smoothness=0,
                strong_convexity=0,
            ),
        ),
        "quadratic": (
            lambda x: (x - v) @ (x - v) / 2,
            dict(
                loss_bound=far @ far / 2,
                lipschitz=np.linalg.norm(1 + far),
                smoothness=1,
                strong_convexity=1,
            ),
        ),
        "absolute": (
            lambda x: abs(x - v).sum(),
            dict(loss_bound=far.sum(), lipschitz=np.sqrt(len(v)), strong_convexity=0),
        ),
    }
    f, constants = kinds[loss["kind"]]
    return lambda x: scale * f(x), {name: scale * value for name, value in constants.items()}


def unevenness(u: Array) -> float:
    """How far unit vectors' first, second and fourth moments pass their one-in-a-million limits."""
    rounds, n = u.shape
    if rounds < 200:
        return 0
    ratios = [rounds * n * (u.mean(0) ** 2).sum() / chi2.isf(1e-6, n)]
    if n > 1:
        second = n * (n + 2) / 2 * rounds * (((u.T @ u / rounds) ** 2).sum() - 1 / n)
        fourth = (
            rounds
            * ((u**4).sum(1).mean() - 3 / (n + 2)) ** 2
            * (n + 2) ** 2
            * (n + 4)
            * (n + 6)
            / (24 * (n - 1))
        )
        ratios += [second / chi2.isf(1e-6, (n - 1) * (n + 2) / 2), fourth / chi2.isf(1e-6, 1)]
    return max(0, max(ratios) - 1)


def audit(group: h5py.Group) -> dict[str, float]:
    """The largest error of each kind over a run's rounds."""
    job = yaml.safe_load(group.attrs["job"])
    body, (f, true), h = (
        Body(job["domain"]),
        make_loss(job["loss"]),
        {k: group[k][()] for k in group if isinstance(group[k], h5py.Dataset)},
    )
    constants = {
        k: float(group.attrs.get(k, 0))
        for k in ("loss_bound", "lipschitz", "smoothness", "strong_convexity")
    }
    learner, whitened = AdaBCO(body, job["algorithm"]["kind"], job["rounds"], constants), []
    errors: dict[str, float] = {}

    def note(name: str, error: float) -> None:
        errors[name] = np.maximum(errors.get(name, 0.0), abs(error))  # a NaN stays

    note("rounds", float(not np.array_equal(h["round"], np.arange(1, job["rounds"] + 1))))
    note("nu", group.attrs["nu"] - body.nu)
    note("loss bound", max(0, abs(h["feedback"]).max() / constants["loss_bound"] - 1))
    note(
        "cumulative loss",
        abs(np.cumsum(h["loss"]) - h["cumulative_loss"]).max() / constants["loss_bound"],
    )
    unit, best = constants["loss_bound"], f(h["comparator"])
    note(
        "feedback",
        max(
            0,
            abs(h["feedback"] - h["loss"]).max() - np.sqrt(3) * float(job["loss"].get("noise", 0)),
        )
        / unit,
    )
    note(
        "regret",
        abs(h["cumulative_loss"] - h["round"] * best - h["regret"]).max() / unit / job["rounds"],
    )
    note(
        "comparator",
        max(
            0,
            (best - h["loss"].min()) / unit,
            -body.slack(body.basis.T @ (h["comparator"] - body.origin)).min(),
        ),
    )
    note("declared curvature", max(0, constants["strong_convexity"] - true["strong_convexity"]))
    if learner.smooth:
        note(
            "declared smoothness", max(0, true.get("smoothness", np.inf) - constants["smoothness"])
        )
    else:
        slopes = abs(np.diff(h["loss"])) / (np.linalg.norm(np.diff(h["y"], axis=0), axis=1) + 1e-9)
        note(
            "declared Lipschitz constant",
            max(0, slopes.max(initial=0) / constants["lipschitz"] - 1),
        )
    for t, (x, y) in enumerate(zip(h["x"], h["y"])):
        z, offset = body.basis.T @ (x - body.origin), body.basis.T @ (y - x)
        miss, learner.z = z - learner.z, z
        learner.prepare()
        note("x is the leader", np.sqrt(miss @ learner.metric @ miss))
        note(
            "y is inside",
            float(body.slack(z + offset).min() <= 0)
            + abs(body.origin + body.basis @ (z + offset) - y).max(),
        )
        note("y is on the ellipsoid", np.sqrt(offset @ learner.metric @ offset) / learner.delta - 1)
        note("eta", h["eta"][t] / learner.eta - 1)
        note("delta", h["delta"][t] / learner.delta - 1)
        note("loss", (h["loss"][t] - f(y)) / constants["loss_bound"])
        whitened.append(
            learner.vectors @ (learner.vectors.T @ offset * np.sqrt(learner.values)) / learner.delta
        )
        learner.update(offset, h["feedback"][t])
        note("bound", h["bound"][t] / learner.bound() - 1)
    note("directions are uniform", unevenness(np.array(whitened)))
    return errors


def main(verb: str = "", *args: str) -> Optional[str]:
    if verb != "audit":
        return __doc__
    with h5py.File(args[0], "r") as archive:
        errors = {
            f"run {name}: {what}": e
            for name, group in archive["runs"].items()
            for what, e in audit(group).items()
        }
    failed = [f"{what}: off by {e:.1e}" for what, e in errors.items() if not e < 1e-5]
    if not failed:
        print(f"agrees; largest error {max(errors.values()):.1e}")
    return "\n".join(failed) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
