"""How compiled code reads its arguments from the words that `functions` flattens them to.

A named tuple stays in those words, and is passed on as a pointer to them. Numba would copy all its arrays at
every call, which is slow to run and slower to compile.
"""

# Numba's stubs leave out what is used here.
# mypy: disable-error-code="no-untyped-call, attr-defined, untyped-decorator, misc, override"

from typing import Any
from zlib import crc32

import numba
import numpy as np
from numba import extending, types
from numba.core.typing.templates import AttributeTemplate
from numba.np.arrayobj import populate_array

from deckodds.solvers.jit.indexing import Forward


class Packed(types.Type):
    """The type of a tuple like an example."""

    def __init__(self, example: tuple[Any, ...]) -> None:
        self.size, self.parts = 0, []
        for value in example:
            kind = _type_of(value)
            self.parts.append((self.size, kind))
            self.size += kind.size if isinstance(kind, Packed) else 1 + getattr(kind, "ndim", 0)
        self.fields = dict(zip(getattr(example, "_fields", ()), self.parts, strict=False))
        super().__init__(f"{type(example).__name__}_{crc32(repr((self.parts, self.fields)).encode())}")


def _type_of(value: Any) -> Any:
    if isinstance(value, memoryview):
        return Forward.like(numba.typeof(np.asarray(value)))
    if isinstance(value, np.ndarray):
        return numba.typeof(value)
    return Packed(value) if isinstance(value, tuple) else types.int64


extending.register_model(Packed)(extending.models.OpaqueModel)


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = Packed

    def generic_resolve(self, packed: Packed, name: str) -> Any:
        return packed.fields[name][1]


@extending.lower_getattr_generic(Packed)
def _field(context: Any, builder: Any, packed: Packed, words: Any, name: str) -> Any:
    return _read(context, builder, words, *packed.fields[name])


def _read(context: Any, builder: Any, words: Any, offset: int, kind: Any) -> Any:
    def address(word: int) -> Any:
        start = builder.bitcast(words, context.get_value_type(types.CPointer(types.int64)))
        return builder.gep(start, [context.get_constant(types.intp, offset + word)])

    def load(word: int) -> Any:
        loaded = builder.load(address(word))
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    if isinstance(kind, Packed):
        return builder.bitcast(address(0), context.get_value_type(kind))
    if not isinstance(kind, types.Array):
        return load(0)
    array, shape = context.make_array(kind)(context, builder), [load(1 + axis) for axis in range(kind.ndim)]
    strides = [context.get_constant(types.intp, kind.dtype.bitwidth // 8)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, builder.inttoptr(load(0), array.data.type), shape, strides, strides[-1], None)
    return array._getvalue()


def unpacker(example: tuple[Any, ...]) -> Any:
    """A compiled function that makes a tuple of arguments like these from the words."""
    parts = Packed(example).parts
    arguments = types.Tuple([kind for _, kind in parts])

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return context.make_tuple(
            builder, arguments, [_read(context, builder, given[0], *each) for each in parts]
        )

    return extending.intrinsic(lambda _, words: (arguments(words), generate))
