"""Runs the built command as a user would."""
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ADABCO_BUILD", SOURCE / "build"))
ADABCO = BUILD / "adabco"
REFERENCE = SOURCE / "tests" / "reference"
SHARED = SOURCE.parent / "shared"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the optional public data is not beside the checkout"
)

os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
# Jobs that run programs are noted there, and must not reach the home directory.
os.environ["XDG_STATE_HOME"] = str(BUILD.resolve() / "tests" / "state")


def command_line(*arguments, ranks=None):
    launcher = ["mpirun", "--oversubscribe", "-np", ranks] if ranks else []
    return [str(word) for word in (*launcher, ADABCO, *arguments)]


def adabco(*arguments, ranks=None, status=0, **options):
    """The finished process, which must have exited with the given status."""
    options.setdefault("timeout", 300)
    done = subprocess.run(
        command_line(*arguments, ranks=ranks), capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def mocked(**variables):
    """An environment in which tests/plugins/mock_system.c stands in for the system."""
    settings = {name: str(value) for name, value in variables.items()}
    return {**os.environ, "LD_PRELOAD": str(BUILD / "tests/plugins/mock_system.so"), **settings}
