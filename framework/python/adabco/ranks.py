"""The ranks that mpirun or srun started."""
import atexit
import functools
import sys

from .library import Pointer, error_for, ffi, lib

SHARED = "_adabco_shared"  # marks an exception that ended a call on every rank


@functools.cache
def launch() -> Pointer:
    started, error = ffi.new("AdabcoLaunch *"), ffi.new("AdabcoError *")
    status = lib.adabco_launch_start(started, error)
    if status != lib.ADABCO_OK:
        raise error_for(status, error)
    atexit.register(finish, started)
    return started


def finish(started: Pointer) -> None:
    """A rank that dies alone must not wait for the others. The launcher then ends them all."""
    fatal = getattr(sys, "last_value", None)
    if fatal is None or hasattr(fatal, SHARED):
        lib.adabco_launch_finish(started)


def rank() -> int:
    """This process's rank, and 0 without a launcher. Print and save figures on rank 0 only."""
    return launch().rank
