"""The statistics and formats of inspect's table."""
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from harness import SOURCE, adabco
from histories import load
from scipy import stats
from studies import AWKWARD, awkward_files, finals, frame, interval, make, numbers, rows, set_finals


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_statistics_do_not_depend_on_the_scale(sweep, tmp_path, scale):
    path = shutil.copy(sweep, tmp_path)
    for name in ("regret", "standing_regret"):
        set_finals(path, scale * finals(load(sweep), name), name)
    plain, scaled = rows(sweep, "--against=fkm")[1], rows(path, "--against=fkm")[1]
    for name, unit in (("regret", scale), ("difference", scale), ("regret_exponent", 1)):
        np.testing.assert_allclose(np.divide(numbers(scaled[name]), unit), numbers(plain[name]))


def test_paired_differences_are_scipys(sweep):
    regrets, table = finals(load(sweep)).reshape(2, 3, 4), rows(sweep, "--against=fkm")
    for index in range(3):
        low, high = stats.ttest_rel(*regrets[:, index]).confidence_interval()
        assert numbers(table[index]["difference"]) == pytest.approx([(low + high) / 2, low, high])
        assert table[index]["reference"] == index + 3 and table[index + 3]["difference"] is None
    against_short = rows(sweep, "--against=rounds=100")[5]["difference"]
    assert numbers(against_short) == pytest.approx(interval(regrets[1, 2] - regrets[1, 0]))


def test_regret_is_relative_to_each_runs_own_start(sweep):
    runs = load(sweep)[:4]
    regret, standing = finals(runs), finals(runs, "standing_regret")
    ratio = regret.sum() / standing.sum()
    expected = ratio + interval(regret - ratio * standing) / standing.mean()
    assert numbers(rows(sweep)[0]["relative_regret"]) == pytest.approx(expected)
    exported = frame("export", sweep, "--table=runs")
    np.testing.assert_allclose(exported.relative_regret[:4], regret / standing)


def test_no_ratio_is_shown_without_a_cost_of_standing_still(path):
    assert rows(make(path, "loss.center=0", "rounds=20"))[0]["relative_regret"] is None
    assert rows(SOURCE / "tests/fixtures/format1.h5")[0]["relative_regret"] is None


@pytest.mark.parametrize("key, values", [("domain.dim", [3, 5, 9]), ("n", [2, 4, 8])])
def test_an_exponent_is_fitted_in_any_number(path, key, values):
    make(path, "domain=simplex", "rounds=50", "replicates=3", "sweep.domain.dim=[3, 5, 9]")
    means = finals(load(path)).reshape(3, 3).mean(axis=1)
    slope = stats.linregress(np.log(values), np.log(means)).slope
    assert rows(path, "--exponent", key)[0]["regret_exponent"]["mean"] == pytest.approx(slope)


def test_csv_has_the_jsons_numbers(sweep, tmp_path):
    table = frame("inspect", sweep, "--format=csv")
    for (_, line), row in zip(table.iterrows(), rows(sweep), strict=True):
        assert [line.regret, line.regret_low, line.regret_high] == numbers(row["regret"])
        assert [line["algorithm.kind"], line.rounds] == list(row["keys"].values())
    adabco("inspect", sweep, "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == adabco("inspect", sweep, "--format=csv").stdout
    assert frame("inspect", awkward_files(tmp_path), "--format=csv")["loss.file"][0].endswith(
        AWKWARD
    )


def test_text_fits_the_terminal_and_has_times_on_request(sweep):
    narrow = {"env": {**os.environ, "COLUMNS": "80"}}
    timed = adabco("inspect", sweep, "--timing", **narrow).stdout
    assert "(s)" in timed and "(s)" not in adabco("inspect", sweep).stdout
    assert max(map(len, timed.splitlines())) <= 80
    wide = adabco("inspect", sweep, "--timing", env={**os.environ, "COLUMNS": "500"}).stdout
    assert set(timed.split()) == set(wide.split())


def test_declared_columns_reach_every_table(sweep):
    expected = finals(load(sweep), "simple_regret")
    assert numbers(rows(sweep)[0]["simple_regret"]) == pytest.approx(interval(expected[:4]))
    assert "simple" in adabco("inspect", sweep).stdout
    np.testing.assert_array_equal(frame("export", sweep, "--table=runs").simple_regret, expected)
    np.testing.assert_array_equal(
        frame("export", sweep).groupby("run").simple_regret.last(), expected
    )
    solution = frame("export", sweep, "--table=solutions", "--run=3")
    for name in ("mean_iterate", "comparator"):
        np.testing.assert_array_equal(solution[name], load(sweep)[3][name])


def test_latex_rounds_to_the_margins_second_digit(sweep):
    cells = re.findall(
        r"\$(\S+) \\pm (\S+)\$",
        adabco("inspect", sweep, "--format=latex", "--columns=regret").stdout,
    )
    for (mean, margin), row in zip(cells, rows(sweep), strict=True):
        truth, _, high = numbers(row["regret"])
        assert [float(mean), float(margin)] == pytest.approx(
            [truth, high - truth], abs=0.05 * (high - truth)
        )


needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="LaTeX is not installed"
)


@needs_latex
def test_a_tuned_table_with_differences_and_exponents_fits_an_article(path):
    grid = "sweep.algorithm=[adabco-auto, {kind: fkm, sweep: {step: [0.0003, 0.003]}}]"
    swept = ["sweep.loss.kind=[quadratic, absolute]", "sweep.rounds=[250, 1000]", grid]
    make(path, "replicates=6", "domain={kind: ball, dim: 2}", "loss.noise=0.05", *swept)
    adabco("inspect", path, "--best=algorithm.step", "--against=fkm", "-o", path.parent / "t.tex")
    (path.parent / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\noindent\input{t}\end{document}"
    )
    log = subprocess.check_output(
        ["pdflatex", "-halt-on-error", "paper"], cwd=path.parent, stdin=subprocess.DEVNULL
    )
    assert b"Overfull" not in log and "exponent" in (path.parent / "t.tex").read_text()


@needs_latex
def test_users_text_stays_text_in_latex(tmp_path):
    label = r"[a] \input{x} 5% $1 #2 <b|c> & d--e η"
    table = tmp_path / "table.tex"
    adabco("inspect", awkward_files(tmp_path), "--label", f"plain={label}", "-o", table)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\tiny\input{table}\end{document}"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL
    )
    text = subprocess.check_output(
        ["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, text=True
    )
    assert (
        label.replace(" ", "").replace("$", "") in re.sub(r"[ $]", "", text)
        and "@c #d 50%s" in text
    )
