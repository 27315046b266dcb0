"""A class's annotated attributes as a parameter table."""
import json
import math
import os
import typing
from collections.abc import Callable
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

import numpy as np

from ..library import Pointer, ffi, lib, read

SET_BY_THE_RUN = ("body", "rounds", "seed", "replicate")


class Parameter(NamedTuple):
    name: str
    c_type: int
    read: Callable[[Pointer], Any]
    fallback: str | None  # as YAML


def read_text(value: Pointer) -> str | None:
    return os.fsdecode(ffi.string(value.text)) if value.text else None


def read_path(value: Pointer) -> Path | None:
    return Path(os.fsdecode(ffi.string(value.text))) if value.text else None


def read_vector(value: Pointer) -> np.ndarray | None:
    return read(value.vector.values, value.vector.count) if value.vector.count else None


TYPES: dict[object, tuple[int, Callable[[Pointer], Any]]] = {
    float: (lib.ADABCO_REAL, lambda value: None if math.isnan(value.real) else value.real),
    int: (lib.ADABCO_COUNT, lambda value: value.count),
    bool: (lib.ADABCO_FLAG, lambda value: bool(value.flag)),
    str: (lib.ADABCO_TEXT, read_text),
    Path: (lib.ADABCO_PATH, read_path),
    np.ndarray: (lib.ADABCO_VECTOR, read_vector),
}


def users_classes(module: type) -> list[type]:
    """The class and its bases, without this package's."""
    ours = __name__.partition(".")[0]
    return [cls for cls in module.__mro__[:-1] if cls.__module__.partition(".")[0] != ours]


def parameter(module: type, name: str, annotation: object) -> Parameter:
    if name in SET_BY_THE_RUN:
        raise ValueError(f"{module.__name__}.{name}: the run sets `{name}`, so rename this key")
    options = [each for each in typing.get_args(annotation) if each is not NoneType]
    if len(options) == 1 and NoneType in typing.get_args(annotation):
        annotation = options[0]
    kind = TYPES.get(typing.get_origin(annotation) or annotation)
    if kind is None:
        raise ValueError(
            f"{module.__name__}.{name}: a key is a float, int, bool, str, Path or numpy.ndarray"
        )
    default = getattr(module, name)
    plain = os.fspath(default) if isinstance(default, os.PathLike) else np.asarray(default).tolist()
    return Parameter(
        name, *kind, None if default is None else json.dumps(plain, ensure_ascii=False)
    )


def parameters(module: type) -> list[Parameter]:
    """An annotation without a value declares no key."""
    hints = typing.get_type_hints(module)
    classes = reversed(users_classes(module))
    names = dict.fromkeys(name for cls in classes for name in vars(cls).get("__annotations__", ()))
    return [
        parameter(module, name, hints[name])
        for name in names
        if name != "name"
        and hasattr(module, name)
        and typing.get_origin(hints[name]) is not typing.ClassVar
    ]
