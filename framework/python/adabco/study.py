"""Archives as tables and figures. The command does the work, so its options apply here too."""
import functools
import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .library import DIRECTORY

if TYPE_CHECKING:
    import pandas
    import xarray

PathLike = str | os.PathLike[str]
LAUNCHERS = ("OMPI_COMM_WORLD_", "MV2_COMM_WORLD_", "PMI_", "PMIX_", "SLURM_")


def option_words(name: str, value: Any) -> list[str]:
    """True is a flag, a list repeats the option, and a dict gives KEY=VALUE for each item."""
    option = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [option] if value else []
    if isinstance(value, Mapping):
        return [f"{option}={key}={getattr(each, 'name', each)}" for key, each in value.items()]
    values = value if isinstance(value, (list, tuple, range)) else [value]
    return [
        f"{option}={getattr(each, 'name', each) if isinstance(each, type) else each}"
        for each in values
    ]


def command(name: str, paths: tuple[Path, ...], quiet: bool = False, **options: Any) -> str:
    """Runs as a process of its own even under mpirun, where it would otherwise be a silent rank."""
    words = [word for option in options.items() for word in option_words(*option)]
    done = subprocess.run(
        [str(DIRECTORY / "adabco"), name, *map(str, paths), *words],
        env={key: value for key, value in os.environ.items() if not key.startswith(LAUNCHERS)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        kind = ValueError if done.returncode == 2 else RuntimeError
        raise kind(done.stderr.strip().removeprefix("adabco: "))
    if not quiet:
        print(done.stderr, end="", file=sys.stderr)  # notes, such as on a winner at a grid's edge
    return done.stdout


def table(csv: str) -> "pandas.DataFrame":
    import pandas

    return pandas.read_csv(
        io.StringIO(csv), float_precision="round_trip", keep_default_na=False, na_values=[""]
    )


class Figure:
    """It displays itself in a notebook."""

    def __init__(self, paths: tuple[Path, ...], options: dict[str, Any]) -> None:
        self._paths, self._options = paths, options
        with tempfile.TemporaryDirectory() as folder:
            command("plot", paths, **options, output=Path(folder, "figure.svg"))
            self.svg = Path(folder, "figure.svg").read_text()

    def save(self, path: PathLike) -> None:
        """The name's ending chooses among .svg, .png, .pdf and .gp."""
        command("plot", self._paths, **self._options, quiet=True, output=os.path.abspath(path))

    def _repr_svg_(self) -> str:
        return self.svg


class Study:
    """One or more archives. Keyword arguments of its methods are the command's options."""

    def __init__(self, *paths: PathLike) -> None:
        self.paths = tuple(Path(path).absolute() for path in paths)

    @functools.cached_property
    def runs(self) -> "pandas.DataFrame":
        """A row for each run."""
        return self.export(table="runs")

    @functools.cached_property
    def rounds(self) -> "pandas.DataFrame":
        """A row for each recorded round of each run."""
        return self.export(table="rounds")

    def export(self, **options: Any) -> "pandas.DataFrame":
        return table(command("export", self.paths, **options))

    def summary(self, **options: Any) -> "pandas.DataFrame":
        """A row for each configuration, with means over its replicates."""
        return table(self.inspect(**options, format="csv"))

    def inspect(self, **options: Any) -> str:
        """The summary as text, or with format="latex" for a paper."""
        return command("inspect", self.paths, **options)

    def plot(self, **options: Any) -> Figure:
        return Figure(self.paths, options)

    def iterates(self, run: int = 0) -> "xarray.Dataset":
        """All that one run recorded, such as x and y by round and coordinate."""
        import h5py
        import xarray

        if len(self.paths) != 1:
            raise ValueError("iterates are read from one archive: load it by itself")
        with self.paths[0].open("rb") as file, h5py.File(file) as archive:  # so it takes no lock
            group = archive["runs"].get(f"{run:06d}")
            if group is None:
                raise ValueError(f"run: {self.paths[0]} has no run {run}")
            rows, variables = group["rows"][()], {}
            for name, data in group.items():
                axes = [
                    axis[0].name.rpartition("/")[2] if len(axis) else name for axis in data.dims
                ]
                if "round" in axes or axes == ["coordinate"]:
                    values = data[:rows] if "round" in axes else data[()]
                    variables[name] = (axes, values, {"description": data.attrs["description"]})
            return xarray.Dataset(variables, attrs=dict(group.attrs))

    def __repr__(self) -> str:
        return self.inspect().rstrip()


def load(path: PathLike, *more: PathLike) -> Study:
    """Opens archives without running anything that they name. Several pool their replicates."""
    study = Study(path, *more)
    study.inspect()
    return study
