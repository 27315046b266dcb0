"""What losses, barriers, bodies and algorithms have in common."""
import re
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..views.body import BodyView
from ..views.scope import Scope

if TYPE_CHECKING:
    from .descriptor import Descriptor, Failure


class Module:
    """An annotated class attribute is a key of the job, and its value is the default.

    Each run makes an instance, sets the keys, and calls `create`.
    """

    name: ClassVar[str]  # the `kind` in a job; by default MyLoss is my-loss

    body: BodyView
    rounds: int
    seed: int
    replicate: int
    _scope: Scope

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", cls.__name__).lower()

    def create(self) -> None:
        """Prepares for a run."""

    def random(self, *position: int) -> np.random.Generator:
        """Random numbers that depend only on the seed, the replicate and a position such as the
        round. So they are the same on every rank and after a resume."""
        name = self.name.encode()
        key = [self.seed, self.replicate, len(position), *position, len(name), *name]
        return np.random.default_rng(key)

    @classmethod
    def _descriptors(cls, failure: "Failure") -> list["Descriptor"]:
        raise ValueError(f"{cls.__name__} must derive from Loss, Barrier, Body or Algorithm")
