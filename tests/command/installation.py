"""An installed copy of the build, and shell commands that use it."""
import os
import subprocess

from harness import BUILD


def shell(script, directory, environment=None):
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def environment_for(prefix):
    additions = {
        "PATH": prefix / "bin",
        "PYTHONPATH": prefix / "lib/python3/dist-packages",
        "CMAKE_PREFIX_PATH": prefix,
        "PKG_CONFIG_PATH": next(prefix.rglob("adabco.pc")).parent,
    }
    environment = {**os.environ, "ADABCO_PREFIX": str(prefix)}
    for name, path in additions.items():
        environment[name] = os.pathsep.join(filter(None, [str(path), os.environ.get(name)]))
    return environment


def install(prefix):
    """The environment of a user who has installed the build there."""
    command = ["cmake", "--install", BUILD, "--prefix", prefix]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return environment_for(prefix)
