"""Saves and restores a module's attributes. The library needs the same sizes every time."""
import itertools
from types import NoneType
from typing import Any

import numpy as np

from ..library import Pointer, ffi, lib
from ..views.scope import View

SCALARS = (NoneType, bool, int, float, np.float64, np.int64, np.bool_)
SCALAR = np.dtype([("type", np.int64), ("whole", np.int64), ("real", np.float64)])


def form(value: Any) -> object:
    """What must stay the same for an attribute to be saved; None if it never can be."""
    if type(value) in SCALARS:
        return SCALAR if type(value) is not int or abs(value) < 2**63 else None
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.itemsize <= 8:
        return value.shape, value.dtype
    if isinstance(value, (list, tuple)) and value and all(isinstance(v, View) for v in value):
        return list(value)
    return [value] if isinstance(value, (View, str)) else None


def forms(instance: object) -> dict[str, object]:
    """Arrays are restored one by one, so those that share memory cannot be."""
    found = {name: form(value) for name, value in vars(instance).items()}
    arrays = [name for name, value in vars(instance).items() if type(value) is np.ndarray]
    for first, second in itertools.combinations(arrays, 2):
        if np.may_share_memory(getattr(instance, first), getattr(instance, second)):
            found[first] = None
    return found


def packed(value: Any) -> np.ndarray:
    if type(value) is np.ndarray:
        return value.copy(order="C")
    real = isinstance(value, float)
    whole = 0 if real or value is None else int(value)
    return np.array((SCALARS.index(type(value)), whole, value if real else 0), SCALAR)


def unpacked(stored: np.ndarray) -> Any:
    kind: Any = SCALARS[int(stored["type"])]
    if kind is NoneType:
        return None
    return kind(stored["real" if issubclass(kind, float) else "whole"])


def visit(instance: object, expected: dict[str, object], snapshot: Pointer) -> None:
    """`expected` are the forms that the attributes had after `create`."""
    if None in expected.values() or forms(instance) != expected:
        lib.adabco_cannot_keep(snapshot)
        return
    for name, value in list(vars(instance).items()):
        if isinstance(expected[name], list):  # text, or objects that the library saves itself
            continue
        stored = packed(value)
        if stored.size:
            lib.adabco_keep(snapshot, ffi.from_buffer(stored), stored.nbytes)
        if lib.adabco_restoring(snapshot):
            setattr(instance, name, stored if type(value) is np.ndarray else unpacked(stored))
