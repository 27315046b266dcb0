"""The commands run, resume, extend, verify and check. Under mpirun every rank calls them."""
import os
from collections.abc import Mapping
from typing import Any

from .job import Job, JobSource, Modules
from .library import Pointer, ffi, lib, text
from .ranks import SHARED
from .study import PathLike, Study
from .supervision import Supervision


def play(supervision: Supervision, function: Pointer, *arguments: Pointer) -> Study:
    outcome = ffi.new("AdabcoOutcome *")
    supervision.call(function, *arguments, supervision.campaign, outcome)
    study = Study(os.fsdecode(ffi.string(supervision.campaign.archive)))
    if outcome.failed:
        cause = text(outcome.failure.message) or "`adabco.load` shows why"
        error = RuntimeError(f"{outcome.failed} of {outcome.runs} runs failed; {cause}")
    elif outcome.unfinished:
        left = f"{outcome.unfinished} of {outcome.runs} runs unfinished"
        error = RuntimeError(f"stopped with {left}; `adabco.resume` goes on with {study.paths[0]}")
    else:
        return study
    setattr(error, SHARED, True)
    raise error


def run(
    job: JobSource,
    archive: PathLike,
    *,
    modules: Modules = (),
    force: bool = False,
    time_limit: float = 0,
    checkpoint_every: float = 0,
    progress: bool | None = None,
) -> Study:
    """Runs a job, given as a dict or a file, and writes its archive.

    A dict may hold a class wherever it names a kind. For a file, list the classes in `modules`.
    """
    made = Job(job, modules)
    limits = {"time_limit": time_limit, "checkpoint_seconds": checkpoint_every}
    supervision = Supervision(made, progress, archive=archive, force=force, **limits)
    return play(supervision, lib.adabco_run, made.create())


def extend(
    archive: PathLike,
    additions: Mapping[str, Any],
    *,
    modules: Modules = (),
    trust: bool = False,
    retry: bool = False,
    restart: bool = False,
    time_limit: float = 0,
    checkpoint_every: float = 0,
    progress: bool | None = None,
) -> Study:
    """Adds replicates or sweep values to an archive, and runs only what it lacks."""
    made = Job(additions, modules)
    flags = {"trust": trust, "retry": retry, "restart": restart}
    limits = {"time_limit": time_limit, "checkpoint_seconds": checkpoint_every}
    supervision = Supervision(made, progress, archive=archive, **flags, **limits)
    return play(supervision, lib.adabco_resume, made.plugin, [*made.settings, ffi.NULL])


def resume(archive: PathLike, **options: Any) -> Study:
    """Finishes an archive. It takes the options of `extend`, such as the job's `modules`."""
    return extend(archive, {}, **options)


def findings(supervision: Supervision, function: Pointer, subject: Pointer) -> str:
    try:
        supervision.call(function, subject, supervision.campaign)
    except RuntimeError as error:
        if supervision.report:
            error.args = (f"{error}\n\n{supervision.report}",)
        raise
    return supervision.report


def verify(archive: PathLike, *, modules: Modules = (), trust: bool = False) -> str:
    """Recomputes an archive's runs and returns a report. A difference is a RuntimeError."""
    made = Job({}, modules)
    return findings(Supervision(made, archive=archive, trust=trust), lib.adabco_verify, made.plugin)


def check(job: JobSource, *, modules: Modules = ()) -> str:
    """Tests the job's body, barrier and loss, and returns a report. A fault is a RuntimeError."""
    made = Job(job, modules)
    return findings(Supervision(made), lib.adabco_check, made.create())
