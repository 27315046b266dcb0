"""Minimises a function from its values alone, with SciPy's conventions."""
import contextlib
import inspect
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .learner import Learner
from .library import number
from .region import domain_of

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

DEFAULT_ROUNDS = 10_000


def start_learner(x0: ArrayLike | None, keys: dict[str, Any]) -> Learner:
    if x0 is not None:
        try:
            return Learner(start=np.ravel(x0), **keys)
        except ValueError as error:
            if not str(error).startswith("start:"):  # SciPy's x0 need not be interior
                raise
    return Learner(**keys)


def observer(callback: Callable[..., object], learner: Learner) -> Callable[[], object]:
    """SciPy has two kinds of callback, which it tells apart by the parameter's name."""
    from scipy.optimize import OptimizeResult

    with contextlib.suppress(ValueError):  # some built-in functions have no signature
        if "intermediate_result" in inspect.signature(callback).parameters:
            return lambda: callback(
                intermediate_result=OptimizeResult(x=learner.x, nit=learner.round)
            )
    return lambda: callback(learner.x)


def minimize(
    fun: Callable[..., Any],
    x0: ArrayLike | None = None,
    args: Any = (),
    *,
    bounds: Any = None,
    constraints: Any = (),
    rounds: int | None = None,
    maxiter: int | None = None,
    jac: Callable[..., Any] | None = None,
    callback: Callable[..., object] | None = None,
    hess: object = None,
    hessp: object = None,
    tol: float | None = None,
    disp: object = False,
    **keys: Any,
) -> "OptimizeResult":
    """Minimises a convex function, which may be noisy, in a given number of rounds.

    The region is either a `domain` or SciPy's `bounds` and linear `constraints`, and `fun` is never
    called outside it. The search starts at x0 if that is strictly inside, and else at the centre.
    Other keyword arguments go to the Learner. It also serves as the `method` of
    scipy.optimize.minimize, whose `maxiter` is then the number of rounds. Every round is played, so
    `tol` has no effect, and nor have `hess`, `hessp` and `disp`.
    """
    from scipy.optimize import OptimizeResult

    args = args if isinstance(args, tuple) else (args,)
    with tempfile.TemporaryDirectory() as folder:
        if bounds is not None or constraints or "domain" not in keys:
            if "domain" in keys:
                raise ValueError("give either a domain, or bounds and constraints")
            keys["domain"] = domain_of(x0, bounds, constraints, Path(folder, "constraints.h5"))
        budget = next(each for each in (rounds, maxiter, DEFAULT_ROUNDS) if each is not None)
        learner = start_learner(x0, {**keys, "rounds": budget})
    if x0 is not None and np.ndim(x0) and np.size(x0) != learner.dim:
        raise ValueError(f"x0 has {np.size(x0)} coordinates, and the domain has {learner.dim}")
    if learner.wants_gradient and not callable(jac):
        raise ValueError("this algorithm needs the gradient: give jac")
    observe, calls, stopped = observer(callback, learner) if callback else None, 0, False

    def evaluate(point: np.ndarray) -> float:
        nonlocal calls
        calls += 1
        value = fun(point, *args)
        return number("the value of fun", value if isinstance(value, float) else np.squeeze(value))

    gradient = jac if learner.wants_gradient else None
    while learner.round < budget and not stopped:
        y = learner.ask()
        if gradient:
            learner.tell(gradient(y, *args))
        else:
            learner.tell(evaluate(y) if y.ndim == 1 else [evaluate(point) for point in y])
        try:
            if observe:
                observe()
        except StopIteration:
            stopped = True
    return OptimizeResult(
        x=learner.x,
        fun=evaluate(learner.x),
        nit=learner.round,
        nfev=calls,
        success=not stopped,
        status=99 if stopped else 0,
        message="The callback raised StopIteration." if stopped else "All rounds were played.",
    )
