"""The hash of a module's source and of the values that it reads, which is its revision."""
import dis
import functools
import hashlib
import inspect
import linecache
import os
import sys
import sysconfig
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..library import DIRECTORY
from .parameters import users_classes

LIBRARIES = (DIRECTORY, Path(sysconfig.get_path("stdlib")).resolve())
GROWING = ("append", "extend", "setdefault")
WRAPPED = ("__func__", "__wrapped__", "fget", "func")  # where decorators keep their function


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@functools.lru_cache(maxsize=16)
def compiled(text: str) -> list[CodeType]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return list(nested(compile(text, "", "exec", dont_inherit=True)))
        except SyntaxError:
            return []


def source_of(code: CodeType) -> str | None:
    """None for code typed at a prompt, or whose file has been edited since it was imported."""
    linecache.checkcache(code.co_filename)
    current = code in compiled("".join(linecache.getlines(code.co_filename)))
    return inspect.getsource(code) if current else None


def written(function: FunctionType) -> set[str]:
    """The outer variables that a function assigns or appends to, such as a count of its calls."""
    steps = [step for code in nested(function.__code__) for step in dis.get_instructions(code)]
    return {
        step.argval
        for step, after in zip(steps, steps[1:])
        if step.opname in ("STORE_GLOBAL", "STORE_DEREF")
        or (after.opname in ("LOAD_METHOD", "LOAD_ATTR") and after.argval in GROWING)
        if isinstance(step.argval, str)
    }


@functools.cache
def is_installed(file: str) -> bool:
    path = Path(file).resolve()
    return (
        file.startswith("<frozen")
        or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        or any(map(path.is_relative_to, LIBRARIES))
    )


class Fingerprint:
    """Nothing in it may depend on the process, as addresses and the order of a set do."""

    def __init__(self, package: str) -> None:
        self.package = package  # the module's own, which counts even if it is installed
        self.hash = hashlib.sha256()
        self.seen: dict[int, tuple[int, object]] = {}

    def is_users(self, module_name: str | None) -> bool:
        name = module_name or "builtins"
        file = getattr(sys.modules.get(name), "__file__", None)
        if name.partition(".")[0] in (self.package, "__main__"):
            return True
        return not is_installed(file) if file else name not in sys.modules

    def of(self, item: object) -> int:
        self.add(item)
        return int.from_bytes(self.hash.digest()[:4], "big")

    def note(self, text: str) -> None:
        self.hash.update(text.encode(errors="backslashreplace") + b"\n")

    def add(self, item: Any) -> None:
        if item is None or isinstance(item, (int, float, complex, str, bytes, range, np.generic)):
            self.note(str(item) if isinstance(item, (np.generic, float)) else repr(item))
        elif isinstance(item, os.PathLike):
            self.add(os.fspath(item))
        elif isinstance(item, (set, frozenset)):
            self.add(sorted(Fingerprint(self.package).of(each) for each in item))
        elif isinstance(item, tuple):
            self.add(list(item))
        elif id(item) in self.seen:
            self.note(f"object {self.seen[id(item)][0]} again")
        else:
            self.seen[id(item)] = len(self.seen), item  # kept, so that its id is not reused
            self.add_object(item)

    def add_object(self, item: Any) -> None:
        if isinstance(item, type):
            if self.is_users(item.__module__):
                self.add_class(item)
        elif isinstance(item, FunctionType) and self.is_users(item.__globals__.get("__name__")):
            self.add_function(item)
        elif isinstance(item, CodeType):
            self.add([item.co_code, item.co_names, item.co_consts])
        elif isinstance(item, (list, Mapping)):
            self.note(f"{len(item)} items")
            for each in item.items() if isinstance(item, Mapping) else item:
                self.add(each)
        elif hasattr(type(item), "tocoo"):  # one of SciPy's sparse matrices
            entries = item.tocoo()
            self.add([entries.shape, entries.row, entries.col, entries.data])
        elif hasattr(type(item), "__array__"):
            values = np.asarray(item)
            self.note(f"{values.shape} {values.dtype}")
            if values.dtype.hasobject:
                self.add(values.tolist())
            else:
                self.hash.update(np.ascontiguousarray(values).ravel().view(np.uint8).data)
        elif isinstance(item, MethodType):
            self.add([item.__func__, item.__self__])
        elif isinstance(item, functools.partial):
            self.add([item.func, item.args, item.keywords])
        elif not isinstance(item, ModuleType):
            self.add_instance(item)

    def add_instance(self, item: Any) -> None:
        if self.is_users(type(item).__module__):
            self.add([type(item), getattr(item, "__dict__", None)])
        else:
            self.add([getattr(item, name, None) for name in ("__name__", *WRAPPED)])

    def add_class(self, item: type) -> None:
        members = [pair for cls in users_classes(item) for pair in vars(cls).items()]
        methods = [member for _, member in members if isinstance(member, FunctionType)]
        state = {name for method in methods for name in written(method)}
        for name, member in members:
            if isinstance(member, FunctionType) or not (name.startswith("__") or name in state):
                self.add([name, member])

    def add_function(self, function: FunctionType) -> None:
        code, state = function.__code__, written(function)
        self.add([source_of(code) or code, function.__defaults__, function.__kwdefaults__])
        steps = [step for each in nested(code) for step in dis.get_instructions(each)]
        outer = {s.argval for s in steps if s.opname == "LOAD_GLOBAL"} & function.__globals__.keys()
        variables = {name: function.__globals__[name] for name in sorted(outer)}
        variables.update(zip(code.co_freevars, map(contents, function.__closure__ or ())))
        attributes = sorted({name for each in nested(code) for name in each.co_names})
        for name, value in variables.items():
            if isinstance(value, ModuleType):
                self.add_attributes(value, attributes)
            elif name not in state:
                self.add(value)

    def add_attributes(self, module: ModuleType, names: list[str]) -> None:
        if self.is_users(module.__name__):
            self.add([vars(module)[name] for name in names if name in vars(module)])


def contents(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # the variable has no value yet
        return None


def source_hash(module: type) -> int:
    return Fingerprint(module.__module__.partition(".")[0]).of(module)
