"""adabco-auto against the NumPy version of its rule, round by round."""
import numpy as np
import pytest
from auto_rule import Auto
from single_runs import play


def follow(run, rule):
    """Checks every round. Returns the estimates, weighted by their chances, the rounds that were
    expected to be at x_1 and at x, those that were, and the number of retreats."""
    estimates, expected, seen, retreats = [], np.zeros(2), np.zeros(2), 0
    for t, (x, y, feedback) in enumerate(zip(run["x"], run["y"], run["feedback"])):
        np.testing.assert_allclose(x, rule.x, atol=1e-6, err_msg=f"round {t + 1}")
        chances = rule.chances()
        expected += chances
        estimates.append(np.zeros_like(x))
        if (y == x).all():
            assert chances[1] > 0
            rule.probe = feedback
            seen[1] += 1
        elif not y.any():
            assert chances[0] > 0
            retreats += rule.tell_first(feedback)
            seen[0] += 1
        else:
            u = np.sqrt(rule.metric()) * (y - x)
            u = np.sign(u) if run["job"]["algorithm"]["directions"] == "signs" else u
            np.testing.assert_allclose(y, rule.explore(t + 1, u / np.linalg.norm(u)), atol=1e-6)
            estimates[-1] = rule.tell(feedback) / (1 - sum(chances))
            assert run["delta"][t] == pytest.approx(rule.radius, rel=1e-4)
            assert run["eta"][t] == pytest.approx(rule.eta if rule.steps else 0, rel=1e-4)
    return np.array(estimates), expected, seen, retreats


def play_box(directory, n, loss, rounds=400):
    return play(directory, rounds=rounds, domain={"dim": n}, loss=loss, geometry={"drift": 1})


@pytest.mark.parametrize("n", [4, 40])
@pytest.mark.parametrize(
    "kind, curvature, signs",
    [
        ("linear", 0, True),
        ("quadratic", 1, True),
        ("absolute", None, True),
        ("max-affine", None, False),
    ],
)
def test_every_round_agrees(tmp_path, n, kind, curvature, signs):
    run = play_box(tmp_path, n, {"kind": kind, "noise": 0.05})
    assert run["job"]["algorithm"]["directions"] == ("signs" if signs else "sphere")
    _, expected, seen, _ = follow(run, Auto(n, curvature, signs))
    assert (abs(seen - expected) <= 4 * np.sqrt(expected)).all()
    assert (seen[1] > 10) == (curvature is None)


def test_a_retreat_agrees(tmp_path):
    run = play_box(tmp_path, 30, {"kind": "max-affine", "center": 0, "pieces": 2})
    assert follow(run, Auto(30, None, False))[3] > 0


def test_the_certificate_on_a_linear_loss(tmp_path):
    """It is the estimates' regret against the best corner, and the first round's worst case."""
    run = play_box(tmp_path, 6, {"kind": "linear", "noise": 0.1})
    estimates = follow(run, Auto(6, 0, True))[0]
    expected = np.cumsum((estimates * run["x"]).sum(1)) + abs(np.cumsum(estimates, 0)).sum(1)
    np.testing.assert_allclose(run["bound"], expected + run["lipschitz"] * np.sqrt(6), rtol=1e-5)
