"""Losses, barriers, bodies and algorithms that are written in Python."""
import pickle
import traceback
from pathlib import Path

import numpy as np
import pytest
from harness import SOURCE
from installation import shell
from python_package import manual_modules

import adabco

POLYTOPE = {"kind": "random-polytope", "dim": 5, "facets": 20}
QUADRATIC = {"kind": "quadratic", "noise": 0.01}


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return manual_modules(tmp_path_factory.mktemp("manual"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.h5"


class Bowl(adabco.Loss):
    center: np.ndarray = np.zeros(1)

    def value(self, x):
        return ((x - self.center) ** 2).sum() / 2

    def gradient(self, x):
        return x - self.center

    def hessian(self, x):
        return 1.0


class Descent(adabco.Algorithm):
    step: float = 0.1
    feedback, uses_barrier, anytime = "gradient", False, True
    columns = {"length": "of the gradient"}

    def create(self):
        self.x, self.length = self.body.center, 0

    def ask(self, round):
        return self.x

    def tell(self, gradient):
        self.x, self.length = self.body.project(self.x - self.step * gradient), np.hypot(*gradient)


@pytest.mark.parametrize("factor", ["eigen", "cholesky"])
def test_the_weighted_log_barrier_agrees_with_the_c_example(mine, out, factor):
    source, headers = SOURCE / "barriers/examples/weighted_log.c", SOURCE / "framework/include"
    shell(f"cc -O2 -shared -fPIC -I'{headers}' '{source}' -lm -o c.so", out.parent)

    class InPython(mine.WeightedLog):
        pass

    job = {
        "plugins": [out.parent / "c.so"],
        "domain": POLYTOPE,
        "barrier.weights": 1 + np.arange(20) / 4,
        "algorithm": "adabco-smooth",
        "geometry.factor": factor,
        "rounds": 300,
        "sweep": {"barrier.kind": ["weighted-log", InPython]},
    }
    study = adabco.run(job, out)
    in_c, in_python = study.iterates(0), study.iterates(1)
    assert np.ptp(in_c.x.values, axis=0).min() > 1e-4
    for name in ["x", "y", "bound"] + ["spectrum"] * (factor == "eigen"):
        assert in_python[name].values == pytest.approx(in_c[name].values, rel=1e-9, abs=1e-9)


def test_without_its_trend_the_manuals_algorithm_is_adabco_measured(mine, out):
    algorithms = [{"kind": mine.Forecasting, "trend_weight": 0}, "adabco-measured"]
    job = {"domain": "simplex", "loss": QUADRATIC, "rounds": 200, "sweep.algorithm": algorithms}
    study = adabco.run(job, out)
    for name in ("y", "eta", "bound"):
        assert study.iterates(0)[name].values == pytest.approx(study.iterates(1)[name].values)


def test_a_python_loss_on_a_python_body_has_its_closed_form_minimum(mine, out):
    job = {
        "domain": {"kind": mine.HalfBall, "dim": 3},
        "loss": {"kind": Bowl, "center": [-1, 3, 0]},
        "rounds": 1500,
    }
    run = adabco.run(job, out).iterates()
    assert run.comparator.values == pytest.approx([0, 1, 0], abs=1e-4)
    assert (run.cumulative_loss - run.regret)[-1] == pytest.approx(1500 * 2.5)
    assert (run.y[:, 0] > 0).all() and (np.linalg.norm(run.y, axis=1) < 1).all()
    assert run.regret[-1] < 0.3 * run.standing_regret[-1]


def test_a_python_algorithm_follows_its_rule_and_records_its_column(out):
    loss = {"kind": Bowl, "center": [3, 4]}
    job = {"domain": {"kind": "ball", "dim": 2}, "loss": loss, "algorithm": Descent, "rounds": 4}
    study = adabco.run(job, out)
    assert study.iterates().x.values == pytest.approx(np.outer([0, 0.5, 0.95, 1], [0.6, 0.8]))
    assert study.rounds.length.tolist() == pytest.approx([5, 4.5, 4.05, 4])


@pytest.mark.parametrize("kind", [adabco.Leader, adabco.Mirror, adabco.Metric])
def test_directions_and_duals_give_an_unbiased_gradient(kind):
    class Averaging(adabco.Algorithm):
        feedback, uses_barrier = "values", kind is not adabco.Metric
        estimates = []

        def create(self):
            self.part = kind(self) if self.uses_barrier else kind(self, np.arange(1.0, 4))

        def ask(self, round):
            self.part.prepare(*[] if self.uses_barrier else [np.arange(1.0, 4)])
            self.part.draw()
            assert self.part.solve(self.part.dual) == pytest.approx(self.part.direction)
            return np.outer([0.1, -0.1], self.part.direction)

        def tell(self, values):
            self.estimates.append(3 * (values[0] - values[1]) / 0.2 * self.part.dual)
            if self.uses_barrier:
                self.part.update(np.zeros(3), 1.0)

    learner = adabco.Learner(domain={"kind": "box", "dim": 3}, algorithm=Averaging, rounds=1500)
    for _ in range(1500):
        learner.tell(learner.ask() @ [1, -2, 0.5])
    assert np.mean(Averaging.estimates, axis=0) == pytest.approx([1, -2, 0.5], abs=0.2)


def test_check_passes_the_manuals_modules_and_finds_a_planted_fault(mine):
    class Steep(mine.HalfBall):
        def gradient(self, x):
            return 1.1 * super().gradient(x)

    class Concave(adabco.Loss):
        def value(self, x):
            return -x @ x

    assert "FAIL" not in adabco.check({"domain": mine.HalfBall, "loss": mine.Huber})
    assert "ok    self-concordance" in adabco.check({"barrier": mine.WeightedLog})
    for job, fault in (({"domain": Steep}, "gradient"), ({"loss": Concave}, "convexity")):
        with pytest.raises(RuntimeError, match=f"FAIL  {fault}"):
            adabco.check(job)


def test_an_exception_keeps_its_traceback_and_the_rows_and_the_run_resumes(mine, out):
    repaired = out.with_name("repaired")

    class Fragile(mine.Forecasting):
        def ask(self, round):
            if round == 150 and not repaired.exists():
                raise ZeroDivisionError("planted")
            return super().ask(round)

    job = {"loss": mine.Huber, "algorithm": Fragile, "rounds": 300, "record.every": 1}
    with pytest.raises(ZeroDivisionError, match="planted") as caught:
        adabco.run(job, out, checkpoint_every=1e-6)
    assert traceback.extract_tb(caught.tb)[-1].name == "ask"
    assert adabco.load(out).iterates().sizes["round"] == 149
    repaired.touch()
    resumed = adabco.resume(out, modules=[mine.Huber, Fragile]).iterates()
    whole = adabco.run(job, out.with_name("whole.h5")).iterates()
    assert (resumed.y == whole.y).all() and (resumed.bound == whole.bound).all()
    assert "Identical" in adabco.verify(out, modules=[mine.Huber, Fragile])


@pytest.mark.parametrize("hidden", [False, True])
def test_a_learner_with_a_python_algorithm_is_restored_whatever_its_state(hidden):
    learner = adabco.Learner(
        domain={"kind": "ball", "dim": 2}, algorithm=[Descent, Listing][hidden]
    )
    for _ in range(3):
        learner.tell(learner.ask() - [3, 4])
    copy = pickle.loads(pickle.dumps(learner))
    assert len(copy._told) == 3 * hidden
    assert copy.ask() == pytest.approx([0.6, 0.8])


class Listing(Descent):
    def tell(self, gradient):
        self.gradients = [gradient]
        super().tell(gradient)


def doubled(x):
    return 2 * x


def test_changed_source_is_another_rule_even_in_a_function_that_it_calls(out, monkeypatch):
    class Scaled(Bowl):
        def value(self, x):
            return doubled(super().value(x))

    adabco.run({"loss": Scaled, "rounds": 20}, out)
    assert len(adabco.extend(out, {"replicates": 2}, modules=[Scaled]).runs) == 2
    monkeypatch.setitem(globals(), "doubled", lambda x: 3 * x)
    with pytest.raises(ValueError, match="rule has changed"):
        adabco.verify(out, modules=[Scaled])
    with pytest.raises(ValueError, match="rule has changed"):
        adabco.extend(out, {"replicates": 3}, modules=[Scaled])
    with pytest.raises(ValueError, match="no loss 'scaled'"):
        adabco.verify(out)


def test_keys_of_every_type_reach_the_module_and_the_archive(out):
    class Keyed(Bowl):
        count: int = 3
        flag: bool = False
        word: str = "a: b"
        file: Path | None = None
        absent: float | None = None
        seen = []

        def create(self):
            self.seen.append((self.count, self.flag, self.word, self.file, self.absent))

    (out.parent / "data").write_text("1")
    loss = {"kind": Keyed, "flag": True, "file": out.parent / "data"}
    study = adabco.run({"loss": loss, "rounds": 5, "sweep": {"loss.count": range(2)}}, out)
    assert set(Keyed.seen) == {(k, True, "a: b", out.parent / "data", None) for k in (0, 1)}
    assert study.runs["loss.count"].tolist() == [0, 1]
    with pytest.raises(ValueError, match="count"):
        adabco.run({"loss": {"kind": Keyed, "cuont": 1}}, out, force=True)


def faulty(base, **members):
    return type("Faulty", (base,), members)


def leading(ask):
    def create(self):
        self.leader = adabco.Leader(self)

    return faulty(adabco.Algorithm, create=create, ask=ask, tell=lambda self, f: None)


@pytest.mark.parametrize(
    "section, make, kind, cause",
    [
        ("loss", lambda m: faulty(adabco.Loss), ValueError, "lacks the required method `value`"),
        ("loss", lambda m: faulty(Bowl, value=lambda s, x: np.nan), ValueError, "value is NaN"),
        ("loss", lambda m: faulty(Bowl, value=lambda s, x: x), ValueError, r"value has the shape"),
        ("loss", lambda m: faulty(Bowl, value=lambda s, x: None), ValueError, "not None"),
        (
            "loss",
            lambda m: faulty(Bowl, minimizer=lambda s: np.ones(10) * 9),
            ValueError,
            "outside",
        ),
        ("loss", lambda m: faulty(Bowl, value=lambda s, x: exit(3)), SystemExit, "3"),
        ("loss", lambda m: faulty(Bowl, create=lambda s: adabco.check({})), RuntimeError, "job"),
        ("loss", lambda m: dict, ValueError, "not a subclass"),
        ("domain", lambda m: faulty(m.HalfBall, inside=lambda s, x: 0), ValueError, "not inside"),
        ("domain", lambda m: faulty(m.HalfBall, create=lambda s: 0), ValueError, "interior_point"),
        (
            "barrier",
            lambda m: faulty(m.WeightedLog, hessian=lambda s, x: np.eye(3)),
            ValueError,
            r"hessian has the shape \(3, 3\)",
        ),
        (
            "barrier",
            lambda m: faulty(m.WeightedLog, gradient=lambda s, x: x * np.nan),
            ValueError,
            "gradient has NaN",
        ),
        ("algorithm", lambda m: leading(lambda s, t: np.full(10, 2.0)), ValueError, "outside"),
        ("algorithm", lambda m: leading(lambda s, t: s.leader.play(0.5)), RuntimeError, "`draw`"),
        ("algorithm", lambda m: leading(lambda s, t: s.leader.draw()), RuntimeError, "`prepare`"),
        ("algorithm", lambda m: leading(lambda s, t: adabco.Leader(s)), RuntimeError, "`create`"),
    ],
)
def test_a_faulty_module_raises_an_error_that_names_the_fault(
    mine, out, section, make, kind, cause
):
    with pytest.raises(kind, match=cause):
        adabco.run({section: make(mine), "rounds": 10}, out)


def test_objects_that_outlive_their_run_refuse_to_be_used(out):
    kept = []

    def ask(self, round):
        kept.append(self)
        self.leader.prepare()
        self.leader.draw()
        return self.leader.play(0.5)

    adabco.run({"algorithm": leading(ask), "rounds": 1}, out)
    leader, body = kept[0].leader, kept[0].body
    uses = (lambda: leader.x, leader.chord, lambda: leader.dual, lambda: body.center, leader.trace)
    for use in (*uses, lambda: body.slacks(np.zeros(10)), lambda: kept[0].constants):
        with pytest.raises(RuntimeError, match="only inside its module's methods"):
            use()
