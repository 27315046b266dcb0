import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from harness import BUILD, SOURCE, adabco
from installation import environment_for, install, shell

CALLER = """
#include <adabco/adabco.h>
#include <stdio.h>

int main(void) {
    AdabcoJob *job = adabco_job_create();
    AdabcoLearner *learner = NULL;
    AdabcoQuery query;
    AdabcoError error;
    const AdabcoConstants constants = {.declared = ADABCO_LIPSCHITZ, .lipschitz = 3};
    if (adabco_job_set(job, "domain.dim=1", &error) ||
        adabco_learner_create(job, &constants, NULL, &learner, &error)) {
        return puts(error.message), 1;
    }
    for (int round = 0; round < 10000; round++) {
        if (adabco_learner_ask(learner, NULL, &query, &error) ||
            adabco_learner_tell(learner, &(double){(*query.y - 0.5) * (*query.y - 0.5)}, &error)) {
            return puts(error.message), 1;
        }
    }
    adabco_learner_ask(learner, NULL, &query, &error);
    printf("%g\\n", *query.x);
}
"""

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(caller C)
find_package(adabco 0.1 REQUIRED)
add_executable(caller caller.c)
target_link_libraries(caller PRIVATE adabco::adabco)
"""

SMALL = "domain.dim=8 domain.facets=40 rounds=100 ranks_per_run=1"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("a prefix"))


def run_main_job(directory, environment):
    job = '"$ADABCO_PREFIX/share/adabco/jobs/quickstart.yaml"'
    script = f'"$ADABCO_PREFIX/bin/adabco" run {job} {SMALL} -o a.h5 && adabco verify a.h5'
    assert "Identical" in shell(script, directory, environment)


def build_and_run_a_plugin(directory, environment):
    script = """
        cmake -S "$ADABCO_PREFIX/share/adabco/barriers/examples" -B plugins
        cmake --build plugins --target weighted_log
        adabco run --plugin plugins/weighted_log.so barrier.kind=weighted-log domain.dim=3 -o b.h5
    """
    assert "barrier weighted-log" in shell(script, directory, environment)


def run_python_example(directory, environment, python=sys.executable):
    """The README's. It must find the installed package, and the minimum."""
    example = re.findall(r"```python\n(.*?)```", (SOURCE / "README.md").read_text(), re.S)[0]
    assert len(example.splitlines()) <= 10
    checks = "assert np.abs(result.x - 0.3).max() < 0.05; print(adabco.__file__)"
    (directory / "example.py").write_text(example + checks)
    output = shell(f"{shlex.quote(str(python))} example.py", directory, environment)
    assert "spsa" in output and Path(output.splitlines()[-1]).is_relative_to(directory.parent)


def test_pip_installs_the_python_package_from_a_git_url(tmp_path):
    for name in ("framework", "algorithms", "barriers", "losses"):
        shutil.copytree(SOURCE / name, tmp_path / "copy" / name)
    shutil.copy(SOURCE / "CMakeLists.txt", tmp_path / "copy")
    script = f"""
        git -C copy init -q && git -C copy add .
        git -C copy -c user.name=test -c user.email=test@localhost commit -qm copy
        {shlex.quote(sys.executable)} -m venv --system-site-packages venv
        venv/bin/pip install --no-index "git+file://$PWD/copy#subdirectory=framework/python"
        rm -rf copy
    """
    shell(script, tmp_path)
    run_python_example(tmp_path, None, tmp_path / "venv/bin/python")


def test_the_installed_command_runs_the_main_job_and_a_plugin(installed, tmp_path):
    run_main_job(tmp_path, installed)
    build_and_run_a_plugin(tmp_path, installed)
    run_python_example(tmp_path, installed)


@pytest.mark.parametrize(
    "build",
    [
        "cmake -B . && cmake --build .",
        "cc caller.c $(pkg-config --cflags --libs adabco) -o caller",
    ],
)
def test_a_caller_builds_outside_the_checkout(installed, tmp_path, build):
    (tmp_path / "caller.c").write_text(CALLER)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    prefix = tmp_path / "prefix"  # pkg-config 0.29 cannot give a path with a space
    prefix.symlink_to(installed["ADABCO_PREFIX"])
    shell(build, tmp_path, environment_for(prefix))
    assert float(shell("./caller", tmp_path)) == pytest.approx(0.5, abs=0.1)


def test_the_manual_has_every_command_and_option(installed):
    manual = Path(installed["ADABCO_PREFIX"], "share/man/man1/adabco.1").read_text()
    sections = {part.split()[1]: part for part in manual.replace("\\-", "-").split(".SS ")[1:]}
    commands = re.findall(r"^  (\w+) ", adabco("--help").stdout, re.M)
    assert list(sections) == commands and "verify" in commands
    for command in commands:
        options = re.findall(r"^ +(?:-., )?(--[a-z-]+)", adabco(command, "--help").stdout, re.M)
        assert re.findall(r"^\.B .*(--[a-z-]+)", sections[command], re.M) == options[:-1]


@pytest.mark.skipif(
    not shutil.which("dpkg-shlibdeps") or sys.prefix != "/usr",
    reason="a .deb needs dpkg-dev and a build against the system's libraries",
)
def test_the_debian_package_works_where_it_is_unpacked(tmp_path):
    shell(f"cpack --config {shlex.quote(str(BUILD / 'CPackConfig.cmake'))}", tmp_path)
    assert "libhdf5" in shell("dpkg-deb --field adabco_*.deb Depends", tmp_path)
    shell("dpkg-deb --extract adabco_*.deb root", tmp_path)
    environment = environment_for(tmp_path / "root" / "usr")
    run_main_job(tmp_path, environment)
    build_and_run_a_plugin(tmp_path, environment)
    run_python_example(tmp_path, environment)


def test_no_installed_file_names_the_checkout(installed):
    for ending in ("*.cmake", "*.pc"):
        for path in Path(installed["ADABCO_PREFIX"]).rglob(ending):
            assert str(SOURCE) not in path.read_text()
