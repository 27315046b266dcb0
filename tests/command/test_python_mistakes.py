"""What a careless user does with the Python package, which must never give a wrong number."""
import pickle

import numpy as np
import pytest
import scipy.optimize as so
from python_package import script

import adabco

SQUARE = [(0, 1), (0, 1)]


def distance(x, target=0.3):
    return ((x - target) ** 2).sum()


def test_one_variable_stays_one_variable():
    result = so.minimize(
        distance, 0.5, method=adabco.minimize, bounds=[(0, 1)], options={"maxiter": 300}
    )
    assert result.x == pytest.approx([0.3], abs=0.02)


def test_scipys_loose_conventions_are_accepted():
    options = {"constraints": None, "callback": max, "disp": False, "rounds": 500}
    result = adabco.minimize(distance, args=0.7, bounds=zip([0, 0], [1, 1]), **options)
    assert result.x == pytest.approx([0.7, 0.7], abs=0.05)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"bounds": (0, 1)}, "for each coordinate"),
        ({"bounds": [(0, np.nan)]}, "bounds: there is a NaN"),
        ({"bounds": SQUARE, "constraints": so.LinearConstraint([1, 1], np.nan, 1)}, "a NaN"),
        ({"domain": "ball", "x0": [0.1]}, "x0 has 1 coordinates"),
        ({"bounds": SQUARE, "fun": lambda x: np.ma.masked_all(2).sum()}, "masked"),
        ({"domain": {"kind": "box", "upper": np.ma.masked_equal([1, 2], 2)}}, "masked"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        adabco.minimize(**{"fun": distance, "rounds": 5, **arguments})


def test_a_key_that_the_run_would_overwrite_is_refused():
    class Seeded(adabco.Loss):
        seed: int = 5

        def value(self, x):
            return self.seed

    with pytest.raises(ValueError, match="the run sets `seed`"):
        adabco.check({"loss": Seeded})


@pytest.mark.parametrize("key", ["scale", "offset", "noise"])
def test_a_loss_cannot_take_a_key_that_every_loss_has(key, tmp_path):
    members = {"__annotations__": {key: float}, key: 2.0, "value": lambda self, x: 0.0}
    with pytest.raises(ValueError, match=f"must rename its parameter '{key}'"):
        adabco.run({"loss": type("Mine", (adabco.Loss,), members)}, tmp_path / "out.h5")


def test_a_negative_diagonal_in_a_sound_hessian_is_explained():
    class Interval(adabco.Body):
        interior_point, nu = [0.0], 1

        def inside(self, x):
            return x @ x < 1

        def value(self, x):
            return -np.log(1 - x @ x)

        def gradient(self, x):
            return 2 * x / (1 - x @ x)

        def hessian(self, x):
            second = 2 * (1 + x @ x) / (1 - x @ x) ** 2
            return adabco.Matrix(diagonal=[-1], low_rank=(second + 1, [1]))

    with pytest.raises((ValueError, RuntimeError), match="with a negative weight"):
        adabco.Learner(domain=Interval)


class Viewing(adabco.Algorithm):
    uses_barrier, anytime = False, True

    def create(self):
        self.point = np.zeros(2)
        self.head = self.point[:1]
        self.eta = None

    def ask(self, round):
        return self.point

    def tell(self, feedback):
        self.head += feedback


def test_a_view_is_still_a_view_after_a_restore():
    learner = adabco.Learner(domain={"kind": "ball", "dim": 2}, algorithm=Viewing)
    for _ in range(3):
        learner.ask()
        learner.tell(0.25)
        learner = pickle.loads(pickle.dumps(learner))
    assert np.isnan(learner.report()["eta"])
    assert learner.ask().tolist() == [0.75, 0]


HELPER = "def shift(): return 1\n"
MODULE = """
import dataclasses, functools
import numpy as np, scipy.sparse
import adabco, helper

DATA, OPTIONS, LOG, CALLS = np.array([2.0]), {"a": [3], "b": {"u", "v", "w"}}, [], 0
SPARSE = scipy.sparse.eye(1) * 4

@dataclasses.dataclass
class Settings:
    size: float
SETTINGS = Settings(5)

@functools.cache
def cached(): return 6

def make(closed):
    class Mine(adabco.Loss):
        listed = [7]
        def value(self, x, default=8):
            global CALLS
            CALLS += 1
            LOG.append(x)
            return (helper.shift() + DATA[0] + OPTIONS["a"][0] + SPARSE.sum() + SETTINGS.size
                    + cached() + self.listed[0] + default + closed + 0.5)
    return Mine
Mine = make(9)
"""
EDITS = f"""
import importlib, pathlib, adabco
from adabco.modules.source import source_hash
import helper, module

def edit(old, new):
    for name, text in (("helper.py", {HELPER!r}), ("module.py", {MODULE!r})):
        pathlib.Path(name).write_text(text.replace(old, new))

adabco.run({{"loss": module.Mine, "rounds": 5}}, "out.h5", force=True)
adabco.extend("out.h5", {{"replicates": 2}}, modules=[module.Mine])
hashes = [source_hash(module.Mine)]
for old in ("return 1", "[2", "[3", "* 4", "(5", " 6", "[7", "=8", "(9", "0.5"):
    edit(old, old + "1")
    stale = source_hash(module.Mine)
    importlib.reload(helper), importlib.reload(module)
    hashes.append(source_hash(module.Mine))
    assert stale != hashes[-1], old
edit("", "")
assert len(set(hashes)) == 11
print(hashes)
"""


def test_the_revision_follows_all_that_the_running_code_reads_and_nothing_else(tmp_path):
    (tmp_path / "helper.py").write_text(HELPER)
    (tmp_path / "module.py").write_text(MODULE)
    assert script(tmp_path, EDITS) == script(tmp_path, EDITS)
