"""A line that shows how far a campaign is, in a terminal or a notebook."""
import sys
import time

from .library import Pointer

SECONDS_BETWEEN_LINES = 0.3


class ProgressLine:
    def __init__(self, wanted: bool | None) -> None:
        watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.wanted = watched if wanted is None else wanted
        self.start = self.shown = time.monotonic()
        self.width = 0

    def show(self, progress: Pointer) -> None:
        now = time.monotonic()
        if self.wanted and progress.earned > 0 and now - self.shown >= SECONDS_BETWEEN_LINES:
            left = (now - self.start) * max(0, 1 - progress.done) / progress.earned
            ended = f"{progress.runs_ended} of {progress.runs} runs ended"
            self.write(f"{int(100 * progress.done)}% done, {ended}, {left:.0f} s left")
            self.shown = now

    def write(self, line: str, end: str = "") -> None:
        print(f"\r{line:{self.width}}", end=end, file=sys.stderr, flush=True)
        self.width = len(line)

    def clear(self) -> None:
        if self.width:
            self.write("", end="\r")
