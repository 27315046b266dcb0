"""What a learner is told about the losses."""
from typing import NamedTuple

from .library import Pointer, lib, non_negative


class Constants(NamedTuple):
    """Each holds for every round, and is None if it is not known."""

    loss_bound: float | None = None
    lipschitz: float | None = None
    smoothness: float | None = None
    strong_convexity: float | None = None


FLAGS = {
    "loss_bound": lib.ADABCO_LOSS_BOUND,
    "lipschitz": lib.ADABCO_LIPSCHITZ,
    "smoothness": lib.ADABCO_SMOOTHNESS,
    "strong_convexity": lib.ADABCO_CURVATURE,
}


def write_constants(target: Pointer, source: object) -> None:
    """Declares those attributes of the source that are not None."""
    for name, flag in FLAGS.items():
        if getattr(source, name) is not None:
            setattr(target, name, non_negative(name, getattr(source, name)))
            target.declared |= flag


def read_constants(source: Pointer) -> Constants:
    declared = source.declared
    return Constants(
        *[getattr(source, n) if declared & flag else None for n, flag in FLAGS.items()]
    )
