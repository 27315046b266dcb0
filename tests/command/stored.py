"""Puts archives into the states that kills, crashes and other releases leave."""
import json

import h5py
import numpy as np
import yaml
from harness import adabco
from histories import assert_same, load


def interrupt(path, *indices, rows=0):
    """Leaves runs as a kill before their first checkpoint would."""
    with h5py.File(path, "r+") as archive:
        for index in indices:
            run = archive[f"runs/{index:06}"]
            run["status"][()], run["rows"][()] = np.bytes_("started"), rows
            run["cumulative_loss"][rows:] = np.nan


def follow_other_rule(path, rule, *indices):
    """Gives runs another revision of a rule, and numbers that the present one does not give."""
    with h5py.File(path, "r+") as archive:
        for index in indices:
            run = archive[f"runs/{index:06}"]
            run.attrs["revisions"] = json.dumps({**json.loads(run.attrs["revisions"]), rule: 99})
            run["loss"][0] += 1


def statuses(path):
    with h5py.File(path) as archive:
        return [run["status"][()].decode() for run in archive["runs"].values()]


def descriptions(path):
    """The attributes of every run and of its datasets, but for references."""
    found = {}

    def note(name, item):
        attributes = {k: v for k, v in item.attrs.items() if not k.endswith("_LIST")}
        found[name] = {**attributes, "job": yaml.safe_load(attributes.get("job", ""))}

    with h5py.File(path) as archive:
        archive["runs"].visititems(note)
    return found


def assert_same_study(path, whole):
    """The same runs in the same order, and a job that gives them."""
    assert_same(load(path), load(whole))
    assert descriptions(path) == descriptions(whole)
    assert f"Identical to the archive: {len(statuses(whole))}." in adabco("verify", path).stdout
