"""Reading and setting attributes, and the targets of assignments, for values that may be stand-ins.

Each function deals with the cases that it knows to be safe, and hands the rest to `foreign`.
"""

import operator
from collections.abc import Callable
from functools import partial
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
)
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.tracing.foreign import foreign
from deckodds.tracing.maps import Map, make_map
from deckodds.tracing.operators import DICTS, PLAIN_ATTRIBUTES, callee, delete_item, item, set_item, update
from deckodds.tracing.order import Tied
from deckodds.tracing.run import Unlisted, current
from deckodds.tracing.standin import StandIn, applied, lift
from deckodds.tracing.summary import Summary

_ABSENT: Any = object()


def attribute(owner: Any, name: str) -> Any:
    kind = type(owner)
    if kind is StandIn:
        return _attribute_of_stand_in(owner, name)
    if kind in PLAIN_ATTRIBUTES and kind is not super and not name.startswith("_"):
        return getattr(owner, name)
    if kind is Tied:
        return owner.map(lambda each: attribute(each, name))
    if kind is Summary:
        return owner.method(name)
    if isinstance(owner, Map):
        return partial(current().tracer.map_method(owner, name), owner)
    found = _class_attribute(kind, name)
    if type(found) is property and found.fget:
        return callee(found.fget)(owner)
    is_plain_lookup = not isinstance(kind.__getattribute__, FunctionType) and not isinstance(
        owner, Unlisted | Hand
    )
    if kind is super:
        is_plain_lookup = isinstance(_class_attribute(owner.__thisclass__, name, skip=1), FunctionType | None)
    elif found is _ABSENT:
        is_plain_lookup &= not hasattr(kind, "__getattr__") or name in getattr(owner, "__dict__", ())
    else:
        is_plain_lookup &= _is_plain_descriptor(found)
    return getattr(owner, name) if is_plain_lookup else foreign(getattr, owner, name)


def attributes(owner: Any, names: tuple[str, ...]) -> Any:
    parts = tuple([attribute(owner, name) for name in names])
    if type(owner) is StandIn and StandIn in map(type, parts) and owner.view.derived.keys() >= set(names):
        return lift(owner, operator.attrgetter(*names), names)
    return parts


def _class_attribute(kind: type, name: str, skip: int = 0) -> Any:
    return next((vars(base)[name] for base in kind.__mro__[skip:] if name in vars(base)), _ABSENT)


def _is_plain_descriptor(found: Any) -> bool:
    """Whether reading or setting an attribute that the class has runs no code in Python."""
    if isinstance(
        found, FunctionType | classmethod | staticmethod | MemberDescriptorType | GetSetDescriptorType
    ):
        return True
    return not isinstance(found, property) and not isinstance(
        getattr(type(found), "__get__", None), FunctionType
    )


def _attribute_of_stand_in(owner: StandIn, name: str) -> Any:
    view = owner.view
    if name not in view.derived:
        sample, found = view.values[0], _class_attribute(view.type, name)
        # The user's own methods may do anything, so they run once, on the stand-in.
        if type(found) is property and found.fget and current().tracer.program.copy_of(found.fget):
            return callee(found.fget)(owner)
        if callable(found) and name not in getattr(sample, "__dict__", ()):
            if type(found) is FunctionType:
                return MethodType(found, owner)
            if type(getattr(sample, name)) is BuiltinFunctionType and type(found) is not BuiltinFunctionType:
                return partial(call_method, name, owner)
    value = lift(owner, operator.attrgetter(name), name)
    if type(value) is StandIn and view.is_card:
        value.view.is_as_printed = True
    return value


def call_method(name: str, owner: Any, /, *args: Any, **kwargs: Any) -> Any:
    """A built-in method of a value that cannot change, such as `lower`."""
    if kwargs or type(owner) is not StandIn:
        return foreign(lambda: getattr(owner, name)(*args, **kwargs))
    return applied(_method_of, owner, name, *args)


def _method_of(owner: Any, name: str, *args: Any) -> Any:
    return getattr(owner, name)(*args)


def set_attribute(owner: Any, name: str, value: Any) -> None:
    kind = type(owner)
    found = _class_attribute(kind, name)
    if type(found) is property and found.fset:
        callee(found.fset)(owner, value)
    elif (
        kind.__setattr__ is object.__setattr__  # type: ignore[comparison-overlap]
        and _is_plain_descriptor(found)
        and not isinstance(owner, StandIn | Unlisted)
    ):
        setattr(owner, name, value)
    else:
        foreign(setattr, owner, name, value)


class Target:
    """What an assignment or a `del` is done to, in place of the object itself."""

    __slots__ = ("_owner",)
    _owner: Any

    def __init__(self, owner: Any) -> None:
        object.__setattr__(self, "_owner", owner)

    def __setattr__(self, name: str, value: Any) -> None:
        set_attribute(self._owner, name, value)

    def __delattr__(self, name: str) -> None:
        foreign(delattr, self._owner, name)

    def __setitem__(self, key: Any, value: Any) -> None:
        set_item(self._owner, key, value)

    def __delitem__(self, key: Any) -> None:
        delete_item(self._owner, key)


def read_item(owner: Any, key: Any) -> tuple[Callable[[Any], None], Any]:
    """The first half of `owner[key] += …`: how to write the new value, and the old one."""
    if type(key) is StandIn and (type(owner) in DICTS or type(owner) is list):
        make_map(owner, key)
    return partial(set_item, owner, key), item(owner, key)


def read_attribute(owner: Any, name: str) -> tuple[Callable[[Any], None], Any]:
    return partial(set_attribute, owner, name), attribute(owner, name)


def write_back(begun: tuple[Callable[[Any], None], Any], name: str, value: Any) -> None:
    write, old = begun
    write(update(name, old, value))
