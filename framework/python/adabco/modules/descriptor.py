"""A Python class as a C descriptor, and the calls that come back from the library."""
import functools
import inspect
from collections.abc import Callable
from typing import Any

from ..library import Pointer, ffi, lib
from ..views.body import BodyView
from ..views.scope import Scope
from . import checkpoint
from .module import Module
from .parameters import parameters
from .source import source_hash

STATE = ffi.typeof("ModuleState *")


class Failure:
    """The first exception that a job's modules raised. It also asks a campaign to stop."""

    def __init__(self) -> None:
        self.exception: BaseException | None = None
        self.stop = ffi.new("int *")

    def keep(self, exception: BaseException) -> None:
        if self.exception is None:
            self.exception = exception
        self.stop[0] = 1

    def raise_again(self) -> None:
        exception, self.exception = self.exception, None
        if exception is not None:
            raise exception


class Instance:
    """A module at work in one run. Subclasses have the operations of the C descriptor."""

    def __init__(self, descriptor: "Descriptor", state: Pointer) -> None:
        self.descriptor, self.state = descriptor, state
        self.handle = ffi.new_handle(self)
        self.scope = Scope(descriptor.failure.raise_again)
        self.user: Any = None
        self.forms: dict[str, object] = {}

    def instantiate(self) -> Any:
        user = self.descriptor.module()
        for k, parameter in enumerate(self.descriptor.parameters):
            setattr(user, parameter.name, parameter.read(self.state.parameters[k]))
        return user

    def join_run(self) -> None:
        """Makes the user's object, as it is when its `create` begins."""
        context, self.user = self.scope.context, self.instantiate()
        self.user._scope, self.user.body = self.scope, BodyView(self.scope)
        for name in ("rounds", "seed", "replicate"):
            setattr(self.user, name, getattr(context, name))
        self.dim: int = context.body.dim

    def keep(self, snapshot: Pointer) -> None:
        checkpoint.visit(self.user, self.forms, snapshot)

    def label(self, method: str) -> str:
        return f"{self.descriptor.module.__name__}.{method}"


class Descriptor:
    def __init__(
        self,
        module: type[Module],
        failure: Failure,
        c_type: str,
        adapter: type[Instance],
        operations: list[str],
    ) -> None:
        self.module, self.failure, self.c_type, self.adapter = module, failure, c_type, adapter
        self.parameters = parameters(module)
        self.instances: set[Instance] = set()
        self.owned: list[Pointer] = []
        self.pointer = ffi.new(f"{c_type} *")
        self.describe(self.pointer.module)
        for name in operations:
            setattr(self.pointer, name, operation(c_type, name, getattr(adapter, name)))

    def own(self, pointer: Pointer) -> Pointer:
        self.owned.append(pointer)
        return pointer

    def text(self, value: str | None) -> Pointer:
        return ffi.NULL if value is None else self.own(ffi.new("char[]", value.encode()))

    def describe(self, module: Pointer) -> None:
        count = len(self.parameters)
        table = module.parameters = self.own(ffi.new("AdabcoParameter[]", count + 1))
        for k, parameter in enumerate(self.parameters):
            table[k].name = table[k].help = self.text(parameter.name)
            table[k].type, table[k].fallback = parameter.c_type, self.text(parameter.fallback)
            table[k].offset = ffi.offsetof("ModuleState", "parameters", k)
        state = module.initial_state = self.own(ffi.new(STATE, {"parameters": count}))
        state.descriptor = self.own(ffi.new_handle(self))
        module.state_size = ffi.offsetof("ModuleState", "parameters", count)
        module.name = self.text(self.module.name)
        module.summary = self.text((inspect.getdoc(self.module) or "").partition("\n")[0])
        module.revision = source_hash(self.module)
        module.visit, module.destroy = visit, destroy


def require(module: type, base: type, *methods: str) -> None:
    for method in methods:
        if not defines(module, base, method):
            raise ValueError(f"{module.__name__} lacks the required method `{method}`")


def defines(module: type, base: type, method: str) -> bool:
    return getattr(module, method) is not getattr(base, method)


def instance_of(pointer: Pointer) -> Instance:
    state = ffi.cast(STATE, pointer)
    if state.instance:
        return ffi.from_handle(state.instance)
    descriptor = ffi.from_handle(state.descriptor)
    instance = descriptor.adapter(descriptor, state)
    descriptor.instances.add(instance)
    state.instance = instance.handle
    return instance


@functools.cache
def operation(c_type: str, name: str, method: Callable[..., int | None]) -> Pointer:
    """The C function that calls a method of an Instance, and turns an exception into a status."""

    def call(context: Pointer, state: Pointer, *arguments: Pointer) -> int:
        instance = instance_of(state)
        scope, failure = instance.scope, instance.descriptor.failure
        if failure.exception is None:
            outer, scope.current = scope.current, context
            try:
                return method(instance, *arguments) or 0
            except BaseException as exception:
                failure.keep(exception)
            finally:
                scope.current = outer
        message = f"{type(failure.exception).__name__}: {failure.exception}"
        lib.adabco_set_message(context, b"%s", ffi.new("char[]", message.encode(errors="replace")))
        return lib.ADABCO_FAILED

    signature = dict(ffi.typeof(c_type).fields)[name].type
    return ffi.callback(signature, call, error=lib.ADABCO_FAILED)


@ffi.callback("void(void *, AdabcoSnapshot *)")
def visit(state: Pointer, snapshot: Pointer) -> None:
    instance = instance_of(state)
    try:
        instance.keep(snapshot)
    except BaseException as exception:
        lib.adabco_cannot_keep(snapshot)
        instance.descriptor.failure.keep(exception)


@ffi.callback("void(void *)")
def destroy(pointer: Pointer) -> None:
    instance = instance_of(pointer)
    instance.state.instance = ffi.NULL
    instance.descriptor.instances.remove(instance)
    instance.user = instance.handle = None
