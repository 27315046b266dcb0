"""The regret of standing still, the mean iterate and its simple regret."""
import h5py
import numpy as np
import pytest
from harness import adabco
from studies import edited, make

CENTER = np.array([0.7, 0.2, 0.1])
FIXED = ["domain.kind=simplex", "domain.dim=3", f"loss.center={CENTER.tolist()}", "loss.scale=3"]


def only_run(path, *keys, **options):
    with h5py.File(make(path, "rounds=60", *keys, **options)) as archive:
        return {name: data[()] for name, data in archive["runs/000000"].items()}


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_fixed_quadratic_has_its_closed_forms(path, ranks):
    keys = [*FIXED, "loss.offset=5", "loss.noise=0.01", f"ranks_per_run={ranks or 1}"]
    run = only_run(path, *keys, "record.every=1", ranks=ranks)
    means = np.cumsum(run["x"], axis=0) / run["round"][:, None]

    def excess(x):
        return 1.5 * np.sum((x - CENTER) ** 2, axis=-1)

    np.testing.assert_allclose(run["mean_iterate"], means[-1])
    np.testing.assert_allclose(run["simple_regret"], excess(means), atol=1e-9)
    np.testing.assert_allclose(run["standing_regret"], run["round"] * excess(run["x"][0]))
    sparse = only_run(path.with_name("sparse.h5"), *keys, "record.every=25", ranks=ranks)
    np.testing.assert_array_equal(sparse["mean_iterate"], run["mean_iterate"])


@pytest.mark.parametrize("loss", ["loss.time=drifting", "loss={kind: linear, time: independent}"])
def test_standing_still_is_what_the_center_algorithm_does(path, loss):
    run = only_run(path, loss, "domain.dim=4", "algorithm.kind=adabco-lipschitz")
    still = only_run(path.with_name("still.h5"), loss, "domain.dim=4", "algorithm.kind=center")
    np.testing.assert_allclose(run["standing_regret"], still["regret"], atol=1e-9)


def test_the_simple_regret_of_data_is_that_of_their_mean_loss(path):
    rows = np.random.default_rng(1).normal(size=(25, 4))
    np.savetxt(path.parent / "rows.csv", rows, delimiter=",", header="a,b,c,y", comments="")
    keys = ["loss.kind=squared", f"loss.file={path.parent}/rows.csv", "loss.l2=0.1", "loss.scale=3"]
    run = only_run(path, *keys, "loss.offset=7", "record.every=20")
    met = rows[np.arange(60) % 25]

    def loss(x):
        return 1.5 * (np.mean((met[:, :3] @ x - met[:, 3]) ** 2) + 0.1 * x @ x)

    expected = loss(run["mean_iterate"]) - loss(run["comparator"])
    assert run["simple_regret"][-1] == pytest.approx(expected)
    assert np.isnan(run["simple_regret"][:-1]).all()


@pytest.mark.parametrize("time", ["drifting", "bursts"])
@pytest.mark.parametrize("kind", ["linear", "quadratic", "absolute", "max-affine"])
def test_the_simple_regret_of_a_changing_loss_is_that_of_standing_at_the_mean(path, kind, time):
    keys = [f"loss={{kind: {kind}, time: {time}}}", "domain.dim=3"]
    run = only_run(path, *keys)
    start = f"start={run['mean_iterate'].tolist()}"
    still = only_run(path.with_name("still.h5"), *keys, "algorithm=ogd", start)
    assert 60 * run["simple_regret"][-1] == pytest.approx(still["standing_regret"][-1])


def test_a_reactive_loss_is_scored_as_it_was_played(path):
    run = only_run(path, "loss.kind=adversary", "domain.dim=3")
    comparators_loss = run["cumulative_loss"] - run["regret"]
    np.testing.assert_allclose(run["standing_regret"], -comparators_loss, atol=1e-9)  # f_t(0) = 0


def test_a_program_is_asked_once_a_round_and_gets_a_mean_iterate(path):
    script = "while read -r point; do echo >> calls; echo 0.5; done"
    (path.parent / "loss.sh").write_text(script)
    keys = ["loss.kind=external", "loss.command=[sh, loss.sh]", "domain.dim=2", "record.every=1"]
    run = only_run(path, *keys, cwd=path.parent)
    assert len((path.parent / "calls").read_text()) == 60 and "standing_regret" not in run
    np.testing.assert_allclose(run["mean_iterate"], run["x"].mean(axis=0), atol=1e-12)


def test_verify_checks_the_mean_iterate(path):
    adabco("verify", make(path, *FIXED, "rounds=60"))
    with edited(path, 0) as run:
        run["mean_iterate"][1] += 1e-3
    assert "mean_iterate" in adabco("verify", path, status=1).stderr
