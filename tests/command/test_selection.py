"""--run and --where choose just what was asked for, and a table shows all that differs."""
import shutil

import pytest
from harness import adabco
from studies import frame, make, rows, spoil


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    sweep = "sweep.algorithm=[{kind: fkm, step: 0.01}, {kind: fkm, step: 0.1}, {kind: center}]"
    return make(tmp_path_factory.mktemp("kinds") / "a.h5", "domain.dim=2", "rounds=20", sweep)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "more").mkdir()
    (folder / "a.csv").write_text("label,u\n" + "1,0.5\n-1,0.2\n" * 2)
    (folder / "more/a.csv").write_text("label,u,v\n" + "1,0.5,1\n-1,0.2,0\n" * 3)
    keys = ["loss.kind=squared", "sweep.loss.file=[a.csv, more/a.csv]"]
    return make(folder / "files.h5", *keys, cwd=folder)


def chosen(path, *conditions):
    return [row["configuration"] for row in rows(path, *(f"--where={c}" for c in conditions))]


def test_every_run_that_is_named_is_used(sweep, drawn):
    both = ["--run", 0, "--run", 10]
    assert list(frame("export", sweep, "--table=runs", *both).run) == [0, 10]
    assert [row["first_run"] for row in rows(sweep, *both)] == [0, 10]
    assert {"curve0", "curve1"} <= drawn(sweep, *both).keys()
    assert "of 2 runs" in adabco("verify", sweep, *both).stdout


def test_an_option_of_one_value_is_not_given_two(sweep):
    assert "twice" in adabco("export", sweep, "--table=runs", "--table=points", status=2).stderr


def test_a_condition_leaves_the_kinds_that_lack_its_key(kinds):
    assert chosen(kinds, "algorithm.step=0.1") == [1, 2]
    assert chosen(kinds, "algorithm.step=0.1", "algorithm.kind=fkm") == [1]
    assert chosen(kinds, "algorithm.step=-") == [2]


@pytest.mark.parametrize(
    "condition, message",
    [
        ("algorithm.step=0.5", "0.01, 0.1"),
        ("algorithm.stp=0.1", "did you mean 'algorithm.step'"),
        ("fkm", "KEY=VALUE"),
        ("status=done", "finished"),
    ],
)
def test_a_condition_that_nothing_meets_is_refused(kinds, condition, message):
    assert message in adabco("inspect", kinds, "--where", condition, status=2).stderr


def test_a_condition_takes_what_the_table_prints(files, tmp_path):
    assert chosen(files, "loss.file=a.csv") == [0]
    assert chosen(files, "loss.file=more/a.csv") == chosen(files, "n=2") == [1]
    centers = [[0.125] * 12, [0.125] * 11 + [0.25]]
    path = make(tmp_path / "a.h5", "domain.dim=12", "rounds=5", f"sweep.loss.center={centers}")
    printed = [line for line in adabco("inspect", path).stdout.splitlines() if "#" in line]
    assert chosen(path, "loss.center=" + printed[1][: printed[1].index("#") + 9]) == [1]
    assert chosen(path, f"loss.center={centers[0]}".replace(" ", "")) == [0]


def test_a_condition_takes_a_status(sweep, tmp_path):
    path = shutil.copy(sweep, tmp_path)
    spoil(path, 5, "failed")
    assert list(frame("export", path, "--table=runs", "--where=status=failed").run) == [5]
    assert len(frame("export", path, "--table=runs", "--where=status=finished")) == 23


def test_each_file_has_its_own_rounds_and_dimension(files):
    caption, _, _, headings, first, second = adabco("inspect", files).stdout.splitlines()[:6]
    assert "rounds" not in caption and "n =" not in caption
    assert [line.split()[:3] for line in (headings, first, second)] == [
        ["loss.file", "rounds", "n"],
        ["a.csv", "4", "1"],
        ["more/a.csv", "6", "2"],
    ]


def test_a_derived_default_is_printed_briefly_and_can_be_chosen(path):
    swept = "sweep.algorithm=[fkm, {kind: fkm, sweep: {step: [0.123456789]}}]"
    step = frame("export", make(path, "rounds=50", swept), "--table=runs")["algorithm.step"][0]
    assert f"{step:.4g}" != repr(step)
    table = adabco("inspect", path).stdout
    assert f"{step:.4g} " in table and "0.123456789" in table
    assert list(
        frame("export", path, "--table=runs", f"--where=algorithm.step={step:.4g}").run
    ) == [0]
