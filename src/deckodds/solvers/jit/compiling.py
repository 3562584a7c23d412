"""Has Numba compile a function to machine code that needs neither Numba nor Python to run."""

# Numba's stubs leave out what is used here.
# mypy: disable-error-code="no-untyped-call, call-overload, attr-defined, untyped-decorator"

import os
from contextlib import suppress
from typing import Any

from deckodds.errors import DeckOddsError

# Numba cannot be imported with fewer than one thread. To the solvers, such a number means every core.
with suppress(KeyError, ValueError):
    if int(os.environ["NUMBA_NUM_THREADS"]) < 1:
        del os.environ["NUMBA_NUM_THREADS"]

import llvmlite.binding as llvm
import numba
from numba import extending, types

from deckodds.solvers.jit.functions import ENTRY, MARKED, target_machine
from deckodds.solvers.jit.integers import long, unsigned
from deckodds.solvers.jit.packing import unpacker

# Compiled code makes no arrays, so it does without reference counts, which threads would fight over.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_registered: set[Any] = set()


def _register_cast(function: Any, kind: Any) -> None:
    extending.type_callable(function)(lambda _: lambda number: kind)
    extending.lower_builtin(function, types.Any)(
        lambda context, builder, signature, given: context.cast(builder, given[0], signature.args[0], kind)
    )


_register_cast(long, types.int64)
_register_cast(unsigned, types.uint64)


def machine_code(function: Any, example: tuple[Any, ...], has_long_loops: bool) -> bytes:
    if numba.config.DISABLE_JIT:
        raise DeckOddsError("This game needs compiled code, which NUMBA_DISABLE_JIT forbids. Unset it.")
    for marked in MARKED - _registered:
        extending.register_jitable(**_OPTIONS, no_cfunc_wrapper=True)(marked)
        _registered.add(marked)
    unpack = unpacker(example)

    def with_result(words: Any) -> Any:
        return function(*unpack(words))

    def without_result(words: Any) -> int:
        function(*unpack(words))
        return 0

    entry = with_result if function.__annotations__["return"] else without_result
    usual, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, has_long_loops
    try:
        compiled = numba.cfunc(types.int64(types.CPointer(types.int64)), **_OPTIONS)(entry)
    finally:
        numba.config.LOOP_VECTORIZE = usual
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = ENTRY
    # Numba optimises a function at a time, and passes each array as many words. Seen whole, most can go.
    for each in module.functions:
        if not each.is_declaration and each.name != ENTRY:
            each.linkage = "internal"
    machine, tuning = target_machine(), llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = has_long_loops
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    module.link_in(_stubs(module))
    return bytes(machine.emit_object(module))


def _stubs(module: Any) -> Any:
    """Numba's code calls out only to raise an error or free an array. The solvers' never does either."""
    lines = ["declare void @llvm.trap()"]
    for function in module.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            lines.append(f'define void @"{function.name}"() {{ call void @llvm.trap() unreachable }}')
    lines += [f'@"{each.name}" = global i8 0' for each in module.global_variables if each.is_declaration]
    stubs = llvm.parse_assembly("\n".join(lines))
    stubs.triple, stubs.data_layout = module.triple, module.data_layout
    return stubs
