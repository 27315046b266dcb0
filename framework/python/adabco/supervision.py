"""One long call of the library: its signals, its callbacks and how it ends."""
import atexit
import contextlib
import os
import shlex
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from .job import Job
from .library import Pointer, ffi, text
from .progress import ProgressLine
from .ranks import SHARED, launch

EXIT_RESUMABLE = 75
SECONDS_TO_STOP = 2.0

one_at_a_time = threading.Lock()  # HDF5 and MPI are not safe for threads


class Supervision:
    def __init__(self, job: Job, progress: bool | None = False, **fields: Any) -> None:
        self.job, self.line = job, ProgressLine(progress)
        self.report = ""
        self.signal: int | None = None
        self.texts = {
            "archive": ffi.new("char[]", os.fsencode(fields.pop("archive", ""))),
            "command_line": ffi.new("char[]", os.fsencode(shlex.join(sys.orig_argv))),
        }
        self.handle = ffi.new_handle(self)
        own = {"group": launch().group, "stop": job.failure.stop, "observer": self.handle}
        self.campaign = ffi.new("AdabcoCampaign *", {**fields, **self.texts, **own, **CALLBACKS})

    def call(self, function: Callable[..., int], *arguments: Pointer) -> None:
        """Python sees a signal only when its own code runs. So a job that has no Python code runs
        in a thread, and Ctrl-C works however long its set-up takes."""
        statuses: list[int] = []

        def work() -> None:
            with one_at_a_time:
                statuses.append(function(*arguments, self.job.error))

        if getattr(running, "call", False):
            raise RuntimeError("a module cannot run another job")
        try:
            running.call = True
            with self.signals_handled():
                if self.job.descriptors or self.campaign.group:
                    work()
                else:
                    self.work_in_thread(work)
            self.line.clear()
            self.raise_signal()
            self.job.confirm(statuses[0])
        except BaseException as exception:
            setattr(exception, SHARED, True)
            raise
        finally:
            running.call = False

    def work_in_thread(self, work: Callable[[], None]) -> None:
        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        while worker.is_alive() and self.signal is None:
            worker.join(0.1)
        worker.join(SECONDS_TO_STOP)

    @contextlib.contextmanager
    def signals_handled(self) -> Iterator[None]:
        main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGUSR1) if main else ()
        previous = {number: signal.signal(number, self.request_stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler or signal.SIG_DFL)

    def request_stop(self, number: int, frame: object) -> None:
        """The runs save their state and stop. A second Ctrl-C also breaks into a module's code."""
        again, self.signal = self.signal == number == signal.SIGINT, number
        self.job.failure.stop[0] = 1
        if again:
            self.job.failure.keep(KeyboardInterrupt())
            raise KeyboardInterrupt

    def raise_signal(self) -> None:
        if self.signal == signal.SIGINT:
            raise KeyboardInterrupt
        if self.signal is not None:
            raise SystemExit(EXIT_RESUMABLE)

    def on_progress(self, progress: Pointer) -> None:
        self.line.show(progress)

    def on_notice(self, message: Pointer) -> None:
        self.line.clear()
        print(f"adabco: {text(message)}", file=sys.stderr, flush=True)

    def on_report(self, message: Pointer) -> None:
        self.report = text(message)

    def on_last_words(self, message: Pointer) -> None:
        if self.job.failure.exception is not None:
            traceback.print_exception(self.job.failure.exception)
        print(f"adabco: rank {launch().rank}: {text(message)}", file=sys.stderr, flush=True)


def callback(name: str) -> Pointer:
    def call(observer: Pointer, argument: Pointer) -> None:
        supervision = ffi.from_handle(observer)
        try:
            getattr(supervision, f"on_{name}")(argument)
        except BaseException as exception:
            supervision.job.failure.keep(exception)

    return ffi.callback(dict(ffi.typeof("AdabcoCampaign").fields)[name].type, call)


CALLBACKS = {name: callback(name) for name in ("progress", "notice", "report", "last_words")}
running = threading.local()


@atexit.register
def await_worker() -> None:
    """Libraries must not be unloaded under an interrupted job that is still setting up. After an
    unhandled Ctrl-C, Python ends by that signal, which unloads nothing."""
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        with one_at_a_time:
            pass
