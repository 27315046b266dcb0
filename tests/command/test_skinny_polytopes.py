"""The entropic and universal barriers do not depend on how a polytope is stretched or turned."""
import numpy as np
import probes
import pytest
from bodies import SHIFT, cut_cube, image
from data_files import CASES
from single_runs import play

SAMPLED = {"method": "sampled", "samples": 2048}
BARRIERS = [
    {"kind": "entropic"},
    {"kind": "entropic", **SAMPLED},
    {"kind": "universal"},
    {"kind": "universal", **SAMPLED},
]


def regret(directory, domain, barrier, **job):
    return play(directory, domain=domain, barrier=barrier, record={}, **job)["regret"][-1]


@pytest.mark.parametrize("barrier", BARRIERS)
def test_the_gradient_and_hessian_are_invariant(barrier):
    z, answers = np.array([0.5, -0.2, 0.1, 0.3]), []
    keys = [f"barrier.{key}={value}" for key, value in barrier.items()]
    for aspect in (1, 1e6):
        domain, inverse = image(cut_cube(), aspect, SHIFT)
        forward = np.linalg.inv(inverse)
        point = probes.at(SHIFT + forward @ z)
        answer = probes.probe(*probes.inline(A=domain["A"], b=domain["b"]), *keys, point)
        covariance = inverse @ np.array(answer["inverse_hessian"]) @ inverse.T
        answers.append(np.r_[forward.T @ answer["gradient"] / 10, covariance.ravel()])
    assert answers[1] == pytest.approx(answers[0], abs=0.05 if "method" in barrier else 1e-4)


@pytest.mark.parametrize("barrier", [{"kind": "log"}, *BARRIERS[:3]])
def test_linear_regret_is_invariant(tmp_path, barrier):
    regrets = []
    for aspect in (1, 1e6, 1e10):
        domain, inverse = image(cut_cube(), aspect, SHIFT)
        job = {"loss": {"kind": "linear", "vector": [1, 0.5, -0.3, 0.2] @ inverse}, "rounds": 1000}
        regrets.append(regret(tmp_path, domain, barrier, **job))
    assert regrets == pytest.approx([regrets[0]] * 3, rel=0.3)


@pytest.mark.parametrize("aspect", [1e4, 1e6, 1e8])
@pytest.mark.parametrize("barrier", BARRIERS[:2])
def test_a_long_box_is_as_easy_as_with_the_log_barrier(tmp_path, barrier, aspect):
    domain, _ = image(np.vstack([np.eye(3), -np.eye(3)]), aspect, np.zeros(3))
    for center in (0.3, 7):
        job = {"loss": {"kind": "quadratic", "center": center}, "rounds": 2000}
        log = regret(tmp_path, domain, {"kind": "log"}, **job)
        assert regret(tmp_path, domain, barrier, **job) < 3 * log


@pytest.mark.parametrize("aspect", [30, 300, 1e6, 1e8])
def test_newtons_method_follows_a_round_loss_on_a_long_body(tmp_path, aspect):
    """The cuts tie the long axis to the short ones."""
    domain, inverse = image(cut_cube(), aspect, SHIFT)
    start = SHIFT + np.linalg.solve(inverse, [0.1, 0, 0, 0])
    job = {"loss": {"kind": "quadratic", "center": start + 3}, "start": start, "rounds": 2000}
    run = play(tmp_path, domain=domain, barrier={"kind": "entropic"}, **job)
    assert (run["y"] @ domain["A"].T < domain["b"]).all()
    assert 0 < run["regret"][-1] < 3 * regret(tmp_path, domain, {"kind": "log"}, **job)


@pytest.mark.parametrize("name, center", [("skinny3", 7), ("skinny12", 0.1)])
def test_the_reported_cases(tmp_path, name, center):
    domain = {"kind": "polytope", "file": str(CASES / f"{name}.ine")}
    job = {"loss": {"kind": "quadratic", "center": center}, "rounds": 700}
    log = regret(tmp_path, domain, {"kind": "log"}, **job)
    assert regret(tmp_path, domain, {"kind": "entropic"}, **job) < 3 * log
