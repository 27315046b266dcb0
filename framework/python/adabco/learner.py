"""A learner for callers who own the loop."""
import copy
import threading
import weakref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .constants import Constants, write_constants
from .job import Job, Modules
from .library import Array, Pointer, address, array, ffi, lib, read, text

ENDLESS = 10**12  # the most rounds that a job may have

# The library saves a learner only between rounds. So that it can be pickled in an open round too, a
# state is saved this often, and the feedback since then is kept to be told again.
ROUNDS_BETWEEN_SAVES = 1024
MOST_NUMBERS_KEPT = 1 << 22

empty, memmove = np.empty, ffi.memmove
c_ask, c_tell, NULL = lib.adabco_learner_ask, lib.adabco_learner_tell, ffi.NULL


def destroy(learner: Pointer, *needed_until_then: object) -> None:
    lib.adabco_learner_destroy(learner)


class Learner:
    """`ask` gives a point to play, and `tell` takes its loss.

    The keyword arguments are a job's keys, such as `domain`, `algorithm`, `barrier`, `start` and
    `seed`, and whichever constants of the losses are known. Without `rounds` the learner goes on
    for ever, which needs an algorithm that does not depend on the horizon.
    """

    def __init__(
        self,
        *,
        rounds: int | None = None,
        loss_bound: float | None = None,
        lipschitz: float | None = None,
        smoothness: float | None = None,
        strong_convexity: float | None = None,
        modules: Modules = (),
        **keys: Any,
    ) -> None:
        constants = Constants(loss_bound, lipschitz, smoothness, strong_convexity)
        modules = tuple(modules)
        self._arguments = {"rounds": rounds, "modules": modules, **constants._asdict()}
        self._arguments.update(copy.deepcopy(keys))
        self._lock = threading.Lock()
        self._job = job = Job({**keys, "rounds": ENDLESS if rounds is None else rounds}, modules)
        declared, made = ffi.new("AdabcoConstants *"), ffi.new("AdabcoLearner **")
        write_constants(declared, constants)
        c_job = job.create()
        status = lib.adabco_learner_create(c_job, declared, NULL, made, job.error)
        self._learner, self._error = made[0], job.error
        weakref.finalize(self, destroy, self._learner, c_job, job).atexit = False
        job.confirm(status)
        if rounds is None and lib.adabco_learner_needs_horizon(self._learner):
            raise ValueError("rounds: this algorithm sets its steps from the horizon, so give one")
        self.rounds = rounds
        self.round = 0  # rounds finished
        self._dim: int = lib.adabco_learner_dim(self._learner)
        self._feedback = lib.adabco_learner_feedback(self._learner)
        self._one_value = self._feedback == lib.ADABCO_ONE_VALUE
        self._query, self._value = ffi.new("AdabcoQuery *"), ffi.new("double *")
        self._asked = self._open = False  # by the caller; in the library, perhaps only to find x
        self._last_x: Array | None = None
        self._last_report: dict[str, float] = {}
        self._saved: bytes | None = None
        self._told: list[float | Array] = []
        kept_each = self._dim if self.wants_gradient else 1
        self._save_every = min(ROUNDS_BETWEEN_SAVES, 1 + MOST_NUMBERS_KEPT // kept_each)

    @property
    def dim(self) -> int:
        return self._dim

    @property
    def wants_gradient(self) -> bool:
        """Whether `tell` takes the gradient at the point, and not its loss."""
        return bool(self._feedback == lib.ADABCO_GRADIENT)

    def ask(self) -> Array:
        """The point to play. An algorithm that plays several in a round gives one in each row.

        Until `tell`, it gives the same point again.
        """
        with self._lock:
            if not self._open:
                self._begin()
            self._asked = True
            query, dim = self._query, self._dim
            if self._one_value or self.wants_gradient:
                y = empty(dim)
                memmove(y, query.y, 8 * dim)
                return y
            if query.second_y:
                pair = empty((2, dim))
                memmove(pair, query.y, 8 * dim)
                memmove(pair[1], query.second_y, 8 * dim)
                return pair
            return read(query.y, query.count * dim).reshape(-1, dim)

    def _begin(self) -> None:
        status = c_ask(self._learner, NULL, self._query, self._error)
        if status:
            self._job.confirm(status)
        self._open = True
        if self.round + 1 == self.rounds:
            self._last_x = read(self._query.x, self._dim)

    def tell(self, feedback: float | ArrayLike) -> None:
        """Ends the round with the loss of each point, or with the gradient.

        After a ValueError the round is still open.
        """
        with self._lock:
            if not self._asked:
                raise ValueError("no round is open: ask before telling")
            if self._one_value and isinstance(feedback, float):
                told: float | Array = feedback
                pointer = self._value
                pointer[0] = feedback
            else:
                told = array("the feedback", feedback, *self._feedback_shape())
                pointer = address(told)
            status = c_tell(self._learner, pointer, self._error)
            if status:
                self._open = self._asked = lib.adabco_learner_awaits_feedback(self._learner)
                self._job.confirm(lib.ADABCO_BAD_INPUT if self._open else status)
            self._open = self._asked = False
            self.round += 1
            self._told.append(told)
            if self.round % self._save_every == 0:
                self._save()

    def _feedback_shape(self) -> tuple[int, ...]:
        if self._one_value:
            return ()
        return (self._dim if self.wants_gradient else self._query.count,)

    @property
    def x(self) -> Array:
        """The iterate: the learner's own estimate of the best point, about which it explores."""
        with self._lock:
            if self._last_x is not None:
                return self._last_x.copy()
            if not self._open:
                self._last_report = self._report()
                self._begin()
            return read(self._query.x, self._dim)

    def report(self) -> dict[str, float]:
        """Between rounds: eta, delta, the certificate `bound` and the algorithm's own columns."""
        with self._lock:
            return dict(self._last_report) if self._open and not self._asked else self._report()

    def _report(self) -> dict[str, float]:
        report, count = ffi.new("AdabcoReport *"), ffi.new("size_t *")
        self._job.confirm(lib.adabco_learner_report(self._learner, report, self._error))
        columns = lib.adabco_learner_columns(self._learner, count)
        own = {text(columns[k].name): columns[k].value[0] for k in range(count[0])}
        return {"eta": report.eta, "delta": report.delta, "bound": report.bound, **own}

    def _save(self) -> None:
        """An algorithm that cannot save its state keeps all of its feedback instead."""
        size = lib.adabco_learner_save(self._learner, NULL, 0)
        saved = bytearray(size)
        if size and lib.adabco_learner_save(self._learner, ffi.from_buffer(saved), size) == size:
            self._saved, self._told = bytes(saved), []
        self._job.failure.raise_again()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            if not self._open:
                self._save()
            return {
                "arguments": self._arguments,
                "saved": self._saved,
                "saved_round": self.round - len(self._told),
                "told": list(self._told),
                "asked": read(self._query.y, self._dim) if self._asked else None,
                "last_x": self._last_x,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Learner.__init__(self, **state["arguments"])
        saved = self._saved = state["saved"]
        if saved is not None:
            status = lib.adabco_learner_restore(self._learner, saved, len(saved), self._error)
            self._job.confirm(status)
            self.round = state["saved_round"]
        for feedback in state["told"]:
            self.ask()
            self.tell(feedback)
        self._last_x = state["last_x"]
        if state["asked"] is not None:
            point = np.atleast_2d(self.ask())[0]
            if not np.allclose(point, state["asked"], rtol=1e-9, atol=1e-9 * np.abs(point).max()):
                raise ValueError(
                    "this learner asks for another point than the one that was pickled"
                )
