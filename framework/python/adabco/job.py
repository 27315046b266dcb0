"""A job in the library, with the Python modules that it names."""
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .library import Pointer, error_for, ffi, lib
from .modules.descriptor import Descriptor, Failure
from .modules.module import Module

JobSource = Mapping[str, Any] | str | os.PathLike[str]
Modules = Iterable[type[Module]]

PLUGIN_LISTS = {
    "domains": "AdabcoDomain",
    "barriers": "AdabcoBarrier",
    "losses": "AdabcoLoss",
    "algorithms": "AdabcoAlgorithm",
}


class Job:
    """It must outlive whatever is made from it."""

    def __init__(self, source: JobSource, modules: Modules = ()) -> None:
        self.failure = Failure()
        self.error = ffi.new("AdabcoError *")
        self.descriptors: dict[type[Module], list[Descriptor]] = {}
        for module in modules:
            self.add(module)
        keys = source.items() if isinstance(source, Mapping) else ()
        self.settings = [self.setting(key, value) for key, value in keys]
        self.file = None if isinstance(source, Mapping) else os.fsencode(source)
        self.lists = {field: self.listed(c_type) for field, c_type in PLUGIN_LISTS.items()}
        self.plugin = ffi.new("AdabcoPlugin *", {"version": lib.PLUGIN_VERSION, **self.lists})

    def create(self) -> Pointer:
        pointer = ffi.gc(lib.adabco_job_create(), lib.adabco_job_destroy)
        if not pointer:
            raise MemoryError
        self.confirm(lib.adabco_job_add_modules(pointer, self.plugin, self.error))
        if self.file is not None:
            self.confirm(lib.adabco_job_read(pointer, self.file, self.error))
        for setting in self.settings:
            self.confirm(lib.adabco_job_set(pointer, setting, self.error))
        return pointer

    def setting(self, key: str, value: object) -> Pointer:
        text = json.dumps(value, default=self.plain, ensure_ascii=False)
        return ffi.new("char[]", os.fsencode(f"{key}={text}"))

    def plain(self, value: object) -> object:
        """What stands in a job for a value that JSON lacks."""
        if isinstance(value, type):
            return self.add(value)
        if isinstance(value, os.PathLike):
            return os.path.abspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        if np.ma.is_masked(value):
            raise ValueError("a job cannot hold a masked value")
        if isinstance(value, range) or hasattr(value, "__array__"):
            return np.asarray(value).tolist()
        raise ValueError(f"a job holds numbers, text, lists, dicts and classes, not {value!r:.80}")

    def add(self, module: type) -> str:
        if not (isinstance(module, type) and issubclass(module, Module)):
            raise ValueError(f"{module!r} is not a subclass of Loss, Barrier, Body or Algorithm")
        if module not in self.descriptors:
            self.descriptors[module] = module._descriptors(self.failure)
        return module.name

    def listed(self, c_type: str) -> Pointer:
        every = [each for descriptors in self.descriptors.values() for each in descriptors]
        chosen = [each.pointer for each in every if each.c_type == c_type]
        return ffi.new(f"{c_type} *[]", [*chosen, ffi.NULL])

    def confirm(self, status: int) -> None:
        """Raises what a module's code raised during a call, or else the call's own error."""
        self.failure.raise_again()
        if status != lib.ADABCO_OK:
            raise error_for(status, self.error)
