"""adabco-auto as docs/algorithms.md states it, in NumPy, on [-1, 1]^n with the log barrier.

The random choices are the caller's: it says which kind of round was played, and gives u.
"""
import numpy as np


def running(mean, value, count, weight):
    return mean + max(1 / count, weight) * (value - mean)


class Auto:
    """`curvature` is the Hessian's multiple of I for a quadratic or linear loss, and else None."""

    def __init__(self, n, curvature, signs):
        self.n, self.declared, self.linear = n, curvature is not None, curvature == 0
        self.safe = np.sqrt(n) if signs else 1
        self.allowance = 0 if signs else 2 / np.sqrt(n)
        self.shape = 1 if self.declared else 1 / 4
        self.share = 0.5 if self.declared else 1 + 4 / n**2
        self.h, self.error = (curvature / 2, 0) if self.declared else (0, np.inf)
        self.x, self.dual, self.ridge = np.zeros(n), np.zeros(n), 0
        self.b = self.v = self.explored = self.steps = 0
        self.gauge = self.chords = self.units = self.s = self.played = 0
        self.w, self.a, self.probe = 1, 1 / n, None
        self.excesses, self.shrink, self.keep, self.unsettled = [], 0, 1, False
        self.levels, self.firsts, self.differences = [], [], []
        self.forget_path()

    def forget_path(self):
        self.z, self.average, self.progress = np.zeros(self.n), self.x, 0
        self.mark()

    def mark(self):
        self.marked, self.block = (self.x, self.dual), []

    def solve(self):
        low, high = -np.ones(self.n), np.ones(self.n)
        for _ in range(70):
            x = (low + high) / 2
            above = 2 * x / (1 - x**2) + self.ridge * self.shape * x > self.dual
            low, high = np.where(above, low, x), np.where(above, x, high)
        self.x = x

    def metric(self):
        return 2 * (1 + self.x**2) / (1 - self.x**2) ** 2 + self.ridge * self.shape

    def reach(self):
        far = 1 / (self.gauge + self.allowance) if self.gauge else 0
        return 0.99 * (far if far > 1.05 * self.safe else self.safe)

    def present_error(self):
        ratio = self.s / self.measured_at
        return np.hypot(self.error, self.h * (np.sqrt(ratio) - 1 / np.sqrt(ratio)))

    def chances(self):
        """Of playing x_1, and of playing x."""
        if self.declared or not self.steps or self.probe is not None:
            return 0, 0
        first = 0.25 * (recent(self.levels) > recent(self.firsts))
        if np.isinf(self.error):
            return first, 0.5
        doubt = self.present_error() * self.played / self.excesses[-1]
        return first, np.clip(doubt**2 / 2, 0.04, 0.25)

    def explore(self, t, u):
        """The point to play."""
        self.most = self.reach()
        wanted = np.inf if self.linear else np.sqrt(self.s / self.w) or 1e-7 * self.most
        self.delta = self.radius = min(wanted, self.most)
        d, self.covector = u / np.sqrt(self.metric()), u * np.sqrt(self.metric())
        if self.chords < 10 or t % 8 == 0 or self.delta > 0.99 * self.safe:
            chord = ((1 - abs(self.x)) / abs(d)).min()
            self.chords += 1
            self.gauge = running(self.gauge, 1 / chord, self.chords, 0.1)
            self.radius = min(self.delta, 0.99 * chord)
        if not self.linear:
            self.units += 1
            self.w = running(self.w, self.shape * d @ d, self.units, 0.05)
        self.cost = self.h * self.radius**2 * self.shape * d @ d
        return self.x + self.radius * d

    def tell(self, feedback):
        """After an exploring round. It returns the estimate of the gradient."""
        value, n, old_v = feedback - self.cost, self.n, self.v
        self.levels.append(value)
        self.explored += 1
        r = value - self.b if self.explored > 1 else 0
        self.b = running(self.b, value, self.explored, min(0.1 + self.a * np.sqrt(n), 1))
        if self.explored == 1:
            self.firsts.append(value)
            self.begin()
        else:
            self.v = running(self.v, r**2, self.explored - 1, min(0.05 + self.a, 0.5))
        if self.probe is not None:
            self.learn_cost(value - self.probe, 2 * old_v)
        if self.explored > 2:
            self.step(n * r / self.radius)
        return n * r / self.radius * self.covector

    def begin(self):
        if not self.linear:
            whole = min(self.reach() ** 2 * self.w, self.shape * self.n)
            self.s = self.measured_at = 0.05**2 * whole
            self.ridge_size = self.reach() ** 2 / 2
            self.revise_map()

    def learn_cost(self, surprise, variance):
        prior, fresh = self.present_error() ** 2, variance / self.played**2
        gain = 1 / (1 + fresh / prior)
        most = 3 * np.sqrt(prior + fresh)
        h = max(0, self.h + gain * np.clip(surprise / self.played, -most, most))
        self.b -= (h - self.h) * self.played
        self.h, self.error, self.measured_at, self.probe = h, np.sqrt(gain * fresh), self.s, None

    def floor(self):
        greatest = max(self.excesses, default=0)
        return max(sum(self.excesses) / (self.steps + 1) / 40, 1e-10 * self.n * greatest)

    def step(self, weight):
        n = self.n
        excess, ratio = n * np.sqrt(self.a * self.v) / 2, 1
        if self.delta == self.most:
            cost = max(self.h, 0.3 * self.error) * self.delta**2 * self.w
            ratio = np.sqrt(n / 2) / self.delta
            ratio = max(1, min(ratio, self.share * excess / cost) if cost else ratio)
        excess = max(ratio * excess, self.progress, self.floor())
        self.a = min(4 * (excess / ratio) ** 2 / (n**2 * self.v), 1 / n)
        self.move = ratio * self.delta * np.sqrt(self.a)
        self.excesses.append(excess)
        self.steps += 1
        eta = self.move * self.delta / (n * np.sqrt(self.v))
        self.eta = min(eta, 1 / (2 * self.gauge * abs(weight)))
        self.shrink += eta * self.floor() / n
        self.dual = self.keep * (self.dual - self.eta * weight * self.covector)
        self.ridge *= self.keep
        self.solve()
        self.played = self.delta**2 * self.w
        if not self.linear and np.isfinite(self.error):
            self.resize(excess)
        self.block.append((eta, self.a))
        if self.unsettled:
            self.keep, self.unsettled = 1, False
            self.mark()
        elif len(self.block) > n // 16:
            self.review()
            self.revise_map()

    def resize(self, excess):
        h = max(self.h, 0.3 * self.error)
        target = min(self.share * excess / h, 2 * self.most**2 * self.w)
        speed = min(0.9, np.sqrt(self.v) / (2 * h * self.played))
        self.s *= 1 + min(speed * (target - self.s) / (target + self.s), max(4 / self.steps, 0.04))
        if not self.declared:
            self.error = np.sqrt(self.error**2 + 0.1 * self.a * max(h, self.error) ** 2)

    def review(self):
        (x, dual), (etas, rates) = self.marked, np.sum(self.block, 0)
        move, span = self.move, 3 * len(self.block)
        weight = span / (self.steps + span)
        self.progress += weight * ((self.dual - dual) @ (x - self.average) / etas - self.progress)
        sure = self.declared or self.delta >= self.most
        trust = 1 if sure else self.h**2 / (self.h**2 + self.error**2)
        change = 2 * self.a * (self.dual - dual) @ self.z * np.sqrt(self.w) / move
        change -= trust * rates * (1 - self.n * self.a)
        self.z = self.z / (1 + rates) + (self.x - x) / (move * np.sqrt(self.w))
        self.average = self.average + weight * (self.x - self.average)
        self.a = min(self.a * np.exp(np.clip(change, -0.5, 0.5)), 1 / self.n)
        self.mark()

    def revise_map(self):
        if self.shrink > 0.02:
            self.keep, self.shrink, self.unsettled = np.exp(-min(self.shrink, 0.5)), 0, True
        if self.linear or self.ridge / 2 < self.ridge_size / self.s < 2 * self.ridge:
            return
        ridge = self.ridge_size / self.s
        self.dual = self.dual + (ridge - self.ridge) * self.shape * self.x
        self.w = 1 / (ridge + max(1 / self.w - self.ridge, 0))
        self.ridge, self.units, self.chords, self.unsettled = ridge, 0, 0, True

    def tell_first(self, feedback):
        """After a round at x_1. It returns whether the iterate retreated."""
        self.firsts.append(feedback)
        self.differences.append(self.b - feedback)
        if sum(self.differences) <= 0:
            self.differences = []
        if sum(self.differences) <= 2.5 * np.linalg.norm(self.differences):
            return False
        self.b, self.differences = recent(self.firsts), []
        self.levels = [self.b] * len(self.levels)
        self.dual = (self.dual - 0.75 * self.ridge * self.shape * self.x) / 4
        self.ridge, self.w, self.s = self.ridge / 4, 4 * self.w, self.s / 16
        self.v, self.a = self.v / 4, self.a / 2
        self.solve()
        self.forget_path()
        self.revise_map()
        return True


def recent(values):
    """A mean in which the k-th value has the weight k (k + 1)."""
    k = np.arange(1, len(values) + 1)
    return np.average(values, weights=k * (k + 1))
