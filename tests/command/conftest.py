"""Fixtures that several test files use, and a way to run a sample of the tests."""
import collections
import io
import os
import re
from xml.etree import ElementTree

import pytest
from harness import adabco


def pytest_collection_modifyitems(items):
    """ADABCO_CASES=N keeps N evenly spaced cases of each test, the last among them."""
    most = int(os.environ.get("ADABCO_CASES", 0))
    if most:
        tests = collections.defaultdict(list)
        for item in items:
            tests[item.nodeid.partition("[")[0]].append(item)
        kept = {cases[-1 - k * len(cases) // most] for cases in tests.values() for k in range(most)}
        items[:] = [item for item in items if item in kept]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.h5"


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    from studies import SWEEP, make  # SciPy is slow to import, and few files need it

    return make(tmp_path_factory.mktemp("study") / "sweep.h5", *SWEEP)


@pytest.fixture
def drawn(tmp_path):
    """The numbers of a figure, by the names that its script gives them."""

    import numpy as np

    def blocks(*arguments):
        adabco("plot", *arguments, "-o", tmp_path / "figure.gp")
        found = re.findall(r"\$(\w+) << END\n(.*?)END", (tmp_path / "figure.gp").read_text(), re.S)
        return {name: np.loadtxt(io.StringIO(text), ndmin=2) for name, text in found if text}

    return blocks


@pytest.fixture
def words(tmp_path):
    """The texts of a figure."""

    def texts(*arguments):
        adabco("plot", *arguments, "-o", "figure.svg", cwd=tmp_path)
        nodes = ElementTree.parse(tmp_path / "figure.svg").iter("{http://www.w3.org/2000/svg}text")
        return ["".join(node.itertext()).strip().replace("\u2060", "") for node in nodes]

    return texts
