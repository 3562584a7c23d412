"""Our versions of the functions that read all the items of a collection, in whatever order they come."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.tracing.algebra import SETS
from deckodds.tracing.foreign import foreign, real
from deckodds.tracing.maps import HeldMap, Map, without_repeats
from deckodds.tracing.operators import DICTS, binary, callee, tested
from deckodds.tracing.order import (
    Pending,
    Traversal,
    adds_exactly,
    are_keys,
    are_of_one_type,
    as_written,
    in_order,
    listed,
    listed_in_turn,
    tied,
)
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.standin import StandIn
from deckodds.tracing.summary import Summary, over_summary
from deckodds.tracing.values import ATOMS

Function = Callable[..., Any]
_INTS = frozenset([int, bool])
_NUMBERS = _INTS | {float, Fraction}


def type_of(value: Any) -> Any:
    if type(value) is StandIn:
        return value.view.type
    if isinstance(value, Map | Summary):
        return value.kind
    return type(real(value) if isinstance(value, Unlisted) else value)


def copied(kind: type, items: Any) -> Any:
    if type(items) is Summary:
        return items.copy(kind)
    found, origin = listed(items)
    return current().unordered(kind(found), origin)


def collected(kind: type, items: Any) -> Any:
    """A set or a `Counter`."""
    if kind is Counter and (items is None or has_counts(items)):
        return foreign(kind, items)
    run: Run = current()
    found, origin = listed_in_turn(items, lambda found: _check_hash(found[-1]))
    if origin and not are_of_one_type(found):
        run.keep_order(origin)
    if StandIn in map(type, found) and None not in run.abstraction.real_maps and not run.foreign:
        return HeldMap.of(kind, found)
    real(found, only_equality=True)
    if origin and not are_keys(found):
        run.keep_order(origin)
    # A set that is copied whole can come out in another order than one that is filled.
    return run.unordered(kind(items if type(items) in SETS | DICTS else found), origin)


def _check_hash(key: Any) -> None:
    """Raise as a set would, if the key cannot be in one."""
    for part in key if type(key) is tuple else ():
        _check_hash(part)
    if type(key).__hash__ is None and not isinstance(key, Unlisted):
        hash(key)


def comprehend(kind: str, items: Any) -> Any:
    items = over_summary(items)
    if kind != "dict":
        return copied(list, items) if kind == "list" else collected(set, items)
    pairs, origin = listed_in_turn(items, lambda pairs: _check_hash(pairs[-1][0]))
    keys = real([key for key, _ in pairs], only_equality=True)
    if origin and not are_keys(keys):
        current().keep_order(origin)
    made = dict(pairs)
    if origin and len(made) < len(pairs):
        # The last value for a key is the one that stays.
        made = {key: tied([value for other, value in pairs if other == key], origin) for key in made}
    return current().unordered(made, origin)


def total(function: Function, name: str, start: Any, items: Any, /, *args: Any, **kwargs: Any) -> Any:
    if type(items) is range:
        return foreign(function, items, *args, **kwargs)
    if type(items) in (tuple, list) and not (args or kwargs) and _INTS.issuperset(map(type, items)):
        return function(items)
    if type(items) is Summary and function is sum and not (args or kwargs):
        return items.sum()
    start = args[0] if args else kwargs.get("start", start)

    def take(found: list[Any]) -> None:
        """Numbers can wait, but to add anything else may fail, or run code."""
        nonlocal args, kwargs, start
        if not _NUMBERS.issuperset(map(type_of, (start, found[-1]))):
            start = total(function, name, start, list(found), *args, **kwargs)
            args, kwargs = (), {"start": start}
            found.clear()

    found, origin = listed_in_turn(items, take)
    kinds = {type(start), *map(type, found)}
    if kinds <= {int, bool, Fraction}:
        return function(found, *args, **kwargs)
    if not all(type(each) is Hand or adds_exactly(each) for each in (start, *found)) or function is not sum:
        return foreign(function, current().unordered(found, origin), *args, **kwargs)
    for each in found:
        start = binary(name, start, each)
    return current().unordered(start, origin) if type(start) is Hand else start


def decided(by: bool, items: Any) -> bool:
    """`any`, which a true item decides, or `all`, which a false one does."""
    if type(items) is Summary:
        return items.any(lambda item: bool(item) is by) is by
    traversal = Traversal()
    truths = (bool(tested(result)) for result in traversal.each(without_repeats(items)))
    if by not in truths:
        return not by
    traversal.drain(truths)
    return by


def arranged_by(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """`combinations`, `permutations` and `product`, which read their items at once."""
    run: Run = current()
    count = len(args) if function is itertools.product else 1
    if function is itertools.product and real(kwargs).get("repeat") == 0:
        # It then reads nothing.
        return function(**kwargs)
    lists = [listed(items) for items in args[:count]]
    origin = next((origin for _, origin in lists if origin), None)
    arranged = function(*(found for found, _ in lists), *real(args[count:]), **real(kwargs))
    if origin is None:
        is_real = all(ATOMS.issuperset(map(type, found)) for found, _ in lists)
        return arranged if is_real else iter(list(arranged))
    if function is itertools.combinations:
        arranged = (run.unordered(some, origin) for some in arranged)
    found = list(arranged)
    return run.unordered(iter(found), origin) if found else iter(found)


def carried(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """`zip` and the like, which pass items on without looking at them."""
    count = len(args) if function is zip else 1
    sources = [as_written(each) for each in args[:count]]
    ordered = [in_order(each) for each in sources]
    if any(new is not old and type(old) is not StandIn for new, old in zip(ordered, sources, strict=True)):
        return foreign(function, *sources, *args[count:], **kwargs)
    if function is iter and args[count:]:
        return foreign(function, *args)
    return function(*ordered, *(args[count:] if function is next else real(args[count:])), **real(kwargs))


def mapped(maker: Any, function: Any, items: Any) -> Pending | Any:
    """`map` or `filter`, as the comprehension that it amounts to."""
    if maker is map:
        return Pending(
            lambda each, items: (callee(function)(item) for item in each(items)),
            items,
            lazy=(maker, function),
        )
    if maker is filter:
        test = bool if function is None else function
        return Pending(
            lambda each, items: (item for item in each(items) if tested(callee(test)(item))),
            items,
            lazy=(maker, function),
        )
    return callee(maker)(function, items)


def has_counts(items: Any) -> bool:
    """Whether a `Counter` takes this for keys with their counts, and not for items."""
    return isinstance(items, Mapping | Map) and type_of(items) not in SETS
