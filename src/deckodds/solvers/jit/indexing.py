"""Arrays whose indexes are never negative. Numba spends much of its time in checking each one for that."""

# Numba's stubs leave out what is used here.
# mypy: disable-error-code="no-untyped-call, attr-defined, untyped-decorator, misc, override"

import operator
from typing import Any

from numba import extending, types


class Forward(types.Array):
    @classmethod
    def like(cls, array: Any) -> "Forward":
        return cls(array.dtype, array.ndim, array.layout, name=f"forward {array.name}")

    def copy(self, *given: Any, **named: Any) -> "Forward":
        """The type of a row or a slice."""
        return self.like(super().copy(*given, **named))


extending.register_model(Forward)(extending.models.ArrayModel)


def _without_sign(operation: Any) -> Any:
    """Numba's own code for an operation, with the index cast to a type that has no sign."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        array, index, *others = signature.args
        unsigned = (
            types.UniTuple(types.uintp, len(index)) if isinstance(index, types.BaseTuple) else types.uintp
        )
        plain = signature.return_type(types.Array.copy(array), unsigned, *others)
        arguments = given[0], context.cast(builder, given[1], index, unsigned), *given[2:]
        return context.get_function(operation, plain)(builder, arguments)

    return generate


for _index in (types.Integer, types.BaseTuple):
    extending.lower_builtin(operator.getitem, Forward, _index)(_without_sign(operator.getitem))
    extending.lower_builtin(operator.setitem, Forward, _index, types.Any)(_without_sign(operator.setitem))
