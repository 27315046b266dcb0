"""Polytope files as GLPK, PuLP, cdd, lrs and MATLAB write them, plain and compressed."""

import bz2
import gzip
import lzma
import zipfile

import h5py
import numpy as np
import pytest
from data_files import CASES, write_matlab
from harness import adabco
from single_runs import comparator_total, play, refusal

CUBE = {"A": np.r_[np.eye(3), -np.eye(3)], "b": np.r_[np.ones(3), np.zeros(3)]}


def solve(directory, file, vector=None, **keys):
    loss = {"kind": "linear", "vector": vector} if vector else {"kind": "objective"}
    domain = {"kind": "polytope", "file": str(file), **keys}
    return play(directory, domain=domain, loss=loss, rounds=1, algorithm={"kind": "center"})


def test_pulps_comment_gives_the_sense(tmp_path):
    run = solve(tmp_path, CASES / "sense_comment.mps")
    np.testing.assert_allclose(run["comparator"], [10, 0], atol=1e-7)
    text = (CASES / "sense_comment.mps").read_text()
    for other in text.replace("Maximize", "Minimize"), "OBJSENSE\n MIN\n" + text:
        (tmp_path / "least.mps").write_text(other)
        np.testing.assert_allclose(solve(tmp_path, "least.mps")["comparator"], 0, atol=1e-7)


@pytest.mark.parametrize("name", ["cap", "$ap", "c p"])
def test_glpks_comments_are_not_names(tmp_path, name):
    text = (CASES / "dollar_comment.mps").read_text().replace("cap", name)
    (tmp_path / "note.mps").write_text(text)
    assert comparator_total(solve(tmp_path, "note.mps")) == pytest.approx(-30)


def test_nonnegative_counts_only_before_the_rows(tmp_path):
    late = solve(tmp_path, CASES / "late_nonnegative.ine", [1, 1])
    np.testing.assert_allclose(late["comparator"], [-1, -1], atol=1e-7)
    text = (CASES / "late_nonnegative.ine").read_text()
    (tmp_path / "early.ine").write_text("nonnegative\n" + text)
    np.testing.assert_allclose(solve(tmp_path, "early.ine", [1, 1])["comparator"], 0, atol=1e-7)


def test_options_match_by_their_start_and_names_do_not(tmp_path):
    text = (CASES / "partial_enumeration.ine").read_text()
    (tmp_path / "named.ine").write_text("equality_example\n" + text)
    assert solve(tmp_path, "named.ine", [1, 2, 3])["intrinsic_dim"] == 2


def test_linprogs_names_are_read_and_others_questioned(tmp_path):
    assert solve(tmp_path, CASES / "unread_equalities.h5", [1, 2, 3])["intrinsic_dim"] == 2
    with h5py.File(tmp_path / "more.h5", "w") as file:
        file.update(**CUBE, C=np.ones((1, 3)))
    message = refusal(tmp_path, domain={"kind": "polytope", "file": "more.h5"})
    assert "'C'" in message and "domain.ignore" in message
    assert solve(tmp_path, "more.h5", [1, 2, 3], ignore="C")["intrinsic_dim"] == 3


def test_a_square_matrix_from_matlab_is_not_transposed(tmp_path):
    """x1 + 2 x2 <= 4, x2 <= 1 and x >= 0; the transpose would allow x2 no more than 1 - 2 x1."""
    write_matlab(
        tmp_path / "lp.mat",
        A=[[1, 2], [0, 1]],
        b=[[4], [1]],
        Aeq=[],
        beq=[],
        lb=[[0], [0]],
        ub=[[3, np.inf]],
    )
    best = solve(tmp_path, "lp.mat", [-1, -1])["comparator"]
    np.testing.assert_allclose(best, [3, 0.5], atol=1e-7)


@pytest.mark.parametrize("ending, library", [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_unless_cut_short(tmp_path, ending, library):
    packed = library.compress(b"* padding\n" * 50000 + (CASES / "dollar_comment.mps").read_bytes())
    path = tmp_path / f"note.MPS.{ending}"
    path.write_bytes(packed)
    assert comparator_total(solve(tmp_path, path)) == pytest.approx(-30)
    path.write_bytes(packed[:-30])
    assert "cannot read" in refusal(tmp_path, domain={"kind": "polytope", "file": str(path)})


def test_a_zip_file_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "note.mps.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.write(CASES / "dollar_comment.mps", "note.mps")
    assert comparator_total(solve(tmp_path, "note.mps.zip")) == pytest.approx(-30)
    with zipfile.ZipFile(tmp_path / "note.mps.zip", "a") as packed:
        packed.writestr("other.mps", "NAME\n")
    assert "several files" in refusal(tmp_path, domain={"kind": "polytope", "file": "note.mps.zip"})


def test_unpacking_has_a_limit(tmp_path):
    (tmp_path / "huge.ine.gz").write_bytes(gzip.compress(b"\n" * 10**7) * 101)
    message = refusal(tmp_path, domain={"kind": "polytope", "file": "huge.ine.gz"})
    assert "limit of 1 GB" in message or "memory" in message


def test_what_was_read_is_printed_once_archived_and_shown(tmp_path):
    keys = ["domain.kind=polytope", f"domain.file={CASES}/sense_comment.mps", "replicates=3"]
    done = adabco("run", *keys, "rounds=5", "-o", tmp_path / "out.h5", ranks=2)
    line = "sense_comment.mps: 2 variables, 3 constraints; an objective to maximise"
    assert (done.stdout + done.stderr).count(line) == 1
    with h5py.File(tmp_path / "out.h5") as archive:
        assert archive.attrs["read"] == line
    assert line in adabco("inspect", tmp_path / "out.h5").stdout
    assert line in adabco("inspect", tmp_path / "out.h5", "--json").stdout
