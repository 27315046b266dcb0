"""The hash of a module's source, which archives record as its revision."""
import hashlib
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .parameters import users_classes


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def source_of(function: FunctionType) -> str:
    try:
        return inspect.getsource(function)
    except OSError:  # typed at a prompt, so the compiled code is all that there is
        simple = (int, float, str, tuple)
        return repr(
            [
                (code.co_code, code.co_names, [c for c in code.co_consts if isinstance(c, simple)])
                for code in nested(function.__code__)
            ]
        )


def pieces(item: Any, home: str, seen: set[int]) -> Iterator[str]:
    """The text of a class or function, and of those in the same file that it names."""
    item = getattr(item, "__func__", getattr(item, "fget", item))
    if id(item) in seen:
        return
    seen.add(id(item))
    if isinstance(item, type):
        for cls in users_classes(item):
            for name, member in vars(cls).items():
                if isinstance(member, (int, float, str, tuple)) and not name.startswith("__"):
                    yield f"{name} = {member!r}"
                elif isinstance(member, (FunctionType, staticmethod, classmethod, property)):
                    yield from pieces(member, cls.__module__, seen)
    elif isinstance(item, FunctionType):
        yield source_of(item)
        for name in (name for code in nested(item.__code__) for name in code.co_names):
            named = item.__globals__.get(name)
            if isinstance(named, (type, FunctionType)) and named.__module__ == home:
                yield from pieces(named, home, seen)


def source_hash(module: type) -> int:
    text = "\n".join(pieces(module, module.__module__, set()))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big")
