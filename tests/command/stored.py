"""Puts archives into the states that kills, crashes and other releases leave."""
import json

import h5py
import numpy as np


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
