"""Live variables as a hashable value.

Equal frozen forms behave alike from then on. Objects that are reached twice stay one object.
"""

import copyreg
import dataclasses
import gc
import sys
import weakref
from collections import deque
from collections.abc import Callable, Hashable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, ClassVar

from deckodds.cards.card import Card
from deckodds.cards.likeness import strict
from deckodds.compiler.survey import cell_contents
from deckodds.tracing import instances
from deckodds.tracing.thaw import UNBOUND, Constant, Frozen, Thawer, quietly

_VALUES = (bool, float, complex, bytes, Fraction, Decimal)
_DICT_VIEWS = {"dict_keyiterator": "keys", "dict_valueiterator": "values", "dict_itemiterator": "items"}
_HEAP_TYPE = 1 << 9

# What the dict of an object's attributes has for a number. It is made afresh, so nothing else may hold it.
_ATTRIBUTES = -1
_SHARED_ATTRIBUTES = "the `__dict__` of an object"


class UnfreezableError(Exception):
    """A value, such as a running generator, whose state cannot be had."""


class _Ranks(dict[Frozen, int]):
    """A place for each frozen form in one fixed order."""

    def __missing__(self, frozen: Frozen) -> int:
        return self.setdefault(frozen, len(self))


class Constants:
    def __init__(self, shared: dict[int, Any]) -> None:
        self.by_id = {key: Constant(value) for key, value in shared.items()}
        self.by_id[id(UNBOUND.value)] = UNBOUND
        self._by_value: dict[Hashable, Constant] = {}
        self.ranks = _Ranks()
        self.origins: dict[int, Any] = {}
        """For the constants whose order is unknown, by id, why it is."""

    def equal(self, key: Any, value: Any) -> Constant:
        found = self._by_value.get(key)
        if found is None:
            found = self._by_value[key] = self.same(value)
        return found

    def has(self, key: Hashable) -> bool:
        return key in self._by_value

    def same(self, value: Any) -> Constant:
        return self.by_id.get(id(value)) or self.by_id.setdefault(id(value), Constant(value))


def is_constant(frozen: Frozen) -> bool:
    return type(frozen) is not tuple


class Freezer:
    """Makes one frozen form. A subclass adds the `handlers` for containers and cards."""

    def __init__(self, constants: Constants) -> None:
        self.constants = constants
        self.numbers: dict[int, int] = {}
        self._alive: list[Any] = []
        self.cells: deque[CellType] = deque()

    def fresh(self) -> "Freezer":
        """A freezer to try a value on, without numbering its parts here."""
        raise NotImplementedError

    def cell_contents(self) -> Frozen:
        """What the cells met so far hold."""
        contents = []
        while self.cells:
            contents.append(self.freeze(cell_contents(self.cells.popleft(), UNBOUND.value)))
        return tuple(contents)

    def freeze(self, value: Any) -> Frozen:
        kind = type(value)
        if kind is int or kind is str or value is None:
            return value
        if found := self.constants.by_id.get(id(value)):
            return found
        if id(value) in self.numbers:
            if self.numbers[id(value)] == _ATTRIBUTES:
                raise UnfreezableError(_SHARED_ATTRIBUTES)
            return Thawer.again, self.numbers[id(value)]
        handler: Callable[[Any, Any], Frozen] = self.handlers.get(kind, Freezer._other)
        return handler(self, value)

    def each(self, values: Any) -> tuple[Frozen, ...]:
        return tuple(
            [each if type(each) is int or type(each) is str else self.freeze(each) for each in values]
        )

    def remember(self, value: Any) -> None:
        """Number an object. Its thawing function must call `Thawer.remember` at the same point."""
        self.numbers[id(value)] = len(self._alive)
        self._alive.append(value)

    def _value(self, value: Any) -> Frozen:
        return self.constants.equal(strict(value), value)

    def _card(self, card: Card) -> Frozen:
        key = strict(card)
        if not self.constants.has(key) and not all(map(is_constant, self.fresh().each(vars(card).values()))):
            raise UnfreezableError("a card with an object in it that can change")
        return self.constants.equal(key, card)

    def _range(self, value: range) -> Frozen:
        return self.constants.equal((range, value.start, value.stop, value.step), value)

    def _tuple(self, value: tuple[Any, ...]) -> Frozen:
        frozen = Thawer.tuple_, self.freeze(type(value)), (parts := self.each(value))
        return self._constant(frozen) if all(map(is_constant, parts)) else frozen

    def _constant(self, frozen: Frozen) -> Constant:
        """It is made afresh from constants, since only they are known to be in no order in later runs."""
        return self.constants.equal(frozen, None if self.constants.has(frozen) else Thawer().thaw(frozen))

    def _cell(self, cell: CellType) -> Frozen:
        # Contents wait until last, because a function's closure may hold the function.
        self.remember(cell)
        self.cells.append(cell)
        return (Thawer.cell,)

    def _function(self, function: FunctionType) -> Frozen:
        if _has_a_name(function, function.__qualname__):
            return self.constants.same(function)
        fixed = self.constants.same(function.__code__), self.constants.same(function.__globals__)
        parts = (function.__name__, function.__defaults__, function.__closure__, function.__kwdefaults__)
        frozen = Thawer.function, *fixed, self.each(parts), self.each(vars(function).items())
        self.remember(function)
        return frozen

    def _iterator(self, iterator: Any) -> Frozen:
        """One over a tuple or a range, which cannot change, so that only what is left of it matters."""
        _, (items,), *position = iterator.__reduce__()
        frozen = Thawer.iterator, self.freeze(items[position[0] :] if position else items)
        self.remember(iterator)
        return frozen

    def _list_iterator(self, iterator: Any) -> Frozen:
        make, (items,), *position = iterator.__reduce__()
        if not position:
            return self._reduced(iterator)
        frozen = Thawer.list_iterator, self.freeze(make), self.freeze(items), position[0]
        self.remember(iterator)
        return frozen

    def _method(self, method: MethodType) -> Frozen:
        return Thawer.call, self.freeze(MethodType), self.each((method.__func__, method.__self__))

    def _other(self, value: Any) -> Frozen:
        kind: Any = type(value)
        if kind in weakref.ProxyTypes:
            raise UnfreezableError("a weak proxy")
        if isinstance(value, Enum | ModuleType | CodeType):
            return self.constants.same(value)
        if isinstance(value, type):
            if value.__flags__ & _HEAP_TYPE and not _has_a_name(value, value.__qualname__):
                raise UnfreezableError("a class that is defined inside the rules")
            return self.constants.same(value)
        if issubclass(kind, tuple) and hasattr(kind, "_fields") and not hasattr(value, "__dict__"):
            return self._tuple(value)
        if kind.__name__ in _DICT_VIEWS or kind.__name__ in ("dict_keys", "dict_values", "dict_items"):
            return self._through_dict(value)
        if kind.__module__ == "numpy" and getattr(value, "base", None) is not None:
            raise UnfreezableError("a view of an array")
        if isinstance(value, BaseException):
            raise UnfreezableError("an exception")
        if kind.__name__.startswith(("odict_", "dict_reverse", "set_iter", "_deque_")):
            raise UnfreezableError("an iterator over a dict, a set or a deque that may change")
        if kind.__module__ == "itertools" and "group" in kind.__name__:
            raise UnfreezableError("a groupby")
        if kind.__hash__ is object.__hash__ and instances.has_cached_methods(kind):
            raise UnfreezableError("an object with cached methods")
        if dataclasses.is_dataclass(kind) and kind.__hash__ not in (None, object.__hash__):
            return self._record(value)
        return self._instance(value)

    def _through_dict(self, value: Any) -> Frozen:
        """A view or an iterator of a dict. Pickling would copy it, and miss later changes to the dict."""
        source = next((part for part in gc.get_referents(value) if isinstance(part, dict)), {})
        name = type(value).__name__
        try:
            used = len(source) - len(value.__reduce__()[1][0]) if name in _DICT_VIEWS else None
        except RuntimeError:
            raise UnfreezableError("a loop over a dict that has changed") from None
        frozen = Thawer.through_dict, self.freeze(source), _DICT_VIEWS.get(name, name[5:]), used
        self.remember(value)
        return frozen

    def _record(self, value: Any) -> Frozen:
        """A hashable dataclass: a constant if it is frozen and its fields are constants."""
        trial = self.fresh()._instance(value)
        is_fixed = value.__dataclass_params__.frozen and trial[0] is Thawer.instance
        if is_fixed and all(is_constant(part) for parts in trial[3:] for part in parts):
            return self._constant(trial)
        return self._instance(value)

    def _instance(self, value: Any) -> Frozen:
        kind: Any = type(value)
        if (base := instances.base_of(kind)) is None:
            return self._reduced(value)
        made = self.freeze(kind), self.freeze(base), self.each(instances.core_of(value, base))
        self.remember(value)
        if (fields := getattr(value, "__dict__", None) if kind.__dictoffset__ else None) is not None:
            if id(fields) in self.numbers:
                raise UnfreezableError(_SHARED_ATTRIBUTES)
            self.numbers[id(fields)] = _ATTRIBUTES
        contents = self.each(instances.contents_of(value, base))
        attributes = instances.attributes_in(object.__getstate__(value))
        return Thawer.instance, *made, contents, tuple(attributes), self.each(attributes.values())

    def _reduced(self, value: Any) -> Frozen:
        """Anything else, by the protocol that `pickle` and `copy` use."""
        reduce = copyreg.dispatch_table.get(type(value), lambda plain: plain.__reduce_ex__(4))
        try:
            with quietly(value):
                recipe: Any = reduce(value)
        except (TypeError, AttributeError):
            raise UnfreezableError(f"a {type(value).__name__}") from None
        if isinstance(recipe, str):
            if hasattr(value, "cache_info") and not _has_a_name(value, recipe):
                raise UnfreezableError("a cached function that is defined inside the rules")
            return self.constants.same(value)
        make, args, state, *contents = [*list(recipe), None]
        if any(contents):
            raise UnfreezableError(f"a {type(value).__name__}")
        made = self.freeze(make), self.each(args)
        self.remember(value)
        return Thawer.reduced, *made, self.freeze(state)

    handlers: ClassVar[dict[type, Callable[[Any, Any], Frozen]]] = {
        **dict.fromkeys(_VALUES, _value),
        Card: _card,
        range: _range,
        tuple: _tuple,
        CellType: _cell,
        FunctionType: _function,
        MethodType: _method,
        type(iter(())): _iterator,
        type(iter([])): _list_iterator,
        type(reversed([])): _list_iterator,
        type(iter(range(0))): _iterator,
    }


def _has_a_name(value: Any, name: str) -> bool:
    """Whether a function or class stands in its module under that name, and so outlives any run."""
    found = sys.modules.get(value.__module__)
    for part in name.split("."):
        found = getattr(found, part, None)
    return found is value
