"""pip's build backend: builds the package with CMake and packs it. It downloads nothing."""
import base64
import hashlib
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# pip does not recognise Debian's h5py, and would put a second HDF5 beside it.
REQUIREMENTS = ("cffi", "numpy", "scipy", "pandas", "xarray", 'h5py; extra == "h5py"')


def record_line(root: Path, path: Path) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).rstrip(b"=")
    return f"{path.relative_to(root)},sha256={digest.decode()},{path.stat().st_size}\n"


def describe(root: Path, version: str, tag: str) -> None:
    info = root / f"adabco-{version}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: adabco\nVersion: {version}\n"
        "Summary: Experiments in bandit convex optimisation\nRequires-Python: >=3.10\n"
        "Provides-Extra: h5py\n" + "".join(f"Requires-Dist: {name}\n" for name in REQUIREMENTS)
    )
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
    lines = [record_line(root, path) for path in sorted(root.rglob("*")) if path.is_file()]
    (info / "RECORD").write_text("".join(lines) + f"{info.name}/RECORD,,\n")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version = re.findall(r"adabco VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0]
    tag = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
    wheel = Path(wheel_directory, f"adabco-{version}-{tag}.whl")
    with tempfile.TemporaryDirectory() as build:
        commands = 'source framework/cmake/setup.sh; build_directory=$0; configure "$1"; build "$2"'
        arguments = [build, "-DBUILD_TESTING=OFF", "adabco_python"]
        subprocess.run(["bash", "-ec", commands, *arguments], cwd=SOURCE, check=True)
        describe(Path(build, "python"), version, tag)
        shutil.move(shutil.make_archive(f"{build}/wheel", "zip", f"{build}/python"), wheel)
    return wheel.name
