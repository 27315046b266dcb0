"""The built Python package, and the modules of its page in the manual."""
import os
import re
import subprocess
import sys

from harness import BUILD, SOURCE

PACKAGE = BUILD / "python"
sys.path.insert(0, str(PACKAGE))

MANUAL = (SOURCE / "docs/python.md").read_text()
MINE = re.findall(r"<!-- file: mine.py -->\n```python\n(.*?)```", MANUAL, re.S)[0]


def start_script(folder, text, ranks=None, **options):
    (folder / "mine.py").write_text(MINE)
    (folder / "script.py").write_text(text)
    launcher = ["mpirun", "--oversubscribe", "-np", str(ranks)] if ranks else []
    return subprocess.Popen(
        [*launcher, sys.executable, "-B", "script.py"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(PACKAGE)},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options},
    )


def script(folder, text, ranks=None, succeeds=True):
    """What a new interpreter printed."""
    process = start_script(folder, text, ranks)
    try:
        output = process.communicate(timeout=120)[0]
    finally:
        process.terminate()
    assert (process.returncode == 0) == succeeds, output
    return output


def manual_modules(folder):
    (folder / "mine.py").write_text(MINE)
    sys.path.insert(0, str(folder))
    return __import__("mine")
