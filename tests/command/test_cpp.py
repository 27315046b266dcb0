"""The public headers, a plugin and a caller, all from C++."""
import re
import subprocess

import numpy as np
import pytest
from harness import BUILD, SOURCE
from single_runs import play

INCLUDE = SOURCE / "framework/include"
HEADERS = sorted(path.name for path in INCLUDE.glob("adabco/*.h"))
FLAGS = ["-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Werror", f"-I{INCLUDE}"]


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_header_stands_alone_and_every_function_has_c_linkage(tmp_path):
    compiler = ["mpicxx", "-DOMPI_SKIP_MPICXX", "-std=c++11", *FLAGS, "-x", "c++"]
    for header in HEADERS:
        call(*compiler, "-fsyntax-only", "-", input=f"#include <adabco/{header}>")
    text = "".join((INCLUDE / "adabco" / header).read_text() for header in HEADERS)
    names = set(re.findall(r"^(?!static)\w[\w *]*\b(adabco_\w+)\(", text, re.M))
    assert len(names) > 100
    source = "".join(f"#include <adabco/{header}>\n" for header in HEADERS)
    source += "".join(f"auto use_{name} = &{name};\n" for name in names)
    call(*compiler, "-c", "-", "-o", tmp_path / "all.o", input=source)
    wanted = call("nm", "--undefined-only", "--just-symbols", tmp_path / "all.o").split()
    assert names - set(wanted) == set()


def test_a_plugin(tmp_path):
    plugin = tmp_path / "follower.so"
    source = SOURCE / "tests/cpp/plugin.cpp"
    call(
        "c++", "-std=c++20", *FLAGS, "-fvisibility=hidden", "-shared", "-fPIC", source, "-o", plugin
    )
    job = dict(domain={"kind": "box", "dim": 2}, loss={"kind": "linear", "vector": [1, -1]})
    run = play(tmp_path, plugins=[str(plugin)], algorithm={"kind": "follower"}, rounds=3000, **job)
    x = run["x"]
    np.testing.assert_allclose(run["trace"], ((1 - x**2) ** 2 / (2 + 2 * x**2)).sum(axis=1))
    assert x[-1] @ [1, -1] < -1.5


@pytest.fixture(scope="module")
def caller(tmp_path_factory):
    program = tmp_path_factory.mktemp("cpp") / "caller"
    libraries = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-ladabco"]
    call("c++", "-std=c++11", *FLAGS, SOURCE / "tests/cpp/caller.cpp", *libraries, "-o", program)
    return program


@pytest.mark.parametrize(
    "settings, points",
    [([], 1), ([f"plugins=[{BUILD}/tests/plugins/many_points.so]", "algorithm.kind=pairs"], 6)],
)
def test_a_caller(caller, settings, points):
    printed = [float(word) for word in call(caller, *settings).split()]
    np.testing.assert_allclose(printed, [points, 0.3, -0.5], atol=0.05)
