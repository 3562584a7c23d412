"""Functions that run as machine code. They take integers, arrays and named tuples of those."""

import ctypes
from collections.abc import Callable, Mapping
from functools import cache, partial, update_wrapper
from typing import Any, TypeVar

import llvmlite.binding as llvm

from deckodds.limits import Progress
from deckodds.solvers.jit.cache import Stored

Function = TypeVar("Function", bound=Callable[..., Any])

ENTRY = "entry"
"""The name of a function in its machine code. It takes one array of integers, and returns an integer."""
MARKED: set[Any] = set()
"""The functions that may be compiled."""

_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.POINTER(ctypes.c_int64))
_Start = ctypes.c_char * 0


def inner(function: Function) -> Function:
    """Marks a function that only compiled code calls."""
    MARKED.add(function)
    return function


def outer(function: Function) -> Function:
    """Marks a function that Python calls, once its `Kernel` is loaded. Other threads may run meanwhile."""
    return update_wrapper(_Outer(inner(function)), function)  # type: ignore[return-value]


class _Outer:
    def __init__(self, function: Any) -> None:
        self.function, self.entry = function, None
        self.types: list[Any] = []
        self._engine: Any = None

    def link(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self.entry = _Entry(self._engine.get_function_address(ENTRY))  # type: ignore[assignment]

    def __call__(self, *arguments: Any) -> int:
        return bound(self, *arguments)()


def bound(function: Any, *arguments: Any) -> Callable[[], int]:
    """A call of an `outer` function that is quick to repeat. The caller must keep the arrays alive."""
    words: list[int] = []
    if _flatten(arguments, words) != function.types or function.entry is None:
        raise TypeError(f"{function.function.__name__} was not loaded for such arguments.")
    return partial(function.entry, (ctypes.c_int64 * len(words))(*words))


def _flatten(values: tuple[Any, ...], words: list[int]) -> list[Any]:
    """Gives the values' types, and adds each integer, and the address and shape of each array, to `words`."""
    types: list[Any] = []
    for value in values:
        if isinstance(value, tuple):
            types.append((value._fields, _flatten(value, words)))  # type: ignore[attr-defined]
        elif getattr(value, "ndim", 0):
            words += ctypes.addressof(_Start.from_buffer(value)), *value.shape
            types.append((memoryview(value).format, value.ndim))
        else:
            words.append(value)
            types.append(int)
    return types


class Kernel:
    """Some `outer` functions, each with an example of its arguments.

    Vector instructions speed up long loops, and slow down those of a few rounds.
    """

    def __init__(self, examples: Mapping[Any, tuple[Any, ...]], has_long_loops: bool = True) -> None:
        self._examples, self._has_long_loops = examples, has_long_loops

    def _stored(self, outer: _Outer) -> Stored:
        return Stored(outer.function, MARKED, (outer.types, self._has_long_loops, _host()))

    def is_compiled(self) -> bool:
        """Load what has been compiled before, and say whether that is all."""
        for each, arguments in self._examples.items():
            if each.entry is None:
                each.types = _flatten(arguments, [])
                if code := self._stored(each).read():
                    each.link(code)
        return all(each.entry for each in self._examples)

    def load(self, progress: Progress | None) -> tuple[str, ...]:
        """Make the functions ready. Gives a notice if they had to be compiled."""
        if self.is_compiled():
            return ()
        if progress:
            progress("Compiling the kernel, once for this installation", 0, None)
        from deckodds.solvers.jit.compiling import machine_code

        is_kept = True
        for each, arguments in self._examples.items():
            if each.entry is None:
                code = machine_code(each.function, arguments, self._has_long_loops)
                is_kept &= self._stored(each).write(code)
                each.link(code)
        if is_kept:
            return ("The kernel was compiled for this installation. Later runs start sooner.",)
        return ("The kernel was compiled but could not be kept. Set NUMBA_CACHE_DIR to a writable folder.",)


@cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine() -> Any:
    triple, cpu, features = _host()
    return llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)
