"""Containers whose order is not known, and the library functions that can do without it.

Anything else that goes through such a container is run once for each order. So nothing here has to be
complete: a function that is missing costs time, and never changes an answer.
"""

import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextvars import ContextVar
from copy import copy
from enum import IntEnum
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from deckodds.cards.card import Card
from deckodds.compiler.survey import cell_contents

PLAIN = frozenset([int, str])
_EXACT = frozenset([int, bool, Fraction])
_MOST_RUNS = 1000

_SEQUENCE = {"count", "append", "remove"}
_SET = {"add", "discard", "remove"}
_DICT = {"get", "pop", "setdefault", "total"}
_METHODS: dict[type, set[str]] = {list: _SEQUENCE, tuple: _SEQUENCE, set: _SET, dict: _DICT}
"""Those that take and give single items."""
_SET_ALGEBRA = {"union", "intersection", "difference", "update", "issubset", "issuperset", "isdisjoint"}

_turns: ContextVar[Callable[[int], int] | None] = ContextVar("turns", default=None)


class NeedsOrder(BaseException):
    """Code went through an `Unordered` outside `in_every_order`."""


def in_every_order(run: Callable[[], Hashable]) -> set[Hashable]:
    """All that some code can give, in whichever order it meets the items of each container."""
    results, turns = set(), list[int]()
    widths: list[int] = []

    def turn(width: int) -> int:
        widths.append(width)
        turns.extend([0] * (len(widths) - len(turns)))
        return turns[len(widths) - 1]

    token = _turns.set(turn)
    try:
        for _ in range(_MOST_RUNS):
            widths.clear()
            results.add(run())
            while turns and turns[-1] + 1 == widths[len(turns) - 1]:
                turns.pop()
            if not turns:
                return results
            turns[-1] += 1
    finally:
        _turns.reset(token)
    raise OverflowError("there are too many orders to try")


def _shuffled(items: Iterable[Any]) -> Iterator[Any]:
    left = list(items)
    while left:
        places = list(
            {(item if type(item) in PLAIN else (id(item),)): at for at, item in enumerate(left)}.values()
        )
        turn = _turns.get()
        if len(places) > 1 and turn is None:
            raise NeedsOrder
        yield left.pop(places[turn(len(places)) if turn and len(places) > 1 else 0])


class View(tuple[Any, ...]):
    """The values or the items of a dict."""


class Tally(dict[Any, int]):
    """Stands for a `defaultdict(int)`. To read a missing key would change it, so that fails."""


class Piles(dict[Any, list[Any]]):
    """The same for a `defaultdict(list)`."""


class Unordered:
    """Stands for a list, tuple, set, dict, view or iterator with the same items, in any order."""

    __slots__ = ("inner",)

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def take(self) -> Any:
        """The items, in an order that must not matter. An iterator gives them once."""
        inner = self.inner
        if type(self.inner) is _ListIterator:
            self.inner = None
            return list(inner)
        return inner

    def __iter__(self) -> Iterator[Any]:
        return _shuffled(self.take())

    __reversed__ = __iter__

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that library code which asks `isinstance` takes it for what it stands for."""
        return type(self.inner)

    def __next__(self) -> Any:
        return next(iter(self)) if type(self.inner) is _ListIterator else self._refuse()

    def __len__(self) -> int:
        return len(self.inner)

    def __contains__(self, item: object) -> bool:
        return item in self.take()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(self.inner, dict):
            return self.inner[key]
        self.inner[key]
        return next(iter(self)) if type(key) is int else self.in_order()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        (self.inner if isinstance(self.inner, dict) else self._refuse())[key] = value

    def __delitem__(self, key: Any) -> None:
        del (self.inner if isinstance(self.inner, dict) else self._refuse())[key]

    def __hash__(self) -> int:
        return hash(self._compared())

    def __copy__(self) -> "Unordered":
        return Unordered(copy(self.inner))

    copy = __copy__

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("the order of a container matters")

    __repr__ = __format__ = _refuse

    def in_order(self) -> Any:
        return type(self.inner)(self) if type(self.inner) in (list, tuple) else self._refuse()

    def _compared(self) -> Any:
        return self.inner if isinstance(self.inner, set | frozenset | dict) else self.in_order()

    def _operate(self, operation: Callable[[Any, Any], Any], reflected: bool, other: Any) -> Any:
        if operation is operator.add and type(self.inner) in (list, tuple):
            mine, theirs = self.inner, other.inner if type(other) is Unordered else other
        else:
            mine, theirs = self._compared(), other._compared() if type(other) is Unordered else other
        result = operation(theirs, mine) if reflected else operation(mine, theirs)
        return result if type(result) is bool else Unordered(result)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS.get(dict if isinstance(self.inner, dict) else type(self.inner), ()):
            return getattr(self.inner, name)
        if name not in _SET_ALGEBRA or not isinstance(self.inner, set | frozenset):
            raise AttributeError(name)

        def method(*others: Any) -> Any:
            result = getattr(self.inner, name)(*map(_keys, others))
            return Unordered(result) if isinstance(result, set | frozenset) else result

        return method

    def keys(self) -> "Unordered":
        return Unordered(set(self.inner.keys()))

    def values(self) -> "Unordered":
        return Unordered(View(self.inner.values()))

    def items(self) -> "Unordered":
        return Unordered(View(self.inner.items()))

    def most_common(self, n: int | None = None) -> list[Any]:
        ties = _ties(self.inner.most_common(), operator.itemgetter(1), reverse=True)
        return list(itertools.islice(itertools.chain.from_iterable(map(_shuffled, ties)), n))


def _operator(name: str, reflected: bool = False) -> Callable[[Unordered, Any], Any]:
    operation = getattr(operator, f"__{name}__")
    return lambda self, other: self._operate(operation, reflected, other)


_ListIterator: type = type(iter([]))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Unordered, f"__{_name}__", _operator(_name))
for _name in ("add", "sub", "and", "or", "xor"):
    setattr(Unordered, f"__{_name}__", _operator(_name))
    setattr(Unordered, f"__r{_name}__", _operator(_name, reflected=True))


def sort_key(value: Any) -> Any:
    """What a value is compared by. Refuses one whose `<` might not be a consistent order."""
    if type(value) is Card:
        return sort_key(value.rank)
    if not _is_comparable(value):
        raise TypeError("the order of a container may matter")
    return value


def _is_comparable(value: Any) -> bool:
    kind: Any = type(value)
    if kind in PLAIN or kind in _EXACT or isinstance(value, IntEnum):
        return True
    if kind.__lt__ in (list.__lt__, tuple.__lt__) and kind.__gt__ in (list.__gt__, tuple.__gt__):
        return all(map(_is_comparable, value))
    return kind is float and value == value


def refuse_iterators(function: Any) -> None:
    """For code that is run sooner than Python would run it, or in another order.

    An iterator in one of its variables is the only thing that pure code can change.
    """
    for cell in getattr(function, "__closure__", None) or ():
        if hasattr(cell_contents(cell, None).__class__, "__next__"):
            raise TypeError("an iterator is read out of turn")


def _ties(items: Iterable[Any], key: Any, reverse: bool) -> list[list[Any]]:
    """The items in order, in groups that the key does not tell apart."""
    refuse_iterators(key)
    first = operator.itemgetter(0)
    pairs = [(sort_key(key(item) if key else item), item) for item in items]
    groups = itertools.groupby(sorted(pairs, key=first, reverse=reverse), first)
    return [[item for _, item in group] for _, group in groups]


def _keys(items: Any) -> Any:
    """Items to be put in a set or counted. Of equal ones the first stays, which matters for 1 and 1.0."""
    if type(items) is not Unordered:
        return items
    items = items.take()
    if PLAIN.issuperset(map(type, items)) or len(set(items)) >= len(set(map(repr, items))):
        return items
    return _shuffled(items)


def _counter(items: Any) -> Counter[Any]:
    """`Counter(items)`, which spends most of its time on a short list in asking what it is."""
    if type(items) is not list:
        return Counter(items)
    counts = Counter.__new__(Counter)
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def _collector(kind: Callable[[Any], Any], items_of: Callable[[Unordered], Any]) -> Callable[..., Any]:
    def collect(items: Any = (), /) -> Any:
        return Unordered(kind(items_of(items))) if type(items) is Unordered else kind(items)

    return collect


def _pairs(items: Unordered) -> Any:
    """Pairs to be made a dict, where the last of each key stays."""
    pairs = items.take()
    if isinstance(pairs, dict) or len(last := dict(pairs)) == len(pairs):
        return pairs
    are_alike = len(last) == len(set(map(repr, pairs))) and all(last[key] == value for key, value in pairs)
    return pairs if are_alike else _shuffled(pairs)


def _sorted(items: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    if type(items) is not Unordered:
        return sorted(items, key=key, reverse=reverse)
    items = items.take()
    if key is None and PLAIN.issuperset(map(type, items)):
        return sorted(items, reverse=reverse)
    return [item for tie in _ties(items, key, reverse) for item in (_shuffled(tie) if tie[1:] else tie)]


def _extreme(best: Any, /, *given: Any, **options: Any) -> Any:
    if len(given) > 1 or type(given[0]) is not Unordered:
        return best(*given, **options)
    items = given[0].take()
    if not items or (not options.get("key") and PLAIN.issuperset(map(type, items))):
        return best(items, **options)
    return next(_shuffled(_ties(items, options.get("key"), reverse=best is max)[0]))


def _sum(items: Any, /, start: Any = 0) -> Any:
    if type(items) is Unordered:
        items = items.take()
        if not _EXACT.issuperset(map(type, [start, *items])):
            items = _shuffled(items)
    return sum(items, start)


def _test(test: Callable[[Any], bool], items: Any, /) -> bool:
    return test(items.take() if type(items) is Unordered else items)


def _each(kind: Any, function: Any, /, *lists: Any) -> Any:
    if len(lists) == 1 and type(lists[0]) is Unordered:
        refuse_iterators(function)
        return Unordered(iter(list(kind(function, lists[0].take()))))
    return kind(function, *lists)


def _combinations(items: Any, size: int, /) -> Any:
    if type(items) is not Unordered:
        return itertools.combinations(items, size)
    return Unordered(iter([Unordered(some) for some in itertools.combinations(items.take(), size)]))


def comprehension(kind: Callable[[Any], Any], listed: Callable[[Callable[[Any], Any]], list[Any]]) -> Any:
    """Run a comprehension, which `listed` gives as a list when told how to go through its iterables."""
    is_ordered = True

    def through(items: Any) -> Any:
        nonlocal is_ordered
        if type(items) is not Unordered:
            return items
        is_ordered = False
        return items.take()

    found = listed(through)
    if not is_ordered:
        refuse_iterators(listed)
    return kind(found if is_ordered else Unordered(found))


LIBRARY: dict[Any, Callable[..., Any]] = {
    list: _collector(list, Unordered.take),
    tuple: _collector(tuple, Unordered.take),
    iter: _collector(iter, lambda items: list(items.take())),
    set: _collector(set, _keys),
    frozenset: _collector(frozenset, _keys),
    Counter: _collector(_counter, _keys),
    dict: _collector(dict, _pairs),
    defaultdict: lambda default: {int: Tally, LIBRARY[list]: Piles}[default](),
    sorted: _sorted,
    max: partial(_extreme, max),
    min: partial(_extreme, min),
    sum: _sum,
    any: partial(_test, any),
    all: partial(_test, all),
    map: partial(_each, map),
    filter: partial(_each, filter),
    itertools.combinations: _combinations,
}
"""What stands in for each function."""
