"""Runs of two rules are never mixed, and a changed rule is not taken for a wrong archive."""
import json

import h5py
import numpy as np
import pytest
from harness import adabco
from histories import assert_same, load
from stored import follow_other_rule, interrupt, statuses

JOB = ["domain.dim=3", "rounds=50", "replicates=2", "sweep.algorithm.kind=[fkm, adabco-smooth]"]


@pytest.fixture
def path(tmp_path):
    adabco("run", *JOB, "-o", tmp_path / "out.h5")
    return tmp_path / "out.h5"


def rules(path, index):
    with h5py.File(path) as archive:
        return set(json.loads(archive[f"runs/{index:06}"].attrs["revisions"]))


def test_a_run_records_only_the_rules_that_it_follows(path):
    assert rules(path, 0) >= {"domain", "loss", "algorithm", "framework"}
    assert rules(path, 2) - rules(path, 0) == {"barrier", "geometry", "structured_factor"}
    adabco("run", *JOB, "geometry.factor=eigen", "-o", path, "--force")
    assert rules(path, 2) - rules(path, 0) == {"barrier", "geometry", "dense_factor"}


@pytest.mark.parametrize("ranks", [None, 2])
def test_verify_names_the_rule_and_checks_the_other_runs(path, ranks):
    follow_other_rule(path, "algorithm", 1, 2)
    done = adabco("verify", path, ranks=ranks, status=2)
    assert "the rule has changed: `algorithm` went from revision 99" in done.stderr
    assert "2 runs cannot be checked" in done.stderr and "stored as" not in done.stderr
    assert "Identical to the archive: 2" in done.stdout


def test_a_changed_default_is_a_changed_rule(path):
    with h5py.File(path, "r+") as archive:
        archive.attrs["version"] = "0.1.0"
        run = archive["runs/000003"]
        run.attrs["job"] = run.attrs["job"].replace("kind: log", "kind: entropic")
    errors = adabco("verify", path, status=2).stderr
    assert "the rule has changed: the default of barrier.kind went from entropic to log" in errors


def test_resume_leaves_a_configuration_of_another_rule_and_finishes_the_rest(path):
    follow_other_rule(path, "algorithm", 0, 1)
    interrupt(path, 1, 3, rows=5)
    before = load(path)
    assert "the rule has changed" in adabco("resume", path, status=2).stderr
    assert statuses(path) == ["finished", "started", "finished", "finished"]
    assert_same(load(path)[:2], before[:2])


@pytest.mark.parametrize("rows", [0, 7])
def test_a_finished_run_whose_rows_were_not_counted_is_started(path, rows):
    expected = load(path)
    with h5py.File(path, "r+") as archive:
        archive["runs/000002/rows"][()] = rows
        archive["runs/000002/regret"][rows:] = np.nan
    adabco("inspect", path)
    assert "as far as they go: 1" in adabco("verify", path).stdout
    adabco("resume", path)
    assert_same(load(path), expected)


def test_a_body_with_parts_follows_their_rules(path):
    def revisions(domain):
        keys = [f"domain={domain}", "barrier=entropic", "rounds=3", "algorithm=adabco-smooth"]
        adabco("run", *keys, "-o", path, "--force")
        with h5py.File(path) as archive:
            return json.loads(archive["runs/000000"].attrs["revisions"])

    part = "{kind: birkhoff, order: 3}"
    alone = revisions(part)
    nested = revisions(
        f"{{kind: product, parts: [{part}, {{kind: product, parts: [{part}, {part}]}}]}}"
    )
    assert nested["parts"] - nested["domain"] == 3 * alone["domain"] > 0
    assert nested["barrier"] == 3 * alone["barrier"] > 0
    follow_other_rule(path, "parts", 0)
    assert "`parts` went from revision 99" in adabco("verify", path, status=2).stderr
