"""Panels, bands, guides, colours and labels of figures."""
import re

import numpy as np
import pytest
from harness import adabco
from histories import load
from scipy import stats
from studies import AWKWARD, finals, interval, make, needs_gnuplot

SHAMIR = "Shamir=0.02*loss.noise*n*sqrt(T)"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    keys = [
        "sweep.domain=[{kind: box, dim: 2}, {kind: simplex, dim: 4}]",
        "sweep.loss.kind=[quadratic, absolute, linear]",
        "sweep.algorithm.kind=[fkm, center]",
    ]
    return make(tmp_path_factory.mktemp("panels") / "a.h5", "rounds=30", "replicates=2", *keys)


def test_each_panel_has_its_own_configurations(grid, drawn):
    blocks = drawn(grid, "--panels=loss.kind,domain.kind")
    regrets = finals(load(grid)).reshape(2, 3, 2, 2).mean(axis=3).transpose(1, 0, 2)
    np.testing.assert_allclose([blocks[f"curve{i}"][-1, 1] for i in range(12)], regrets.ravel())


@needs_gnuplot
def test_panels_share_one_legend_in_the_users_words(grid, words):
    labels = [f"--label=fkm={AWKWARD}", "--label=domain.dim=d", "--label=loss.kind:linear=flat"]
    texts = words(grid, "--panels=domain.kind,loss.kind", *labels, "--xlabel=t_1", "--width=12")
    assert texts.count(AWKWARD) == texts.count("center") == 1
    assert (
        "simplex, flat, d = 4" in texts and texts.count("t_1") == 3 and texts.count("regret") == 2
    )


def test_an_algorithm_keeps_its_colour_and_its_marker_is_in_the_legend(grid, sweep, tmp_path):
    def style(index, *arguments):
        adabco("plot", *arguments, "-o", tmp_path / "a.gp")
        script = (tmp_path / "a.gp").read_text()
        marker = re.search(rf"curve{index}_markers using 1:2 with points ([^,\n]*)", script)[1]
        assert f"front point {marker}" in script
        return marker

    panels, short = (grid, "--panels=domain.kind,loss.kind"), (sweep, "--where=rounds=100")
    assert style(0, *panels) == style(1, *short)
    assert len({style(0, *panels), style(1, *panels), style(0, *short)}) == 3


@pytest.mark.parametrize("kind", ["regret", "final"])
def test_bands_are_standard_errors_or_quantiles(sweep, drawn, kind):
    regrets = finals(load(sweep)[:4])
    mean, error = regrets.mean(), stats.sem(regrets)
    for band, expected in {
        "se": [mean, mean - error, mean + error],
        "none": [mean] * 3,
        "quartiles": np.quantile(regrets, [0.5, 0.25, 0.75]),
        "deciles": np.quantile(regrets, [0.5, 0.1, 0.9]),
        "range": np.quantile(regrets, [0.5, 0, 1]),
    }.items():
        curve = drawn(sweep, "--kind", kind, "--band", band)["curve0"]
        np.testing.assert_allclose(curve[curve[:, 0] == 100][0, 1:], expected)


def test_any_column_is_drawn_and_may_be_divided_by_the_round(sweep, drawn):
    runs = load(sweep)[:4]
    expected = interval([run["regret"] / run["round"] for run in runs])
    np.testing.assert_allclose(drawn(sweep, "--per-round")["curve0"][:, 1:], expected)
    np.testing.assert_allclose(
        drawn(sweep, "--per-round", "--x=rounds")["curve0"][0, 1:], expected[-1]
    )
    expected = interval([run["simple_regret"] for run in runs])
    np.testing.assert_allclose(drawn(sweep, "--y=simple_regret")["curve0"][:, 1:], expected)


def test_shamirs_bound_is_drawn_once_against_the_horizon(sweep, drawn):
    blocks = drawn(sweep, "--kind=final", "--reference", SHAMIR)
    horizons = np.array([100, 400, 1600])
    np.testing.assert_allclose(blocks["reference0"][:, :2].T, [horizons, 0.006 * np.sqrt(horizons)])
    assert "reference1" not in blocks


def test_a_formula_follows_arithmetic_and_each_curves_keys(grid, drawn):
    formula = "-2^2 + 2^-1*t/2/n - (1e-1 - log(exp(T)))"
    blocks = drawn(
        grid, "--where=loss.kind=linear", "--where=algorithm.kind=fkm", "--reference", formula
    )
    for index, n in enumerate([2, 3]):
        t, drawn_values = blocks[f"reference{index}"][:, :2].T
        np.testing.assert_allclose(drawn_values, -4 + t / 4 / n - 0.1 + 30)


def test_a_slope_has_that_slope_and_lies_under_the_curves(sweep, drawn):
    blocks = drawn(sweep, "--kind=final", "--slope=0.5", "--slope=0.75")
    for index, slope in enumerate([0.5, 0.75]):
        run, rise = np.diff(np.log(blocks[f"slope{index}"][:, :2]), axis=0)[0]
        assert rise / run == pytest.approx(slope)
        assert blocks[f"slope{index}"][-1, 1] < min(blocks[f"curve{k}"][-1, 1] for k in range(2))


@needs_gnuplot
def test_the_figure_says_which_curves_coincide(path, sweep, words):
    make(path, "rounds=30", "algorithm.kind=center", "sweep.barrier.kind=[log, entropic]")
    assert "Curves that coincide: log barrier; entropic barrier." in words(path, "--width=8")
    assert "coincide" not in " ".join(
        words(sweep, "--where=rounds=400") + words(path, "--no-caption")
    )


@pytest.mark.parametrize(
    "options, message",
    [
        (["--reference", "system('touch ran')"], "cannot read 'system"),
        (["--reference", "sqrt(T"], "the end of"),
        (["--reference", "2 T"], "cannot read 'T'"),
        (["--reference", "(" * 5000], "at most"),
        (["--panels", "round"], "did you mean 'rounds'"),
        (["--panels", "rounds", "--x", "rounds"], "already"),
        (["--panels", "rounds", "--kind", "steps"], "does not apply"),
        (["--slope", "1", "--x", "algorithm.kind"], "positive numbers"),
        (["--label", "fkm"], "NAME=TEXT"),
        (["--y", "regrt"], "did you mean 'regret'"),
    ],
)
def test_bad_requests_are_refused(sweep, tmp_path, options, message):
    assert message in adabco("plot", sweep, "-o", "a.gp", *options, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
