"""Each rival against its NumPy version, round by round."""
import itertools

import numpy as np
import pytest
import rival_rules as rules
from harness import SHARED, needs_shared
from rival_rules import Body
from scipy import stats
from single_runs import play

ROUNDS = 300
CENTER = np.array([1.5, -0.4, 0.3, 0.2])  # outside every body, so that projections matter
BODIES = pytest.mark.parametrize(
    "body", [Body(kind, 4) for kind in ("ball", "box", "simplex")], ids=lambda body: body.kind
)


def assert_close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def follow(rule):
    return [np.array(column) for column in zip(*rule)]


def bandit_run(directory, body, noise=0.0, loss="quadratic", center=CENTER, **algorithm):
    loss = {"kind": loss, "center": center, "noise": noise}
    job = dict(domain=body.job, loss=loss, rounds=ROUNDS, geometry={"drift": 1})
    return play(directory, algorithm=algorithm, **job)


def half_differences(run):
    """(f(x + v) - f(x - v)) / 2, for the quadratic."""
    return ((run["y"] - run["x"]) * (run["x"] - CENTER)).sum(1)


def lengths(run, order=2):
    return np.linalg.norm(run["y"] - run["x"], order, axis=1)


@BODIES
def test_two_point(tmp_path, body):
    run = bandit_run(tmp_path, body, kind="two-point")
    x, delta = follow(rules.two_point(body, run, half_differences(run), 1))
    assert_close(run["x"], x)
    assert_close(lengths(run), delta)


@BODIES
@pytest.mark.parametrize("schedule", ["practical", "printed"])
@pytest.mark.parametrize("two", [False, True])
def test_pbgd(tmp_path, body, schedule, two):
    kind, noise = ("pbgd-two-point", 0) if two else ("pbgd", 0.1)
    run = bandit_run(tmp_path, body, noise, kind=kind, schedule=schedule)
    values = half_differences(run) if two else run["feedback"]
    x, delta = follow(rules.pbgd(body, run, values, two, schedule == "printed"))
    assert_close(run["x"], x)
    assert_close(lengths(run), delta)


@BODIES
@pytest.mark.parametrize("schedule", ["practical", "printed", "printed-noisy"])
def test_l1_two_point(tmp_path, body, schedule):
    run = bandit_run(tmp_path, body, kind="l1-two-point", schedule=schedule)
    plain = bandit_run(tmp_path, Body("box", 4), kind="l1-two-point")  # the same draws, whole
    zeta = (plain["y"] - plain["x"]) / lengths(plain, 1)[:, None]
    assert stats.kstest(abs(zeta[:, 0]), stats.beta(1, 3).cdf).pvalue > 1e-3
    given = {**run, "signs": np.sign(zeta)}
    x, h = follow(rules.l1_two_point(body, given, half_differences(run), schedule))
    assert_close(run["x"], x)
    assert_close(run["y"], x + h[:, None] * body.flatten(zeta.T).T)


@pytest.mark.parametrize(
    "kind, schedule, center",
    [("ball", "practical", CENTER), ("ball", "printed", CENTER), ("box", "practical", CENTER)]
    + [("simplex", "practical", [0.3, 0.2, 0.25, 0.25])],
)
def test_online_newton(tmp_path, kind, schedule, center):
    body = Body(kind, 4)
    run = bandit_run(tmp_path, body, 0.1, center=center, kind="online-newton", schedule=schedule)
    x, squares = follow(rules.online_newton(body, run, schedule == "printed"))
    assert_close(run["x"], x)
    assert stats.kstest(squares, stats.chi2(body.n).cdf).pvalue > 1e-3
    assert (lengths(run) < 0.999 * run["delta"]).any()  # some samples fell outside


@pytest.mark.parametrize("schedule", ["practical", "printed"])
@pytest.mark.parametrize("loss", ["quadratic", "absolute"])
def test_luo_zhang_zhao(tmp_path, schedule, loss):
    body, smooth, printed = Body("box", 4), loss == "quadratic", schedule == "printed"
    run = bandit_run(tmp_path, body, 0.1, loss, kind="luo-zhang-zhao", schedule=schedule)
    x, squares = follow(rules.luo_zhang_zhao(body, run, smooth, float(smooth), printed))
    assert_close(run["x"] / abs(x).max(), x / abs(x).max(), 1e-5)  # as printed it hardly moves
    assert_close(squares, 1 if printed else 0.99**2, 1e-7)


@pytest.fixture
def regression(tmp_path):
    """A loss that changes in every round, with curvature 0.3, and its gradient."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(ROUNDS, 4)) * [1, 2, 0.5, 1]
    rows[:5] *= 0.05  # later gradients are far longer
    labels = rows @ CENTER + random.normal(size=ROUNDS) * np.linalg.norm(rows, axis=1)
    path = tmp_path / "rows.csv"
    np.savetxt(path, np.c_[labels, rows], delimiter=",", header="label,a,b,c,d", comments="")
    loss = {"kind": "squared", "file": str(path), "l2": 0.3}
    return loss, lambda t, x: (rows[t] @ x - labels[t]) * rows[t] + 0.3 * x


@BODIES
def test_ogd(tmp_path, regression, body):
    loss, gradient = regression
    run = play(tmp_path, domain=body.job, loss=loss, algorithm={"kind": "ogd"})
    assert_close(run["x"], list(rules.ogd(body, gradient, ROUNDS, 0.3)))


def test_ogd_steps_by_the_curvature(tmp_path):
    loss = {"scale": 3, "time": "independent"}
    run = play(tmp_path, loss=loss, algorithm={"kind": "ogd"}, rounds=ROUNDS)
    assert_close(run["eta"], 1 / (3 * run["round"]))


@BODIES
@pytest.mark.parametrize("schedule", ["practical", "textbook"])
@pytest.mark.parametrize("form", ["diagonal", "scalar"])
def test_adagrad(tmp_path, regression, body, schedule, form):
    loss, gradient = regression
    algorithm = {"kind": "adagrad", "schedule": schedule, "form": form}
    run = play(tmp_path, domain=body.job, loss=loss, algorithm=algorithm)
    x = rules.adagrad(body, gradient, ROUNDS, schedule == "practical", form == "scalar")
    assert_close(run["x"], list(x))


@pytest.mark.parametrize("step", [None, 0.05])
@pytest.mark.parametrize("kind", ["simplex", "l1-ball"])
def test_eg(tmp_path, regression, kind, step):
    loss, gradient = regression
    domain, vertices = {"kind": kind, "dim": 4}, np.eye(4)
    if kind == "l1-ball":
        domain, vertices = {**domain, "radius": 2}, 2 * np.r_[vertices, -vertices]
    algorithm = {"kind": "eg"} | ({"step": step} if step else {})
    run = play(tmp_path, domain=domain, loss=loss, algorithm=algorithm)
    assert_close(run["x"], list(rules.eg(vertices, gradient, ROUNDS, step)))


@BODIES
@pytest.mark.parametrize("schedule", ["practical", "textbook"])
def test_ons(tmp_path, regression, body, schedule):
    loss, gradient = regression
    run = play(
        tmp_path, domain=body.job, loss=loss, algorithm={"kind": "ons", "schedule": schedule}
    )
    gamma = 1 / run["eta"][-1] if schedule == "textbook" else None
    x = rules.ons(body, gradient, ROUNDS, gamma)
    assert_close(run["x"], list(x))


@pytest.mark.parametrize("alpha", [None, 0.001, 1000])
def test_the_textbook_constants(tmp_path, alpha):
    job = dict(domain={"kind": "simplex", "dim": 4}, loss={"scale": 3}, rounds=50)
    ons = {"kind": "ons", "schedule": "textbook"} | ({"exp_concavity": alpha} if alpha else {})
    run = play(tmp_path, algorithm=ons, **job)
    slope = run["lipschitz"]
    assert_close(1 / run["eta"], min(alpha or 3 / slope**2, 1 / (4 * slope * 2**0.5)) / 2)
    run = play(tmp_path, algorithm={"kind": "eg", "schedule": "textbook"}, **job)
    assert_close(run["eta"], np.sqrt(2 * np.log(4) / 50) / slope)


@pytest.mark.parametrize("kind", ["ons", "adagrad"])
def test_projections_on_an_l1_ball_and_on_its_facets(tmp_path, regression, kind):
    """At its vertices more facets meet than there are dimensions."""
    loss, gradient = regression
    body = Body("box", 4)
    body.rows, body.diameter = np.array(list(itertools.product([-1, 1], repeat=4))), 2
    if kind == "ons":
        algorithm, x = {"kind": kind}, list(rules.ons(body, gradient, ROUNDS))
    else:
        algorithm = {"kind": kind, "schedule": "textbook", "form": "diagonal", "step": 2**0.5}
        x = list(rules.adagrad(body, gradient, ROUNDS, False, False))
    ball = play(tmp_path, domain={"kind": "l1-ball", "dim": 4}, loss=loss, algorithm=algorithm)
    assert_close(ball["x"], x, 1e-5)
    if kind == "adagrad":  # a polytope's diameter is only bounded, and ons depends on it
        domain = {"kind": "polytope", "A": body.rows, "b": [1] * 16}
        assert_close(play(tmp_path, domain=domain, loss=loss, algorithm=algorithm)["x"], x)


@needs_shared
@pytest.mark.parametrize("schedule", ["practical", "textbook"])
@pytest.mark.parametrize("kind", ["eg", "ons"])
def test_wealth_on_the_new_york_stock_exchange(tmp_path, kind, schedule):
    path = SHARED / "data/portfolio/nyse-o_relatives.csv"
    ratios, body = np.loadtxt(path, delimiter=","), Body("simplex", 36)
    rounds, textbook = len(ratios), schedule == "textbook"
    algorithm = {"kind": kind, "schedule": schedule}
    algorithm |= {"exp_concavity": 1} if kind == "ons" and textbook else {}
    run = play(tmp_path, loss={"kind": "portfolio", "file": str(path)}, algorithm=algorithm)

    def gradient(t, x):
        return -ratios[t] / (ratios[t] @ x)

    # The bounds are those for the gradients that were met, within the simplex.
    met = ratios / (ratios * run["x"]).sum(1, keepdims=True)
    slope, step = np.linalg.norm(body.flatten(met.T), axis=0).max(), run["eta"][-1]
    if kind == "eg":
        x = rules.eg(np.eye(36), gradient, rounds, step if textbook else None)
        bound = np.ptp(met, axis=1).max() / 2 * np.sqrt(2 * rounds * np.log(36))
    else:
        x = rules.ons(body, gradient, rounds, 1 / step if textbook else None)
        bound = 5 * (1 + slope * body.diameter) * 36 * np.log(rounds)
    wealth = (ratios * list(x)).sum(1).prod()
    assert run["wealth"][-1] == pytest.approx(wealth, rel=1e-6)
    assert run["regret"][-1] == pytest.approx(np.log(250.597075 / wealth), abs=1e-5)
    assert run["regret"][-1] < bound


@needs_shared
@pytest.mark.parametrize(
    "kind, radius", [("pbgd", 0.3**0.5 / 10**0.5), ("pbgd-two-point", 0.03)]
)
def test_pbgd_with_pynols_settings(tmp_path, kind, radius):
    path = SHARED / "data/pynol_stream.csv"
    job = dict(domain={"kind": "ball"}, loss={"kind": "squared", "scale": 0.5, "file": str(path)})
    run = play(tmp_path, algorithm={"kind": kind, "schedule": "printed", "bound": 1}, **job)
    stream, two = np.loadtxt(path, delimiter=",", skiprows=1), kind != "pbgd"
    first, second = (
        ((stream[:, 1:] * point).sum(1) - stream[:, 0]) ** 2 / 4
        for point in (run["y"], 2 * run["x"] - run["y"])
    )
    rule = rules.pbgd(Body("ball", 3), run, (first - second) / 2 if two else first, two, True, 1)
    assert_close(run["x"][:1500], follow(itertools.islice(rule, 1500))[0])
    assert_close(lengths(run), radius)
    assert run["cumulative_loss"][-1] == pytest.approx(
        ((first + second) / 2 if two else first).sum()
    )
