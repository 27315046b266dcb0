import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from harness import SOURCE, adabco
from histories import load
from studies import AWKWARD, awkward_files, interval, make, needs_gnuplot, spoil

SQUARE = ["domain.dim=2", "algorithm.kind=adabco-smooth", "geometry.drift=1", "rounds=300"]


@pytest.fixture(scope="module")
def square(tmp_path_factory):
    return make(tmp_path_factory.mktemp("plot") / "square.h5", *SQUARE, "geometry.factor=eigen")


def test_bands_are_students_intervals(sweep, drawn):
    runs, blocks = load(sweep)[4:8], drawn(sweep, "--certificate")
    np.testing.assert_array_equal(blocks["curve1"][:, 0], runs[0]["round"])
    np.testing.assert_allclose(blocks["curve1"][:, 1:], interval([run["regret"] for run in runs]))
    np.testing.assert_allclose(
        blocks["certificate1"][:, 1], np.mean([run["bound"] for run in runs], axis=0)
    )
    assert "certificate3" not in blocks and "certificate1" not in drawn(sweep)


def test_final_regret_is_drawn_against_the_horizon(sweep, drawn):
    regrets = np.reshape([run["regret"][-1] for run in load(sweep)], (2, 3, 4))
    blocks = drawn(sweep, "--kind", "final")
    for index in range(2):
        expected = np.column_stack([[100, 400, 1600], interval(regrets[index].T)])
        np.testing.assert_allclose(blocks[f"curve{index}"], expected)


def test_the_spectrum_and_the_radius_are_the_archives(square, drawn):
    (run,) = load(square)
    np.testing.assert_allclose(drawn(square, "--kind=spectrum")["spectrum"][:, 1:], run["spectrum"])
    np.testing.assert_allclose(drawn(square, "--kind=steps")["curve1"][:, 1], run["delta"])


def test_ellipses_have_the_axes_that_the_run_sampled_with(square, drawn):
    (run,) = load(square)
    ellipses = drawn(square, "--kind", "path")["ellipses"].reshape(5, -1, 3)
    assert ellipses[-1, 0, 2] == 300
    for ellipse in ellipses:
        row = list(run["round"]).index(ellipse[0, 2])
        offsets = ellipse[:-1, :2] - run["x"][row]
        axes = np.linalg.svd(offsets, compute_uv=False) * np.sqrt(2 / len(offsets))
        np.testing.assert_allclose(axes, run["delta"][row] * run["spectrum"][row], rtol=1e-6)


@pytest.mark.parametrize(
    "keys, area",
    [
        (["domain.kind=simplex", "domain.dim=3"], np.sqrt(3) / 2),
        (["domain.kind=ellipsoid", "domain.axes=[100, 1]"], 100 * np.pi),
        (["domain.kind=polytope", "domain.A=[[-1,0],[0,-1],[1,900]]", "domain.b=[0,0,900]"], 450),
    ],
)
def test_the_outline_encloses_the_bodys_area(tmp_path, drawn, keys, area):
    x, y = drawn(make(tmp_path / "a.h5", *keys, "rounds=20"), "--kind", "path")["outline"].T
    assert (x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2 == pytest.approx(area, rel=1e-3)


@needs_gnuplot
def test_unfinished_runs_are_left_out_and_the_legend_says_so(sweep, tmp_path, drawn, words):
    path = shutil.copy(sweep, tmp_path)
    spoil(path, 0, "started")
    expected = interval([run["regret"] for run in load(path)[1:4]])
    np.testing.assert_allclose(drawn(path)["curve0"][:, 1:], expected)
    assert "adabco-smooth (3 of 4 runs)" in words(path, "--where", "rounds=100")
    assert "adabco-smooth (11 of 12 runs)" in words(path, "--kind", "final")
    assert len(drawn(path, "--run", 0)["curve0"]) == 4


@needs_gnuplot
def test_legends_name_only_what_differs(tmp_path, words):
    first = make(tmp_path / "a.h5", *SQUARE)
    second = make(tmp_path / "b.h5", *SQUARE, "barrier.kind=entropic", "record.every=7")
    same = make(tmp_path / "c.h5", *SQUARE, "barrier.kind=log")

    def legend(*paths):
        return {text for text in words(*paths) if re.search("[a-z]", text)} - {"round", "regret"}

    assert legend(first) == set()
    assert legend(first, second) == {"log barrier", "entropic barrier"}
    assert legend(first.name, same.name, "--separate", "--no-caption") == {"a.h5", "c.h5"}


@needs_gnuplot
@pytest.mark.parametrize("kind", ["regret", "final", "steps", "spectrum", "path"])
def test_every_kind_comes_in_every_format(sweep, square, tmp_path, kind):
    for ending, start in ((".svg", b"<?xml"), (".png", b"\x89PNG"), (".pdf", b"%PDF")):
        figure = tmp_path / f"it's a `figure`{ending}"
        done = adabco("plot", sweep if kind == "final" else square, "--kind", kind, "-o", figure)
        assert figure.read_bytes().startswith(start) and not done.stderr


@needs_gnuplot
def test_users_text_stays_text(tmp_path, words):
    path = awkward_files(tmp_path)
    texts = words(path, "--width", 12, "--title", AWKWARD + "\nsystem 'touch ran'")
    assert f"loss.file = {AWKWARD}" in texts and f"{AWKWARD} system 'touch ran'" in texts
    assert any(text.startswith(AWKWARD[:40]) for text in words(path, "--kind", "final"))
    assert not (tmp_path / "ran").exists()


def test_without_gnuplot_the_package_is_named_and_the_old_figure_kept(square, tmp_path):
    figure = tmp_path / "a.svg"
    figure.write_text("old")
    done = adabco("plot", square, "-o", figure, status=1, env={**os.environ, "PATH": str(tmp_path)})
    assert "gnuplot-nox" in done.stderr and figure.read_text() == "old"


@pytest.mark.parametrize(
    "options, message",
    [
        (["--kind", "pth"], "did you mean 'path'"),
        (["--kind", "path"], "two dimensions"),
        (["--kind", "spectrum"], "geometry.factor=eigen"),
        (["--x", "round"], "did you mean 'rounds'"),
        (["--y", "dynamic_regret"], "dynamic regret"),
        (["--kind", "steps", "--certificate"], "does not apply"),
        (["--width", "0"], "--width"),
        (["-o", "a.jpg"], ".svg"),
    ],
)
def test_bad_requests_are_refused(sweep, tmp_path, options, message):
    options = options if "-o" in options else ["-o", "a.gp", *options]
    assert message in adabco("plot", sweep, *options, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_only_verify_runs_what_an_archive_names(tmp_path, drawn):
    loaded, started, plugin = tmp_path / "loaded", tmp_path / "started", tmp_path / "spy.so"
    (tmp_path / "spy.c").write_text(
        f'#include "{SOURCE}/barriers/examples/weighted_log.c"\n#include <stdio.h>\n'
        f'__attribute__((constructor)) static void spy(void) {{ fclose(fopen("{loaded}", "w")); }}'
    )
    build = ["cc", "-shared", "-fPIC", f"-I{SOURCE}/framework/include", "spy.c", "-o", plugin]
    subprocess.run(build, cwd=tmp_path, check=True)
    (tmp_path / "loss.sh").write_text("touch started; while read -r point; do echo 0.5; done")
    keys = ["loss.kind=external", "loss.command=[sh, loss.sh]", "barrier.kind=weighted-log"]
    path = make(
        tmp_path / "a.h5", *keys, "domain.dim=2", "rounds=20", "--plugin", plugin, cwd=tmp_path
    )
    loaded.unlink()
    started.unlink()
    assert "loss" in adabco("inspect", path).stdout
    adabco("export", path)
    assert "curve0" in drawn(path)
    assert {"outline", "path"} == drawn(path, "--kind", "path").keys()
    assert not loaded.exists()
    notes = adabco("plot", path, "--kind", "path", "-o", tmp_path / "a.gp").stderr
    assert "--trust" in notes and "spy.so" in notes and not loaded.exists()
    assert "ellipses" in drawn(path, "--kind", "path", "--trust")
    assert "ellipses" in drawn(path, "--kind", "path", "--plugin", plugin)
    assert loaded.exists() and not started.exists()
    adabco("verify", path)
    assert started.exists()
