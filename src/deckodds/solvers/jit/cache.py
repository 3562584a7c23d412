"""Machine code on disk. It is named by a digest of all that it was compiled from, so it is never stale."""

import os
from collections.abc import Container, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_COMPILER = ("functions.py", "compiling.py", "indexing.py", "integers.py", "packing.py")
_SEAL_BYTES = sha256().digest_size


class Stored:
    """The file of one function. Failing to read or write it costs only the time to compile again."""

    def __init__(self, function: Any, compiled: Container[Any], settings: object) -> None:
        compiler = [_digest_of(Path(__file__).with_name(name)) for name in _COMPILER]
        ingredients = [settings, compiler, *_ingredients(function, compiled, set())]
        self._name = f"{function.__name__}-{sha256(repr(ingredients).encode()).hexdigest()[:24]}.kernel"
        self._home = Path(function.__code__.co_filename).with_name("__pycache__")

    def _files(self) -> Iterator[Path]:
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen, self._name)
        yield self._home / self._name
        from platformdirs import user_cache_path

        yield user_cache_path("deckodds") / self._name

    def read(self) -> bytes | None:
        for file in self._files():
            with suppress(OSError):
                stored = file.read_bytes()
                if sha256(stored[_SEAL_BYTES:]).digest() == stored[:_SEAL_BYTES]:
                    return stored[_SEAL_BYTES:]
        return None

    def write(self, code: bytes) -> bool:
        for file in self._files():
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(sha256(code).digest() + code)
                return True
        return False


def _ingredients(function: Any, compiled: Container[Any], seen: set[Any]) -> Iterator[object]:
    """The files of a function and of those that it calls, and the constants that they read."""
    seen.add(function)
    yield _digest_of(function.__code__.co_filename), function.__defaults__
    names = sorted(set(_names(function.__code__)))
    modules = [value for name in names if isinstance(value := function.__globals__.get(name), ModuleType)]
    for scope in (function.__globals__, *map(vars, modules)):
        for value in (scope[name] for name in names if name in scope):
            if type(value) is not FunctionType or value not in compiled:
                yield _constant(value)
            elif value not in seen:
                yield from _ingredients(value, compiled, seen)


@cache
def _digest_of(file: str | Path) -> bytes:
    return sha256(Path(file).read_bytes()).digest()


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _constant(value: Any) -> object:
    """What Numba builds into the code for a global value, in a form whose `repr` is the same in every run."""
    if isinstance(value, tuple):
        return [_constant(item) for item in value]
    if isinstance(value, EnumType):
        return list(value)
    if isinstance(value, type):
        return value, getattr(value, "_fields", None)
    if type(value).__module__ == "numpy" and hasattr(value, "dtype"):
        return value.dtype, value.tolist()
    return value if isinstance(value, int | float | str | bytes) else None
