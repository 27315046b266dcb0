"""The C library, and the passing of numbers to and from it. Arrays always cross as copies."""
import math
import re
from pathlib import Path
from typing import Any

import cffi
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Pointer = Any  # a cffi object

DIRECTORY = Path(__file__).resolve().parent
INLINE_FUNCTION = re.compile(r"^static inline .*?^}$", re.M | re.S)

ffi: Any = cffi.FFI()
ffi.cdef(INLINE_FUNCTION.sub("", (DIRECTORY / "declarations.h").read_text()))

# Loaded privately, so that its HDF5 cannot stand in for that of h5py or netCDF4.
lib: Any = ffi.dlopen(str(DIRECTORY / "libadabco.so"), ffi.RTLD_LOCAL)

DOUBLES = ffi.typeof("double[]")


def text(pointer: Pointer) -> str:
    return ffi.string(pointer).decode(errors="replace")


def error_for(status: int, error: Pointer) -> Exception:
    kind = ValueError if status == lib.ADABCO_BAD_INPUT else RuntimeError
    return kind(text(error.message))


def read(pointer: Pointer, count: int) -> Array:
    values = np.empty(count)
    ffi.memmove(values, pointer, 8 * count)
    return values


def write(pointer: Pointer, values: Array) -> None:
    ffi.memmove(pointer, values, values.nbytes)


def address(values: Array) -> Pointer:
    """It keeps the array alive."""
    return ffi.from_buffer(DOUBLES, values)


def array(name: str, given: ArrayLike, *shape: int) -> Array:
    """A copy of finite real numbers, of exactly this shape."""
    try:
        values = np.asarray(given).astype(float, order="C", casting="same_kind")
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be real numbers, not {given!r:.80}") from None
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        raise ValueError(f"{name} has a masked value")
    if values.shape != shape:
        raise ValueError(f"{name} has the shape {values.shape}, and must have {shape}")
    if np.count_nonzero(np.isfinite(values)) < values.size:  # quicker than `all` on a few
        raise ValueError(f"{name} {'has' if shape else 'is'} {non_finite(values)}")
    return values


def non_finite(values: Array) -> str:
    return "NaN" if np.isnan(values).any() else "an infinite value"


def number(name: str, given: Any) -> float:
    if isinstance(given, float) and math.isfinite(given):
        return given
    return float(array(name, given))


def choice(name: str, given: str, choices: dict[str, int]) -> int:
    if given not in choices:
        raise ValueError(f"{name} is {given!r}, and must be one of {', '.join(choices)}")
    return choices[given]


def non_negative(name: str, given: Any) -> float:
    value = number(name, given)
    if value < 0:
        raise ValueError(f"{name} is {value}, and must not be negative")
    return value
